//! From some rows of a table to a rule: encodes them, runs a learner and refines the thresholds.

use std::borrow::Cow;
use std::time::{Duration, Instant};

use boolcore::{Bits, Columns, KTerm, Outer};
use kterm_learner::fit::{self, Data, Field, Options};
use oracles::Status;
use rand::RngExt;
use tables::encode::{Encoding, Rule};
use tables::{Column, Dataset};

use super::confusion::Confusion;

/// Exact thresholds let a search see a shorter rule, whose own thresholds may then move again.
const MAX_REFITS: usize = 3;
/// A scorecard of more terms follows smooth effects, which have no exact thresholds to find.
const MAX_REFITTED_TERMS: usize = 20;
/// With fewer rows, too few lie between two thresholds to show a step.
const ROWS_FOR_STEPS: usize = 1 << 11;

pub(super) struct Trainer<'a> {
    pub(super) dataset: &'a Dataset,
    pub(super) encoding: Encoding<'a>,
    /// The rows that are encoded: all, unless that would take too much memory.
    encoded: Bits,
    pub(super) columns: Columns,
    pub(super) labels: Bits,
}

/// A rule, and whether the time limit ended the search for it.
pub(super) struct Trained {
    pub(super) rule: Rule,
    pub(super) status: Status,
    pub(super) timed_out: bool,
}

impl Trained {
    pub(super) fn new(rule: Rule, timed_out: bool) -> Self {
        Self {
            rule,
            status: if timed_out { Status::Incomplete } else { Status::Fitted },
            timed_out,
        }
    }
}

