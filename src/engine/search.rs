//! Time management for a search: a part of the time goes to exact work, and the rest to deepening.

use std::cmp::Reverse;
use std::sync::Arc;

use super::tables::Oracle;
use super::{Clock, Engine};
use crate::alphabeta::{Analysis, Progress};
use crate::error::{Error, Halt, Result};
use crate::game::{Position, RepetitionHistory};
use crate::rules::Rules;
use crate::rules::kalah::Kalah;
use crate::runtime::{Counter, Limits};
use crate::search::{ForcedWins, MAX_DEPTH, Mode, RootMove, Search, TranspositionTable};
use crate::tablebase::{Cache, Tablebase};

/// The part of the time in which Kalah's solver may finish. It reaches the end of a game far sooner
/// than deepening does, and grows the tablebase on its way.
const SOLVER_TIME: f64 = 1.0 / 3.0;
/// The part of the time in which Oware's tablebase grows.
pub(super) const GROWTH_TIME: f64 = 0.2;
/// The same, if the tablebase could reach a searched position within [`MOVES_TO_REACH`].
const FAST_GROWTH_TIME: f64 = 0.75;
const MOVES_TO_REACH: f64 = 200.0;
/// About how many positions of Oware's tablebase a thread builds in a second.
const POSITIONS_PER_SECOND: f64 = 3e6;
/// While the opponent passes, one turn can be very long. So a game with passes gets the table of a
/// search that is this much deeper.
const DEPTH_OF_PASSES: u16 = 10;

/// The arguments of a search.
pub struct SearchRequest {
    /// The position to search.
    pub position: Position,
    /// The game's positions, up to that one.
    pub history: RepetitionHistory,
    /// The time, which may be unlimited only if there is a `depth`.
    pub clock: Clock,
    /// A fixed depth, in turns. Such a search is full-width, and no earlier call affects it.
    pub depth: Option<u16>,
    /// About the most nodes: for each thread of a search, or for all those of an analysis. Unlike
    /// time, they run out alike on every machine.
    pub max_nodes: u64,
}

impl Engine {
    /// The best move that it finds.
    pub fn search(&self, request: &SearchRequest, limits: Limits) -> Result<Analysis> {
        if request.position.is_over() {
            let end = request.position;
            return Ok(Analysis::proven(end, end.board().lead(), Vec::new(), 0));
        }
        let search = || self.search_lines(request, &[RootMove::Best], limits);
        Ok(self.reading_tablebase(request.position.rules(), search)?.swap_remove(0))
    }

    /// An analysis of each legal move, best first.
    pub fn search_moves(&self, request: &SearchRequest, limits: Limits) -> Result<Vec<Analysis>> {
        let moves: Vec<_> = request.position.legal().map(RootMove::Pit).collect();
        if moves.is_empty() {
            return Ok(Vec::new());
        }
        self.reading_tablebase(request.position.rules(), || {
            self.search_lines(request, &moves, limits)
        })
    }

    /// An analysis for each of the `root_moves`, best first.
    fn search_lines(
        &self,
        request: &SearchRequest,
        root_moves: &[RootMove],
        limits: Limits,
    ) -> Result<Vec<Analysis>> {
        let &SearchRequest { position: root, ref history, clock, depth, max_nodes } = request;
        let (rules, progress) = (root.rules(), Progress::default());
        let (mut table, mut cache) = (None, None);
        // Only a timed search uses the tables that the engine keeps.
        if depth.is_none() {
            if rules.is_oware() {
                optional(self.grow_tablebase(root, clock, limits))?;
            } else if let Some(solved) =
                optional(self.solve_lines(root, root_moves, clock, limits, &progress))?
            {
                return Ok(solved);
            }
            (table, cache) = (self.kept_search_table(rules, clock)?, self.tables.cache(rules));
        }
        let max_depth = depth.unwrap_or(MAX_DEPTH);
        let table = match table {
            Some(table) => table,
            None => Arc::new(self.new_search_table(rules, clock, max_depth)?),
        };
        let tablebase = self.tablebase_for(rules, cache.as_deref());
        let search = Search {
            root,
            history,
            root_moves,
            mode: if depth.is_some() { Mode::FullWidth } else { Mode::Selective },
            max_depth,
            max_nodes,
            forced_wins: ForcedWins::find(root, history, tablebase, max_depth),
            table: &table,
            tablebase,
        };
        search.run(self.limits(limits, clock), &progress.nodes)
    }

