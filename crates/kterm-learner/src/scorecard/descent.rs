//! Grows a logistic model term by term, and then prunes it down to a constant.

use boolcore::Term;
use rustc_hash::FxHashMap;

use super::grid::Grid;
use super::least;
use super::logistic::{Cells, Logistic};
use super::prices::Prices;
use super::propose::{MAX_TERM_LEN, Proposer, with_negation};
use super::threads::map;
use crate::fit::Options;

/// Nobody adds up a longer scorecard.
const MAX_TERMS: usize = 32;
/// Bounds the work: a descent seldom takes half as many rounds.
const MAX_ROUNDS: usize = 2 * MAX_TERMS;
/// The least saving, in bits, for which a change is made.
const MIN_SAVING: f64 = 0.05;

/// The harm of a removal changes slowly, so pruning tries only the few that last did least.
const RETRIED_REMOVALS: usize = 4;
/// With more cells than this, edits are estimated, and only one that is made is fitted.
const MAX_REFITTED_CELLS: usize = 1024;
/// An estimate can be too hopeful, so this many of the best edits get their chance.
const CHECKED_EDITS: usize = 2;
/// So large a model gets this many rounds that add no term, or its many thresholds would go on
/// trading places for dozens.
const IDLE_ROUNDS: usize = 2;

/// A term to remove, by its number, and a term to add.
type Edit = (Option<usize>, Option<Term>);

pub(super) struct Descent<'a> {
    cells: Cells<'a>,
    prices: &'a Prices,
    options: &'a Options<'a>,
}

pub(super) fn literals(terms: &[Term]) -> usize {
    terms.iter().map(Term::len).sum()
}

impl<'a> Descent<'a> {
    pub(super) fn new(
        grid: &'a Grid,
        prices: &'a Prices,
        start: Vec<Term>,
        options: &'a Options,
    ) -> Self {
        Self { cells: Cells::fitted(grid, start, prices.line()), prices, options }
    }

    /// Adds and polishes terms while that saves bits. `hints` are candidates for every addition.
    pub(super) fn descend(&mut self, hints: &[Term]) -> &[Term] {
        let mut polished = self.cells.model.terms.len().max(1);
        let mut idle_rounds = 0;
        for _ in 0..MAX_ROUNDS {
            if self.options.is_late() || idle_rounds == IDLE_ROUNDS {
                break;
            }
            let added = self.add(hints);
            idle_rounds += usize::from(!added && self.estimates());
            let terms = self.cells.model.terms.len();
            // Polishing is dear, so it waits until the model has grown by half.
            if !added || 2 * terms > 3 * polished {
                polished = terms;
                if !self.polish() && !added {
                    break;
                }
            }
        }
        &self.cells.model.terms
    }

    /// The model, and what is left as the term or literal that helps least is removed, again and
    /// again. The last is a constant.
    pub(super) fn prune(mut self) -> Vec<Logistic> {
        let mut path = vec![self.cells.model.clone()];
        // What each removal cost when it was last tried, by the old term and the new.
        let mut harms = FxHashMap::<(Term, Option<Term>), f64>::default();
        while !self.cells.model.terms.is_empty() {
            let model = &self.cells.model;
            let key =
                |(index, new): &(usize, Option<Term>)| (model.terms[*index].clone(), new.clone());
            let removals = model.terms.iter().enumerate().flat_map(|(index, term)| {
                shortenings(term).map(Some).chain([None]).map(move |new| (index, new))
            });
            let last_harm = |removal| (*harms.get(&key(&removal)).unwrap_or(&f64::MIN), removal);
            let mut removals = Vec::from_iter(removals.map(last_harm));
            removals.sort_by(|a, b| a.0.total_cmp(&b.0));
            removals.truncate(removals.partition_point(|own| own.0 == f64::MIN) + RETRIED_REMOVALS);
            let edits = removals.iter().map(|(_, (index, new))| (Some(*index), new.clone()));
            let smaller = self.try_edits(&Vec::from_iter(edits));
            // A wrong row counts as one more bit.
            let cost = |model: &Logistic| model.loss + self.prices.of_errors(model.missed);
            let harm = |smaller: &Logistic| {
                let saved = literals(&model.terms) - literals(&smaller.terms);
                (cost(smaller) - cost(model)) / saved as f64
            };
            harms.extend(removals.iter().map(|own| key(&own.1)).zip(smaller.iter().map(harm)));
            let smaller = least(smaller, harm).unwrap_or_else(|| self.cells.constant());
            self.cells = self.settled(smaller);
            path.push(self.cells.model.clone());
        }
        path
    }

