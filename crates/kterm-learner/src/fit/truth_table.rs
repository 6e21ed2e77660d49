//! Exact formulas for rows that list every combination: there, nothing is left to generalise to,
//! so no term is too rare to keep.

use boolcore::simplify::{cover_rows, exact_forms, plainest, reading_effort};
use boolcore::{Bits, KTerm, Literal, Outer, Term};

use super::{Data, Options, cost, logic};
use crate::scorecard::entropy;

/// With more columns, the function is not listed point by point.
const MAX_COLUMNS: usize = 20;
/// Its rows are covered one by one instead, if they have at most this many bits.
const MAX_COVERED_BITS: usize = 1 << 21;
/// A minimised g over more single literals than this is slow to find and to read.
const MAX_OUTER_VARS: usize = 10;

/// The shortest exact formula that is known, if the rows are a truth table; else `formula`.
/// Where the limits allow no exact one, it is one with few errors.
pub(super) fn made_exact(formula: KTerm, data: &Data, options: &Options) -> KTerm {
    let is_exact = formula.eval_columns(data.columns) == *data.labels;
    if is_exact && data.columns.vars() > MAX_OUTER_VARS || options.is_late() {
        return formula;
    }
    let points = listed(data);
    let is_small_table = points.is_some() && data.rows() < logic::WEIGHTY_ROWS;
    let shapes = points.map_or_else(|| covers_of_rows(data), |points| minimised(points, data));
    let exact =
        is_exact.then(|| formula.clone()).into_iter().chain(shapes.into_iter().map(plainest));
    let allowed = exact.filter(|exact| options.allows(exact.k(), exact.literal_count()));
    allowed.min_by_key(reading_effort).unwrap_or_else(|| {
        let has_room = is_small_table && options.allows(1, 1);
        let closest = has_room.then(|| plainest(logic::closest(data, options)));
        let errs_less = |own: &KTerm| cost(own, data, options) < cost(&formula, data, options);
        closest.filter(errs_less).unwrap_or(formula)
    })
}

/// Exact formulas for a function that is listed point by point.
fn minimised([off, on]: [Bits; 2], data: &Data) -> Vec<KTerm> {
    let mut shapes = Vec::from(exact_forms(&on, &off));
    if data.columns.vars() <= MAX_OUTER_VARS && data.fields.len() == data.columns.vars() {
        let inputs = (0..data.columns.vars()).map(|var| Term::from(vec![Literal::new(var, true)]));
        shapes.extend(KTerm::new(inputs.collect(), Outer::Table(on)));
    }
    shapes
}

/// Exact formulas for exhaustive rows of many columns. A grid of measurements may well be a noisy
/// experiment, so there they must also be no longer than the labels themselves.
fn covers_of_rows(data: &Data) -> Vec<KTerm> {
    if !data.exhaustive
        || data.fields.len() < 2
        || data.rows() * data.columns.vars() > MAX_COVERED_BITS
    {
        return Vec::new();
    }
    let literal_bits = (2.0 * data.columns.vars() as f64).log2();
    let label_bits = entropy(data.classes().map(|rows| rows as f64));
    let is_short = |terms: &Vec<Term>| {
        terms.iter().map(Term::len).sum::<usize>() as f64 * literal_bits <= label_bits
    };
    let sides = [(data.labels.clone(), Outer::AnyOf), (!data.labels.clone(), Outer::NoneOf)];
    let shape = |(rows, outer)| {
        let terms = cover_rows(data.columns, &rows)?.terms;
        (!data.is_measured() || is_short(&terms)).then(|| KTerm::new(terms, outer).ok())?
    };
    sides.into_iter().filter_map(shape).collect()
}

impl Data<'_> {
    /// Whether the rows list every combination of the fields' values, each with one label.
    pub fn is_truth_table(&self) -> bool {
        listed(self).is_some()
    }
}

/// The points of the columns that are negative and positive, if the rows are a truth table.
fn listed(data: &Data) -> Option<[Bits; 2]> {
    let vars = data.columns.vars();
    // One category lists its own values whatever the labels are.
    let trivial = data.fields.len() == 1 && vars > 1;
    if vars > MAX_COLUMNS || data.is_measured() || trivial {
        return None;
    }
    if !data.exhaustive && data.rows() < 1 << data.fields.len() {
        return None;
    }
    let mut points = vec![0u32; data.rows()];
    for (var, column) in data.columns.iter().enumerate() {
        column.iter_ones().for_each(|row| points[row] |= 1 << var);
    }
    let mut classes = [Bits::zeros(1 << vars), Bits::zeros(1 << vars)];
    for (&point, label) in points.iter().zip(data.labels.iter()) {
        if classes[usize::from(!label)].get(point as usize) {
            return None;
        }
        classes[usize::from(label)].set(point as usize, true);
    }
    let seen = Vec::from_iter(classes.iter().flat_map(Bits::iter_ones));
    let values = data.fields.iter().map(|field| {
        let mut values = Bits::zeros(1 << field.columns.len());
        seen.iter().for_each(|p| values.set((p >> field.columns.start) % values.len(), true));
        values.count_ones()
    });
    (data.exhaustive || values.product::<usize>() == seen.len()).then_some(classes)
}
