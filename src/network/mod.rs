//! Small NNUE-style neural networks for boards of 6 pits a side. There are two kinds:
//!
//! - The [`value`] network is the heuristic search's static evaluation, for Oware and for Kalah.
//! - The [`cost`] network predicts the result of a null-window test, and the nodes that it will
//!   take. The Kalah solver and its cluster use it to order moves.
//!
//! Both have the same three layers:
//!
//! - The input layer is sparse and one-hot: each input, such as the count in one pit, selects one
//!   row of weights. The rows are summed into an *accumulator*, which goes through a clipped ReLU.
//!   Unlike in a chess engine's NNUE, the accumulator is not updated incrementally.
//! - The hidden layer has [`HIDDEN`] units, also with a clipped ReLU.
//! - The output layer is linear.
//!
//! There are 8 *output buckets*, each with its own copy of the last two layers. The seeds in play
//! select the bucket. The weights are quantised to integers and no sum can overflow, so every
//! processor gives the same outputs.
//!
//! All the weights lie in one array of rows:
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

pub mod cost;
pub mod value;

use crate::board::Board;

/// The pits a side that a network takes as inputs.
pub const PITS: usize = 6;
/// The units of the hidden layer.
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

const OUTPUT_PER_UNIT: i32 = ONE * ONE / (OUTPUT_SCALE * UNIT);
/// A pit has a row for each count of seeds. Larger counts share the last row.
const ROWS_PER_PIT: usize = 32;
const PIT_ROWS: usize = 2 * PITS * ROWS_PER_PIT;
const BUCKETS: usize = 8;
const BUCKET_ROWS: usize = BUCKETS * (HIDDEN + 1);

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
    /// The weights of a file.
    const fn from_bytes(bytes: &[u8]) -> Self {
        assert!(bytes.len() == 2 * WIDTH * ROWS);
        let (mut rows, mut at) = ([[0; WIDTH]; ROWS], 0);
        while at < WIDTH * ROWS {
            rows[at / WIDTH][at % WIDTH] = i16::from_le_bytes([bytes[2 * at], bytes[2 * at + 1]]);
            at += 1;
        }
        Self(rows)
    }

    /// The forward pass, with results in [`UNIT`]s. `inputs` is a closure so that the indices are
    /// computed where the compiler can see that they are in range.
    #[inline(always)]
    fn forward<const N: usize, const OUTPUTS: usize>(
        &self,
        inputs: impl Fn() -> Inputs<N> + Copy,
    ) -> [i32; OUTPUTS] {
        #[cfg(target_arch = "x86_64")]
        let outputs = avx2::outputs(self, inputs).unwrap_or_else(|| self.outputs(inputs));
        #[cfg(not(target_arch = "x86_64"))]
        let outputs = self.outputs(inputs);
        outputs.map(|output| output / OUTPUT_PER_UNIT)
    }

    /// The outputs times `ONE * ONE`, on any processor. The compiler vectorises both layers.
    #[inline(never)]
    fn outputs<const N: usize, const OUTPUTS: usize>(
        &self,
        inputs: impl Fn() -> Inputs<N>,
    ) -> [i32; OUTPUTS] {
        let (Inputs { rows, bucket }, mut accumulator) = (inputs(), [0; WIDTH]);
        for row in rows {
            accumulator.iter_mut().zip(&self.0[row]).for_each(|(unit, weight)| *unit += weight);
        }
        accumulator.iter_mut().for_each(|unit| *unit = (*unit).clamp(0, MAX_WEIGHT as i16));
        let output_row = &self.0[bucket + HIDDEN];
        let hidden: [i32; HIDDEN] = std::array::from_fn(|unit| {
            let sum = dot(&self.0[bucket + unit], &accumulator) >> ONE.ilog2();
            (sum + i32::from(output_row[unit])).clamp(0, MAX_HIDDEN)
        });
        std::array::from_fn(|output| {
            let terms =
                hidden.iter().chain(&[ONE]).zip(&output_row[output_weights_start(output)..]);
            terms.map(|(unit, &weight)| unit * i32::from(weight)).sum()
        })
    }
}

/// If this were inlined, the compiler would use a slower multiplication of wider integers.
#[inline(never)]
fn dot<const WIDTH: usize>(a: &[i16; WIDTH], b: &[i16; WIDTH]) -> i32 {
    a.iter().zip(b).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum()
}

#[cfg(test)]
mod tests {
    use rand_xoshiro::SplitMix64;
    use rand_xoshiro::rand_core::{Rng, SeedableRng};

    use super::*;
    use crate::board::Row;

    fn boards() -> impl Iterator<Item = Board> {
        let mut random = SplitMix64::seed_from_u64(0);
        (0..=255).cycle().take(2000).map(move |seeds| {
            let (mut counts, pits) = ([0; 2 * PITS], 1 + random.next_u64() % 12);
            let first = random.next_u64() % 12;
            (0..seeds)
                .for_each(|_| counts[((first + random.next_u64() % pits) % 12) as usize] += 1);
            Board { own: Row::new(&counts[..PITS], 0), other: Row::new(&counts[PITS..], 0) }
        })
    }

    /// Compares the AVX2 path with the portable one, which panics on overflow in a test build.
    fn compare<const WIDTH: usize, const ROWS: usize, const N: usize, const OUTPUTS: usize>(
        trained: [&Network<WIDTH, ROWS>; 2],
        inputs: fn(Board) -> Inputs<N>,
    ) {
        let largest = [MAX_WEIGHT, -MAX_WEIGHT]
            .map(|weight| Box::new(Network([[weight as i16; WIDTH]; ROWS])));
        for network in trained.into_iter().chain(largest.iter().map(Box::as_ref)) {
            assert!(
                network
                    .0
                    .as_flattened()
                    .iter()
                    .all(|&weight| i32::from(weight).abs() <= MAX_WEIGHT)
            );
            for board in boards() {
                let portable = network.outputs::<N, OUTPUTS>(|| inputs(board));
                assert_eq!(
                    network.forward(|| inputs(board)),
                    portable.map(|x| x / OUTPUT_PER_UNIT)
                );
            }
        }
    }

    #[test]
    fn the_portable_path_gives_the_same_outputs_even_with_the_largest_weights() {
        compare::<_, _, _, 1>([&value::OWARE, &value::KALAH], value::inputs);
        compare::<_, _, _, 2>([&cost::STANDARD, &cost::EMPTY], |board| {
            let seeds = i32::from(board.in_play());
            cost::Features { board, threshold: seeds / 3, tablebase_seeds: seeds / 2 }.inputs()
        });
    }
}
