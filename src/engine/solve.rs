//! The engine's exact answers: by the solver for Kalah, and by the tablebase for Oware.

use std::collections::HashSet;
use std::num::NonZeroU64;
use std::path::Path;
use std::time::{Duration, Instant};

use super::memory::Memory;
use super::tables::Oracle;
use super::{Clock, Engine};
use crate::alphabeta::{Analysis, Bounds, Progress, ValueBounds};
use crate::error::{Error, Halt, Result, Unsolvable, refuse};
use crate::game::{Position, RepetitionHistory};
use crate::rules::Rules;
use crate::runtime::{Counter, Limits, usable_memory};
use crate::search::{GreedyTurn, greedy_turn};
use crate::solver::cluster::{Next, Plan, TaskResult};
use crate::solver::{NullWindowTest, mtdf};
use crate::tablebase::{Cache, MAX_IN_PLAY};

/// See [`RootSolver::margin_and_turn`].
const LINE_TIME: Duration = Duration::from_millis(5);

impl Engine {
    /// The exact value of a position, and perfect play to the end. `history` is that of its game,
    /// if it is part of one.
    pub fn solve(
        &self,
        position: Position,
        history: Option<&RepetitionHistory>,
        clock: Clock,
        limits: Limits,
        progress: &Progress,
    ) -> Result<Analysis> {
        let limits = self.limits(limits, clock);
        self.with_root_solver(position, history, limits, progress, |solver| solver.analysis(None))
            .map_err(|error| {
                explain_timeout(error, clock, progress.bounds().as_slice(), progress.best_move())
            })
    }

    /// [`Self::solve`] for Kalah, in tasks whose results are kept in the `journal`. It goes on from
    /// those that are already there.
    pub fn solve_with_journal(
        &self,
        root: Position,
        journal: &Path,
        limits: Limits,
        progress: &Progress,
    ) -> Result<Analysis> {
        let tablebase_seeds = || self.max_tablebase_seeds(root.rules());
        let Some(mut plan) = Plan::new(root, tablebase_seeds, NonZeroU64::MIN, Some(journal))?
        else {
            refuse!("only Kalah is solved with a journal; Oware is solved by a tablebase alone");
        };
        loop {
            match plan.next_step(&HashSet::new(), limits.with_threads(self.threads), progress)? {
                Next::Solved(analysis) => return Ok(analysis),
                Next::Tasks { tests, max_nodes } => {
                    let result = self.run_task(root.rules(), tests[0], max_nodes, limits)?;
                    plan.add(result, progress)?;
                }
            }
        }
    }

    /// The exact value of each legal move. With no `history`, each is valued as the start of a game.
    pub fn move_values(
        &self,
        position: Position,
        history: Option<&RepetitionHistory>,
        clock: Clock,
        limits: Limits,
        progress: &Progress,
    ) -> Result<Vec<(usize, i32)>> {
        let (limits, mut proven) = (self.limits(limits, clock), Vec::new());
        let values = self.with_root_solver(position, history, limits, progress, |root_solver| {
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
        values.map_err(|error| explain_timeout(error, clock, &proven, None))
    }

    /// The whole turn that leaves the most in the mover's store, or the best one found in the time.
    pub fn greedy_turn(
        &self,
        position: Position,
        history: RepetitionHistory,
        clock: Clock,
        limits: Limits,
    ) -> Result<GreedyTurn> {
        Ok(greedy_turn(position, history, self.limits(limits, clock))?)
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
            Oracle::Kalah(solver) => solver.task(test, max_nodes, limits, &nodes),
            Oracle::Oware(_) => refuse!("only Kalah is solved in tasks"),
        })?;
        let unknown = test.widest_bounds();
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
        history: Option<&RepetitionHistory>,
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
            work(&mut RootSolver { root, history, oracle, limits, progress })
        })
    }
}

