//! The exact value of every position with few seeds in play, under [`Rules::tabulated`].

mod ranks;

mod index;
mod storage;

mod kalah;
mod line;
mod oware;

mod file;

pub mod tablebase;

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::{Mutex, PoisonError};

use index::{Index, LEVELS};
pub(crate) use ranks::Ranks;
use storage::Storage;

use crate::board::Board;
use crate::error::Result;
use crate::rules::{Moves, Rules};
use crate::runtime::{Limits, Tally};

/// The most seeds in play that any endgames hold.
pub const MAX_IN_PLAY: usize = LEVELS - 1;
/// Fewer positions are not worth a second thread.
const PARALLEL_SIZE: u64 = 100_000;
/// The bytes that are copied, read or written between two looks at the limits.
const PIECE: u64 = 1 << 20;

/// Endgames that grow a seed at a time. Threads may read them while one of them builds.
pub struct Endgames {
    rules: Rules,
    index: Index,
    storage: Storage,
    /// The levels that are finished.
    seeds: AtomicUsize,
    /// The levels that there is room for.
    most: usize,
    /// The bytes that have been copied from other endgames.
    adopted: Tally,
    /// The next level, if it has been begun.
    next: Mutex<Option<Level>>,
}

enum Level {
    Kalah(Box<kalah::Level>),
    Oware(oware::Level),
}

/// A position's place in the endgames.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cell(usize);

impl Endgames {
    /// No endgames yet, and room for those of up to `seeds` in play, which is at most [`MAX_IN_PLAY`].
    pub fn up_to(rules: Rules, seeds: usize) -> Result<Self> {
        Self::with_room(rules, Index::new(rules), seeds)
    }

    /// No endgames yet. They will never exceed `bytes`, even while they are built.
    pub fn within(rules: Rules, bytes: usize) -> Result<Self> {
        let index = Index::new(rules);
        let fitting =
            (1..LEVELS).take_while(|&seeds| bytes_to_build(rules, &index, seeds) <= bytes as u64);
        let most = fitting.count();
        Self::with_room(rules, index, most)
    }

    fn with_room(rules: Rules, index: Index, most: usize) -> Result<Self> {
        let storage = Storage::new(index.bytes_up_to(most))?;
        Ok(Self::new(rules, index, storage, most))
    }

    fn new(rules: Rules, index: Index, storage: Storage, most: usize) -> Self {
        let (seeds, adopted, next) = Default::default();
        Self { rules: rules.tabulated(), index, storage, seeds, most, adopted, next }
    }

    /// The rules under which the values are exact.
    #[inline]
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// Every position with up to this many seeds in play is known.
    #[inline]
    pub fn seeds(&self) -> usize {
        self.seeds.load(Acquire)
    }

    /// The most seeds that they can grow to.
    pub fn most_seeds(&self) -> usize {
        self.most
    }

    /// The positions with up to so many `seeds` in play, which is at most [`MAX_IN_PLAY`].
    pub fn positions(&self, seeds: usize) -> u64 {
        self.index.len_up_to(seeds)
    }

    /// The memory that it takes to build those positions.
    pub fn bytes_to_build(&self, seeds: usize) -> u64 {
        bytes_to_build(self.rules, &self.index, seeds)
    }

    /// Grows to so many `seeds`, or as far as there is room, and counts each position as `done`. If
    /// it is stopped, a later call goes on from there.
    pub fn grow_to(&self, seeds: usize, limits: Limits, done: &Tally) -> Result<()> {
        while self.seeds() < seeds.min(self.most) {
            limits.check()?;
            limits.allow_long()?;
            self.add_level(limits, done)?;
        }
        Ok(())
    }

    /// Copies smaller endgames of the same game, to grow on from them. If it is stopped, a later
    /// call goes on from there.
    pub fn adopt(&self, smaller: &Self, limits: Limits) -> Result<()> {
        let end = self.index.bytes_up_to(smaller.seeds());
        while let start = self.adopted.get()
            && start < end
        {
            limits.check()?;
            limits.allow_long()?;
            let len = PIECE.min(end - start);
            let piece = smaller.storage.bytes().part(start as usize, len as usize);
            self.storage.bytes().fill(start as usize, piece.iter());
            self.adopted.add(len);
        }
        self.publish(self.seeds().max(smaller.seeds()));
        Ok(())
    }

    fn add_level(&self, mut limits: Limits, done: &Tally) -> Result<()> {
        let mut next = self.next.lock().unwrap_or_else(PoisonError::into_inner);
        let (seeds, index, bytes) = (self.seeds() + 1, &self.index, self.storage.bytes());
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

    /// Lets other threads read a level that is finished.
    fn publish(&self, level: usize) {
        self.seeds.store(level, Release);
    }

    /// Whether a board has few enough seeds in play.
    #[inline]
    pub fn knows(&self, board: Board) -> bool {
        usize::from(board.in_play()) <= self.seeds()
    }

    /// The mover's final margin: its lead and its [`Self::gain`].
    #[inline]
    pub fn margin(&self, board: Board) -> i32 {
        board.lead() + self.gain(board)
    }

    /// What the mover gains on its opponent from here on. The board must be known, and either
    /// unfinished or swept.
    #[inline(always)]
    pub fn gain(&self, board: Board) -> i32 {
        let seeds = i32::from(board.in_play());
        if seeds == 0 {
            return 0;
        }
        let byte = i32::from(self.storage.bytes().get(self.index.of(board)));
        // A file that was opened unverified may hold anything.
        (if self.rules.is_oware() { byte } else { 2 * byte } - seeds).min(seeds)
    }

    /// In Oware, the moves of perfect play until a capture or the end, give or take one, on a known
    /// board whose `gain` is not 0. Each perfect move that is neither lowers it.
    #[inline(always)]
    pub fn distance(&self, board: Board, gain: i32) -> i32 {
        let place = self.index.of(board) + self.index.len_of(board.in_play().into());
        2 * i32::from(self.storage.bytes().get(place)) + i32::from(gain > 0)
    }

    #[inline]
    pub(crate) fn ranks(&self) -> &Ranks {
        &self.index.ranks
    }

    /// Finds a known position of Kalah, and starts to load its share into the cache.
    #[inline(always)]
    pub(crate) fn find(&self, board: Board) -> Cell {
        let place = self.index.of(board);
        self.storage.bytes().prefetch(place);
        Cell(place)
    }

    /// How many of the seeds in play the mover gets.
    #[inline(always)]
    pub(crate) fn share(&self, cell: Cell) -> i32 {
        self.storage.bytes().get(cell.0).into()
    }
}

impl Level {
    fn new(rules: Rules, index: &Index, seeds: usize) -> Result<Self> {
        Ok(match rules.moves() {
            Moves::Kalah(kalah) => Self::Kalah(Box::new(kalah::Level::new(kalah, seeds))),
            Moves::Oware(oware) => Self::Oware(oware::Level::new(oware, index, seeds)?),
        })
    }
}

fn bytes_to_build(rules: Rules, index: &Index, seeds: usize) -> u64 {
    let scratch = if rules.is_oware() && seeds > 0 { oware::Level::bytes(index, seeds) } else { 0 };
    index.bytes_up_to(seeds) + scratch
}
