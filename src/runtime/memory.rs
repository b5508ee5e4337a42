//! Large mapped arrays that threads share.
//!
//! A mapping takes physical memory only where it is touched, although Windows counts all of it
//! against the system's commit limit at once. Unlike a `Vec`, it fails with an error instead of an
//! abort, and can ask for huge pages. The solver waits mostly on cache misses, which huge pages and
//! prefetching both cut.
#![expect(unsafe_code)]

use std::fs::File;
use std::io;
use std::marker::PhantomData;
use std::ops::{Deref, Range};
use std::sync::atomic::AtomicU8;

use bytemuck::Zeroable;
use memmap2::{MmapMut, MmapOptions, MmapRaw};

use crate::error::{Error, Result};

/// A slice of `T` outside the heap.
pub struct Mapped<T> {
    map: MmapRaw,
    item: PhantomData<T>,
}

impl<T: Zeroable> Mapped<T> {
    /// As many items as fit in `bytes`, all zeros. They are never dropped.
    pub fn zeroed(bytes: usize) -> Result<Self> {
        const { assert!(align_of::<T>() <= 4096, "a mapping is aligned to a page") };
        let map = MmapMut::map_anon(bytes)
            .map_err(|why| Error::Memory(format!("cannot allocate {} MB: {why}", bytes >> 20)))?;
        Ok(Self::with_huge_pages(map.into()))
    }

    fn with_huge_pages(map: MmapRaw) -> Self {
        // Only a hint: a kernel or a filesystem without huge pages ignores it.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Self { map, item: PhantomData }
    }
}

impl Mapped<AtomicU8> {
    /// Maps a range of a file, shared with other processes. The bytes allow only relaxed loads, and
    /// only while the file is long enough to hold them.
    pub fn read_only(file: &File, bytes: Range<u64>) -> io::Result<Self> {
        let len = (bytes.end - bytes.start) as usize;
        MmapOptions::new()
            .offset(bytes.start)
            .len(len)
            .map_raw_read_only(file)
            .map(Self::with_huge_pages)
    }
}

impl<T> Deref for Mapped<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        let len = self.map.len() / size_of::<T>();
        // SAFETY: the mapping is alive as long as `self`. It is either a file's atomic bytes, or
        // page-aligned zeros that are changed only through `T`.
        unsafe { std::slice::from_raw_parts(self.map.as_mut_ptr().cast(), len) }
    }
}

/// Starts to load `item` into the cache, on x86-64 and 64-bit ARM.
pub fn prefetch<T>(item: &T) {
    let _address = std::ptr::from_ref(item).cast::<i8>();
    // SAFETY: every x86-64 has SSE, and a prefetch changes nothing.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch(_address, std::arch::x86_64::_MM_HINT_T0);
    }
    // SAFETY: a prefetch changes nothing. Rust's intrinsic for it is not yet stable.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) _address, options(nostack, readonly, preserves_flags));
    }
}

/// The `items` in a vector, or an error instead of an abort if there is not enough memory for them.
pub fn collect<T>(items: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>> {
    let mut all = with_capacity(items.len())?;
    all.extend(items);
    Ok(all)
}

/// An empty vector with room for `len` items, or an error instead of an abort.
pub fn with_capacity<T>(len: usize) -> Result<Vec<T>> {
    let mut empty = Vec::new();
    empty
        .try_reserve_exact(len)
        .map_err(|_| Error::Memory(format!("not enough memory for {len} items")))?;
    Ok(empty)
}
