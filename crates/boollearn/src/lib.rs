//! Learns Boolean formulas from queries, tables and runs of a program.

mod claims;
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

pub use crate::learners::registry;

/// Runs the command line `arguments`, of which the first is the program's name.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> ExitCode {
    run_with(&registry(), arguments)
}

/// As [`run`], with the learners, liars and distributions of `registry`.
pub fn run_with(
    registry: &Registry,
    arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>,
) -> ExitCode {
    commands::Command::parse_from(arguments).run(registry).unwrap_or_else(failure::Failure::report)
}
