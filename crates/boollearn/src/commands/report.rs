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
    /// Write the report here, and only read DIR
    #[arg(long, value_name = "OTHER")]
    out: Option<PathBuf>,
}

pub(super) fn run(args: Args) -> CommandResult {
    write(&args.directory, args.out.as_deref())
}

/// Writes the report, and prints its summary and its path.
pub(super) fn write(directory: &Path, out: Option<&Path>) -> CommandResult {
    let report = match out {
        Some(out) => harness::report_to(directory, out),
        None => harness::report(directory),
    };
    let report = report.map_err(failure)?;
    report.warnings.iter().for_each(output::note);
    if report.is_written {
        output::print(|out| {
            writeln!(out, "{}\nReport: {}", report.summary, report.page.display())
        })?;
    } else {
        output::print(|out| write!(out, "{}", report.summary))?;
        let place = directory.display();
        output::note(format!(
            "{place} is read-only; `report --out OTHER` writes the files elsewhere"
        ));
    }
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
