//! The one loop behind `search`, `search_moves` and `analyse`. It divides their time.
//!
//! The loop works in rounds. A round does the exact work that is due, and then deepens the search.
//! The exact work is the solver for Kalah. For Oware it is the tablebase's growth, and the proof of
//! who wins an ending. It loses little by being interrupted, because its tables keep what it has
//! found. The caller's [`Pace`] sets the length of a round. Nothing runs between two calls of
//! [`Scheduler::next`].

use std::mem::take;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::ending::EndingTests;
use super::tables::ExactTables;
use super::{Clock, Engine, Request};
use crate::alphabeta::{Analysis, Progress, ValueBounds};
use crate::board::Pits;
use crate::error::{Error, Halt, Result};
use crate::game::Position;
use crate::runtime::{Counter, Limits};
use crate::search::{
    ForcedWins, Iteration, MAX_DEPTH, Mode, RootBounds, RootMove, Search, TranspositionTable,
};
use crate::solver::Solver;
use crate::solver::mtdf::Mtdf;
use crate::tablebase::Cache;

/// The solver's part of the time in a single round. It reaches the end of a game far sooner than
/// deepening does, and grows the tablebase on its way.
const SOLVER_PART: f64 = 1.0 / 3.0;
/// The solver's part of an analysis in steps. It is larger because such an analysis is often long,
/// and Kalah's estimates soon stop changing.
const STEPWISE_SOLVER_PART: f64 = 2.0 / 3.0;
/// The solver's part in steps if it is likely to prove every move within [`SOON`], and in time.
/// Estimates then matter only for a moment.
const FINISHING_SOLVER_PART: f64 = 0.9;
const SOON: Duration = Duration::from_secs(30);
/// About how many nodes a thread of the solver searches in a second.
const SOLVER_NODES_PER_SECOND: f64 = 2e6;
/// In steps, exact work waits until this much is due, or it would hardly get started.
const MIN_STEPWISE_SLICE: Duration = Duration::from_millis(1);
/// The part of the time in which Oware's tablebase grows.
const GROWTH_PART: f64 = 0.2;
/// Its part if it could reach a searched position within the time of [`MOVES_TO_REACH`] moves, and
/// the part for proving an ending that it has reached.
const FAST_GROWTH_PART: f64 = 0.75;
const MOVES_TO_REACH: f64 = 200.0;
/// About how many positions of Oware's tablebase a thread builds in a second.
const POSITIONS_PER_SECOND: f64 = 3e6;

/// How the work is cut into rounds.
#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    /// One round takes all the time, for a caller that wants only the last result.
    SingleRound,
    /// A round proves one move or searches one turn deeper, so that results come as they improve.
    Stepwise,
}

/// The state of a search between its rounds.
pub struct Scheduler {
    request: Request,
    pace: Pace,
    /// How many lines to report.
    lines: usize,
    root_moves: Vec<RootMove>,
    bounds: RootBounds,
    /// The tests of who wins an ending of Oware; `None` once they have all been run.
    ending_tests: Option<EndingTests>,
    deepest: Iteration,
    /// The last result that was returned; `None` before the first.
    reported: Option<Vec<Analysis>>,
    /// Whether the value of every root move is exact.
    is_exact: bool,
    /// The solver's part of the time in steps.
    solver_part: f64,
    search_time: Duration,
    exact_time: Duration,
    progress: Progress,
}

impl Engine {
    /// The best move that it finds.
    pub fn search(&self, request: Request, limits: Limits) -> Result<Analysis> {
        let root = request.position;
        let found =
            Scheduler::new(request, Pace::SingleRound, root.legal(), 1).next(self, limits)?;
        let finished = || Analysis::proven(root, root.board().lead(), Vec::new(), 0);
        Ok(found.unwrap_or_default().pop().unwrap_or_else(finished))
    }

    /// An analysis of each legal move, best first.
    pub fn search_moves(&self, request: Request, limits: Limits) -> Result<Vec<Analysis>> {
        let moves = request.position.legal();
        let mut scheduler = Scheduler::new(request, Pace::SingleRound, moves, usize::MAX);
        scheduler.next(self, limits).map(Option::unwrap_or_default)
    }
}

impl Scheduler {
    /// A search for the best `lines` among some legal `moves`.
    pub fn new(request: Request, pace: Pace, moves: Pits, lines: usize) -> Self {
        // Only a single line among all the moves can be found without valuing each of them.
        let root_moves = match lines {
            1 if moves == request.position.legal() && !moves.is_empty() => vec![None],
            _ => moves.map(Some).collect(),
        };
        Self {
            bounds: RootBounds::new(request.position),
            request,
            pace,
            lines,
            root_moves,
            ending_tests: Some(EndingTests::default()),
            is_exact: false,
            deepest: Iteration::default(),
            reported: None,
            solver_part: STEPWISE_SOLVER_PART,
            search_time: Duration::ZERO,
            exact_time: Duration::ZERO,
            progress: Progress::default(),
        }
    }

