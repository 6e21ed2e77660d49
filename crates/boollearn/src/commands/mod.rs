//! The command line. Each command has a module with its arguments and a function `run`.

mod completions;
mod exact;
mod experiment;
mod export;
mod fit;
mod predict;
mod probe;
mod reading;
mod report;
mod shared;
mod teach;

use crate::failure::CommandResult;

/// Learns Boolean formulas from tables, from queries and from runs of a program.
#[derive(clap::Parser)]
#[command(name = "boollearn", version)]
pub(crate) enum Command {
    Fit(fit::Args),
    Predict(predict::Args),
    Export(export::Args),
    Exact(exact::Args),
    Teach(teach::Args),
    Probe(probe::Args),
    Experiment(experiment::Args),
    Report(report::Args),
    Completions(completions::Args),
}

impl Command {
    pub(crate) fn run(self, registry: &harness::Registry) -> CommandResult {
        match self {
            Self::Fit(args) => fit::run(args),
            Self::Predict(args) => predict::run(args),
            Self::Export(args) => export::run(args),
            Self::Exact(args) => exact::run(args, registry),
            Self::Teach(args) => teach::run(args, registry),
            Self::Probe(args) => probe::run(args),
            Self::Experiment(args) => experiment::run(args, registry),
            Self::Report(args) => report::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}
