//! The top of a table whose format does not declare its names: any title, and the row of names.

use rustc_hash::FxHashSet;

use super::request::Request;
use crate::error::{Error, Remedy, Result};
use crate::limits;
use crate::notation::{Written, iso_seconds, plain_number};
use crate::wording::{counted, listed};

/// The rows that are looked at to find the header.
pub(super) const TOP_ROWS: usize = 32;

/// A row that is not blank.
pub(super) struct Row {
    pub(super) line: usize,
    pub(super) cells: Vec<String>,
}

impl Row {
    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    /// The number of cells up to the last that is filled.
    fn span(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

pub(super) struct Header {
    /// Each column's name, or `None` where the header has an empty cell.
    pub(super) names: Vec<Option<String>>,
    /// The place among the top rows of the first row of data.
    pub(super) first_data: usize,
    pub(super) line: usize,
    /// The number of lines of a title that was found above it.
    pub(super) title_lines: usize,
    /// Whether the first column holds the rows' names, for which it has no cell.
    pub(super) has_row_names: bool,
}

impl Header {
    /// The header of a table that starts with these rows, of which there is at least one.
    pub(super) fn find(top: &[Row], request: &Request) -> Result<Self> {
        let options = request.options;
        let may_have_title = options.header.is_none() && options.skip_rows == 0;
        let place = if may_have_title { first_below_title(top) } else { 0 };
        let (row, below) = (&top[place], &top[place + 1..]);
        limits::check_columns(row.cells.len()).map_err(|error| error.at(row.line))?;
        let title_lines = if place > 0 { row.line - 1 } else { 0 };
        if options.header == Some(false) {
            let names = numbered_names(row, request)?.into_iter().map(Some).collect();
            return Ok(Self {
                names,
                first_data: 0,
                line: row.line,
                title_lines,
                has_row_names: false,
            });
        }
        let names = row.cells.iter().map(|cell| Some(cell.clone()).filter(|name| !name.is_empty()));
        let has_row_names = has_row_names(row, below);
        let names = has_row_names.then_some(None).into_iter().chain(names).collect();
        Ok(Self { names, first_data: place + 1, line: row.line, title_lines, has_row_names })
    }

    /// Its names, with `column 3` for the third if that has none.
    pub(super) fn spelt_out(&self) -> Vec<String> {
        let name = |(index, name): (usize, &Option<String>)| {
            name.clone().unwrap_or_else(|| format!("column {}", index + 1))
        };
        self.names.iter().enumerate().map(name).collect()
    }

    /// The number of columns up to the last that has a name.
    pub(super) fn named_width(&self) -> usize {
        self.names.iter().rposition(Option::is_some).map_or(0, |last| last + 1)
    }

    /// Refuses names that look like one more row of the data below them.
    pub(super) fn check(&self, top: &[Row], request: &Request) -> Result<()> {
        if request.options.header.is_some() || request.selection.fields.is_some() {
            return Ok(());
        }
        let below = &top[self.first_data..];
        let named =
            self.names.iter().enumerate().filter_map(|(at, name)| Some((at, name.as_deref()?)));
        let signs = Vec::from_iter(named.map(|(column, name)| (name, sign(name, column, below))));
        let as_data =
            Vec::from_iter(signs.iter().filter(|own| own.1 == Sign::Data).map(|own| own.0));
        // Years are names, and so are the numbers from 0 that pandas gives.
        let numbers = Vec::from_iter(as_data.iter().map_while(|name| plain_number(name)));
        let are_numbered = numbers.len() == as_data.len()
            && numbers.len() >= 2
            && numbers.windows(2).all(|pair| pair[1] == pair[0] + 1.0)
            && (as_data.len() < signs.len() || numbers[0] == 0.0 && numbers.len() > 3);
        let is_unopposed = !as_data.is_empty() && signs.iter().all(|own| own.1 != Sign::Name);
        if !are_numbered && (is_unopposed || 2 * as_data.len() > signs.len()) {
            let cells = listed(signs.iter().take(4).map(|own| own.0));
            let cause = format!("the first row looks like data, not names ({cells})");
            return Err(Error::ambiguous(cause)
                .at(self.line)
                .with([Remedy::NoHeader, Remedy::Header]));
        }
        Ok(())
    }
}

/// What one cell of the first row looks like, beside the cells below it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sign {
    Name,
    Data,
    Neither,
}

fn sign(first: &str, column: usize, below: &[Row]) -> Sign {
    let cells =
        Vec::from_iter(below.iter().map(|row| row.cell(column)).filter(|cell| !cell.is_empty()));
    let are_values = 2 * cells.iter().filter(|cell| is_value(cell)).count() > cells.len();
    if cells.contains(&first) || are_values && is_value(first) {
        Sign::Data
    } else if are_values
        || 2 * FxHashSet::from_iter(&cells).len() <= cells.len() && !cells.is_empty()
    {
        Sign::Name
    } else {
        Sign::Neither
    }
}

/// Whether a cell is a number or a date, as a name seldom is.
fn is_value(cell: &str) -> bool {
    cell.bytes().any(|byte| byte.is_ascii_digit())
        && (Written::parse(cell).is_some() || iso_seconds(cell).is_some())
}

/// The place of the header: the first full row, if it holds names and those above do not.
fn first_below_title(top: &[Row]) -> usize {
    let width = top.iter().map(Row::filled).max().unwrap_or(0);
    // A saved row index has no name.
    let is_full = |row: &Row| {
        row.filled() == width || width > 2 && row.filled() + 1 == width && row.cell(0).is_empty()
    };
    let Some(place) = top.iter().position(is_full).filter(|&place| place > 0) else { return 0 };
    let (row, below) = (&top[place], &top[place + 1..]);
    let cells = row.cells.iter().enumerate().filter(|cell| !cell.1.is_empty());
    let signs = Vec::from_iter(cells.map(|(column, cell)| sign(cell, column, below)));
    let holds_names = signs.contains(&Sign::Name) && !signs.contains(&Sign::Data);
    let is_plain_title = width > 2 && top[..place].iter().all(|title| title.filled() == 1);
    let has_values = below.iter().any(|row| row.cells.iter().any(|cell| is_value(cell)));
    let is_narrow = top[..place].iter().all(|title| 2 * title.filled() <= width);
    let names_values = has_values && !row.cells.iter().any(|cell| is_value(cell));
    if is_plain_title || holds_names && (is_narrow || names_values) { place } else { 0 }
}

/// Whether each row starts with a name of its own that the header has no cell for, as R writes.
fn has_row_names(header: &Row, below: &[Row]) -> bool {
    let width = header.cells.len() + 1;
    let is_name =
        |cell: &str| !cell.is_empty() && plain_number(cell).is_none_or(|x| x.fract() == 0.0);
    below.iter().all(|row| row.cells.len() == width && is_name(row.cell(0)))
        && below.iter().any(|row| row.span() == width)
        && FxHashSet::from_iter(below.iter().map(|row| row.cell(0))).len() == below.len()
}

/// `x1`, `x2`, ... With only places to go by, a file needs the columns of the earlier one.
fn numbered_names(row: &Row, request: &Request) -> Result<Vec<String>> {
    let (names, cells) = ((1..).map(|number| format!("x{number}")), row.cells.len());
    match request.selection.unheaded {
        Some(earlier) if cells + 1 == earlier.width && earlier.optional.is_some() => {
            Ok(names.filter(|name| Some(&**name) != earlier.optional).take(cells).collect())
        }
        Some(earlier) if !(row.span()..=cells).contains(&earlier.width) => {
            let (cells, width) = (counted(cells, "cell"), earlier.width);
            let cause =
                format!("the row has {cells}, but {width} columns without names are expected");
            Err(Error::malformed(cause).at(row.line))
        }
        _ => Ok(names.take(cells).collect()),
    }
}
