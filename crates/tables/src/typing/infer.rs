//! Type inference: deciding what kind of column some cells are.

use boolcore::Bits;
use rustc_hash::FxHashSet;

use super::cells::{Cells, Store};
use super::decimal::Style;
use super::dictionary::Entry;
use super::levels::{Evidence, Grouping, is_missing, words_that_are_values};
use super::numbers::Sorted;
use super::plain::{is_padded, is_postcode};
use super::times::{self, NotTimes};
use crate::column::{Column, Numbers, Values};
use crate::error::{Error, Remedy, Result};
use crate::field::{Case, Field, Kind};
use crate::notation::{Decimal, is_inexact};
use crate::note::Note;
use crate::wording::quoted;

/// Words are taken for slips in a column of numbers up to one cell in this many.
const CELLS_FOR_A_SLIP: usize = 20;
/// So are one or two words, however often, beside more distinct numbers than a scale has.
const LONGEST_SCALE: usize = 12;

/// What a file or a user says that a column is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Declared {
    Nothing,
    Numbers,
    /// Strings. They may be dates, or measurements that a stray blank kept from being numbers.
    Strings,
    /// Categories, in which the cells tell whether case matters.
    Nominal,
    /// Categories, exactly as written.
    Categories,
}

/// The column of the kind that its cells suggest.
pub(crate) fn inferred(
    name: &str,
    mut cells: Cells,
    declared: Declared,
    style: &Style,
    notes: &mut Vec<Note>,
) -> Result<Column> {
    let field = |kind| Field { name: name.to_owned(), kind, missing: cells.plain.missing.clone() };
    let is_missing = |digit| cells.plain.read(digit).is_some_and(f64::is_nan);
    let is_text = !matches!(declared, Declared::Nothing | Declared::Numbers);
    if let Store::Flags { words, rows } = &mut cells.store
        && !(is_text || is_missing("0") || is_missing("1"))
    {
        let bits = Bits::from_words(std::mem::take(words), *rows);
        return Ok(Column::new(field(Kind::Flag), Values::Flags(bits)));
    }
    let field = field(Kind::Flag);
    cells.spell_out_flags();
    if matches!(declared, Declared::Nominal | Declared::Categories) {
        return inferred_categories(name, cells, declared, style, notes);
    }
    cells.spell_out_postcodes();
    let sorted = Sorted::new(&cells);
    if declared == Declared::Numbers || are_numbers(name, &sorted, declared, notes) {
        let as_text = |error: Error| error.with([Remedy::Text(name.to_owned())]);
        let (numbers, format) = sorted.read(name, style, None, notes).map_err(as_text)?;
        notes.extend(merged_codes(name, &sorted));
        let field = Field { kind: Kind::Number(format), missing: sorted.missing_words(), ..field };
        return Ok(Column::of_numbers(field, cells.into_numbers(&numbers)));
    }
    if sorted.written.is_empty() {
        let column = name.to_owned();
        match times::read(&sorted.words, style.date_order) {
            Ok((seconds, format)) => {
                notes.extend(times::moved(name, &sorted.words));
                let codes = cells.spellings().map_or(0, |spellings| spellings.len());
                let seconds = times::by_code(&sorted.words, &seconds, codes);
                let field =
                    Field { kind: Kind::Time(format), missing: sorted.missing_words(), ..field };
                return Ok(Column::new(field, Values::Numbers(cells.into_numbers(&seconds))));
            }
            Err(NotTimes::Stray(entry)) => {
                notes.push(Note::DatesAsText { column, word: entry.text.into() });
            }
            Err(NotTimes::OrderUnknown(entry)) => {
                notes.push(Note::DateOrderUnknown { column, example: entry.text.into() });
            }
            Err(NotTimes::Text) => {}
        }
    }
    inferred_categories(name, cells, declared, style, notes)
}

