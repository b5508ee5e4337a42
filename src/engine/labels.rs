//! The values of every move on many boards. Most boards are too small to share, so each thread
//! takes whole boards.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicI16, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::solve::{check_rules, check_seeds};
use super::tables::ExactTables;
use super::{Clock, Engine};
use crate::alphabeta::Progress;
use crate::error::{Error, Halt, Result};
use crate::game::{Position, RepetitionHistory};
use crate::rules::Rules;
use crate::runtime::{Counter, Limits, collect, lock, parallel_for, run_on_threads};
use crate::search::Search;
use crate::solver::mtdf::Mtdf;
use crate::solver::{NullWindowTest, Solver};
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
        let max_seeds = pending.last().map_or(0, |board| self.seeds(board.row));

        let mut pending = VecDeque::from(pending);
        while pending.len() >= limits.threads() {
            let until_growth =
                unless_timed_out(solver.grow_tables(max_seeds, self.limits_for(size, limits)))?;
            self.solve_in_parallel(&mut pending, solver, until_growth.unwrap_or(u64::MAX), limits);
            limits.check()?;
        }
        // Too few boards are left to keep the threads busy, so all threads work on each.
        for Pending { row, time_left } in pending {
            let limits = limits.with_deadline(Instant::now().checked_add(time_left));
            let nodes = Counter::default();
            let values = self.move_values(row, |test| solver.test(test, limits, &nodes));
            self.record(row, unless_timed_out(values)?.unwrap_or_default());
        }
        Ok(())
    }

    /// Gives each thread its own boards, until `max_nodes` are searched in all or a thread finds no
    /// board left. The boards that are then unfinished stay `pending`.
    fn solve_in_parallel(
        &self,
        pending: &mut VecDeque<Pending>,
        solver: &Solver,
        max_nodes: u64,
        limits: Limits,
    ) {
        let (next, nodes, unfinished) =
            (AtomicUsize::new(0), Counter::default(), Mutex::new(vec![]));
        let has_idle_thread = AtomicBool::new(false);
        // A paused test stops as if cancelled. `Limits` needs that to last, and none of these
        // conditions can become false again.
        let must_pause =
            || limits.check().is_err() || has_idle_thread.load(Relaxed) || nodes.get() >= max_nodes;
        run_on_threads(limits, || {
            while !must_pause() {
                let Some(&Pending { row, time_left }) = pending.get(next.fetch_add(1, Relaxed))
                else {
                    return has_idle_thread.store(true, Relaxed);
                };
                let start = Instant::now();
                let limits =
                    Limits::cancelled_when(&must_pause).with_deadline(start.checked_add(time_left));
                let attempt = |test| solver.attempt(test, u64::MAX, limits, &nodes).ok_or(());
                match self.move_values(row, attempt) {
                    Ok(values) => self.record(row, values),
                    Err(()) => match time_left.checked_sub(start.elapsed()) {
                        Some(time_left) => lock(&unfinished).push(Pending { row, time_left }),
                        None => self.record(row, []),
                    },
                }
            }
        });
        pending.drain(..next.into_inner().min(pending.len()));
        lock(&unfinished).iter().for_each(|&board| pending.push_front(board));
    }

    fn move_values<E>(
        &self,
        row: usize,
        mut run_test: impl FnMut(NullWindowTest) -> std::result::Result<i32, E>,
    ) -> std::result::Result<Vec<(usize, i32)>, E> {
        let (root, progress) = (self.batch.positions[row], Progress::default());
        let value = |pit| Ok((pit, Mtdf::new(root, Some(pit)).run(&progress, &mut run_test)?));
        root.legal().map(value).collect()
    }
}

/// `None` if the time ran out.
fn unless_timed_out<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::Halted(Halt::TimeUp)) => Ok(None),
        result => result.map(Some),
    }
}
