//! The file of a run's finished tasks. `docs/cluster.md` gives its format.
//!
//! Runs may share one: each entry is a fact of its own, and is appended in one write. So no run holds
//! a lock for long, which its forked workers would keep after it was killed.

use std::fs::File;
use std::io::{ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};

use super::tree::Proof;
use crate::board::{Board, MAX_PITS, Row};
use crate::engine::exact::Claim;
use crate::engine::exact::Range;
use crate::error::{Error, Result, refuse};
use crate::game::Position;
use crate::notation::{fen, variant};
use crate::runtime::{open_or_create, open_regular};

const MAGIC: &str = "awale journal ";
const VERSION: &str = "1";
/// No header is longer.
const MOST_HEADER: u64 = 512;
const ENTRY: usize = 32;

/// A journal, which stays as it is until a proof is added.
pub struct Journal {
    path: PathBuf,
    header: String,
    appender: Option<File>,
}

impl Journal {
    /// The journal of a position, which need not exist yet, and the proofs in it.
    pub fn open(path: &Path, position: Position) -> Result<(Self, Vec<Proof>)> {
        let (rules, fen) = (variant::write(position.rules()), fen::write(position));
        let header = format!("{MAGIC}{VERSION}\n{rules}\n{fen}\n");
        let journal = Self { path: path.into(), header, appender: None };
        let proofs = match open_regular(path) {
            Ok(file) => {
                // On Windows, a read fails while another run holds the lock.
                let _ = file.lock_shared();
                let proofs = journal.read(&file);
                let _ = file.unlock();
                proofs?
            }
            Err(why) if why.kind() == ErrorKind::NotFound => Vec::new(),
            Err(why) => return Err(Error::file("read", path, why)),
        };
        Ok((journal, proofs))
    }

    pub fn add(&mut self, proof: Proof) -> Result<()> {
        let mut file = self.appender.take().map_or_else(|| self.mend(), Ok)?;
        file.write_all(&self.entry(proof)).map_err(|why| Error::file("write", &self.path, why))?;
        self.appender = Some(file);
        Ok(())
    }

    /// Makes the file whole, and opens it for appending. Another run may have written meanwhile.
    fn mend(&self) -> Result<File> {
        let failed = |why| Error::file("write", &self.path, why);
        let mut file = open_or_create(&self.path).map_err(failed)?;
        // A filesystem may have no locks, and the run then goes on without one.
        let _ = file.lock();
        let len = file.metadata().map_err(failed)?.len();
        let whole = (self.header.len() + ENTRY * self.read(&file)?.len()) as u64;
        let mut mend = || {
            file.rewind()?;
            file.write_all(self.header.as_bytes())?;
            if whole < len {
                file.set_len(whole)?;
            }
            let _ = file.unlock();
            File::options().append(true).open(&self.path)
        };
        mend().map_err(failed)
    }

    /// The proofs in a file. Its header or its last entry may be torn, and then zeros may follow.
    fn read(&self, mut file: &File) -> Result<Vec<Proof>> {
        let (path, header, mut bytes) = (&self.path, self.header.as_bytes(), Vec::new());
        let failed = |why| Error::file("read", path, why);
        file.take(MOST_HEADER).read_to_end(&mut bytes).map_err(failed)?;
        if header.starts_with(&bytes) {
            return Ok(Vec::new());
        } else if !bytes.starts_with(header) {
            return Err(Error::Value(objection(path, &bytes)));
        }
        file.read_to_end(&mut bytes).map_err(failed)?;
        let entries = bytes[header.len()..].as_chunks().0.iter();
        let proofs: Vec<_> = entries.map_while(|entry| self.proof(entry)).collect();
        let (number, whole) = (proofs.len() + 1, header.len() + ENTRY * proofs.len());
        if bytes[whole..].iter().skip(ENTRY).any(|&byte| byte != 0) {
            refuse!(
                "entry {number} of {path:?} is damaged: its first {whole} bytes are a good journal"
            );
        }
        Ok(proofs)
    }

    fn entry(&self, Proof { claim: Claim { board, need }, share, nodes }: Proof) -> Vec<u8> {
        let mut entry = [board.own, board.other].map(Row::first_pits::<MAX_PITS>).concat();
        entry.extend([need as u8, share.lower as u8, share.upper as u8, 0, 0, 0]);
        entry.extend(nodes.to_le_bytes());
        entry.extend(self.checksum(&entry));
        entry
    }

    /// `None` if the entry is damaged.
    fn proof(&self, entry: &[u8; ENTRY]) -> Option<Proof> {
        let (checked, checksum) = entry.split_last_chunk()?;
        let (own, rest) = checked.split_first_chunk::<MAX_PITS>()?;
        let (other, rest) = rest.split_first_chunk::<MAX_PITS>()?;
        let (&[need, lower, upper], &nodes) = (rest.first_chunk()?, rest.last_chunk()?);
        let board = Board { own: Row::new(own, 0), other: Row::new(other, 0) };
        (self.checksum(checked) == *checksum).then_some(Proof {
            claim: Claim { board, need: need.into() },
            share: Range { lower: lower.into(), upper: upper.into() },
            nodes: u64::from_le_bytes(nodes),
        })
    }

    /// It covers the header, so that no entry is ever believed under other rules.
    fn checksum(&self, entry: &[u8]) -> [u8; 4] {
        crc32fast::hash(&[self.header.as_bytes(), entry].concat()).to_le_bytes()
    }
}

/// Why a file with this `start` is not the journal that was asked for.
fn objection(path: &Path, start: &[u8]) -> String {
    let text = String::from_utf8_lossy(start);
    match text.strip_prefix(MAGIC).unwrap_or_default().split('\n').collect::<Vec<_>>()[..] {
        [VERSION, rules, fen, _, ..] => {
            format!("{path:?} is the journal of another position: {fen:?} in {rules:?}")
        }
        [version, _, ..] if version != VERSION && version.parse::<u32>().is_ok() => {
            format!("{path:?} is a journal of version {version}: upgrade awale to read it")
        }
        [""] => format!("{path:?} is not a journal"),
        _ => format!("{path:?} is a journal whose header is damaged"),
    }
}
