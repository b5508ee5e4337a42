//! Endgame tablebases: the exact value of every position with few seeds in play.
//!
//! Seeds in the stores cannot come back, so a tablebase ignores them. It holds what the mover will
//! gain from the seeds that are still in the pits, under [`Rules::tabulated`]. The positions with
//! the same number of seeds in play form a *level*. No move leads to a higher level, so the levels
//! are built from the lowest up.
//!
//! - [`ranks`] and [`index`] map a board to the offset of its byte, and [`storage`] holds the
//!   bytes.
//! - [`kalah`] builds a level in one pass, since no position of Kalah can repeat.
//! - [`oware`] builds a level by retrograde analysis, and also stores a distance to the next
//!   capture.
//! - [`probe`] reads values and perfect lines, and [`history`] corrects them for a game's earlier
//!   positions. For that, and to find who wins under other rules, [`proof`] searches an ending.
//! - [`build()`] makes a tablebase for a user, and [`file`] saves it and maps it back into memory.
//! - [`Cache`] is the tablebase that an engine grows while it works.

mod ranks;

mod index;
mod storage;

mod kalah;
mod oware;
mod probe;

mod file;
mod history;
mod proof;

mod build;
mod cache;

use std::sync::Mutex;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::atomic::{AtomicU8, AtomicUsize};

pub use build::{build, positions};
pub use cache::Cache;
use file::Source;
pub use file::open;
pub use history::Advantage;
use index::{Index, LEVELS};
pub use proof::{Proofs, Prover};
pub(crate) use ranks::Ranks;
use storage::Bytes;

use crate::board::Board;
use crate::error::Result;
use crate::rules::{MoveGen, Rules};
use crate::runtime::{Counter, Limits, Mapped, lock};

/// The most seeds in play that any tablebase can hold.
pub const MAX_IN_PLAY: usize = LEVELS - 1;
/// A tablebase with fewer positions is not worth a second thread.
const PARALLEL_SIZE: u64 = 100_000;
/// How many bytes are copied, read or written between two checks of the limits.
const CHUNK_BYTES: u64 = 1 << 20;

/// A tablebase that grows a level at a time. Threads may read it while one of them builds.
pub struct Tablebase {
    rules: Rules,
    index: Index,
    /// Either memory that several threads may fill at once, or a read-only mapping of a file.
    storage: Mapped<AtomicU8>,
    /// The highest level that is finished.
    seeds: AtomicUsize,
    /// The highest level that there is room for.
    max_seeds: usize,
    /// The bytes that [`Self::copy_from`] has copied so far.
    copied: Counter,
    /// The builder of the next level, once it has begun.
    next: Mutex<Option<Level>>,
    /// The file that the storage maps, if it maps one.
    source: Option<Source>,
}

enum Level {
    Kalah(Box<kalah::Level>),
    Oware(oware::Level),
}

impl Tablebase {
    /// An empty tablebase with room for up to `seeds` in play, which is at most [`MAX_IN_PLAY`].
    pub fn up_to(rules: Rules, seeds: usize) -> Result<Self> {
        let index = Index::new(rules);
        let storage = Mapped::zeroed(index.bytes_up_to(seeds) as usize)?;
        Ok(Self::new(rules, index, storage, seeds))
    }

    /// An empty tablebase that will never take more than `bytes`, even while it is built.
    pub fn within(rules: Rules, bytes: usize) -> Result<Self> {
        let index = Index::new(rules);
        let fits = |&seeds: &usize| bytes_to_build(rules, &index, seeds) <= bytes as u64;
        Self::up_to(rules, (1..LEVELS).take_while(fits).count())
    }

    fn new(rules: Rules, index: Index, storage: Mapped<AtomicU8>, max_seeds: usize) -> Self {
        let (seeds, copied, next) = Default::default();
        Self {
            rules: rules.tabulated(),
            index,
            storage,
            seeds,
            max_seeds,
            copied,
            next,
            source: None,
        }
    }

    /// The rules under which the values are exact.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// It holds every position with up to this many seeds in play.
    pub fn seeds(&self) -> usize {
        self.seeds.load(Acquire)
    }

    /// The most seeds that it can grow to.
    pub fn max_seeds(&self) -> usize {
        self.max_seeds
    }

    /// The number of positions with up to `seeds` in play, which is at most [`MAX_IN_PLAY`].
    pub fn positions(&self, seeds: usize) -> u64 {
        self.index.len_up_to(seeds)
    }

    /// The memory that it takes to build every position with up to `seeds` in play.
    pub fn bytes_to_build(&self, seeds: usize) -> u64 {
        bytes_to_build(self.rules, &self.index, seeds)
    }

