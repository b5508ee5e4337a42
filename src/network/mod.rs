//! Small NNUE-style neural networks for boards of 6 pits a side. There are two kinds:
//!
//! - The value networks, [`kalah`] and [`oware`], are the heuristic search's static evaluation.
//! - The [`cost`] network predicts the result of a null-window test, and the nodes that it will
//!   take. The Kalah solver and its cluster use it to order moves.
//!
//! [`games`] lists the weights of both kinds for each game of Kalah.
//!
//! A plain [`Network`] has three layers. Oware's network differs only in its input layer.
//!
//! - The input layer is sparse and one-hot: each input, such as the count in one pit, selects one
//!   row of weights. The rows are summed into an *accumulator*, which goes through a clipped ReLU.
//!   Unlike in a chess engine's NNUE, the accumulator is not updated incrementally, since a
//!   move changes many of the inputs.
//! - The hidden layer has [`HIDDEN`] units, also with a clipped ReLU.
//! - The output layer is linear.
//!
//! There are 8 *output buckets*, each with its own copy of the last two layers. The seeds in play
//! select the bucket. The weights are quantised to integers and no sum wraps round, so every
//! processor gives the same outputs.
//!
//! All the weights of a plain network lie in one array of rows:
//!
//! ```text
//! rows      32 for each of 12 pits | those of the extra inputs | 17 for each of 8 buckets
//! a bucket  a row for each of 16 hidden units | its output row
//! that row  the hidden units' biases | for each output, its 16 weights and its bias
//! ```
//!
//! A file of weights is these rows as little-endian `i16`. `src/bin/train` makes them.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod dense;

pub mod cost;
pub mod kalah;
pub mod oware;

mod games;

pub use games::Networks;

use crate::board::Board;

/// The pits a side that a network takes as inputs.
pub const PITS: usize = 6;
pub const HIDDEN: usize = 16;
/// The quantisation scale: the integer that stands for a weight or an activation of 1.
pub const ONE: i32 = 512;
/// The largest weight, and the value at which the accumulator is clipped.
pub const MAX_WEIGHT: i32 = 4 * ONE;
/// The value at which a hidden unit is clipped.
pub const MAX_HIDDEN: i32 = 16 * ONE;
/// The output layer is multiplied by this to give seeds, or a base-2 logarithm.
pub const OUTPUT_SCALE: i32 = 4;
/// Results are in fixed point: this stands for one seed, or for 1 in a base-2 logarithm.
pub const UNIT: i32 = 256;
/// The rows of all the output buckets.
pub const BUCKET_ROWS: usize = BUCKETS * (HIDDEN + 1);

/// A pit has a row for each count of seeds. Larger counts share the last row.
const ROWS_PER_PIT: usize = 32;
const PIT_ROWS: usize = 2 * PITS * ROWS_PER_PIT;
const BUCKETS: usize = 8;

/// Where an output's weights begin in a bucket's output row. Its bias follows them.
pub const fn output_weights_start(output: usize) -> usize {
    HIDDEN + output * (HIDDEN + 1)
}

/// The active inputs of a network, as indices of rows of weights.
#[derive(Clone, Copy)]
pub struct Inputs<const N: usize> {
    /// The rows that are summed into the accumulator.
    pub rows: [usize; N],
    /// The first row of the output bucket.
    pub bucket: usize,
}

impl<const N: usize> Inputs<N> {
    /// The inputs for a board from its mover's side, and for `extra` inputs of `size` rows each.
    #[inline(always)]
    fn new(board: Board, extra: &[usize], size: usize, bucket: usize) -> Self {
        const { assert!(N as i32 * MAX_WEIGHT <= i16::MAX as i32) };
        let mut rows = [0; N];
        for (side, row) in [board.own, board.other].into_iter().enumerate() {
            for (pit, count) in row.first_pits::<PITS>().into_iter().enumerate() {
                let at = side * PITS + pit;
                rows[at] = at * ROWS_PER_PIT + usize::from(count).min(ROWS_PER_PIT - 1);
            }
        }
        for (at, &input) in extra.iter().enumerate() {
            rows[2 * PITS + at] = PIT_ROWS + at * size + input.min(size - 1);
        }
        Self {
            rows,
            bucket: PIT_ROWS + extra.len() * size + bucket.min(BUCKETS - 1) * (HIDDEN + 1),
        }
    }
}

/// A set of weights, each from `-MAX_WEIGHT` to [`MAX_WEIGHT`]. `WIDTH` is 64 or 128.
#[repr(align(64))]
pub struct Network<const WIDTH: usize, const ROWS: usize>(pub [[i16; WIDTH]; ROWS]);

impl<const WIDTH: usize, const ROWS: usize> Network<WIDTH, ROWS> {
    /// Reads the bytes of a file of weights.
    const fn from_bytes(bytes: &[u8]) -> Self {
        assert!(bytes.len() == 2 * WIDTH * ROWS);
        let (mut rows, mut at) = ([[0; WIDTH]; ROWS], 0);
        while at < WIDTH * ROWS {
            rows[at / WIDTH][at % WIDTH] = i16::from_le_bytes([bytes[2 * at], bytes[2 * at + 1]]);
            at += 1;
        }
        Self(rows)
    }

    /// The bytes of a file that holds these weights.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.as_flattened().iter().flat_map(|weight| weight.to_le_bytes()).collect()
    }

    /// The output bucket that begins at a row.
    fn bucket(&self, first_row: usize) -> &dense::Bucket<WIDTH> {
        self.0[first_row..].first_chunk().expect("a bucket has all its rows")
    }

    /// The forward pass, with results in [`UNIT`]s. `inputs` is a closure so that the indices are
    /// computed where the compiler can see that they are in range.
    #[inline(always)]
    fn forward<const N: usize, const OUTPUTS: usize>(
        &self,
        inputs: impl Fn() -> Inputs<N> + Copy,
    ) -> [i32; OUTPUTS] {
        dense::forward(
            #[inline(always)]
            move || self.input_layer(inputs()),
        )
    }

    #[inline(always)]
    fn input_layer<const N: usize>(&self, inputs: Inputs<N>) -> dense::Input<'_, WIDTH> {
        // The sums stay in registers only if the compiler gets a few vectors of units at a time.
        const LANES: usize = 64;
        let mut units = [0; WIDTH];
        for (at, vector) in units.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
            let mut sums = [0; LANES];
            for row in inputs.rows {
                let weights = self.0[row].as_chunks::<LANES>().0[at];
                for lane in 0..LANES {
                    sums[lane] += weights[lane];
                }
            }
            for lane in 0..LANES {
                vector[lane] = sums[lane].clamp(0, MAX_WEIGHT as i16);
            }
        }
        dense::Input { units, bucket: self.bucket(inputs.bucket) }
    }
}

#[cfg(test)]
mod tests;
