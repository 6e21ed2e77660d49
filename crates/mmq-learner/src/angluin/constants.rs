//! The paper's constants, as printed.

#![expect(non_snake_case, reason = "these are the paper's names")]

/// Section 4.4: the length of a walk, ⌊2n ln n⌋.
pub fn L(n: usize) -> usize {
    (2.0 * n as f64 * (n.max(1) as f64).ln()) as usize
}

/// Section 4.8: the size of the sample for the popular value, ⌈8ℓ + 8 ln 10⌉ = 8ℓ + 19.
pub fn R(l: usize) -> usize {
    l.saturating_mul(8).saturating_add(19)
}

/// Section 4.7: the most walks that are likely to come within distance 2 of one, 2n²(L + 1)².
pub fn p(n: usize) -> u128 {
    (n as u128 * (L(n) as u128 + 1)).saturating_pow(2).saturating_mul(2)
}

/// Section 4.8: the least number of starting points that meets condition 1,
/// ⌈8(p(n)((n + 1)ℓ + 1) + ℓ) / (1 − 1/n)⌉. There is none for n below 2, or within 128 bits.
pub fn M(n: usize, l: usize) -> Option<u128> {
    let (walks_near, n, l) = (p(n), n as u128, l as u128);
    let candidates = walks_near.checked_mul((n + 1) * l + 1)?.checked_add(l)?;
    Some(candidates.checked_mul(8 * n).filter(|_| n >= 2)?.div_ceil(n - 1))
}