/// Gives the exact values of one position and its moves.
pub(super) struct RootSolver<'a> {
    root: Position,
    /// The positions of the root's game, if it is part of one. Only Oware needs them.
    history: Option<&'a RepetitionHistory>,
    oracle: Oracle<'a>,
    limits: Limits<'a>,
    progress: &'a Progress,
}

impl RootSolver<'_> {
    /// The mover's final margin, after the move `pit` if one is given.
    fn margin(&mut self, pit: Option<usize>) -> Result<i32> {
        let Self { root, limits, progress, .. } = *self;
        match &mut self.oracle {
            Oracle::Kalah(solver) => solver.margin(root, pit, limits, progress),
            Oracle::Oware(cache) => {
                let (tablebase, mut history) =
                    (cache.tablebase(), self.history.cloned().unwrap_or_default());
                let margin = match pit {
                    Some(pit) => tablebase.margin_in_game_after(root, pit, &mut history, limits)?,
                    None => tablebase.margin_in_game(root, &history, limits)?,
                };
                progress.report(pit, Bounds { lower: margin, upper: margin });
                Ok(margin)
            }
        }
    }

    /// That margin, with perfect play to the end. Only Kalah takes a `pit`.
    pub fn analysis(&mut self, pit: Option<usize>) -> Result<Analysis> {
        let Self { root, limits, progress, .. } = *self;
        let value = self.margin(pit)?;
        let line = match &mut self.oracle {
            Oracle::Kalah(solver) => mtdf::line(root, pit, value, progress, |test| {
                solver.test(test, limits, &progress.nodes)
            })?,
            Oracle::Oware(cache) => {
                let history = self.history.cloned().unwrap_or_else(|| RepetitionHistory::new(root));
                cache.tablebase().line_in_game(root, history, value, limits)?
            }
        };
        Ok(Analysis::proven(root, value, line, progress.nodes.get()))
    }

    /// In Kalah, the mover's exact margin after any `pit`, with perfect play for the whole turn. The
    /// line goes on only as far as can be proven in [`LINE_TIME`], so the value does not wait for it.
    pub fn margin_and_turn(&mut self, pit: Option<usize>) -> Result<(i32, Vec<usize>)> {
        let Self { root, mut limits, progress, .. } = *self;
        let value = self.margin(pit)?;
        let Oracle::Kalah(solver) = &mut self.oracle else { refuse!("only Kalah has a solver") };
        let mut position = pit.map_or(root, |pit| root.advance_outlined(pit).position);
        let (mut line, mut has_whole_turn) = (Vec::from_iter(pit), false);
        while !position.is_over() {
            let is_movers = position.turn() == root.turn();
            if !is_movers && !has_whole_turn {
                has_whole_turn = true;
                limits = limits.with_deadline(Some(Instant::now() + LINE_TIME));
            }
            let margin = if is_movers { value } else { -value };
            match mtdf::best_move(position, margin, |test| {
                solver.test(test, limits, &progress.nodes)
            }) {
                Err(Error::Halted(Halt::TimeUp)) if has_whole_turn => break,
                best => line.push(best?),
            }
            position = position.advance_outlined(line[line.len() - 1]).position;
        }
        Ok((value, line))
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
fn explain_timeout(
    error: Error,
    clock: Clock,
    proven: &[ValueBounds],
    best_move: Option<usize>,
) -> Error {
    if error != Error::Halted(Halt::TimeUp) {
        return error;
    }
    let known = match proven {
        [] => "another thread was using the engine".to_owned(),
        [value @ ValueBounds { pit: None, bounds }] if bounds.lower == bounds.upper => {
            let by_move = best_move.map(|pit| format!(" by pit {pit}")).unwrap_or_default();
            format!("{value}{by_move}, but its line is not yet proven")
        }
        _ => proven.iter().map(ValueBounds::to_string).collect::<Vec<_>>().join("; "),
    };
    let seconds = clock.time().as_secs_f64();
    Error::Timeout(format!("no exact answer within seconds={seconds}: {known}"))
}