impl<'a> Trainer<'a> {
    pub(super) fn new(dataset: &'a Dataset, inputs: &[&'a Column], options: &Options) -> Self {
        let encoding = Encoding::new(inputs);
        let encoded = sample(&dataset.labels, encoding.max_rows(), options);
        let (columns, labels) = (encoding.columns(&encoded), dataset.labels.select(&encoded));
        Self { dataset, encoding, encoded, columns, labels }
    }

    /// Whether the rows list every combination of a few inputs, each with one label.
    pub(super) fn is_truth_table(&self) -> bool {
        self.data(&self.encoding, &self.columns, &self.labels).is_truth_table()
    }

    /// Whether the rows list every combination. One column alone lists its own values, whatever they are.
    pub(super) fn is_exhaustive(&self) -> bool {
        self.dataset.exhaustive && self.encoding.groups().len() > 1
    }

    /// The best rule for the rows where `rows` is 1.
    pub(super) fn train(&self, rows: &Bits, options: &Options) -> Trained {
        let (mut encoding, mut columns, labels) = self.sharpened_part(rows, options);
        let mut best: Option<(Rule, f64)> = None;
        let mut timed_out = false;
        for refits in 0.. {
            let fitted = fit::fit(&self.data(&encoding, &columns, &labels), options);
            timed_out |= fitted.timed_out;
            let rule = self.refine(&encoding, &fitted.formula, rows, options);
            if !self.is_measured() {
                return Trained::new(rule, timed_out);
            }
            let errors = self.errors(&rule, rows, options);
            // A count of errors is uncertain by about its square root.
            let corrected =
                self.errors(&Rule::new(&encoding, &fitted.formula), rows, options) - errors;
            let is_better = |(old, old_errors): &(Rule, f64)| {
                let shorter = rule.formula.literal_count() < old.formula.literal_count();
                errors
                    < old_errors
                        + if shorter { old_errors.sqrt() + 0.5 } else { -old_errors.sqrt() }
            };
            if !best.as_ref().is_none_or(is_better) {
                break;
            }
            let (rule, _) = best.insert((rule, errors));
            let is_smooth = matches!(rule.formula.outer(), Outer::Scorecard { .. })
                && rule.formula.k() > MAX_REFITTED_TERMS;
            if timed_out || is_smooth || refits == MAX_REFITS || corrected <= errors.sqrt() {
                break;
            }
            encoding = Cow::Owned(encoding.with_thresholds(&rule.conditions));
            columns = Cow::Owned(self.encode(&encoding, rows));
        }
        Trained::new(best.expect("the first rule is kept").0, timed_out)
    }

    /// Rules of rising size for the rows where `rows` is 1, starting with a constant.
    pub(super) fn frontier(&self, rows: &Bits, options: &Options) -> Vec<Rule> {
        let (encoding, columns, labels) = self.sharpened_part(rows, options);
        let formulas = fit::frontier(&self.data(&encoding, &columns, &labels), options);
        formulas.iter().map(|formula| self.refine(&encoding, formula, rows, options)).collect()
    }

    /// How a rule does on the rows where `rows` is 1.
    pub(super) fn confusion(&self, rule: &Rule, rows: &Bits) -> Confusion {
        Confusion::new(
            &rule.eval(&self.dataset.inputs).select(rows),
            &self.dataset.labels.select(rows),
        )
    }

    /// The encoded columns and the labels of some rows.
    pub(super) fn part(&self, rows: &Bits) -> (Cow<'_, Columns>, Cow<'_, Bits>) {
        let rows = rows.select(&self.encoded);
        if rows.count_ones() == rows.len() {
            return (Cow::Borrowed(&self.columns), Cow::Borrowed(&self.labels));
        }
        (Cow::Owned(self.columns.select(&rows)), Cow::Owned(self.labels.select(&rows)))
    }

    /// The same, with further thresholds where a sketch of the rule shows a step in these rows.
    fn sharpened_part(
        &self,
        rows: &Bits,
        options: &Options,
    ) -> (Cow<'_, Encoding<'a>>, Cow<'_, Columns>, Cow<'_, Bits>) {
        let (columns, labels) = self.part(rows);
        if self.is_measured() && labels.len() >= ROWS_FOR_STEPS {
            // Under a time limit, most of the time is kept for the rule itself.
            let deadline = options.deadline.map(|end| end - time_left(end) * 3 / 4);
            let data = self.data(&self.encoding, &columns, &labels);
            let sketch = fit::sketch(&data, &Options { deadline, ..*options });
            let labelled = (&self.dataset.inputs, &self.dataset.labels);
            let steps = self.encoding.steps_near(&sketch, labelled, rows);
            if !steps.is_empty() && !options.is_late() {
                drop(columns);
                let encoding = self.encoding.with_thresholds(&steps);
                let columns = self.encode(&encoding, rows);
                return (Cow::Owned(encoding), Cow::Owned(columns), labels);
            }
        }
        (Cow::Borrowed(&self.encoding), columns, labels)
    }

    /// The columns of [`part`](Self::part) under another encoding.
    fn encode(&self, encoding: &Encoding, rows: &Bits) -> Columns {
        let mut encoded = rows.clone();
        encoded &= &self.encoded;
        encoding.columns(&encoded)
    }

    fn is_measured(&self) -> bool {
        self.encoding.groups().iter().any(|group| group.measured)
    }

    fn refine(&self, encoding: &Encoding, formula: &KTerm, rows: &Bits, options: &Options) -> Rule {
        let labelled = (&self.dataset.inputs, &self.dataset.labels);
        Rule::refine(encoding, formula, labelled, rows, self.stakes(options))
    }

    fn errors(&self, rule: &Rule, rows: &Bits, options: &Options) -> f64 {
        let (confusion, stakes) = (self.confusion(rule, rows), self.stakes(options));
        confusion.false_positives as f64 * stakes[0] + confusion.false_negatives as f64 * stakes[1]
    }

    /// The cost of misjudging a negative and a positive row. The larger is 1.
    fn stakes(&self, options: &Options) -> [f64; 2] {
        let classes = classes(&self.dataset.labels).map(|rows| rows.max(1) as f64);
        classes.map(|rows| if options.balanced { classes[0].min(classes[1]) / rows } else { 1.0 })
    }

    fn data<'d>(&self, encoding: &Encoding, columns: &'d Columns, labels: &'d Bits) -> Data<'d> {
        let groups = encoding.groups().iter();
        let fields = groups
            .map(|group| Field { columns: group.conditions.clone(), measured: group.measured });
        let whole = labels.len() == self.dataset.labels.len();
        Data::with_fields(columns, labels, fields.collect())
            .exhaustive(whole && self.is_exhaustive())
    }
}

pub(super) fn time_left(deadline: Instant) -> Duration {
    deadline.saturating_duration_since(Instant::now())
}

/// The numbers of negative and of positive rows.
pub(super) fn classes(labels: &Bits) -> [usize; 2] {
    [labels.len() - labels.count_ones(), labels.count_ones()]
}

/// About `size` random rows, or all. Where the classes count alike, each gets half.
fn sample(labels: &Bits, size: usize, options: &Options) -> Bits {
    if labels.len() <= size {
        return Bits::ones(labels.len());
    }
    let pool = |own_rows| if options.balanced { 2 * own_rows } else { labels.len() };
    let shares = classes(labels).map(|own_rows| (size as f64 / pool(own_rows) as f64).min(1.0));
    let mut rng = oracles::stream(options.seed, &["encoded rows"]);
    labels.iter().map(|label| rng.random_bool(shares[usize::from(label)])).collect()
}
