//! The paper's bounds on the probabilities of failure. One of 1 or more says nothing.

use super::{L, R};

/// The chance that two of `count` uniform points of B_n are equal is at most this.
fn collision(n: usize, count: f64) -> f64 {
    count * count * (-(n as f64)).exp2()
}

/// Section 4.2: the popular value holds on under a quarter of the points. R²/2ⁿ + e^(ℓ − R/8).
pub fn unpopular_value(n: usize, l: usize) -> f64 {
    collision(n, R(l) as f64) + (l as f64 - R(l) as f64 / 8.0).exp()
}

/// Section 4.4: a walk leaves some dimension unselected. 1/n.
pub fn missed_dimension(n: usize) -> f64 {
    1.0 / n as f64
}

/// Section 4.5: how many of M walks should be assigned a candidate term. M(1 − 1/n)/8 − ℓ.
pub fn enough_candidates(n: usize, l: usize, walks: usize) -> f64 {
    walks as f64 / 8.0 * (1.0 - missed_dimension(n)) - l as f64
}

/// Section 4.5: M walks give fewer than [`enough_candidates`]. M²/2ⁿ + e^(−M/32 + M/(16n)).
pub fn few_candidates(n: usize, walks: usize) -> f64 {
    let walks = walks as f64;
    collision(n, walks) + (-walks / 32.0 + walks / (16.0 * n as f64)).exp()
}

/// Section 4.7: over 2(L + 1) walks visit a given point. e^(−(L + 1)/3).
pub fn crowded_point(n: usize) -> f64 {
    (-(L(n) as f64 + 1.0) / 3.0).exp()
}

/// Section 4.7: one of M walks has over p(n) others within distance 2. M(L + 1)n^(2 − 2n/3).
pub fn crowded_walk(n: usize, walks: usize) -> f64 {
    walks as f64 * (L(n) as f64 + 1.0) * (n as f64).powf(2.0 - 2.0 * n as f64 / 3.0)
}
