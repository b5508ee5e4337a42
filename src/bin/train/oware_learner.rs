//! The learner of Oware's network.
//!
//! - The forward pass uses the input layer's quantised weights, so the network learns to live with
//!   their rounding. The gradients go to the unrounded ones.
//! - The weights for a pit's input are the sum of two rows: one for its count and landing, and one
//!   shared by all the landings of that count. So a rare landing learns from the common ones.

use awale::network::oware::{
    CLIP, INPUT_ROWS, InputRows, LANDING_COUNTS, OwareNetwork, PIT_ROWS, SEED_ROWS, WIDTH, inputs,
};
use awale::network::{BUCKET_ROWS, Inputs, ONE};

use crate::learner::Learner;
use crate::random::Random;
use crate::selfplay::ValueSample;
use crate::weights::{Weights, add_scaled};

/// The integer that stands for 1 in the input layer. A finer scale would make a larger wheel.
const SCALE: f32 = 16.0;
/// The initial weights of the rows for the seeds in play, which act as biases. They are positive
/// because a product of two units learns only while both are above 0.
const INITIAL_BIAS: f32 = 0.3;
/// Each step shrinks the input layer's weights by this times the learning rate. It keeps rare rows
/// near 0, where they compress well.
const WEIGHT_DECAY: f32 = 0.03;

pub struct OwareLearner {
    input_rows: Weights<{ 2 * WIDTH }, INPUT_ROWS>,
    shared_rows: Weights<{ 2 * WIDTH }, { PIT_ROWS / LANDING_COUNTS }>,
    buckets: Weights<WIDTH, BUCKET_ROWS>,
    /// The sum of `input_rows` and `shared_rows`, rounded.
    quantised: InputRows,
}

impl OwareLearner {
    pub fn new(random: &mut Random) -> Self {
        let buckets = Weights::random(random);
        let mut learner = Self {
            input_rows: Weights::zeros(),
            shared_rows: Weights::random(random),
            quantised: InputRows([[0; 2 * WIDTH]; INPUT_ROWS]),
            buckets,
        };
        learner.input_rows.values[INPUT_ROWS - SEED_ROWS..].fill([INITIAL_BIAS; 2 * WIDTH]);
        learner.quantise_input_layer();
        learner
    }

    #[inline(always)]
    fn quantise_input_layer(&mut self) {
        for (row, integers) in self.quantised.0.iter_mut().enumerate() {
            let mut weights = self.input_rows.values[row];
            if let Some(shared) = self.shared_rows.values.get(row / LANDING_COUNTS) {
                add_scaled(&mut weights, shared, 1.0);
            }
            for (integer, weight) in integers.iter_mut().zip(weights) {
                *integer = nearest_byte(weight * SCALE);
            }
        }
    }
}

impl Learner<ValueSample, 2> for OwareLearner {
    type Network = OwareNetwork;

    fn network(&self) -> OwareNetwork {
        OwareNetwork { input_rows: self.quantised.clone(), buckets: self.buckets.quantised() }
    }

    fn file(&self) -> Vec<u8> {
        self.network().to_bytes()
    }

    #[inline(always)]
    fn add_gradient(&mut self, sample: &ValueSample) -> [f32; 2] {
        const PRODUCT_SCALE: f32 = 1.0 / ONE as f32;
        let Inputs { rows, bucket } = inputs(sample.board);
        let accumulator = self.quantised.accumulator(rows);
        let (mut factors, mut units) = ([0.0; 2 * WIDTH], [0.0; WIDTH]);
        for (factor, &unit) in factors.iter_mut().zip(&accumulator) {
            *factor = f32::from(unit.clamp(0, CLIP));
        }
        for at in 0..WIDTH {
            units[at] = factors[at] * factors[WIDTH + at] * PRODUCT_SCALE;
        }
        let (errors, unit_gradients) = self.buckets.backpropagate(&units, bucket, sample);

        let mut gradients = [0.0; 2 * WIDTH];
        for at in 0..WIDTH {
            let gradient = unit_gradients[at] * (SCALE * PRODUCT_SCALE);
            gradients[at] = gradient * factors[WIDTH + at];
            gradients[WIDTH + at] = gradient * factors[at];
        }
        for (gradient, &factor) in gradients.iter_mut().zip(&factors) {
            *gradient = if (0.0 < factor) & (factor < CLIP.into()) { *gradient } else { 0.0 };
        }
        for row in rows {
            add_scaled(&mut self.input_rows.gradients[row], &gradients, 1.0);
        }
        errors
    }

    #[inline(always)]
    fn step(&mut self, learning_rate: f32) {
        for row in 0..PIT_ROWS {
            let shared = &mut self.shared_rows.gradients[row / LANDING_COUNTS];
            add_scaled(shared, &self.input_rows.gradients[row], 1.0);
        }
        for weights in [&mut self.input_rows.values[..], &mut self.shared_rows.values] {
            for weight in weights.as_flattened_mut() {
                *weight *= 1.0 - WEIGHT_DECAY * learning_rate;
            }
        }
        self.input_rows.adam_step(learning_rate);
        self.shared_rows.adam_step(learning_rate);
        self.buckets.adam_step(learning_rate);
        self.quantise_input_layer();
    }
}

/// Rounds to a byte. Unlike a cast, this vectorises: adding 1.5 * 2^23 leaves the nearest integer
/// in a float's lowest bits.
fn nearest_byte(value: f32) -> i8 {
    (value.clamp(-127.0, 127.0) + 12_582_912.0).to_bits() as i8
}
