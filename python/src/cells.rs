//! The cells of one column, from NumPy or Arrow.

use std::sync::Arc;

use arrow_array::types::{
    Float32Type, Float64Type, Int8Type, Int16Type, Int32Type, Int64Type, UInt8Type, UInt16Type,
    UInt32Type, UInt64Type,
};
use arrow_array::{
    Array, ArrayRef, ArrowPrimitiveType, BooleanArray, DictionaryArray, DurationSecondArray,
    Int32Array, LargeStringArray, NullArray, PrimitiveArray, TimestampMicrosecondArray, make_array,
};
use arrow_data::ArrayData;
use arrow_pyarrow::{PyArrowType, Table};
use arrow_schema::DataType;
use numpy::ndarray::Axis;
use numpy::prelude::*;
use numpy::{Element, PyArray2, PyReadonlyArray1};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use tables::{ArrowColumn, Strings};

use crate::arguments::invalid;
use crate::objects;

/// A matrix is copied in blocks of this many rows, which stay in the cache while each column is read.
const BLOCK_ROWS: usize = 1 << 10;
/// NumPy's "not a time".
const NOT_A_TIME: i64 = i64::MIN;

/// The cells of a column, without its name.
#[pyclass(frozen, module = "boollearn._native")]
pub(crate) struct Cells {
    kind: DataType,
    chunks: Vec<ArrayRef>,
    strings: Strings,
}

impl Cells {
    fn of(array: ArrayRef) -> Self {
        Self { kind: array.data_type().clone(), chunks: vec![array], strings: Strings::ByType }
    }

    pub(crate) fn named(&self, name: String) -> ArrowColumn {
        // A dictionary of dates is still dates.
        let kind = match &self.kind {
            DataType::Dictionary(_, values) if values.is_temporal() => values,
            kind => kind,
        };
        ArrowColumn { name, kind: kind.clone(), chunks: self.chunks.clone(), strings: self.strings }
    }
}

#[pymethods]
impl Cells {
    /// The columns at these places of a matrix of numbers.
    #[staticmethod]
    fn of_matrix(matrix: &Bound<PyAny>, places: Vec<usize>) -> PyResult<Vec<Self>> {
        let readers = [
            columns_of::<Float64Type>,
            columns_of::<Int64Type>,
            columns_of::<Float32Type>,
            columns_of::<Int32Type>,
            columns_of::<Int16Type>,
            columns_of::<Int8Type>,
            columns_of::<UInt64Type>,
            columns_of::<UInt32Type>,
            columns_of::<UInt16Type>,
            columns_of::<UInt8Type>,
        ];
        let columns = readers.iter().find_map(|read| read(matrix, &places).transpose());
        columns.unwrap_or_else(|| Err(PyTypeError::new_err("expected a matrix of numbers")))
    }

    /// True and false.
    #[staticmethod]
    fn of_truths(truths: PyReadonlyArray1<u8>) -> Self {
        let truths = Vec::from_iter(truths.as_array().iter().map(|&truth| truth != 0));
        Self::of(Arc::new(BooleanArray::from(truths)))
    }

    /// Moments, as microseconds since 1970 in UTC if they have a `zone`.
    #[staticmethod]
    fn of_moments(microseconds: PyReadonlyArray1<i64>, zone: Option<String>) -> Self {
        let moments = microseconds.as_array().into_iter();
        let moments = moments.map(|&moment| (moment != NOT_A_TIME).then_some(moment));
        Self::of(Arc::new(TimestampMicrosecondArray::from_iter(moments).with_timezone_opt(zone)))
    }

    /// Stands for a column of durations. The library refuses to use those, so it needs no values.
    #[staticmethod]
    fn durations(rows: usize) -> Self {
        Self::of(Arc::new(DurationSecondArray::new_null(rows)))
    }

    /// Categories, each by its place among the levels. A negative place is a missing value.
    #[staticmethod]
    fn of_codes(codes: PyReadonlyArray1<i32>, levels: Vec<String>) -> PyResult<Self> {
        let codes = codes.as_array().into_iter().map(|&code| (code >= 0).then_some(code));
        let levels = Arc::new(LargeStringArray::from_iter_values(levels));
        let array = DictionaryArray::try_new(Int32Array::from_iter(codes), levels);
        Ok(Self::of(Arc::new(array.map_err(invalid)?)))
    }

    /// Python's objects. `plain` turns any other into a string, a number, a truth or `None`. With
    /// `is_untyped`, strings are read as those of a text file.
    #[staticmethod]
    fn of_objects(
        objects: PyReadonlyArray1<Py<PyAny>>,
        plain: &Bound<PyAny>,
        is_untyped: bool,
    ) -> PyResult<Self> {
        let (array, strings) = objects::array_of(objects.as_array(), plain)?;
        Ok(Self { strings: if is_untyped { Strings::Untyped } else { strings }, ..Self::of(array) })
    }

    /// One or more Arrow arrays of one type.
    #[staticmethod]
    fn of_chunks(chunks: Vec<PyArrowType<ArrayData>>) -> Self {
        let chunks = Vec::from_iter(chunks.into_iter().map(|chunk| make_array(chunk.0)));
        let kind = chunks.first().map_or(DataType::Null, |chunk| chunk.data_type().clone());
        Self { kind, chunks, strings: Strings::ByType }
    }

    /// The number of rows, and the named columns, of anything that gives a stream of Arrow's batches.
    #[staticmethod]
    fn of_stream(table: PyArrowType<Table>) -> (usize, Vec<(String, Self)>) {
        let (batches, schema) = table.0.into_inner();
        let columns = schema.fields().iter().enumerate().map(|(place, field)| {
            let chunks = batches.iter().map(|batch| batch.column(place).clone()).collect();
            let kind = field.data_type().clone();
            (field.name().clone(), Self { kind, chunks, strings: Strings::ByType })
        });
        (batches.iter().map(|batch| batch.num_rows()).sum(), columns.collect())
    }

    /// A column of missing values, which also stands in for one that is not needed.
    #[staticmethod]
    fn empty(rows: usize) -> Self {
        Self::of(Arc::new(NullArray::new(rows)))
    }
}

/// Some columns of a matrix, if it is of this type.
fn columns_of<T: ArrowPrimitiveType<Native: Element>>(
    matrix: &Bound<PyAny>,
    places: &[usize],
) -> PyResult<Option<Vec<Cells>>> {
    let Ok(matrix) = matrix.cast::<PyArray2<T::Native>>() else { return Ok(None) };
    let (py, matrix) = (matrix.py(), matrix.try_readonly()?);
    let matrix = matrix.as_array();
    let mut columns = Vec::from_iter(places.iter().map(|_| Vec::with_capacity(matrix.nrows())));
    for block in matrix.axis_chunks_iter(Axis(0), BLOCK_ROWS) {
        py.check_signals()?;
        for (column, &place) in columns.iter_mut().zip(places) {
            let cells = block.column(place);
            column.extend((0..cells.len()).map(|row| cells[row]));
        }
    }
    let cells = |column: Vec<_>| Cells::of(Arc::new(PrimitiveArray::<T>::new(column.into(), None)));
    Ok(Some(columns.into_iter().map(cells).collect()))
}
