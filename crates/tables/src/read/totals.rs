//! Spotting a row of totals below the data.

use crate::notation::{Decimal, Written};
use crate::typing::Cells;

const WORDS: [&str; 9] =
    ["total", "totals", "grand total", "sum", "summe", "gesamt", "totale", "totaal", "totalt"];

/// Whether the last row of `columns`, which has these cells, sums up the others. It starts with a
/// word like `Total`, and then has only numbers, of which some are absent or one is a sum.
pub(super) fn is_totals(last_row: &[String], columns: &[Cells]) -> bool {
    let mut filled = last_row.iter().zip(columns).filter(|cell| !cell.0.is_empty());
    let Some((word, below_word)) = filled.next() else { return false };
    if !WORDS.contains(&&*word.trim_end_matches(':').to_lowercase())
        || !filled.clone().all(|cell| Written::parse(cell.0).is_some())
        || below_word.to_texts().iter().filter(|text| text == word).count() > 1
    {
        return false;
    }
    let mut kept = filled.filter(|cell| cell.1.rows().is_some()).peekable();
    last_row.iter().any(String::is_empty)
        || kept.peek().is_none()
        || kept.any(|cell| ends_in_sum(cell.1))
}

fn ends_in_sum(column: &Cells) -> bool {
    let texts = column.to_texts();
    [Decimal::Point, Decimal::Comma].into_iter().any(|mark| {
        let numbers =
            Vec::from_iter(texts.iter().filter_map(|text| Written::parse(text)?.value(mark)));
        let is_near = |(last, rest): (&f64, &[f64])| {
            (rest.iter().sum::<f64>() - last).abs() <= 0.01 * last.abs()
        };
        numbers.split_last().is_some_and(is_near)
    })
}
