//! A tablebase's bytes, addressed by the offsets that the index gives.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::index::Series;
use crate::runtime::prefetch;

/// A view of the bytes that a loop can keep in registers.
#[derive(Clone, Copy)]
pub struct Bytes<'a>(pub &'a [AtomicU8]);

impl<'a> Bytes<'a> {
    pub fn get(self, offset: usize) -> u8 {
        self.0[offset].load(Relaxed)
    }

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
    pub fn update(self, offset: usize, change: impl FnMut(u8) -> Option<u8>) -> Option<u8> {
        self.0[offset].fetch_update(Relaxed, Relaxed, change).ok()
    }

    pub fn prefetch(self, offset: usize) {
        prefetch(&self.0[offset]);
    }

    /// The `len` bytes from `start` on.
    pub fn part(self, start: usize, len: usize) -> Self {
        Self(&self.0[start..start + len])
    }

    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = u8> + 'a {
        self.0.iter().map(|byte| byte.load(Relaxed))
    }
}
