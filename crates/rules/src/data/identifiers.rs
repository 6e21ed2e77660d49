//! Columns that name a row or a subject and say nothing about it. In a table that is sorted by its
//! label they would give a perfect rule that is useless on any other row.

use rustc_hash::{FxHashMap, FxHashSet};
use tables::{Column, Kind, Table, Values};

use crate::sampling::spread_rows;

/// With fewer rows, different values are no sign of anything.
const MIN_ROWS: usize = 8;
/// The rows whose values are compared.
const INSPECTED_ROWS: usize = 1 << 12;
/// With fewer values than this, a column such as `store_id` is a category like any other.
const MANY_SUBJECTS: usize = 20;
/// With more rows than this for each value, a value can be a cause, as a bad lot is.
const ROWS_OF_A_SUBJECT: usize = 10;

/// Words that make a column of many different values an identifier.
const ID_WORDS: &str = "id uid uuid guid pk rowid rownum rowname rownames unnamed";
/// Last words that do so if the numbers are whole and all differ.
const NAMING_WORDS: &str = "index idx key no nr num number code serial seq ref row line record \
    entry case obs observation sample instance item position";
/// Last words that name whom or what several rows may be about.
const SUBJECT_WORDS: &str = "subject patient participant respondent person student employee \
    customer client user member account order invoice ticket transaction";
/// Words for quantities that a sorted table may well list as 1, 2, 3...
const QUANTITY_WORDS: &str = "a b i k n t x y z age time second seconds minute minutes hour hours \
    day days week weeks month months year years size length width height weight count amount value \
    level score dose price speed temp temperature distance depth rank step";
/// Words for numbers that stand for categories.
const CODE_WORDS: &str = "id code zip zipcode postcode sku";

/// What an identifier names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Identifier {
    OfRows,
    /// Subjects that have several rows each.
    OfSubjects,
}

/// What column number `place` of `table` identifies, if anything.
///
/// Text is an identifier if nearly every row has its own. Numbers can be real inputs even if they
/// all differ and are in order, so their column's name and place decide.
pub(super) fn identifier(table: &Table, place: usize, labels: &[u8]) -> Option<Identifier> {
    let (column, has_others) = (&table.columns()[place], table.columns().len() > 1);
    let values = column.values();
    match (&column.field().kind, values) {
        _ if table.rows() < MIN_ROWS => return None,
        (_, Values::Categories(all)) if 10 * all.level_count() >= 9 * table.rows() => {
            return Some(Identifier::OfRows);
        }
        (Kind::Category(_), _) => {}
        (Kind::Number(_), _) if inspected(values).all(|number| number.fract() == 0.0) => {}
        _ => return None,
    }
    let words = words(column.name());
    let last_word = &words[words.len().saturating_sub(1)..];
    // This is how pandas saves its index, which repeats after a resampling or a concatenation.
    if place == 0 && has_others && (column.is_unnamed() || words == ["unnamed"]) {
        return Some(Identifier::OfRows);
    }
    let is_number = matches!(values, Values::Numbers(_));
    let is_numbered_subject = has(NAMING_WORDS, last_word) && has(SUBJECT_WORDS, &words);
    let is_named_id = has(ID_WORDS, &words) || is_numbered_subject;
    let is_subject = has(SUBJECT_WORDS, last_word) && !has("per by", &words);
    if is_named_id || has_others && is_subject {
        return named_identifier(values, labels, is_named_id);
    }
    let all_differ = || {
        let known = inspected(values).count();
        FxHashSet::from_iter(inspected(values).map(f64::to_bits)).len() == known
            && 2 * known > table.rows().min(INSPECTED_ROWS)
    };
    let counts_rows =
        || (0..table.rows()).all(|row| values.number(row) == values.number(0) + row as f64);
    let names_rows = has(NAMING_WORDS, last_word) && all_differ()
        || place == 0 && !has(QUANTITY_WORDS, &words) && counts_rows();
    (is_number && has_others && names_rows).then_some(Identifier::OfRows)
}

