//! A tablebase file while it is built. Its name ends in `.partial` until it is complete. Its header
//! lists the finished levels, so that a later build can resume from them.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;

use super::checksum_in_pieces;
use super::header::{self, Header};
use crate::error::{Error, Result, refuse, size};
use crate::notation::variant;
use crate::runtime::{Limits, UserPath, is_taken, open_or_create, open_writable, read_up_to};
use crate::tablebase::Tablebase;

pub struct PartialFile<'a> {
    tablebase: &'a Tablebase,
    /// The partial file, locked against other builds.
    file: File,
    header: Header,
    path: UserPath,
    final_path: UserPath,
}

impl<'a> PartialFile<'a> {
    /// Opens the partial file for an empty `tablebase`, and loads into it any levels that an
    /// earlier build finished.
    pub fn begin(final_path: &UserPath, tablebase: &'a Tablebase, limits: Limits) -> Result<Self> {
        let (path, final_path) = (final_path.appending(".partial"), final_path.clone());
        check_replaceable(&final_path, tablebase)?;
        #[cfg(windows)]
        check_closed(&final_path)?;
        if path.file.is_symlink() {
            refuse!("{path} is a link, so a build will not write over it");
        }
        check_disk(&final_path, &path.file, tablebase)?;
        // Lock before reading: on Windows, another build's lock gives a puzzling read error.
        let file = lock(&path.file).map_err(|why| path.error("write", why))?;
        check_nothing_is_lost(&path, &file, tablebase)?;
        if let Ok(old) = final_path.file.metadata() {
            copy_permissions(&old, &file);
        }
        let header = Header { rules: tablebase.rules(), checksums: Vec::new() };
        let mut partial = Self { tablebase, file, header, path, final_path };
        partial.resume(limits)?;
        partial.write_header()?;
        Ok(partial)
    }

    /// Loads the levels of an earlier build, up to the first damaged one.
    fn resume(&mut self, limits: Limits) -> Result<()> {
        let (Self { tablebase, file, header, path, .. }, mut is_truncated) = (self, false);
        let start = file.rewind().and_then(|()| read_up_to(file, header::BYTES));
        let start = start.map_err(|why| path.error("read", why))?;
        let Ok(earlier) = Header::from_bytes(&start) else { return Ok(()) };
        for (level, checksum) in (1..=tablebase.max_seeds()).zip(earlier.checksums) {
            let found =
                checksum_in_pieces(tablebase.index.extent(level), limits, |start, piece| {
                    is_truncated |= file.read_exact(piece).is_err();
                    tablebase.bytes().fill(start, piece.iter().copied());
                    Ok(())
                })?;
            if is_truncated || found != checksum {
                break;
            }
            header.checksums.push(checksum);
            tablebase.publish(level);
        }
        Ok(())
    }

    /// Appends the next level, which the tablebase must have finished.
    pub fn add_level(&mut self, limits: Limits) -> Result<()> {
        let Self { tablebase, file, header, path, .. } = self;
        let checksum = checksum_in_pieces(
            tablebase.index.extent(header.seeds() + 1),
            limits,
            |start, piece| {
                tablebase.bytes().copy_to(start, piece);
                file.write_all(piece).map_err(|why| path.error("write", why))
            },
        )?;
        header.checksums.push(checksum);
        self.write_header()
    }

    /// Writes the header, and truncates the file after the levels that it lists.
    fn write_header(&mut self) -> Result<()> {
        let end = header::BYTES as u64 + self.tablebase.index.bytes_up_to(self.header.seeds());
        let mut write = || {
            self.file.rewind()?;
            self.file.write_all(&self.header.to_bytes())?;
            self.file.set_len(end)?;
            self.file.seek(SeekFrom::Start(end)).map(drop)
        };
        write().map_err(|why| self.path.error("write", why))
    }

