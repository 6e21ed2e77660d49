//! Finding the decimal mark. Only a cell like `1.234` or `1,234` leaves it in doubt.

use super::cells::{Cells, Store};
use super::dictionary::Entry;
use crate::notation::{DateOrder, Decimal, Written};

/// What the form of a file says about its numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Convention {
    /// The format itself has a decimal point.
    #[default]
    Point,
    /// Commas part the cells, which hints at a decimal point.
    Commas,
    /// Semicolons part the cells, which hints at a decimal comma.
    Semicolons,
    Unknown,
}

/// What holds for every column of a file.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Style {
    pub(crate) convention: Convention,
    /// The mark that the user named.
    pub(crate) named: Option<Decimal>,
    /// The mark that all columns agree on, of those that show one.
    pub(crate) shown: Option<Decimal>,
    pub(crate) date_order: Option<DateOrder>,
    /// Whether every cell is in quotes, which then say nothing.
    pub(crate) quotes_all: bool,
}

impl Style {
    /// The same, with the mark that these columns show.
    pub(crate) fn seeing<'a>(self, columns: impl Iterator<Item = &'a Cells>) -> Self {
        let mut marks = columns.filter_map(Cells::shown_mark);
        let first = marks.next();
        Self { shown: first.filter(|&first| marks.all(|mark| mark == first)), ..self }
    }

    /// The mark of a column, or else the cell that leaves it in doubt. The column has the `plain`
    /// numbers beside the `written` ones, and an earlier file of it had the mark `earlier`.
    pub(super) fn mark_of<'a>(
        &self,
        written: &[(Entry<'a>, Written)],
        plain: &[f64],
        earlier: Option<Decimal>,
    ) -> Result<Option<Decimal>, Entry<'a>> {
        let needed = needed_mark(written, plain);
        if let Some(mark) = self.named.or(needed).or(self.shown) {
            return Ok(Some(mark));
        }
        let Some((entry, doubtful)) = written.iter().find(|cell| cell.1.is_ambiguous()) else {
            return Ok(None);
        };
        // Three digits after every mark, beside small whole numbers, are thousands.
        let unmarked = written.iter().filter(|cell| !cell.1.is_ambiguous());
        let unmarked = unmarked.filter_map(|cell| cell.1.value(Decimal::Point));
        let mut whole = unmarked.chain(plain.iter().copied().filter(|x| !x.is_nan())).peekable();
        let are_thousands = whole.peek().is_some() && whole.all(|number| number.abs() < 1000.0);
        Ok(Some(match (doubtful.digits.contains('.'), self.convention, earlier) {
            (true, Convention::Point, _) => Decimal::Point,
            (_, _, Some(mark)) => mark,
            (true, Convention::Semicolons, _) if are_thousands => Decimal::Comma,
            (false, Convention::Semicolons, _) if !are_thousands => Decimal::Comma,
            (_, Convention::Semicolons, _) => return Err(*entry),
            (true, ..) | (false, Convention::Commas, _) => Decimal::Point,
            (false, ..) if are_thousands => Decimal::Point,
            (false, ..) => return Err(*entry),
        }))
    }
}

/// The mark that most rows cannot do without.
fn needed_mark(written: &[(Entry, Written)], plain: &[f64]) -> Option<Decimal> {
    if plain.iter().any(|number| number.fract().abs() > 0.0) {
        return Some(Decimal::Point);
    }
    let rows = |mark| -> usize {
        written.iter().filter(|cell| cell.1.needs() == Some(mark)).map(|cell| cell.0.rows).sum()
    };
    match (rows(Decimal::Point), rows(Decimal::Comma)) {
        (0, 0) => None,
        (points, commas) => Some(if commas > points { Decimal::Comma } else { Decimal::Point }),
    }
}

impl Cells {
    /// The mark that it needs, if it is a column of numbers.
    fn shown_mark(&self) -> Option<Decimal> {
        let (dictionary, plain) = match &self.store {
            Store::Dictionary(dictionary) => (dictionary, &[][..]),
            Store::Numbers { values, others, .. } => (others, &values[..]),
            _ => return None,
        };
        let known = dictionary.entries().into_iter();
        let known = known.filter(|entry| !self.plain.missing.contains(entry.text));
        let written = known.map(|entry| Some((entry, Written::parse(entry.text)?)));
        needed_mark(&written.collect::<Option<Vec<_>>>()?, plain)
    }
}
