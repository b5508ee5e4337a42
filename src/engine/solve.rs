//! The engine's exact answers: by the solver for Kalah, and by the tablebase for Oware.

use super::memory::Memory;
use super::tables::Oracle;
use super::{Clock, Engine};
use crate::alphabeta::{Analysis, Bounds, Progress, ValueBounds};
use crate::error::{Error, Halt, Result, Unsolvable, refuse};
use crate::game::{Position, RepetitionHistory};
use crate::rules::Rules;
use crate::runtime::{Counter, Limits, usable_memory};
use crate::solver::cluster::TaskResult;
use crate::solver::{NullWindowTest, mtdf};
use crate::tablebase::{Cache, MAX_IN_PLAY};

impl Engine {
    /// The exact value of a position, and perfect play to the end.
    pub fn solve(
        &self,
        position: Position,
        clock: Clock,
        limits: Limits,
        progress: &Progress,
    ) -> Result<Analysis> {
        let limits = self.limits(limits, clock);
        self.with_root_solver(position, limits, progress, |root_solver| root_solver.analysis(None))
            .map_err(|error| explain_timeout(error, clock, progress.bounds().as_slice()))
    }

    /// The exact value of each legal move.
    pub fn move_values(
        &self,
        position: Position,
        clock: Clock,
        limits: Limits,
        progress: &Progress,
    ) -> Result<Vec<(usize, i32)>> {
        let (limits, mut proven) = (self.limits(limits, clock), Vec::new());
        let values = self.with_root_solver(position, limits, progress, |root_solver| {
            let value = |pit| {
                let value = root_solver.margin(Some(pit));
                proven.extend(progress.bounds());
                Ok((pit, value?))
            };
            position.legal().map(value).collect()
        });
        if proven.is_empty() {
            proven.extend(progress.bounds());
        }
        values.map_err(|error| explain_timeout(error, clock, &proven))
    }

    /// Runs one task of a cluster: a test that gives up after about `max_nodes`.
    pub fn run_task(
        &self,
        rules: Rules,
        test: NullWindowTest,
        max_nodes: u64,
        limits: Limits,
    ) -> Result<TaskResult> {
        let (limits, nodes) = (limits.with_threads(self.threads), Counter::default());
        let bound = self.with_oracle(rules, limits, |oracle| match oracle {
            Oracle::Kalah(solver) => solver.test_within(test, max_nodes, limits, &nodes),
            Oracle::Oware(_) => refuse!("only Kalah is solved in tasks"),
        })?;
        let unknown = Bounds::up_to(test.board.in_play().into());
        let share = match bound {
            Some(lower) if lower >= test.threshold => Bounds { lower, ..unknown },
            Some(upper) => Bounds { upper, ..unknown },
            None => unknown,
        };
        Ok(TaskResult { test, share, nodes: nodes.get() })
    }

    /// Prepares to solve `root`, which for Oware means growing the tablebase to reach it.
    pub(super) fn with_root_solver<T>(
        &self,
        root: Position,
        limits: Limits,
        progress: &Progress,
        work: impl FnOnce(&mut RootSolver) -> Result<T>,
    ) -> Result<T> {
        check_rules(root.rules())?;
        self.with_oracle(root.rules(), limits, |oracle| {
            if let Oracle::Oware(cache) = oracle {
                let (lead, seeds) = (root.board().lead(), root.board().in_play());
                check_seeds(cache, None, seeds.into())?;
                progress.report(None, Bounds::between(lead - seeds as i32, lead + seeds as i32));
                cache.grow_to(seeds.into(), limits, &progress.nodes)?;
            }
            work(&mut RootSolver { root, oracle, limits, progress })
        })
    }
}

/// Gives the exact values of one position and its moves.
pub(super) struct RootSolver<'a> {
    root: Position,
    oracle: Oracle<'a>,
    limits: Limits<'a>,
    progress: &'a Progress,
}

impl RootSolver<'_> {
    /// The mover's final margin, after the move `pit` if one is given.
    fn margin(&mut self, pit: Option<usize>) -> Result<i32> {
        let Self { root, limits, progress, .. } = *self;
        match &mut self.oracle {
            Oracle::Kalah(solver) => {
                mtdf::margin(root, pit, progress, |test| solver.test(test, limits, &progress.nodes))
            }
            Oracle::Oware(cache) => {
                let margin = match pit {
                    Some(pit) => cache.tablebase().margin_after(root, pit),
                    None => cache.tablebase().margin(root.board()),
                };
                progress.report(pit, Bounds { lower: margin, upper: margin });
                Ok(margin)
            }
        }
    }

    /// That margin, with perfect play to the end. For Oware, no earlier position counts as repeated.
    pub fn analysis(&mut self, pit: Option<usize>) -> Result<Analysis> {
        let Self { root, limits, progress, .. } = *self;
        let value = self.margin(pit)?;
        let next = pit.map_or(root, |pit| root.advance_unchecked(pit).position);
        let rest = match &mut self.oracle {
            Oracle::Kalah(solver) => {
                let margin = if next.turn() == root.turn() { value } else { -value };
                mtdf::line(next, margin, |test| solver.test(test, limits, &progress.nodes))?
            }
            Oracle::Oware(cache) => cache.tablebase().line(next, RepetitionHistory::new(next)),
        };
        Ok(Analysis::proven(value, pit.into_iter().chain(rest).collect(), progress.nodes.get()))
    }
}

/// Refuses rules that cannot be solved.
pub(super) fn check_rules(rules: Rules) -> Result<()> {
    if rules.has_exact_tablebase() {
        return Ok(());
    }
    Err(Error::Unsolvable(Unsolvable::Rules(rules.to_string())))
}

/// Refuses a position of Oware with more `seeds` in play than the tablebase can grow to.
pub(super) fn check_seeds(cache: &Cache, row: Option<usize>, seeds: usize) -> Result<()> {
    let (max_seeds, tablebase) = (cache.max_seeds(), cache.tablebase());
    if seeds <= max_seeds {
        return Ok(());
    }
    let memory_mb = (seeds <= MAX_IN_PLAY)
        .then(|| tablebase.bytes_to_build(seeds))
        .filter(|&bytes| bytes <= usable_memory())
        .map(|bytes| Memory::megabytes_for_tablebase(tablebase.rules(), bytes));
    Err(Error::Unsolvable(Unsolvable::TooManySeeds { row, seeds, max_seeds, memory_mb }))
}

/// Adds what was `proven` to the error for the end of the time. Any other error stays as it is.
fn explain_timeout(error: Error, clock: Clock, proven: &[ValueBounds]) -> Error {
    let (Error::Halted(Halt::TimeUp), Some(time)) = (&error, clock.allowed) else { return error };
    let known = match proven {
        [] => "another thread was using the engine".to_owned(),
        [value @ ValueBounds { pit: None, bounds }] if bounds.lower == bounds.upper => {
            format!("{value}, but its line is not yet proven")
        }
        _ => proven.iter().map(ValueBounds::to_string).collect::<Vec<_>>().join("; "),
    };
    Error::Timeout(format!("no exact answer within seconds={}: {known}", time.as_secs_f64()))
}
