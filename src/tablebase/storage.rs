//! Where the endgames are kept: the bytes that the index lays out.

use std::fs::File;
use std::io;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::index::Series;
use crate::error::Result;
use crate::runtime::{Mapped, prefetch};

/// Memory that threads may fill at once, or a file that is only read.
pub struct Storage(Mapped<AtomicU8>);

impl Storage {
    pub fn new(bytes: u64) -> Result<Self> {
        Mapped::zeroed(bytes as usize).map(Self)
    }

    pub fn in_file(file: &File, offset: u64) -> io::Result<Self> {
        Mapped::read_only(file, offset).map(Self)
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
    pub fn get(self, place: usize) -> u8 {
        self.0[place].load(Relaxed)
    }

    #[inline(always)]
    pub fn set(self, place: usize, byte: u8) {
        self.0[place].store(byte, Relaxed);
    }

    /// Sets the bytes from `start` on.
    pub fn fill(self, start: usize, bytes: impl Iterator<Item = u8>) {
        self.0[start..].iter().zip(bytes).for_each(|(place, byte)| place.store(byte, Relaxed));
    }

    /// Copies the first bytes of a series.
    #[inline(always)]
    pub fn gather(self, series: Series, bytes: &mut [u8]) {
        self.visit(series, bytes.iter_mut(), |place, byte| *byte = place.load(Relaxed));
    }

    /// Sets the first bytes of a series.
    #[inline(always)]
    pub fn scatter(self, series: Series, bytes: impl Iterator<Item = u8>) {
        self.visit(series, bytes, |place, byte| place.store(byte, Relaxed));
    }

    /// The usual stride has a loop of its own, which the compiler unrolls.
    #[inline(always)]
    fn visit<T>(
        self,
        series: Series,
        mut items: impl Iterator<Item = T>,
        visit: impl Fn(&AtomicU8, T),
    ) {
        let places = &self.0[series.first..];
        if series.stride != 2 {
            places
                .iter()
                .step_by(series.stride as usize)
                .zip(items)
                .for_each(|(place, item)| visit(place, item));
        } else if let Some(item) = items.next() {
            // Each later place is the second of a pair, as the table may end with the last.
            visit(&places[0], item);
            let pairs = places[1..].as_chunks().0;
            pairs.iter().zip(items).for_each(|([_, place], item)| visit(place, item));
        }
    }

    /// Changes a byte in one atomic step, unless `change` gives `None`. Returns the old byte if it changed.
    #[inline(always)]
    pub fn update(self, place: usize, change: impl FnMut(u8) -> Option<u8>) -> Option<u8> {
        self.0[place].fetch_update(Relaxed, Relaxed, change).ok()
    }

    #[inline(always)]
    pub fn prefetch(self, place: usize) {
        prefetch(&self.0[place]);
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
