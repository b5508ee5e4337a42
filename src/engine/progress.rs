//! What a call of the engine reports while it works.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use crate::runtime::Tally;

/// What is proven so far of a margin, from the viewpoint of the mover at the root.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    /// The move being valued, or `None` for the position itself.
    pub pit: Option<usize>,
    /// The margin is at least this.
    pub lower: i32,
    /// The margin is at most this.
    pub upper: i32,
}

/// As in "the value is from -2 to +6".
impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { pit, lower, upper } = *self;
        let of = pit.map(|pit| format!(" of pit {pit}")).unwrap_or_default();
        if lower == upper {
            write!(f, "the value{of} is {lower:+}")
        } else {
            write!(f, "the value{of} is from {lower:+} to {upper:+}")
        }
    }
}

/// The state of a call, for another thread to show.
#[derive(Debug, Default)]
pub struct Progress {
    nodes: Tally,
    bounds: Mutex<Option<Bounds>>,
}

impl Progress {
    /// The positions expanded so far.
    pub fn nodes(&self) -> u64 {
        self.nodes.get()
    }

    /// The count of nodes, for work that builds endgames instead.
    pub fn tally(&self) -> &Tally {
        &self.nodes
    }

    /// The latest bounds, once the work has begun.
    pub fn bounds(&self) -> Option<Bounds> {
        *self.bounds.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn count(&self, nodes: u64) {
        self.nodes.add(nodes);
    }

    pub(super) fn report(&self, bounds: Bounds) {
        *self.bounds.lock().unwrap_or_else(PoisonError::into_inner) = Some(bounds);
    }
}
