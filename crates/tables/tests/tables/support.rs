//! What the tests share.

use proptest::test_runner::{Config, RngSeed};
use tables::{Column, Error, Kind, Output, RawTable, ReadOptions, Selection, Table};

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub(crate) fn read(file: impl AsRef<[u8]>) -> Result<Table, Error> {
    read_with(file, |_| {})
}

pub(crate) fn read_with(
    file: impl AsRef<[u8]>,
    set: impl FnOnce(&mut ReadOptions),
) -> Result<Table, Error> {
    let mut options = ReadOptions::default();
    set(&mut options);
    raw(file, &options, Output::Last)?.inferred()
}

pub(crate) fn raw(
    file: impl AsRef<[u8]>,
    options: &ReadOptions,
    output: Output,
) -> Result<RawTable, Error> {
    RawTable::read(&mut file.as_ref(), options, &Selection { output, ..Selection::default() })
}

/// Reads a file as the columns of an earlier table.
pub(crate) fn read_like(earlier: &Table, file: impl AsRef<[u8]>) -> Result<Table, Error> {
    read_like_with(earlier, file, |_| {})
}

pub(crate) fn read_like_with(
    earlier: &Table,
    file: impl AsRef<[u8]>,
    set: impl FnOnce(&mut ReadOptions),
) -> Result<Table, Error> {
    let mut options = ReadOptions::default();
    set(&mut options);
    let fields = Vec::from_iter(earlier.columns().iter().map(Column::field));
    let selection =
        Selection { fields: Some(fields.clone()), output: Output::None, ..Selection::default() };
    RawTable::read(&mut file.as_ref(), &options, &selection)?.aligned(&fields)
}

/// Each column's cells: numbers and ISO dates bare, categories in `<>`, and `?` where one is missing.
pub(crate) fn cells(table: &Table) -> Vec<Vec<String>> {
    let cell = |column: &Column, row| match (column.text(row), &column.field().kind) {
        (None, _) => "?".into(),
        (Some(level), Kind::Category(_)) => format!("<{level}>"),
        (_, kind) => kind.show_plainly(column.values().number(row)),
    };
    table
        .columns()
        .iter()
        .map(|column| (0..table.rows()).map(|row| cell(column, row)).collect())
        .collect()
}

/// All that was read, on one line.
#[track_caller]
pub(crate) fn shown(table: Result<Table, Error>) -> String {
    let table = table.unwrap_or_else(|error| panic!("{error}"));
    let columns = table.columns().iter().zip(cells(&table));
    Vec::from_iter(columns.map(|(column, cells)| format!("{}: {}", column.name(), cells.join(" "))))
        .join("; ")
}

/// The notes on a table, on one line.
#[track_caller]
pub(crate) fn notes(table: Result<Table, Error>) -> String {
    Vec::from_iter(table.unwrap().notes().iter().map(ToString::to_string)).join("; ")
}

/// Checks that the error's text, followed by its remedies, has each of these parts.
#[track_caller]
pub(crate) fn assert_refused<T>(result: Result<T, Error>, parts: &[&str]) {
    let Err(error) = result else { panic!("accepted, but expected {parts:?}") };
    let message = format!("{error} {:?}", error.remedies());
    assert!(parts.iter().all(|part| message.contains(part)), "{message:?} lacks some of {parts:?}");
}

/// A cell as CSV writes it.
pub(crate) fn quoted(cell: &str) -> String {
    format!("\"{}\"", cell.replace('"', "\"\""))
}
