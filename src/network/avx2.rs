//! The [`dense`](super::dense) layers for x86-64 processors with AVX2, where they are several times
//! as fast.

use std::arch::x86_64::*;

use bytemuck::{cast, cast_slice, pod_read_unaligned};

use super::dense::Input;
use super::{HIDDEN, MAX_HIDDEN, ONE, output_weights_start};

/// The outputs times `ONE * ONE`, or `None` on a processor without AVX2.
#[expect(unsafe_code)]
pub fn outputs<'a, const WIDTH: usize, const OUTPUTS: usize>(
    input_layer: impl Fn() -> Input<'a, WIDTH>,
) -> Option<[i32; OUTPUTS]> {
    // SAFETY: the processor has the one feature that the function needs.
    is_x86_feature_detected!("avx2").then(|| unsafe { vectorised(input_layer) })
}

#[target_feature(enable = "avx2")]
fn vectorised<'a, const WIDTH: usize, const OUTPUTS: usize>(
    input_layer: impl Fn() -> Input<'a, WIDTH>,
) -> [i32; OUTPUTS] {
    let Input { units, bucket } = input_layer();
    let vector = |row: &[i16; WIDTH], at: usize| cast(row.as_chunks::<16>().0[at]);
    let (zero, output_row) = (_mm256_setzero_si256(), &bucket[HIDDEN]);
    let widened =
        |at: usize| _mm256_cvtepi16_epi32(pod_read_unaligned(cast_slice(&output_row[at..at + 8])));
    let mut terms = [zero; OUTPUTS];
    for unit in (0..HIDDEN).step_by(8) {
        let mut products = [zero; 8];
        for (row, sum) in bucket[unit..].iter().zip(&mut products) {
            for at in 0..WIDTH / 16 {
                *sum =
                    _mm256_add_epi32(*sum, _mm256_madd_epi16(vector(&units, at), vector(row, at)));
            }
        }
        let sums = _mm256_srai_epi32::<{ ONE.ilog2() as i32 }>(horizontal_sums(products));
        let hidden = _mm256_max_epi32(_mm256_add_epi32(sums, widened(unit)), zero);
        let hidden = _mm256_min_epi32(hidden, _mm256_set1_epi32(MAX_HIDDEN));
        for (output, terms) in terms.iter_mut().enumerate() {
            let weights = widened(output_weights_start(output) + unit);
            *terms = _mm256_add_epi32(*terms, _mm256_mullo_epi32(hidden, weights));
        }
    }
    let mut outputs = [0; OUTPUTS];
    for (output, terms) in terms.into_iter().enumerate() {
        let bias = i32::from(output_row[output_weights_start(output) + HIDDEN]);
        outputs[output] = ONE * bias + cast::<_, [i32; 8]>(terms).iter().sum::<i32>();
    }
    outputs
}

/// Lane `i` is the sum of the lanes of vector `i`.
#[target_feature(enable = "avx2")]
fn horizontal_sums([a, b, c, d, e, f, g, h]: [__m256i; 8]) -> __m256i {
    let low = _mm256_hadd_epi32(_mm256_hadd_epi32(a, b), _mm256_hadd_epi32(c, d));
    let high = _mm256_hadd_epi32(_mm256_hadd_epi32(e, f), _mm256_hadd_epi32(g, h));
    let crossed = _mm256_permute2x128_si256::<0x21>(low, high);
    _mm256_add_epi32(_mm256_blend_epi32::<0xf0>(low, high), crossed)
}
