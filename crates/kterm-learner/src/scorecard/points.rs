//! From real weights to whole points, with one unit of log odds for a point.

use boolcore::Bits;

use super::rows::Atoms;
use super::search::Model;
use crate::binned::{Conjunction, Examples};

/// The most points of a term, so that they are single digits.
pub const MOST_POINTS: i32 = 9;

/// A logistic model with whole points. The log odds of a class are its offset, plus `unit` times its
/// points for the terms that hold. Of two classes only the second has a score.
#[derive(Clone, Debug, PartialEq)]
pub struct Scorecard {
    /// The terms.
    pub terms: Vec<Conjunction>,
    /// By term, then score.
    pub points: Vec<Vec<i32>>,
    /// By score.
    pub offsets: Vec<f64>,
    /// The log odds of a point.
    pub unit: f64,
}

impl Scorecard {
    /// The examples whose class is not the likeliest.
    pub fn mistakes(&self, examples: &Examples) -> Bits {
        let scores = self.offsets.len();
        let mut totals = self.offsets.repeat(examples.rows());
        for (term, points) in self.terms.iter().zip(&self.points) {
            for row in examples.cover(term).iter_ones() {
                let own = totals[row * scores..].iter_mut().zip(points);
                own.for_each(|(total, &points)| *total += self.unit * f64::from(points));
            }
        }
        let is_wrong = |(totals, &label): (&[f64], &u8)| match totals {
            [lone] => (*lone > 0.0) != (label == 1),
            _ => totals.iter().any(|&other| other > totals[usize::from(label)]),
        };
        totals.chunks(scores).zip(examples.labels()).map(is_wrong).collect()
    }

    /// The model under the unit at which rounding costs least.
    pub(super) fn rounded(model: &Model, atoms: &Atoms) -> Self {
        let weights = model.weights.iter().flat_map(|weights| &weights[1..]);
        let largest = weights.fold(1e-9, |largest, weight| weight.abs().max(largest));
        let conditional = Vec::from_iter(
            (0..model.weights.len()).map(|score| conditional_covariances(model, score)),
        );
        let most = f64::from(MOST_POINTS);
        let with_unit = |halves: i32| {
            let unit = 2.0 * largest / f64::from(halves);
            let (mut harm, mut scores) = (0.0, model.weights.clone());
            for (weights, conditional) in scores.iter_mut().zip(&conditional) {
                // The weights that are still free make up for each rounding.
                for term in (1..weights.len()).rev() {
                    let nearest = (weights[term] / unit).round().clamp(-most, most);
                    let points =
                        if atoms.allow(&model.terms[term], nearest) { nearest } else { 0.0 };
                    let pull = (weights[term] - unit * points) / conditional[term][term];
                    harm += pull * pull * conditional[term][term];
                    (0..term).for_each(|free| weights[free] -= pull * conditional[term][free]);
                    weights[term] = points;
                }
            }
            (harm, unit, scores)
        };
        // The largest weight is tried at each half point, down to half of the most.
        let best = (MOST_POINTS..=2 * MOST_POINTS + 1)
            .rev()
            .map(with_unit)
            .min_by(|left, right| left.0.total_cmp(&right.0));
        let (_, unit, scores) = best.expect("there are units");
        let line = |term: usize| {
            let points = Vec::from_iter(scores.iter().map(|points| points[term] as i32));
            points
                .iter()
                .any(|&points| points != 0)
                .then(|| (atoms.conjunction(&model.terms[term]), points))
        };
        let (terms, points) = (1..model.terms.len()).filter_map(line).unzip();
        Self { terms, points, offsets: scores.iter().map(|weights| weights[0]).collect(), unit }
    }
}

/// For each weight, its covariance with itself and those before it, given all after it.
fn conditional_covariances(model: &Model, score: usize) -> Vec<Vec<f64>> {
    let mut covariance = model.covariances[score].clone();
    let given_later = |term: usize| {
        let row = covariance[term][..=term].to_vec();
        covariance.sweep(term);
        row
    };
    let mut rows = Vec::from_iter((0..model.terms.len()).rev().map(given_later));
    rows.reverse();
    rows
}
