//! The options of the commands that read a table.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use tables::{DateOrder, Decimal, Format, ReadOptions, Word};

/// How to read a table, where the file does not settle it.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub(super) struct Reading {
    /// The table's format [default: found from its first bytes]
    #[arg(long, help_heading = HEADING, value_parser = one_of(FORMATS))]
    format: Option<Format>,

    /// The encoding of a text file, such as windows-1252 [default: UTF-8, or UTF-16 with its mark]
    #[arg(long, help_heading = HEADING, value_name = "NAME")]
    encoding: Option<String>,

    /// The character between cells, or `tab` [default: comma, tab, semicolon or bar]
    #[arg(long, help_heading = HEADING, value_name = "CHARACTER", value_parser = delimiter)]
    delimiter: Option<u8>,

    /// The first row holds names, even if it looks like data
    #[arg(long, help_heading = HEADING, conflicts_with = "no_header")]
    header: bool,

    /// The first row is data; the columns are called x1, x2, ...
    #[arg(long, help_heading = HEADING)]
    no_header: bool,

    /// Skip this many lines above the table [default: those of a title]
    #[arg(long, help_heading = HEADING, value_name = "N", default_value_t = 0)]
    skip_rows: u32,

    /// Fill rows that have too few cells with missing values
    #[arg(long, help_heading = HEADING)]
    pad_rows: bool,

    /// The sheet of a workbook that has several
    #[arg(long, help_heading = HEADING, value_name = "NAME")]
    sheet: Option<String>,

    /// The decimal mark: point reads 1,234.5 and comma reads 1.234,5
    #[arg(long, help_heading = HEADING, value_name = "MARK", value_parser = one_of(MARKS))]
    decimal: Option<Decimal>,

    /// Whether 01/02/2024 starts with the day or with the month
    #[arg(long, help_heading = HEADING, value_name = "ORDER", value_parser = one_of(ORDERS))]
    dates: Option<DateOrder>,

    /// One more word for a missing value, beside ?, NA, N/A, NaN, null and the empty cell
    #[arg(long, help_heading = HEADING, value_name = "[COLUMN=]WORD", allow_hyphen_values = true)]
    missing: Vec<String>,

    /// A word such as NA that is a value here
    #[arg(long, help_heading = HEADING, value_name = "[COLUMN=]WORD", allow_hyphen_values = true)]
    not_missing: Vec<String>,

    /// Read this column as categories, in which letter case and leading zeros matter
    #[arg(long, help_heading = HEADING, value_name = "COLUMN")]
    text: Vec<String>,

    /// Leave this column out
    #[arg(long, help_heading = HEADING, value_name = "COLUMN")]
    ignore: Vec<String>,
}

const HEADING: &str = "Reading the table";
const FORMATS: &[(&str, Format)] = &[
    ("csv", Format::Csv),
    ("xlsx", Format::Xlsx),
    ("arff", Format::Arff),
    ("pla", Format::Pla),
    ("parquet", Format::Parquet),
];
const MARKS: &[(&str, Decimal)] = &[("point", Decimal::Point), ("comma", Decimal::Comma)];
const ORDERS: &[(&str, DateOrder)] =
    &[("dmy", DateOrder::DayFirst), ("mdy", DateOrder::MonthFirst)];

impl Reading {
    pub(super) fn options(&self) -> ReadOptions {
        ReadOptions {
            format: self.format,
            encoding: self.encoding.clone(),
            delimiter: self.delimiter,
            header: (self.header || self.no_header).then_some(self.header),
            skip_rows: self.skip_rows as usize,
            pad_rows: self.pad_rows,
            sheet: self.sheet.clone(),
            decimal: self.decimal,
            date_order: self.dates,
            missing: self.missing.iter().map(Word::from).collect(),
            not_missing: self.not_missing.iter().map(Word::from).collect(),
            text: self.text.clone(),
            ignore: self.ignore.clone(),
        }
    }
}

pub(super) fn one_of<T: Copy + Send + Sync>(
    choices: &'static [(&str, T)],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|choice| choice.0)).try_map(|name| {
        choices.iter().find(|choice| choice.0 == name).map(|choice| choice.1).ok_or("unknown")
    })
}

fn delimiter(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        &[character] => Ok(character),
        _ => Err("expected one ASCII character, or `tab`"),
    }
}
