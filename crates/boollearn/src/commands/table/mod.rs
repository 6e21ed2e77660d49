//! The commands that fit a rule to a table, and then apply, show or export it.

mod advice;
mod export;
mod fit;
mod fit_args;
mod predict;
mod reading;
mod shared;
mod show;

use std::ffi::OsString;

use crate::failure::CommandResult;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Fit(Box<fit_args::Args>),
    Predict(predict::Args),
    Show(show::Args),
    Export(export::Args),
}

impl Command {
    pub(super) fn run(self, line: &[OsString]) -> CommandResult {
        match self {
            Self::Fit(args) => fit::run(&args, shared::command_line(line)),
            Self::Predict(args) => predict::run(args),
            Self::Show(args) => show::run(args, shared::command_line(line)),
            Self::Export(args) => export::run(args),
        }
    }
}
