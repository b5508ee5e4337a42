//! A count of work done.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A count that workers add to, and that another thread may read meanwhile.
#[derive(Debug, Default)]
pub struct Counter(AtomicU64);

impl Counter {
    pub fn add(&self, more: u64) {
        self.0.fetch_add(more, Relaxed);
    }

    pub fn get(&self) -> u64 {
        self.0.load(Relaxed)
    }
}
