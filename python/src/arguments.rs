//! Arguments that several functions take.

use std::time::{Duration, Instant};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// The path of a report, and the code that makes it again.
pub(crate) type Page = (std::path::PathBuf, String);

/// A library's settings, which the package writes as JSON.
pub(crate) fn from_json<T: serde::de::DeserializeOwned>(json: &Bound<PyAny>) -> PyResult<T> {
    serde_json::from_str(json.extract()?).map_err(invalid)
}

pub(crate) fn deadline(time_limit: Option<f64>) -> Option<Instant> {
    time_limit.map(|seconds| Instant::now() + Duration::from_secs_f64(seconds))
}

pub(crate) fn invalid(error: impl ToString) -> PyErr {
    PyValueError::new_err(error.to_string())
}
