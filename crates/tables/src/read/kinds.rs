//! Deciding what kind of column some cells are, or reading them as the kind that is asked for.

use std::sync::Arc;

use boolcore::Bits;

use super::cells::{Cells, MOST_CODED_NUMBERS, Store};
use super::notation::marked_number;
use super::spelt::Spelt;
use super::{Decimal, Notation};
use crate::error::{Error, Result, quoted};
use crate::table::{Case, Categories, Codes, Numbers, TextSet, Texts, Values};

/// Words are taken for slips in a column of numbers up to one cell in this many.
const CELLS_FOR_A_SLIP: usize = 20;
/// So are one or two words, however often, beside more distinct numbers than a scale has.
const LONGEST_SCALE: usize = 12;
/// Longer spellings that differ in case alone are one level. Shorter ones may be codes, like `Aa`.
const LONGEST_CODE: usize = 2;
/// Short spellings that are words rather than codes.
const SHORT_WORDS: [&str; 8] = ["y", "n", "no", "t", "f", "m", "ok", "on"];

/// How to read a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// As whatever its cells are.
    Any,
    /// As text, but for `0` and `1` alone. The cells tell whether case matters.
    Nominal,
    /// As numbers, which the file says that they are.
    Declared,
    /// As numbers, which a model needs.
    Number,
    /// As 0, 1 and gaps, which a model needs.
    Flag,
    Text(Case),
}

/// Gives columns their kinds, and collects what the user should be told.
pub(crate) struct Typist<'a> {
    pub(crate) notation: &'a Notation,
    pub(crate) notes: &'a mut Vec<String>,
}

impl Typist<'_> {
    pub(crate) fn values(&mut self, name: &str, mut cells: Cells, kind: Kind) -> Result<Values> {
        let is_gap = |digit| self.notation.number(digit).is_some_and(f64::is_nan);
        if matches!(kind, Kind::Text(_)) || is_gap("0") || is_gap("1") {
            cells.spell_out_flags();
        }
        match cells.store {
            Store::Flags { words, rows } => Ok(Values::Flags(Bits::from_words(words, rows))),
            Store::Numbers { values, word: None } => Ok(Values::Numbers(Numbers::Many(values))),
            Store::Numbers { word: Some(at), .. } => Err(not_a_number(name, &at.1, at.0, kind)),
            Store::Spelt(spelt) => self.spelt_values(name, *spelt, kind),
            Store::Dropped => unreachable!("a column that is asked for is kept"),
        }
    }

    fn spelt_values(&mut self, name: &str, spelt: Spelt, kind: Kind) -> Result<Values> {
        let texts = spelt.spellings.texts();
        let counts = spelt.codes.counts(texts.len());
        if let Kind::Text(_) | Kind::Nominal = kind {
            let case = if let Kind::Text(case) = kind { Some(case) } else { None };
            return Ok(Values::Categories(self.categories(name, spelt, &counts, case)));
        }
        let numbers = Vec::from_iter(texts.iter().map(|text| self.notation.number(text)));
        let used = || (0..texts.len()).filter(|&code| counts[code] > 0);
        let fits = |code: usize| match numbers[code] {
            Some(number) if kind == Kind::Flag => number == 0.0 || number == 1.0 || number.is_nan(),
            number => number.is_some(),
        };
        let Some(misfit) = used().find(|&code| !fits(code)) else {
            if kind == Kind::Any {
                self.notes.extend(merged_codes(name, &spelt));
            }
            let numbers = Vec::from_iter(numbers.iter().map(|number| number.unwrap_or(f64::NAN)));
            return Ok(coded_numbers(&numbers, &counts, spelt.codes));
        };
        let words = || used().filter(|&code| numbers[code].is_none());
        let proper = || used().filter(|&code| numbers[code].is_some_and(|number| !number.is_nan()));
        let word_cells: usize = words().map(|code| counts[code]).sum();
        let number_cells: usize = proper().map(|code| counts[code]).sum();
        let meant_as_numbers = words().all(|code| is_marked_number(texts.get(code)))
            || (word_cells == 1 && number_cells > 1)
            || word_cells * CELLS_FOR_A_SLIP <= word_cells + number_cells
            || (words().count() <= 2 && proper().count() > LONGEST_SCALE);
        if kind != Kind::Any || meant_as_numbers {
            return Err(not_a_number(name, texts.get(misfit), spelt.lines[misfit], kind));
        }
        if words().all(|code| has_unit(texts.get(code))) {
            let (name, word) = (quoted(name), quoted(texts.get(misfit)));
            self.notes.push(format!(
                "column {name} is read as categories, since {word} is not a plain number"
            ));
        }
        Ok(Values::Categories(self.categories(name, spelt, &counts, None)))
    }

    /// Merges the spellings of each level. `counts` has the number of rows with each spelling.
    pub(crate) fn categories(
        &mut self,
        name: &str,
        spelt: Spelt,
        counts: &[usize],
        case: Option<Case>,
    ) -> Categories {
        let texts = spelt.spellings.texts();
        let tidy = |code| Some(texts.get(code).trim()).filter(|text| !self.notation.is_gap(text));
        let tidy = |code| tidy(code).unwrap_or_default();
        let mut merged = Merged::new(tidy, counts, case.unwrap_or(Case::Ignored));
        let differing = |code: usize| {
            let (own, usual) = (tidy(code), tidy(*merged.commonest.get(merged.level_of[code])?));
            let differs = Case::Matters.key(own) != Case::Matters.key(usual);
            (counts[code] > 0 && differs).then_some((own, usual))
        };
        let is_code = |text: &str| {
            text.len() <= LONGEST_CODE && !SHORT_WORDS.contains(&&*Case::Ignored.key(text))
        };
        if case.is_none() && merged.commonest.len() < texts.len() {
            let mut pairs = (0..texts.len()).filter_map(differing);
            if let Some((own, usual)) = pairs.clone().find(|pair| is_code(pair.0)) {
                let (name, own, usual) = (quoted(name), quoted(own), quoted(usual));
                self.notes
                    .push(format!("column {name} has {own} and {usual}, which are kept apart"));
                merged = Merged::new(tidy, counts, Case::Matters);
            } else if let Some((own, usual)) = pairs.next() {
                let (name, own, usual) = (quoted(name), quoted(own), quoted(usual));
                self.notes.push(format!(
                    "in column {name}, {own} is read as {usual}; --text {name} keeps them apart"
                ));
            }
        }
        let mut levels = Texts::default();
        merged.commonest.iter().for_each(|&code| levels.push(tidy(code)));
        let codes = spelt.codes.renumbered(&merged.level_of);
        Categories { levels: Arc::new(levels), codes, case: merged.case }
    }
}

