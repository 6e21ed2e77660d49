//! Loops over floats. Each picks the best instructions of the processor at run time. Sums have a
//! fixed number of lanes and nothing is fused, so the result is the same on all of them.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

const LANES: usize = 16;

boolcore::dispatched! {
    /// For each of `vectors`, its dot product with `with`.
    pub(super) fn dots(vectors: &[Vec<f32>], with: &[f32]) -> Vec<f64> {
        let mut dots = Vec::with_capacity(vectors.len());
        for vector in vectors {
            dots.push(inline_dot(vector, with));
        }
        dots
    }

    /// For each of `vectors`, its weighted dot product with itself and with each before it.
    pub(super) fn gram(vectors: &[Vec<f32>], weights: &[f32]) -> Vec<Vec<f64>> {
        /// So many items of every vector stay in the cache.
        const BLOCK: usize = 2048;
        let mut rows = Vec::from_iter((1..=vectors.len()).map(|length| vec![0.0; length]));
        let mut weighted = Vec::with_capacity(BLOCK.min(weights.len()));
        for (block, weights) in weights.chunks(BLOCK).enumerate() {
            let items = block * BLOCK..block * BLOCK + weights.len();
            for (vector, row) in vectors.iter().zip(&mut rows) {
                weighted.resize(weights.len(), 0.0);
                for ((product, item), weight) in weighted.iter_mut().zip(&vector[items.clone()]).zip(weights) {
                    *product = item * weight;
                }
                for (sum, other) in row.iter_mut().zip(vectors) {
                    *sum += inline_dot(&other[items.clone()], &weighted);
                }
            }
        }
        rows
    }

    pub(super) fn dot(left: &[f32], right: &[f32]) -> f64 {
        inline_dot(left, right)
    }

    /// The sum of `vectors`, each times its factor.
    pub(super) fn combination(vectors: &[Vec<f32>], factors: &[f64]) -> Vec<f32> {
        let mut sum = vec![0.0; vectors[0].len()];
        for (vector, &factor) in vectors.iter().zip(factors) {
            for (sum, value) in sum.iter_mut().zip(vector) {
                *sum += factor as f32 * value;
            }
        }
        sum
    }

    pub(super) fn add_scaled(into: &mut [f32], scale: f32, from: &[f32]) {
        for (into, from) in into.iter_mut().zip(from) {
            *into += scale * from;
        }
    }

    pub(super) fn product(left: &[f32], right: &[f32]) -> Vec<f32> {
        let mut product = left.to_vec();
        for (product, right) in product.iter_mut().zip(right) {
            *product *= right;
        }
        product
    }

    /// The chance of each score's class, and for each item the log of the sum of the odds. A lone
    /// score competes with one of zero.
    pub(super) fn softmax(scores: &[Vec<f32>]) -> (Vec<Vec<f32>>, Vec<f32>) {
        let (items, is_lone) = (scores[0].len(), scores.len() == 1);
        let mut tops = vec![if is_lone { 0.0 } else { f32::MIN }; items];
        for score in scores {
            for (top, &score) in tops.iter_mut().zip(score) {
                *top = if score > *top { score } else { *top };
            }
        }
        let (mut chances, mut sums) = (scores.to_vec(), vec![0.0; items]);
        for (sum, top) in sums.iter_mut().zip(&tops[..if is_lone { items } else { 0 }]) {
            *sum = exp(-top);
        }
        for chances in &mut chances {
            for ((chance, sum), top) in chances.iter_mut().zip(&mut sums).zip(&tops) {
                *chance = exp(*chance - top);
                *sum += *chance;
            }
        }
        for chances in &mut chances {
            for (chance, sum) in chances.iter_mut().zip(&sums) {
                *chance /= sum;
            }
        }
        for (top, &sum) in tops.iter_mut().zip(&sums) {
            *top += ln(sum);
        }
        (chances, tops)
    }

    /// Adds to `gains` what the loss would fall by with a weight for each part of some rows, and to
    /// `negated_gains` the same for the rest of those rows. `signs` is the sign that such a weight
    /// must have, or 0.
    pub(super) fn add_gains(
        [gains, negated_gains]: [&mut [f32]; 2],
        [slopes, curvatures]: [&[f32]; 2],
        total: [f32; 2],
        signs: &[f32],
        gain: Gain,
    ) {
        let parts = slopes.iter().zip(curvatures).zip(signs);
        for ((plain, negated), ((&slope, &curvature), &sign)) in gains.iter_mut().zip(negated_gains).zip(parts) {
            *plain += gain.of(slope, curvature, sign);
            *negated += gain.of(total[0] - slope, total[1] - curvature, -sign);
        }
    }

    /// The greatest of some numbers that are not negative.
    pub(super) fn greatest(values: &[f32]) -> f32 {
        // Their bits order them, and a maximum of integers vectorises.
        let mut top = 0;
        for value in values {
            top = top.max(value.to_bits() as i32);
        }
        f32::from_bits(top as u32)
    }
}

