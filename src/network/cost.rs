//! The cost network, for the Kalah solver's move ordering. It predicts whether a null-window test
//! will succeed, and how many nodes it will take to find out.
//!
//! Besides the pits there are three inputs: the threshold, the seeds in play beyond the threshold,
//! and the seeds that must leave play to reach the tablebase, which also select the output bucket.

use super::{BUCKET_ROWS, Inputs, Network, PIT_ROWS, PITS, UNIT};
use crate::board::Board;

/// The number of active inputs.
pub const INPUTS: usize = 2 * PITS + 3;

const ROWS_PER_EXTRA_INPUT: usize = 56;
const SEEDS_PER_BUCKET: usize = 4;

/// A network that predicts null-window tests.
pub type CostNetwork = Network<128, { PIT_ROWS + 3 * ROWS_PER_EXTRA_INPUT + BUCKET_ROWS }>;

/// A null-window test as the network sees it: does the mover get at least `threshold` of the seeds
/// in play?
#[derive(Clone, Copy)]
pub struct Features {
    /// An unfinished position with more seeds in play than the tablebase holds.
    pub board: Board,
    /// The share to reach, from 1 to the seeds in play.
    pub threshold: i32,
    /// The most seeds in play that the tablebase holds.
    pub tablebase_seeds: i32,
}

impl Features {
    #[inline(always)]
    pub fn inputs(self) -> Inputs<INPUTS> {
        let seeds = i32::from(self.board.in_play());
        let spare = (seeds - self.threshold) as usize;
        let above_tablebase = (seeds - self.tablebase_seeds - 1) as usize;
        let extra = [self.threshold as usize, spare, above_tablebase];
        Inputs::new(self.board, &extra, ROWS_PER_EXTRA_INPUT, above_tablebase / SEEDS_PER_BUCKET)
    }
}

/// The prediction for a test. Both fields are base-2 logarithms, in [`UNIT`]s.
#[derive(Clone, Copy)]
pub struct Prediction {
    /// The nodes that the test takes, whether it succeeds or fails, if nothing transposes.
    pub cost: i32,
    /// The odds that the mover reaches the threshold.
    pub odds: i32,
}

impl Prediction {
    /// A child's prediction, with the odds that the move to it causes a cutoff. Unless the move is
    /// a replay, the parent succeeds when the child fails.
    pub fn for_parent(self, is_replay: bool) -> Self {
        if is_replay { self } else { Self { odds: -self.odds, ..self } }
    }

    /// The chance of success to within 0.03, where [`UNIT`] is certainty.
    pub fn chance(self) -> i32 {
        let closeness = (6 * UNIT - self.odds.abs()).max(0);
        let smaller_chance = closeness * closeness / (72 * UNIT);
        if self.odds < 0 { smaller_chance } else { UNIT - smaller_chance }
    }
}

impl CostNetwork {
    pub fn predict(&self, features: Features) -> Prediction {
        let [cost, odds] = self.forward(move || features.inputs());
        Prediction { cost, odds }
    }
}