    /// The table that timed searches share, unless there is no memory for it.
    pub(super) fn kept_search_table(
        &self,
        rules: Rules,
        clock: Clock,
    ) -> Result<Option<Arc<TranspositionTable>>> {
        let bytes = TranspositionTable::bytes_for_game(clock.time());
        optional(self.tables.search_table(rules, bytes.min(self.memory.for_search())))
    }

    /// The tablebase of the `cache`, or else the user's.
    pub(super) fn tablebase_for<'a>(
        &'a self,
        rules: Rules,
        cache: Option<&'a Cache>,
    ) -> Option<&'a Tablebase> {
        cache.map(Cache::tablebase).or_else(|| self.user_tablebase(rules).map(Arc::as_ref))
    }

    /// An empty table that is large enough for one search.
    pub(super) fn new_search_table(
        &self,
        rules: Rules,
        clock: Clock,
        depth: u16,
    ) -> Result<TranspositionTable> {
        let has_passes = rules.as_kalah().is_some_and(Kalah::has_passes);
        let depth = if has_passes { depth + DEPTH_OF_PASSES } else { depth };
        let bytes = TranspositionTable::bytes_for_one_search(clock.time(), depth);
        TranspositionTable::new(bytes.min(self.memory.for_search()))
    }

    /// [`Self::search_lines`] by Kalah's solver, in its part of the time.
    fn solve_lines(
        &self,
        root: Position,
        root_moves: &[RootMove],
        clock: Clock,
        limits: Limits,
        progress: &Progress,
    ) -> Result<Vec<Analysis>> {
        let limits = self.limits(limits, clock.scaled(SOLVER_TIME));
        let mut solved: Vec<_> =
            self.with_root_solver(root, None, limits, progress, |root_solver| {
                root_moves.iter().map(|root_move| root_solver.analysis(root_move.pit())).collect()
            })?;
        solved.sort_by_key(|analysis| Reverse(analysis.value));
        solved.iter_mut().for_each(|analysis| analysis.nodes = progress.nodes.get());
        Ok(solved)
    }

    /// Grows Oware's tablebase, in its part of the time.
    fn grow_tablebase(&self, root: Position, clock: Clock, limits: Limits) -> Result<()> {
        let limits_for = |part| self.limits(limits, clock.scaled(part));
        self.with_oracle(root.rules(), limits_for(GROWTH_TIME), |oracle| {
            let Oracle::Oware(cache) = oracle else { return Ok(()) };
            let (target, part) = plan_growth(cache, root, clock);
            cache.grow_to(target, limits_for(part), &Counter::default())
        })
    }
}

/// The seeds that Oware's tablebase should grow to, and its part of a search's time.
pub(super) fn plan_growth(cache: &Cache, root: Position, clock: Clock) -> (usize, f64) {
    // This game will soon have fewer seeds, but the next one will pass the same way.
    let seeds = root.board().in_play().into();
    let target = cache.raise_target(seeds);
    // Growth gets more of the time if it would soon reach this position or the target.
    let within_reach = MOVES_TO_REACH * POSITIONS_PER_SECOND * clock.time().as_secs_f64();
    let is_near = |seeds| {
        let missing = cache.positions_missing(seeds);
        missing.is_some_and(|missing| (1..=within_reach as u64).contains(&missing))
    };
    (target, if is_near(seeds) || is_near(target) { FAST_GROWTH_TIME } else { GROWTH_TIME })
}

/// For a step that a search can do without: `None` if it ran out of time or memory.
pub(super) fn optional<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::Halted(Halt::TimeUp) | Error::Memory(_)) => Ok(None),
        result => result.map(Some),
    }
}
