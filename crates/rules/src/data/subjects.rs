//! Rows that are copies but for a few columns, as after a join of one subject with many events.

use std::cell::LazyCell;

use boolcore::Bits;
use rustc_hash::FxHashMap;
use tables::{Column, Kind};

use super::dataset::Dataset;

/// The search looks at the first rows and columns. A join keeps a subject's rows together, and
/// shuffled ones do harm only in a small table.
const GLANCED_ROWS: usize = 2048;
const GLANCED_COLUMNS: usize = 16;
/// A measurement has at least this many values.
const MANY_VALUES: usize = 20;
/// So many measurements repeat together by no accident.
const LEAST_MEASUREMENTS: usize = 3;

/// The first rows of each class, in its share, so that sorting by the label changes nothing.
fn glanced_rows(data: &Dataset) -> Vec<usize> {
    let first = |rows: &Bits| {
        let quota = (rows.count_ones() * GLANCED_ROWS).div_ceil(data.rows());
        Vec::from_iter(rows.iter_ones().take(quota))
    };
    let mut rows = Vec::from_iter(data.class_rows().iter().flat_map(first));
    rows.sort_unstable();
    rows
}

/// Each of these rows that has the key of an earlier one, with the first such.
fn repeats<K: std::hash::Hash + Eq>(
    rows: &[usize],
    key: impl Fn(usize) -> K,
) -> Vec<(usize, usize)> {
    let mut firsts = FxHashMap::with_capacity_and_hasher(rows.len(), Default::default());
    let pairs = rows.iter().map(|&row| (row, *firsts.entry(key(row)).or_insert(row)));
    pairs.filter(|(row, first)| row != first).collect()
}

fn cell(column: &Column, row: usize) -> u64 {
    column.values().number(row).to_bits()
}

/// The places of the columns that describe a subject, if subjects have several rows and one label.
pub(super) fn columns_of_subjects(data: &Dataset) -> Option<Vec<usize>> {
    let glanced = LazyCell::new(|| glanced_rows(data));
    let (columns, rows) = (data.inputs.columns(), data.rows().min(GLANCED_ROWS));
    let is_measurement =
        |column: &&Column| matches!(column.field().kind, Kind::Number(_) | Kind::Time(_));
    let distinct =
        |column: &Column| glanced.len() - repeats(&glanced, |row| cell(column, row)).len();
    let counted = columns
        .iter()
        .filter(is_measurement)
        .take(GLANCED_COLUMNS)
        .map(|column| (distinct(column), column));
    let mut repeating = Vec::from_iter(
        counted.filter(|&(values, _)| values >= MANY_VALUES && 3 * values <= 2 * rows),
    );
    repeating.sort_by_key(|&(values, _)| std::cmp::Reverse(values));
    // Any two of a subject's measurements name it, and an event's may be among the richest.
    let mut keys = repeating
        .windows(2)
        .take(LEAST_MEASUREMENTS)
        .filter(|_| repeating.len() >= LEAST_MEASUREMENTS);
    keys.find_map(|pair| {
        let repeats = repeats(&glanced, |row| [cell(pair[0].1, row), cell(pair[1].1, row)]);
        let is_shared = |column: &Column| {
            20 * repeats
                .iter()
                .filter(|&&(row, first)| cell(column, row) != cell(column, first))
                .count()
                <= repeats.len()
        };
        let is_of_subjects = 3 * repeats.len() >= rows
            && repeating.iter().filter(|(_, column)| is_shared(column)).count()
                >= LEAST_MEASUREMENTS
            && share_labels(data, &repeats);
        is_of_subjects
            .then(|| (0..columns.len()).filter(|&place| is_shared(&columns[place])).collect())
    })
}

/// Whether the rows of each class, however rare, nearly always have the label of their subject.
fn share_labels(data: &Dataset, repeats: &[(usize, usize)]) -> bool {
    let mut counts = vec![[0; 2]; data.label.classes.len()];
    for &(row, first) in repeats {
        counts[usize::from(data.labels[row])]
            [usize::from(data.labels[row] == data.labels[first])] += 1;
    }
    counts.iter().filter(|counts| counts[1] > 0).count() > 1
        && counts.iter().all(|[other, same]| 9 * other <= *same)
}