/// Whether the cells are meant as numbers, in which case any word among them is a fault.
fn are_numbers(name: &str, sorted: &Sorted, declared: Declared, notes: &mut Vec<Note>) -> bool {
    let finite = sorted.written.iter().filter(|cell| !cell.1.digits.ends_with(char::is_alphabetic));
    let (distinct, number_cells) =
        finite.fold((0, 0), |sum, cell| (sum.0 + 1, sum.1 + cell.0.rows));
    let word_cells: usize = sorted.words.iter().map(|word| word.rows).sum();
    if sorted.lost_spellings() {
        return true;
    }
    if let Some(code) = postcode(sorted) {
        let note = || Note::PaddedCodes { column: name.into(), code: code.into() };
        notes.extend((declared == Declared::Nothing && word_cells == 0).then(note));
        return false;
    }
    if word_cells > 0 {
        // `5 kg` beside `bulk` is a size like any other.
        let has_word_unit = sorted
            .units()
            .0
            .and_then(|cell| cell.1.unit())
            .is_some_and(|unit| unit.ends_with(char::is_alphabetic));
        return declared == Declared::Nothing
            && !has_word_unit
            && (word_cells == 1 && number_cells > 1
                || word_cells * CELLS_FOR_A_SLIP <= word_cells + number_cells
                || sorted.words.len() <= 2 && distinct > LONGEST_SCALE);
    }
    if let (_, Some(other)) = sorted.units() {
        notes.push(Note::NumbersAsText { column: name.into(), word: other.text.into() });
        return false;
    }
    if are_long_codes(sorted, number_cells) {
        notes.push(Note::LongCodes { column: name.into() });
        return false;
    }
    // Codes have no fractions, and a scale has few steps.
    let is_measured = sorted.written.iter().any(|cell| cell.1.digits.contains(['.', ',']));
    declared == Declared::Nothing
        || sorted.units().0.is_some()
        || !sorted.written.iter().any(|cell| is_padded(cell.1.digits))
            && (sorted.has_missing_word && distinct > LONGEST_SCALE
                || is_measured && distinct > Numbers::MOST_LEVELS)
}

/// The first postcode, if all the numbers are whole.
fn postcode<'a>(sorted: &Sorted<'a>) -> Option<&'a str> {
    let all = || sorted.written.iter().map(|cell| cell.1.digits);
    let has_fraction = |digits: &str| {
        digits.split_once(['.', ',']).is_some_and(|(_, rest)| rest.contains(|c| c != '0'))
    };
    all().find(|digits| is_postcode(digits)).filter(|_| !all().any(has_fraction))
}

/// Whether whole numbers that are too long to hold exactly would merge, or repeat as codes do.
fn are_long_codes(sorted: &Sorted, cells: usize) -> bool {
    let values = sorted
        .written
        .iter()
        .filter_map(|cell| Some((cell.1.digits, cell.1.value(Decimal::Point)?)));
    let long = Vec::from_iter(values.filter(|&(digits, value)| is_inexact(digits, value)));
    let distinct = FxHashSet::from_iter(long.iter().map(|cell| cell.1.to_bits())).len();
    !long.is_empty()
        && (distinct < long.len()
            || 2 * long.len() > sorted.written.len() && 2 * sorted.written.len() <= cells)
}

/// A note for a column of numbers in which `007` and `7` both stand, since they may be codes.
fn merged_codes(name: &str, sorted: &Sorted) -> Option<Note> {
    let texts = || sorted.written.iter().map(|cell| cell.0.text);
    let all = std::cell::LazyCell::new(|| FxHashSet::from_iter(texts()));
    texts().find_map(|padded| {
        let plain = padded.trim_start_matches('0');
        let is_padded = plain != padded && plain.starts_with(|c: char| c.is_ascii_digit());
        let note = || Note::SpellingsMerged {
            column: name.into(),
            rare: padded.into(),
            usual: plain.into(),
        };
        (is_padded && all.contains(plain)).then(note)
    })
}

/// The cells as categories, whatever they look like.
pub(crate) fn inferred_categories(
    name: &str,
    mut cells: Cells,
    declared: Declared,
    style: &Style,
    notes: &mut Vec<Note>,
) -> Result<Column> {
    cells.spell_out_flags();
    let Store::Dictionary(dictionary) = &cells.store else {
        let cause =
            format!("column {} has hundreds of different numbers, not classes", quoted(name));
        return Err(Error::ambiguous(cause));
    };
    let (entries, mut missing) = (dictionary.entries(), cells.plain.missing.clone());
    let evidence = Evidence {
        quotes_all: style.quotes_all,
        marks_text: cells.marks_text(),
        is_declared_text: declared == Declared::Categories,
    };
    let values = words_that_are_values(name, &entries, &missing, evidence, notes);
    missing.except.extend(values);
    let is_missing = |entry: &Entry| is_missing(entry, &missing, evidence.marks_text);
    let (grouping, case) = if declared == Declared::Categories {
        let grouping = Grouping::new(&entries, |entry| {
            (!is_missing(entry)).then(|| Case::Matters.key(entry.text))
        });
        (grouping, Case::Matters)
    } else {
        Grouping::inferred(name, &entries, is_missing, notes)
    };
    let values = Values::Categories(grouping.categories(dictionary));
    Ok(Column::new(Field { name: name.to_owned(), kind: Kind::Category(case), missing }, values))
}
