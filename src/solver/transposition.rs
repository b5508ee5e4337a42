//! The solver's transposition table. Neither a hash collision nor a race can give a wrong entry.
//!
//! A key is both rows' ranks in 60 bits, scrambled by a bijection. Its high bits choose a bucket
//! and its low bits are stored as a tag, so a match identifies the position. An entry is one atomic
//! word. `work` is about log2 of the nodes of its proof, and the least work is replaced first.
//!
//! ```text
//! bits   63..16     15..10   9       8       7..0
//!        tag        work     upper   lower   share
//! ```

use std::hint::select_unpredictable;
use std::num::NonZeroU64;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::alphabeta::Bounds;
use crate::board::{Board, HASH_MULTIPLIER};
use crate::error::Result;
use crate::runtime::{Limits, Mapped, prefetch};
use crate::tablebase::Ranks;

const KEY_BITS: u32 = 60;
const DATA_BITS: u32 = 16;
const TAG_BITS: u32 = 64 - DATA_BITS;
const LOWER: u64 = 1 << 8;
const UPPER: u64 = 1 << 9;

type Bucket = [AtomicU64; 4];

/// The least size at which a bucket's index and a tag make up a whole key.
pub const MIN_BYTES: usize = size_of::<Bucket>() << (KEY_BITS - TAG_BITS);

/// The pits of a position, from the mover's side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key(NonZeroU64);

impl Key {
    /// `None` if a row's rank needs over 30 bits: with over 92 seeds in 6 pits, or over 61 in 7.
    #[inline(always)]
    pub fn new(ranks: &Ranks, board: Board) -> Option<Self> {
        const HALF: u32 = KEY_BITS / 2;
        let (own, other) = (ranks.of(board.own), ranks.of(board.other));
        let scrambled = (own << HALF | (own ^ other)).wrapping_mul(HASH_MULTIPLIER);
        // Only the empty board scrambles to zero.
        NonZeroU64::new(scrambled % (1 << KEY_BITS))
            .filter(|_| (own | other) >> HALF == 0)
            .map(Self)
    }

    pub fn bits(self) -> u64 {
        self.0.get()
    }
}

#[derive(Clone, Copy)]
struct Entry(u64);

impl Entry {
    fn share(self) -> i32 {
        (self.0 & 0xff) as i32
    }

    fn tag(self) -> u64 {
        self.0 >> DATA_BITS
    }

    fn work(self) -> u64 {
        self.0 >> 10 & 63
    }

    fn matches(self, key: Key) -> bool {
        (self.0 ^ key.bits() << DATA_BITS) >> DATA_BITS == 0
    }
}

pub struct TranspositionTable(Mapped<Bucket>);

impl TranspositionTable {
    /// An empty table of `bytes`, which is at least [`MIN_BYTES`].
    #[inline(always)]
    pub fn new(bytes: usize) -> Result<Self> {
        Mapped::zeroed(bytes).map(Self)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.0)
    }

    /// A larger table with the same entries.
    pub fn rehashed(&self, bytes: usize, limits: Limits) -> Result<Self> {
        let larger = Self::new(bytes)?;
        for (index, bucket) in self.0.iter().enumerate() {
            if index % 1024 == 0 {
                limits.check()?;
            }
            for word in bucket.iter().map(|slot| slot.load(Relaxed)).filter(|&word| word != 0) {
                if let Some(key) = self.key_of(index, Entry(word)) {
                    larger.slot(key).0.store(word, Relaxed);
                }
            }
        }
        Ok(larger)
    }

    /// The whole key of an entry in bucket `index`. A bucket serves a run of at most 2**TAG_BITS
    /// keys, so only one key of that run ends in the entry's tag.
    fn key_of(&self, index: usize, entry: Entry) -> Option<Key> {
        let first = ((index as u128) << KEY_BITS).div_ceil(self.0.len() as u128) as u64;
        NonZeroU64::new(first + entry.tag().wrapping_sub(first) % (1 << TAG_BITS)).map(Key)
    }

    pub fn prefetch(&self, key: Key) {
        prefetch(self.bucket(key));
    }

    /// The bounds on the share of a position with `seeds` in play. A miss gives 0 to `seeds`.
    #[inline(always)]
    pub fn probe(&self, key: Key, seeds: i32) -> Bounds {
        let entries = self.bucket(key).iter().map(|slot| Entry(slot.load(Relaxed)));
        let entry = entries
            .fold(Entry(0), |found, entry| select_unpredictable(entry.matches(key), entry, found));
        let share_if =
            |kind, unknown| select_unpredictable(entry.0 & kind != 0, entry.share(), unknown);
        Bounds { lower: share_if(LOWER, 0), upper: share_if(UPPER, seeds) }
    }

    /// Stores a bound that took `nodes` to prove. It is a lower one if it reaches `threshold`.
    pub fn store(&self, key: Key, share: i32, threshold: i32, nodes: u64) {
        let (slot, old) = self.slot(key);
        let mut kinds = if share >= threshold { LOWER } else { UPPER };
        if old.share() == share {
            kinds |= old.0 & (LOWER | UPPER);
        }
        let work = old.work().max(u64::from(nodes.max(1).ilog2()) + 1).min(63);
        slot.store(key.bits() << DATA_BITS | work << 10 | kinds | share as u64, Relaxed);
    }

    /// The key's slot and entry, or else the slot whose entry is the cheapest to prove again.
    fn slot(&self, key: Key) -> (&AtomicU64, Entry) {
        let (bucket, mut cheapest) = (self.bucket(key), u64::MAX);
        for (way, slot) in (0..).zip(bucket) {
            let entry = Entry(slot.load(Relaxed));
            if entry.matches(key) {
                return (slot, entry);
            }
            cheapest = cheapest.min(entry.work() << 2 | way);
        }
        (&bucket[cheapest as usize % 4], Entry(0))
    }

    fn bucket(&self, key: Key) -> &Bucket {
        &self.0[((u128::from(key.bits()) * self.0.len() as u128) >> KEY_BITS) as usize]
    }
}
