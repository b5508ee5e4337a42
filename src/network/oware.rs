//! Oware's value network, for the search's static evaluation. It estimates what the mover will gain
//! from the seeds in play, and how far off that estimate is likely to be.
//!
//! Its input layer differs from that of a plain [`Network`] in three ways:
//!
//! - A pit's input includes the count in the opponent's pit where its last seed would land, which
//!   shows captures. Each triple, the first or last three pits of a side, is an input too.
//! - Its weights are bytes, so a row of weights holds twice as many in the same space.
//! - The two halves of its accumulator are multiplied together, unit by unit.
//!
//! A file of weights is the input layer's rows as `i8`, and then the buckets as in a [`Network`].

use super::{BUCKET_ROWS, BUCKETS, HIDDEN, Inputs, MAX_WEIGHT, Network, PITS, ROWS_PER_PIT, dense};
use crate::board::Board;

/// The number of active inputs: the pits, the triples and the seeds in play.
pub const INPUTS: usize = 2 * PITS + TRIPLES + 1;
/// The units of the input layer's result. Its accumulator has twice as many.
pub const WIDTH: usize = 128;
/// The value at which the accumulator is clipped. Its square is at most [`MAX_WEIGHT`].
pub const CLIP: i8 = MAX_WEIGHT.isqrt() as i8;
/// Each count of a pit has this many rows in succession, one for each count in the pit where its
/// last seed lands. Larger counts there share the last row.
pub const LANDING_COUNTS: usize = 4;
/// The rows for single pits, which come first.
pub const PIT_ROWS: usize = 2 * PITS * ROWS_PER_PIT * LANDING_COUNTS;
/// The rows for the seeds in play, which come last.
pub const SEED_ROWS: usize = 80;
/// The rows of the input layer.
pub const INPUT_ROWS: usize = PIT_ROWS + TRIPLES * ROWS_PER_TRIPLE + SEED_ROWS;

const TRIPLES: usize = 4;
/// A triple's input tells this many counts apart in each pit. Larger counts share the last one.
const TRIPLE_COUNTS: usize = 5;
const ROWS_PER_TRIPLE: usize = TRIPLE_COUNTS.pow(PITS as u32 / 2);
const SEEDS_PER_BUCKET: usize = 7;

pub static OWARE: OwareNetwork =
    OwareNetwork::from_bytes(include_bytes!("weights/oware-value.bin"));

/// The network's outputs, in [`super::UNIT`]s.
pub struct Estimate {
    /// The mover's likely gain on its opponent from here on.
    pub gain: i32,
    /// The expected absolute error of `gain`.
    pub error: i32,
}

#[derive(Clone)]
#[repr(align(64))]
pub struct InputRows(pub [[i8; 2 * WIDTH]; INPUT_ROWS]);

impl InputRows {
    /// The sum of some rows. It saturates, so their order matters.
    #[inline(always)]
    pub fn accumulator(&self, rows: [usize; INPUTS]) -> [i8; 2 * WIDTH] {
        let mut accumulator = [0_i8; 2 * WIDTH];
        for row in rows {
            for (unit, &weight) in accumulator.iter_mut().zip(&self.0[row]) {
                *unit = unit.saturating_add(weight);
            }
        }
        accumulator
    }
}

pub struct OwareNetwork {
    pub input_rows: InputRows,
    pub buckets: Network<WIDTH, BUCKET_ROWS>,
}

impl OwareNetwork {
    /// Reads the bytes of a file of weights.
    const fn from_bytes(bytes: &[u8]) -> Self {
        let (input_bytes, bucket_bytes) = bytes.split_at(2 * WIDTH * INPUT_ROWS);
        Self {
            input_rows: InputRows(bytemuck::must_cast(
                *input_bytes.first_chunk::<{ 2 * WIDTH * INPUT_ROWS }>().unwrap(),
            )),
            buckets: Network::from_bytes(bucket_bytes),
        }
    }

