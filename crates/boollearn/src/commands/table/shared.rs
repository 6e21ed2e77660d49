//! What several of these commands do with their paths and arguments.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::anyhow;
use rules::layout::escaped;

use crate::failure::{CommandResult, Failure};

/// Refuses to read standard input twice.
pub(super) fn check_one_pipe(first: &Path, second: Option<&Path>) -> CommandResult<()> {
    match first == Path::new("-") && second == Some(first) {
        true => Err(Failure::bad_input(anyhow!(
            "standard input can be read only once, so two files cannot both be -"
        ))),
        false => Ok(()),
    }
}

/// Parses the path of a file to write.
pub(super) fn output_path(text: &str) -> Result<PathBuf, &'static str> {
    match text {
        "" | "-" => Err("expected the name of a file"),
        _ => Ok(text.into()),
    }
}

/// A command line, as a shell takes it.
pub(super) fn command_line(line: &[OsString]) -> String {
    let arguments = line.iter().skip(1).map(|argument| typed(&argument.to_string_lossy()));
    format!("boollearn {}", Vec::from_iter(arguments).join(" "))
}

/// An argument as a shell takes it.
pub(super) fn typed(argument: &str) -> String {
    escaped(&shlex::try_quote(argument).unwrap_or(argument.into()))
}
