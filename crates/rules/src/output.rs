//! The kinds of file that this crate writes.

use std::io::Read;
use std::path::Path;

use boolcore::files::{FileKind, WriteError};

use crate::error::{Error, Result};

/// A kind of file that this crate writes. It replaces only a file of the same kind, or an empty one.
#[derive(Clone, Copy)]
pub struct Output {
    pub(crate) kind: &'static str,
    pub(crate) is_of_kind: fn(&mut dyn Read) -> bool,
}

impl Output {
    /// Refuses a path that [`write`](Self::write) would refuse, so that no work is done in vain.
    pub fn check(&self, path: &Path) -> Result<()> {
        Ok(self.file_kind().check(path)?)
    }

    /// Writes `contents` to `path`, whole or not at all.
    pub fn write(&self, path: &Path, contents: &str) -> Result<()> {
        Ok(self.file_kind().write(path, contents.as_bytes())?)
    }

    fn file_kind(&self) -> FileKind {
        FileKind { name: self.kind, is_of_kind: self.is_of_kind }
    }
}

impl From<WriteError> for Error {
    fn from(error: WriteError) -> Self {
        match error {
            WriteError::WouldReplace { path, kind } => Self::WouldReplace { path, kind },
            WriteError::CannotWrite { path, cause } => Self::CannotWrite { path, cause },
        }
    }
}
