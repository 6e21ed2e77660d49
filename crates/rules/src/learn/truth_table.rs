//! Exact formulas for rows that list every combination. There is nothing left to generalise to,
//! so no term is too rare to keep.

use boolcore::simplify::{cover_rows, exact_forms, plainest, reading_effort};
use boolcore::{Bits, KTerm, Literal, Outer, Term};
use kterm_learner::binned::entropy;
use rustc_hash::{FxHashMap, FxHashSet};
use tables::{Column, Numbers};

use super::logic::{Logic, is_measured};
use super::rule::Crisp;
use crate::data::Dataset;
use crate::sampling::spread_rows;

/// With more columns of bits, the function is not listed point by point.
const MOST_LISTED_COLUMNS: usize = 20;
/// Its rows are covered one by one instead, if they have at most this many bits.
const MOST_COVERED_BITS: usize = 1 << 21;
/// A minimised g over more single literals than this is slow to find and to read.
const MOST_OUTER_VARS: usize = 10;
/// On this many rows, the bits of a short term are few beside those of the labels.
const WEIGHTY_ROWS: usize = 1 << 10;

/// Whether the rows list every combination of the inputs that matters, each with one label.
pub(super) fn is_truth_table(data: &Dataset) -> bool {
    let columns = data.inputs.columns();
    // One category or number lists its own values, whatever the labels are.
    let is_trivial = columns.len() == 1 && !matches!(columns[0].values(), tables::Values::Flags(_));
    if data.is_specification || is_trivial || columns.is_empty() {
        return data.is_specification;
    }
    // A few rows most often show that there are more combinations than rows.
    let glanced = |column: &Column| {
        FxHashSet::from_iter(
            spread_rows(data.rows(), 64).map(|row| column.values().number(row).to_bits()),
        )
        .len()
    };
    if columns
        .iter()
        .try_fold(1, |product, column| {
            Some(product * glanced(column)).filter(|&product| product <= data.rows())
        })
        .is_none()
    {
        return false;
    }
    let (mut cells, mut combinations) = (vec![0; data.rows()], 1);
    for column in columns {
        let mut codes = FxHashMap::default();
        for (row, cell) in cells.iter_mut().enumerate() {
            let next = codes.len();
            *cell +=
                combinations * *codes.entry(column.values().number(row).to_bits()).or_insert(next);
            if codes.len() > Numbers::MOST_LEVELS || combinations * codes.len() > data.rows() {
                return false;
            }
        }
        combinations *= codes.len();
    }
    let mut labels = vec![None; combinations];
    cells
        .iter()
        .zip(&data.labels)
        .all(|(&cell, &label)| *labels[cell].get_or_insert(label) == label)
        && !labels.contains(&None)
}

/// The exact rules that are known, of which `found` may be one, the easiest to read first. Where the
/// limits allow none, it is one with few errors.
pub(super) fn exact_rules(logic: &Logic, found: KTerm, work: f64) -> Vec<Crisp> {
    let (columns, labels) = (&logic.columns, logic.labels());
    let is_exact = found.eval_columns(columns) == *labels;
    let mut exact = match columns.vars() {
        vars if is_exact && vars > MOST_OUTER_VARS => covers_of_rows(logic),
        vars if vars <= MOST_LISTED_COLUMNS && !is_measured(logic.examples) => minimised(logic),
        _ => covers_of_rows(logic),
    };
    exact.splice(..0, is_exact.then_some(found));
    let mut exact =
        Vec::from_iter(exact.into_iter().map(plainest).filter(|formula| logic.allows(formula)));
    exact.sort_by_key(reading_effort);
    if exact.is_empty() && columns.rows() < WEIGHTY_ROWS && !is_measured(logic.examples) {
        // With its rows repeated, no term is too dear for the errors that it prevents.
        let (columns, labels) = logic.repeated(WEIGHTY_ROWS);
        exact.push(plainest(logic.search_in(&columns, &labels, work, logic.limits).formula));
    }
    exact.iter().map(|formula| logic.rule(formula)).collect()
}

/// Exact formulas for a function that is listed point by point.
fn minimised(logic: &Logic) -> Vec<KTerm> {
    let (columns, mut points) = (&logic.columns, vec![0; logic.columns.rows()]);
    for (var, column) in columns.iter().enumerate() {
        column.iter_ones().for_each(|row| points[row] |= 1 << var);
    }
    let mut tables = [(); 2].map(|()| Bits::zeros(1 << columns.vars()));
    points
        .iter()
        .zip(logic.labels().iter())
        .for_each(|(&point, label)| tables[usize::from(label)].set(point, true));
    let [off, on] = tables;
    // Rare categories that share a bin may disagree.
    if boolcore::kernels::count_and(off.words(), on.words()) > 0 {
        return Vec::new();
    }
    let mut formulas = Vec::from(exact_forms(&on, &off));
    if columns.vars() <= MOST_OUTER_VARS && columns.vars() == logic.examples.features().len() {
        let inputs = (0..columns.vars()).map(|var| Term::from(vec![Literal::new(var, true)]));
        formulas.extend(KTerm::new(inputs.collect(), Outer::Table(on)));
    }
    formulas
}

/// Exact formulas for rows of many columns. A grid of measurements may well be a noisy experiment,
/// so there they must also be no longer than the labels themselves.
fn covers_of_rows(logic: &Logic) -> Vec<KTerm> {
    let (columns, labels) = (&logic.columns, logic.labels());
    if columns.rows() * columns.vars() > MOST_COVERED_BITS {
        return Vec::new();
    }
    let (literal_nats, label_nats) =
        ((2.0 * columns.vars() as f64).ln(), entropy(&logic.examples.totals()));
    let formula =
        |(rows, outer): (Bits, Outer)| KTerm::new(cover_rows(columns, &rows)?.terms, outer).ok();
    let is_short = |formula: &KTerm| {
        !is_measured(logic.examples) || formula.literal_count() as f64 * literal_nats <= label_nats
    };
    [(labels.clone(), Outer::AnyOf), (!labels.clone(), Outer::NoneOf)]
        .into_iter()
        .filter_map(formula)
        .filter(is_short)
        .collect()
}
