//! What a proof is about: a *share*, which is how many of the seeds in play the mover gets.

use crate::board::Board;

/// That the mover gets at least `need` of the seeds in play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Claim {
    /// Its stores are empty.
    pub board: Board,
    /// A share of the seeds in play.
    pub need: i32,
}

/// The least and the most that a share can be.
#[derive(Clone, Copy)]
pub struct Range {
    /// The share is at least this.
    pub lower: i32,
    /// The share is at most this.
    pub upper: i32,
}

impl Range {
    /// What is known without a proof, with so many `seeds` in play.
    #[inline(always)]
    pub fn any(seeds: i32) -> Self {
        Self { lower: 0, upper: seeds }
    }

    /// The bound that tells whether the share reaches `need`, if one does.
    #[inline(always)]
    pub fn answer(self, need: i32) -> Option<i32> {
        if self.lower >= need {
            Some(self.lower)
        } else {
            (self.upper < need).then_some(self.upper)
        }
    }
}

/// How a move that does not end the game ties its parent's share to its child's.
#[derive(Clone, Copy)]
pub struct Link {
    /// The seeds in play before the move.
    pub seeds: i32,
    /// Those that it stores.
    pub gain: i32,
    pub is_replay: bool,
}

impl Link {
    /// The child's share at which the parent's turns from less than `need` to enough, or back.
    #[inline(always)]
    pub fn need_after(self, need: i32) -> i32 {
        if self.is_replay { need - self.gain } else { self.seeds - need + 1 }
    }

    /// What the parent gets by the move, if the child has this `share`.
    #[inline(always)]
    pub fn share_before(self, share: i32) -> i32 {
        if self.is_replay { self.gain + share } else { self.seeds - share }
    }
}
