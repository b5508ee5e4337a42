//! A place for every position with few seeds in play. Stores are ignored.
//!
//! Positions are laid out by the seeds in play (a *level*), then by how they divide between the rows
//! (a *block*), then by rank. A block is every pair of an *outer* row and an *inner* one, which has
//! no more seeds. The two positions of a pair, one for each mover, lie side by side, which keeps a
//! build in the cache. A level has one or more *planes* in a row, each with a byte for each position.

use std::ops::{Range, RangeInclusive};

use super::Ranks;
use crate::board::{Board, Row, Whose};
use crate::rules::{Rules, Variant};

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
#[derive(Clone, Copy, Default)]
pub struct Series {
    pub first: usize,
    /// The distance from each place to the next.
    pub stride: isize,
}

impl Series {
    /// The place of the position whose row ranks this far above the first one's.
    #[inline(always)]
    pub fn at(self, ranks: isize) -> usize {
        self.first.wrapping_add_signed(ranks * self.stride)
    }

    /// The series that runs the same way from another `first` place in the block.
    #[inline(always)]
    pub fn moved_to(self, first: usize) -> Self {
        Self { first, ..self }
    }
}

pub struct Index {
    pub ranks: Ranks,
    /// By the seeds of the mover's row, then of the other.
    blocks: Vec<[Block; LEVELS]>,
    /// The fewest seeds in a row of an unfinished position.
    fewest: usize,
    planes: u64,
    /// The positions up to each level.
    sizes: Vec<u64>,
}

impl Index {
    /// Every level. Only those that fit in memory have true places.
    pub fn new(rules: Rules) -> Self {
        let one_bare_row = Board { own: Row::even(1, 1), other: Row::EMPTY };
        let (fewest, planes) = match rules.variant() {
            Variant::Kalah(_) => (rules.ending(one_bare_row).is_some().into(), 1),
            Variant::Oware(_) => (0, 2),
        };
        let (ranks, blocks) = (Ranks::new(rules.pits()), vec![[Block::default(); LEVELS]; LEVELS]);
        let mut index = Self { ranks, blocks, fewest, planes, sizes: vec![0] };
        (1..LEVELS).for_each(|level| index.add(level));
        index
    }

    fn add(&mut self, level: usize) {
        let (start, mut size) = (self.bytes_up_to(level - 1), 0);
        for (few, many) in self.blocks(level).map(|few| (few, level - few)) {
            let (step, stride) = (if few == many { 1 } else { 2 }, self.stride(few, many));
            let skipped = stride * self.ranks.first(many) + step * self.ranks.first(few);
            let base = (start + size).wrapping_sub(skipped);
            let (own, other) = (stride as u32, step as u32);
            self.blocks[few][many] = Block { base: base.wrapping_add(1), own: other, other: own };
            self.blocks[many][few] = Block { base, own, other };
            size += stride * self.ranks.count(many);
        }
        self.sizes.push(self.sizes[level - 1] + size);
    }

    /// The positions of one outer row of `many` seeds, against inner rows of `few`.
    pub fn stride(&self, few: usize, many: usize) -> u64 {
        self.ranks.count(few) * if few == many { 1 } else { 2 }
    }

    /// A level's blocks, by the seeds in the row that has no more than the other.
    pub fn blocks(&self, level: usize) -> RangeInclusive<usize> {
        self.fewest..=level / 2
    }

    /// The positions with up to `seeds` in play.
    #[inline]
    pub fn len_up_to(&self, seeds: usize) -> u64 {
        self.sizes[seeds]
    }

    /// The positions of a level, which is also the distance between its planes.
    #[inline]
    pub fn len_of(&self, level: usize) -> usize {
        (self.sizes[level] - self.sizes[level - 1]) as usize
    }

    pub fn bytes_up_to(&self, seeds: usize) -> u64 {
        self.planes * self.sizes[seeds]
    }

    /// Where a level's planes lie.
    pub fn extent(&self, level: usize) -> Range<u64> {
        self.bytes_up_to(level - 1)..self.bytes_up_to(level)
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

/// The way back from the places of one level to its boards.
pub struct Boards {
    blocks: Vec<Pairs>,
}

/// A block's rows, by rank.
struct Pairs {
    /// Its first place, counted from the level's.
    start: usize,
    stride: usize,
    outer: Vec<Row>,
    inner: Vec<Row>,
}

impl Boards {
    pub fn new(index: &Index, level: usize) -> Self {
        let mut end = 0;
        let pairs = |few| {
            let (outer, inner) = (index.ranks.rows(level - few), index.ranks.rows(few));
            let (start, stride) = (end, index.stride(few, level - few) as usize);
            end += stride * outer.len();
            Pairs { start, stride, outer, inner }
        };
        Self { blocks: index.blocks(level).map(pairs).collect() }
    }

    /// A function from places to boards. The places count from the level's first, and must rise.
    #[inline(always)]
    pub fn reader(&self) -> impl FnMut(usize) -> Board {
        let (mut pairs, mut own, mut run) = (&self.blocks[0], Row::EMPTY, 0..0);
        #[inline(always)]
        move |place| {
            if place >= run.end {
                pairs = &self.blocks[self.blocks.partition_point(|block| block.start <= place) - 1];
                let outer = (place - pairs.start) / pairs.stride;
                let start = pairs.start + outer * pairs.stride;
                (own, run) = (pairs.outer[outer], start..start + pairs.stride);
            }
            let (at, is_paired) =
                (place - run.start, usize::from(pairs.stride > pairs.inner.len()));
            Board { own, other: pairs.inner[at >> is_paired] }.flipped_unless(at & is_paired == 0)
        }
    }
}
