//! Small learned guesses about boards of 6 pits: of a [`value`], and of the [`cost`] of a proof.
//!
//! Each input, such as a pit's count, chooses a row of weights. The rows are summed and clipped.
//! The inputs also choose a *head*: a clipped layer of [`HIDDEN`] units, and linear outputs.
//! All is in integers that cannot overflow, so every processor gives the same guess.
//!
//! ```text
//! rows    32 for each of 12 pits | those of the other inputs | 17 for each of 8 heads
//! a head  a row for each hidden unit, then one of: their biases | for each output, its weights and bias
//! ```
//!
//! A file of weights is these rows as little-endian `i16`. `src/bin/train` makes them.

#[cfg(target_arch = "x86_64")]
mod avx2;

pub mod cost;
pub mod value;

use crate::board::Board;

/// The pits a side that a network knows.
pub const PITS: usize = 6;
/// The units of a head.
pub const HIDDEN: usize = 16;
/// The integer that stands for a weight or an activation of 1.
pub const ONE: i32 = 512;
/// The largest weight, and the largest activation of the first layer.
pub const MAX_WEIGHT: i32 = 4 * ONE;
/// The largest activation of a head.
pub const MAX_HIDDEN: i32 = 16 * ONE;
/// A guess is this many times its output.
pub const SCALE: i32 = 4;
/// Guesses count in this many parts of a seed, or of a doubling.
pub const UNIT: i32 = 256;

const OUTPUT_PER_UNIT: i32 = ONE * ONE / (SCALE * UNIT);
/// Larger counts share the last row.
const COUNTS: usize = 32;
const PIT_ROWS: usize = 2 * PITS * COUNTS;
const HEADS: usize = 8;
const HEAD_ROWS: usize = HEADS * (HIDDEN + 1);

/// Where an output's weights begin in the last row of a head. Its bias follows them.
pub const fn weights_of(output: usize) -> usize {
    HIDDEN + output * (HIDDEN + 1)
}

/// The rows that a question chooses.
#[derive(Clone, Copy)]
pub struct Inputs<const N: usize> {
    /// Those that are summed.
    pub rows: [usize; N],
    /// The first of its head.
    pub head: usize,
}

impl<const N: usize> Inputs<N> {
    /// The rows for a board, from its mover's side, and for `more` inputs with `size` rows each.
    #[inline(always)]
    fn new(board: Board, more: &[usize], size: usize, head: usize) -> Self {
        const { assert!(N as i32 * MAX_WEIGHT <= i16::MAX as i32) };
        let mut rows = [0; N];
        for (side, row) in [board.own, board.other].into_iter().enumerate() {
            for (pit, count) in row.first_pits::<PITS>().into_iter().enumerate() {
                let at = side * PITS + pit;
                rows[at] = at * COUNTS + usize::from(count).min(COUNTS - 1);
            }
        }
        for (at, &input) in more.iter().enumerate() {
            rows[2 * PITS + at] = PIT_ROWS + at * size + input.min(size - 1);
        }
        Self { rows, head: PIT_ROWS + more.len() * size + head.min(HEADS - 1) * (HIDDEN + 1) }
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

    /// The guesses, in [`UNIT`]s. The inputs are made where the compiler can see that they are in range.
    #[inline(always)]
    fn guesses<const N: usize, const OUTPUTS: usize>(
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
        let (Inputs { rows, head }, mut first) = (inputs(), [0; WIDTH]);
        for row in rows {
            first.iter_mut().zip(&self.0[row]).for_each(|(unit, weight)| *unit += weight);
        }
        first.iter_mut().for_each(|unit| *unit = (*unit).clamp(0, MAX_WEIGHT as i16));
        let last = &self.0[head + HIDDEN];
        let hidden: [i32; HIDDEN] = std::array::from_fn(|unit| {
            let sum = dot(&self.0[head + unit], &first) >> ONE.ilog2();
            (sum + i32::from(last[unit])).clamp(0, MAX_HIDDEN)
        });
        std::array::from_fn(|output| {
            let terms = hidden.iter().chain(&[ONE]).zip(&last[weights_of(output)..]);
            terms.map(|(unit, &weight)| unit * i32::from(weight)).sum()
        })
    }
}

/// Inlined, it would be compiled to a slower product of wider integers.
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

    /// A test build stops at any overflow of the portable path.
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
                    network.guesses(|| inputs(board)),
                    portable.map(|x| x / OUTPUT_PER_UNIT)
                );
            }
        }
    }

    #[test]
    fn the_portable_path_gives_the_same_guesses_even_with_the_largest_weights() {
        compare::<_, _, _, 1>([&value::OWARE, &value::KALAH], value::inputs);
        compare::<_, _, _, 2>([&cost::STANDARD, &cost::EMPTY], |board| {
            let seeds = i32::from(board.in_play());
            cost::Features { board, threshold: seeds / 3, tablebase_seeds: seeds / 2 }.inputs()
        });
    }
}
