//! Finds the first moves that force a win within a few turns, as a chess engine looks for a mate.
//!
//! The main search counts only the margin. Its root uses this to choose a certain win over the hope
//! of a larger one. The result depends on no thread, clock or earlier search.

use super::evaluator::{Evaluator, HistorySummary};
use crate::alphabeta::Bounds;
use crate::board::MAX_PITS;
use crate::game::{Position, RepetitionHistory, Side};
use crate::tablebase::Tablebase;

/// The most turns to look ahead.
const MAX_TURNS: u16 = 7;
/// The longest line, in moves. It bounds the recursion where turns have many replays.
const MAX_MOVES: u8 = 12;
/// The most positions to expand after each first move.
const MAX_NODES: u32 = 256;

/// For each pit, the fewest turns in which it was found to force a win.
#[derive(Clone, Copy, Default)]
pub struct ForcedWins([Option<u16>; MAX_PITS]);

impl ForcedWins {
    /// Looks up to `depth` turns ahead from `root`, at which `history` ends.
    pub fn find(
        root: Position,
        history: &RepetitionHistory,
        tablebase: Option<&Tablebase>,
        depth: u16,
    ) -> Self {
        let evaluator = Evaluator::new(root, tablebase);
        let (summary, mut wins) = (evaluator.summarize(root, history), Self::default());
        let mut search =
            WinSearch { evaluator, history: history.clone(), side: root.turn(), nodes_left: 0 };
        for pit in root.legal() {
            search.nodes_left = MAX_NODES;
            wins.0[pit] = (1..=depth.min(MAX_TURNS))
                .find(|&turns| search.wins_after(root, summary, pit, turns, MAX_MOVES));
        }
        wins
    }

    /// Whether a move forces a win within `turns`.
    pub fn within(self, pit: usize, turns: u16) -> bool {
        self.0[pit].is_some_and(|needed| needed <= turns)
    }
}

/// A small AND/OR search.
struct WinSearch<'a> {
    evaluator: Evaluator<'a>,
    history: RepetitionHistory,
    /// The side that is to win.
    side: Side,
    nodes_left: u32,
}

impl WinSearch<'_> {
    /// Whether the win is certain within `turns` and within `moves`, this move included.
    fn wins_after(
        &mut self,
        from: Position,
        summary: HistorySummary,
        pit: usize,
        turns: u16,
        moves: u8,
    ) -> bool {
        let next = self.history.advance_unchecked(from, pit);
        let summary = self.evaluator.summary_after(summary, from, &next).unwrap_or_default();
        let wins = self.wins(next.position, summary, turns - u16::from(!next.replay), moves - 1);
        self.history.undo();
        wins
    }

    fn wins(&mut self, position: Position, summary: HistorySummary, turns: u16, moves: u8) -> bool {
        let Bounds { lower, upper } = self.evaluator.bounds(position, &summary);
        let is_to_move = position.turn() == self.side;
        let (least, most) = if is_to_move { (lower, upper) } else { (-upper, -lower) };
        if least > 0 || most <= 0 || turns == 0 || moves == 0 || self.nodes_left == 0 {
            return least > 0;
        }
        self.nodes_left -= 1;
        let wins = |pit| self.wins_after(position, summary, pit, turns, moves);
        if is_to_move { position.legal().any(wins) } else { position.legal().all(wins) }
    }
}
