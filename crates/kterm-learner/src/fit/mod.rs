//! The shortest accurate function of k terms for a fixed table, noisy or not.
//!
//! [`fit`] lets the logical heads of [`search`](crate::search) and a scorecard compete, and
//! returns a constant when neither explains more than chance would.
//!
//! ```
//! use boolcore::{Columns, Formula, Point};
//! use kterm_learner::fit::{Data, Options, fit};
//!
//! let target: Formula = "x1 & !x2 | x3 & x5".parse()?;
//! let columns = Columns::from_points(&Vec::from_iter(Point::all(6)), 6);
//! let labels = target.eval_columns(&columns);
//!
//! let found = fit(&Data::new(&columns, &labels), &Options::default());
//! assert_eq!(found.formula.eval_columns(&columns), labels);
//! assert_eq!(found.formula.literal_count(), 4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod data;
mod logic;
mod tighten;
mod truth_table;

use std::time::Instant;

use boolcore::simplify::{plainest, symmetric_form};
use boolcore::{KTerm, kernels};
use oracles::Control;

pub(crate) use self::data::choice_bits;
pub use self::data::{Data, Field};
use self::logic::Logic;
pub use self::logic::sketch;
use crate::scorecard::{Scorecards, Sizes};
use crate::search::Found;

/// What to fit. Write `Options { seed: 7, ..Options::default() }`.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// The most terms.
    pub max_terms: usize,
    /// Whether a term within the limit is kept however little it lowers the error.
    pub use_all_terms: bool,
    /// The most literals, summed over the terms.
    pub max_literals: usize,
    /// Whether the two classes count alike, however rare one is.
    pub balanced: bool,
    /// Fixes the result, on any number of threads.
    pub seed: u64,
    /// When to stop with the best formula so far.
    pub deadline: Option<Instant>,
    /// Stops the fit too, and hears how the logical search is going.
    pub control: Option<&'a Control>,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            max_terms: usize::MAX,
            use_all_terms: false,
            max_literals: usize::MAX,
            balanced: false,
            seed: 1,
            deadline: None,
            control: None,
        }
    }
}

impl Options<'_> {
    pub(crate) fn allows(&self, terms: usize, literals: usize) -> bool {
        terms <= self.max_terms && literals <= self.max_literals
    }

    /// Whether the deadline has passed.
    pub fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
            || self.control.is_some_and(Control::should_stop)
    }
}

/// The result of [`fit`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fitted {
    /// The formula, within the limits and with g in its plainest form.
    pub formula: KTerm,
    /// Whether the deadline ended the search.
    pub timed_out: bool,
}

/// The formula that best trades errors against literals.
///
/// Rows that list every combination of the fields, with no contradiction, get an exact formula
/// if it is within the limits. Threads come from the current rayon pool.
pub fn fit(data: &Data, options: &Options) -> Fitted {
    let formula = match contest(data, options) {
        Winner::Logic(formula) => formula,
        Winner::Scorecard(sizes) => sizes.best(options),
    };
    Fitted { formula: finished(formula, data, options), timed_out: options.is_late() }
}

fn finished(formula: KTerm, data: &Data, options: &Options) -> KTerm {
    tighten::name_levels(truth_table::made_exact(plainest(formula), data, options), data)
}

/// The formulas that [`fit`] could return under smaller limits, and a few larger ones: from a
/// constant up, each with more literals and less error on the rows than the one before.
pub fn frontier(data: &Data, options: &Options) -> Vec<KTerm> {
    let mut formulas = vec![constant(data)];
    match contest(data, options) {
        Winner::Scorecard(sizes) => {
            formulas.push(finished(sizes.best(options), data, options));
            formulas.extend(sizes.all().into_iter().map(plainest));
        }
        Winner::Logic(formula) => {
            let formula = finished(formula, data, options);
            formulas.extend(logic::shortenings(&formula, data, options).into_iter().map(plainest));
            formulas.push(formula);
        }
    }
    let mut ranked = Vec::from_iter(formulas.into_iter().map(|f| (cost(&f, data, options), f)));
    ranked.sort_by_key(|(cost, formula)| (formula.literal_count(), *cost));
    ranked.dedup_by(|larger, smaller| larger.0 >= smaller.0);
    ranked.into_iter().map(|(_, formula)| formula).collect()
}

enum Winner {
    Logic(KTerm),
    Scorecard(Box<Sizes>),
}

fn contest(data: &Data, options: &Options) -> Winner {
    let constant = constant(data);
    if data.classes().contains(&0) || data.fields.is_empty() || !options.allows(1, 1) {
        return Winner::Logic(constant);
    }
    let mut logic = Logic::first(data, options);
    if logic.explains_all(data, options) || options.is_late() {
        let Found { formula, errors, .. } = logic.found;
        let counted =
            (errors == 0).then(|| symmetric_form(&formula, data.columns, data.labels)).flatten();
        let counted = counted.filter(|own| options.allows(own.k(), own.literal_count()));
        return Winner::Logic(counted.unwrap_or(formula));
    }
    let cards = Scorecards::fit(data, &logic.found.formula, options);
    // The logical heads count all errors alike.
    let counts_right = logic.found.errors == 0 || !options.balanced;
    if counts_right && cards.lose_to(&logic.found, data) {
        tracing::debug!(bits = logic.found.bits, "a logical formula beats the scorecard");
        logic.deepen(data, options);
        return Winner::Logic(logic.found.formula);
    }
    if !cards.found_structure() {
        tracing::debug!("no scorecard pays for its terms");
        logic.deepen(data, options);
        let errs_less = cost(&logic.found.formula, data, options) < cost(&constant, data, options);
        let sound = errs_less && logic.found_structure(data);
        return Winner::Logic(if sound { logic.found.formula } else { constant });
    }
    Winner::Scorecard(Box::new(Sizes::new(cards, options)))
}

/// The better constant. Balanced, they are equal, and it is the commoner class too.
fn constant(data: &Data) -> KTerm {
    let [negatives, positives] = data.classes();
    KTerm::constant(positives > negatives)
}

/// A whole number in proportion to the error, or the balanced error.
fn cost(formula: &KTerm, data: &Data, options: &Options) -> u64 {
    let predicted = formula.eval_columns(data.columns);
    let [negatives, positives] = data.classes().map(|rows| rows as u64);
    let found = kernels::count_and(predicted.words(), data.labels.words()) as u64;
    let (false_alarms, misses) = (predicted.count_ones() as u64 - found, positives - found);
    if options.balanced {
        false_alarms * positives + misses * negatives
    } else {
        false_alarms + misses
    }
}
