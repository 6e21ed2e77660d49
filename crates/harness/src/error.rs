//! Why an experiment could not start, go on or be reported.

use std::io;
use std::path::{Path, PathBuf};

/// The result of the harness's calls.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A fault of the experiment as a whole. A fault of one trial is a row of the results instead.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The spec is at fault.
    #[error("line {line}: {message}")]
    Spec {
        /// The line, counted from 1.
        line: usize,
        /// The key and what is wrong with it.
        message: String,
    },
    /// The directory, journal, shard or row cannot be used. Nothing was changed.
    #[error("{0}")]
    Refused(String),
    /// A file could not be read or written. Every trial in a journal is still there.
    #[error("cannot {action} {}", path.display())]
    Io {
        /// What was tried.
        action: &'static str,
        /// The file.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
}

/// Turns an I/O error into one that names the file.
pub(crate) fn cannot(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |source| Error::Io { action, path: path.into(), source }
}
