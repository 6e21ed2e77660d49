//! `boollearn experiment`.

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use harness::{Experiment, Registry, Shard};

use super::report::{self, failure};
use super::shared::{Threads, read_text};
use crate::failure::{CommandResult, Failure};
use crate::{output, progress};

const BUILT_IN: &str = include_str!("../../studies/built-in.toml");
const THOROUGH: &str = include_str!("../../studies/thorough.toml");
const MAX_SPEC_MEBIBYTES: u64 = 1;

/// Runs a study of learners and writes its report
///
/// Running again with the same directory does only the trials that are missing.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  boollearn experiment
  boollearn experiment study.toml --out results/lies --threads 8
  boollearn experiment study.toml --replay 17")]
pub(crate) struct Args {
    /// The spec of the study [default: the built-in study]
    #[arg(value_name = "SPEC.toml")]
    spec: Option<PathBuf>,
    /// Run the thorough built-in study, of about half an hour on two cores
    #[arg(long, conflicts_with = "spec")]
    thorough: bool,
    /// Where the journals and the report go [default: results/ and the spec's name]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
    /// Run only the rows whose number is I modulo N, and leave the report to `report`
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Check the spec and show its grid; run and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Run one row of trials.csv again, with each query and decision on standard error
    #[arg(long, value_name = "ROW", conflicts_with_all = ["dry_run", "shard"])]
    replay: Option<u64>,
}

pub(super) fn run(args: Args, registry: &Registry) -> CommandResult {
    let (path, spec) = match &args.spec {
        Some(path) => (path.as_path(), read_text(path, "a spec", MAX_SPEC_MEBIBYTES)?),
        None if args.thorough => (Path::new("thorough.toml"), THOROUGH.into()),
        None => (Path::new("built-in.toml"), BUILT_IN.into()),
    };
    let experiment = Experiment::from_spec_in(&spec, path.parent().unwrap_or(path), registry);
    let experiment =
        experiment.with_context(|| path.display().to_string()).map_err(Failure::bad_input)?;
    args.threads.apply()?;
    if args.dry_run {
        output::print(|out| write!(out, "{}", experiment.grid()))?;
    } else if let Some(row) = args.replay {
        replay(&experiment, row)?;
    } else {
        let usual = Path::new("results").join(path.file_stem().unwrap_or_default());
        return run_trials(
            &experiment,
            &args.out.unwrap_or(usual),
            args.shard.unwrap_or(Shard::WHOLE),
        );
    }
    Ok(ExitCode::SUCCESS)
}

fn replay(experiment: &Experiment, row: u64) -> CommandResult<()> {
    let events = tracing_subscriber::fmt().with_max_level(tracing::Level::TRACE).without_time();
    // If the program that calls us has a subscriber already, that one gets the events.
    events.with_writer(io::stderr).log_internal_errors(false).try_init().ok();
    let fields = experiment.replay(row).map_err(failure)?;
    let width = fields.iter().map(|(column, _)| column.len()).max().unwrap_or(0);
    Ok(output::print(|out| {
        fields.iter().try_for_each(|(column, value)| writeln!(out, "{column:width$}  {value}"))
    })?)
}

fn run_trials(experiment: &Experiment, directory: &Path, shard: Shard) -> CommandResult {
    let run = experiment.start(directory, shard).map_err(failure)?;
    let (kept, pending, place) = (run.kept(), run.pending(), directory.display());
    if kept > 0 {
        output::note(format!("{place} has {kept} of these trials already; {pending} to run"));
    }
    if run.follows_another_build() {
        output::note("another build ran earlier trials; a sample repeats, but times may be old");
    }
    let bar = progress::trials(kept, kept + pending);
    let finished = run.finish(|| bar.inc(1));
    drop(bar);
    finished.map_err(failure)?;
    if shard == Shard::WHOLE {
        return report::write(directory, None);
    }
    output::print(|out| {
        writeln!(
            out,
            "Shard {shard} is finished. When all are, `boollearn report` merges them in {place}."
        )
    })?;
    Ok(ExitCode::SUCCESS)
}
