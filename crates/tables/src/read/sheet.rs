//! A file's cells under their names, whatever its format.

use rustc_hash::FxHashSet;

use super::cells::{Cells, Keep, Store};
use super::names::folded;
use super::notation::plain_number;
use super::{Kind, Notation, ReadOptions};
use crate::error::{Error, Result, counted, listed};
use crate::limits;

/// What to read from a file.
pub(crate) struct Request<'a> {
    pub(crate) options: &'a ReadOptions,
    /// The label, if it is named. A PLA is read for one output at a time.
    pub(crate) label: Option<&'a str>,
    /// Whether the label is needed, or only the inputs.
    pub(crate) labelled: bool,
    /// What to keep of the columns with these names, in any letter case.
    pub(crate) named: Vec<(&'a str, Keep)>,
    /// What to keep of the others.
    pub(crate) others: Keep,
    /// The columns of the file without a header that a model was fitted to.
    pub(crate) unheaded_width: Option<usize>,
}

impl Request<'_> {
    /// What to keep of each column. Where names differ in case alone, it is the most that any needs.
    pub(super) fn keeps(&self, names: &[String]) -> Vec<Keep> {
        let having = |keep| -> FxHashSet<String> {
            self.named.iter().filter(|named| named.1 == keep).map(|named| folded(named.0)).collect()
        };
        let (spellings, values) = (having(Keep::Spellings), having(Keep::Values));
        let keep = |name: &String| match folded(name) {
            name if spellings.contains(&name) => Keep::Spellings,
            name if values.contains(&name) => Keep::Values,
            _ => self.others,
        };
        if self.named.is_empty() {
            vec![self.others; names.len()]
        } else {
            names.iter().map(keep).collect()
        }
    }
}

/// The top of a table.
pub(crate) struct Header {
    pub(crate) names: Vec<String>,
    /// Whether each name was made up for an empty cell.
    pub(crate) unnamed: Vec<bool>,
    /// The line of the first row, in the formats where that row may or may not hold names.
    pub(crate) line: Option<usize>,
}

impl Header {
    /// Names that the format declares as such.
    pub(super) fn declared(names: Vec<String>) -> Self {
        Self { unnamed: vec![false; names.len()], names, line: None }
    }

    /// The header of a table whose first row has these cells.
    pub(super) fn of_first_row(cells: &[&str], line: usize, request: &Request) -> Result<Self> {
        limits::check_columns(cells.len())?;
        let unnamed = Vec::from_iter(cells.iter().map(|cell| cell.trim().is_empty()));
        let names = if request.options.header == Some(false) {
            numbered_names(cells, line, request)?
        } else {
            let name = |(index, cell): (usize, &&str)| match cell.trim() {
                "" => format!("column {}", index + 1),
                name => name.to_owned(),
            };
            cells.iter().enumerate().map(name).collect()
        };
        Ok(Self { names, unnamed, line: Some(line) })
    }

    /// The number of columns up to the last that has a name.
    pub(super) fn named_width(&self) -> usize {
        self.unnamed.iter().rposition(|unnamed| !unnamed).map_or(0, |last| last + 1)
    }
}

/// `x1`, `x2`, ... With only places to go by, a model needs the columns that it was fitted to,
/// with or without the label.
fn numbered_names(cells: &[&str], line: usize, request: &Request) -> Result<Vec<String>> {
    let names = (1..).map(|number| format!("x{number}"));
    let filled = cells.iter().rposition(|cell| !cell.trim().is_empty()).map_or(0, |last| last + 1);
    match request.unheaded_width {
        Some(width) if cells.len() + 1 == width && !request.labelled => {
            Ok(names.filter(|name| Some(&**name) != request.label).take(cells.len()).collect())
        }
        Some(width) if !(filled..=cells.len()).contains(&width) => Err(Error::at(
            line,
            format!(
                "the row has {}, but the model was fitted to {width} columns without names",
                counted(cells.len(), "cell")
            ),
        )),
        _ => Ok(names.take(cells.len()).collect()),
    }
}

