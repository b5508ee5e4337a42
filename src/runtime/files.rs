//! Files that a user names, and their locks.

use std::fs::{File, TryLockError};
use std::io::{self, Read};
use std::path::Path;

/// Opens a regular file to read. Opening a pipe could wait for ever.
pub fn open_regular(path: &Path) -> io::Result<File> {
    check_regular(path)?;
    File::open(path)
}

/// Opens a regular file to read and write. A read-only one is refused even to the superuser.
pub fn open_writable(path: &Path) -> io::Result<File> {
    check_regular(path)?;
    if path.metadata()?.permissions().readonly() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    File::options().read(true).write(true).open(path)
}

/// Like [`open_writable`], but creates a missing file.
pub fn open_or_create(path: &Path) -> io::Result<File> {
    match open_writable(path) {
        Err(why) if why.kind() == io::ErrorKind::NotFound => {
            File::options().read(true).write(true).create(true).truncate(false).open(path)
        }
        opened => opened,
    }
}

/// The next `max_len` bytes of a file, or fewer if the file ends first.
pub fn read_up_to(file: &File, max_len: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(max_len as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn check_regular(path: &Path) -> io::Result<()> {
    match path.metadata()? {
        kind if kind.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        kind if !kind.is_file() => Err(io::Error::other("it is not a regular file")),
        _ => Ok(()),
    }
}

/// Whether an `attempt` at a lock found it held by someone else. Any other error counts as free, so
/// that work goes on unlocked on a filesystem that has no locks, such as Lustre by default.
pub fn is_taken(attempt: Result<(), TryLockError>) -> bool {
    matches!(attempt, Err(TryLockError::WouldBlock))
}
