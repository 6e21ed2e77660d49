//! A circuit to a path.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::kinds::{MARK, OutputFormat, listed};
use crate::Formula;
use crate::files::{FileKind, WriteError};

const CIRCUIT: FileKind =
    FileKind { name: "a circuit that boollearn wrote", is_of_kind: bears_mark };

/// A path to which formulas can be written, in the format that its extension stands for. It
/// replaces only a file that was written in this way, never a circuit of the user's own.
#[derive(Clone, Debug)]
pub struct OutputFile {
    path: PathBuf,
    format: OutputFormat,
}

impl OutputFile {
    /// Refuses a path that cannot be used, so that no work is done in vain.
    pub fn new(path: &Path) -> Result<Self, WriteError> {
        let format = OutputFormat::of_path(path).ok_or_else(|| {
            let choices = listed(&OutputFormat::EXTENSIONS);
            cannot_write(path, format!("its name must end in {choices}"))
        })?;
        CIRCUIT.check(path).map(|()| Self { path: path.into(), format })
    }

    /// Writes what [`OutputFormat::write`] gives, whole or not at all. A comment has the `status`,
    /// one word for how far the formulas can be trusted.
    pub fn write(&self, outputs: &[Formula], vars: usize, status: &str) -> Result<(), WriteError> {
        let status = format!("Status: {}", status.escape_debug());
        let contents = self.format.write_with_comments(outputs, vars, &[&status]);
        let contents = contents.map_err(|error| cannot_write(&self.path, error.to_string()))?;
        CIRCUIT.write(&self.path, &contents)
    }
}

fn cannot_write(path: &Path, cause: String) -> WriteError {
    WriteError::CannotWrite { path: path.into(), cause: io::Error::other(cause) }
}

/// The mark is the first comment. In AIGER the comments come last.
fn bears_mark(file: &mut dyn Read) -> bool {
    let mut bytes = Vec::new();
    if file.take(2 * MARK.len() as u64).read_to_end(&mut bytes).is_err() {
        return false;
    }
    if bytes.starts_with(b"aag ") || bytes.starts_with(b"aig ") {
        let mark = format!("c\n{MARK}\n");
        return file.read_to_end(&mut bytes).is_ok()
            && bytes.windows(mark.len()).any(|window| window == mark.as_bytes());
    }
    ["#", "//"].iter().any(|comment| bytes.starts_with(format!("{comment} {MARK}\n").as_bytes()))
}
