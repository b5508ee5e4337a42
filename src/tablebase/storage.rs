//! A tablebase's bytes, addressed by the offsets that the index gives.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::index::Series;
use crate::error::Result;
use crate::runtime::{Mapped, prefetch};

/// Either memory that several threads may fill at once, or a read-only mapping of a file.
pub struct Storage(Mapped<AtomicU8>);

impl Storage {
    pub fn new(bytes: u64) -> Result<Self> {
        Mapped::zeroed(bytes as usize).map(Self)
    }

    pub fn in_file(file: &File, bytes: Range<u64>) -> io::Result<Self> {
        Mapped::read_only(file, bytes).map(Self)
    }

    /// A view that a loop can keep in registers.
    #[inline(always)]
    pub fn bytes(&self) -> Bytes<'_> {
        Bytes(&self.0)
    }
}

#[derive(Clone, Copy)]
pub struct Bytes<'a>(&'a [AtomicU8]);

impl<'a> Bytes<'a> {
    #[inline(always)]
    pub fn get(self, offset: usize) -> u8 {
        self.0[offset].load(Relaxed)
    }

    #[inline(always)]
    pub fn set(self, offset: usize, byte: u8) {
        self.0[offset].store(byte, Relaxed);
    }

    /// Sets the bytes from `start` on.
    pub fn fill(self, start: usize, bytes: impl Iterator<Item = u8>) {
        self.0[start..].iter().zip(bytes).for_each(|(slot, byte)| slot.store(byte, Relaxed));
    }

    /// Fills `copy` with the bytes from `start` on.
    pub fn copy_to(self, start: usize, copy: &mut [u8]) {
        copy.iter_mut().zip(&self.0[start..]).for_each(|(byte, slot)| *byte = slot.load(Relaxed));
    }

    /// Fills `bytes` from the first offsets of a series.
    #[inline(always)]
    pub fn gather(self, series: Series, bytes: &mut [u8]) {
        self.visit(series, bytes.iter_mut(), |slot, byte| *byte = slot.load(Relaxed));
    }

    /// Writes `bytes` to the first offsets of a series.
    #[inline(always)]
    pub fn scatter(self, series: Series, bytes: impl Iterator<Item = u8>) {
        self.visit(series, bytes, |slot, byte| slot.store(byte, Relaxed));
    }

    /// Pairs each item with its slot in a series. The usual stride, 2, has a loop of its own, which
    /// the compiler unrolls.
    #[inline(always)]
    fn visit<T>(
        self,
        series: Series,
        mut items: impl Iterator<Item = T>,
        visit: impl Fn(&AtomicU8, T),
    ) {
        let slots = &self.0[series.first..];
        if series.stride != 2 {
            slots
                .iter()
                .step_by(series.stride as usize)
                .zip(items)
                .for_each(|(slot, item)| visit(slot, item));
        } else if let Some(item) = items.next() {
            // Each later slot is taken as the second of a pair, because the last slot may be the
            // last byte of the storage.
            visit(&slots[0], item);
            let pairs = slots[1..].as_chunks().0;
            pairs.iter().zip(items).for_each(|([_, slot], item)| visit(slot, item));
        }
    }

    /// Changes a byte atomically, unless `change` gives `None`. Returns the old byte if it changed.
    #[inline(always)]
    pub fn update(self, offset: usize, change: impl FnMut(u8) -> Option<u8>) -> Option<u8> {
        self.0[offset].fetch_update(Relaxed, Relaxed, change).ok()
    }

    #[inline(always)]
    pub fn prefetch(self, offset: usize) {
        prefetch(&self.0[offset]);
    }

    /// The `len` bytes from `start` on.
    #[inline(always)]
    pub fn part(self, start: usize, len: usize) -> Self {
        Self(&self.0[start..start + len])
    }

    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = u8> + 'a {
        self.0.iter().map(|byte| byte.load(Relaxed))
    }
}
