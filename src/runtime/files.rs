//! Files that a user names, and their locks.

use std::fmt;
use std::fs::{File, TryLockError};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::error::Error;

/// A file that a user named. It displays as that name, in quotes.
#[derive(Clone)]
pub struct UserPath {
    pub name: PathBuf,
    /// Absolute, so that it outlasts a change of directory.
    pub file: PathBuf,
}

impl UserPath {
    /// The file beside this one whose name goes on with `suffix`.
    pub fn appending(&self, suffix: &str) -> Self {
        // That file is beside a link's target, so the link's name would not lead to it.
        let name = if self.name.is_symlink() { &self.file } else { &self.name };
        let [mut name, mut file] = [name, &self.file].map(|path| path.as_os_str().to_owned());
        name.push(suffix);
        file.push(suffix);
        Self { name: name.into(), file: file.into() }
    }

    /// A failure to `verb` this file.
    pub fn error(&self, verb: &str, why: io::Error) -> Error {
        let message = format!("cannot {verb} {self}: {why}");
        match why.kind() {
            io::ErrorKind::InvalidInput => Error::Value(message),
            kind => Error::File(kind, message),
        }
    }
}

impl fmt::Display for UserPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // `Debug` keeps a message on one line, but doubles the backslashes of Windows.
        f.write_str(&format!("{:?}", self.name).replace(r"\\", r"\"))
    }
}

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
