//! Reads and rewrites a file that several users and programs share, under a lock.
//!
//! A rewrite is atomic if a new file can take the old one's place unnoticed. Otherwise, as for a
//! file of another owner, the old file is written in place.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::Duration;

use super::Limits;
use super::files::{is_taken, open_or_create, open_regular};
use crate::error::{Error, Result};

/// The wait between two attempts at a lock.
const PAUSE: Duration = Duration::from_millis(2);

/// Up to `max_len` bytes of a regular file, from a moment when no [`write`] is under way.
pub fn read(path: &Path, max_len: usize, limits: Limits) -> Result<Vec<u8>> {
    let file = Locked::open(path, "read", open_regular, File::try_lock_shared, limits)?;
    start_of(&file.0, max_len).map_err(|why| Error::file("read", path, why))
}

/// Makes `new` the content of the file at `path`, which is absolute and no link.
///
/// If the `expected` content is given and the file has another, nothing changes, and the result is
/// false. A missing file counts as empty.
pub fn write(path: &Path, expected: Option<&[u8]>, new: &[u8], limits: Limits) -> Result<bool> {
    let (existed, failed) = (path.exists(), |why| Error::file("write", path, why));
    let file = Locked::open(path, "write", open_or_create, File::try_lock, limits)?;
    let was_empty = file.0.metadata().map_err(failed)?.len() == 0;
    let rewrite = || {
        if let Some(expected) = expected
            && start_of(&file.0, expected.len() + 1)? != expected
        {
            return Ok(false);
        }
        if !replace(path, &file.0, new)? {
            write_in_place(path, &file.0, new)?;
        }
        Ok(true)
    };
    let written = rewrite();
    if !existed && was_empty && !matches!(written, Ok(true)) {
        // The file was made only to be locked.
        let _ = fs::remove_file(path);
    }
    written.map_err(failed)
}

/// A file with its lock. A forked child shares the lock, so closing the file may not release it.
struct Locked(File);

impl Locked {
    fn open(
        path: &Path,
        verb: &str,
        open: fn(&Path) -> io::Result<File>,
        try_lock: fn(&File) -> std::result::Result<(), TryLockError>,
        limits: Limits,
    ) -> Result<Self> {
        loop {
            let file = Self(open(path).map_err(|why| Error::file(verb, path, why))?);
            // The last holder of the lock may have put another file at the path.
            if !is_taken(try_lock(&file.0)) && is_at(&file.0, path) {
                return Ok(file);
            }
            limits.check()?;
            std::thread::sleep(PAUSE);
        }
    }
}

impl Drop for Locked {
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

fn start_of(file: &File, max_len: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(max_len as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Writes over the old content. Meanwhile a whole copy lies beside the file, in case of a crash.
fn write_in_place(path: &Path, mut file: &File, new: &[u8]) -> io::Result<()> {
    let mut copy = path.to_owned();
    copy.as_mut_os_string().push(format!(".{}.new", getrandom::u32().unwrap_or_default()));
    let (mut copy_file, old) = (File::create_new(&copy)?, file.metadata()?);
    let (overwritten, added) = new.split_at(new.len().min(old.len() as usize));
    // All that could fill the disk comes first, and can be undone.
    let mut prepare = || {
        copy_file.set_permissions(old.permissions())?;
        copy_file.write_all(new)?;
        copy_file.sync_all()?;
        file.seek(SeekFrom::End(0))?;
        file.write_all(added)
    };
    let prepared = prepare();
    drop(copy_file);
    if let Err(why) = prepared {
        return file.set_len(old.len()).and(fs::remove_file(&copy)).and(Err(why));
    }
    let mut overwrite = || {
        file.rewind()?;
        file.write_all(overwritten)?;
        file.set_len(new.len() as u64)?;
        file.sync_all()
    };
    let kept =
        |why: io::Error| io::Error::new(why.kind(), format!("{why}; all of it is in {copy:?}"));
    overwrite().map_err(kept)?;
    fs::remove_file(&copy)
}

/// Puts a new file in the place of `old`, if it can have the same owner, group, mode and links.
#[cfg(unix)]
fn replace(path: &Path, old: &File, new: &[u8]) -> io::Result<bool> {
    use std::os::unix::fs::MetadataExt;

    use atomic_write_file::AtomicWriteFile;
    use atomic_write_file::unix::OpenOptionsExt;

    if old.metadata()?.nlink() > 1 || has_access_list(old) {
        return Ok(false);
    }
    // On Linux the new file has no name until it is whole, so no signal can leave one behind.
    match AtomicWriteFile::options().preserve_owner(true).open(path) {
        Ok(mut file) => file.write_all(new).and_then(|()| file.commit()).map(|()| true),
        Err(_) => Ok(false),
    }
}

/// Whether the file has a POSIX ACL, which a new file would not get.
#[cfg(target_os = "linux")]
fn has_access_list(file: &File) -> bool {
    rustix::fs::fgetxattr(file, "system.posix_acl_access", &mut [0u8; 0]).is_ok()
}

#[cfg(all(unix, not(target_os = "linux")))]
fn has_access_list(_: &File) -> bool {
    false
}

#[cfg(unix)]
fn is_at(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;

    let identity = |of: io::Result<fs::Metadata>| of.map(|of| (of.dev(), of.ino())).ok();
    identity(file.metadata()) == identity(path.metadata())
}

/// On Windows a new file would get its folder's permissions, so no file is ever replaced.
#[cfg(not(unix))]
fn replace(_: &Path, _: &File, _: &[u8]) -> io::Result<bool> {
    Ok(false)
}

#[cfg(not(unix))]
fn is_at(_: &File, path: &Path) -> bool {
    path.exists()
}
