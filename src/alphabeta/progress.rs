//! What a solve reports while it works.

use std::fmt;
use std::sync::Mutex;

use super::Bounds;
use crate::runtime::{Counter, lock};

/// What is proven so far about the value for the mover at the root.
#[derive(Clone, Copy, Debug)]
pub struct ValueBounds {
    /// The move that is being valued, or `None` for the position itself.
    pub pit: Option<usize>,
    /// The bounds on the value.
    pub bounds: Bounds,
}

/// As in "the value is from -2 to +6".
impl fmt::Display for ValueBounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Bounds { lower, upper } = self.bounds;
        let of = self.pit.map(|pit| format!(" of pit {pit}")).unwrap_or_default();
        if lower == upper {
            write!(f, "the value{of} is {lower:+}")
        } else {
            write!(f, "the value{of} is from {lower:+} to {upper:+}")
        }
    }
}

/// The state of a running call, which another thread may read in order to show it.
#[derive(Debug, Default)]
pub struct Progress {
    /// The positions expanded so far, plus those built for Oware's tablebase.
    pub nodes: Counter,
    bounds: Mutex<Option<ValueBounds>>,
    best_move: Mutex<Option<usize>>,
}

impl Progress {
    /// The latest bounds, once the work has begun.
    pub fn bounds(&self) -> Option<ValueBounds> {
        *lock(&self.bounds)
    }

    /// The proven best move of a position, while the rest of its line is being proven.
    pub fn best_move(&self) -> Option<usize> {
        *lock(&self.best_move)
    }

    pub(crate) fn report_best_move(&self, pit: Option<usize>) {
        *lock(&self.best_move) = pit;
    }

    pub(crate) fn report(&self, pit: Option<usize>, bounds: Bounds) {
        *lock(&self.bounds) = Some(ValueBounds { pit, bounds });
    }
}
