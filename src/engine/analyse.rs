//! An analysis that goes on in steps, for as long as its caller asks for more.
//!
//! A step is either one more iteration of the search, or a slice of exact work: the solver for
//! Kalah, and the tablebase's growth for Oware. The exact work gets a fixed part of the time. It
//! loses little by being interrupted, because its tables keep what it has found. Nothing runs
//! between two calls of [`Analyser::next`].

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::search::{GROWTH_TIME, optional, plan_growth};
use super::tables::Oracle;
use super::{Engine, SearchRequest};
use crate::alphabeta::{Analysis, Progress};
use crate::board::Pits;
use crate::error::Result;
use crate::runtime::{Counter, Limits};
use crate::search::{ForcedWins, Iteration, MAX_DEPTH, Mode, RootMove, Search};

/// The solver's part of the time. It is large because Kalah's estimates soon stop changing.
const SOLVER_TIME: f64 = 2.0 / 3.0;
/// A shorter slice of exact work would hardly get started.
const MIN_SLICE: Duration = Duration::from_millis(1);

/// The state of an analysis between its steps.
pub struct Analyser {
    request: SearchRequest,
    /// How many lines to report.
    lines: usize,
    root_moves: Vec<RootMove>,
    forced_wins: ForcedWins,
    deepest: Iteration,
    /// The last result that was returned; `None` before the first.
    reported: Option<Vec<Analysis>>,
    search_time: Duration,
    exact_time: Duration,
    progress: Progress,
}

impl Analyser {
    /// An analysis of the best `lines` among some legal `moves`, within the request's limits.
    pub fn new(engine: &Engine, request: SearchRequest, moves: Pits, lines: usize) -> Result<Self> {
        let (root, rules) = (request.position, request.position.rules());
        // Only a single line among all the moves can be found without valuing each of them.
        let root_moves = match lines {
            1 if moves == root.legal() && !root.is_over() => vec![RootMove::Best],
            _ => moves.map(RootMove::Pit).collect(),
        };
        let cache = engine.tables.cache(rules);
        let tablebase = engine.tablebase_for(rules, cache.as_deref());
        let find_wins = || Ok(ForcedWins::find(root, &request.history, tablebase, MAX_DEPTH));
        Ok(Self {
            forced_wins: engine.reading_tablebase(rules, find_wins)?,
            request,
            lines,
            root_moves,
            deepest: Iteration::default(),
            reported: None,
            search_time: Duration::ZERO,
            exact_time: Duration::ZERO,
            progress: Progress::default(),
        })
    }

    /// Works until there is more to say, and returns the lines, best first. The first call always
    /// does. `None` once every value is proven, a limit is reached or the search can go no deeper.
    pub fn next(&mut self, engine: &Engine, limits: Limits) -> Result<Option<Vec<Analysis>>> {
        engine.reading_tablebase(self.request.position.rules(), || self.work(engine, limits))
    }

    fn work(&mut self, engine: &Engine, limits: Limits) -> Result<Option<Vec<Analysis>>> {
        if self.root_moves.is_empty() {
            return Ok(self.reported.replace(Vec::new()).is_none().then(Vec::new));
        }
        loop {
            let mut found = if self.reported.is_none() {
                // It is short, and a caller that stops the analysis at once still needs a move.
                self.search(engine, Limits::NONE)?
            } else if let Some(unproven) = self.deepest.best_unproven(self.root_moves.len())
                && self.deepest.depth < MAX_DEPTH
                && self.progress.nodes.get() < self.request.max_nodes
                && engine.limits(limits, self.request.clock).has_time_for(Duration::ZERO)
            {
                limits.check_cancelled()?;
                self.step(unproven, engine, limits)?
            } else {
                return Ok(None);
            };
            found.truncate(self.lines);
            if self.is_news(&found) {
                self.reported = Some(found.clone());
                return Ok(Some(found));
            }
        }
    }

    fn is_news(&self, found: &[Analysis]) -> bool {
        fn gist(of: &Analysis) -> (i32, bool, &[usize], usize) {
            (of.value, of.exact, &of.line, of.depth)
        }
        self.reported.as_ref().is_none_or(|old| old.iter().map(gist).ne(found.iter().map(gist)))
    }

