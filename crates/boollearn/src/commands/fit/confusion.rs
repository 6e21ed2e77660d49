//! Predictions against labels.

use std::iter::Sum;

use boolcore::{Bits, kernels};
use serde::Serialize;

#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Confusion {
    pub(super) true_positives: usize,
    pub(super) false_positives: usize,
    pub(super) false_negatives: usize,
    pub(super) true_negatives: usize,
}

impl Confusion {
    pub(super) fn new(predicted: &Bits, labels: &Bits) -> Self {
        let true_positives = kernels::count_and(predicted.words(), labels.words());
        let false_positives = predicted.count_ones() - true_positives;
        let false_negatives = labels.count_ones() - true_positives;
        let true_negatives = labels.len() - true_positives - false_positives - false_negatives;
        Self { true_positives, false_positives, false_negatives, true_negatives }
    }

    /// What always answering `value` gets on the same rows.
    pub(super) fn of_constant(&self, value: bool) -> Self {
        let [negatives, positives] = self.classes();
        if value {
            Self { true_positives: positives, false_positives: negatives, ..Self::default() }
        } else {
            Self { false_negatives: positives, true_negatives: negatives, ..Self::default() }
        }
    }

    pub(super) fn classes(&self) -> [usize; 2] {
        [self.true_negatives + self.false_positives, self.true_positives + self.false_negatives]
    }

    pub(super) fn rows(&self) -> usize {
        self.classes().iter().sum()
    }

    /// The share of rows that are wrong.
    pub(super) fn error(&self) -> f64 {
        (self.false_positives + self.false_negatives) as f64 / self.rows().max(1) as f64
    }

    /// The mean of the shares of each class that are wrong.
    pub(super) fn balanced_error(&self) -> f64 {
        let classes = [self.false_positives, self.false_negatives].into_iter().zip(self.classes());
        let present = classes.filter(|(_, rows)| *rows > 0);
        let shares = present.clone().map(|(wrong, rows)| wrong as f64 / rows as f64);
        shares.sum::<f64>() / present.count().max(1) as f64
    }
}

impl Sum for Confusion {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |sum, part| Self {
            true_positives: sum.true_positives + part.true_positives,
            false_positives: sum.false_positives + part.false_positives,
            false_negatives: sum.false_negatives + part.false_negatives,
            true_negatives: sum.true_negatives + part.true_negatives,
        })
    }
}
