//! A small learned guess at what the mover will gain from the seeds in play, on boards of 6 pits.
//!
//! Each pit's count, and the seeds in play, choose a row of weights. The rows are summed and clipped.
//! The seeds in play also choose a *head*: a clipped layer of [`HIDDEN`] units and a linear output.
//! All is in integers that cannot overflow, so every processor gives the same value.
//!
//! ```text
//! rows    32 for each of 12 pits | 80 for the seeds in play | 17 for each of 8 heads
//! a head  a row for each hidden unit, then one of: their biases | their outputs | the output's bias
//! ```
//!
//! A file of weights is these rows as little-endian `i16`. `src/bin/train` makes them.

#[cfg(target_arch = "x86_64")]
mod avx2;

use crate::board::Board;

/// The pits a side that a network knows.
pub const PITS: usize = 6;
/// The weights in a row.
pub const WIDTH: usize = 128;
/// The units of a head.
pub const HIDDEN: usize = 16;
/// The rows of a network.
pub const ROWS: usize = FIRST_HEAD + HEADS * (HIDDEN + 1);
/// The integer that stands for a weight or an activation of 1.
pub const ONE: i32 = 512;
/// The largest weight, and the largest activation of the first layer.
pub const MOST: i32 = 4 * ONE;
/// The largest activation of a head.
pub const MOST_HIDDEN: i32 = 16 * ONE;
/// The seeds that an output of 1 stands for.
pub const OUTPUT_SEEDS: i32 = 4;
/// Guesses count in this many parts of a seed.
pub const UNIT: i32 = 256;

const OUTPUT_PER_UNIT: i32 = ONE * ONE / (OUTPUT_SEEDS * UNIT);
/// Larger counts share the last row.
const COUNTS: usize = 32;
const TOTALS: usize = 80;
const HEADS: usize = 8;
const SEEDS_PER_HEAD: usize = 7;
const FIRST_HEAD: usize = 2 * PITS * COUNTS + TOTALS;

/// The network for Oware.
pub static OWARE: Network = Network::from_bytes(include_bytes!("oware.bin"));

/// The network for Kalah.
pub static KALAH: Network = Network::from_bytes(include_bytes!("kalah.bin"));

/// The rows that a board chooses.
pub struct Inputs {
    /// Those that are summed.
    pub rows: [usize; 2 * PITS + 1],
    /// The first of its head.
    pub head: usize,
}

impl Inputs {
    /// The rows for a board, from its mover's side.
    #[inline(always)]
    pub fn of(board: Board) -> Self {
        let seeds = usize::from(board.in_play());
        let mut rows = [2 * PITS * COUNTS + seeds.min(TOTALS - 1); 2 * PITS + 1];
        for (side, row) in [board.own, board.other].into_iter().enumerate() {
            for (pit, count) in row.first_pits::<PITS>().into_iter().enumerate() {
                let at = side * PITS + pit;
                rows[at] = at * COUNTS + usize::from(count).min(COUNTS - 1);
            }
        }
        Self { rows, head: FIRST_HEAD + (seeds / SEEDS_PER_HEAD).min(HEADS - 1) * (HIDDEN + 1) }
    }
}

/// A set of weights, each from `-MOST` to [`MOST`].
#[repr(align(64))]
pub struct Network(pub [[i16; WIDTH]; ROWS]);

impl Network {
    /// The weights of a file.
    pub const fn from_bytes(bytes: &[u8; 2 * WIDTH * ROWS]) -> Self {
        let (mut rows, mut at) = ([[0; WIDTH]; ROWS], 0);
        while at < WIDTH * ROWS {
            rows[at / WIDTH][at % WIDTH] = i16::from_le_bytes([bytes[2 * at], bytes[2 * at + 1]]);
            at += 1;
        }
        Self(rows)
    }

    /// The mover's likely gain on its opponent from here on, in [`UNIT`]s.
    #[inline]
    pub fn guess(&self, board: Board) -> i32 {
        #[cfg(target_arch = "x86_64")]
        let output = avx2::output(self, board).unwrap_or_else(|| self.output(board));
        #[cfg(not(target_arch = "x86_64"))]
        let output = self.output(board);
        output / OUTPUT_PER_UNIT
    }

    /// The output times `ONE * ONE`, on any processor. The compiler vectorises both layers.
    #[inline(never)]
    fn output(&self, board: Board) -> i32 {
        let (Inputs { rows, head }, mut first) = (Inputs::of(board), [0; WIDTH]);
        for row in rows {
            first.iter_mut().zip(&self.0[row]).for_each(|(unit, weight)| *unit += weight);
        }
        first.iter_mut().for_each(|unit| *unit = (*unit).clamp(0, MOST as i16));
        let last = &self.0[head + HIDDEN];
        let term = |unit: usize| {
            let sum = dot(&self.0[head + unit], &first) >> ONE.ilog2();
            (sum + i32::from(last[unit])).clamp(0, MOST_HIDDEN) * i32::from(last[HIDDEN + unit])
        };
        ONE * i32::from(last[2 * HIDDEN]) + (0..HIDDEN).map(term).sum::<i32>()
    }
}

/// Inlined, it would be compiled to a slower product of wider integers.
#[inline(never)]
fn dot(a: &[i16; WIDTH], b: &[i16; WIDTH]) -> i32 {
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
    #[test]
    fn the_portable_path_gives_the_same_guesses_even_with_the_largest_weights() {
        let largest = [MOST, -MOST].map(|weight| Box::new(Network([[weight as i16; WIDTH]; ROWS])));
        for network in [&OWARE, &KALAH, &largest[0], &largest[1]] {
            assert!(network.0.as_flattened().iter().all(|&weight| i32::from(weight).abs() <= MOST));
            for board in boards() {
                assert_eq!(network.guess(board), network.output(board) / OUTPUT_PER_UNIT);
            }
        }
    }
}