    /// The bytes of a file that holds these weights.
    pub fn to_bytes(&self) -> Vec<u8> {
        [bytemuck::bytes_of(&self.input_rows.0), &self.buckets.to_bytes()].concat()
    }

    pub fn evaluate(&self, board: Board) -> Estimate {
        let [gain, error] = dense::forward(
            #[inline(always)]
            move || self.input_layer(board),
        );
        Estimate { gain, error }
    }

    #[inline(always)]
    pub(super) fn input_layer(&self, board: Board) -> dense::Input<'_, WIDTH> {
        let Inputs { rows, bucket } = inputs(board);
        let accumulator = self.input_rows.accumulator(rows);
        let clipped = |unit: usize| i16::from(accumulator[unit].clamp(0, CLIP));
        let mut units = [0; WIDTH];
        for (at, unit) in units.iter_mut().enumerate() {
            *unit = clipped(at) * clipped(WIDTH + at);
        }
        dense::Input { units, bucket: self.buckets.bucket(bucket) }
    }
}

/// Where the last seed of a pit lands.
#[derive(Clone, Copy)]
struct Landing {
    /// The pit, from 0 to 11.
    pit: u8,
    /// The seeds that earlier laps leave there.
    laps: u8,
    /// The cap on the count in `pit`. It is 0 in the sower's own row, where nothing is captured.
    max_count: u8,
}

/// The landing for each pit, from 0 to 11, and each count in it. A lap skips the pit itself.
static LANDINGS: [[Landing; ROWS_PER_PIT]; 2 * PITS] = {
    const LAP: usize = 2 * PITS - 1;
    let mut landings = [[Landing { pit: 0, laps: 0, max_count: 0 }; ROWS_PER_PIT]; 2 * PITS];
    let mut at = 0;
    while at < 2 * PITS * ROWS_PER_PIT {
        let (from, count) = (at / ROWS_PER_PIT, at % ROWS_PER_PIT);
        let laps = count.saturating_sub(1) / LAP;
        let pit = (from + count - laps * LAP) % (2 * PITS);
        if pit / PITS != from / PITS {
            landings[from][count] =
                Landing { pit: pit as u8, laps: laps as u8, max_count: LANDING_COUNTS as u8 - 1 };
        }
        at += 1;
    }
    landings
};

#[inline(always)]
pub fn inputs(board: Board) -> Inputs<INPUTS> {
    // Padded to 16, so that an index modulo 16 needs no bounds check.
    let mut counts = [0; 16];
    counts[..PITS].copy_from_slice(&board.own.first_pits::<PITS>());
    counts[PITS..2 * PITS].copy_from_slice(&board.other.first_pits::<PITS>());

    let mut rows = [0; INPUTS];
    for pit in 0..2 * PITS {
        let count = usize::from(counts[pit]).min(ROWS_PER_PIT - 1);
        let landing = LANDINGS[pit][count];
        let found = counts[usize::from(landing.pit) % 16].wrapping_add(landing.laps);
        rows[pit] = (pit * ROWS_PER_PIT + count) * LANDING_COUNTS
            + usize::from(found.min(landing.max_count)) % LANDING_COUNTS;
    }
    for (triple, pits) in counts[..2 * PITS].chunks_exact(PITS / 2).enumerate() {
        let digits = pits.iter().map(|&count| usize::from(count).min(TRIPLE_COUNTS - 1));
        let pattern = digits.fold(0, |pattern, digit| pattern * TRIPLE_COUNTS + digit);
        rows[2 * PITS + triple] = PIT_ROWS + triple * ROWS_PER_TRIPLE + pattern;
    }
    let seeds = usize::from(board.in_play());
    rows[INPUTS - 1] = INPUT_ROWS - SEED_ROWS + seeds.min(SEED_ROWS - 1);
    Inputs { rows, bucket: (seeds / SEEDS_PER_BUCKET).min(BUCKETS - 1) * (HIDDEN + 1) }
}
