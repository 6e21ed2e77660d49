//! The present guess, and fitting it to the runs with the k-term search.

use boolcore::{Bits, Columns, KTerm, Outer, Point, Term};
use kterm_learner::search::{self, Found, Options, Sample};
use oracles::Rng;
use rand::Rng as _;

use crate::history::History;

/// How hard a fit tries.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Effort {
    /// Between two batches.
    Quick,
    /// Before the guess is accepted.
    Thorough,
}

/// A gain of fewer bits than this is not worth checking a new formula for.
const SMALLEST_GAIN: f64 = 1.0;

pub(crate) struct Guess {
    /// The formula, worded for checking and showing.
    pub(crate) formula: KTerm,
    /// The first run chosen for this wording.
    pub(crate) worded_at: usize,
    /// The first run that had no part in finding this function.
    pub(crate) fresh_from: usize,
    /// The formula as the search worded it.
    found: KTerm,
    vars: usize,
}

impl Guess {
    pub(crate) fn new(vars: usize) -> Self {
        let never = KTerm::constant(false);
        Self { formula: never.clone(), worded_at: 0, fresh_from: 0, found: never, vars }
    }

    /// Fits all runs, starting from the present terms and from those with each of `suggested`.
    /// Returns whether the wording changed.
    pub(crate) fn refit(
        &mut self,
        history: &mut History,
        suggested: Option<Term>,
        effort: Effort,
        rng: &mut Rng,
    ) -> bool {
        let answered = history.runs().iter().filter_map(|run| Some((&run.point, run.failed?)));
        let (points, labels): (Vec<Point>, Vec<bool>) =
            answered.map(|(point, failed)| (point.clone(), failed)).unzip();
        let (columns, labels) = (Columns::from_points(&points, self.vars), Bits::from_iter(labels));
        let sample = Sample::new(&columns, &labels);

        let mut starts = vec![self.found.clone()];
        starts.extend(suggested.and_then(|term| with_term(&self.formula, term)));
        if effort == Effort::Thorough && self.found.k() > 0 {
            starts.push(KTerm::constant(false));
        }
        let resume = |start| search::resume(&sample, &effort.options(rng), start);
        let fits: Vec<Found> = starts.iter().flat_map(resume).collect();
        let Some(best) = fits.iter().min_by(|a, b| a.bits.total_cmp(&b.bits)) else { return false };
        let mut close = fits.iter().filter(|fit| fit.bits < best.bits + SMALLEST_GAIN);
        if close.any(|fit| reworded(&fit.formula) == self.formula) {
            return false;
        }
        self.found = best.formula.clone();
        self.adopt(reworded(&best.formula), history);
        true
    }

    /// Makes `formula` the guess. Fresh runs stay fresh if it is the same function.
    pub(crate) fn adopt(&mut self, formula: KTerm, history: &mut History) {
        self.worded_at = history.runs().len();
        if history.predict_with(&formula)
            || formula.to_formula().difference(&self.formula.to_formula(), self.vars).is_some()
        {
            self.fresh_from = self.worded_at;
        }
        tracing::debug!(runs = self.worded_at, guess = %formula.to_formula());
        self.formula = formula;
    }
}

impl Effort {
    pub(crate) fn options(self, rng: &mut Rng) -> Options<'static> {
        let (budget, stalls) = match self {
            Effort::Quick => (40_000_000, 3),
            Effort::Thorough => (300_000_000, 12),
        };
        // A few hundred runs cannot fill a larger table.
        Options { budget, stalls, max_table_terms: 8, seed: rng.next_u64(), ..Options::default() }
    }
}

/// `formula` with one more term, if it is an OR or a NOR.
fn with_term(formula: &KTerm, term: Term) -> Option<KTerm> {
    let terms = formula.terms().iter().cloned().chain([term]).collect();
    is_union(formula).then(|| KTerm::new(terms, formula.outer().clone()).ok())?
}

/// Whether all that matters is if any term holds.
pub(crate) fn is_union(formula: &KTerm) -> bool {
    matches!(formula.outer(), Outer::AnyOf | Outer::NoneOf)
}

/// The same function as a list of ways to fail, where that is no longer.
pub(crate) fn reworded(formula: &KTerm) -> KTerm {
    let terms = formula.terms();
    let negated = || terms.iter().flat_map(Term::iter).map(|literal| !literal);
    let (mut terms, outer) = match as_union(formula) {
        None => return formula.clone(),
        Some(Outer::NoneOf) if terms.len() == 1 => {
            (negated().map(|literal| Term::from(vec![literal])).collect(), Outer::AnyOf)
        }
        Some(Outer::NoneOf) if !terms.is_empty() && terms.iter().all(|term| term.len() == 1) => {
            (vec![negated().collect()], Outer::AnyOf)
        }
        Some(outer) => (terms.to_vec(), outer),
    };
    terms.sort_by(|a: &Term, b| (a.len(), a).cmp(&(b.len(), b)));
    KTerm::new(terms, outer).expect("a union takes any number of terms")
}

/// The OR or NOR that the outer function amounts to, if it amounts to one.
fn as_union(formula: &KTerm) -> Option<Outer> {
    let outer = formula.outer();
    let without_terms = outer.eval(vec![false; formula.k()]);
    let union = match outer {
        Outer::AnyOf | Outer::NoneOf => true,
        Outer::Count(cells) | Outer::Table(cells) => {
            cells.iter().skip(1).all(|v| v != without_terms)
        }
        _ => formula.k() <= 1,
    };
    union.then_some(if without_terms { Outer::NoneOf } else { Outer::AnyOf })
}

/// The options that `formula` mentions.
pub(crate) fn mentioned(formula: &KTerm, vars: usize) -> Bits {
    let mut options = Bits::zeros(vars);
    formula.terms().iter().flat_map(Term::iter).for_each(|lit| options.set(lit.var(), true));
    options
}
