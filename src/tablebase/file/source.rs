//! Detects a change to the file behind an open tablebase. A mapping shows whatever is later written
//! to its file, so copying another file over it would change the tablebase's values.

use std::fs::File;
use std::io;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering::Relaxed};
use std::time::SystemTime;

use super::header;
use crate::error::{Result, refuse};
use crate::runtime::{Mapped, UserPath};

/// A file, and how it was when it was opened.
pub struct Source {
    file: File,
    path: UserPath,
    stamp: Stamp,
    /// The header's checksum: a live mapping, and a copy from when the file was opened. It reveals
    /// another tablebase even if that has the same length and time.
    checksum: (Mapped<AtomicU8>, Vec<u8>),
    /// Once set, this stays set even if the file is restored: an engine may have kept wrong values.
    has_changed: AtomicBool,
}

/// A file's length, and the time of its last write.
type Stamp = (u64, SystemTime);

fn stamp(file: &File) -> io::Result<Stamp> {
    file.metadata().and_then(|found| Ok((found.len(), found.modified()?)))
}

impl Source {
    /// The `file` at `path`, whose header has been read as these bytes.
    pub fn new(file: File, path: &UserPath, header: &[u8]) -> io::Result<Self> {
        let range = header::OWN_CHECKSUM;
        let checksum =
            (Mapped::read_only(&file, range.start as u64..range.end as u64)?, header[range].into());
        Ok(Self {
            stamp: stamp(&file)?,
            file,
            path: path.clone(),
            checksum,
            has_changed: false.into(),
        })
    }

    /// Refuses a file that was written to after it was opened. Renaming or removing it is harmless.
    pub fn check_unchanged(&self) -> Result<()> {
        let (now, then) = &self.checksum;
        if self.has_changed.load(Relaxed)
            || stamp(&self.file).ok() != Some(self.stamp)
            || now.iter().map(|byte| byte.load(Relaxed)).ne(then.iter().copied())
        {
            self.has_changed.store(true, Relaxed);
            refuse!("{} has changed since this tablebase was opened; open it again", self.path);
        }
        Ok(())
    }
}
