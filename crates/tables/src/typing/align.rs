//! Reading cells as the kind that a field asks for.

use boolcore::Bits;

use super::cells::{Cells, Store};
use super::decimal::Style;
use super::dictionary::Entry;
use super::levels::{Grouping, is_missing};
use super::numbers::{Sorted, unexpected};
use super::times::{self, NotTimes};
use crate::column::{Column, Numbers, Values};
use crate::error::{Error, Remedy, Result};
use crate::field::{Case, Field, Kind};
use crate::notation::{DAY, NumberFormat, TimeFormat, plain_number, truth_of};
use crate::note::Note;
use crate::wording::quoted;

/// The cells as a column of `field`. Their spellings must have been kept, unless it is a number.
pub(crate) fn aligned(
    field: &Field,
    mut cells: Cells,
    style: &Style,
    notes: &mut Vec<Note>,
) -> Result<Column> {
    if let Store::Flags { words, rows } = &mut cells.store
        && matches!(field.kind, Kind::Flag | Kind::Number(_))
        && cells.plain.missing.numbers().next().is_none()
    {
        let bits = Bits::from_words(std::mem::take(words), *rows);
        return Ok(Column::new(field.clone(), Values::Flags(bits)));
    }
    cells.spell_out_flags();
    let name = &field.name;
    let numbers = match &field.kind {
        Kind::Category(case) => return Ok(Column::new(field.clone(), categories(&cells, *case))),
        Kind::Flag => flags(name, &cells)?,
        Kind::Number(format) => numbers(name, &cells, format, style, notes)?,
        Kind::Time(format) => seconds(name, &cells, *format, style, notes)?,
    };
    Ok(Column::new(field.clone(), Values::Numbers(floored(cells.into_numbers(&numbers), field))))
}

/// A field of dates takes no notice of the time of day.
pub(super) fn floored(numbers: Numbers, field: &Field) -> Numbers {
    match field.kind {
        Kind::Time(format) if format.clock().is_none() => {
            numbers.map(|seconds| (seconds / DAY).floor() * DAY)
        }
        _ => numbers,
    }
}

fn categories(cells: &Cells, case: Case) -> Values {
    let Store::Dictionary(dictionary) = &cells.store else { unreachable!("spellings are kept") };
    let entries = dictionary.entries();
    let marks_text = cells.marks_text();
    let grouping = Grouping::new(&entries, |entry| {
        (!is_missing(entry, &cells.plain.missing, marks_text)).then(|| case.key(entry.text))
    });
    Values::Categories(grouping.categories(dictionary))
}

/// The entries that are not missing, and the number of codes.
fn known(cells: &Cells) -> (Vec<Entry<'_>>, usize) {
    let Store::Dictionary(dictionary) = &cells.store else { unreachable!("spellings are kept") };
    let mut entries = dictionary.entries();
    entries.retain(|entry| !cells.plain.read(entry.text).is_some_and(f64::is_nan));
    (entries, dictionary.lines.len())
}

fn flags(name: &str, cells: &Cells) -> Result<Vec<f64>> {
    let (entries, codes) = known(cells);
    let flag = |entry: &Entry| {
        let key = Case::Ignored.key(entry.text);
        let by_number = plain_number(&key.replace(',', ".")).filter(|&x| x == 0.0 || x == 1.0);
        let flag = truth_of(&key).map(|truth| truth as f64).or(by_number);
        flag.ok_or_else(|| unexpected(name, *entry, "0 or 1"))
    };
    let flags = entries.iter().map(flag).collect::<Result<Vec<_>>>()?;
    Ok(times::by_code(&entries, &flags, codes))
}

fn numbers(
    name: &str,
    cells: &Cells,
    format: &NumberFormat,
    style: &Style,
    notes: &mut Vec<Note>,
) -> Result<Vec<f64>> {
    let sorted = Sorted::new(cells);
    // `5%` may stand for 5 or for 0.05, but a price is the number that it shows.
    let suits = |unit: &str| format.unit().map_or(unit != "%", |known| known == unit);
    let misfit = sorted.written.iter().find(|cell| !cell.1.unit().is_none_or(suits));
    match misfit.map(|cell| cell.0).or(sorted.units().1) {
        Some(entry) => Err(unexpected(name, entry, "a number with the unit that the model knows")),
        None => Ok(sorted.read(name, style, format.decimal, notes)?.0),
    }
}

fn seconds(
    name: &str,
    cells: &Cells,
    format: TimeFormat,
    style: &Style,
    notes: &mut Vec<Note>,
) -> Result<Vec<f64>> {
    let (entries, codes) = known(cells);
    if entries.is_empty() {
        return Ok(vec![f64::NAN; codes]);
    }
    let expected = if format.date().is_some() { "a date" } else { "a time of day" };
    let order = style.date_order.or(format.order());
    let known_format = times::read_as(&entries, format);
    let found = match known_format {
        Ok(found) if format.order().is_none_or(|known| Some(known) == order) => found,
        // Whatever order the model knows, the 13th of a month shows the order of this file.
        _ => times::read(&entries, order)
            .or_else(|_| times::read(&entries, style.date_order))
            .map_err(|reason| match reason {
                NotTimes::OrderUnknown(entry) => {
                    let (column, cell) = (quoted(name), quoted(entry.text));
                    let cause =
                        format!("in column {column}, {cell} may start with the day or the month");
                    Error::ambiguous(cause).at(entry.line).with([Remedy::DateOrder])
                }
                NotTimes::Stray(entry) => unexpected(name, entry, expected),
                NotTimes::Text => {
                    unexpected(name, known_format.clone().err().unwrap_or(entries[0]), expected)
                }
            })?,
    };
    if found.1.date().is_some() != format.date().is_some() {
        return Err(unexpected(name, entries[0], expected));
    }
    notes.extend(times::moved(name, &entries));
    Ok(times::by_code(&entries, &found.0, codes))
}
