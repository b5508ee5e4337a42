//! Finds whether a side forces a win within a few turns, as a chess engine looks for a mate.
//!
//! The main search maximises the value, and has no mate scores. Its root uses this to prefer a
//! certain win to the hope of a larger one. No thread, clock or earlier search affects the result.

use super::evaluator::{Evaluator, HistorySummary};
use super::{RootBounds, Search};
use crate::alphabeta::Bounds;
use crate::game::{Position, RepetitionHistory, Side};

/// The most turns to look ahead.
const MAX_TURNS: u16 = 7;
/// The longest line, in moves. It bounds the recursion where turns have many replays.
const MAX_MOVES: u8 = 11;
/// The most positions to expand for each side, after each first move.
const MAX_NODES: u32 = 256;

/// A small AND/OR search.
pub struct ForcedWins<'a> {
    root: Position,
    evaluator: Evaluator<'a>,
    history: RepetitionHistory,
    /// The summary of the history at the root.
    summary: HistorySummary,
    nodes_left: u32,
}

impl<'a> ForcedWins<'a> {
    pub fn new(&Search { root, history, tablebase, .. }: &Search<'a>) -> Self {
        let evaluator = Evaluator::new(root, tablebase);
        let (summary, history) = (evaluator.summarize(root, history), history.clone());
        Self { root, evaluator, history, summary, nodes_left: 0 }
    }

    /// Narrows the `bounds` of each move, by looking up to `depth` turns ahead.
    pub fn narrow(mut self, bounds: &mut RootBounds, depth: u16) {
        for pit in self.root.legal() {
            bounds.narrow(Some(pit), self.bounds_after(&[pit], depth));
        }
    }

    /// Bounds on the root mover's value if its turn starts with these `pits`.
    pub fn bounds_after(&mut self, pits: &[usize], depth: u16) -> Bounds {
        let (mover, mut position, mut summary) = (self.root.turn(), self.root, self.summary);
        for &pit in pits {
            (position, summary) = self.advance(position, summary, pit);
        }
        let turns = depth.min(MAX_TURNS) - u16::from(position.turn() != mover);
        let winner = [mover, mover.other()].into_iter().find(|&side| {
            self.nodes_left = MAX_NODES;
            (0..=turns).any(|turns| self.wins(side, position, summary, turns, MAX_MOVES))
        });
        pits.iter().for_each(|_| self.history.undo());
        let known = self.bounds(mover, position, summary);
        winner.map_or(known, |side| Bounds::of_result(self.root, side, 1).within(known))
    }

    fn advance(
        &mut self,
        from: Position,
        summary: HistorySummary,
        pit: usize,
    ) -> (Position, HistorySummary) {
        let next = self.history.advance_unchecked(from, pit);
        (next.position, self.evaluator.summary_after(summary, from, &next).unwrap_or_default())
    }

    /// What is proven about the value for `side`, with no search.
    fn bounds(&self, side: Side, position: Position, summary: HistorySummary) -> Bounds {
        let bounds = self.evaluator.bounds(position, &summary);
        if position.turn() == side { bounds } else { -bounds }
    }

    /// Whether `side` forces a win within these `turns` and `moves`.
    fn wins(
        &mut self,
        side: Side,
        position: Position,
        summary: HistorySummary,
        turns: u16,
        moves: u8,
    ) -> bool {
        let Bounds { lower, upper } = self.bounds(side, position, summary);
        if lower > 0 || upper <= 0 || turns == 0 || moves == 0 || self.nodes_left == 0 {
            return lower > 0;
        }
        self.nodes_left -= 1;
        let wins = |pit| {
            let (next, summary) = self.advance(position, summary, pit);
            let turns = turns - u16::from(next.turn() != position.turn());
            let wins = self.wins(side, next, summary, turns, moves - 1);
            self.history.undo();
            wins
        };
        if position.turn() == side {
            position.legal().any(wins)
        } else {
            position.legal().all(wins)
        }
    }
}
