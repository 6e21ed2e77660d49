//! Named columns, and how to read them.

use pyo3::prelude::*;
use rules::{Dataset, Model};
use tables::{ArrowColumn, DateOrder, Decimal, RawTable, ReadOptions, Selection, Word};

use crate::advice::raised_later;
use crate::cells::Cells;

/// A table as the package hands it over.
#[derive(FromPyObject)]
pub(crate) struct Frame {
    #[pyo3(from_py_with = named_columns)]
    columns: Vec<ArrowColumn>,
    pub(crate) rows: usize,
    #[pyo3(attribute("reading"), from_py_with = read_options)]
    pub(crate) options: ReadOptions,
}

impl Frame {
    pub(crate) fn read(self, selection: &Selection) -> Result<RawTable, tables::Error> {
        RawTable::from_columns(self.columns, self.rows, &self.options, selection)
    }

    /// The labelled rows, to test these models on.
    pub(crate) fn test_for(self, models: &[&Model]) -> PyResult<Dataset> {
        Dataset::for_models(models, |selection| self.read(selection)).map_err(raised_later)
    }
}

fn named_columns(columns: &Bound<PyAny>) -> PyResult<Vec<ArrowColumn>> {
    let columns: Vec<(String, Bound<Cells>)> = columns.extract()?;
    Ok(columns.into_iter().map(|(name, cells)| cells.get().named(name)).collect())
}

fn read_options(reading: &Bound<PyAny>) -> PyResult<ReadOptions> {
    #[derive(FromPyObject)]
    struct Reading {
        decimal: Option<String>,
        dates: Option<String>,
        missing: Vec<String>,
        not_missing: Vec<String>,
        text: Vec<String>,
        ignore: Vec<String>,
    }

    let Reading { decimal, dates, missing, not_missing, text, ignore } = reading.extract()?;
    let mark = |mark: String| if mark == "comma" { Decimal::Comma } else { Decimal::Point };
    let order = |order| if order == "dmy" { DateOrder::DayFirst } else { DateOrder::MonthFirst };
    Ok(ReadOptions {
        decimal: decimal.map(mark),
        date_order: dates.map(order),
        missing: missing.into_iter().map(Word::from).collect(),
        not_missing: not_missing.into_iter().map(Word::from).collect(),
        text,
        ignore,
        ..ReadOptions::default()
    })
}