/// What a column identifies whose name says that it does.
fn named_identifier(values: &Values, labels: &[u8], is_named_id: bool) -> Option<Identifier> {
    // Each value's first class, and whether it has another too.
    let mut subjects = FxHashMap::<u64, (u8, bool)>::default();
    let known = labels
        .iter()
        .enumerate()
        .map(|(row, &label)| (values.number(row), label))
        .filter(|row| !row.0.is_nan());
    for (value, label) in known.clone() {
        let subject = subjects.entry(value.to_bits()).or_insert((label, false));
        subject.1 |= subject.0 != label;
    }
    let (rows, count) = (known.clone().count(), subjects.len());
    let mut by_class = [0; 256];
    subjects
        .values()
        .filter(|subject| !subject.1)
        .for_each(|subject| by_class[usize::from(subject.0)] += 1);
    let (pure, commonest): (usize, _) =
        (by_class.iter().sum(), by_class.iter().max().unwrap_or(&0));
    // Many subjects of each class, each with one label: the label belongs to the subject.
    let has_own_label = 10 * pure >= 9 * count && 2 * (pure - commonest) >= MANY_SUBJECTS;
    if 10 * count >= 9 * rows && count > 0 {
        return Some(Identifier::OfRows);
    }
    // A value that has much of a class is no subject: it is a cause, as a bad batch is.
    let mut of_classes = FxHashMap::<(u64, u8), usize>::default();
    known.for_each(|(value, label)| *of_classes.entry((value.to_bits(), label)).or_default() += 1);
    let mut sizes = [0; 256];
    labels.iter().for_each(|&label| sizes[usize::from(label)] += 1);
    if of_classes
        .iter()
        .any(|(&(_, label), &rows)| rows >= MIN_ROWS && 4 * rows >= sizes[usize::from(label)])
    {
        return None;
    }
    let has_few_rows = is_named_id
        && (2 * count > rows || count >= MANY_SUBJECTS && rows < ROWS_OF_A_SUBJECT * count);
    (has_few_rows || has_own_label && (is_named_id || rows < ROWS_OF_A_SUBJECT * count))
        .then_some(Identifier::OfSubjects)
}

/// Whether a column of numbers seems to stand for categories, by its name or by its values: long,
/// far apart, repeated, and not round as amounts are.
pub(crate) fn looks_like_code(column: &Column) -> bool {
    const LONG: f64 = 1e4;
    let Values::Numbers(numbers) = column.values() else { return false };
    let is_named_so = has(CODE_WORDS, &words(column.name()));
    if !matches!(column.field().kind, Kind::Number(_))
        || !is_named_so && !numbers.stored().iter().any(|&number| number >= LONG)
        || !inspected(column.values()).all(|number| number.fract() == 0.0)
    {
        return false;
    }
    let sample =
        spread_rows(column.values().rows(), INSPECTED_ROWS).map(|row| column.values().number(row));
    let mut sample = Vec::from_iter(sample.filter(|number| !number.is_nan()));
    sample.sort_unstable_by(f64::total_cmp);
    let (rows, median) = (sample.len(), sample.get(sample.len() / 2).copied().unwrap_or(0.0));
    sample.dedup();
    let is_spread =
        sample.len() > 5 && sample[sample.len() - 1] - sample[0] > 20.0 * sample.len() as f64;
    let is_round = 3 * sample.iter().filter(|number| *number % 10.0 == 0.0).count() > sample.len();
    sample.len() > 5 && is_named_so
        || is_spread
            && !is_round
            && median >= LONG
            && 4 * sample.len() <= rows
            && !(1.9e7..2.1e7).contains(&median)
}

fn inspected(values: &Values) -> impl Iterator<Item = f64> {
    (0..values.rows().min(INSPECTED_ROWS))
        .map(|row| values.number(row))
        .filter(|number| !number.is_nan())
}

fn has(list: &str, words: &[String]) -> bool {
    list.split(' ').any(|listed| words.iter().any(|word| word == listed))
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
