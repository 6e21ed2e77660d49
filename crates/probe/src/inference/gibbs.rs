//! The sampler's one tool: weighing every literal for one place in one rule.

use boolcore::{Bits, kernels};
use oracles::Rng;
use rand::RngExt;

use super::fit::Fit;
use super::prior::{Model, Urn};
use super::run_set::RunSet;
use crate::rule::Literal;

/// A literal whose fit is this many nats below the best is not worth weighing.
const NEGLIGIBLE: f64 = 14.0;

/// The conditional distribution of the literal in one place, which may also stay empty.
pub(super) struct Conditional<'a> {
    model: &'a Model<'a>,
    pub(super) urn: Urn,
    /// For each literal, how many of the open runs that showed the kind it would cover.
    shown: Vec<u32>,
    /// The same for the open runs that did not.
    absent: Vec<u32>,
    /// How many open runs there are of those two sorts.
    open: [u32; 2],
    /// For each count of `shown`, a bound on the score. The last stands for excluded literals.
    ceilings: Vec<f64>,
    /// The literals that are worth weighing, with their weights.
    candidates: Vec<(usize, f64)>,
    empty: f64,
    total: f64,
}

impl<'a> Conditional<'a> {
    pub(super) fn new(model: &'a Model<'a>) -> Self {
        let counts = vec![0; model.vocabulary.literals().len()];
        let (urn, shown) = (Urn::new(&model.vocabulary), counts.clone());
        let (open, ceilings, candidates, empty, total) = Default::default();
        Self { model, urn, shown, absent: counts, open, ceilings, candidates, empty, total }
    }

    /// Counts each literal in the `open` runs: those that a rule of `kind` covers only if it holds.
    pub(super) fn count(&mut self, fit: &Fit, kind: usize, open: &Bits) {
        let sides =
            [(&mut self.shown, &fit.evidence.failed[kind]), (&mut self.absent, fit.absent(kind))];
        for ((counts, side), size) in sides.into_iter().zip(&mut self.open) {
            *size = open.common(side) as u32;
            counts.fill(0);
            let masks = open.words().iter().zip(side.words()).map(|(open, side)| open & side);
            for (block, mask) in fit.evidence.blocks.iter().zip(masks).filter(|pair| pair.1 != 0) {
                kernels::add_counts_and(counts, block, mask);
            }
        }
    }

    /// Keeps a counted literal out of the place.
    pub(super) fn exclude(&mut self, id: usize) {
        self.shown[id] = self.open[0] + 1;
    }

    /// Keeps out the literals that do not hold in the run `seed`, or that exclude no open run.
    pub(super) fn keep_narrowing(&mut self, fit: &Fit, seed: usize) {
        let ([all_shown, all_absent], block) = (self.open, &fit.evidence.blocks[seed / 64]);
        for ((shown, &absent), column) in self.shown.iter_mut().zip(&self.absent).zip(block) {
            let narrows = (column >> (seed % 64) & 1 == 1) & (absent < all_absent);
            *shown = if narrows { *shown } else { all_shown + 1 };
        }
    }

    /// Of the counted literals that are false in the run `miss` and `may_join` a clause, the one that
    /// holds in the most failures.
    pub(super) fn widest_against(
        &self,
        fit: &Fit,
        miss: usize,
        may_join: impl Fn(&Literal) -> bool,
    ) -> Option<Literal> {
        let (literals, missed) =
            (self.model.vocabulary.literals(), &fit.evidence.runs[miss].assignment);
        let against =
            literals.iter().filter(|l| self.shown[l.id] > 0 && !l.holds(missed) && may_join(l));
        against.max_by_key(|literal| self.shown[literal.id]).copied()
    }

    /// Weighs the counted literals by their prior, at these `odds` against an empty place, and by
    /// `score`, which takes a literal's two counts and gives nats. It is convex in the second.
    pub(super) fn weigh(
        &mut self,
        odds: f64,
        empty_score: f64,
        score: impl Fn(usize, usize) -> f64,
    ) {
        // Among many literals, most are ruled out by their first count alone.
        let [all_shown, all_absent] = self.open.map(|count| count as usize);
        let pays = self.shown.len() > 8 * all_shown;
        let ceiling = |shown| {
            if pays { score(shown, 0).max(score(shown, all_absent)) } else { f64::INFINITY }
        };
        self.ceilings.clear();
        self.ceilings.extend((0..=all_shown).map(ceiling).chain([f64::NEG_INFINITY]));

        let mut best = empty_score;
        self.candidates.clear();
        for (id, (&shown, &absent)) in self.shown.iter().zip(&self.absent).enumerate() {
            if self.ceilings[shown as usize] > best - NEGLIGIBLE {
                let score = score(shown as usize, absent as usize);
                if score > best - NEGLIGIBLE {
                    best = if score > best { score } else { best };
                    self.candidates.push((id, score));
                }
            }
        }
        self.candidates.retain(|&(_, score)| score > best - NEGLIGIBLE);
        let literals = self.model.vocabulary.literals();
        for (id, weight) in &mut self.candidates {
            let likelihood = f64::from(((*weight - best) as f32).exp());
            *weight = odds * self.urn.chance(&literals[*id], self.model) * likelihood;
        }
        self.empty = (empty_score - best).exp();
        self.total = self.empty + self.candidates.iter().map(|candidate| candidate.1).sum::<f64>();
    }

    pub(super) fn draw(&self, rng: &mut Rng) -> Option<Literal> {
        let mut left = rng.random::<f64>() * self.total;
        let drawn = self.candidates.iter().find(|(_, weight)| {
            left -= weight;
            left < 0.0
        });
        drawn.map(|&(id, _)| self.model.vocabulary.literals()[id])
    }

    pub(super) fn likeliest(&self) -> Option<Literal> {
        let best = self.candidates.iter().max_by(|a, b| a.1.total_cmp(&b.1));
        best.filter(|best| best.1 > self.empty).map(|best| self.model.vocabulary.literals()[best.0])
    }

    /// The chance that [`draw`](Self::draw) gives `choice`.
    pub(super) fn chance(&self, choice: Option<Literal>) -> f64 {
        let weight = |literal: Literal| {
            self.candidates.iter().find(|c| c.0 == literal.id).map_or(0.0, |found| found.1)
        };
        choice.map_or(self.empty, weight) / self.total
    }
}
