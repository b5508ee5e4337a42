//! Builds Kalah's endgames. A position's byte is its *share*: how many of the seeds in play the
//! mover gets.
//!
//! A move that stores a seed leads to a level that is already built, so those are done first, in
//! [`tiles`]. Any other is [`quiet`]: it keeps both totals and lowers the rank of the mover's row. So
//! the outer rows are finished in order of rank, each first as the mover against every inner row, and
//! then as their opponent. Both happen a band of outer rows at a time, while it is in the cache.

mod groups;

mod quiet;
mod tiles;

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use quiet::Quiet;
use tiles::{LANES, MOVERS, Movers};

use super::index::{Index, LEVELS};
use super::storage::Bytes;
use crate::board::{Board, Row};
use crate::error::Result;
use crate::rules::kalah::Kalah;
use crate::rules::swept;
use crate::runtime::{Counter, Limits, run_on_threads};

/// The building of the positions with one number of seeds in play.
pub struct Level {
    kalah: Kalah,
    seeds: usize,
    /// The steps finished in each block, by the seeds of its inner rows.
    finished: [AtomicUsize; LEVELS],
}

impl Level {
    pub fn new(kalah: Kalah, seeds: usize) -> Self {
        Self { kalah, seeds, finished: [const { AtomicUsize::new(0) }; LEVELS] }
    }

    /// Fills what is left of this level, once all below it are filled. A block takes one thread.
    pub fn build(
        &self,
        index: &Index,
        shares: Bytes,
        limits: Limits,
        done: &Counter,
    ) -> Result<()> {
        let (builder, next) = (Builder { kalah: self.kalah, index, shares }, AtomicUsize::new(0));
        // The evenest split is the largest block. It goes first, so that the threads end together.
        let blocks: Vec<_> = index.blocks(self.seeds).rev().collect();
        run_on_threads(limits.for_tasks(blocks.len()), || {
            while let Some(&few) = blocks.get(next.fetch_add(1, Relaxed))
                && limits.check().is_ok()
            {
                self.fill(builder, few, limits, done);
            }
        });
        Ok(limits.check()?)
    }

    /// Takes the steps that a block still lacks, for as long as the limits allow.
    fn fill(&self, builder: Builder, few: usize, limits: Limits, done: &Counter) {
        let (many, finished) = (self.seeds - few, &self.finished[few]);
        let (outer, inner) =
            (&builder.index.ranks.rows(many)[..], &builder.index.ranks.rows(few)[..]);
        let relay = self.kalah.options().relay;
        // In an even block the inner rows are the outer ones, so all its tiles come first.
        let bands = outer.chunks(if few < many { MOVERS } else { outer.len() });
        let steps = bands.flat_map(|band| {
            let sides =
                [(band, inner), (inner, band)].into_iter().take(1 + usize::from(few < many));
            let tiles = sides.filter(|_| !relay).flat_map(move |(movers, opponents)| {
                movers.chunks(MOVERS).flat_map(move |movers| {
                    opponents.chunks(LANES).map(move |opponents| Step::Tile { movers, opponents })
                })
            });
            tiles.chain(band.iter().copied().map(Step::Finish))
        });
        let (mut grouped, mut quiet) = (HashMap::new(), None);
        for step in steps.skip(finished.load(Relaxed)).take_while(|_| limits.check().is_ok()) {
            match step {
                Step::Tile { movers, opponents } => {
                    let movers =
                        grouped.entry(movers[0]).or_insert_with(|| Movers::new(builder, movers));
                    builder.fill_tile(movers, opponents);
                }
                Step::Finish(outer) => {
                    // An outer row's groups are not needed again.
                    grouped.remove(&outer);
                    if relay {
                        builder.fill_move_by_move(outer, inner);
                    } else {
                        quiet.get_or_insert_with(|| Quiet::new(builder, inner)).fill(outer);
                    }
                    done.add(builder.index.stride(few, many));
                }
            }
            finished.fetch_add(1, Relaxed);
        }
    }
}

/// A piece of a block's work, which takes a millisecond or two at most.
enum Step<'a> {
    Tile {
        movers: &'a [Row],
        opponents: &'a [Row],
    },
    /// The positions of an outer row.
    Finish(Row),
}

/// The endgames as far as they are built.
#[derive(Clone, Copy)]
struct Builder<'a> {
    kalah: Kalah,
    index: &'a Index,
    shares: Bytes<'a>,
}

impl Builder<'_> {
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