    /// Syncs the file, and renames it to its final name.
    pub fn finish(self) -> Result<()> {
        let cannot_write = |why| self.final_path.error("write", why);
        self.file.sync_all().map_err(cannot_write)?;
        // The sync can take seconds, so the target is checked after it, just before the rename.
        check_replaceable(&self.final_path, self.tablebase)?;
        fs::rename(&self.path.file, &self.final_path.file).map_err(|why| {
            let kept = format!("{why}; the whole tablebase is in {}", self.path);
            cannot_write(io::Error::new(why.kind(), kept))
        })
    }
}

/// Checks that any file at `path` is writable, and holds nothing that the `new` tablebase lacks.
/// The final rename would replace the file whatever its permissions.
fn check_replaceable(path: &UserPath, new: &Tablebase) -> Result<()> {
    match open_writable(&path.file) {
        Ok(file) => check_nothing_is_lost(path, &file, new),
        Err(why) if why.kind() == ErrorKind::NotFound => Ok(()),
        Err(why) => Err(path.error("write", why)),
    }
}

/// Windows does not let the final rename replace a file that is mapped.
#[cfg(windows)]
fn check_closed(path: &UserPath) -> Result<()> {
    use std::os::windows::fs::OpenOptionsExt;

    const SHARING_VIOLATION: i32 = 32;
    let alone = File::options().read(true).share_mode(0).open(&path.file);
    if alone.is_err_and(|why| why.raw_os_error() == Some(SHARING_VIOLATION)) {
        let why = "it is open, so Windows cannot replace it; \
                   let go of each Tablebase and Engine that has it, or choose another name";
        return Err(path.error("write", io::Error::new(ErrorKind::PermissionDenied, why)));
    }
    Ok(())
}

/// Refuses to overwrite a file unless the `new` tablebase will hold all that the file does.
fn check_nothing_is_lost(path: &UserPath, file: &File, new: &Tablebase) -> Result<()> {
    let start = read_up_to(file, header::BYTES).map_err(|why| path.error("read", why))?;
    let problem = match Header::from_bytes(&start) {
        Ok(old)
            if old.rules.shares_tablebase_with(new.rules()) && old.seeds() <= new.max_seeds() =>
        {
            return Ok(());
        }
        Ok(old) => format!("holds up to {} seeds of {}", old.seeds(), variant::title(old.rules)),
        Err(_) if !start.is_empty() && !start.starts_with(header::MAGIC) => {
            "is not a tablebase".into()
        }
        // A build was stopped before it had written its header.
        Err(_) if start.len() < header::BYTES => return Ok(()),
        Err(problem) => problem,
    };
    refuse!("{path} {problem}, so a build will not replace it; delete it, or choose another name")
}

/// Gives the `new` file the group, owner and mode of the `old` one, as far as this user may.
/// Writing the old file in place would keep them, but would crash any process that has it mapped.
fn copy_permissions(old: &fs::Metadata, new: &File) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = fchown(new, None, Some(old.gid()));
        let _ = fchown(new, Some(old.uid()), None);
    }
    let _ = new.set_permissions(old.permissions());
}

fn check_disk(final_path: &UserPath, path: &Path, tablebase: &Tablebase) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    let disk = fs4::statvfs(folder).map_err(|why| final_path.error("write", why))?;
    let room = disk.available_space() + path.metadata().map_or(0, |begun| begun.len());
    let (seeds, index) = (tablebase.max_seeds(), &tablebase.index);
    let needed = header::BYTES as u64 + index.bytes_up_to(seeds);
    // Some filesystems, such as ramfs, report no size at all.
    if needed <= room || disk.total_space() == 0 {
        return Ok(());
    }
    let (needed, room) = (size(needed), size(room));
    let message =
        format!("seeds={seeds} needs {needed} of disk, and {final_path} has room for {room}");
    Err(Error::File(ErrorKind::StorageFull, message))
}

fn lock(path: &Path) -> io::Result<File> {
    let file = open_or_create(path)?;
    // The path is gone if another build has just finished, and renamed the file opened here.
    if is_taken(file.try_lock()) || !path.exists() {
        return Err(io::Error::new(ErrorKind::ResourceBusy, "another build is writing it"));
    }
    Ok(file)
}
