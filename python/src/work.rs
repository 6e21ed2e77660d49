//! Long work, which runs without the interpreter's lock and which Ctrl-C stops.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use oracles::{Control, StopReason};
use pyo3::exceptions::{PyOSError, PyRuntimeError};
use pyo3::prelude::*;

/// How often a waiting thread lets Python handle its signals.
const TICK: Duration = Duration::from_millis(50);
/// As much as the command's main thread has.
const STACK_BYTES: usize = 8 << 20;

/// Does `work` on a pool of its own. If a signal's handler raises an exception, that is returned at
/// once, and the work's control is cancelled.
///
/// Rayon's global pool is never used, since a forked process has none of its threads.
pub(crate) fn on_threads<T: Send + 'static>(
    py: Python,
    threads: usize,
    work: impl FnOnce(Control) -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
    let pool = pool.build().map_err(|error| PyOSError::new_err(error.to_string()))?;
    let (sender, mut receiver) = mpsc::channel();
    let control = Control::default();
    let remote = control.clone();
    pool.spawn(move || drop(sender.send(catch_unwind(AssertUnwindSafe(|| work(control))))));
    let ended = receive(py, &mut receiver).inspect_err(|_| remote.cancel())?;
    ended.unwrap_or_else(|panic| resume_unwind(panic))
}

/// Whether anyone still waits for the work. If not, it must write no file.
pub(crate) fn is_wanted(control: &Control) -> bool {
    control.stop_reason() != Some(StopReason::Cancelled)
}

/// The next message, unless a signal's handler raises an exception first.
fn receive<T: Send>(py: Python, receiver: &mut Receiver<T>) -> PyResult<T> {
    loop {
        let receiver = &mut *receiver;
        match py.detach(move || receiver.recv_timeout(TICK)) {
            Ok(message) => return Ok(message),
            Err(RecvTimeoutError::Timeout) => py.check_signals()?,
            Err(error) => return Err(PyRuntimeError::new_err(error.to_string())),
        }
    }
}
