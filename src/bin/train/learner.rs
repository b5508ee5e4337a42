//! What the training loop asks of a learner, and the learner of a plain [`Network`].

use awale::network::{Inputs, Network};

use crate::random::Random;
use crate::weights::{LIMIT, Target, Weights, add_scaled};

/// A network that learns from samples of type `S`. `add_gradient` and `step` should be
/// `#[inline(always)]`, so that they are compiled into the training loop's AVX2 copy.
pub trait Learner<S, const OUTPUTS: usize> {
    type Network: Sync;

    /// The current weights, quantised.
    fn network(&self) -> Self::Network;

    /// The current weights, as the bytes of a file.
    fn file(&self) -> Vec<u8>;

    /// Runs the forward and backward passes for one sample, adds to the gradients, and returns the
    /// sample's errors.
    fn add_gradient(&mut self, sample: &S) -> [f32; OUTPUTS];

    /// Updates the weights, and clears the gradients.
    fn step(&mut self, learning_rate: f32);
}

/// A sample for a plain network, with `N` active inputs.
pub trait Sample<const N: usize> {
    fn inputs(&self) -> Inputs<N>;
}

/// The learner of a plain network with `N` active inputs.
pub struct PlainLearner<const WIDTH: usize, const ROWS: usize, const N: usize>(
    Weights<WIDTH, ROWS>,
);

impl<const WIDTH: usize, const ROWS: usize, const N: usize> PlainLearner<WIDTH, ROWS, N> {
    pub fn new(random: &mut Random) -> Self {
        Self(Weights::random(random))
    }
}

impl<const WIDTH: usize, const ROWS: usize, const N: usize, const OUTPUTS: usize, S>
    Learner<S, OUTPUTS> for PlainLearner<WIDTH, ROWS, N>
where
    S: Sample<N> + Target<OUTPUTS>,
{
    type Network = Network<WIDTH, ROWS>;

    fn network(&self) -> Self::Network {
        self.0.quantised()
    }

    fn file(&self) -> Vec<u8> {
        self.0.quantised().to_bytes()
    }

    #[inline(always)]
    fn add_gradient(&mut self, sample: &S) -> [f32; OUTPUTS] {
        let (Inputs { rows, bucket }, mut accumulator) = (sample.inputs(), [0.0; WIDTH]);
        for row in rows {
            add_scaled(&mut accumulator, &self.0.values[row], 1.0);
        }
        for unit in &mut accumulator {
            *unit = unit.clamp(0.0, LIMIT);
        }
        let (errors, mut gradients) = self.0.backpropagate(&accumulator, bucket, sample);
        for (gradient, &unit) in gradients.iter_mut().zip(&accumulator) {
            *gradient = if (0.0 < unit) & (unit < LIMIT) { *gradient } else { 0.0 };
        }
        for row in rows {
            add_scaled(&mut self.0.gradients[row], &gradients, 1.0);
        }
        errors
    }

    fn step(&mut self, learning_rate: f32) {
        self.0.adam_step(learning_rate);
    }
}
