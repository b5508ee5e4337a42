//! The search's transposition table. Threads share it by lockless hashing.
//!
//! A slot is two words: the packed entry, and a checksum of that entry and the board's 64-bit
//! fingerprint. A slot that two threads have written at once therefore matches nothing. If an entry
//! needs its history, the checksum also covers the history's hash.
//!
//! ```text
//! bits   63..48   43..36   35              34       33      32..30   29..20   19..0
//!        tag      age      needs history   proven   lower   pit      depth    value
//! ```

use std::sync::atomic::{AtomicU8, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::score::{INFINITE, Score};
use crate::board::{Board, HASH_MULTIPLIER};
use crate::error::{Error, Result};
use crate::game::Position;

/// Roughly the bytes of entries that a search stores in a second.
const BYTES_PER_SECOND: f64 = 2e7;
/// A table for a game has room for the searches of this many moves.
const MOVES_KEPT: u32 = 8;
/// The size for a search of depth 0. Each turn of depth doubles it.
const BASE_BYTES: usize = 128;
/// A larger table would take too long to clear.
const MAX_BYTES: usize = 32 << 20;
const MIN_BYTES: usize = 1024;

/// Which kind of bound a score is. An exact score is stored as `Upper`: only PV nodes would need to
/// tell the two apart, and they take no cutoffs from the table.
#[derive(Clone, Copy, PartialEq)]
pub enum BoundKind {
    Lower,
    Upper,
}

/// The result of searching one board.
#[derive(Clone, Copy)]
pub struct Entry {
    pub score: Score,
    pub bound: BoundKind,
    pub depth: u16,
    /// The best move.
    pub pit: u8,
    /// Whether the score is valid only after the same history.
    pub needs_history: bool,
}

/// A board and its history.
#[derive(Clone, Copy)]
pub struct Key {
    board: Board,
    fingerprint: u64,
    history: u64,
}

impl Key {
    /// The key of a position. A board is seen from its mover, so the side to move is mixed only
    /// into the history's hash, and has no effect if that is 0.
    #[inline(always)]
    pub fn new(position: Position, history_hash: u64) -> Self {
        let (board, history) = (position.board(), history_hash.rotate_left(position.turn() as u32));
        Self { board, fingerprint: board.fingerprint(2), history }
    }

    #[inline(always)]
    fn checksum(self, word: Word) -> u64 {
        let history = if word.entry().needs_history { self.history } else { 0 };
        self.fingerprint ^ history ^ word.0.wrapping_mul(HASH_MULTIPLIER)
    }
}

/// What the table has for a key.
#[derive(Clone, Copy)]
pub enum Probe {
    Miss,
    /// The tag matches but the checksum does not, mostly because the history differs. The move is
    /// still worth trying first, but it may be illegal.
    MoveOnly(u8),
    Hit(Entry),
}

/// An [`Entry`] with its tag and its age, packed into 64 bits.
#[derive(Clone, Copy)]
struct Word(u64);

impl Word {
    #[inline(always)]
    fn new(key: Key, entry: Entry, age: u8) -> Self {
        Self(
            key.fingerprint >> 48 << 48
                | u64::from(age) << 36
                | u64::from(entry.needs_history) << 35
                | u64::from(entry.score.proven) << 34
                | u64::from(entry.bound == BoundKind::Lower) << 33
                | u64::from(entry.pit) << 30
                | u64::from(entry.depth) << 20
                | (entry.score.value + INFINITE) as u64,
        )
    }

    fn bits(self, lowest: u32, len: u32) -> u64 {
        self.0 >> lowest & ((1 << len) - 1)
    }

    #[inline(always)]
    fn entry(self) -> Entry {
        Entry {
            score: Score {
                value: self.bits(0, 20) as i32 - INFINITE,
                proven: self.bits(34, 1) == 1,
            },
            bound: if self.bits(33, 1) == 1 { BoundKind::Lower } else { BoundKind::Upper },
            depth: self.bits(20, 10) as u16,
            pit: self.bits(30, 3) as u8,
            needs_history: self.bits(35, 1) == 1,
        }
    }

    #[inline(always)]
    fn age(self) -> u8 {
        self.bits(36, 8) as u8
    }

    fn has_tag_of(self, key: Key) -> bool {
        (self.0 ^ key.fingerprint) >> 48 == 0
    }
}

#[derive(Default)]
struct Slot {
    word: AtomicU64,
    checksum: AtomicU64,
}

#[derive(Default)]
#[repr(align(64))]
struct Bucket([Slot; 4]);

pub struct TranspositionTable {
    buckets: Vec<Bucket>,
    /// Counts the searches, so that old entries are replaced first.
    age: AtomicU8,
}

impl TranspositionTable {
    /// An empty table of about `bytes`.
    #[inline(always)]
    pub fn new(bytes: usize) -> Result<Self> {
        let (mut buckets, len) = (Vec::new(), bytes.max(MIN_BYTES) / size_of::<Bucket>());
        buckets.try_reserve_exact(len).map_err(|why| Error::Memory(why.to_string()))?;
        buckets.resize_with(len, Bucket::default);
        Ok(Self { buckets, age: AtomicU8::new(0) })
    }

    /// The size for a whole game, at this `time` a move.
    pub fn bytes_for_game(time: Duration) -> usize {
        Self::bytes_for_one_search(time.saturating_mul(MOVES_KEPT), u16::MAX)
    }

    /// The size for a single search. Clearing a table takes time, so a short search gets less.
    pub fn bytes_for_one_search(time: Duration, depth: u16) -> usize {
        let for_time = (time.as_secs_f64() * BYTES_PER_SECOND) as usize;
        for_time.min(BASE_BYTES << depth.min(20)).min(MAX_BYTES)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.buckets)
    }

    pub fn new_search(&self) {
        self.age.fetch_add(1, Relaxed);
    }

    #[inline(always)]
    pub fn probe(&self, key: Key) -> Probe {
        for slot in self.slots(key) {
            let word = Word(slot.word.load(Relaxed));
            if word.has_tag_of(key) {
                let is_valid = slot.checksum.load(Relaxed) == key.checksum(word);
                let entry = word.entry();
                return if is_valid { Probe::Hit(entry) } else { Probe::MoveOnly(entry.pit) };
            }
        }
        Probe::Miss
    }

    /// Replaces the board's own entry, or else the one with the least depth for its age.
    #[inline(always)]
    pub fn store(&self, key: Key, entry: Entry) {
        let age = self.age.load(Relaxed);
        let priority = |slot: &&Slot| match Word(slot.word.load(Relaxed)) {
            old if old.has_tag_of(key) => i32::MIN,
            old => i32::from(old.entry().depth) - 4 * i32::from(age.wrapping_sub(old.age())),
        };
        if let Some(slot) = self.slots(key).iter().min_by_key(priority) {
            let word = Word::new(key, entry, age);
            slot.word.store(word.0, Relaxed);
            slot.checksum.store(key.checksum(word), Relaxed);
        }
    }

    #[inline(always)]
    fn slots(&self, key: Key) -> &[Slot; 4] {
        let at = (u128::from(key.board.quick_hash()) * self.buckets.len() as u128) >> 64;
        &self.buckets[at as usize].0
    }
}
