//! The network in floating point, and its learning: Adam on the error, clipped.

use awale::board::Board;
use awale::network::{HIDDEN, Inputs, MOST, MOST_HIDDEN, Network, ONE, OUTPUT_SEEDS, ROWS, WIDTH};
use awale::runtime::accelerated;

use crate::random::Random;

/// An error of more seeds than this pulls no harder.
const CLIP: f32 = 1.5;
/// How much of the mean gradient, and of the mean square, a step keeps.
const KEPT: (f32, f32) = (0.9, 0.999);
const LIMIT: f32 = (MOST / ONE) as f32;
const HIDDEN_LIMIT: f32 = (MOST_HIDDEN / ONE) as f32;

type Row = [f32; WIDTH];

/// A board, and what its mover gains from there on, in seeds.
#[derive(Clone, Copy)]
pub struct Sample {
    pub board: Board,
    pub gain: f32,
}

/// Each field has the rows of a [`Network`].
pub struct Learner {
    weights: Vec<Row>,
    gradients: Vec<Row>,
    means: Vec<Row>,
    squares: Vec<Row>,
}

impl Learner {
    pub fn new(random: &mut Random) -> Self {
        let weights = (0..ROWS).map(|_| std::array::from_fn(|_| random.around_zero(0.1)));
        let zeros = || vec![[0.0; WIDTH]; ROWS];
        Self { weights: weights.collect(), gradients: zeros(), means: zeros(), squares: zeros() }
    }

    /// The weights so far, in integers.
    pub fn network(&self) -> Network {
        let integer = |weight: f32| (weight * ONE as f32).round() as i16;
        Network(std::array::from_fn(|row| self.weights[row].map(integer)))
    }

    /// Takes one step, and returns the mean error before it, in seeds.
    pub fn learn(&mut self, mut batch: &[Sample], rate: f32) -> f32 {
        accelerated(
            self,
            &mut batch,
            #[inline(always)]
            |learner, batch| {
                let mut errors = 0.0;
                for &sample in *batch {
                    errors += learner.add_gradient(sample).abs();
                }
                learner.step(rate);
                errors / batch.len() as f32
            },
        )
    }

    /// Returns the sample's error.
    #[inline(always)]
    fn add_gradient(&mut self, sample: Sample) -> f32 {
        let (Inputs { rows, head }, mut first) = (Inputs::of(sample.board), [0.0; WIDTH]);
        for row in rows {
            add(&mut first, &self.weights[row], 1.0);
        }
        for unit in &mut first {
            *unit = unit.clamp(0.0, LIMIT);
        }
        let (last, mut hidden) = (&self.weights[head + HIDDEN], [0.0; HIDDEN]);
        let mut output = last[2 * HIDDEN];
        for (unit, hidden) in hidden.iter_mut().enumerate() {
            *hidden =
                (dot(&self.weights[head + unit], &first) + last[unit]).clamp(0.0, HIDDEN_LIMIT);
            output += *hidden * last[HIDDEN + unit];
        }
        let error = output * OUTPUT_SEEDS as f32 - sample.gain;

        let (pull, mut first_pulls) = (error.clamp(-CLIP, CLIP), [0.0; WIDTH]);
        self.gradients[head + HIDDEN][2 * HIDDEN] += pull;
        for (unit, &hidden) in hidden.iter().enumerate() {
            self.gradients[head + HIDDEN][HIDDEN + unit] += pull * hidden;
            if 0.0 < hidden && hidden < HIDDEN_LIMIT {
                let pull = pull * last[HIDDEN + unit];
                self.gradients[head + HIDDEN][unit] += pull;
                add(&mut self.gradients[head + unit], &first, pull);
                add(&mut first_pulls, &self.weights[head + unit], pull);
            }
        }
        for (pull, &unit) in first_pulls.iter_mut().zip(&first) {
            *pull = if (0.0 < unit) & (unit < LIMIT) { *pull } else { 0.0 };
        }
        for row in rows {
            add(&mut self.gradients[row], &first_pulls, 1.0);
        }
        error
    }

    /// Moves the weights against the gradients, and clears those.
    #[inline(always)]
    fn step(&mut self, rate: f32) {
        // Keeps the means of unused rows from becoming subnormal, which is slow.
        const TINY: f32 = 1e-15;
        let weights =
            self.weights.as_flattened_mut().iter_mut().zip(self.gradients.as_flattened_mut());
        let means = self.means.as_flattened_mut().iter_mut().zip(self.squares.as_flattened_mut());
        for ((weight, gradient), (mean, square)) in weights.zip(means) {
            let gradient = std::mem::take(gradient) + TINY;
            *mean += (1.0 - KEPT.0) * (gradient - *mean);
            *square += (1.0 - KEPT.1) * (gradient * gradient - *square);
            *weight = (*weight - rate * *mean / (square.sqrt() + 0.01)).clamp(-LIMIT, LIMIT);
        }
    }
}

#[inline(always)]
fn add(sums: &mut Row, row: &Row, times: f32) {
    for (sum, term) in sums.iter_mut().zip(row) {
        *sum += times * term;
    }
}

/// Sums in lanes, an order that vectorises and is the same on every processor.
#[inline(always)]
fn dot(a: &Row, b: &Row) -> f32 {
    let mut lanes = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        for lane in 0..8 {
            lanes[lane] += a[lane] * b[lane];
        }
    }
    lanes.iter().sum()
}
