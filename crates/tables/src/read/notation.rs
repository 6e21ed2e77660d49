//! What the text of one cell means.

use super::{Decimal, ReadOptions};

/// The words that mean a gap in any table.
pub(crate) const GAP_WORDS: [&str; 11] =
    ["", "?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null"];

/// How a file writes numbers and gaps.
#[derive(Clone, Debug, Default)]
pub(crate) struct Notation {
    decimal: Option<Decimal>,
    gap_words: Vec<String>,
    gap_numbers: Vec<f64>,
}

impl Notation {
    pub(crate) fn new(options: &ReadOptions) -> Self {
        let gap_words = Vec::from_iter(options.missing.iter().map(|word| word.trim().to_owned()));
        let gap_numbers = gap_words.iter().filter_map(|word| plain_number(word)).collect();
        Self { decimal: options.decimal, gap_words, gap_numbers }
    }

    /// The same gaps, for a format that fixes how numbers are written.
    pub(crate) fn with_plain_numbers(self) -> Self {
        Self { decimal: None, ..self }
    }

    /// The user's own words for a gap.
    pub(crate) fn gap_words(&self) -> &[String] {
        &self.gap_words
    }

    pub(crate) fn is_gap(&self, cell: &str) -> bool {
        let cell = cell.trim();
        GAP_WORDS.contains(&cell) || self.gap_words.iter().any(|word| word == cell)
    }

    /// The number in a cell, NaN for a gap, or `None` for a word.
    #[inline]
    pub(crate) fn number(&self, cell: &str) -> Option<f64> {
        let number = match self.decimal {
            None => plain_number(cell).or_else(|| plain_number(cell.trim())),
            Some(decimal) => marked_number(cell.trim(), decimal),
        };
        match number {
            Some(number) if self.gap_numbers.contains(&number) => Some(f64::NAN),
            Some(number) => Some(number),
            None => self.is_gap(cell).then_some(f64::NAN),
        }
    }
}

#[inline]
pub(crate) fn plain_number(text: &str) -> Option<f64> {
    // Adding zero turns -0 into 0.
    text.parse::<f64>().ok().filter(|number| number.is_finite()).map(|number| number + 0.0)
}

/// A number with this decimal mark, whose thousands may be set apart.
pub(super) fn marked_number(text: &str, decimal: Decimal) -> Option<f64> {
    let (mark, other) = if decimal == Decimal::Point { ('.', ',') } else { (',', '.') };
    let between_thousands = [other, ' ', '\u{a0}', '\u{202f}', '\''];
    let (whole, fraction) = text.split_at(text.find(mark).unwrap_or(text.len()));
    let mut groups = whole.split(between_thousands);
    let mut plain = groups.next()?.to_owned();
    let leading = plain.trim_start_matches(['+', '-']);
    let may_lead = (1..=3).contains(&leading.len()) && !leading.starts_with('0');
    for group in groups {
        if !may_lead || group.len() != 3 || !group.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        plain.push_str(group);
    }
    plain.extend(fraction.chars().map(|c| if c == mark { '.' } else { c }));
    plain_number(&plain)
}
