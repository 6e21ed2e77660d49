//! Named, typed columns in memory.

mod codes;
mod texts;
mod values;

use std::sync::Arc;

use boolcore::Bits;

pub use codes::Codes;
pub(crate) use texts::{TextSet, Texts};
pub(crate) use values::Case;
pub use values::{Categories, Numbers, Values};

/// Columns of one length, with distinct names.
#[derive(Clone, Debug)]
pub struct Table {
    columns: Vec<Column>,
    rows: usize,
    names: Arc<TextSet>,
    notes: Vec<String>,
}

/// One column of a [`Table`].
#[derive(Clone, Debug)]
pub struct Column {
    pub(crate) name: String,
    pub(crate) unnamed: bool,
    pub(crate) values: Values,
}

impl Column {
    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether its cell of the header is empty, as above a saved row index. It is then called
    /// `column 1`, after its place.
    pub fn is_unnamed(&self) -> bool {
        self.unnamed
    }

    /// Its cells.
    pub fn values(&self) -> &Values {
        &self.values
    }
}

impl Table {
    pub(crate) fn new(columns: Vec<Column>, rows: usize, notes: Vec<String>) -> Self {
        let mut names = TextSet::default();
        for (index, column) in columns.iter().enumerate() {
            assert_eq!(names.insert(&column.name), index, "names are checked on reading");
        }
        Self { columns, rows, names: Arc::new(names), notes }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// Every column, in order.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The column with exactly this name.
    pub fn column(&self, name: &str) -> Option<&Column> {
        self.names.find(name).map(|index| &self.columns[index])
    }

    /// What a user should be told about how the file was read.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// A table of these rows, in this order. Levels keep their codes.
    pub fn subset(&self, rows: &[usize]) -> Self {
        let columns = self.columns.iter().map(|column| Column {
            name: column.name.clone(),
            unnamed: column.unnamed,
            values: column.values.subset(rows),
        });
        let names = self.names.clone();
        Self { columns: columns.collect(), rows: rows.len(), names, notes: Vec::new() }
    }

    /// Whether the rows hold every combination of the values that the columns have.
    pub(crate) fn lists_every_combination(&self) -> bool {
        let levels = |column: &Column| match &column.values {
            Values::Flags(_) => Some(2),
            Values::Numbers(numbers) => numbers.coded().map(|(levels, _)| levels.len()),
            Values::Categories(categories) => Some(categories.level_count()),
        };
        let code = |column: &Column, row| match &column.values {
            Values::Flags(bits) => usize::from(bits.get(row)),
            Values::Numbers(numbers) => numbers.coded().map_or(0, |(_, codes)| codes.get(row)),
            Values::Categories(categories) => categories.codes.get(row),
        };
        let Some(levels) = self.columns.iter().map(levels).collect::<Option<Vec<_>>>() else {
            return false;
        };
        let combinations = levels.iter().try_fold(1, |product, &count| count.checked_mul(product));
        let Some(combinations) = combinations.filter(|&count| count <= self.rows) else {
            return false;
        };
        let mut seen = Bits::zeros(combinations);
        for row in 0..self.rows {
            let digits = self.columns.iter().zip(&levels);
            seen.set(digits.fold(0, |at, (column, base)| at * base + code(column, row)), true);
        }
        seen.count_ones() == combinations
    }
}

/// The indices of the items that pass `test`.
fn select<T: Copy>(items: &[T], test: impl Fn(T) -> bool) -> Bits {
    /// Multiplying by this gathers the low bits of eight bytes in the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let word = |items: &[T]| {
        let mut passes = [0; 64];
        passes.iter_mut().zip(items).for_each(|(passes, &item)| *passes = u8::from(test(item)));
        let eights = passes.as_chunks().0.iter().map(|&eight| u64::from_le_bytes(eight));
        eights.rfold(0, |word, eight| word << 8 | eight.wrapping_mul(GATHER) >> 56)
    };
    Bits::from_words(items.chunks(64).map(word).collect(), items.len())
}

/// The bits at `rows`, in that order.
pub(crate) fn subset(bits: &Bits, rows: &[usize]) -> Bits {
    select(rows, |row| bits.get(row))
}
