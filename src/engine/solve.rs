//! The engine's exact answers: by the solver for Kalah, and by the tablebase for Oware.

use super::memory::Memory;
use super::tables::ExactTables;
use super::{Clock, Engine, Request};
use crate::alphabeta::{Analysis, Bounds, Progress, ValueBounds};
use crate::error::{Error, Halt, Result, Unsolvable, refuse};
use crate::game::Position;
use crate::rules::Rules;
use crate::runtime::{Counter, Limits, usable_memory};
use crate::solver::NullWindowTest;
use crate::solver::cluster::TaskResult;
use crate::solver::mtdf::{self, Mtdf};
use crate::tablebase::{Cache, MAX_IN_PLAY};

impl Engine {
    /// The exact value of a position, and perfect play to the end.
    pub fn solve(&self, request: Request, limits: Limits, progress: &Progress) -> Result<Analysis> {
        let Request { position: root, history, clock, .. } = request;
        let (limits, nodes) = (self.limits(limits, clock), &progress.nodes);
        let solved = self.with_tables_for(root, limits, progress, |tables| match tables {
            ExactTables::Kalah(solver) => {
                let mut values = [Mtdf::new(root, None)];
                solver.prove(&mut values, &[], limits, progress)?;
                let value = values[0].value();
                Ok((
                    value,
                    mtdf::line(root, value, progress, |test| solver.test(test, limits, nodes))?,
                ))
            }
            ExactTables::Oware(cache) => {
                let value = cache.tablebase().value_in_game(root, &history, limits)?;
                progress.report(None, Bounds::between(value, value));
                Ok((value, cache.tablebase().line_in_game(root, history, value, limits)?))
            }
        });
        let (value, line) = solved.map_err(|error| {
            explain_timeout(error, clock, progress.bounds().as_slice(), progress.best_move())
        })?;
        Ok(Analysis::proven(root, value, line, nodes.get()))
    }

    /// The exact value of each legal move. With an empty history, each is valued as a game's start.
    pub fn move_values(
        &self,
        request: Request,
        limits: Limits,
        progress: &Progress,
    ) -> Result<Vec<(usize, i32)>> {
        let Request { position: root, mut history, clock, .. } = request;
        let (limits, mut proven) = (self.limits(limits, clock), Vec::new());
        let result = self.with_tables_for(root, limits, progress, |tables| match tables {
            ExactTables::Kalah(solver) => {
                let mut values = Vec::from_iter(root.legal().map(|pit| Mtdf::new(root, Some(pit))));
                let result = solver.prove(&mut values, &[], limits, progress);
                // A timeout tells only of the moves that were begun.
                values.retain(|value| value.nodes > 0 || value.likely_tests().next().is_none());
                proven.extend(values.iter().map(Mtdf::proven));
                result
            }
            ExactTables::Oware(cache) => root.legal().try_for_each(|pit| {
                let value =
                    cache.tablebase().value_in_game_after(root, pit, &mut history, limits)?;
                progress.report(Some(pit), Bounds::between(value, value));
                proven.extend(progress.bounds());
                Ok(())
            }),
        });
        let values = root.legal().zip(proven.iter().map(|each| each.bounds.lower)).collect();
        if proven.is_empty() {
            proven.extend(progress.bounds());
        }
        result.map(|()| values).map_err(|error| explain_timeout(error, clock, &proven, None))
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
        let bound = self.with_exact_tables(rules, limits, |tables| match tables {
            ExactTables::Kalah(solver) => solver.test_within(test, max_nodes, limits, &nodes),
            ExactTables::Oware(_) => refuse!("Oware is not solved in tasks"),
        })?;
        let unknown = test.widest_bounds();
        let share = match bound {
            Some(lower) if lower >= test.threshold => Bounds { lower, ..unknown },
            Some(upper) => Bounds { upper, ..unknown },
            None => unknown,
        };
        Ok(TaskResult { test, share, nodes: nodes.get() })
    }

    /// Runs `work` with tables that can solve `root`. For Oware, the tablebase first grows to reach it.
    fn with_tables_for<T>(
        &self,
        root: Position,
        limits: Limits,
        progress: &Progress,
        work: impl FnOnce(ExactTables) -> Result<T>,
    ) -> Result<T> {
        check_rules(root.rules())?;
        self.with_exact_tables(root.rules(), limits, |tables| {
            if let ExactTables::Oware(cache) = tables {
                let (lead, seeds) = (root.board().lead(), root.board().in_play());
                check_seeds(cache, None, seeds.into())?;
                progress.report(None, Bounds::between(lead - seeds as i32, lead + seeds as i32));
                cache.grow_to(seeds.into(), limits, &progress.nodes)?;
            }
            work(tables)
        })
    }
}

/// Refuses rules that cannot be solved.
pub(super) fn check_rules(rules: Rules) -> Result<()> {
    if rules.has_exact_tablebase() {
        return Ok(());
    }
    let cause = format!(
        "Oware can be solved exactly only with cycle='split' and end_at_majority=False; for {rules},"
    );
    Err(Error::Unsolvable(Unsolvable { cause, remedy: None }))
}

/// Refuses a position of Oware with more `seeds` in play than the tablebase can grow to.
pub(super) fn check_seeds(cache: &Cache, row: Option<usize>, seeds: usize) -> Result<()> {
    let (max_seeds, tablebase) = (cache.max_seeds(), cache.tablebase());
    if seeds <= max_seeds {
        return Ok(());
    }
    let remedy = (seeds <= MAX_IN_PLAY)
        .then(|| tablebase.bytes_to_build(seeds))
        .filter(|&bytes| bytes <= usable_memory())
        .map(|bytes| (seeds, Memory::megabytes_for_tablebase(tablebase.rules(), bytes)));
    let subject = row.map_or("position".to_owned(), |row| format!("row {row}"));
    let cause = format!(
        "{subject} has {seeds} seeds in play, and this engine solves Oware with up to {max_seeds}:"
    );
    Err(Error::Unsolvable(Unsolvable { cause, remedy }))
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
