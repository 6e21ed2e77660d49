//! Labelled rows, and which of their columns come from one field of a table.

use std::ops::Range;

use boolcore::{Bits, Columns};

/// The columns that test one field of a table, such as `age<=30` and `age<=40`.
///
/// The first column that holds on a row is the row's *bin*, and rows where none holds are in
/// the last bin. The scorecard expects each column to hold on one run of bins, as it does for
/// the levels of a category or for thresholds in rising order. Otherwise it searches less well.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    /// Its columns: at least one, and at most [`MAX_COLUMNS`](Self::MAX_COLUMNS).
    pub columns: Range<usize>,
    /// Whether they are thresholds on a number that has many values.
    pub measured: bool,
}

impl Field {
    /// The most columns of a field, so that a bin fits in a byte.
    pub const MAX_COLUMNS: usize = 255;

    /// The bits that name one of its columns. Neighbouring thresholds are nearly the same test,
    /// so a number has only about eight to choose from.
    fn choice_bits(&self) -> f64 {
        let bits = (self.columns.len() as f64).log2();
        if self.measured { bits.min(3.0) } else { bits }
    }
}

/// The rows to fit.
#[derive(Clone, Debug)]
pub struct Data<'a> {
    pub(crate) columns: &'a Columns,
    pub(crate) labels: &'a Bits,
    pub(crate) fields: Vec<Field>,
    pub(crate) exhaustive: bool,
}

impl<'a> Data<'a> {
    /// Rows in which each column is a field of its own.
    ///
    /// # Panics
    /// If there is not one label for each row.
    pub fn new(columns: &'a Columns, labels: &'a Bits) -> Self {
        let own = (0..columns.vars()).map(|var| Field { columns: var..var + 1, measured: false });
        Self::with_fields(columns, labels, own.collect())
    }

    /// Rows whose columns are grouped into fields.
    ///
    /// # Panics
    /// If there is not one label for each row, or the fields do not list the columns in order.
    pub fn with_fields(columns: &'a Columns, labels: &'a Bits, fields: Vec<Field>) -> Self {
        assert_eq!(columns.rows(), labels.len(), "each row needs one label");
        let listed = fields.iter().flat_map(|field| field.columns.clone());
        assert!(listed.eq(0..columns.vars()), "the fields must list the columns in order");
        let sized = |field: &Field| (1..=Field::MAX_COLUMNS).contains(&field.columns.len());
        assert!(fields.iter().all(sized), "a field has no column, or too many");
        Self { columns, labels, fields, exhaustive: false }
    }

    /// Says whether the rows are all that matter, as in a truth table with "don't care" entries.
    /// A complete truth table is recognised without this.
    pub fn exhaustive(self, exhaustive: bool) -> Self {
        Self { exhaustive, ..self }
    }

    pub(crate) fn rows(&self) -> usize {
        self.labels.len()
    }

    /// The numbers of negative and of positive rows.
    pub(crate) fn classes(&self) -> [usize; 2] {
        let positives = self.labels.count_ones();
        [self.rows() - positives, positives]
    }

    pub(crate) fn is_measured(&self) -> bool {
        self.fields.iter().any(|field| field.measured)
    }
}

/// For each column, the bits that name it within its field.
pub(crate) fn choice_bits(fields: &[Field]) -> Vec<f64> {
    let each = |field: &Field| std::iter::repeat_n(field.choice_bits(), field.columns.len());
    fields.iter().flat_map(each).collect()
}
