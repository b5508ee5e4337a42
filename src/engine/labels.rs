//! The values of every move on many boards. Each thread takes whole boards.

use std::sync::atomic::{AtomicI16, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::exact::{Claim, Solver, questions};
use super::shelf::Shelf;
use super::solve::{check_exact, check_reach};
use super::timed::{self, Notes, Search, Style};
use super::{Clock, Engine, Progress};
use crate::error::{Error, Halt, Result};
use crate::game::{Position, Trail};
use crate::rules::{Moves, Rules};
use crate::runtime::{Limits, Tally, collect, share_out};

/// The value of a move that is illegal, or was not found in time.
pub const UNKNOWN: i16 = i16::MIN;

/// A board's time in the first round of proofs. One that needs more waits for the next round, so
/// that the easy boards come first.
const FIRST_SLICE: Duration = Duration::from_millis(20);
/// Each round's slices are so many times as long.
const SLICE_GROWTH: u32 = 4;

/// Boards to label.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    /// The rules of all the positions.
    pub rules: Rules,
    /// The positions; a finished one has no move to value.
    pub positions: &'a [Position],
    /// The turns to look ahead, or `None` for exact values.
    pub depth: Option<u16>,
    /// The time for each board.
    pub time: Option<Duration>,
}

/// The values so far.
struct Labels<'a> {
    batch: Batch<'a>,
    /// By board and then by pit.
    values: Vec<AtomicI16>,
    began: Instant,
    /// The boards that are labelled or given up.
    done: &'a Tally,
}

/// A board that is not yet proven.
#[derive(Clone, Copy)]
struct Open {
    row: usize,
    /// What is left of its time.
    time: Duration,
}

impl Engine {
    /// The value of each pit on each board, or [`UNKNOWN`]. It counts the boards that are `done`.
    pub fn label(&self, batch: Batch, limits: Limits, done: &Tally) -> Result<Vec<i16>> {
        limits.allow_long()?;
        let (rules, size) = (batch.rules, batch.positions.len());
        let values = collect((0..size * rules.pits()).map(|_| AtomicI16::new(UNKNOWN)))?;
        let (labels, limits) = (
            Labels { batch, values, began: Instant::now(), done },
            limits.with_threads(self.threads),
        );
        if let Some(depth) = batch.depth {
            self.estimate(&labels, depth, limits)?;
        } else {
            check_exact(rules, "give a depth")?;
            // The tables serve every board, so they may take the time of all.
            let for_all = limits.with_deadline(batch.deadline(labels.began, size));
            in_time(self.with_tables(rules, for_all, |tables| match rules.moves() {
                Moves::Kalah(kalah) => labels.prove(tables.solver(kalah)?, for_all),
                Moves::Oware(_) => labels.look_up(&tables.shelf, limits),
            }))?;
        }
        Ok(labels.values.into_iter().map(AtomicI16::into_inner).collect())
    }

    /// As `search_moves` at a `depth` would.
    fn estimate(&self, labels: &Labels, depth: u16, limits: Limits) -> Result<()> {
        let (Batch { rules, positions, time, .. }, progress) = (labels.batch, Progress::default());
        let bytes = Notes::bytes_for_one_search(time.unwrap_or(Duration::MAX), depth);
        let (bytes, endgames) = (bytes.min(self.memory.for_notes()), self.tablebase_for(rules));
        share_out(
            positions.len() as u64,
            limits,
            || true,
            |row| {
                let row = row as usize;
                let (root, mut found) = (positions[row], Vec::new());
                if !root.is_over() {
                    let moves = &root.legal().map(Some).collect::<Vec<_>>();
                    let (trail, notes) = (&Trail::new(root), &Notes::new(bytes)?);
                    let endgames = endgames.as_deref();
                    let search = Search {
                        root,
                        trail,
                        moves,
                        style: Style::Full,
                        wins: timed::ForcedWins::default(),
                        most_nodes: u64::MAX,
                        notes,
                        endgames,
                    };
                    let limits = limits
                        .with_threads(1)
                        .with_deadline(labels.batch.deadline(Instant::now(), 1));
                    found = timed::deepen(&search, depth, limits, &progress)?;
                }
                if !found.iter().all(|each| each.exact || each.depth == usize::from(depth)) {
                    found.clear();
                }
                labels.set(row, found.iter().map(|each| (each.line[0], each.value)));
                Ok(())
            },
        )
    }
}

