//! Grouping the spellings of a column into categories.

use std::borrow::Cow;
use std::sync::Arc;

use super::dictionary::{Dictionary, Entry};
use crate::column::{Categories, Levels, TextSet};
use crate::field::Case;
use crate::notation::MissingWords;
use crate::note::Note;

/// Longer spellings that differ in case alone are one level. Shorter ones may be codes, like `Aa`.
const LONGEST_CODE: usize = 2;
/// Short spellings that are words rather than codes.
const SHORT_WORDS: [&str; 8] = ["y", "n", "no", "t", "f", "m", "ok", "on"];

/// Spellings, grouped into levels.
pub(super) struct Grouping<'a> {
    entries: &'a [Entry<'a>],
    /// The level of each entry.
    levels: Vec<usize>,
    /// The commonest entry of each level, or none for the level of missing values.
    commonest: Vec<Option<Entry<'a>>>,
    first_missing: Option<&'a str>,
}

impl<'a> Grouping<'a> {
    /// Groups entries that share a key. Those without one are missing.
    pub(super) fn new(
        entries: &'a [Entry<'a>],
        key: impl Fn(&Entry<'a>) -> Option<Cow<'a, str>>,
    ) -> Self {
        let mut keys = TextSet::default();
        let (mut commonest, mut first_missing) = (Vec::<Option<Entry>>::new(), None);
        let level = |entry: &Entry<'a>| {
            let key = key(entry);
            let level = keys.insert(key.as_deref().unwrap_or_default());
            first_missing = first_missing.or(key.is_none().then_some(entry.text));
            match commonest.get_mut(level) {
                Some(Some(best)) if entry.rows > best.rows => *best = *entry,
                Some(_) => {}
                None => commonest.push(key.map(|_| *entry)),
            }
            level
        };
        let levels = entries.iter().map(level).collect();
        Self { entries, levels, commonest, first_missing }
    }

    /// Groups entries as people mean them, and says whether case turned out to matter.
    pub(super) fn inferred(
        column: &str,
        entries: &'a [Entry<'a>],
        is_missing: impl Fn(&Entry) -> bool,
        notes: &mut Vec<Note>,
    ) -> (Self, Case) {
        let grouped = |case: Case| {
            let key = |entry: &Entry<'a>| case.key(without_zero_fraction(entry.text));
            Self::new(entries, |entry| (!is_missing(entry)).then(|| key(entry)))
        };
        let is_code = |text: &str| {
            let is_letters = text.bytes().any(|byte| byte.is_ascii_alphabetic());
            text.len() <= LONGEST_CODE
                && is_letters
                && !SHORT_WORDS.contains(&&*Case::Ignored.key(text))
        };
        let (merged, column) = (grouped(Case::Ignored), column.to_owned());
        if let Some((rare, usual)) = merged.respellings().find(|pair| is_code(pair.0)) {
            notes.push(Note::CaseKept { column, spellings: [rare.into(), usual.into()] });
            return (grouped(Case::Matters), Case::Matters);
        }
        if let Some((rare, usual)) = merged.respellings().next() {
            notes.push(Note::SpellingsMerged { column, rare: rare.into(), usual: usual.into() });
        }
        (merged, Case::Ignored)
    }

    /// Each spelling that is read as another, with that other.
    fn respellings(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.entries.iter().zip(&self.levels).filter_map(|(entry, &level)| {
            let usual = self.commonest[level].filter(|usual| usual.code != entry.code)?.text;
            (Case::Matters.key(entry.text) != Case::Matters.key(usual))
                .then_some((entry.text, usual))
        })
    }

    pub(super) fn categories(&self, dictionary: &Dictionary) -> Categories {
        let mut level_of_code = vec![0; dictionary.lines.len()];
        let codes = self.entries.iter().zip(&self.levels);
        codes.for_each(|(entry, &level)| level_of_code[entry.code] = level);
        let levels = Levels {
            texts: self
                .commonest
                .iter()
                .map(|entry| entry.map_or("", |entry| entry.text))
                .collect(),
            lines: self
                .commonest
                .iter()
                .map(|entry| entry.and_then(|e| e.line).unwrap_or(0))
                .collect(),
            first_missing_word: self.first_missing.map(str::to_owned),
        };
        let codes = dictionary.codes.clone().renumbered(&level_of_code);
        Categories { levels: Arc::new(levels), codes }
    }
}

/// `20` for `20.0`, which is how a code comes back from a column of floats.
fn without_zero_fraction(text: &str) -> &str {
    text.strip_suffix(".0").filter(|whole| whole.parse::<i64>().is_ok()).unwrap_or(text)
}

/// Whether an entry is a missing value. In a column that marks its text as such, a bare `NA` is
/// missing even where the text `"NA"` is a value.
pub(super) fn is_missing(entry: &Entry, missing: &MissingWords, marks_text: bool) -> bool {
    missing.contains(entry.text)
        || marks_text && !entry.is_literal && MissingWords::USUAL.contains(&entry.text)
}

/// What is known of a column beside its spellings.
#[derive(Clone, Copy)]
pub(super) struct Evidence {
    /// Whether the file has every cell in quotes, which then say nothing.
    pub(super) quotes_all: bool,
    pub(super) marks_text: bool,
    pub(super) is_declared_text: bool,
}

/// The usual words for a missing value that this column has as values.
pub(super) fn words_that_are_values(
    column: &str,
    entries: &[Entry],
    missing: &MissingWords,
    evidence: Evidence,
    notes: &mut Vec<Note>,
) -> Vec<String> {
    let (words, values): (Vec<&Entry>, Vec<_>) =
        entries.iter().partition(|entry| missing.contains(entry.text));
    let has_bare_word = words.iter().any(|word| !word.is_literal && !word.text.is_empty());
    let has_empty_cell = words.iter().any(|word| word.text.is_empty());
    // `NA` is also Namibia, North America and sodium.
    let is_capitals = |text: &str| text.bytes().all(|byte| byte.is_ascii_uppercase());
    let are_codes = values.iter().all(|value| is_capitals(value.text))
        && values.iter().any(|value| value.text.len() == 2 && !["NO", "OK"].contains(&value.text));
    let mut kept = Vec::new();
    let is_usual = |word: &str| !word.is_empty() && !missing.also.iter().any(|also| also == word);
    for entry in words.iter().filter(|entry| is_usual(entry.text)) {
        let (column, word) = (column.to_owned(), entry.text.to_owned());
        let may_be_code = word == "NA" && are_codes;
        if entry.is_literal && (has_bare_word || !evidence.quotes_all) {
            kept.push(word);
        } else if evidence.marks_text && !entry.is_literal {
            continue;
        } else if has_empty_cell && (may_be_code || evidence.is_declared_text) {
            kept.push(word.clone());
            notes.push(Note::WordIsValue { column, word });
        } else if may_be_code {
            notes.push(Note::WordMayBeValue { column, word });
        }
    }
    kept.dedup();
    kept
}
