//! Runs the logical heads with the effort that a table deserves, and judges what they find.

use boolcore::{Bits, Columns, KTerm, kernels};
use oracles::{Control, StopReason};
use rayon::prelude::*;

use super::{Data, Options};
use crate::scorecard::entropy;
use crate::search::{self, Found, Sample};

/// Measurements seldom follow a logical rule, so at first they get this much work for each bit of
/// the table, which is a small part of what the scorecard takes...
const GLANCE_PER_BIT: u64 = 40;
/// ...and at least a few milliseconds.
const MIN_GLANCE: u64 = 40_000_000;
/// A second look at them gets the default budget divided by this.
const SECOND_LOOK: u64 = 10;
/// A sketch of their rule comes from this many rows.
const SKETCH_ROWS: usize = 1 << 13;
/// Noisy measurements are searched on this many rows, as more would add only faint terms...
const NOISY_ROWS: usize = 1 << 16;
/// ...and they are noisy if this many of those rows stay wrong.
const NOISY_ERRORS: usize = 1 << 10;
/// The bits that a formula must save to count as structure when no scorecard does.
const STRUCTURE_BITS: f64 = 10.0;
/// With fewer errors than this, a pattern among them could go unseen.
const ERRORS_TO_JUDGE: usize = 256;
/// A column explains errors if it saves this many bits more than it takes to name it.
const PATTERN_BITS: f64 = 6.0;
/// On this many rows, the bits of a short term are few beside those of the labels.
pub(super) const WEIGHTY_ROWS: usize = 1 << 10;
/// The most sizes that a frontier tries below the best formula's.
const FRONTIER_SIZES: usize = 12;

pub(super) struct Logic {
    pub(super) found: Found,
    /// Whether it had only a part of the budget.
    brief: bool,
    effort: Effort,
}

/// What a search may take.
#[derive(Clone, Copy)]
struct Effort {
    rows: usize,
    budget: u64,
}

impl Effort {
    /// All rows, and the default budget divided by `divisor`.
    fn share(divisor: u64) -> Self {
        let defaults = search::Options::default();
        Self { rows: defaults.max_rows, budget: defaults.budget / divisor }
    }

    /// A first look at up to `rows` rows of measurements.
    fn glance(data: &Data, rows: usize) -> Self {
        let (rows, most) = (rows.min(data.rows()), Self::share(SECOND_LOOK));
        let budget = GLANCE_PER_BIT * rows as u64 * data.columns.vars() as u64;
        Self { rows: rows.min(most.rows), budget: budget.clamp(MIN_GLANCE, most.budget) }
    }
}

/// A rough logical formula from a few thousand rows, in a small part of the time of
/// [`fit`](super::fit). It shows which thresholds are worth placing exactly beforehand.
pub fn sketch(data: &Data, options: &Options) -> KTerm {
    search(data, options, Effort::glance(data, SKETCH_ROWS)).formula
}

impl Logic {
    pub(super) fn first(data: &Data, options: &Options) -> Self {
        let brief = data.is_measured() && !data.exhaustive;
        let look = |effort| Self { found: search(data, options, effort), brief, effort };
        if !brief {
            return look(Effort::share(1));
        }
        let on_part = (data.rows() > NOISY_ROWS).then(|| look(Effort::glance(data, NOISY_ROWS)));
        on_part
            .filter(|logic| logic.found.errors >= data.rows() / (NOISY_ROWS / NOISY_ERRORS))
            .unwrap_or_else(|| look(Effort::glance(data, usize::MAX)))
    }

    /// Searches for longer, if the first look was cut short.
    pub(super) fn deepen(&mut self, data: &Data, options: &Options) {
        let budget = Effort::share(SECOND_LOOK).budget;
        if self.found.stop == StopReason::Budget && self.effort.budget < budget {
            let deeper = search(data, options, Effort { budget, ..self.effort });
            if deeper.bits < self.found.bits {
                self.found = deeper;
            }
        }
    }