impl Batch<'_> {
    /// When the time of so many `boards` is up.
    fn deadline(&self, began: Instant, boards: usize) -> Option<Instant> {
        began.checked_add(self.time?.checked_mul(boards.try_into().ok()?)?)
    }
}

impl Labels<'_> {
    fn set(&self, row: usize, values: impl IntoIterator<Item = (usize, i32)>) {
        for (pit, value) in values {
            self.values[row * self.batch.rules.pits() + pit].store(value as i16, Relaxed);
        }
        self.done.add(1);
    }

    /// Oware's values. Each size of endgames gets the time of the boards that need it.
    fn look_up(&self, shelf: &Shelf, limits: Limits) -> Result<()> {
        let positions = self.batch.positions;
        let seeds = |position: &Position| usize::from(position.board().in_play());
        for (row, position) in positions.iter().enumerate() {
            check_reach(shelf, format_args!("row {row}"), seeds(position), "give a depth", limits)?;
        }
        for level in 0..=positions.iter().map(seeds).max().unwrap_or(0) {
            let needing = positions.iter().filter(|position| seeds(position) >= level).count();
            let growing = limits.with_deadline(self.batch.deadline(self.began, needing));
            if in_time(shelf.grow_to(level, growing, &Tally::default()))?.is_none() {
                self.done.add(needing as u64);
                break;
            }
            for (row, &at) in positions.iter().enumerate().filter(|(_, at)| seeds(at) == level) {
                limits.check()?;
                self.set(row, at.legal().map(|pit| (pit, shelf.best().margin_after(at, pit))));
            }
        }
        Ok(())
    }

    /// Kalah's values, in rounds. The deadline of `growing` is for the tables alone.
    fn prove(&self, solver: &mut Solver, growing: Limits) -> Result<()> {
        let (positions, time) = (self.batch.positions, self.batch.time.unwrap_or(Duration::MAX));
        let mut open = collect((0..positions.len()).map(|row| Open { row, time }))?;
        let mut slice = FIRST_SLICE;
        while open.len() >= growing.threads() {
            open = self.round(&open, slice, solver, growing)?;
            slice = slice.saturating_mul(SLICE_GROWTH);
        }
        // Too few are left to keep the threads busy, so all work on each.
        for Open { row, time } in open {
            let limits = growing.with_deadline(Clock::start(Some(time)).deadline());
            let progress = Progress::default();
            let values = self.values_of(row, |claim| solver.bound(claim, limits, &progress));
            self.set(row, in_time(values)?.unwrap_or_default());
        }
        Ok(())
    }

    /// Gives each open board a `slice` of its time, and returns those that need more. The threads
    /// pause whenever the tables are due to grow.
    fn round(
        &self,
        mut open: &[Open],
        slice: Duration,
        solver: &mut Solver,
        growing: Limits,
    ) -> Result<Vec<Open>> {
        let seeds = open.iter().map(|board| self.batch.positions[board.row].board().in_play());
        let (seeds, left) = (seeds.max().unwrap_or(0), Mutex::new(Vec::new()));
        let limits = growing.with_deadline(None);
        while !open.is_empty() {
            let tried = AtomicUsize::new(0);
            solver.lend(seeds.into(), growing, |shared| {
                share_out(
                    open.len() as u64,
                    limits,
                    || !shared.is_due(),
                    |at| {
                        let (Open { row, time }, began) = (open[at as usize], Instant::now());
                        let limits = limits.with_deadline(began.checked_add(time.min(slice)));
                        let values = self.values_of(row, |claim| shared.bound(claim, limits));
                        match (in_time(values)?, time.checked_sub(began.elapsed())) {
                            (None, Some(time)) => {
                                left.lock()
                                    .unwrap_or_else(PoisonError::into_inner)
                                    .push(Open { row, time });
                            }
                            (values, _) => self.set(row, values.unwrap_or_default()),
                        }
                        tried.fetch_add(1, Relaxed);
                        Ok(())
                    },
                )
            })?;
            open = &open[tried.into_inner()..];
        }
        Ok(left.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    fn values_of(
        &self,
        row: usize,
        mut bound: impl FnMut(Claim) -> Result<i32>,
    ) -> Result<Vec<(usize, i32)>> {
        let (root, unseen) = (self.batch.positions[row], Progress::default());
        let value = |pit| Ok((pit, questions::margin(root, Some(pit), &unseen, &mut bound)?));
        root.legal().map(value).collect()
    }
}

/// `None` if the time ran out.
fn in_time<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::Halted(Halt::TimeUp)) => Ok(None),
        result => result.map(Some),
    }
}
