//! How threads share a tree (Weill's ABDADA, simplified): all search the same tree through one
//! transposition table, and after a node's first move each puts off the moves that another is already in.
//!
//! The marks only reorder work, so a lost or false one cannot change a value.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const SLOTS: usize = 1 << 10;

/// The hashes of the nodes that some thread is searching.
pub struct Busy(Box<[AtomicU64; SLOTS]>);

impl Busy {
    pub fn new() -> Self {
        Self(Box::new([const { AtomicU64::new(0) }; SLOTS]))
    }

    pub fn contains(&self, hash: u64) -> bool {
        self.slot(hash).load(Relaxed) == hash
    }

    pub fn enter(&self, hash: u64) {
        self.slot(hash).store(hash, Relaxed);
    }

    pub fn leave(&self, hash: u64) {
        self.slot(hash).store(0, Relaxed);
    }

    fn slot(&self, hash: u64) -> &AtomicU64 {
        &self.0[(hash >> 48) as usize % SLOTS]
    }
}
