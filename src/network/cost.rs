//! Whether the mover of a game of Kalah gets so many seeds, and what it costs to find out.
//!
//! Beside the pits, the inputs are the seeds that it needs, those that it can spare, and those that
//! must leave play before the endgames are reached. The last also choose the head.

use super::{HEAD_ROWS, Inputs, Network, PIT_ROWS, PITS};
use crate::board::Board;
use crate::rules::kalah::{Capture, Kalah};

/// The rows that are summed.
pub const INPUTS: usize = 2 * PITS + 3;

const AMOUNTS: usize = 56;
const SEEDS_PER_HEAD: usize = 4;

/// A network that forecasts proofs.
pub type CostNetwork = Network<64, { PIT_ROWS + 3 * AMOUNTS + HEAD_ROWS }>;

/// The network for standard capture.
pub static STANDARD: CostNetwork = Network::from_bytes(include_bytes!("proofs-standard.bin"));

/// The network for empty capture.
pub static EMPTY: CostNetwork = Network::from_bytes(include_bytes!("proofs-empty.bin"));

/// That the mover gets at least `need` of the seeds in play.
#[derive(Clone, Copy)]
pub struct Features {
    /// An unfinished position, beyond the endgames.
    pub board: Board,
    /// From 1 to the seeds in play.
    pub threshold: i32,
    /// The most seeds in the endgames.
    pub tablebase_seeds: i32,
}

impl Features {
    /// The rows that it chooses.
    #[inline(always)]
    pub fn inputs(self) -> Inputs<INPUTS> {
        let seeds = i32::from(self.board.in_play());
        let (spare, beyond) =
            ((seeds - self.threshold) as usize, (seeds - self.tablebase_seeds - 1) as usize);
        let more = [self.threshold as usize, spare, beyond];
        Inputs::new(self.board, &more, AMOUNTS, beyond / SEEDS_PER_HEAD)
    }
}

/// What to expect of a [`Features`]. Both are logarithms to base 2, in [`super::UNIT`]s.
#[derive(Clone, Copy)]
pub struct Prediction {
    /// The nodes that it takes to prove or refute, if no position recurs.
    pub cost: i32,
    /// The odds that it holds.
    pub odds: i32,
}

impl CostNetwork {
    /// The network that was trained for these very rules, if one was.
    pub fn of(kalah: Kalah) -> Option<&'static Self> {
        match kalah.options().capture {
            _ if kalah.pits() != PITS || !kalah.is_plain() => None,
            Capture::Standard => Some(&STANDARD),
            Capture::Empty => Some(&EMPTY),
            Capture::None => None,
        }
    }

    /// Its forecast for a claim.
    #[inline]
    pub fn predict(&self, claim: Features) -> Prediction {
        let [cost, odds] = self.guesses(move || claim.inputs());
        Prediction { cost, odds }
    }
}
