//! A flag that stops work.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A request to stop, shared between the caller and the workers.
#[derive(Debug, Default)]
pub struct Stop(AtomicBool);

impl Stop {
    /// Asks the work to stop.
    pub fn set(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether the work should stop.
    #[inline]
    pub fn is_set(&self) -> bool {
        self.0.load(Relaxed)
    }
}
