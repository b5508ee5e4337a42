//! The hidden layer and the output layer, which are the same in every network.

use super::{HIDDEN, MAX_HIDDEN, ONE, OUTPUT_SCALE, UNIT, output_weights_start};

pub(super) const OUTPUT_PER_UNIT: i32 = ONE * ONE / (OUTPUT_SCALE * UNIT);

/// A row of weights for each hidden unit, and then the output row.
pub type Bucket<const WIDTH: usize> = [[i16; WIDTH]; HIDDEN + 1];

/// What an input layer passes on.
pub struct Input<'a, const WIDTH: usize> {
    /// The activations, each from 0 to [`MAX_WEIGHT`](super::MAX_WEIGHT).
    pub units: [i16; WIDTH],
    pub bucket: &'a Bucket<WIDTH>,
}

/// The forward pass, with results in [`UNIT`]s. `input_layer` is a closure, and must be
/// `#[inline(always)]`, so that the input layer is also compiled into the AVX2 path.
#[inline(always)]
pub fn forward<'a, const WIDTH: usize, const OUTPUTS: usize>(
    input_layer: impl Fn() -> Input<'a, WIDTH> + Copy,
) -> [i32; OUTPUTS] {
    #[cfg(target_arch = "x86_64")]
    let outputs = super::avx2::outputs(input_layer).unwrap_or_else(|| outputs(input_layer));
    #[cfg(not(target_arch = "x86_64"))]
    let outputs = outputs(input_layer);
    outputs.map(|output| output / OUTPUT_PER_UNIT)
}

/// The outputs times `ONE * ONE`, on any processor. The compiler vectorises the layers.
#[inline(never)]
pub(super) fn outputs<'a, const WIDTH: usize, const OUTPUTS: usize>(
    input_layer: impl Fn() -> Input<'a, WIDTH>,
) -> [i32; OUTPUTS] {
    let Input { units, bucket } = input_layer();
    let output_row = &bucket[HIDDEN];
    let hidden: [i32; HIDDEN] = std::array::from_fn(|unit| {
        let sum = dot(&bucket[unit], &units) >> ONE.ilog2();
        (sum + i32::from(output_row[unit])).clamp(0, MAX_HIDDEN)
    });
    std::array::from_fn(|output| {
        let terms = hidden.iter().chain(&[ONE]).zip(&output_row[output_weights_start(output)..]);
        terms.map(|(unit, &weight)| unit * i32::from(weight)).sum()
    })
}

/// A dot product. If it were inlined, the compiler would multiply wider integers, which is slower.
#[inline(never)]
fn dot<const WIDTH: usize>(a: &[i16; WIDTH], b: &[i16; WIDTH]) -> i32 {
    a.iter().zip(b).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum()
}
