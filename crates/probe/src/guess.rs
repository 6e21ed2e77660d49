//! The present guess, and fitting it to the runs with the k-term search.

use boolcore::{Bits, Columns, KTerm, Outer, Point, Term};
use kterm_learner::search::{self, Found, Options, Sample};
use oracles::Rng;
use rand::Rng as _;
use rustc_hash::FxHashSet;

use crate::history::{History, Run};
use crate::report::Share;
use crate::wording::reworded;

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
/// A guess that saves less of the bits of the answers explains next to nothing.
pub(crate) const MIN_SAVING: f64 = 0.05;
/// Options that each fail alone make one long term, of the configurations that pass.
const MAX_TERM_LEN: usize = 128;
/// Programs mostly fail by an OR or a NOR, so any other formula must be this many bits better.
const UNION_BONUS: f64 = 6.0;

/// With up to this many options a term may decide only a configuration or two, and repeats must
/// pay for it.
const MAX_VARS_FOR_REPEATS: usize = 12;

pub(crate) struct Guess {
    /// The formula, worded for checking and showing.
    pub(crate) formula: KTerm,
    /// Those of its terms whose literals are still in doubt.
    pub(crate) new_terms: Vec<Term>,
    /// The first run chosen for this wording.
    pub(crate) worded_at: usize,
    /// The first run that had no part in finding this function.
    pub(crate) fresh_from: usize,
    /// The length of `found` in bits.
    bits: f64,
    /// The formula as the search worded it.
    found: KTerm,
    vars: usize,
}

impl Guess {
    pub(crate) fn new(vars: usize) -> Self {
        let never = KTerm::constant(false);
        Self {
            formula: never.clone(),
            new_terms: Vec::new(),
            worded_at: 0,
            fresh_from: 0,
            bits: 0.0,
            found: never,
            vars,
        }
    }

    /// Fits all runs, starting from the present terms and from a `suggested` formula.
    /// Returns whether the wording changed.
    pub(crate) fn refit(
        &mut self,
        history: &mut History,
        suggested: Option<KTerm>,
        effort: Effort,
        rng: &mut Rng,
    ) -> bool {
        let (points, labels): (Vec<Point>, Vec<bool>) =
            rows(history, self.vars).into_iter().unzip();
        let (columns, labels) = (Columns::from_points(&points, self.vars), Bits::from_iter(labels));
        let sample = Sample::new(&columns, &labels);

        let mut starts = vec![self.found.clone()];
        starts.extend(suggested);
        if effort == Effort::Thorough && self.found.k() > 0 {
            starts.push(KTerm::constant(false));
        }
        let resume = |start| search::resume(&sample, &effort.options(rng), start);
        let judge = |fit: Found| {
            let formula = reworded(&fit.formula);
            (fit.bits + if is_union(&formula) { 0.0 } else { UNION_BONUS }, formula, fit)
        };
        let fits: Vec<_> = starts.iter().flat_map(resume).map(judge).collect();
        let Some((bits, formula, fit)) = fits.iter().min_by(|a, b| a.0.total_cmp(&b.0)) else {
            return false;
        };
        if fits.iter().any(|other| other.0 < bits + SMALLEST_GAIN && other.1 == self.formula) {
            return false;
        }
        let cells = match fit.formula.outer() {
            Outer::Table(cells) | Outer::Count(cells) => cells.len(),
            _ => 0,
        };
        self.bits = fit.bits - fit.label_bits + cells as f64;
        self.found = fit.formula.clone();
        self.adopt(formula.clone(), history);
        true
    }

    /// The share of bits that is saved by telling the guess and its errors in place of the answers.
    /// Repeats do not count, so a guess that only memorises saves nothing.
    pub(crate) fn saving(&self, history: &History) -> f64 {
        let mut rows = FxHashSet::default();
        let answered = history.runs().iter().filter(|run| run.failed.is_some());
        let distinct: Vec<&Run> = answered.filter(|run| rows.insert(&run.point)).collect();
        let bits = |side: Option<bool>| {
            let runs = distinct.iter().filter(|run| side.is_none_or(|side| run.predicted == side));
            let failures: Share = runs.filter_map(|run| run.failed).collect();
            search::label_bits(failures.count, failures.of - failures.count)
        };
        1.0 - (self.bits + bits(Some(false)) + bits(Some(true))) / bits(None)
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
        let is_new =
            |term: &&Term| self.new_terms.contains(term) || !self.formula.terms().contains(term);
        self.new_terms = formula.terms().iter().filter(is_new).cloned().collect();
        self.formula = formula;
    }
}

impl Effort {
    pub(crate) fn options(self, rng: &mut Rng) -> Options {
        let (budget, stalls) = match self {
            Effort::Quick => (40_000_000, 3),
            Effort::Thorough => (300_000_000, 12),
        };
        // A few hundred runs cannot fill a larger table.
        Options {
            budget,
            stalls,
            max_table_terms: 8,
            max_term_len: MAX_TERM_LEN,
            seed: rng.next_u64(),
            ..Options::default()
        }
    }
}

/// The answered runs. Repeats outvote flakes, but where there are none they would only make a term
/// out of a few odd configurations.
fn rows(history: &History, vars: usize) -> Vec<(Point, bool)> {
    let answered = history.runs().iter().filter_map(|run| Some((&run.point, run.failed?)));
    let mut distinct: FxHashSet<_> = answered.clone().collect();
    let flaky = distinct.iter().any(|&(point, failed)| distinct.contains(&(point, !failed)));
    let counted =
        answered.filter(|row| flaky || vars <= MAX_VARS_FOR_REPEATS || distinct.remove(row));
    counted.map(|(point, failed)| (point.clone(), failed)).collect()
}

/// Whether all that matters is if any term holds.
pub(crate) fn is_union(formula: &KTerm) -> bool {
    matches!(formula.outer(), Outer::AnyOf | Outer::NoneOf)
}

/// The options that `formula` mentions.
pub(crate) fn mentioned(formula: &KTerm, vars: usize) -> Bits {
    let mut options = Bits::zeros(vars);
    formula.terms().iter().flat_map(Term::iter).for_each(|lit| options.set(lit.var(), true));
    options
}
