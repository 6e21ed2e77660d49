//! The code length of labels.

use std::f64::consts::{LN_2, TAU};
use std::iter::Sum;
use std::ops::{Add, Sub};
use std::sync::LazyLock;

/// The parameter of the symmetric Beta prior on a cell's rate. Below 1/2 it favours pure cells.
const PRIOR: f64 = 0.25;

/// Counts below this are looked up. From here on Stirling's series is exact to 1e-11.
const TABULATED: usize = 512;

/// The bits that write down the labels of a set of rows, under a Beta(1/4, 1/4) prior on the
/// share of positives.
pub fn label_bits(positives: usize, negatives: usize) -> f64 {
    static RISING: LazyLock<[Rising; 2]> = LazyLock::new(|| [PRIOR, 2.0 * PRIOR].map(Rising::new));
    let [one, both] = &*RISING;
    both.log2(positives + negatives) - one.log2(positives) - one.log2(negatives)
}

/// The rising factorials x (x + 1) ... (x + count - 1) of one x.
struct Rising {
    base: f64,
    small: Vec<f64>,
    log2_gamma_of_base: f64,
}

impl Rising {
    fn new(base: f64) -> Self {
        let mut small = vec![0.0];
        (0..TABULATED).for_each(|i| small.push(small[i] + (base + i as f64).log2()));
        let log2_gamma_of_base = log2_gamma(base + TABULATED as f64) - small[TABULATED];
        Self { base, small, log2_gamma_of_base }
    }

    fn log2(&self, count: usize) -> f64 {
        let large = || log2_gamma(self.base + count as f64) - self.log2_gamma_of_base;
        self.small.get(count).copied().unwrap_or_else(large)
    }
}

fn log2_gamma(x: f64) -> f64 {
    ((x - 0.5) * x.ln() - x + 0.5 * TAU.ln() + 1.0 / (12.0 * x)) / LN_2
}

/// The labels of a set of rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Tally {
    pub(super) positives: usize,
    pub(super) negatives: usize,
}

impl Tally {
    pub(super) fn rows(self) -> usize {
        self.positives + self.negatives
    }

    /// The rows that the majority label gets wrong.
    pub(super) fn errors(self) -> usize {
        self.positives.min(self.negatives)
    }

    pub(super) fn bits(self) -> f64 {
        label_bits(self.positives, self.negatives)
    }

    /// The majority label, unless it is a tie.
    pub(super) fn majority(self) -> Option<bool> {
        (self.positives != self.negatives).then_some(self.positives > self.negatives)
    }

    /// Positive if these rows are more often positive than the others, negative if less often.
    pub(super) fn lean(self, others: Self) -> f64 {
        let product = |a: usize, b: usize| a as f64 * b as f64;
        product(self.positives, others.negatives) - product(self.negatives, others.positives)
    }
}

impl Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            positives: self.positives + other.positives,
            negatives: self.negatives + other.negatives,
        }
    }
}

impl Sub for Tally {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self {
            positives: self.positives - other.positives,
            negatives: self.negatives - other.negatives,
        }
    }
}

impl Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), Add::add)
    }
}
