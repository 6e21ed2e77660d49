//! A table of bits, stored by column.

use crate::{Bits, Point, kernels};

/// Many points at once: one set of rows for each variable, so that a formula is evaluated on
/// 64 rows at a time.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Columns {
    columns: Vec<Bits>,
    rows: usize,
}

impl Columns {
    /// A table of the given columns.
    ///
    /// # Panics
    /// If a column does not have `rows` bits.
    pub fn new(columns: Vec<Bits>, rows: usize) -> Self {
        assert!(columns.iter().all(|column| column.len() == rows), "columns differ in length");
        Self { columns, rows }
    }

    /// A table with one row for each point.
    ///
    /// # Panics
    /// If a point does not have `vars` bits.
    pub fn from_points(points: &[Point], vars: usize) -> Self {
        assert!(points.iter().all(|point| point.len() == vars), "points differ in length");
        Self { columns: transposed(points, Point::as_bits, vars), rows: points.len() }
    }

    /// All 2^`vars` points in counting order, so that a formula's rows are its truth table.
    pub fn all_points(vars: usize) -> Self {
        let rows = 1usize << vars;
        let column = |var: usize| {
            let within = (0..64usize).rfold(0, |word, row| word << 1 | (row >> var & 1) as u64);
            let word = |word: usize| within | (((64 * word) >> var & 1) as u64).wrapping_neg();
            Bits::from_words((0..rows.div_ceil(64)).map(word).collect(), rows)
        };
        Self { columns: (0..vars).map(column).collect(), rows }
    }

    /// Adds a column of as many rows as the others.
    pub(crate) fn push(&mut self, column: Bits) {
        self.columns.push(column);
    }

    /// The number of columns.
    #[inline]
    pub fn vars(&self) -> usize {
        self.columns.len()
    }

    /// The number of rows.
    #[inline]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The rows in which `var` is 1.
    #[inline]
    pub fn column(&self, var: usize) -> &Bits {
        &self.columns[var]
    }

    /// Every column, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Bits> {
        self.columns.iter()
    }

    /// Every column, in order.
    pub fn into_columns(self) -> Vec<Bits> {
        self.columns
    }

    /// One row.
    pub fn point(&self, row: usize) -> Point {
        self.columns.iter().map(|column| column.get(row)).collect()
    }

    /// Every row, in order.
    pub fn to_points(&self) -> Vec<Point> {
        transposed(&self.columns, |column| column, self.rows)
    }
}

fn transposed<T, U: From<Bits>>(lines: &[T], bits: fn(&T) -> &Bits, len: usize) -> Vec<U> {
    let mut across = vec![vec![0; lines.len().div_ceil(64)]; len];
    for (band, lines) in lines.chunks(64).enumerate() {
        for (word, across) in across.chunks_mut(64).enumerate() {
            let mut block = [0; 64];
            block.iter_mut().zip(lines).for_each(|(slot, line)| *slot = bits(line).words()[word]);
            kernels::transpose(&mut block);
            across.iter_mut().zip(block).for_each(|(line, word)| line[band] = word);
        }
    }
    across.into_iter().map(|words| Bits::from_words(words, lines.len()).into()).collect()
}
