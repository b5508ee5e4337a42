//! A count of work done.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A count that workers add to, and that another thread may show meanwhile.
#[derive(Debug, Default)]
pub struct Counter(AtomicU64);

impl Counter {
    /// Counts more work.
    #[inline]
    pub fn add(&self, more: u64) {
        self.0.fetch_add(more, Relaxed);
    }

    /// The work so far.
    #[inline]
    pub fn get(&self) -> u64 {
        self.0.load(Relaxed)
    }
}
