//! Places between two thresholds where the share of positive rows jumps.
//!
//! A search that lacks the true threshold patches the nearest one with further terms. That takes
//! most of its time, and the patches hide the true place from [`Rule::refine`](super::Rule::refine).

use boolcore::{Bits, KTerm};

use super::digits::shortest_between;
use super::rule::{Occurrence, occurrences};
use super::{Encoding, threshold};
use crate::{Condition, Table, Test};

/// By how much a new cut must beat the old in chi-squared. Chance seldom does so much.
const MIN_GAIN: f64 = 12.0;

impl Encoding<'_> {
    /// Thresholds near those of `formula` that part the labels of `rows` clearly better, among the
    /// rows on which the rest of the term holds.
    pub fn steps_near(
        &self,
        formula: &KTerm,
        (table, labels): (&Table, &Bits),
        rows: &Bits,
    ) -> Vec<Condition> {
        let mut literals = occurrences(self, formula).into_iter();
        let mut steps = Vec::new();
        for term in formula.terms() {
            let term = Vec::from_iter(literals.by_ref().take(term.len()));
            let holding = Vec::from_iter(term.iter().map(|literal| literal.holding(table)));
            for (place, literal) in term.iter().enumerate() {
                let mut rest = rows.clone();
                holding[..place].iter().chain(&holding[place + 1..]).for_each(|own| rest &= own);
                steps.extend(step_near(literal, &rest, labels));
            }
        }
        steps
    }
}

fn step_near(literal: &Occurrence, rows: &Bits, labels: &Bits) -> Option<Condition> {
    let ((numbers, [low, high]), cut) = literal.movable.zip(threshold(&literal.condition.test))?;
    let points = rows.iter_ones().map(|row| (numbers.get(row), labels.get(row)));
    let points = points.filter(|&(number, _)| low < number && number <= high);
    let step = better_cut(points.collect(), cut)?;
    Some(Condition::new(&literal.condition.column, Test::AtMost(step)))
}

/// The cut that parts the labels of these numbers best, if it is clearly better than `cut`.
fn better_cut(mut points: Vec<(f64, bool)>, cut: f64) -> Option<f64> {
    points.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let rows = points.len() as f64;
    let rate = points.iter().filter(|point| point.1).count() as f64 / rows;
    let (mut surplus, mut old, mut best) = (0.0, 0.0, (0.0, [cut; 2]));
    for (below, pair) in (1u32..).map(f64::from).zip(points.windows(2)) {
        surplus += f64::from(pair[0].1) - rate;
        let variance = rate * (1.0 - rate) * below * (rows - below) / rows;
        // The few outermost rows would seem to differ greatly whenever they are of a rare class.
        let chi_squared = surplus * surplus / variance.max(1.0);
        let between = [pair[0].0, pair[1].0];
        if (between[0]..between[1]).contains(&cut) {
            old = chi_squared;
        }
        if between[0] < between[1] && chi_squared > best.0 {
            best = (chi_squared, between);
        }
    }
    (best.0 > old + MIN_GAIN).then(|| shortest_between(best.1[0], best.1[1]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_clear_step_elsewhere_is_a_better_cut() {
        let points = |label: fn(u32) -> bool| (0..200).map(|i| (f64::from(i), label(i))).collect();
        assert_eq!(better_cut(points(|i| i <= 73 || i % 4 == 0), 100.0), Some(73.0));
        assert_eq!(better_cut(points(|i| i <= 100), 100.0), None);
        assert_eq!(better_cut(points(|i| i % 3 == 0), 100.0), None);
        assert_eq!(better_cut(points(|_| true), 100.0), None);
        assert_eq!(better_cut(Vec::new(), 100.0), None);
    }
}
