//! The heuristic search, for every game: iterative deepening over principal variation search (PVS).
//!
//! It works like a chess engine's, with three differences:
//!
//! - A score is the mover's *value*: its store less the other's at the end. There are no mate scores.
//!   Instead each [`Score`] says whether it is proven.
//! - Depth counts *turns*. In Kalah a move can earn a *replay*, after which the same side moves
//!   again. A replay costs no depth, and its score is not negated.
//! - In Oware a repetition ends the game, so a score can depend on the positions that came before.
//!
//! [`deepening`] runs the iterations and the threads, and [`pvs`] is one thread's recursion. That
//! uses the [`transposition`] table, the [`pruning`] rules, and the [`evaluator`], which asks the
//! tablebase or the [`static_eval`]. At the root, [`forced_wins`] stands in for mate scores, and
//! [`root_bounds`] holds all that is proven. [`greedy`] is a separate search, of a single turn.

mod score;

mod pruning;
mod root_bounds;
mod static_eval;
mod transposition;

mod evaluator;

mod forced_wins;
mod greedy;
mod pvs;

mod deepening;

#[cfg(test)]
mod tests;

use std::cmp::Reverse;

pub use deepening::Iteration;
pub use forced_wins::ForcedWins;
pub use greedy::greedy_turn;
use pvs::Line;
pub use root_bounds::RootBounds;
use score::{Score, UNIT};
pub use transposition::TranspositionTable;

use crate::alphabeta::{Analysis, Bounds};
use crate::error::Result;
use crate::game::{Position, RepetitionHistory};
use crate::runtime::{Counter, Limits};
use crate::tablebase::Tablebase;

/// The deepest search, in turns.
pub const MAX_DEPTH: u16 = 1000;

/// How much of the tree a search looks at.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// No forward pruning, and no estimate is reused at another depth. So the value is that of
    /// plain minimax, whatever the threads do.
    FullWidth,
    /// With reductions and reverse futility pruning. Any table entry that is deep enough is used.
    Selective,
}

/// The pit that a line of a search begins with, or `None` for whichever is best.
pub type RootMove = Option<usize>;

/// A position to search, and all that the search may use.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    /// An unfinished position.
    pub root: Position,
    /// The game's positions, up to the root.
    pub history: &'a RepetitionHistory,
    /// Either `[None]`, or a pit for each line that is wanted (MultiPV).
    pub root_moves: &'a [RootMove],
    pub mode: Mode,
    /// The last iteration, in turns.
    pub max_depth: u16,
    /// A thread that has expanded more nodes stops, as if its time were up.
    pub max_nodes: u64,
    /// A move that is proven to win is listed first, even where another has a higher estimate.
    pub bounds: RootBounds,
    pub tablebase: Option<&'a Tablebase>,
}

impl<'a> Search<'a> {
    /// A full-width search with no tablebase, no bounds but the stores, and no limit of its own.
    pub fn new(root: Position, history: &'a RepetitionHistory, root_moves: &'a [RootMove]) -> Self {
        Self {
            root,
            history,
            root_moves,
            mode: Mode::FullWidth,
            max_depth: MAX_DEPTH,
            max_nodes: u64::MAX,
            bounds: RootBounds::new(root),
            tablebase: None,
        }
    }

    /// An analysis for each of the root moves, best first, from the deepest iteration that the
    /// limits allow. It adds its work to `nodes`. There is a result even if the time is already up.
    pub fn run(
        mut self,
        table: &TranspositionTable,
        limits: Limits,
        nodes: &Counter,
    ) -> Result<Vec<Analysis>> {
        let deepest = self.deepen(Iteration::default(), table, limits, nodes)?;
        self.narrow(&deepest);
        Ok(self.analyses(&deepest, nodes.get()))
    }

    /// Goes on `from` an iteration of a search with the same root moves.
    pub fn deepen(
        &self,
        from: Iteration,
        table: &TranspositionTable,
        limits: Limits,
        nodes: &Counter,
    ) -> Result<Iteration> {
        // A search for the best move also needs a line for each move with the best proven result.
        let safest = self.bounds.safest().filter(|_| self.root_moves == [None]).map(Some);
        let root_moves = &Vec::from_iter(self.root_moves.iter().copied().chain(safest));
        Ok(deepening::deepen(&Search { root_moves, ..*self }, from, table, limits, nodes)?)
    }

    /// Adds to the bounds what the lines of an iteration prove.
    pub fn narrow(&mut self, iteration: &Iteration) {
        for (&root_move, Line { score, pits }) in &iteration.lines {
            let turn = &pits[..self.root.turn_length(pits)];
            if score.proven {
                let exact = Bounds::between(score.value / UNIT, score.value / UNIT);
                self.bounds.narrow(root_move, exact);
                self.bounds.narrow(Some(pits[0]), exact);
            } else if turn.len() > 1 && self.mode == Mode::Selective {
                // With relays, a look after each first move sees only a few of the ways to go on. A
                // search of fixed depth skips this: its result must not depend on the line it found.
                let after = ForcedWins::new(self).bounds_after(turn, iteration.depth.max(1));
                self.bounds.narrow(Some(pits[0]), -Bounds::at_most(-after.lower));
            }
        }
    }

    /// An analysis for each of the root moves: certain wins first, and then the higher values.
    pub fn analyses(&self, iteration: &Iteration, nodes: u64) -> Vec<Analysis> {
        let mut lines = Vec::from_iter(iteration.lines.values());
        lines.sort_by_key(|line| {
            let bounds = self.bounds.get(Some(line.pits[0]));
            let value = Score::estimated(line.score.value, bounds).value;
            Reverse((bounds.lower > 0, value, bounds.lower >= 0))
        });
        let best = lines.into_iter().take(self.root_moves.len());
        best.map(|line| self.analysis(line.clone(), iteration.depth, nodes)).collect()
    }

    /// A line that stops in the tablebase is played on to the end, unless that was only an estimate.
    fn analysis(&self, Line { score, mut pits }: Line, depth: u16, nodes: u64) -> Analysis {
        if let Some(tablebase) = self.tablebase
            && (score.proven || !self.root.rules().can_repeat())
        {
            let (mut end, mut history) = (self.root, self.history.clone());
            for &pit in &pits {
                end = history.advance_unchecked(end, pit).position;
            }
            if tablebase.contains(end.board()) {
                pits.extend(tablebase.line(end, history));
            }
        }
        let (of_move, turn_length) = (self.bounds.get(Some(pits[0])), self.root.turn_length(&pits));
        let bounds = if self.root_moves == [None] { self.bounds.get(None) } else { of_move };
        let estimate = Score::estimated(score.value, bounds).seeds();
        let exact =
            of_move.lower == bounds.upper && (score.proven || !self.root.ply(pits[0]).replay);
        // The rest of a line that leads to another value cannot be perfect play.
        if exact && score.seeds().round_ties_even() != estimate {
            pits.truncate(turn_length);
        }
        Analysis {
            value: estimate.round_ties_even() as i32,
            estimate,
            bounds,
            exact,
            turn_length,
            // Only a solved line can be proven without an iteration.
            depth: if depth == 0 && score.proven { pits.len() } else { depth.into() },
            line: pits,
            nodes,
        }
    }
}
