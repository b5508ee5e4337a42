//! A tablebase file: a header, then each level as the index lays it out.

mod header;

mod partial;
mod source;

use std::ops::Range;

use header::Header;
pub use partial::PartialFile;
pub use source::Source;

use super::index::Index;
use super::storage::Bytes;
use super::{CHUNK_BYTES, Tablebase};
use crate::error::{Error, Result, refuse};
use crate::runtime::{Limits, Mapped, UserPath, open_regular, read_up_to};

/// Maps a tablebase file into memory. With `verify`, it first checks each level's checksum.
pub fn open(path: &UserPath, verify: bool, limits: Limits) -> Result<Tablebase> {
    let failed = |why| path.error("read", why);
    let file = open_regular(&path.file).map_err(failed)?;
    let start = read_up_to(&file, header::BYTES).map_err(failed)?;
    let header =
        Header::from_bytes(&start).map_err(|problem| Error::Value(format!("{path} {problem}")))?;
    let (index, found) = (Index::new(header.rules), file.metadata().map_err(failed)?.len());
    let expected = header::BYTES as u64 + index.bytes_up_to(header.seeds());
    if found != expected {
        let problem = if found < expected { "truncated" } else { "damaged" };
        refuse!("{path} is {problem}: it has {found} bytes, and should have {expected}");
    }
    let storage = Mapped::read_only(&file, header::BYTES as u64..expected).map_err(failed)?;
    let source = Some(Source::new(file, path, &start).map_err(failed)?);
    for (level, &checksum) in (1..).zip(&header.checksums).filter(|_| verify) {
        // Reading through the mapping brings the file into memory in huge pages.
        let read = |start, piece: &mut [u8]| {
            Bytes(&storage).copy_to(start, piece);
            Ok(())
        };
        if checksum_in_pieces(index.extent(level), limits, read)? != checksum {
            refuse!("{path} is damaged: level {level} fails its checksum");
        }
    }
    // The tablebase has no room to grow, so it never writes to this read-only storage.
    let tablebase =
        Tablebase { source, ..Tablebase::new(header.rules, index, storage, header.seeds()) };
    tablebase.publish(header.seeds());
    Ok(tablebase)
}

/// The checksum of a range of bytes, taken in pieces so that the limits can stop it. `fill` gets
/// the offset of each piece, and a buffer to fill with its bytes.
fn checksum_in_pieces(
    offsets: Range<u64>,
    limits: Limits,
    mut fill: impl FnMut(usize, &mut [u8]) -> Result<()>,
) -> Result<u32> {
    let (mut checksum, mut piece) = (crc32fast::Hasher::new(), Vec::new());
    for start in offsets.clone().step_by(CHUNK_BYTES as usize) {
        limits.check()?;
        piece.resize(CHUNK_BYTES.min(offsets.end - start) as usize, 0);
        fill(start as usize, &mut piece)?;
        checksum.update(&piece);
    }
    Ok(checksum.finalize())
}
