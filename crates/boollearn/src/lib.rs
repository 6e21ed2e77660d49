//! Learns Boolean formulas from queries, tables and runs of a program.
//!
//! This crate is the `boollearn` command. As a library, it runs that command with learners, liars
//! and distributions of your own:
//!
//! ```
//! use oracles::teaching::Query;
//!
//! let registry = boollearn::registry().liar("always", |_target| {
//!     Box::new(|query: &Query, _: &mut oracles::Rng| query.lie_if(true))
//! });
//! let status = boollearn::run_with(&registry, ["boollearn", "experiment", "--dry-run"]);
//! assert_eq!(status, std::process::ExitCode::SUCCESS);
//! ```

mod commands;
mod failure;
mod interrupt;
mod learners;
mod output;
mod progress;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;
use harness::Registry;

pub use crate::learners::{DEFAULT_BOX_LEARNER, registry};

/// Runs the command line `arguments`, of which the first is the program's name.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> ExitCode {
    run_with(&registry(), arguments)
}

/// As [`run`], with the learners, liars and distributions of `registry`.
pub fn run_with(
    registry: &Registry,
    arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>,
) -> ExitCode {
    let arguments = Vec::from_iter(arguments.into_iter().map(Into::into));
    let command = commands::Command::parse_from(&arguments);
    command.run(registry, &arguments).unwrap_or_else(failure::Failure::report)
}
