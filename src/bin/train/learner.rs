//! A network in floating point, and its learning by Adam.

use std::array::from_fn;

use awale::network::{HIDDEN, Inputs, MAX_HIDDEN, MAX_WEIGHT, Network, ONE, SCALE, weights_of};
use awale::runtime::accelerated;

use crate::random::Random;

/// How much of the mean gradient, and of the mean square, a step keeps.
const KEPT: (f32, f32) = (0.9, 0.999);
const LIMIT: f32 = (MAX_WEIGHT / ONE) as f32;
const HIDDEN_LIMIT: f32 = (MAX_HIDDEN / ONE) as f32;

/// A question with `N` inputs, and what the `OUTPUTS` guesses should be.
pub trait Sample<const N: usize, const OUTPUTS: usize>: Copy + Send + Sync {
    fn inputs(&self) -> Inputs<N>;

    /// How far each guess is too high.
    fn errors(&self, guesses: [f32; OUTPUTS]) -> [f32; OUTPUTS];

    /// The slope of the loss at each of those errors.
    fn pulls(errors: [f32; OUTPUTS]) -> [f32; OUTPUTS];
}

/// Each field has the rows of a [`Network`].
#[repr(align(64))]
pub struct Learner<const WIDTH: usize, const ROWS: usize> {
    weights: [[f32; WIDTH]; ROWS],
    gradients: [[f32; WIDTH]; ROWS],
    means: [[f32; WIDTH]; ROWS],
    squares: [[f32; WIDTH]; ROWS],
}

impl<const WIDTH: usize, const ROWS: usize> Learner<WIDTH, ROWS> {
    pub fn new(random: &mut Random) -> Self {
        let (weights, zeros) =
            (from_fn(|_| from_fn(|_| random.around_zero(0.1))), [[0.0; WIDTH]; ROWS]);
        Self { weights, gradients: zeros, means: zeros, squares: zeros }
    }

    /// The weights so far, in integers.
    pub fn network(&self) -> Network<WIDTH, ROWS> {
        let integer = |weight: f32| (weight * ONE as f32).round() as i16;
        Network(from_fn(|row| self.weights[row].map(integer)))
    }

    /// Takes one step, and returns the mean size of each error before it.
    pub fn learn<const N: usize, const OUTPUTS: usize>(
        &mut self,
        mut batch: &[impl Sample<N, OUTPUTS>],
        rate: f32,
    ) -> [f32; OUTPUTS] {
        accelerated(
            self,
            &mut batch,
            #[inline(always)]
            |learner, batch| {
                let mut sums = [0.0; OUTPUTS];
                for sample in *batch {
                    add(&mut sums, &learner.add_gradient(sample).map(f32::abs), 1.0);
                }
                learner.step(rate);
                sums.map(|sum| sum / batch.len() as f32)
            },
        )
    }

    /// Returns the sample's errors.
    #[inline(always)]
    fn add_gradient<const N: usize, const OUTPUTS: usize, S: Sample<N, OUTPUTS>>(
        &mut self,
        sample: &S,
    ) -> [f32; OUTPUTS] {
        let (Inputs { rows, head }, mut first) = (sample.inputs(), [0.0; WIDTH]);
        for row in rows {
            add(&mut first, &self.weights[row], 1.0);
        }
        for unit in &mut first {
            *unit = unit.clamp(0.0, LIMIT);
        }
        let (last, mut hidden) = (&self.weights[head + HIDDEN], [0.0; HIDDEN]);
        let weights = |unit: usize| from_fn(|output| last[weights_of(output) + unit]);
        let mut outputs = weights(HIDDEN);
        for (unit, hidden) in hidden.iter_mut().enumerate() {
            *hidden =
                (dot(&self.weights[head + unit], &first) + last[unit]).clamp(0.0, HIDDEN_LIMIT);
            add(&mut outputs, &weights(unit), *hidden);
        }
        let errors = sample.errors(outputs.map(|output| output * SCALE as f32));

        let (pulls, mut first_pulls) = (S::pulls(errors), [0.0; WIDTH]);
        for (output, pull) in pulls.iter().enumerate() {
            let gradients = &mut self.gradients[head + HIDDEN][weights_of(output)..];
            for (gradient, unit) in gradients.iter_mut().zip(hidden) {
                *gradient += pull * unit;
            }
            gradients[HIDDEN] += pull;
        }
        for (unit, &hidden) in hidden.iter().enumerate() {
            if 0.0 < hidden && hidden < HIDDEN_LIMIT {
                let pull = pulls.iter().zip(weights(unit)).map(|(a, b)| a * b).sum();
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
        errors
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
fn add<const LEN: usize>(sums: &mut [f32; LEN], row: &[f32; LEN], times: f32) {
    for (sum, term) in sums.iter_mut().zip(row) {
        *sum += times * term;
    }
}

/// Sums in lanes, an order that vectorises and is the same on every processor.
#[inline(always)]
fn dot<const LEN: usize>(a: &[f32; LEN], b: &[f32; LEN]) -> f32 {
    let mut lanes = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        for lane in 0..8 {
            lanes[lane] += a[lane] * b[lane];
        }
    }
    lanes.iter().sum()
}