    /// Whether it clearly beats writing the labels down as they are.
    pub(super) fn found_structure(&self, data: &Data) -> bool {
        let [negatives, positives] = data.classes();
        self.found.bits + STRUCTURE_BITS < search::label_bits(positives, negatives)
    }

    /// Whether a scorecard has nothing to add: there is no error, or the errors look like noise.
    pub(super) fn explains_all(&self, data: &Data, options: &Options) -> bool {
        let Found { formula, errors, bits, .. } = &self.found;
        if *errors == 0 {
            // Some thresholds separate any few rows, so they must also halve the labels' bits.
            return !self.brief || 2.0 * bits < entropy(data.classes().map(|rows| rows as f64));
        }
        !options.balanced
            && !self.brief
            && formula.k() > 0
            && *errors >= ERRORS_TO_JUDGE
            && !errors_have_pattern(formula, data)
    }
}

fn search(data: &Data, options: &Options, effort: Effort) -> Found {
    let choice_bits = super::choice_bits(&data.fields);
    let mut sample = Sample::new(data.columns, data.labels);
    if data.fields.len() < data.columns.vars() {
        sample = sample.with_fields(data.fields.len(), &choice_bits);
    }
    let defaults = search::Options::default();
    // A limit above the default is a wish for more terms; no limit is not.
    let max_terms =
        if options.max_terms == usize::MAX { defaults.max_terms } else { options.max_terms };
    let control = options.control.cloned().unwrap_or_default().with_deadline(options.deadline);
    let options = search::Options {
        max_terms,
        max_literals: options.max_literals,
        max_rows: effort.rows,
        budget: effort.budget,
        seed: options.seed,
        ..defaults
    };
    search::fit_with(&sample, &options, &control)
}

/// A formula within the limits for a small truth table. Its rows are repeated, so that no term is
/// too dear for the errors that it prevents.
pub(super) fn closest(data: &Data, options: &Options) -> KTerm {
    let rows = data.rows() * WEIGHTY_ROWS.div_ceil(data.rows());
    let repeated = |bits: &Bits| (0..rows).map(|row| bits.get(row % data.rows())).collect();
    let columns = Columns::new(data.columns.iter().map(repeated).collect(), rows);
    let labels = repeated(data.labels);
    let data = Data::with_fields(&columns, &labels, data.fields.clone());
    search(&data, options, Effort::share(SECOND_LOOK)).formula
}

/// Whether some column tells the rows that `formula` gets wrong from the others of the same value.
fn errors_have_pattern(formula: &KTerm, data: &Data) -> bool {
    let predicted = formula.eval_columns(data.columns);
    let sides = [!predicted.clone(), predicted].map(|rows| {
        let mut positives = rows.clone();
        positives &= data.labels;
        let counts = [rows.count_ones(), positives.count_ones()];
        (rows, positives, counts)
    });
    let bits =
        |[rows, positives]: [usize; 2]| entropy([(rows - positives) as f64, positives as f64]);
    let needed = (data.columns.vars() as f64).log2() + PATTERN_BITS;
    data.columns.iter().any(|column| {
        let saved = sides.iter().map(|(rows, positives, all)| {
            let inside =
                [rows, positives].map(|rows| kernels::count_and(rows.words(), column.words()));
            bits(*all) - bits(inside) - bits([all[0] - inside[0], all[1] - inside[1]])
        });
        saved.sum::<f64>() > needed
    })
}

/// The best logical formulas at some sizes below that of `formula`.
pub(super) fn shortenings(formula: &KTerm, data: &Data, options: &Options) -> Vec<KTerm> {
    let size = formula.literal_count();
    let limits = Vec::from_iter((1..size).step_by(size.div_ceil(FRONTIER_SIZES).max(1)));
    let silent = options.control.map(Control::silent);
    let within = |&max_literals: &usize| {
        let options = Options { max_literals, control: silent.as_ref(), ..*options };
        search(data, &options, Effort::share(SECOND_LOOK * FRONTIER_SIZES as u64)).formula
    };
    limits.par_iter().map(within).collect()
}
