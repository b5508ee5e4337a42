//! Finds the first moves that force a win within a few turns, as a chess engine looks for a mate.
//!
//! The main search maximises the value, and has no mate scores. Its root uses this to prefer a
//! certain win to the hope of a larger one. No thread, clock or earlier search affects the result.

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
        let (mut search, summary) = WinSearch::new(root, history, tablebase);
        let mut wins = Self::default();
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

/// Whether a whole `turn` from the main search forces a win within `depth` turns. This is needed
/// because, with relays, [`ForcedWins::find`] sees only a few of the ways to play a turn.
pub fn turn_forces_win(
    root: Position,
    history: &RepetitionHistory,
    tablebase: Option<&Tablebase>,
    turn: &[usize],
    depth: u16,
) -> bool {
    let ((mut search, mut summary), mut position) =
        (WinSearch::new(root, history, tablebase), root);
    for &pit in turn {
        let next = search.history.advance_unchecked(position, pit);
        summary = search.evaluator.summary_after(summary, position, &next).unwrap_or_default();
        position = next.position;
    }
    (0..depth.min(MAX_TURNS)).any(|turns| search.wins(position, summary, turns, MAX_MOVES))
}

/// A small AND/OR search.
struct WinSearch<'a> {
    evaluator: Evaluator<'a>,
    history: RepetitionHistory,
    /// The side that is to win.
    side: Side,
    nodes_left: u32,
}

impl<'a> WinSearch<'a> {
    /// A search for the side to move at `root`, and the summary of the history there.
    fn new(
        root: Position,
        history: &RepetitionHistory,
        tablebase: Option<&'a Tablebase>,
    ) -> (Self, HistorySummary) {
        let evaluator = Evaluator::new(root, tablebase);
        let (summary, history) = (evaluator.summarize(root, history), history.clone());
        (Self { evaluator, history, side: root.turn(), nodes_left: MAX_NODES }, summary)
    }

    /// Whether `side` forces a win by the move `pit`, which counts towards `turns` and `moves`.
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
