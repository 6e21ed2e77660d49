//! Finds terms that are likely to help a model, from the slopes of its loss.

use std::f64::consts::LN_2;

use boolcore::{Literal, Term};

use super::grid::Grid;
use super::logistic::RIDGE;
use super::prices::{Prices, used_fields};

/// Longer terms do not read well in a scorecard.
pub(super) const MAX_TERM_LEN: usize = 6;
const BEAM_WIDTH: usize = 3;
/// The quadratic estimate of a gain is too hopeful for weights beyond this.
const MAX_WEIGHT_STEP: f64 = 2.5;
/// Rows with less curvature than this in all are as good as none.
const NO_CURVATURE: f32 = 1e-3;

pub(super) struct Proposer<'a> {
    grid: &'a Grid,
    prices: &'a Prices,
    /// The model's terms.
    known: &'a [Term],
    /// The slope and the curvature of each row.
    slopes: Vec<[f32; 2]>,
    curvature: f64,
}

impl<'a> Proposer<'a> {
    pub(super) fn new(
        grid: &'a Grid,
        prices: &'a Prices,
        known: &'a [Term],
        slopes: Vec<[f32; 2]>,
    ) -> Self {
        let curvature = slopes.iter().map(|slope| f64::from(slope[1])).sum();
        Self { grid, prices, known, slopes, curvature }
    }

    /// Extends the terms of `beam` by up to `levels` literals while that helps, and returns the
    /// best `keep` new terms of each length.
    pub(super) fn grow(&self, mut beam: Vec<Term>, levels: usize, keep: usize) -> Vec<Term> {
        let (mut found, mut record) = (Vec::new(), f64::INFINITY);
        for _ in 0..levels {
            beam.retain(|term| term.len() < MAX_TERM_LEN);
            let children = super::threads::map(self.grid, &beam, |parent| self.children(parent));
            let mut children = children.concat();
            children.sort_by(|a, b| a.0.total_cmp(&b.0).then_with(|| a.1.cmp(&b.1)));
            let Some(&(best, _)) = children.first() else { break };
            beam.clear();
            for (_, child) in children {
                if beam.len() < BEAM_WIDTH && !beam.contains(&child) {
                    beam.push(child);
                }
            }
            found.extend(beam.iter().take(keep).filter(|t| !self.known.contains(t)).cloned());
            if best >= record {
                break;
            }
            record = best;
            beam = beam.iter().flat_map(with_negation).collect();
        }
        found
    }

    /// The best extensions of `parent`, one a field, with the estimated change in bits.
    fn children(&self, parent: &Term) -> Vec<(f64, Term)> {
        let (inside, all) = self.grid.sums(&self.grid.cover(parent), &self.slopes);
        // The part of a term that the intercept, or its parent, explains already gains nothing.
        let around = if self.known.contains(parent) { f64::from(all[1]) } else { self.curvature };
        let gain = |[slope, curvature]: [f64; 2]| {
            let curvature = curvature * (1.0 - curvature / around).max(0.0) + RIDGE;
            let step = (slope / curvature).clamp(-MAX_WEIGHT_STEP, MAX_WEIGHT_STEP);
            step * (slope - 0.5 * curvature * step)
        };
        let used = used_fields(self.grid, self.known.iter().chain([parent]));
        let in_use = used.iter().filter(|&&used| used).count();
        let price = self.prices.of_term(parent, 1) + self.prices.crowding * in_use as f64;
        let mut best = Vec::new();
        for (field, used) in self.grid.fields.iter().zip(used) {
            let mut top = (f64::NEG_INFINITY, Literal::new(0, true));
            for var in field.columns.clone() {
                let sides = [[all[0] - inside[var][0], all[1] - inside[var][1]], inside[var]];
                if sides[0][1].min(sides[1][1]) < NO_CURVATURE {
                    continue;
                }
                for value in [true, false] {
                    let gain = gain(sides[usize::from(value)].map(f64::from));
                    if gain > top.0 {
                        top = (gain, Literal::new(var, value));
                    }
                }
            }
            if top.0.is_finite() {
                let crowding = if used { 0.0 } else { self.prices.crowding };
                let own = self.prices.of_column(top.1.var()) + crowding;
                best.push((price + own - top.0 / LN_2, top.1));
            }
        }
        best.sort_by(|a, b| a.0.total_cmp(&b.0));
        let best = best.into_iter().take(2 * BEAM_WIDTH);
        best.map(|(bits, literal)| (bits, parent.with(literal))).collect()
    }
}

/// The term and, if it is one literal, its negation: the two are worth the same in a scorecard,
/// but their extensions are not.
pub(super) fn with_negation(term: &Term) -> Vec<Term> {
    match term.literals() {
        &[literal] => vec![term.clone(), Term::from(vec![!literal])],
        _ => vec![term.clone()],
    }
}
