//! Parallel search by ABDADA (Weill, 1996), in its simplified form.
//!
//! All threads search the same tree and share one transposition table. After a node's first move, a
//! thread defers any move that another thread is searching. By the time that it comes back to such
//! a move, the result is often in the table.
//!
//! The marks of moves being searched only reorder work, so a lost or false mark changes no result.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const SLOTS: usize = 1 << 10;

/// ABDADA's table: the hashes of the moves that some thread is searching.
pub struct Abdada(Box<[AtomicU64; SLOTS]>);

impl Abdada {
    pub fn new() -> Self {
        Self(Box::new([const { AtomicU64::new(0) }; SLOTS]))
    }

    pub fn is_being_searched(&self, hash: u64) -> bool {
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
