//! Finds the first moves that force a win within a few turns, as a chess engine looks for a mate.
//!
//! The main search counts only the margin. Its root uses this to choose a certain win over the hope of
//! a larger one. The result depends on no thread, clock or earlier search.

use super::judge::{Judge, Past};
use super::score::Margins;
use crate::board::MAX_PITS;
use crate::endgames::Endgames;
use crate::game::{Position, Side, Trail};

/// The most turns to look ahead.
const MOST_TURNS: u16 = 7;
/// The longest line, in sowings. It bounds the recursion where turns have many replays.
const MOST_SOWINGS: u8 = 12;
/// The most positions to expand after each first move.
const MOST_NODES: u32 = 256;

/// For each pit, the fewest turns in which it was found to force a win.
#[derive(Clone, Copy, Default)]
pub struct ForcedWins([Option<u16>; MAX_PITS]);

impl ForcedWins {
    /// Looks up to `depth` turns ahead from `root`, at which the `trail` ends.
    pub fn find(root: Position, trail: &Trail, endgames: Option<&Endgames>, depth: u16) -> Self {
        let judge = Judge::new(root, endgames);
        let (past, mut wins) = (judge.past_of(root, trail), Self::default());
        let mut prover = Prover { judge, trail: trail.clone(), side: root.turn(), nodes_left: 0 };
        for pit in root.legal() {
            prover.nodes_left = MOST_NODES;
            wins.0[pit] = (1..=depth.min(MOST_TURNS))
                .find(|&turns| prover.wins_after(root, past, pit, turns, MOST_SOWINGS));
        }
        wins
    }

    /// Whether a move forces a win within so many `turns`.
    pub fn within(self, pit: usize, turns: u16) -> bool {
        self.0[pit].is_some_and(|needed| needed <= turns)
    }
}

struct Prover<'a> {
    judge: Judge<'a>,
    trail: Trail,
    /// The side that is to win.
    side: Side,
    nodes_left: u32,
}

impl Prover<'_> {
    /// Whether the win is certain within so many `turns` and `sowings`, this move included.
    fn wins_after(
        &mut self,
        from: Position,
        past: Past,
        pit: usize,
        turns: u16,
        sowings: u8,
    ) -> bool {
        let next = self.trail.advance_unchecked(from, pit);
        let past = self.judge.past_after(past, from, &next).unwrap_or_default();
        let wins = self.wins(next.position, past, turns - u16::from(!next.replay), sowings - 1);
        self.trail.retreat();
        wins
    }

    fn wins(&mut self, position: Position, past: Past, turns: u16, sowings: u8) -> bool {
        let Margins { lower, upper } = self.judge.range(position, &past);
        let is_to_move = position.turn() == self.side;
        let (least, most) = if is_to_move { (lower, upper) } else { (-upper, -lower) };
        if least > 0 || most <= 0 || turns == 0 || sowings == 0 || self.nodes_left == 0 {
            return least > 0;
        }
        self.nodes_left -= 1;
        let wins = |pit| self.wins_after(position, past, pit, turns, sowings);
        if is_to_move { position.legal().any(wins) } else { position.legal().all(wins) }
    }
}
