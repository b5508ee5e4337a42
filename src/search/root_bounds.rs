//! What is proven about the value of the root, and of each of its moves.

use super::RootMove;
use crate::alphabeta::Bounds;
use crate::board::{MAX_PITS, Pits};
use crate::game::Position;

/// Bounds on values for the mover at the root. They only ever narrow.
#[derive(Clone, Copy)]
pub struct RootBounds {
    moves: Pits,
    of_move: [Bounds; MAX_PITS],
    /// The solver can bound the root's value before it knows the best move.
    of_root: Bounds,
}

impl RootBounds {
    /// What the root's stores prove.
    pub fn new(root: Position) -> Self {
        let of_root = Bounds::by_stores(root.board());
        Self { moves: root.legal(), of_move: [of_root; MAX_PITS], of_root }
    }

    pub fn get(&self, root_move: RootMove) -> Bounds {
        let Some(pit) = root_move else {
            let of_best_move = self.moves.map(|pit| self.of_move[pit]).reduce(Bounds::max);
            return of_best_move.map_or(self.of_root, |bounds| bounds.within(self.of_root));
        };
        self.of_move[pit].within(Bounds::at_most(self.of_root.upper))
    }

    pub fn narrow(&mut self, root_move: RootMove, bounds: Bounds) {
        let old = root_move.map_or(&mut self.of_root, |pit| &mut self.of_move[pit]);
        *old = bounds.within(*old);
    }

    /// The moves that are proven to win, or else to draw at least. None if that is true of them all.
    pub fn safest(&self) -> Pits {
        let result = |root_move| self.get(root_move).lower.signum();
        let safest = self.moves.such_that(|pit| result(Some(pit)) == result(None));
        if safest == self.moves { Pits::default() } else { safest }
    }
}
