//! What the mover will gain from the seeds in play. Beside the pits, their number is an input, and
//! chooses the head.

use super::{HEAD_ROWS, Inputs, Network, PIT_ROWS, PITS};
use crate::board::Board;

/// The rows that are summed.
pub const INPUTS: usize = 2 * PITS + 1;

const TOTALS: usize = 80;
const SEEDS_PER_HEAD: usize = 7;

/// A network that guesses values.
pub type ValueNetwork = Network<128, { PIT_ROWS + TOTALS + HEAD_ROWS }>;

/// The network for Oware.
pub static OWARE: ValueNetwork = Network::from_bytes(include_bytes!("oware.bin"));

/// The network for Kalah.
pub static KALAH: ValueNetwork = Network::from_bytes(include_bytes!("kalah.bin"));

/// The rows that a board chooses.
#[inline(always)]
pub fn inputs(board: Board) -> Inputs<INPUTS> {
    let seeds = usize::from(board.in_play());
    Inputs::new(board, &[seeds], TOTALS, seeds / SEEDS_PER_HEAD)
}

impl ValueNetwork {
    /// The mover's likely gain on its opponent from here on, in [`super::UNIT`]s.
    #[inline]
    pub fn evaluate(&self, board: Board) -> i32 {
        let [gain] = self.guesses(move || inputs(board));
        gain
    }
}
