//! Reads and rewrites a file that several users and programs share, under a lock.
//!
//! A rewrite first puts the new content in a copy beside the file. If a rename would keep the
//! file's owner, links and rights, the copy is renamed over it, atomically. Otherwise, or at a
//! mount point, the file is written in place, and the copy is the backup in case of a crash.

use std::fs::{self, File, TryLockError};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::Duration;

use super::Limits;
use super::files::{UserPath, is_taken, open_or_create, open_regular, read_up_to};
use crate::error::Result;

/// The wait between two attempts at a lock.
const LOCK_POLL: Duration = Duration::from_millis(2);

/// Up to `max_len` bytes of a regular file, from a moment when no [`write`] is under way.
pub fn read(path: &UserPath, max_len: usize, limits: Limits) -> Result<Vec<u8>> {
    let file = LockedFile::open(path, "read", open_regular, File::try_lock_shared, limits)?;
    read_up_to(&file.0, max_len).map_err(|why| path.error("read", why))
}

/// Makes `new` the content of the file at `path`, which must not be a symbolic link.
///
/// If `expected` is given and the file holds something else, nothing changes, and the result is
/// false. A missing file counts as empty.
pub fn write(path: &UserPath, expected: Option<&[u8]>, new: &[u8], limits: Limits) -> Result<bool> {
    let (existed, failed) = (path.file.exists(), |why| path.error("write", why));
    let file = LockedFile::open(path, "write", open_or_create, File::try_lock, limits)?;
    let was_empty = file.0.metadata().map_err(failed)?.len() == 0;
    let rewrite = || {
        if let Some(expected) = expected
            && read_up_to(&file.0, expected.len() + 1)? != expected
        {
            return Ok(false);
        }
        replace(&path.file, &file.0, new).map(|()| true)
    };
    let written = rewrite();
    if !existed && was_empty && !matches!(written, Ok(true)) {
        // The file was made only to be locked.
        let _ = fs::remove_file(&path.file);
    }
    written.map_err(failed)
}

/// A file that is unlocked on drop. Closing it is not enough, since a forked child shares the lock.
struct LockedFile(File);

impl LockedFile {
    fn open(
        path: &UserPath,
        verb: &str,
        open: fn(&Path) -> io::Result<File>,
        try_lock: fn(&File) -> Result<(), TryLockError>,
        limits: Limits,
    ) -> Result<Self> {
        loop {
            let file = Self(open(&path.file).map_err(|why| path.error(verb, why))?);
            // The last holder of the lock may have put another file at the path.
            if !is_taken(try_lock(&file.0)) && is_at(&file.0, &path.file) {
                return Ok(file);
            }
            limits.check()?;
            std::thread::sleep(LOCK_POLL);
        }
    }
}

impl Drop for LockedFile {
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

/// Gives the `file` at `path` its `new` content.
fn replace(path: &Path, mut file: &File, new: &[u8]) -> io::Result<()> {
    let mut copy = path.to_owned();
    copy.as_mut_os_string().push(format!(".{}.new", getrandom::u32().unwrap_or_default()));
    let old = file.metadata()?;
    let copy_file = create_private(&copy)?;
    let may_rename = copy_owner(&copy_file, file);
    let discard = |why| fs::remove_file(&copy).and(Err(why));
    write_copy(copy_file, new, old.permissions()).or_else(discard)?;
    if may_rename && fs::rename(&copy, path).is_ok() {
        // The rename has happened, even on a filesystem that cannot sync a folder.
        let _ = File::open(path.with_file_name("")).and_then(|folder| folder.sync_all());
        return Ok(());
    }

    // Append first: only that can fill the disk, and it can be undone by truncating.
    let (overwritten, added) = new.split_at(new.len().min(old.len() as usize));
    if let Err(why) = file.seek(SeekFrom::End(0)).and_then(|_| file.write_all(added)) {
        return file.set_len(old.len()).and(discard(why));
    }
    let mut overwrite = || {
        file.rewind()?;
        file.write_all(overwritten)?;
        file.set_len(new.len() as u64)?;
        file.sync_all()
    };
    let kept = |why: io::Error| {
        io::Error::new(why.kind(), format!("{why}; all of it is in {}", copy.display()))
    };
    overwrite().map_err(kept)?;
    fs::remove_file(&copy)
}

/// A new file that nobody else can open, until it is given other permissions.
fn create_private(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path)
}

fn write_copy(mut copy: File, content: &[u8], permissions: fs::Permissions) -> io::Result<()> {
    copy.set_permissions(permissions)?;
    copy.write_all(content)?;
    copy.sync_all()
}

/// Gives the `copy` the owner and the group of `file`. Returns whether the copy can then be renamed
/// over the file without losing an owner, a hard link or an ACL.
#[cfg(unix)]
fn copy_owner(copy: &File, file: &File) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};

    file.metadata().is_ok_and(|old| {
        fchown(copy, Some(old.uid()), Some(old.gid())).is_ok() && old.nlink() == 1 && !has_acl(file)
    })
}

/// Whether the file has a POSIX ACL, which a new file would not get.
#[cfg(target_os = "linux")]
fn has_acl(file: &File) -> bool {
    rustix::fs::fgetxattr(file, "system.posix_acl_access", &mut [0u8; 0]).is_ok()
}

#[cfg(all(unix, not(target_os = "linux")))]
fn has_acl(_: &File) -> bool {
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
fn copy_owner(_: &File, _: &File) -> bool {
    false
}

#[cfg(not(unix))]
fn is_at(_: &File, path: &Path) -> bool {
    path.exists()
}
