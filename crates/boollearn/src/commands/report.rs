//! `boollearn report`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use crate::failure::{CommandResult, Failure};
use crate::output;

/// Merges the journals of an experiment into trials.csv and a report
///
/// If trials are missing, it reports on the rest, names the missing shards and exits with 1.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  boollearn report results/built-in")]
pub(crate) struct Args {
    /// The directory that `experiment` wrote to
    #[arg(value_name = "DIR")]
    directory: PathBuf,
}

pub(super) fn run(args: Args) -> CommandResult {
    write(&args.directory)
}

/// Writes the report, and prints its summary and its path.
pub(super) fn write(directory: &Path) -> CommandResult {
    let report = harness::report(directory).map_err(failure)?;
    report.warnings.iter().for_each(output::note);
    output::print(|out| writeln!(out, "{}\nReport: {}", report.summary, report.page.display()))?;
    report
        .missing
        .map_or(Ok(ExitCode::SUCCESS), |missing| Err(Failure::run(anyhow::anyhow!(missing))))
}

pub(super) fn failure(error: harness::Error) -> Failure {
    match error {
        harness::Error::Io { .. } => Failure::run(error),
        _ => Failure::bad_input(error),
    }
}