    fn add(&mut self, hints: &[Term]) -> bool {
        let Logistic { terms, weights, .. } = &self.cells.model;
        if terms.len() >= MAX_TERMS {
            return false;
        }
        let proposer =
            Proposer::new(self.cells.grid, self.prices, terms, self.cells.slopes(weights));
        let beams = [(vec![Term::default()], MAX_TERM_LEN), (terms.clone(), 1)];
        let grown =
            map(self.cells.grid, &beams, |(beam, levels)| proposer.grow(beam.clone(), *levels, 2));
        let mut candidates = grown.concat();
        candidates.extend(hints.iter().filter(|hint| !terms.contains(hint)).cloned());
        self.improve(candidates.into_iter().map(|term| (None, Some(term))).collect())
    }

    /// For each term: drops it, or drops, swaps or adds a literal.
    fn polish(&mut self) -> bool {
        let mut improved = false;
        for term in self.cells.model.terms.clone() {
            let index = self.cells.model.terms.iter().position(|own| *own == term);
            let Some(index) = index.filter(|_| !self.options.is_late()) else { continue };
            let Logistic { terms, mut weights, .. } = self.try_edit(Some(index), None);
            weights.insert(index + 1, 0.0);
            let slopes = self.cells.slopes(&weights);
            let proposer = Proposer::new(self.cells.grid, self.prices, &terms, slopes);
            let beams =
                [(term.iter().map(|l| term.without(l)).collect(), 2), (with_negation(&term), 1)];
            let grown =
                map(self.cells.grid, &beams, |(beam, keep)| proposer.grow(beam.clone(), 1, *keep));
            let mut candidates = grown.concat();
            candidates.extend(shortenings(&term));
            candidates.retain(|candidate| *candidate != term);
            let replacements = candidates.into_iter().map(Some).chain([None]);
            improved |= self.improve(replacements.map(|new| (Some(index), new)).collect());
        }
        improved
    }

    /// Makes the best of the edits, if it saves bits.
    fn improve(&mut self, mut edits: Vec<Edit>) -> bool {
        edits.sort();
        edits.dedup();
        let bits =
            |model: &Logistic| model.loss + self.prices.of_terms(self.cells.grid, &model.terms);
        let to_beat = bits(&self.cells.model) - MIN_SAVING;
        let mut hopeful = self.try_edits(&edits);
        hopeful.retain(|model| bits(model) < to_beat);
        hopeful.sort_by(|a, b| bits(a).total_cmp(&bits(b)));
        let mut checked = hopeful.into_iter().take(CHECKED_EDITS).map(|model| self.settled(model));
        let better = checked.find(|cells| bits(&cells.model) < to_beat);
        better.map(|cells| self.cells = cells).is_some()
    }

    /// The model after each edit, as far as there is time.
    fn try_edits(&self, edits: &[Edit]) -> Vec<Logistic> {
        if self.estimates() {
            self.cells.basis();
        }
        let tried = |(removed, added): &Edit| {
            (!self.options.is_late()).then(|| self.try_edit(*removed, added.as_ref()))
        };
        map(self.cells.grid, edits, tried).into_iter().flatten().collect()
    }

    fn try_edit(&self, removed: Option<usize>, added: Option<&Term>) -> Logistic {
        let edited = if self.estimates() { Cells::estimate } else { Cells::refit };
        edited(&self.cells, removed, added)
    }

    /// The cells of a model from [`try_edit`](Self::try_edit), with its exact weights.
    fn settled(&self, model: Logistic) -> Cells<'a> {
        let settled = if self.estimates() { Cells::fitted_from } else { Cells::new };
        settled(self.cells.grid, model, self.cells.line)
    }

    fn estimates(&self) -> bool {
        self.cells.cells.len() > MAX_REFITTED_CELLS
    }
}

/// The term less each literal in turn, unless that leaves nothing.
fn shortenings(term: &Term) -> impl Iterator<Item = Term> {
    term.iter().map(|literal| term.without(literal)).filter(|shorter| !shorter.is_empty())
}
