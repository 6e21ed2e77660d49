//! How to read a file, where the file does not settle it.

/// The formats of a table.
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
}

/// The mark between the whole part of a number and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decimal {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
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
    /// The number of lines above the table.
    pub skip_rows: usize,
    /// Whether a row with too few cells ends in gaps. By default it is an error.
    pub pad_rows: bool,
    /// The sheet of a workbook. By default there must be only one with cells.
    pub sheet: Option<String>,
    /// The decimal mark, which also allows thousands to be set apart. By default a point, with
    /// nothing between thousands.
    pub decimal: Option<Decimal>,
    /// More words that mean a gap, beside `?`, `NA` and the like.
    pub missing: Vec<String>,
    /// Columns that are categories exactly as written, whatever they hold.
    pub text: Vec<String>,
    /// Columns to leave out.
    pub ignore: Vec<String>,
}
