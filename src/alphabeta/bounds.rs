//! Proven bounds on a value or on a share.

use std::ops::Neg;

use crate::board::{Board, MAX_SEEDS};
use crate::game::{Position, Side};

/// A range from `lower` to `upper`, both included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The least that is still possible.
    pub lower: i32,
    /// The most that is still possible.
    pub upper: i32,
}

impl Bounds {
    /// The bounds between two ends, in either order.
    pub fn between(a: i32, b: i32) -> Self {
        Self { lower: a.min(b), upper: a.max(b) }
    }

    pub fn up_to(upper: i32) -> Self {
        Self { lower: 0, upper }
    }

    /// The mover's value if either side gets all the seeds in play.
    #[inline(always)]
    pub fn by_stores(board: Board) -> Self {
        let (lead, seeds) = (board.lead(), i32::from(board.in_play()));
        Self { lower: lead - seeds, upper: lead + seeds }
    }

    pub fn at_most(upper: i32) -> Self {
        Self { lower: -(MAX_SEEDS as i32), upper }
    }

    /// The mover's value if `side` ends at least `margin` seeds ahead.
    pub fn of_result(position: Position, side: Side, margin: i32) -> Self {
        // Where each seed ends in a store, a value is even or odd as their number is.
        let is_skipped = position.rules().stores_every_seed()
            && (margin + i32::from(position.board().total())) % 2 == 1;
        let for_other = Self::at_most(-margin - i32::from(is_skipped));
        if side == position.turn() { -for_other } else { for_other }
    }

    /// What these and the `outer` bounds prove together. They can contradict each other only by a
    /// damaged tablebase, and then `outer` holds.
    pub fn within(self, outer: Self) -> Self {
        let clamp = |value: i32| value.max(outer.lower).min(outer.upper);
        Self { lower: clamp(self.lower), upper: clamp(self.upper) }
    }

    /// The bounds on the greater of two values.
    pub fn max(self, other: Self) -> Self {
        Self { lower: self.lower.max(other.lower), upper: self.upper.max(other.upper) }
    }

    /// The bound that decides a test: `lower` if it reaches `threshold`, or `upper` if it is below.
    #[inline(always)]
    pub fn cutoff(self, threshold: i32) -> Option<i32> {
        if self.lower >= threshold {
            Some(self.lower)
        } else {
            (self.upper < threshold).then_some(self.upper)
        }
    }
}

/// The same bounds on a value, for the other side.
impl Neg for Bounds {
    type Output = Self;

    fn neg(self) -> Self {
        Self { lower: -self.upper, upper: -self.lower }
    }
}