/// Spellings, grouped into levels.
struct Merged {
    case: Case,
    level_of: Vec<usize>,
    /// The commonest spelling of each level.
    commonest: Vec<usize>,
}

impl Merged {
    fn new<'a>(spelling: impl Fn(usize) -> &'a str, counts: &[usize], case: Case) -> Self {
        let mut keys = TextSet::default();
        let (mut level_of, mut commonest) = (vec![0; counts.len()], Vec::new());
        for code in (0..counts.len()).filter(|&code| counts[code] > 0) {
            level_of[code] = keys.insert(&case.key(spelling(code)));
            match commonest.get_mut(level_of[code]) {
                Some(best) if counts[code] > counts[*best] => *best = code,
                Some(_) => {}
                None => commonest.push(code),
            }
        }
        Self { case, level_of, commonest }
    }
}

/// A column whose code `c` stands for `numbers[c]`, in `counts[c]` rows.
fn coded_numbers(numbers: &[f64], counts: &[usize], codes: Codes) -> Values {
    let used = numbers.iter().zip(counts).filter(|level| *level.1 > 0);
    let mut levels = Vec::from_iter(used.map(|level| *level.0));
    if levels.iter().all(|&level| level == 0.0 || level == 1.0) {
        return Values::Flags(codes.select(|code| numbers[code] == 1.0));
    }
    levels.sort_by(f64::total_cmp);
    levels.dedup_by(|a, b| a.total_cmp(b).is_eq());
    if levels.len() > MOST_CODED_NUMBERS {
        return Values::Numbers(Numbers::Many(codes.iter().map(|code| numbers[code]).collect()));
    }
    let place = |number| levels.binary_search_by(|level| level.total_cmp(number)).unwrap_or(0);
    let codes = codes.renumbered(&Vec::from_iter(numbers.iter().map(place)));
    Values::Numbers(Numbers::Few { levels, codes })
}

fn is_marked_number(word: &str) -> bool {
    [Decimal::Comma, Decimal::Point].iter().any(|&mark| marked_number(word.trim(), mark).is_some())
}

/// Whether a word is a number but for a sign like `%` or `$`.
fn has_unit(word: &str) -> bool {
    is_marked_number(word.trim_matches(['%', '$', '€', '£', '¥']))
}

/// A note for a column of numbers in which `007` and `7` both stand, since they may be codes.
fn merged_codes(name: &str, spelt: &Spelt) -> Option<String> {
    let (padded, plain) = spelt.spellings.texts().iter().find_map(|text| {
        let plain = text.trim_start_matches('0');
        let is_padded = plain != text && plain.starts_with(|c: char| c.is_ascii_digit());
        (is_padded && spelt.spellings.find(plain).is_some()).then_some((text, plain))
    })?;
    let name = quoted(name);
    Some(format!("in column {name}, {padded} is read as {plain}; --text {name} keeps them apart"))
}

fn not_a_number(name: &str, word: &str, line: usize, kind: Kind) -> Error {
    let advice = if kind != Kind::Flag && is_marked_number(word) {
        "--decimal comma reads numbers like 1.234,5, and --decimal point like 1,234.5".into()
    } else {
        format!("correct it, or use --missing {} if it means a gap", quoted(word))
    };
    let (name, word) = (quoted(name), quoted(word));
    let cause = match kind {
        Kind::Flag => format!("column {name} has {word} where the model needs 0 or 1; {advice}"),
        Kind::Number => {
            format!("column {name} has {word} where the model needs a number; {advice}")
        }
        _ => format!(
            "column {name} has {word} where a number is expected; {advice}; \
             --text {name} reads the column as categories"
        ),
    };
    Error::at(line, cause)
}
