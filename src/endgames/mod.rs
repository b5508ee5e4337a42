//! The exact share of every position of Kalah with few seeds in play.
//!
//! A *share* is how many of the seeds still in the pits the mover gets under perfect play.

mod ranks;

mod index;
mod storage;

mod kalah;

use index::Index;
use kalah::Level;
pub use ranks::Ranks;
use storage::Storage;

use crate::board::{Board, Row};
use crate::error::Result;
use crate::rules::kalah::Kalah;
use crate::runtime::Limits;

/// Fewer positions are not worth a second thread.
const PARALLEL_SIZE: u64 = 100_000;

/// Endgames that grow a seed at a time.
pub struct Endgames {
    kalah: Kalah,
    index: Index,
    storage: Storage,
    /// The first level that is not finished.
    next: Box<Level>,
}

/// A position's place in the endgames.
#[derive(Clone, Copy, Default)]
pub struct Cell(usize);

impl Endgames {
    /// No endgames yet. They will never exceed `bytes`.
    pub fn new(kalah: Kalah, bytes: usize) -> Result<Self> {
        let one_bare_row = Board { own: Row::even(1, 1), other: Row::EMPTY };
        let index = Index::new(kalah.pits(), kalah.is_over(one_bare_row).into(), bytes as u64);
        let storage = Storage::new(index.len())?;
        Ok(Self { kalah, index, storage, next: Box::new(Level::new(1)) })
    }

    #[inline]
    pub fn kalah(&self) -> Kalah {
        self.kalah
    }

    #[inline]
    pub fn ranks(&self) -> &Ranks {
        &self.index.ranks
    }

    /// Every unfinished position with up to this many seeds in play is known.
    #[inline]
    pub fn seeds(&self) -> i32 {
        self.next.seeds() as i32 - 1
    }

    /// The positions that would be known with one more seed, if they fit.
    pub fn next_size(&self) -> Option<u64> {
        self.index.len_up_to(self.next.seeds())
    }

    /// Adds the next level, which must fit. If it is stopped, a later call resumes it.
    pub fn grow(&mut self, mut limits: Limits) -> Result<()> {
        limits.check()?;
        limits.allow_long()?;
        if self.next_size() < Some(PARALLEL_SIZE) {
            limits = limits.with_threads(1);
        }
        self.next.build(self.kalah, &self.index, self.storage.shares(), limits)?;
        *self.next = Level::new(self.next.seeds() + 1);
        Ok(())
    }

    /// Finds a known position, and starts to load its share into the cache.
    #[inline(always)]
    pub fn find(&self, board: Board) -> Cell {
        let place = self.index.of(board);
        self.storage.shares().prefetch(place);
        Cell(place)
    }

    #[inline(always)]
    pub fn share(&self, cell: Cell) -> i32 {
        self.storage.shares().get(cell.0).into()
    }
}
