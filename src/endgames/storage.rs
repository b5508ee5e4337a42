//! Where the shares are kept: a byte for each place of the index.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use crate::error::Result;
use crate::runtime::{Zeroed, prefetch};

/// Room for shares, which threads may fill at once.
pub struct Storage(Zeroed<AtomicU8>);

impl Storage {
    pub fn new(positions: u64) -> Result<Self> {
        Zeroed::new(positions as usize).map(Self)
    }

    /// A view that a loop can keep in registers.
    #[inline(always)]
    pub fn shares(&self) -> Shares<'_> {
        Shares(&self.0)
    }
}

#[derive(Clone, Copy)]
pub struct Shares<'a>(&'a [AtomicU8]);

impl Shares<'_> {
    #[inline(always)]
    pub fn get(self, place: usize) -> u8 {
        self.0[place].load(Relaxed)
    }

    #[inline(always)]
    pub fn set(self, place: usize, share: u8) {
        self.0[place].store(share, Relaxed);
    }

    #[inline(always)]
    pub fn prefetch(self, place: usize) {
        prefetch(&self.0[place]);
    }
}
