//! A column of Python's objects, as an array of one type.

use std::sync::Arc;

use arrow_array::builder::LargeStringBuilder;
use arrow_array::{ArrayRef, BooleanArray, DictionaryArray, Float64Array, UInt32Array};
use numpy::ndarray::ArrayView1;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyInt, PyString};
use tables::Strings;

/// Python handles its signals after this many cells.
const BLOCK_ROWS: usize = 1 << 14;
/// So many objects are remembered, each in the place that its address gives. It is a prime.
const REMEMBERED: usize = 1021;
/// A float holds every whole number below this.
const EXACT: u64 = 1 << 53;

enum Cell<'py> {
    Missing,
    Truth(bool),
    Number(f64),
    /// A whole number that a float would round, and so is read from its digits.
    Digits(Bound<'py, PyString>),
    Text(Bound<'py, PyString>),
}

impl<'py> Cell<'py> {
    fn of(object: &Bound<'py, PyAny>) -> PyResult<Option<Self>> {
        Ok(Some(if let Ok(text) = object.cast_exact::<PyString>() {
            Self::Text(text.clone())
        } else if let Ok(number) = object.cast_exact::<PyFloat>() {
            if number.value().is_nan() { Self::Missing } else { Self::Number(number.value()) }
        } else if let Ok(truth) = object.cast_exact::<PyBool>() {
            Self::Truth(truth.is_true())
        } else if object.is_exact_instance_of::<PyInt>() {
            match object.extract::<i64>() {
                Ok(whole) if whole.unsigned_abs() < EXACT => Self::Number(whole as f64),
                _ => Self::Digits(object.str()?),
            }
        } else if object.is_none() {
            Self::Missing
        } else {
            return Ok(None);
        }))
    }
}

/// The array, and how to read its strings. `plain` turns any other object into a string, a number,
/// a truth or `None`.
pub(crate) fn array_of(
    objects: ArrayView1<Py<PyAny>>,
    plain: &Bound<PyAny>,
) -> PyResult<(ArrayRef, Strings)> {
    let (py, mut cells, mut keys) = (plain.py(), Vec::new(), Vec::with_capacity(objects.len()));
    // The rows of a category are mostly one object, which is then read once.
    let mut recent = [(std::ptr::null_mut(), 0); REMEMBERED];
    for (row, object) in objects.iter().enumerate() {
        if row % BLOCK_ROWS == 0 {
            py.check_signals()?;
        }
        let (address, key) = &mut recent[object.as_ptr().addr() % REMEMBERED];
        if *address != object.as_ptr() {
            (*address, *key) = (object.as_ptr(), u32::try_from(cells.len())?);
            cells.push(match Cell::of(object.bind(py))? {
                Some(cell) => cell,
                None => Cell::of(&plain.call1((object,))?)?.unwrap_or(Cell::Missing),
            });
        }
        keys.push(*key);
    }
    let (levels, strings) = of_one_type(&cells)?;
    Ok((Arc::new(DictionaryArray::new(UInt32Array::from(keys), levels)), strings))
}

fn of_one_type(cells: &[Cell]) -> PyResult<(ArrayRef, Strings)> {
    let known = || cells.iter().filter(|cell| !matches!(cell, Cell::Missing));
    if known().all(|cell| matches!(cell, Cell::Truth(_))) {
        let truth = |cell: &Cell| if let &Cell::Truth(truth) = cell { Some(truth) } else { None };
        return Ok((Arc::new(BooleanArray::from_iter(cells.iter().map(truth))), Strings::ByType));
    }
    if known().all(|cell| matches!(cell, Cell::Number(_) | Cell::Truth(_))) {
        let number = |cell: &Cell| match *cell {
            Cell::Number(number) => number,
            Cell::Truth(truth) => truth.into(),
            _ => f64::NAN,
        };
        return Ok((
            Arc::new(Float64Array::from_iter_values(cells.iter().map(number))),
            Strings::ByType,
        ));
    }
    let mut strings = LargeStringBuilder::with_capacity(cells.len(), 0);
    for cell in cells {
        match cell {
            Cell::Missing => strings.append_null(),
            Cell::Truth(truth) => strings.append_value(if *truth { "True" } else { "False" }),
            Cell::Number(number) => strings.append_value(number.to_string()),
            Cell::Digits(text) | Cell::Text(text) => strings.append_value(text.to_str()?),
        }
    }
    let is_mixed = !known().all(|cell| matches!(cell, Cell::Text(_)));
    Ok((Arc::new(strings.finish()), if is_mixed { Strings::Untyped } else { Strings::Plain }))
}
