//! How long and how deep the engine may think.

use std::time::{Duration, Instant};

/// The deepest search, in turns.
pub const MAX_DEPTH: u16 = 1000;

/// The time that a call is allowed, from the moment that it was made.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    start: Instant,
    /// `None` is no limit.
    pub allowed: Option<Duration>,
}

impl Clock {
    /// A clock that starts now.
    pub fn start(allowed: Option<Duration>) -> Self {
        Self { start: Instant::now(), allowed }
    }

    /// The clock for the first part of the time.
    pub(super) fn first_part(self, part: f64) -> Self {
        Self { allowed: self.allowed.map(|time| time.mul_f64(part)), ..self }
    }

    pub(super) fn deadline(self) -> Option<Instant> {
        self.start.checked_add(self.allowed?)
    }
}
