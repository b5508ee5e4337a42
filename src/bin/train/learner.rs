//! A network in floating point, trained by backpropagation with the Adam optimiser.

use std::array::from_fn;

use awale::network::{
    HIDDEN, Inputs, MAX_HIDDEN, MAX_WEIGHT, Network, ONE, OUTPUT_SCALE, output_weights_start,
};
use awale::runtime::accelerated;

use crate::random::Random;

/// Adam's decay rates for the mean gradient and for the mean squared gradient.
const BETAS: (f32, f32) = (0.9, 0.999);
const LIMIT: f32 = (MAX_WEIGHT / ONE) as f32;
const HIDDEN_LIMIT: f32 = (MAX_HIDDEN / ONE) as f32;

/// A training sample: `N` active inputs, and a target for each of the `OUTPUTS`.
pub trait Sample<const N: usize, const OUTPUTS: usize>: Copy + Send + Sync {
    fn inputs(&self) -> Inputs<N>;

    /// Each output minus its target.
    fn errors(&self, outputs: [f32; OUTPUTS]) -> [f32; OUTPUTS];

    /// The gradient of the loss with respect to each output, given its error.
    fn loss_gradients(errors: [f32; OUTPUTS]) -> [f32; OUTPUTS];
}

/// The weights and Adam's state. Each field is laid out like a [`Network`].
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

    /// The current weights, quantised.
    pub fn network(&self) -> Network<WIDTH, ROWS> {
        let integer = |weight: f32| (weight * ONE as f32).round() as i16;
        Network(from_fn(|row| self.weights[row].map(integer)))
    }

    /// Trains on one minibatch, and returns each output's mean absolute error before the update.
    pub fn learn<const N: usize, const OUTPUTS: usize>(
        &mut self,
        mut batch: &[impl Sample<N, OUTPUTS>],
        learning_rate: f32,
    ) -> [f32; OUTPUTS] {
        accelerated(
            self,
            &mut batch,
            #[inline(always)]
            |learner, batch| {
                let mut sums = [0.0; OUTPUTS];
                for sample in *batch {
                    add_scaled(&mut sums, &learner.add_gradient(sample).map(f32::abs), 1.0);
                }
                learner.adam_step(learning_rate);
                sums.map(|sum| sum / batch.len() as f32)
            },
        )
    }

    /// Runs the forward and backward passes for one sample, adds to the gradients, and returns the
    /// sample's errors.
    #[inline(always)]
    fn add_gradient<const N: usize, const OUTPUTS: usize, S: Sample<N, OUTPUTS>>(
        &mut self,
        sample: &S,
    ) -> [f32; OUTPUTS] {
        let (Inputs { rows, bucket }, mut accumulator) = (sample.inputs(), [0.0; WIDTH]);
        for row in rows {
            add_scaled(&mut accumulator, &self.weights[row], 1.0);
        }
        for unit in &mut accumulator {
            *unit = unit.clamp(0.0, LIMIT);
        }
        let (output_row, mut hidden) = (&self.weights[bucket + HIDDEN], [0.0; HIDDEN]);
        let weights =
            |unit: usize| from_fn(|output| output_row[output_weights_start(output) + unit]);
        let mut outputs = weights(HIDDEN);
        for (unit, hidden) in hidden.iter_mut().enumerate() {
            *hidden = (dot(&self.weights[bucket + unit], &accumulator) + output_row[unit])
                .clamp(0.0, HIDDEN_LIMIT);
            add_scaled(&mut outputs, &weights(unit), *hidden);
        }
        let errors = sample.errors(outputs.map(|output| output * OUTPUT_SCALE as f32));

        let (output_gradients, mut accumulator_gradients) =
            (S::loss_gradients(errors), [0.0; WIDTH]);
        for (output, output_gradient) in output_gradients.iter().enumerate() {
            let gradients = &mut self.gradients[bucket + HIDDEN][output_weights_start(output)..];
            for (gradient, unit) in gradients.iter_mut().zip(hidden) {
                *gradient += output_gradient * unit;
            }
            gradients[HIDDEN] += output_gradient;
        }
        for (unit, &hidden) in hidden.iter().enumerate() {
            if 0.0 < hidden && hidden < HIDDEN_LIMIT {
                let hidden_gradient =
                    output_gradients.iter().zip(weights(unit)).map(|(a, b)| a * b).sum();
                self.gradients[bucket + HIDDEN][unit] += hidden_gradient;
                add_scaled(&mut self.gradients[bucket + unit], &accumulator, hidden_gradient);
                add_scaled(
                    &mut accumulator_gradients,
                    &self.weights[bucket + unit],
                    hidden_gradient,
                );
            }
        }
        for (gradient, &unit) in accumulator_gradients.iter_mut().zip(&accumulator) {
            *gradient = if (0.0 < unit) & (unit < LIMIT) { *gradient } else { 0.0 };
        }
        for row in rows {
            add_scaled(&mut self.gradients[row], &accumulator_gradients, 1.0);
        }
        errors
    }

    /// Updates the weights by Adam, without bias correction, and clears the gradients.
    #[inline(always)]
    fn adam_step(&mut self, learning_rate: f32) {
        // Keeps the means of unused rows from becoming subnormal, which is slow.
        const TINY: f32 = 1e-15;
        let weights =
            self.weights.as_flattened_mut().iter_mut().zip(self.gradients.as_flattened_mut());
        let means = self.means.as_flattened_mut().iter_mut().zip(self.squares.as_flattened_mut());
        for ((weight, gradient), (mean, square)) in weights.zip(means) {
            let gradient = std::mem::take(gradient) + TINY;
            *mean += (1.0 - BETAS.0) * (gradient - *mean);
            *square += (1.0 - BETAS.1) * (gradient * gradient - *square);
            *weight =
                (*weight - learning_rate * *mean / (square.sqrt() + 0.01)).clamp(-LIMIT, LIMIT);
        }
    }
}

#[inline(always)]
fn add_scaled<const LEN: usize>(sums: &mut [f32; LEN], row: &[f32; LEN], factor: f32) {
    for (sum, term) in sums.iter_mut().zip(row) {
        *sum += factor * term;
    }
}

/// A dot product in 8 partial sums. That order vectorises, and is the same on every processor.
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
