//! How a command ends: exit status 0 for a result, 1 for a run without one, 2 for bad input.

use std::io::{self, Write};
use std::process::ExitCode;

use oracles::Status;

/// What a command returns.
pub(crate) type CommandResult<T = ExitCode> = Result<T, Failure>;

/// Why a command ended without a result.
pub(crate) enum Failure {
    /// The arguments or a file are at fault.
    BadInput(anyhow::Error),
    /// The work itself failed.
    Run(anyhow::Error),
}

impl Failure {
    pub(crate) fn bad_input(error: impl Into<anyhow::Error>) -> Self {
        Self::BadInput(error.into())
    }

    pub(crate) fn run(error: impl Into<anyhow::Error>) -> Self {
        Self::Run(error.into())
    }

    pub(crate) fn report(self) -> ExitCode {
        let (error, status) = match self {
            Self::BadInput(error) => (error, 2),
            Self::Run(error) => (error, 1),
        };
        // An error may quote a file, or the output of another program.
        writeln!(io::stderr(), "error: {}", probe::printable(&format!("{error:#}"))).ok();
        ExitCode::from(status)
    }
}

/// A bare `?` on an I/O error is for writes to standard output.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::run(anyhow::Error::new(error).context("cannot write the output"))
    }
}

impl From<oracles::Error> for Failure {
    fn from(error: oracles::Error) -> Self {
        match error {
            oracles::Error::Invalid(_) => Self::bad_input(error),
            _ => Self::run(error),
        }
    }
}

/// The exit status for a printed result.
pub(crate) fn exit_code(status: Status) -> ExitCode {
    if status == Status::Incomplete { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}
