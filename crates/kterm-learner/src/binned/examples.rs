//! Rows with features, a class and a weight.

use boolcore::{Bits, kernels};

use super::conjunction::{Condition, Conjunction};
use super::feature::Feature;

/// Differences of code length under this are rounding errors, and so are such shares of a mass.
pub(crate) const TOLERANCE: f64 = 1e-6;

/// How much each row counts. A weight of 1 is as much evidence as one independent row.
#[derive(Clone, Debug)]
pub enum Weights {
    /// The rows of a class count alike.
    ByClass(Vec<f32>),
    /// Each row has its own.
    ByRow(Vec<f32>),
}

/// The largest model that is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The most terms.
    pub terms: usize,
    /// The most literals in all terms together.
    pub literals: usize,
}

impl Limits {
    /// No limit.
    pub const NONE: Self = Self { terms: usize::MAX, literals: usize::MAX };

    /// Whether a model of this size is within them.
    pub fn allow(self, terms: usize, literals: usize) -> bool {
        terms <= self.terms && literals <= self.literals
    }
}

/// Weighted, labelled rows.
#[derive(Clone, Debug)]
pub struct Examples {
    features: Vec<Feature>,
    labels: Vec<u8>,
    class_rows: Vec<Bits>,
    weights: Weights,
    // A search asks for these two at every step.
    totals: Vec<f64>,
    literal_nats: Vec<f64>,
}

impl Examples {
    /// Rows whose labels are below `classes`, which is at least 2.
    ///
    /// # Panics
    /// If there is not one weight for each class, or for each row.
    pub fn new(features: Vec<Feature>, labels: Vec<u8>, classes: usize, weights: Weights) -> Self {
        match &weights {
            Weights::ByClass(weights) => assert_eq!(weights.len(), classes),
            Weights::ByRow(weights) => assert_eq!(weights.len(), labels.len()),
        }
        let rows_of = |class| Bits::passing(&labels, |label| usize::from(label) == class);
        let class_rows = (0..classes).map(rows_of).collect();
        let (totals, literal_nats) = (Vec::new(), literal_nats(&features));
        let examples = Self { features, labels, class_rows, weights, totals, literal_nats };
        Self { totals: examples.masses(&Bits::ones(examples.rows())), ..examples }
    }

    /// The inputs.
    pub fn features(&self) -> &[Feature] {
        &self.features
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.labels.len()
    }

    /// The number of classes.
    pub fn classes(&self) -> usize {
        self.class_rows.len()
    }

    /// Each row's class.
    pub fn labels(&self) -> &[u8] {
        &self.labels
    }

    /// The rows of one class.
    pub fn class_rows(&self, class: usize) -> &Bits {
        &self.class_rows[class]
    }

    /// How much one row counts.
    #[inline]
    pub fn weight(&self, row: usize) -> f32 {
        match &self.weights {
            Weights::ByClass(weights) => weights[usize::from(self.labels[row])],
            Weights::ByRow(weights) => weights[row],
        }
    }

    /// The weight of each class among some rows.
    pub fn masses(&self, rows: &Bits) -> Vec<f64> {
        match &self.weights {
            Weights::ByClass(weights) => {
                let count = |class: &Bits| kernels::count_and(class.words(), rows.words()) as f64;
                self.class_rows
                    .iter()
                    .zip(weights)
                    .map(|(class, &weight)| count(class) * f64::from(weight))
                    .collect()
            }
            Weights::ByRow(weights) => {
                let mut masses = vec![0.0; self.classes()];
                rows.iter_ones().for_each(|row| {
                    masses[usize::from(self.labels[row])] += f64::from(weights[row])
                });
                masses
            }
        }
    }

