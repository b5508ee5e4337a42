//! A null-window test, and how it passes from a position to the next.

use crate::board::Board;

/// Does the mover get at least `threshold` of the seeds in play?
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NullWindowTest {
    /// A board with empty stores, either unfinished or swept.
    pub board: Board,
    /// The share to reach. In alpha-beta's terms, the window is `(threshold - 1, threshold)`.
    pub threshold: i32,
}

/// A move that does not end the game. It does for shares what negation does in negamax.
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
    #[inline(always)]
    pub fn child_threshold(self, threshold: i32) -> i32 {
        if self.is_replay { threshold - self.stored } else { self.seeds - threshold + 1 }
    }

    /// What the mover gets by this move, given the child's share.
    #[inline(always)]
    pub fn parent_share(self, child_share: i32) -> i32 {
        if self.is_replay { self.stored + child_share } else { self.seeds - child_share }
    }
}
