//! The heuristic search, for both games: iterative deepening over principal variation search (PVS).
//!
//! It works like a chess engine's, with three differences:
//!
//! - A score is the mover's *value*: its store less the other's at the end. There are no mate scores.
//!   Instead each [`Score`](score::Score) says whether it is proven.
//! - Depth counts *turns*. In Kalah a move can earn a *replay*, after which the same side moves
//!   again. A replay costs no depth, and its score is not negated.
//! - In Oware a repetition ends the game, so a score can depend on the positions that came before.
//!
//! [`deepening`] runs the iterations and the threads, and [`pvs`] is one thread's recursion. That
//! uses the [`transposition`] table, the [`pruning`] rules, and the [`evaluator`], which asks the
//! tablebase or the [`static_eval`]. At the root, [`forced_wins`] stands in for mate scores.
//! [`greedy`] is a separate search, of a single turn.

mod score;

mod pruning;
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
pub use transposition::TranspositionTable;

use crate::alphabeta::Analysis;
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
    /// These moves are listed first, even where another has a higher estimate.
    pub forced_wins: ForcedWins,
    pub tablebase: Option<&'a Tablebase>,
}

impl<'a> Search<'a> {
    /// A full-width search with no tablebase, no forced wins and no limit of its own.
    pub fn new(root: Position, history: &'a RepetitionHistory, root_moves: &'a [RootMove]) -> Self {
        Self {
            root,
            history,
            root_moves,
            mode: Mode::FullWidth,
            max_depth: MAX_DEPTH,
            max_nodes: u64::MAX,
            forced_wins: ForcedWins::default(),
            tablebase: None,
        }
    }

    /// An analysis for each of the root moves, best first, from the deepest iteration that the
    /// limits allow. It adds its work to `nodes`. There is a result even if the time is already up.
    pub fn run(
        &self,
        table: &TranspositionTable,
        limits: Limits,
        nodes: &Counter,
    ) -> Result<Vec<Analysis>> {
        let deepest = self.deepen(Iteration::default(), table, limits, nodes)?;
        Ok(self.analyses(deepest, nodes.get()))
    }

    /// Goes on `from` an iteration of a search with the same root moves and forced wins.
    pub fn deepen(
        &self,
        from: Iteration,
        table: &TranspositionTable,
        limits: Limits,
        nodes: &Counter,
    ) -> Result<Iteration> {
        let root_moves = &self.moves_to_search();
        Ok(deepening::deepen(&Search { root_moves, ..*self }, from, table, limits, nodes)?)
    }

    /// An analysis for each of the root moves, best first.
    pub fn analyses(&self, iteration: Iteration, nodes: u64) -> Vec<Analysis> {
        let Iteration { depth, mut lines, .. } = iteration;
        self.rank_lines(&mut lines, depth);
        lines.into_iter().map(|line| self.analysis(line, depth, nodes)).collect()
    }

    /// Puts certain wins first and then the higher values, and keeps as many lines as were asked for.
    fn rank_lines(&self, lines: &mut Vec<Line>, depth: u16) {
        let depth = depth.max(1);
        let is_known_win = |line: &Line| {
            let is_forced = |&pit| self.forced_wins.within(pit, depth);
            line.score.value > 0 && (line.score.proven || line.pits.first().is_some_and(is_forced))
        };
        let least_win =
            lines.iter().filter(|line| is_known_win(line)).map(|line| line.score.value).min();
        // A smaller win outranks an estimated larger one, so a quick search first tries to prove the
        // larger. A search of fixed depth skips that: its result must not depend on the line it found.
        let would_be_outranked = |line: &Line| {
            self.mode == Mode::Selective && least_win.is_some_and(|least| line.score.value > least)
        };
        let turn_wins = |line: &Line| {
            let turn = &line.pits[..self.root.turn_length(&line.pits)];
            forced_wins::turn_forces_win(self.root, self.history, self.tablebase, turn, depth)
        };
        let is_certain_win =
            |line: &Line| is_known_win(line) || (would_be_outranked(line) && turn_wins(line));
        if self.root_moves == [None] {
            // The first line is the search's own choice. The others are the forced wins.
            if lines[0].score.proven || is_certain_win(&lines[0]) {
                lines.truncate(1);
            } else {
                // A winning move's value may be exact, but that of the position is still unknown.
                lines.iter_mut().for_each(|line| line.score.proven = false);
            }
        }
        lines.sort_by_cached_key(|line| Reverse((is_certain_win(line), line.score.value)));
        lines.truncate(self.root_moves.len());
    }

    /// The root moves that were asked for. A search for the best move also needs a line for each
    /// move that forces a win, unless the game is already won.
    fn moves_to_search(&self) -> Vec<RootMove> {
        let (mut moves, wins) = (self.root_moves.to_vec(), self.forced_wins);
        if moves == [None] && !self.root.legal().all(|pit| wins.within(pit, 1)) {
            moves.extend(self.root.legal().filter(|&pit| wins.within(pit, MAX_DEPTH)).map(Some));
        }
        moves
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
        Analysis {
            value: score.seeds(),
            exact: score.proven,
            turn_length: self.root.turn_length(&pits),
            // Only a solved line can be proven without an iteration.
            depth: if depth == 0 && score.proven { pits.len() } else { depth.into() },
            line: pits,
            nodes,
        }
    }
}