/// A table whose columns have no kinds yet.
pub(crate) struct Sheet {
    pub(crate) header: Header,
    pub(crate) columns: Vec<Cells>,
    /// What the file says of each column.
    pub(crate) kinds: Vec<Kind>,
    pub(crate) rows: usize,
    pub(crate) notation: Notation,
    /// Whether the format says that no combination is left out but those that do not matter.
    pub(crate) exhaustive: bool,
    /// The first blank line that has data above and below it.
    pub(crate) blank_line: Option<usize>,
    pub(crate) notes: Vec<String>,
}

impl Sheet {
    pub(super) fn new(
        header: Header,
        columns: Vec<Cells>,
        rows: usize,
        notation: Notation,
    ) -> Self {
        let (kinds, notes) = (vec![Kind::Any; columns.len()], Vec::new());
        Self { header, columns, kinds, rows, notation, exhaustive: false, blank_line: None, notes }
    }

    /// Removes the columns with no name and no cells, which separators at the ends of lines and
    /// margins in a sheet make. Without a header only the last ones go, so that places stay.
    pub(super) fn drop_empty_columns(&mut self, only_last: bool) {
        let is_empty = |(cells, &unnamed): (&Cells, &bool)| match &cells.store {
            Store::Spelt(spelt) => unnamed && spelt.spellings.texts().iter().all(str::is_empty),
            _ => unnamed && cells.rows() == Some(0),
        };
        let mut empty = Vec::from_iter(self.columns.iter().zip(&self.header.unnamed).map(is_empty));
        if only_last && let Some(last) = empty.iter().rposition(|empty| !empty) {
            empty[..last].fill(false);
        }
        fn remove<T>(items: &mut Vec<T>, removed: &[bool]) {
            let mut removed = removed.iter();
            items.retain(|_| removed.next() == Some(&false));
        }
        remove(&mut self.columns, &empty);
        remove(&mut self.kinds, &empty);
        remove(&mut self.header.names, &empty);
        remove(&mut self.header.unnamed, &empty);
    }

    /// Refuses a first row that may be data or a title.
    pub(crate) fn check_header(&self) -> Result<()> {
        let Header { names, unnamed, line: Some(line) } = &self.header else { return Ok(()) };
        if self.header_looks_like_data() {
            let cells = listed(names.iter().take(4).map(String::as_str));
            return Err(Error::at(
                *line,
                format!(
                    "the first row looks like data, not names ({cells}); use --no-header if it is \
                     data, or --header if these are the names"
                ),
            ));
        }
        // The first column may be a saved row index, which has no name.
        match (1..names.len()).find(|&index| unnamed[index]) {
            Some(index) => Err(Error::at(
                *line,
                format!(
                    "{} has no name; use --skip-rows {line} if this row is a title, \
                     --no-header if it is data, or --header if these are the names",
                    names[index]
                ),
            )),
            None => Ok(()),
        }
    }

    fn header_looks_like_data(&self) -> bool {
        let names = &self.header.names;
        let is_number = |text: &str| self.notation.number(text).is_some();
        let fits = |(name, cells): &(&String, &Cells)| match &cells.store {
            Store::Spelt(spelt) => {
                spelt.spellings.find(name).is_some()
                    || is_number(name) && spelt.spellings.texts().iter().all(is_number)
            }
            _ => is_number(name),
        };
        let fitting = Vec::from_iter(names.iter().zip(&self.columns).filter(fits).map(|at| at.0));
        // Years are names, and so are the numbers from 0 that pandas gives.
        let numbers = Vec::from_iter(fitting.iter().map_while(|name| plain_number(name)));
        let numbered = numbers.len() == fitting.len()
            && numbers.len() >= 3
            && numbers.windows(2).all(|pair| pair[1] == pair[0] + 1.0)
            && (fitting.len() < names.len() || numbers[0] == 0.0 && numbers.len() > 3);
        2 * fitting.len() > names.len() && !numbered
    }
}
