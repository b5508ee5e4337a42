//! How long the engine may think.

use std::time::{Duration, Instant};

/// The time that a call is allowed, from the moment that it was made.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    start: Instant,
    /// `None` is no limit.
    pub allowed: Option<Duration>,
}

impl Clock {
    pub fn start(allowed: Option<Duration>) -> Self {
        Self { start: Instant::now(), allowed }
    }

    /// The clock with the same start, and `factor` times the time.
    pub(super) fn scaled(self, factor: f64) -> Self {
        let scale = |time: Duration| Duration::try_from_secs_f64(time.as_secs_f64() * factor).ok();
        Self { allowed: self.allowed.and_then(scale), ..self }
    }

    /// A clock that starts now, and ends after `time` or with this one, whichever is sooner.
    pub(super) fn slice(self, time: Duration) -> Self {
        let start = Instant::now();
        Self { start, allowed: Some(time.min(self.time().saturating_sub(start - self.start))) }
    }

    /// The time allowed, or [`Duration::MAX`] if there is no limit.
    pub(super) fn time(self) -> Duration {
        self.allowed.unwrap_or(Duration::MAX)
    }

    pub fn deadline(self) -> Option<Instant> {
        self.start.checked_add(self.allowed?)
    }
}
