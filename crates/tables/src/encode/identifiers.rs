//! Columns that name a row and say nothing about it. In a table that is sorted by its label they
//! would give a perfect rule that is useless on any other row.

use rustc_hash::FxHashSet;

use crate::{Column, Numbers, Table, Values};

/// With fewer rows, different values are no sign of anything.
const MIN_ROWS: usize = 8;
/// The rows whose values are compared.
const INSPECTED_ROWS: usize = 1 << 12;

/// Words that make a column of many different numbers an identifier.
const ID_WORDS: &str = "id uid uuid guid pk rowid rownum rowname rownames unnamed";
/// Last words that do so if the numbers are whole and all differ.
const NAMING_WORDS: &str = "index idx key no nr num number code serial seq ref row line record \
    entry case obs observation sample instance item subject patient participant respondent person \
    student employee customer client user member account order invoice ticket transaction";
/// Words for quantities that a sorted table may well list as 1, 2, 3...
const QUANTITY_WORDS: &str = "a b i k n t x y z age time second seconds minute minutes hour hours \
    day days week weeks month months year years size length width height weight count amount value \
    level score dose price speed temp temperature distance depth rank step";

/// Whether column number `index` of `table` is an identifier or a saved row index.
///
/// Text is one if nearly every row has its own. Numbers can be real inputs even if they all
/// differ and are in order, so their column's name and place decide.
pub fn is_identifier(table: &Table, index: usize) -> bool {
    let column = &table.columns()[index];
    match column.values() {
        _ if table.rows() < MIN_ROWS => false,
        Values::Flags(_) => false,
        Values::Categories(categories) => 10 * categories.level_count() >= 9 * table.rows(),
        Values::Numbers(numbers) => names_rows(column, numbers, index, table.columns().len() > 1),
    }
}

fn names_rows(column: &Column, numbers: &Numbers, index: usize, has_others: bool) -> bool {
    let leads_others = index == 0 && has_others;
    let words = words(column.name());
    let has = |list: &str, words: &[String]| {
        list.split(' ').any(|word| words.iter().any(|own| own == word))
    };
    let inspected = || numbers.iter().take(INSPECTED_ROWS).filter(|number| !number.is_nan());
    let repeats =
        || inspected().count() - FxHashSet::from_iter(inspected().map(f64::to_bits)).len();
    if !inspected().all(|number| number.fract() == 0.0) {
        return false;
    }
    // This is how pandas saves its index, which repeats after a resampling or a concatenation.
    if leads_others && (column.is_unnamed() || words == ["unnamed"]) {
        return true;
    }
    if has(ID_WORDS, &words) {
        return 2 * repeats() < inspected().count();
    }
    let last_word = &words[words.len().saturating_sub(1)..];
    if has(NAMING_WORDS, last_word) && has_others {
        return repeats() == 0 && 2 * inspected().count() > numbers.len().min(INSPECTED_ROWS);
    }
    let first = numbers.get(0);
    let counts_rows =
        || numbers.iter().enumerate().all(|(row, number)| number == first + row as f64);
    leads_others && !has(QUANTITY_WORDS, &words) && counts_rows()
}

/// The runs of letters in a name, in lower case: `PassengerId` is `passenger` and `id`.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (previous, letter) in " ".chars().chain(name.chars()).zip(name.chars()) {
        if previous.is_lowercase() && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphabetic() { letter } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}
