//! The file of a run's finished tasks. `docs/reference/formats.md` gives its format.
//!
//! Several runs may share one file, because each entry stands alone and is appended in one write. A
//! run locks the file only briefly: if the run were killed, its forked workers would keep the lock.

use std::fs::File;
use std::io::{ErrorKind, Read, Seek, Write};

use super::tree::TaskResult;
use crate::alphabeta::Bounds;
use crate::board::{Board, MAX_PITS, Row};
use crate::error::{Error, Result, refuse};
use crate::game::Position;
use crate::notation::{fen, variant};
use crate::runtime::{UserPath, open_or_create, open_regular};
use crate::solver::NullWindowTest;

const MAGIC: &str = "awale journal ";
const VERSION: &str = "1";
/// No header is longer.
const MAX_HEADER_BYTES: u64 = 512;
const ENTRY_BYTES: usize = 32;

/// A journal. Its file is neither created nor changed until a result is added.
pub struct Journal {
    path: UserPath,
    header: String,
    appender: Option<File>,
}

impl Journal {
    /// The journal of a position, which need not exist yet, and the results in it.
    pub fn open(path: &UserPath, position: Position) -> Result<(Self, Vec<TaskResult>)> {
        let (rules, fen) = (variant::write(position.rules()), fen::write(position));
        let header = format!("{MAGIC}{VERSION}\n{rules}\n{fen}\n");
        let journal = Self { path: path.clone(), header, appender: None };
        let results = match open_regular(&path.file) {
            Ok(file) => {
                // On Windows, a read fails while another run holds the lock.
                let _ = file.lock_shared();
                let results = journal.read(&file);
                let _ = file.unlock();
                results?
            }
            Err(why) if why.kind() == ErrorKind::NotFound => Vec::new(),
            Err(why) => return Err(path.error("read", why)),
        };
        Ok((journal, results))
    }

    pub fn add(&mut self, result: TaskResult) -> Result<()> {
        let mut file = self.appender.take().map_or_else(|| self.repair(), Ok)?;
        // On Windows, a write fails while another run holds the lock. Elsewhere it needs none.
        if cfg!(windows) {
            let _ = file.lock();
        }
        let written = file.write_all(&self.encode(result));
        let _ = file.unlock();
        written.map_err(|why| self.path.error("write", why))?;
        self.appender = Some(file);
        Ok(())
    }

    /// Writes the header, cuts off any torn entry, and opens the file for appending. It reads the
    /// file again first, because another run may have written since [`Self::open`].
    fn repair(&self) -> Result<File> {
        let failed = |why| self.path.error("write", why);
        let mut file = open_or_create(&self.path.file).map_err(failed)?;
        // A filesystem may have no locks, and the run then goes on without one.
        let _ = file.lock();
        let len = file.metadata().map_err(failed)?.len();
        let whole = (self.header.len() + ENTRY_BYTES * self.read(&file)?.len()) as u64;
        let mut repair = || {
            file.rewind()?;
            file.write_all(self.header.as_bytes())?;
            if whole < len {
                file.set_len(whole)?;
            }
            let _ = file.unlock();
            // Windows does not lock a file that is open only for appending.
            File::options().read(true).append(true).open(&self.path.file)
        };
        repair().map_err(failed)
    }

    /// The results in a file. Its header or its last entry may be torn, and then zeros may follow.
    fn read(&self, mut file: &File) -> Result<Vec<TaskResult>> {
        let (path, header, mut bytes) = (&self.path, self.header.as_bytes(), Vec::new());
        let failed = |why| path.error("read", why);
        file.take(MAX_HEADER_BYTES).read_to_end(&mut bytes).map_err(failed)?;
        if header.starts_with(&bytes) {
            return Ok(Vec::new());
        } else if !bytes.starts_with(header) {
            return Err(Error::Value(mismatch(path, &bytes)));
        }
        file.read_to_end(&mut bytes).map_err(failed)?;
        let entries = bytes[header.len()..].as_chunks().0.iter();
        let results: Vec<_> = entries.map_while(|entry| self.decode(entry)).collect();
        let (number, whole) = (results.len() + 1, header.len() + ENTRY_BYTES * results.len());
        if bytes[whole..].iter().skip(ENTRY_BYTES).any(|&byte| byte != 0) {
            refuse!(
                "entry {number} of {path} is damaged: to go on, cut the file to its first {whole} bytes"
            );
        }
        Ok(results)
    }

    fn encode(
        &self,
        TaskResult { test: NullWindowTest { board, threshold }, share, nodes }: TaskResult,
    ) -> Vec<u8> {
        let mut entry = [board.own, board.other].map(Row::first_pits::<MAX_PITS>).concat();
        entry.extend([threshold as u8, share.lower as u8, share.upper as u8, 0, 0, 0]);
        entry.extend(nodes.to_le_bytes());
        entry.extend(self.checksum(&entry));
        entry
    }

    /// `None` if the entry is damaged.
    fn decode(&self, entry: &[u8; ENTRY_BYTES]) -> Option<TaskResult> {
        let (checked, checksum) = entry.split_last_chunk()?;
        let (own, rest) = checked.split_first_chunk::<MAX_PITS>()?;
        let (other, rest) = rest.split_first_chunk::<MAX_PITS>()?;
        let (&[threshold, lower, upper], &nodes) = (rest.first_chunk()?, rest.last_chunk()?);
        let board = Board { own: Row::new(own, 0), other: Row::new(other, 0) };
        (self.checksum(checked) == *checksum).then_some(TaskResult {
            test: NullWindowTest { board, threshold: threshold.into() },
            share: Bounds { lower: lower.into(), upper: upper.into() },
            nodes: u64::from_le_bytes(nodes),
        })
    }

    /// An entry's CRC. It covers the header too, so the entry is invalid under any other rules.
    fn checksum(&self, entry: &[u8]) -> [u8; 4] {
        crc32fast::hash(&[self.header.as_bytes(), entry].concat()).to_le_bytes()
    }
}

/// Why a file with this `start` is not the journal that was asked for.
fn mismatch(path: &UserPath, start: &[u8]) -> String {
    let text = String::from_utf8_lossy(start);
    match text.strip_prefix(MAGIC).unwrap_or_default().split('\n').collect::<Vec<_>>()[..] {
        [VERSION, rules, fen, _, ..] => {
            format!(
                "{path} is the journal of another position or other rules: {fen:?} in {rules:?}"
            )
        }
        [version, _, ..] if version != VERSION && version.parse::<u32>().is_ok() => {
            format!("{path} is a journal of version {version}: upgrade awale to read it")
        }
        [""] => format!("{path} is not a journal"),
        _ => format!("{path} is a journal whose header is damaged"),
    }
}
