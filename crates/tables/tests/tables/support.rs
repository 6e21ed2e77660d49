//! What the tests share.

use proptest::test_runner::{Config, RngSeed};
use tables::{Dataset, Error, LabelOptions, ReadOptions, Table, Values};

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub(crate) fn read(file: impl AsRef<[u8]>) -> Result<Dataset, Error> {
    read_with(file, |_| {})
}

pub(crate) fn read_with(
    file: impl AsRef<[u8]>,
    set: impl FnOnce(&mut ReadOptions),
) -> Result<Dataset, Error> {
    let mut options = ReadOptions::default();
    set(&mut options);
    Dataset::from_reader(file.as_ref(), &options, &LabelOptions::default())
}

pub(crate) fn read_label(
    file: &str,
    column: Option<&str>,
    positive: Option<&str>,
) -> Result<Dataset, Error> {
    let label = LabelOptions { column: column.map(Into::into), positive: positive.map(Into::into) };
    Dataset::from_reader(file.as_bytes(), &ReadOptions::default(), &label)
}

/// Each column's cells: numbers bare, categories in `<>` and gaps as `?`.
pub(crate) fn cells(table: &Table) -> Vec<Vec<String>> {
    let cell = |values: &Values, row| match values {
        Values::Flags(bits) => u8::from(bits.get(row)).to_string(),
        Values::Numbers(numbers) => numbers.get(row).to_string().replace("NaN", "?"),
        Values::Categories(categories) => categories
            .level(categories.codes().get(row))
            .map_or("?".into(), |level| format!("<{level}>")),
    };
    let column = |values| (0..table.rows()).map(|row| cell(values, row)).collect();
    table.columns().iter().map(|each| column(each.values())).collect()
}

/// All that was read, on one line.
pub(crate) fn shown(data: Result<Dataset, Error>) -> String {
    let data = data.unwrap_or_else(|error| panic!("{error}"));
    let columns = data.inputs.columns().iter().zip(cells(&data.inputs));
    let columns =
        columns.map(|(column, cells)| format!("{}: {}; ", column.name(), cells.join(" ")));
    format!(
        "{}{}={}: {}",
        String::from_iter(columns),
        data.label.column,
        data.label.positive,
        data.labels
    )
}

#[track_caller]
pub(crate) fn assert_refused<T>(result: Result<T, Error>, parts: &[&str]) {
    let message =
        result.err().unwrap_or_else(|| panic!("accepted, but expected {parts:?}")).to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message:?} lacks some of {parts:?}");
}

/// A cell as CSV writes it.
pub(crate) fn quoted(cell: &str) -> String {
    format!("\"{}\"", cell.replace('"', "\"\""))
}