/// The Newton estimate of what a weight for a part of some rows saves, if all of those rows have
/// a weight too.
#[derive(Clone, Copy)]
pub(super) struct Gain {
    mean_slope: f32,
    inverse_curvature: f32,
    ridge: f32,
}

impl Gain {
    /// For parts of rows with this slope and curvature in all.
    pub(super) fn within([slope, curvature]: [f32; 2], ridge: f32) -> Self {
        let inverse_curvature = 1.0 / (curvature + 1e-6);
        Self { mean_slope: slope * inverse_curvature, inverse_curvature, ridge }
    }

    #[inline(always)]
    pub(super) fn of(self, slope: f32, curvature: f32, sign: f32) -> f32 {
        let slope = slope - curvature * self.mean_slope;
        let curvature = (curvature * (1.0 - curvature * self.inverse_curvature)).abs();
        if slope * sign < 0.0 { 0.0 } else { 0.5 * slope * slope / (curvature + self.ridge) }
    }
}

#[inline(always)]
fn inline_dot(left: &[f32], right: &[f32]) -> f64 {
    let ((left, left_rest), (right, right_rest)) =
        (left.as_chunks::<LANES>(), right.as_chunks::<LANES>());
    let mut sums = [[0.0f32; LANES]; 2];
    let ((left_pairs, left_odd), (right_pairs, right_odd)) =
        (left.as_chunks::<2>(), right.as_chunks::<2>());
    // Two sums, so that each addition need not wait for the one before.
    for (left, right) in left_pairs.iter().zip(right_pairs) {
        for half in 0..2 {
            for lane in 0..LANES {
                sums[half][lane] += left[half][lane] * right[half][lane];
            }
        }
    }
    for (left, right) in left_odd.iter().zip(right_odd) {
        for lane in 0..LANES {
            sums[0][lane] += left[lane] * right[lane];
        }
    }
    let rest: f32 = left_rest.iter().zip(right_rest).map(|(left, right)| left * right).sum();
    sum_of_lanes(&sums) + f64::from(rest)
}

/// Kept out of line, or it spoils the vectorising of the loop before it.
#[inline(never)]
fn sum_of_lanes([first, second]: &[[f32; LANES]; 2]) -> f64 {
    let four: [f32; 4] = std::array::from_fn(|i| {
        let of = |lanes: &[f32; LANES]| (lanes[i] + lanes[i + 4]) + (lanes[i + 8] + lanes[i + 12]);
        of(first) + of(second)
    });
    f64::from((four[0] + four[2]) + (four[1] + four[3]))
}

/// e^x for x up to 0, to about seven digits. Unlike the standard one it vectorises, and gives the
/// same bits on every platform.
#[inline(always)]
fn exp(x: f32) -> f32 {
    /// Adding this leaves the nearest whole number in the low bits.
    const ROUNDER: f32 = (3 << 22) as f32;
    let x = if x < -30.0 { -30.0 } else { x };
    let halvings = x * LOG2_E + ROUNDER;
    let rest = x - (halvings - ROUNDER) * LN_2;
    let taylor =
        [6.0, 5.0, 4.0, 3.0, 2.0, 1.0].iter().fold(1.0, |sum, n| 1.0 + sum * rest * (1.0 / n));
    taylor * f32::from_bits(halvings.to_bits().wrapping_add(127) << 23)
}

/// ln x for x from 1, likewise.
#[inline(always)]
fn ln(x: f32) -> f32 {
    let exponent = (x.to_bits() as i32).wrapping_sub(FRAC_1_SQRT_2.to_bits() as i32) >> 23;
    let mantissa = f32::from_bits(x.to_bits().wrapping_sub((exponent as u32) << 23));
    let z = (mantissa - 1.0) / (mantissa + 1.0);
    let artanh = z * [7.0, 5.0, 3.0, 1.0].iter().fold(0.0, |sum, n| sum * z * z + 1.0 / n);
    2.0 * artanh + exponent as f32 * LN_2
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_kernels_agree_with_plain_arithmetic() {
        let scores = Vec::from_iter((0..101).map(|i| (i - 50) as f32 / 2.7));
        let (chances, logs) = softmax(std::slice::from_ref(&scores));
        for ((score, chance), log) in scores.iter().zip(&chances[0]).zip(logs) {
            assert!((chance * (1.0 + (-score).exp()) - 1.0).abs() < 1e-5);
            assert!((log - score.exp().ln_1p()).abs() < 1e-5);
        }
        let squares: f64 = scores.iter().map(|&score| f64::from(score * score)).sum();
        assert!((dot(&scores, &scores) / squares - 1.0).abs() < 1e-6);
    }
}
