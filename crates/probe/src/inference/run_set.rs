//! Sets of runs, one bit for each.

use boolcore::{Bits, kernels};
use oracles::Rng;
use rand::RngExt;

/// The operations on sets that inference needs.
pub(crate) trait RunSet: Sized {
    fn and(&self, other: &Self) -> Self;
    fn or(&self, other: &Self) -> Self;
    fn minus(&self, other: &Self) -> Self;
    /// The size of the intersection.
    fn common(&self, other: &Self) -> usize;
    fn any(&self) -> bool;
    fn pick(&self, rng: &mut Rng) -> Option<usize>;
}

fn combine(a: &Bits, b: &Bits, word: impl Fn(u64, u64) -> u64) -> Bits {
    Bits::from_words(a.words().iter().zip(b.words()).map(|(&a, &b)| word(a, b)).collect(), a.len())
}

impl RunSet for Bits {
    fn and(&self, other: &Self) -> Self {
        combine(self, other, |a, b| a & b)
    }

    fn or(&self, other: &Self) -> Self {
        combine(self, other, |a, b| a | b)
    }

    fn minus(&self, other: &Self) -> Self {
        combine(self, other, |a, b| a & !b)
    }

    fn common(&self, other: &Self) -> usize {
        kernels::count_and(self.words(), other.words())
    }

    fn any(&self) -> bool {
        self.words().iter().any(|&word| word != 0)
    }

    fn pick(&self, rng: &mut Rng) -> Option<usize> {
        self.any().then(|| self.iter_ones().nth(rng.random_range(0..self.count_ones())))?
    }
}
