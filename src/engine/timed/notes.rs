//! The timed search's transposition table. Threads share it without locks.
//!
//! A slot is two words. One is the note, and the other is that plus the board's 64-bit fingerprint
//! and any past, so a torn slot matches nothing.
//!
//! ```text
//! bits   63..48   43..36   35        34       33      32..30   29..20   19..0
//!        tag      age      on path   proven   lower   pit      depth    value
//! ```

use std::sync::atomic::{AtomicU8, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::score::{INFINITE, Score};
use crate::board::{Board, SCATTER};
use crate::error::{Error, Result};

/// About what a search writes in a second.
const BYTES_PER_SECOND: f64 = 2e7;
/// The searches whose notes are worth keeping.
const MOVES_KEPT: u32 = 8;
/// What a search of no depth would get. Each turn doubles it.
const BASE_BYTES: usize = 128;
/// Clearing more would take too long.
const MOST_BYTES: usize = 32 << 20;
const MIN_BYTES: usize = 1024;

/// On which side of the true value a score lies.
#[derive(Clone, Copy, PartialEq)]
pub enum Bound {
    Lower,
    Upper,
}

/// The result of searching one board.
#[derive(Clone, Copy)]
pub struct Note {
    pub score: Score,
    pub bound: Bound,
    pub depth: u16,
    pub pit: u8,
    /// Whether the score holds only after the same past.
    pub is_on_path: bool,
}

/// Which board a note is of, and after what past.
#[derive(Clone, Copy)]
pub struct Key {
    board: Board,
    fingerprint: u64,
    path: u64,
}

impl Key {
    /// `path` is a hash of the past, and of the side to move if there is a past.
    #[inline(always)]
    pub fn new(board: Board, path: u64) -> Self {
        Self { board, fingerprint: board.fingerprint(2), path }
    }

    #[inline(always)]
    fn seal(self, word: Word) -> u64 {
        let path = if word.note().is_on_path { self.path } else { 0 };
        self.fingerprint ^ path ^ word.0.wrapping_mul(SCATTER)
    }
}

/// What the table has for a key.
#[derive(Clone, Copy)]
pub enum Recall {
    Nothing,
    /// A move that was best on a board like this one. It may not even be legal.
    Hint(u8),
    Note(Note),
}

#[derive(Clone, Copy)]
struct Word(u64);

impl Word {
    #[inline(always)]
    fn new(key: Key, note: Note, age: u8) -> Self {
        let flags = [note.bound == Bound::Lower, note.score.proven, note.is_on_path].map(u64::from);
        Self(
            key.fingerprint >> 48 << 48
                | u64::from(age) << 36
                | flags[2] << 35
                | flags[1] << 34
                | flags[0] << 33
                | u64::from(note.pit) << 30
                | u64::from(note.depth) << 20
                | (note.score.value + INFINITE) as u64,
        )
    }

    #[inline(always)]
    fn bits(self, lowest: u32, len: u32) -> u64 {
        self.0 >> lowest & ((1 << len) - 1)
    }

    #[inline(always)]
    fn note(self) -> Note {
        Note {
            score: Score {
                value: self.bits(0, 20) as i32 - INFINITE,
                proven: self.bits(34, 1) == 1,
            },
            bound: if self.bits(33, 1) == 1 { Bound::Lower } else { Bound::Upper },
            depth: self.bits(20, 10) as u16,
            pit: self.bits(30, 3) as u8,
            is_on_path: self.bits(35, 1) == 1,
        }
    }

    #[inline(always)]
    fn age(self) -> u8 {
        self.bits(36, 8) as u8
    }

    #[inline(always)]
    fn is_tagged_for(self, key: Key) -> bool {
        (self.0 ^ key.fingerprint) >> 48 == 0
    }
}

#[derive(Default)]
struct Slot {
    word: AtomicU64,
    seal: AtomicU64,
}

#[derive(Default)]
#[repr(align(64))]
struct Bucket([Slot; 4]);

pub struct Notes {
    buckets: Vec<Bucket>,
    /// Counts the searches, so that old notes make way.
    age: AtomicU8,
}

impl Notes {
    /// Empty notes of about `bytes`.
    pub fn new(bytes: usize) -> Result<Self> {
        let (mut buckets, len) = (Vec::new(), bytes.max(MIN_BYTES) / size_of::<Bucket>());
        buckets.try_reserve_exact(len).map_err(|why| Error::Memory(why.to_string()))?;
        buckets.resize_with(len, Bucket::default);
        Ok(Self { buckets, age: AtomicU8::new(0) })
    }

    /// The size for a game of searches of this `time`.
    pub fn bytes_for_play(time: Duration) -> usize {
        Self::bytes_for_one_search(time.saturating_mul(MOVES_KEPT), u16::MAX)
    }

    /// Clearing notes takes time, so a short search gets few.
    pub fn bytes_for_one_search(time: Duration, depth: u16) -> usize {
        let for_time = (time.as_secs_f64() * BYTES_PER_SECOND) as usize;
        for_time.min(BASE_BYTES << depth.min(20)).min(MOST_BYTES)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.buckets)
    }

    pub fn begin_search(&self) {
        self.age.fetch_add(1, Relaxed);
    }

    #[inline(always)]
    pub fn get(&self, key: Key) -> Recall {
        for slot in self.slots(key) {
            let word = Word(slot.word.load(Relaxed));
            if word.is_tagged_for(key) {
                let is_sealed = slot.seal.load(Relaxed) == key.seal(word);
                return if is_sealed {
                    Recall::Note(word.note())
                } else {
                    Recall::Hint(word.note().pit)
                };
            }
        }
        Recall::Nothing
    }

    /// Replaces the board's own note, or else the shallowest of the oldest.
    #[inline(always)]
    pub fn put(&self, key: Key, note: Note) {
        let age = self.age.load(Relaxed);
        let worth = |slot: &&Slot| match Word(slot.word.load(Relaxed)) {
            old if old.is_tagged_for(key) => i32::MIN,
            old => i32::from(old.note().depth) - 4 * i32::from(age.wrapping_sub(old.age())),
        };
        if let Some(slot) = self.slots(key).iter().min_by_key(worth) {
            let word = Word::new(key, note, age);
            slot.word.store(word.0, Relaxed);
            slot.seal.store(key.seal(word), Relaxed);
        }
    }

    #[inline(always)]
    fn slots(&self, key: Key) -> &[Slot; 4] {
        let at = (u128::from(key.board.scatter()) * self.buckets.len() as u128) >> 64;
        &self.buckets[at as usize].0
    }
}
