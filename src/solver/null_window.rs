//! A null-window test, and how it passes from a position to the next.

use crate::alphabeta::Bounds;
use crate::board::Board;
use crate::rules::kalah::Kalah;

/// Does the mover get at least `threshold` of the seeds in play?
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NullWindowTest {
    /// A board with empty stores, either unfinished or swept.
    pub board: Board,
    /// The share to reach. In alpha-beta's terms, the window is `(threshold - 1, threshold)`.
    pub threshold: i32,
}

impl NullWindowTest {
    /// The bounds on the share before any search.
    pub fn widest_bounds(self) -> Bounds {
        Bounds::up_to(self.board.in_play().into())
    }

    /// The legal moves. One that ends the game counts as a replay on an empty board.
    #[inline(always)]
    pub(super) fn branches(self, kalah: Kalah) -> impl Iterator<Item = Branch> {
        kalah.legal(self.board).map(move |pit| {
            let ply = kalah.play(self.board, pit);
            let (board, stored, is_replay) = if kalah.is_over(ply.next()) {
                (Board::default(), kalah.swept(ply.board).own.store(), true)
            } else {
                (ply.next().pits(), ply.board.own.store(), ply.replay)
            };
            let edge =
                Edge { seeds: self.board.in_play().into(), stored: stored.into(), is_replay };
            Branch {
                pit,
                edge,
                test: Self { board, threshold: edge.child_threshold(self.threshold) },
            }
        })
    }
}

/// A move of a test.
#[derive(Clone, Copy)]
pub struct Branch {
    pub pit: usize,
    pub edge: Edge,
    /// The child's test, which decides whether the move causes a cutoff.
    pub test: NullWindowTest,
}

/// Converts shares and thresholds between a position and its child, as negation does in negamax.
///
/// After a replay, the mover gets the seeds that it has stored plus the child's share. After any
/// other move the child's share is the opponent's, and the mover gets all the rest.
#[derive(Clone, Copy)]
pub struct Edge {
    /// The seeds in play before the move.
    pub seeds: i32,
    /// The seeds that the move stores.
    pub stored: i32,
    pub is_replay: bool,
}

impl Edge {
    /// The threshold of the child's test that decides whether this move reaches `threshold`.
    pub fn child_threshold(self, threshold: i32) -> i32 {
        if self.is_replay { threshold - self.stored } else { self.seeds - threshold + 1 }
    }

    /// The mover's share after this move, given the child's share.
    pub fn parent_share(self, child_share: i32) -> i32 {
        if self.is_replay { self.stored + child_share } else { self.seeds - child_share }
    }
}