    /// Those of `rows` that have the greatest weight among them, and that weight.
    pub(crate) fn heaviest(&self, rows: &Bits) -> (Bits, f32) {
        let mut heaviest = Bits::zeros(self.rows());
        let greatest = match &self.weights {
            Weights::ByClass(weights) => {
                let is_met = |class: &Bits| kernels::count_and(class.words(), rows.words()) > 0;
                let met = self.class_rows.iter().zip(weights).filter(|(class, _)| is_met(class));
                let met = Vec::from_iter(met);
                let greatest = met.iter().map(|&(_, &weight)| weight).fold(0.0, f32::max);
                for (members, _) in met.into_iter().filter(|&(_, &weight)| weight == greatest) {
                    heaviest |= members;
                }
                heaviest &= rows;
                greatest
            }
            Weights::ByRow(weights) => {
                let greatest = rows.iter_ones().map(|row| weights[row]).fold(0.0, f32::max);
                rows.iter_ones().for_each(|row| heaviest.set(row, weights[row] == greatest));
                greatest
            }
        };
        (heaviest, greatest)
    }

    /// The weight of each class.
    pub fn totals(&self) -> Vec<f64> {
        self.totals.clone()
    }

    /// The rows on which a term holds.
    pub fn cover(&self, term: &Conjunction) -> Bits {
        let mut rows = Bits::ones(self.rows());
        for condition in term.conditions() {
            rows &= &self.features[condition.feature].cover(condition.bins);
        }
        rows
    }

    /// The same rows with these features.
    pub fn with_features(self, features: Vec<Feature>) -> Self {
        Self { literal_nats: literal_nats(&features), features, ..self }
    }

    /// The number of literals of a term.
    pub fn size(&self, term: &Conjunction) -> usize {
        let conditions = term.conditions().iter();
        conditions.map(|condition| self.features[condition.feature].size(condition.bins)).sum()
    }

    /// The nats that write down one literal on a feature: which feature, which test and its sign.
    pub fn literal_nats(&self, feature: usize) -> f64 {
        self.literal_nats[feature]
    }

    /// The nats that write down a term.
    pub fn term_nats(&self, term: &Conjunction) -> f64 {
        /// Just enough to settle a tie between `a = x` and `a != y`.
        const NEGATION_NATS: f64 = 0.01;
        let nats = |&Condition { feature: index, bins }: &Condition| {
            let (feature, literal) = (&self.features[index], self.literal_nats(index));
            feature.size(bins) as f64 * literal
                + if feature.is_negation(bins) { NEGATION_NATS } else { 0.0 }
        };
        term.conditions().iter().map(nats).sum()
    }
}

fn literal_nats(features: &[Feature]) -> Vec<f64> {
    let feature_and_sign = (2.0 * features.len() as f64).ln();
    features.iter().map(|feature| feature_and_sign + feature.choice_nats()).collect()
}

/// The nats that write down labels of these masses, given their shares.
pub fn entropy(masses: &[f64]) -> f64 {
    let total: f64 = masses.iter().sum();
    masses.iter().filter(|&&mass| mass > 0.0).map(|mass| mass * (total / mass).ln()).sum()
}

/// The first class of greatest mass. Weights that were made equal may differ in their last bits.
pub fn commonest(masses: &[f64]) -> usize {
    let greatest = masses.iter().copied().fold(0.0, f64::max);
    masses.iter().position(|&mass| greatest <= mass * (1.0 + TOLERANCE)).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_heaviest_rows_are_the_same_whether_weights_go_by_class_or_by_row() {
        let (labels, by_class) = (vec![0, 1, 2, 3, 0, 1, 2, 3], vec![2.0, 5.0, 2.0, 1.0]);
        let by_row = labels.iter().map(|&label| by_class[usize::from(label)]).collect();
        for weights in [Weights::ByClass(by_class), Weights::ByRow(by_row)] {
            let examples = Examples::new(Vec::new(), labels.clone(), 4, weights);
            let heaviest = |rows: &[usize]| {
                let mut chosen = Bits::zeros(labels.len());
                rows.iter().for_each(|&row| chosen.set(row, true));
                let (heaviest, weight) = examples.heaviest(&chosen);
                (Vec::from_iter(heaviest.iter_ones()), weight)
            };
            assert_eq!(heaviest(&[0, 1, 2, 3]), (vec![1], 5.0));
            assert_eq!(heaviest(&[0, 3, 6]), (vec![0, 6], 2.0));
            assert_eq!(heaviest(&[]), (vec![], 0.0));
        }
    }
}