    /// Does the exact work that is due. Unless that proves the root move at the index `unproven`,
    /// the search then goes one iteration deeper.
    fn step(&mut self, unproven: usize, engine: &Engine, limits: Limits) -> Result<Vec<Analysis>> {
        let (root, clock) = (self.request.position, self.request.clock);
        let part = match engine.tables.cache(root.rules()) {
            _ if !root.rules().is_oware() => SOLVER_TIME,
            Some(cache) => plan_growth(&cache, root, clock).1,
            None => GROWTH_TIME,
        };
        let due = self.search_time.mul_f64(part / (1.0 - part)).saturating_sub(self.exact_time);
        // Exact work is measured out in time, so an analysis with a limit of nodes does none.
        if due >= MIN_SLICE && self.request.max_nodes == u64::MAX {
            let (start, slice) = (Instant::now(), engine.limits(limits, clock.slice(due)));
            let is_proven = optional(self.work_exactly(unproven, engine, slice))?;
            self.exact_time += start.elapsed();
            if is_proven == Some(true) {
                return self.with_search(engine, |search| Ok(self.results(search)));
            }
        }
        self.search(engine, limits)
    }

    /// Whether it proved the root move at this index.
    fn work_exactly(&mut self, index: usize, engine: &Engine, limits: Limits) -> Result<bool> {
        let (root, clock) = (self.request.position, self.request.clock);
        if root.rules().is_oware() {
            // The search finds its proofs in the tablebase, since only it knows the game's history.
            return engine.with_oracle(root.rules(), limits, |oracle| {
                if let Oracle::Oware(cache) = oracle {
                    cache.grow_to(
                        plan_growth(cache, root, clock).0,
                        limits,
                        &Counter::default(),
                    )?;
                }
                Ok(false)
            });
        }
        let (margin, line) =
            engine.with_root_solver(root, None, limits, &self.progress, |solver| {
                solver.margin_and_turn(self.root_moves[index].pit())
            })?;
        self.deepest.set_proven(index, margin, line);
        Ok(true)
    }

    /// One more iteration.
    fn search(&mut self, engine: &Engine, limits: Limits) -> Result<Vec<Analysis>> {
        // With relays, even the first iteration can take very long. So it is cut short for a first
        // result, and tried again with as much time as all the tries before.
        let (start, clock) = (Instant::now(), self.request.clock);
        let clock = if self.deepest.depth == 0 { clock.slice(self.search_time) } else { clock };
        let (deepest, found) = self.with_search(engine, |search| {
            let limits = engine.limits(limits, clock);
            let deepest = search.deepen(self.deepest.clone(), limits, &self.progress.nodes)?;
            Ok((deepest.clone(), search.analyses(deepest, self.progress.nodes.get())))
        })?;
        self.deepest = deepest;
        self.search_time += start.elapsed();
        Ok(found)
    }

    fn results(&self, search: &Search) -> Vec<Analysis> {
        search.analyses(self.deepest.clone(), self.progress.nodes.get())
    }

    /// Runs `work` on the search for the next iteration, with the engine's tables as they are now.
    fn with_search<T>(
        &self,
        engine: &Engine,
        work: impl FnOnce(&Search) -> Result<T>,
    ) -> Result<T> {
        let SearchRequest { position: root, ref history, clock, max_nodes, .. } = self.request;
        let (rules, max_depth) = (root.rules(), self.deepest.depth + 1);
        // Each thread counts on from the nodes so far, and gets its share of the rest.
        let nodes = self.progress.nodes.get();
        let max_nodes = nodes + max_nodes.saturating_sub(nodes) / engine.threads as u64;
        // The first iteration needs no table, so its result does not wait for one to be cleared.
        let kept = if max_depth > 1 { engine.kept_search_table(rules, clock)? } else { None };
        let table = match kept {
            Some(table) => table,
            None => Arc::new(engine.new_search_table(rules, clock, max_depth)?),
        };
        let cache = engine.tables.cache(rules);
        work(&Search {
            root,
            history,
            root_moves: &self.root_moves,
            mode: Mode::Selective,
            max_depth,
            max_nodes,
            forced_wins: self.forced_wins,
            table: &table,
            tablebase: engine.tablebase_for(rules, cache.as_deref()),
        })
    }
}
