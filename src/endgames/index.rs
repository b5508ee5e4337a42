//! A place for every position with few seeds in play. Stores are ignored.
//!
//! Positions are laid out by the seeds in play (a *level*), then by how they divide between the rows
//! (a *block*), then by rank. The two positions of a pair of rows, one for each mover, lie side by
//! side, which keeps a build in the cache.

use std::ops::RangeInclusive;

use super::Ranks;
use crate::board::{Board, Whose};

/// One more than the most seeds that an index can reach.
pub const LEVELS: usize = 64;

/// A position lies at `base + own * own_rank + other * other_rank`; `base` may have wrapped.
#[derive(Clone, Copy, Default)]
struct Block {
    base: u64,
    own: u32,
    other: u32,
}

/// The places of positions that differ only in the rank of one row.
#[derive(Clone, Copy)]
pub struct Series {
    first: usize,
    stride: isize,
}

impl Series {
    /// The place of the position whose row ranks this far above the first one's.
    #[inline(always)]
    pub fn at(self, ranks: isize) -> usize {
        self.first.wrapping_add_signed(ranks * self.stride)
    }
}

pub struct Index {
    pub ranks: Ranks,
    /// By the seeds of the mover's row, then of the other.
    blocks: Vec<[Block; LEVELS]>,
    /// The fewest seeds in a row of an unfinished position.
    fewest: usize,
    /// The positions up to each level.
    sizes: Vec<u64>,
}

impl Index {
    /// As many levels as fit in `most` positions, whose rows hold at least `fewest` seeds.
    pub fn new(pits: usize, fewest: usize, most: u64) -> Self {
        let ranks = Ranks::new(pits);
        let (mut blocks, mut sizes) = (vec![[Block::default(); LEVELS]; LEVELS], vec![0u64]);
        for level in 1..LEVELS {
            let mut size = sizes[level - 1];
            for (few, many) in (fewest..=level / 2).map(|few| (few, level - few)) {
                let step = if few == many { 1 } else { 2 };
                let stride = step * ranks.count(few);
                let base = size.wrapping_sub(stride * ranks.first(many) + step * ranks.first(few));
                let (own, other) = (stride as u32, step as u32);
                blocks[few][many] = Block { base: base.wrapping_add(1), own: other, other: own };
                blocks[many][few] = Block { base, own, other };
                size += stride * ranks.count(many);
            }
            if size > most {
                break;
            }
            sizes.push(size);
        }
        Self { ranks, blocks, fewest, sizes }
    }

    /// A level's blocks, by the seeds in the row that has no more than the other.
    pub fn blocks(&self, level: usize) -> RangeInclusive<usize> {
        self.fewest..=level / 2
    }

    /// The positions of all its levels.
    pub fn len(&self) -> u64 {
        self.sizes[self.sizes.len() - 1]
    }

    /// The positions with up to `seeds` in play, if the index reaches so far.
    pub fn len_up_to(&self, seeds: usize) -> Option<u64> {
        self.sizes.get(seeds).copied()
    }

    /// The place of an unfinished position.
    #[inline(always)]
    pub fn of(&self, board: Board) -> usize {
        self.series(board, Whose::Own).first
    }

    /// The series that starts at `first`, in which the row `varied` changes.
    #[inline(always)]
    pub fn series(&self, first: Board, varied: Whose) -> Series {
        let Board { own, other } = first;
        let block = self.blocks[usize::from(own.in_play())][usize::from(other.in_play())];
        let offset = u64::from(block.own) * self.ranks.of(own)
            + u64::from(block.other) * self.ranks.of(other);
        let stride = match varied {
            Whose::Own => block.own,
            Whose::Other => block.other,
        };
        Series { first: block.base.wrapping_add(offset) as usize, stride: stride as isize }
    }
}
