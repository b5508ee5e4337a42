//! Files that a user names, and their locks.

use std::fs::{File, TryLockError};
use std::io;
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

/// The same, but a missing file is made.
pub fn open_or_create(path: &Path) -> io::Result<File> {
    match open_writable(path) {
        Err(why) if why.kind() == io::ErrorKind::NotFound => {
            File::options().read(true).write(true).create(true).truncate(false).open(path)
        }
        opened => opened,
    }
}

fn check_regular(path: &Path) -> io::Result<()> {
    match path.metadata()? {
        kind if kind.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        kind if !kind.is_file() => Err(io::Error::other("it is not a regular file")),
        _ => Ok(()),
    }
}

/// Whether an `attempt` at a lock found it held by someone else. Some filesystems, such as Lustre
/// by default, have no locks, and each reports that in its own way. Work goes on unlocked there.
pub fn is_taken(attempt: Result<(), TryLockError>) -> bool {
    matches!(attempt, Err(TryLockError::WouldBlock))
}