    /// Works until a result differs from the last one, and returns its lines, best first. The first
    /// call always gives a result. `None` once every value is proven or a limit is reached.
    pub fn next(&mut self, engine: &Engine, limits: Limits) -> Result<Option<Vec<Analysis>>> {
        let limits = engine.limits(limits, self.request.clock);
        while self.reported.is_none() || self.can_improve(limits)? {
            let rules = self.request.position.rules();
            let mut found = engine.reading_tablebase(rules, || self.round(engine, limits))?;
            self.is_exact = found.iter().all(|each| each.exact);
            found.truncate(self.lines);
            if self.reported.as_ref().is_none_or(|old| !agree(old, &found)) {
                self.reported = Some(found.clone());
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn can_improve(&self, limits: Limits) -> Result<bool> {
        limits.check_cancelled()?;
        Ok(!self.is_exact
            && self.deepest.depth < MAX_DEPTH
            && self.progress.nodes.get() < self.request.max_nodes
            && limits.has_time_for(Duration::ZERO))
    }

    /// Does the exact work that is due. Unless that proves something, the search then goes deeper.
    fn round(&mut self, engine: &Engine, limits: Limits) -> Result<Vec<Analysis>> {
        if self.root_moves.is_empty() {
            return Ok(Vec::new());
        }
        let (start, mut has_proven) = (Instant::now(), false);
        if let Some(due) = self.exact_time_due(engine) {
            let slice = engine.limits(limits, self.request.clock.slice(due));
            has_proven = optional(self.work_exactly(engine, slice))? == Some(true);
            self.exact_time += start.elapsed();
        }
        let cache = engine.tables.cache(self.request.position.rules());
        let cache = cache.as_deref().filter(|_| self.request.depth.is_none());
        if !has_proven {
            let start = Instant::now();
            self.deepen(engine, cache, limits)?;
            self.search_time += start.elapsed();
        }
        let mut search = self.search(engine, cache);
        search.narrow(&self.deepest);
        let found = search.analyses(&self.deepest, self.progress.nodes.get());
        self.bounds = search.bounds;
        Ok(found)
    }

    /// The time for this round's exact work, if it is to have any.
    fn exact_time_due(&self, engine: &Engine) -> Option<Duration> {
        let Request { position: root, clock, depth, max_nodes, .. } = self.request;
        // Exact work is measured out in time, so it would make these results depend on the machine.
        if depth.is_some() || max_nodes < u64::MAX {
            return None;
        }
        let part = match self.pace {
            _ if root.rules().is_oware() => {
                let empty = || engine.new_cache(root.rules()).ok().map(Arc::new);
                let cache = engine.tables.cache(root.rules()).or_else(empty)?;
                let may_prove =
                    self.ending_tests.is_some() && cache.tablebase().contains(root.board());
                if may_prove || is_near(&cache, root, clock) {
                    FAST_GROWTH_PART
                } else {
                    GROWTH_PART
                }
            }
            Pace::SingleRound => SOLVER_PART,
            Pace::Stepwise => self.solver_part,
        };
        match self.pace {
            Pace::SingleRound => Some(clock.slice(Duration::MAX).scaled(part).time()),
            Pace::Stepwise => (self.search_time.mul_f64(part / (1.0 - part)))
                .checked_sub(self.exact_time)
                .filter(|&due| due >= MIN_STEPWISE_SLICE),
        }
    }

    /// Whether it has solved what the round is for, so that there is no need to search.
    fn work_exactly(&mut self, engine: &Engine, limits: Limits) -> Result<bool> {
        engine.with_exact_tables(self.request.position.rules(), limits, |tables| match tables {
            ExactTables::Kalah(solver) => self.solve(solver, limits).map(|()| true),
            ExactTables::Oware(cache) => self.grow_and_prove(engine, cache, limits).map(|()| false),
        })
    }

    /// Solves every root move in a single round, and the best open one in steps. The best come first,
    /// because a proven win outranks a better move that is still open.
    fn solve(&mut self, solver: &mut Solver, limits: Limits) -> Result<()> {
        let (root, moves) = (self.request.position, &self.root_moves);
        let estimates = self.deepest.unproven(moves);
        let mut values: Vec<_> = if estimates.is_empty() {
            let moves =
                if moves.len() > 1 { &solver.best_first(root, moves, limits)? } else { moves };
            moves.iter().map(|&pit| Mtdf::new(root, pit)).collect()
        } else {
            estimates
                .into_iter()
                .map(|(pit, value)| Mtdf::new(root, pit).with_guess(value))
                .collect()
        };
        let seconds = self.request.clock.slice(SOON).time().as_secs_f64();
        let reach = (SOLVER_NODES_PER_SECOND * seconds) as u64 * limits.threads() as u64;
        self.solver_part = match solver.nodes_to_prove(&values) {
            Some(nodes) if nodes <= reach => FINISHING_SOLVER_PART,
            _ => STEPWISE_SOLVER_PART,
        };
        let is_stepwise = self.pace == Pace::Stepwise;
        for at in 0..if is_stepwise { 1 } else { values.len() } {
            let (next, later) = values[at..].split_at_mut(1);
            let result = solver.prove(next, later, limits, &self.progress);
            let ValueBounds { pit, bounds } = next[0].proven();
            self.bounds.narrow(pit, bounds);
            result?;
            let line = solver.turn(next[0], is_stepwise, limits, &self.progress.nodes)?;
            self.deepest.set_proven(pit, next[0].value(), line);
        }
        Ok(())
    }

    /// Grows Oware's tablebase to the root, proves who wins there, and grows it for later games. The
    /// search finds the exact values.
    fn grow_and_prove(&mut self, engine: &Engine, cache: &Cache, limits: Limits) -> Result<()> {
        let (root, built) = (self.request.position, &Counter::default());
        let target = growth_target(cache, root);
        cache.grow_to(root.board().in_play().into(), limits, built)?;
        if let Some(tests) = &mut self.ending_tests
            && cache.tablebase().contains(root.board())
        {
            tests.proofs.max_bytes = Some(engine.memory.for_proofs(cache.bytes()));
            let (request, bounds) = (&self.request, &mut self.bounds);
            let result = tests.run(cache.tablebase(), request, &self.root_moves, bounds, limits);
            self.progress.nodes.add(take(&mut tests.proofs.nodes));
            // Tests that have run out of memory are given up.
            if let Err(Error::Halted(halt)) = result {
                return Err(halt.into());
            }
            self.ending_tests = None;
        }
        cache.grow_to(target, limits, built)
    }

    /// Searches as deep as the round allows.
    fn deepen(&mut self, engine: &Engine, cache: Option<&Cache>, limits: Limits) -> Result<()> {
        let Request { position: root, clock, depth, .. } = self.request;
        let mut search = self.search(engine, cache);
        if self.reported.is_none() {
            ForcedWins::new(&search).narrow(&mut search.bounds, depth.unwrap_or(MAX_DEPTH));
        }
        let max_depth = search.max_depth;
        // A first iteration needs no kept table, so its result does not wait for one to be cleared.
        let bytes =
            TranspositionTable::bytes_for_game(clock.time()).min(engine.memory.for_search());
        let kept = (depth.is_none() && max_depth > 1)
            .then(|| engine.tables.search_table(root.rules(), bytes));
        let new = || engine.new_search_table(root.rules(), clock, max_depth).map(Arc::new);
        let table = kept.and_then(Result::ok).map_or_else(new, Ok)?;
        // With relays, even the first iteration can take very long. So in steps it is cut short, and
        // tried again with as much time as all the tries before.
        let limits = match (self.pace, &self.reported) {
            // A caller that stops the analysis at once still needs a move.
            (Pace::Stepwise, None) => engine.limits(Limits::NONE, clock.slice(Duration::ZERO)),
            (Pace::Stepwise, _) if self.deepest.depth == 0 => {
                engine.limits(limits, clock.slice(self.search_time))
            }
            _ => limits,
        };
        let deepest = search.deepen(self.deepest.clone(), &table, limits, &self.progress.nodes)?;
        (self.bounds, self.deepest) = (search.bounds, deepest);
        Ok(())
    }

    /// This round's search, with the tablebase of the `cache`, or else the user's.
    fn search<'a>(&'a self, engine: &'a Engine, cache: Option<&'a Cache>) -> Search<'a> {
        let Request { position: root, ref history, depth, max_nodes, .. } = self.request;
        let nodes = self.progress.nodes.get();
        Search {
            root,
            history,
            root_moves: &self.root_moves,
            mode: if depth.is_some() { Mode::FullWidth } else { Mode::Selective },
            max_depth: match self.pace {
                Pace::SingleRound => depth.unwrap_or(MAX_DEPTH),
                Pace::Stepwise => self.deepest.depth + 1,
            },
            // Each thread counts on from the nodes so far, and gets its share of the rest.
            max_nodes: nodes + max_nodes.saturating_sub(nodes) / engine.threads as u64,
            bounds: self.bounds,
            tablebase: cache.map(Cache::tablebase).or(engine.user_tablebase(root.rules())),
        }
    }
}

/// Whether two results differ in nothing but their nodes.
fn agree(old: &[Analysis], new: &[Analysis]) -> bool {
    let without_nodes = |each: &Analysis| Analysis { nodes: 0, ..each.clone() };
    old.iter().map(without_nodes).eq(new.iter().map(without_nodes))
}

/// The seeds that Oware's tablebase should grow to. It keeps the largest count that was asked for:
/// this game is leaving that count, but the next game will need it again.
fn growth_target(cache: &Cache, root: Position) -> usize {
    cache.raise_target(root.board().in_play().into())
}

/// Whether Oware's tablebase would soon grow to reach the `root` or the target.
fn is_near(cache: &Cache, root: Position, clock: Clock) -> bool {
    let within_reach = MOVES_TO_REACH * POSITIONS_PER_SECOND * clock.time().as_secs_f64();
    [root.board().in_play().into(), growth_target(cache, root)]
        .into_iter()
        .filter_map(|seeds| cache.positions_missing(seeds))
        .any(|missing| (1..=within_reach as u64).contains(&missing))
}

/// For work that a search can do without: `None` if it ran out of time or memory.
fn optional<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::Halted(Halt::TimeUp) | Error::Memory(_)) => Ok(None),
        result => result.map(Some),
    }
}
