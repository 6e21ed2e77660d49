//! A Python callable as a membership oracle.

use std::slice;

use boolcore::Point;
use oracles::{Control, Error, MembershipOracle};
use pyo3::prelude::*;

use crate::arguments::{deadline, invalid};

/// Does `work` without the interpreter's lock, which it takes again for each call of `ask`. That
/// gets up to `batch` points, on the caller's own thread, and gives a reply for each. Its exception
/// cancels the work, and is the result.
pub(crate) fn with_oracle<R, T: Send>(
    py: Python,
    ask: impl FnMut(Python, &[Point]) -> PyResult<Vec<R>> + Send,
    batch: usize,
    time_limit: Option<f64>,
    work: impl FnOnce(&mut dyn MembershipOracle<R>, &Control) -> oracles::Result<T> + Send,
) -> PyResult<T> {
    let control = &Control::default().with_deadline(deadline(time_limit));
    let mut oracle = Callable { ask, batch, control, exception: None };
    let result = py.detach(|| work(&mut oracle, control));
    oracle.exception.map_or_else(|| result.map_err(invalid), Err)
}

struct Callable<'a, F> {
    ask: F,
    batch: usize,
    control: &'a Control,
    exception: Option<PyErr>,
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
            match Python::attach(|py| (self.ask)(py, points)) {
                Ok(new) => replies.extend(new),
                Err(exception) => {
                    self.exception = Some(exception);
                    self.control.cancel();
                    return Err(Error::Cancelled);
                }
            }
        }
        Ok(())
    }
}
