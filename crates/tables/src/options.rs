//! How to read a file, where the file does not settle it.

use crate::notation::{DateOrder, Decimal};

/// The formats of a table. Any of them may be compressed with gzip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Text with commas, tabs, semicolons or bars between the cells.
    Csv,
    /// An Excel workbook.
    Xlsx,
    /// Weka's format, dense or sparse.
    Arff,
    /// Espresso's format.
    Pla,
    /// Apache Parquet, with the feature `parquet`.
    Parquet,
}

/// The text of a cell, in any column or in one. `glucose=0` is `0` in the column `glucose`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word(String);

impl Word {
    /// Each way of reading it as a column and its text.
    pub(crate) fn splits(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.match_indices('=').map(|(at, _)| (&self.0[..at], self.0[at + 1..].trim()))
    }

    pub(crate) fn whole(&self) -> &str {
        self.0.trim()
    }
}

impl<T: Into<String>> From<T> for Word {
    fn from(text: T) -> Self {
        Self(text.into())
    }
}

/// How to read a table. The defaults read what is plain and refuse what is ambiguous.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The format. By default the first bytes tell.
    pub format: Option<Format>,
    /// The name of a text file's encoding, such as `windows-1252`. By default UTF-8, or what a
    /// byte-order mark says.
    pub encoding: Option<String>,
    /// The ASCII character between cells. By default the first rows tell.
    pub delimiter: Option<u8>,
    /// Whether the first row holds names. By default it must, and must look as if it does.
    pub header: Option<bool>,
    /// The number of lines above the table. By default a title is found and skipped.
    pub skip_rows: usize,
    /// Whether a row with too few cells ends in missing values. By default it is an error.
    pub pad_rows: bool,
    /// The sheet of a workbook. By default only one may hold a table.
    pub sheet: Option<String>,
    /// The decimal mark. By default the numbers tell.
    pub decimal: Option<Decimal>,
    /// Whether `01/02/2024` starts with the day or the month. By default the other dates tell.
    pub date_order: Option<DateOrder>,
    /// More words that mean a missing value, beside `?`, `NA` and the like.
    pub missing: Vec<Word>,
    /// Words like `NA` that are values here.
    pub not_missing: Vec<Word>,
    /// Columns that are categories exactly as written, whatever they hold.
    pub text: Vec<String>,
    /// Columns to leave out.
    pub ignore: Vec<String>,
}
