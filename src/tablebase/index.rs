//! The tablebase's index: a byte offset for each position with few seeds in play, ignoring stores.
//!
//! - A *level* holds the positions with one number of seeds in play. It takes one *plane* for Kalah
//!   and two consecutive ones for Oware. A plane has a byte for each position.
//! - A *block* is the part of a level with one split of the seeds between the rows, such as 7 and
//!   3. The row with more seeds is the *outer* row, and the other is the *inner* row. They may have
//!   equally many.
//! - A block is sorted by the outer row's rank, then by the inner row's. The two positions of a
//!   pair of rows, one for each mover, are adjacent, which keeps a build in the processor's cache.

use std::ops::{Range, RangeInclusive};

use super::Ranks;
use crate::board::{Board, Row, Whose};
use crate::rules::{Rules, Variant};

/// One more than the most seeds that an index can reach.
pub const LEVELS: usize = 64;

/// An offset is `base + own_stride * own_rank + other_stride * other_rank`, in wrapping arithmetic.
#[derive(Clone, Copy, Default)]
struct Block {
    base: u64,
    own_stride: u32,
    other_stride: u32,
}

/// The evenly spaced offsets of positions that differ only in the rank of one row.
#[derive(Clone, Copy, Default)]
pub struct Series {
    pub first: usize,
    /// The distance from each offset to the next.
    pub stride: isize,
}

impl Series {
    /// The offset of the position whose varied row is `ranks` above that of the first position.
    pub fn at(self, ranks: isize) -> usize {
        self.first.wrapping_add_signed(ranks * self.stride)
    }

    /// The series with the same stride that starts at another offset in the block.
    pub fn moved_to(self, first: usize) -> Self {
        Self { first, ..self }
    }
}

pub struct Index {
    pub ranks: Ranks,
    /// Indexed by the seeds in the mover's row, then by those in the other row.
    blocks: Vec<[Block; LEVELS]>,
    /// The fewest seeds in a row of an unfinished position.
    min_row_seeds: usize,
    planes: u64,
    /// The number of positions up to and including each level.
    sizes: Vec<u64>,
}

impl Index {
    /// An index of every level. Offsets are valid only in levels small enough to fit in memory.
    pub fn new(rules: Rules) -> Self {
        let one_bare_row = Board { own: Row::even(1, 1), other: Row::EMPTY };
        let (min_row_seeds, planes) = match rules.variant() {
            Variant::Kalah(_) => (rules.ending(one_bare_row).is_some().into(), 1),
            Variant::Oware(_) => (0, 2),
        };
        let (ranks, blocks) = (Ranks::new(rules.pits()), vec![[Block::default(); LEVELS]; LEVELS]);
        let mut index = Self { ranks, blocks, min_row_seeds, planes, sizes: vec![0] };
        (1..LEVELS).for_each(|level| index.add_level(level));
        index
    }

    fn add_level(&mut self, level: usize) {
        let (start, mut size) = (self.bytes_up_to(level - 1), 0);
        for (inner_seeds, outer_seeds) in
            self.blocks(level).map(|inner_seeds| (inner_seeds, level - inner_seeds))
        {
            let (step, stride) = (
                if inner_seeds == outer_seeds { 1 } else { 2 },
                self.stride(inner_seeds, outer_seeds),
            );
            let skipped =
                stride * self.ranks.first(outer_seeds) + step * self.ranks.first(inner_seeds);
            let base = (start + size).wrapping_sub(skipped);
            let (outer, inner) = (stride as u32, step as u32);
            self.blocks[inner_seeds][outer_seeds] =
                Block { base: base.wrapping_add(1), own_stride: inner, other_stride: outer };
            self.blocks[outer_seeds][inner_seeds] =
                Block { base, own_stride: outer, other_stride: inner };
            size += stride * self.ranks.count(outer_seeds);
        }
        self.sizes.push(self.sizes[level - 1] + size);
    }

    /// The number of positions that each outer row has in a block.
    pub fn stride(&self, inner_seeds: usize, outer_seeds: usize) -> u64 {
        self.ranks.count(inner_seeds) * if inner_seeds == outer_seeds { 1 } else { 2 }
    }

    /// A level's blocks, each identified by the seeds in its inner rows.
    pub fn blocks(&self, level: usize) -> RangeInclusive<usize> {
        self.min_row_seeds..=level / 2
    }

    /// The number of positions with up to `seeds` in play.
    pub fn len_up_to(&self, seeds: usize) -> u64 {
        self.sizes[seeds]
    }

    /// The number of positions in a level, which is also the distance between its planes.
    pub fn len_of(&self, level: usize) -> usize {
        (self.sizes[level] - self.sizes[level - 1]) as usize
    }

    pub fn bytes_up_to(&self, seeds: usize) -> u64 {
        self.planes * self.sizes[seeds]
    }

    /// The offsets of all the planes of a level.
    pub fn extent(&self, level: usize) -> Range<u64> {
        self.bytes_up_to(level - 1)..self.bytes_up_to(level)
    }

    /// The offset of an unfinished position, in the first plane of its level.
    #[inline(always)]
    pub fn of(&self, board: Board) -> usize {
        self.series(board, Whose::Own).first
    }

    /// The series that starts at `first`, in which the row `varied` changes.
    #[inline(always)]
    pub fn series(&self, first: Board, varied: Whose) -> Series {
        let Board { own, other } = first;
        let block = self.blocks[usize::from(own.in_play())][usize::from(other.in_play())];
        let in_block = u64::from(block.own_stride) * self.ranks.of(own)
            + u64::from(block.other_stride) * self.ranks.of(other);
        let stride = match varied {
            Whose::Own => block.own_stride,
            Whose::Other => block.other_stride,
        };
        Series { first: block.base.wrapping_add(in_block) as usize, stride: stride as isize }
    }
}

/// Unranking: maps the offsets of one level back to boards.
pub struct InverseIndex {
    blocks: Vec<BlockRows>,
}

/// A block's rows, by rank.
struct BlockRows {
    /// The block's offset from the start of its level.
    start: usize,
    stride: usize,
    outer: Vec<Row>,
    inner: Vec<Row>,
}

impl InverseIndex {
    pub fn new(index: &Index, level: usize) -> Self {
        let mut end = 0;
        let rows = |inner_seeds| {
            let (outer, inner) =
                (index.ranks.rows(level - inner_seeds), index.ranks.rows(inner_seeds));
            let (start, stride) = (end, index.stride(inner_seeds, level - inner_seeds) as usize);
            end += stride * outer.len();
            BlockRows { start, stride, outer, inner }
        };
        Self { blocks: index.blocks(level).map(rows).collect() }
    }

    /// A function from offsets to boards. The offsets count from the start of the level, and must
    /// be given in increasing order.
    #[inline(always)]
    pub fn reader(&self) -> impl FnMut(usize) -> Board {
        let (mut rows, mut own, mut run) = (&self.blocks[0], Row::EMPTY, 0..0);
        #[inline(always)]
        move |offset| {
            if offset >= run.end {
                rows = &self.blocks[self.blocks.partition_point(|block| block.start <= offset) - 1];
                let outer = (offset - rows.start) / rows.stride;
                let start = rows.start + outer * rows.stride;
                (own, run) = (rows.outer[outer], start..start + rows.stride);
            }
            let (at, is_paired) = (offset - run.start, usize::from(rows.stride > rows.inner.len()));
            Board { own, other: rows.inner[at >> is_paired] }.flipped_unless(at & is_paired == 0)
        }
    }
}
