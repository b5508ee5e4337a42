//! Builds a level of Kalah's tablebase. A position's byte is its *share*: how many of the seeds in
//! play the mover gets. No position can repeat, so one pass in the right order is enough.
//!
//! - A move that stores a seed leads to a lower level, which is finished. These moves are evaluated
//!   first, in [`tiles`].
//! - Any other move is [`quiet`]: it keeps each row's total, and lowers the rank of the mover's
//!   row. So a block's outer rows are finished in order of rank, each first as the mover against
//!   every inner row, and then as their opponent.
//!
//! Both steps are done for one band of consecutive outer rows at a time, while that band is in the
//! processor's cache. [`super::index`] explains blocks, and outer and inner rows.

mod groups;

mod quiet;
mod tiles;

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use quiet::QuietMoves;
use tiles::{LANES, MOVERS};

use super::index::{Index, LEVELS};
use super::storage::Bytes;
use crate::board::Row;
use crate::error::Result;
use crate::rules::kalah::Kalah;
use crate::runtime::{Counter, Limits, parallel_for};

/// The builder of one level. It keeps its progress, so that a stopped build can resume.
pub struct Level {
    kalah: Kalah,
    seeds: usize,
    /// How many [`Step`]s of each block are finished, indexed by the seeds in its inner rows.
    finished: [AtomicUsize; LEVELS],
}

impl Level {
    pub fn new(kalah: Kalah, seeds: usize) -> Self {
        Self { kalah, seeds, finished: [const { AtomicUsize::new(0) }; LEVELS] }
    }

    /// Builds the rest of this level, a whole block per thread. All lower levels must be finished.
    pub fn build(
        &self,
        index: &Index,
        shares: Bytes,
        limits: Limits,
        done: &Counter,
    ) -> Result<()> {
        let builder = Builder { kalah: self.kalah, index, shares };
        // The most even split is the largest block. It goes first, so that the threads finish at
        // about the same time.
        let blocks: Vec<_> = index.blocks(self.seeds).rev().collect();
        parallel_for(blocks.len() as u64, limits, |at| {
            self.fill_block(builder, blocks[at as usize], limits, done);
            Ok(limits.check()?)
        })
    }

    /// Runs a block's remaining steps, for as long as the limits allow.
    fn fill_block(&self, builder: Builder, inner_seeds: usize, limits: Limits, done: &Counter) {
        let (outer_seeds, finished) = (self.seeds - inner_seeds, &self.finished[inner_seeds]);
        let (outer, inner) = (
            &builder.index.ranks.rows(outer_seeds)[..],
            &builder.index.ranks.rows(inner_seeds)[..],
        );
        // With an even split the inner rows are also the outer ones, so the block is a single band.
        let bands = outer.chunks(if inner_seeds < outer_seeds { MOVERS } else { outer.len() });
        let steps = bands.flat_map(|band| {
            let sides = [(band, inner), (inner, band)]
                .into_iter()
                .take(1 + usize::from(inner_seeds < outer_seeds));
            let tiles = sides.flat_map(move |(movers, opponents)| {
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
                    let groups =
                        grouped.entry(movers[0]).or_insert_with(|| builder.first_groups(movers));
                    builder.fill_tile(movers, groups, opponents);
                }
                Step::Finish(outer) => {
                    // An outer row's groups are not needed again.
                    grouped.remove(&outer);
                    quiet.get_or_insert_with(|| QuietMoves::new(builder, inner)).fill(outer);
                    done.add(builder.index.stride(inner_seeds, outer_seeds));
                }
            }
            finished.fetch_add(1, Relaxed);
        }
    }
}

/// A piece of a block's work, which takes a millisecond or two at most.
enum Step<'a> {
    /// Evaluates the moves that store seeds.
    Tile { movers: &'a [Row], opponents: &'a [Row] },
    /// Finishes the positions of an outer row.
    Finish(Row),
}

/// What every step needs: the rules, and the tablebase as far as it is built.
#[derive(Clone, Copy)]
struct Builder<'a> {
    kalah: Kalah,
    index: &'a Index,
    shares: Bytes<'a>,
}
