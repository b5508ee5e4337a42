//! The values of every move on many boards. Each board is a job for one thread, except that the last
//! boards of Kalah share the threads that are left.

use std::sync::atomic::{AtomicI16, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::solve::{check_rules, check_seeds};
use super::tables::ExactTables;
use super::{Clock, Engine};
use crate::alphabeta::Progress;
use crate::error::{Result, unless_timed_out};
use crate::game::{Position, RepetitionHistory};
use crate::rules::Rules;
use crate::runtime::{Counter, Limits, collect, parallel_for};
use crate::search::Search;
use crate::solver::Solver;
use crate::solver::mtdf::Mtdf;
use crate::tablebase::Cache;

/// The value of a move that is illegal, or was not found in time.
pub const UNKNOWN: i16 = i16::MIN;

#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub rules: Rules,
    /// The positions. A finished one has no move to value.
    pub positions: &'a [Position],
    /// The turns to look ahead, or `None` for exact values.
    pub depth: Option<u16>,
    /// The time for each board.
    pub time: Option<Duration>,
}

struct Labels<'a> {
    batch: Batch<'a>,
    /// By board and then by pit.
    values: Vec<AtomicI16>,
    /// One board's time, from the start of the call.
    clock: Clock,
    /// The boards that are labelled or given up.
    done: &'a Counter,
}

/// A board of Kalah that is still to be solved.
#[derive(Clone, Copy)]
struct Pending {
    row: usize,
    time_left: Duration,
}

impl Engine {
    /// The value of each pit on each board, or [`UNKNOWN`]. It counts the boards that are `done`.
    pub fn label(&self, batch: Batch, limits: Limits, done: &Counter) -> Result<Vec<i16>> {
        let (rules, size) = (batch.rules, batch.positions.len());
        let values = collect((0..size * rules.pits()).map(|_| AtomicI16::new(UNKNOWN)))?;
        let labels = Labels { batch, values, clock: Clock::start(batch.time), done };
        let limits = limits.with_threads(self.threads);
        if let Some(depth) = batch.depth {
            let estimate = |row| self.estimate(&labels, row as usize, depth, limits);
            self.reading_tablebase(rules, || parallel_for(size as u64, limits, estimate))?;
        } else {
            check_rules(rules)?;
            unless_timed_out(self.with_exact_tables(
                rules,
                labels.limits_for(size, limits),
                |tables| match tables {
                    ExactTables::Kalah(solver) => labels.solve_kalah(solver, limits),
                    ExactTables::Oware(cache) => labels.look_up_oware(cache, limits),
                },
            ))?;
        }
        Ok(labels.values.into_iter().map(AtomicI16::into_inner).collect())
    }

    /// Labels one board as `search_moves` would at this `depth`, on this thread.
    fn estimate(&self, labels: &Labels, row: usize, depth: u16, limits: Limits) -> Result<()> {
        let (root, clock) = (labels.batch.positions[row], Clock::start(labels.batch.time));
        let mut found = Vec::new();
        if !root.is_over() {
            let (history, moves) =
                (RepetitionHistory::new(root), Vec::from_iter(root.legal().map(Some)));
            let tablebase = self.user_tablebase(root.rules());
            let search =
                Search { max_depth: depth, tablebase, ..Search::new(root, &history, &moves) };
            let table = self.new_search_table(root.rules(), clock, depth)?;
            let limits = limits.with_threads(1).with_deadline(clock.deadline());
            found = search.run(&table, limits, &Counter::default())?;
        }
        if !found.iter().all(|each| each.exact || each.depth == usize::from(depth)) {
            found.clear();
        }
        labels.record(row, found.iter().map(|each| (each.line[0], each.value)));
        Ok(())
    }
}

impl Labels<'_> {
    fn record(&self, row: usize, values: impl IntoIterator<Item = (usize, i32)>) {
        for (pit, value) in values {
            self.values[row * self.batch.rules.pits() + pit].store(value as i16, Relaxed);
        }
        self.done.add(1);
    }

    fn seeds(&self, row: usize) -> u8 {
        self.batch.positions[row].board().in_play()
    }

    /// The limits for growing a table that serves this many `boards`. It may take the time of them all.
    fn limits_for<'a>(&self, boards: usize, limits: Limits<'a>) -> Limits<'a> {
        limits.with_deadline(self.clock.scaled(boards as f64).deadline())
    }

    /// Grows Oware's tablebase a level at a time, and labels each level's boards as soon as it is built.
    fn look_up_oware(&self, cache: &Cache, limits: Limits) -> Result<()> {
        let rows =
            || (0..self.batch.positions.len()).map(|row| (row, usize::from(self.seeds(row))));
        rows().try_for_each(|(row, seeds)| check_seeds(cache, Some(row), seeds))?;
        for level in 0..=rows().map(|(_, seeds)| seeds).max().unwrap_or(0) {
            let waiting = rows().filter(|&(_, seeds)| seeds >= level).count();
            let grown = cache.grow_to(level, self.limits_for(waiting, limits), &Counter::default());
            if unless_timed_out(grown)?.is_none() {
                self.done.add(waiting as u64);
                break;
            }
            for (row, _) in rows().filter(|&(_, seeds)| seeds == level) {
                limits.check()?;
                let (position, tablebase) = (self.batch.positions[row], cache.tablebase());
                self.record(
                    row,
                    position.legal().map(|pit| (pit, tablebase.value_after(position, pit))),
                );
            }
        }
        Ok(())
    }

    /// Solves the boards with the fewest seeds first, so that a hard board holds up no easy one.
    fn solve_kalah(&self, solver: &mut Solver, limits: Limits) -> Result<()> {
        let (size, time_left) = (self.batch.positions.len(), self.clock.time());
        let mut pending = collect((0..size).map(|row| Pending { row, time_left }))?;
        pending.sort_unstable_by_key(|board| self.seeds(board.row));
        let moves = |board: Pending| {
            let root = self.batch.positions[board.row];
            root.legal().map(move |pit| (pit, Mtdf::new(root, Some(pit))))
        };
        let tests = |board| moves(board).flat_map(|(_, mtdf)| mtdf.likely_tests()).collect();
        let work = |solver: &Solver, board: Pending, limits: Limits| {
            let (start, progress) = (Instant::now(), Progress::default());
            let limits = limits.with_deadline(start.checked_add(board.time_left));
            let value =
                |(pit, mut mtdf)| Ok((pit, solver.attempt_value(&mut mtdf, limits, &progress)?));
            let values = moves(board).map(value).collect::<Result<Vec<_>>>();
            if let (Err(_), Some(time_left)) =
                (&values, board.time_left.checked_sub(start.elapsed()))
            {
                return Some(Pending { time_left, ..board });
            }
            self.record(board.row, values.unwrap_or_default());
            None
        };
        solver.run_jobs(pending.into(), limits, self.limits_for(size, limits), tests, work)
    }
}
