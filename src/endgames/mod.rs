//! The exact share of every position with few seeds in play, a byte each.
//!
//! A *share* is how many of the seeds still in the pits the mover gets under perfect play.
//!
//! The table is laid out by the seeds in play (a *level*), then by how they divide between the rows
//! (a *block*), then by rank. The two positions of a pair of rows, one for each mover, lie side by
//! side, which keeps the filling in the cache.

pub mod kalah;
pub mod ranks;

use std::sync::atomic::{AtomicU8, AtomicUsize};

use self::ranks::Ranks;
use crate::board::Board;
use crate::error::Result;
use crate::rules::kalah::Kalah;
use crate::runtime::memory::Zeroed;

/// One more than the most seeds that a table can reach.
const LEVELS: usize = 64;

/// A position lies at `base + own * own_rank + other * other_rank`; `base` may have wrapped.
#[derive(Clone, Copy, Default)]
struct Block {
    base: u64,
    own: u32,
    other: u32,
}

pub struct Endgames {
    pub kalah: Kalah,
    pub ranks: Ranks,
    /// By the seeds of the mover's row, then of the other. Bare rows have no block.
    blocks: Vec<[Block; LEVELS]>,
    /// The size of the table up to each level that fits in its memory.
    sizes: Vec<u64>,
    shares: Zeroed<AtomicU8>,
    seeds: usize,
    /// The rows finished in each block of the next level, so that a stopped build can resume.
    pub finished: [AtomicUsize; LEVELS],
}

impl Endgames {
    /// An empty table that will never exceed `bytes`.
    pub fn new(kalah: Kalah, pits: usize, bytes: usize) -> Result<Self> {
        let ranks = Ranks::new(pits);
        let (mut blocks, mut sizes) = (vec![[Block::default(); LEVELS]; LEVELS], vec![0u64, 0]);
        for level in 2..LEVELS {
            let mut size = sizes[level - 1];
            for (few, many) in (1..=level / 2).map(|few| (few, level - few)) {
                let step = if few == many { 1 } else { 2 };
                let stride = step * ranks.count(few);
                let base = size.wrapping_sub(stride * ranks.first(many) + step * ranks.first(few));
                let (own, other) = (stride as u32, step as u32);
                blocks[few][many] = Block { base: base.wrapping_add(1), own: other, other: own };
                blocks[many][few] = Block { base, own, other };
                size += stride * ranks.count(many);
            }
            if size > bytes as u64 {
                break;
            }
            sizes.push(size);
        }
        let shares = Zeroed::new(sizes[sizes.len() - 1] as usize)?;
        Ok(Self { kalah, ranks, blocks, sizes, shares, seeds: 1, finished: Self::unstarted() })
    }

    fn unstarted() -> [AtomicUsize; LEVELS] {
        [const { AtomicUsize::new(0) }; LEVELS]
    }

    /// The table holds every unfinished position with up to this many seeds in play.
    #[inline]
    pub fn seeds(&self) -> i32 {
        self.seeds as i32
    }

    /// The positions that the table would hold with one more seed, if they fit.
    pub fn next_size(&self) -> Option<u64> {
        self.sizes.get(self.seeds + 1).copied()
    }

    /// The share of an unfinished position within the table. Stores are ignored.
    #[inline(always)]
    pub fn cell(&self, board: Board) -> &AtomicU8 {
        &self.shares[self.locate(board, true).0]
    }

    /// The index of a position in [`Self::cells`], and how far it moves for each step in the rank
    /// of the mover's row, if `own`, or else of the other row.
    #[inline(always)]
    pub fn locate(&self, board: Board, own: bool) -> (usize, isize) {
        let block =
            self.blocks[usize::from(board.own.in_play())][usize::from(board.other.in_play())];
        let offset = u64::from(block.own) * self.ranks.of(board.own)
            + u64::from(block.other) * self.ranks.of(board.other);
        (
            block.base.wrapping_add(offset) as usize,
            if own { block.own } else { block.other } as isize,
        )
    }

    #[inline]
    pub fn cells(&self) -> &[AtomicU8] {
        &self.shares
    }

    /// Takes in the next level, whose cells have all been filled.
    pub fn extend(&mut self) {
        (self.seeds, self.finished) = (self.seeds + 1, Self::unstarted());
    }
}
