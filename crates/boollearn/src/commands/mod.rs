//! The command line. Each command has a module with its arguments and a function `run`.

mod completions;
mod exact;
mod experiment;
mod infer;
mod probe;
mod report;
mod shared;
#[cfg(feature = "tables")]
mod table;
mod teach;

use std::ffi::OsString;

use crate::failure::CommandResult;

/// Learns Boolean formulas from tables, from queries and from runs of a program.
#[derive(clap::Parser)]
#[command(name = "boollearn", version)]
pub(crate) enum Command {
    #[cfg(feature = "tables")]
    #[command(flatten)]
    Table(table::Command),
    Exact(exact::Args),
    Infer(infer::Args),
    Teach(teach::Args),
    Probe(probe::Args),
    Experiment(experiment::Args),
    Report(report::Args),
    Completions(completions::Args),
}

impl Command {
    /// `line` is the command line that it was parsed from.
    #[cfg_attr(not(feature = "tables"), expect(unused_variables))]
    pub(crate) fn run(self, registry: &harness::Registry, line: &[OsString]) -> CommandResult {
        match self {
            #[cfg(feature = "tables")]
            Self::Table(command) => command.run(line),
            Self::Exact(args) => exact::run(args, registry),
            Self::Infer(args) => infer::run(args, registry),
            Self::Teach(args) => teach::run(args, registry),
            Self::Probe(args) => probe::run(args),
            Self::Experiment(args) => experiment::run(args, registry),
            Self::Report(args) => report::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}
