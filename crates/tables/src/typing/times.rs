//! Reading the spellings of a column as dates or times.

use super::dictionary::Entry;
use crate::notation::{DateOrder, TimeFormat, has_offset};
use crate::note::Note;

/// Why some spellings are not a column of dates.
pub(super) enum NotTimes<'a> {
    /// Few or none are dates.
    Text,
    /// Nearly all are, but not this one.
    Stray(Entry<'a>),
    /// Each may start with its day or with its month.
    OrderUnknown(Entry<'a>),
}

/// A stray word or two may come before the first date.
const LEADING_WORDS: usize = 3;

/// The seconds of each entry, under the one format that reads them all. Where two do, `order` picks.
pub(super) fn read<'a>(
    entries: &[Entry<'a>],
    order: Option<DateOrder>,
) -> Result<(Vec<f64>, TimeFormat), NotTimes<'a>> {
    let leading = entries.iter().take(LEADING_WORDS);
    let mut formats = Vec::new();
    for format in leading.flat_map(|entry| TimeFormat::candidates(entry.text)) {
        let is_new = formats.iter().all(|known: &TimeFormat| known.date() != format.date());
        let is_allowed = order.zip(format.order()).is_none_or(|(wanted, found)| wanted == found);
        formats.extend((is_new && is_allowed).then_some(format));
    }
    let mut readings = formats.iter().filter_map(|&format| read_as(entries, format).ok());
    match (readings.next(), readings.next()) {
        (Some(first), Some(second)) if first.0 != second.0 => {
            Err(NotTimes::OrderUnknown(entries[0]))
        }
        (Some(only), _) => Ok(only),
        (None, _) => {
            let misfits = |format: &TimeFormat| {
                Vec::from_iter(entries.iter().filter(|entry| format.parse(entry.text).is_none()))
            };
            match formats.iter().map(misfits).min_by_key(Vec::len) {
                Some(few) if 4 * few.len() <= entries.len() => Err(NotTimes::Stray(*few[0])),
                _ => Err(NotTimes::Text),
            }
        }
    }
}

/// The seconds of each entry, and `format` with the finest clock among them; or the first misfit.
pub(super) fn read_as<'a>(
    entries: &[Entry<'a>],
    mut format: TimeFormat,
) -> Result<(Vec<f64>, TimeFormat), Entry<'a>> {
    let read = |entry: &Entry<'a>| {
        let seconds;
        (seconds, format) = format.read(entry.text).ok_or(*entry)?;
        Ok(seconds)
    };
    let seconds = entries.iter().map(read).collect::<Result<_, _>>()?;
    Ok((seconds, format))
}

/// A note for a column of times, if any of them was moved.
pub(super) fn moved(name: &str, entries: &[Entry]) -> Option<Note> {
    let is_moved = entries.iter().any(|entry| has_offset(entry.text));
    is_moved.then(|| Note::MovedToUtc { column: name.into() })
}

/// For each code of a dictionary, the number of its entry, or NaN.
pub(super) fn by_code(entries: &[Entry], numbers: &[f64], codes: usize) -> Vec<f64> {
    let mut by_code = vec![f64::NAN; codes];
    entries.iter().zip(numbers).for_each(|(entry, &number)| by_code[entry.code] = number);
    by_code
}
