//! A Python callable as a membership oracle.

use std::slice;

use boolcore::Point;
use oracles::{Control, Error, MembershipOracle};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// It is called on the caller's own thread, which holds the interpreter's lock only meanwhile.
pub(crate) struct Callable<'a, F> {
    /// Gives a reply for each point.
    pub(crate) ask: F,
    /// The most points in one call.
    pub(crate) batch: usize,
    pub(crate) control: &'a Control,
}

impl<R, F: FnMut(Python, &[Point]) -> PyResult<Vec<R>>> MembershipOracle<R> for Callable<'_, F> {
    fn membership(&mut self, point: &Point) -> oracles::Result<R> {
        let mut replies = Vec::new();
        self.membership_batch(slice::from_ref(point), &mut replies)?;
        replies.pop().ok_or_else(|| Error::Oracle("the function gave no reply".into()))
    }

    fn membership_batch(&mut self, points: &[Point], replies: &mut Vec<R>) -> oracles::Result<()> {
        for points in points.chunks(self.batch) {
            self.control.check()?;
            replies.extend(Python::attach(|py| (self.ask)(py, points)).map_err(Error::caller)?);
        }
        Ok(())
    }
}

/// The callable's own exception, or else one for a bad argument or reply.
pub(crate) fn raised(py: Python, error: Error) -> PyErr {
    let own = if let Error::Caller(cause) = &error { cause.downcast_ref::<PyErr>() } else { None };
    own.map_or_else(|| PyValueError::new_err(error.to_string()), |own| own.clone_ref(py))
}
