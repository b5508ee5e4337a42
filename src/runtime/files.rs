//! Files that a user names.

use std::fs::File;
use std::io;
use std::path::Path;

/// Opens a regular file to read. Opening a pipe could wait for ever.
pub fn open_regular(path: &Path) -> io::Result<File> {
    match path.metadata()? {
        kind if kind.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        kind if !kind.is_file() => Err(io::Error::other("it is not a regular file")),
        _ => File::open(path),
    }
}
