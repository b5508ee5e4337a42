//! Builds Kalah's endgames. A position's byte is its *share*: how many of the seeds in play the
//! mover gets.
//!
//! A move that stores a seed leads to a level that is already built. Any other keeps both totals
//! and lowers the rank of the mover's row. So the outer rows are taken in order of rank, each first
//! as the mover against every inner row, and then as their opponent.

mod groups;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use groups::Filler;

use super::index::{Index, LEVELS};
use super::storage::Bytes;
use crate::board::{Board, Row};
use crate::error::Result;
use crate::rules::kalah::Kalah;
use crate::rules::swept;
use crate::runtime::{Limits, Tally, fan_out};

/// The building of the positions with one number of seeds in play.
pub struct Level {
    kalah: Kalah,
    seeds: usize,
    /// The outer rows finished in each block, by the seeds of its inner rows.
    finished: [AtomicUsize; LEVELS],
}

impl Level {
    pub fn new(kalah: Kalah, seeds: usize) -> Self {
        Self { kalah, seeds, finished: [const { AtomicUsize::new(0) }; LEVELS] }
    }

    /// Fills what is left of this level, once all below it are filled. A block takes one thread.
    pub fn build(&self, index: &Index, shares: Bytes, limits: Limits, done: &Tally) -> Result<()> {
        let (known, next) = (Known { kalah: self.kalah, index, shares }, AtomicUsize::new(0));
        // The evenest split is the largest block. It goes first, so that the threads end together.
        let blocks: Vec<_> = index.blocks(self.seeds).rev().collect();
        fan_out(limits.threads().min(blocks.len()), || {
            while let Some(&few) = blocks.get(next.fetch_add(1, Relaxed))
                && limits.check().is_ok()
            {
                let inner = index.ranks.rows(few);
                if self.kalah.options().relay {
                    self.fill(few, index, limits, done, |outer| {
                        known.fill_move_by_move(outer, &inner)
                    });
                } else {
                    let mut filler = Filler::new(known, inner);
                    self.fill(few, index, limits, done, |outer| filler.fill(outer));
                }
            }
        });
        Ok(limits.check()?)
    }

    /// Calls `fill` for each outer row that a block still lacks, for as long as the limits allow.
    fn fill(
        &self,
        few: usize,
        index: &Index,
        limits: Limits,
        done: &Tally,
        mut fill: impl FnMut(Row),
    ) {
        let (outer_rows, finished) = (index.ranks.rows(self.seeds - few), &self.finished[few]);
        let positions = index.stride(few, self.seeds - few);
        for &outer in &outer_rows[finished.load(Relaxed)..] {
            if limits.check().is_err() {
                return;
            }
            fill(outer);
            finished.fetch_add(1, Relaxed);
            done.add(positions);
        }
    }
}

/// The endgames as far as they are built.
#[derive(Clone, Copy)]
struct Known<'a> {
    kalah: Kalah,
    index: &'a Index,
    shares: Bytes<'a>,
}

impl Known<'_> {
    /// Fills the positions of `outer` under any rules, once those of every lower rank are filled.
    fn fill_move_by_move(self, outer: Row, inner: &[Row]) {
        let as_mover = inner.iter().map(|&other| Board { own: outer, other });
        for board in as_mover.clone().chain(as_mover.map(Board::flipped)) {
            let best = self.kalah.legal(board).map(|pit| self.share_after(board, pit)).max();
            self.shares.set(self.index.of(board), best.unwrap_or(0));
        }
    }

    /// The mover's share if it plays `pit`.
    fn share_after(self, board: Board, pit: usize) -> u8 {
        let ply = self.kalah.play(board, pit);
        if self.kalah.is_over(ply.next()) {
            return swept(ply.board).own.store();
        }
        let share = self.shares.get(self.index.of(ply.next()));
        if ply.replay { ply.board.own.store() + share } else { ply.board.total() - share }
    }
}