    /// Grows to `seeds`, or as far as there is room, and counts each new position as `done`. If it
    /// is stopped, a later call goes on from there.
    pub fn grow_to(&self, seeds: usize, limits: Limits, done: &Counter) -> Result<()> {
        while self.seeds() < seeds.min(self.max_seeds) {
            limits.check()?;
            self.add_level(limits, done)?;
        }
        Ok(())
    }

    /// Fills an empty tablebase from a `smaller` one of the same game, to build on it. If it is
    /// stopped, a later call goes on from there. Like a build, it holds the builder's lock and
    /// writes only where nobody reads yet.
    fn copy_from(&self, smaller: &Self, limits: Limits) -> Result<()> {
        let (_next, end) = (lock(&self.next), self.index.bytes_up_to(smaller.seeds()));
        if self.seeds() > 0 {
            return Ok(());
        }
        while let start = self.copied.get()
            && start < end
        {
            limits.check()?;
            let len = CHUNK_BYTES.min(end - start);
            let piece = smaller.bytes().part(start as usize, len as usize);
            self.bytes().fill(start as usize, piece.iter());
            self.copied.add(len);
        }
        self.publish(smaller.seeds());
        Ok(())
    }

    fn add_level(&self, mut limits: Limits, done: &Counter) -> Result<()> {
        let mut next = lock(&self.next);
        let (seeds, index, bytes) = (self.seeds() + 1, &self.index, self.bytes());
        if self.positions(seeds) < PARALLEL_SIZE {
            limits = limits.with_threads(1);
        }
        let level = match &mut *next {
            Some(level) => level,
            none => none.insert(Level::new(self.rules, index, seeds)?),
        };
        match level {
            Level::Kalah(level) => level.build(index, bytes, limits, done),
            Level::Oware(level) => level.build(index, bytes, limits, done),
        }?;
        *next = None;
        self.publish(seeds);
        Ok(())
    }

    /// Refuses a tablebase whose file has been changed. A reader checks before and after its work.
    pub fn check_unchanged(&self) -> Result<()> {
        self.source.as_ref().map_or(Ok(()), Source::check_unchanged)
    }

    fn bytes(&self) -> Bytes<'_> {
        Bytes(&self.storage)
    }

    /// Lets other threads read a level that is finished.
    fn publish(&self, level: usize) {
        self.seeds.store(level, Release);
    }

    /// Whether it holds a board.
    pub fn contains(&self, board: Board) -> bool {
        usize::from(board.in_play()) <= self.seeds()
    }

    /// The mover's value: its lead and its [`Self::gain`].
    pub fn value(&self, board: Board) -> i32 {
        board.lead() + self.gain(board)
    }

    /// What the mover gains on its opponent from here on. The board must be in the tablebase,
    /// and either unfinished or swept.
    #[inline(always)]
    pub fn gain(&self, board: Board) -> i32 {
        let seeds = i32::from(board.in_play());
        if seeds == 0 {
            return 0;
        }
        let byte = i32::from(self.bytes().get(self.index.of(board)));
        // A file that was opened unverified may hold anything.
        (if self.rules.is_oware() { byte } else { 2 * byte } - seeds).min(seeds)
    }

    /// Oware's distance to conversion: the moves of perfect play until a capture or the end, give
    /// or take one. Each quiet perfect move lowers it. `gain` is the board's, and must not be 0.
    #[inline(always)]
    pub fn distance(&self, board: Board, gain: i32) -> i32 {
        let offset = self.index.of(board) + self.index.len_of(board.in_play().into());
        2 * i32::from(self.bytes().get(offset)) + i32::from(gain > 0)
    }

    pub(crate) fn ranks(&self) -> &Ranks {
        &self.index.ranks
    }

    /// Prefetches the byte of a board of Kalah, and returns its offset for [`Self::share`].
    #[inline(always)]
    pub(crate) fn prefetch(&self, board: Board) -> usize {
        let offset = self.index.of(board);
        self.bytes().prefetch(offset);
        offset
    }

    /// How many of the seeds in play the mover gets.
    pub(crate) fn share(&self, offset: usize) -> i32 {
        self.bytes().get(offset).into()
    }
}

impl Level {
    fn new(rules: Rules, index: &Index, seeds: usize) -> Result<Self> {
        Ok(match rules.move_gen() {
            MoveGen::Kalah(kalah) => Self::Kalah(Box::new(kalah::Level::new(kalah, seeds))),
            MoveGen::Oware(oware) => Self::Oware(oware::Level::new(oware, index, seeds)?),
        })
    }
}

fn bytes_to_build(rules: Rules, index: &Index, seeds: usize) -> u64 {
    let scratch = if rules.is_oware() && seeds > 0 { oware::Level::bytes(index, seeds) } else { 0 };
    index.bytes_up_to(seeds) + scratch
}
