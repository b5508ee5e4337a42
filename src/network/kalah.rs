//! Kalah's value network, for the search's static evaluation. It estimates what the mover will gain
//! from the seeds in play.
//!
//! Besides the pits, the number of seeds in play is an input. It also selects the output bucket.

use super::{BUCKET_ROWS, Inputs, Network, PIT_ROWS, PITS};
use crate::board::Board;

/// The number of active inputs.
pub const INPUTS: usize = 2 * PITS + 1;

const ROWS_PER_EXTRA_INPUT: usize = 80;
const SEEDS_PER_BUCKET: usize = 7;

pub type KalahNetwork = Network<128, { PIT_ROWS + ROWS_PER_EXTRA_INPUT + BUCKET_ROWS }>;

pub fn inputs(board: Board) -> Inputs<INPUTS> {
    let seeds = usize::from(board.in_play());
    Inputs::new(board, &[seeds], ROWS_PER_EXTRA_INPUT, seeds / SEEDS_PER_BUCKET)
}

impl KalahNetwork {
    /// The mover's likely gain on its opponent from here on, in [`super::UNIT`]s.
    pub fn evaluate(&self, board: Board) -> i32 {
        let [gain] = self.forward(move || inputs(board));
        gain
    }
}
