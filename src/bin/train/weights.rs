//! Floating-point weights, backpropagation through the dense layers, and the Adam optimiser.

use std::array::from_fn;

use awale::network::{
    HIDDEN, MAX_HIDDEN, MAX_WEIGHT, Network, ONE, OUTPUT_SCALE, output_weights_start,
};

use crate::random::Random;

/// The largest weight, and the value at which a plain network's accumulator is clipped.
pub const LIMIT: f32 = (MAX_WEIGHT / ONE) as f32;
const HIDDEN_LIMIT: f32 = (MAX_HIDDEN / ONE) as f32;
/// Adam's decay rates for the mean gradient and for the mean squared gradient.
const BETAS: (f32, f32) = (0.9, 0.999);

/// What a network's `OUTPUTS` should be.
pub trait Target<const OUTPUTS: usize> {
    /// Each output minus its target.
    fn errors(&self, outputs: [f32; OUTPUTS]) -> [f32; OUTPUTS];

    /// The gradient of the loss with respect to each output, given its error.
    fn loss_gradients(errors: [f32; OUTPUTS]) -> [f32; OUTPUTS];
}

/// The weights and Adam's state. Each field is laid out like a [`Network`].
#[repr(align(64))]
pub struct Weights<const WIDTH: usize, const ROWS: usize> {
    pub values: [[f32; WIDTH]; ROWS],
    pub gradients: [[f32; WIDTH]; ROWS],
    means: [[f32; WIDTH]; ROWS],
    squares: [[f32; WIDTH]; ROWS],
}

impl<const WIDTH: usize, const ROWS: usize> Weights<WIDTH, ROWS> {
    pub fn zeros() -> Self {
        let zeros = [[0.0; WIDTH]; ROWS];
        Self { values: zeros, gradients: zeros, means: zeros, squares: zeros }
    }

    pub fn random(random: &mut Random) -> Self {
        Self { values: from_fn(|_| from_fn(|_| random.around_zero(0.1))), ..Self::zeros() }
    }

    pub fn quantised(&self) -> Network<WIDTH, ROWS> {
        let integer = |weight: f32| (weight * ONE as f32).round() as i16;
        Network(from_fn(|row| self.values[row].map(integer)))
    }

    /// The forward and backward passes from an input layer's `units`, through the output bucket
    /// that begins at row `bucket`. It adds to that bucket's gradients, and returns the errors and
    /// the gradients of the `units`.
    #[inline(always)]
    pub fn backpropagate<const OUTPUTS: usize, T: Target<OUTPUTS>>(
        &mut self,
        units: &[f32; WIDTH],
        bucket: usize,
        target: &T,
    ) -> ([f32; OUTPUTS], [f32; WIDTH]) {
        let (output_row, mut hidden) = (&self.values[bucket + HIDDEN], [0.0; HIDDEN]);
        let weights =
            |unit: usize| from_fn(|output| output_row[output_weights_start(output) + unit]);
        let mut outputs = weights(HIDDEN);
        for (unit, hidden) in hidden.iter_mut().enumerate() {
            *hidden = (dot(&self.values[bucket + unit], units) + output_row[unit])
                .clamp(0.0, HIDDEN_LIMIT);
            add_scaled(&mut outputs, &weights(unit), *hidden);
        }
        let errors = target.errors(outputs.map(|output| output * OUTPUT_SCALE as f32));

        let (output_gradients, mut unit_gradients) = (T::loss_gradients(errors), [0.0; WIDTH]);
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
                add_scaled(&mut self.gradients[bucket + unit], units, hidden_gradient);
                add_scaled(&mut unit_gradients, &self.values[bucket + unit], hidden_gradient);
            }
        }
        (errors, unit_gradients)
    }

    /// Updates the weights by Adam, without bias correction, and clears the gradients.
    #[inline(always)]
    pub fn adam_step(&mut self, learning_rate: f32) {
        // Keeps the means of unused rows from becoming subnormal, which is slow.
        const TINY: f32 = 1e-15;
        let weights =
            self.values.as_flattened_mut().iter_mut().zip(self.gradients.as_flattened_mut());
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
pub fn add_scaled<const LEN: usize>(sums: &mut [f32; LEN], row: &[f32; LEN], factor: f32) {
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
