//! Arguments that several commands take.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, ensure};
use boolcore::Formula;
use boolcore::formats::OutputFile;
use encoding_rs_io::DecodeReaderBytesBuilder;
use indicatif::ProgressBar;
use oracles::decorators::Counts;
use oracles::{Control, Error, Status};

use crate::failure::{CommandResult, Failure};
use crate::{interrupt, output, progress};

/// The seed of a run that names none.
pub(super) const DEFAULT_SEED: u64 = 1;

/// `--threads`.
#[derive(clap::Args)]
pub(super) struct Threads {
    /// Threads to use; the result is the same for any number [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    /// Sizes the pool on which all parallel work runs.
    pub(super) fn apply(&self) -> CommandResult<()> {
        let Some(threads) = self.threads else { return Ok(()) };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into());
        pool.build_global().map_err(Failure::run)
    }
}

/// What `exact` and `infer` share: each puts queries to a program.
#[derive(clap::Args)]
pub(super) struct Querying {
    /// How long to wait for one answer [default: no limit]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub(super) timeout: Option<Duration>,
    /// Keep every answer here, and resume from the answers that are here already
    #[arg(long, value_name = "FILE")]
    pub(super) journal: Option<PathBuf>,
    /// Write the result as a circuit: .aag, .aig, .blif, .v, .pla or .dot
    #[arg(long, value_name = "FILE")]
    pub(super) output: Option<PathBuf>,
    /// The seed of the learner's choices
    #[arg(long, value_name = "S", default_value_t = DEFAULT_SEED)]
    pub(super) seed: u64,
    /// Print one JSON object
    #[arg(long)]
    pub(super) json: bool,
}

impl Querying {
    /// Refuses a path that cannot be written, before any work is done.
    pub(super) fn check_output(&self) -> CommandResult<()> {
        self.file().map(drop)
    }

    /// Ends the command if an `error` ended its run.
    pub(super) fn require_success(&self, error: Option<Error>) -> CommandResult<()> {
        if let (Some(_), Some(path)) = (&error, &self.output) {
            output::note(format_args!("{} was not written", path.display()));
        }
        Ok(error.map_or(Ok(()), Err)?)
    }

    pub(super) fn write_output(
        &self,
        outputs: &[Formula],
        vars: usize,
        status: Status,
    ) -> CommandResult<()> {
        let (Some(path), Some(file)) = (&self.output, self.file()?) else { return Ok(()) };
        file.write(outputs, vars, &status.to_string()).map_err(Failure::run)?;
        if status == Status::Incomplete {
            let path = path.display();
            output::note(format_args!("the circuit in {path} is incomplete, and may be wrong"));
        }
        Ok(())
    }

    fn file(&self) -> CommandResult<Option<OutputFile>> {
        self.output.as_deref().map(OutputFile::new).transpose().map_err(Failure::bad_input)
    }
}

/// A line of progress, and a control that keeps it up to date and stops at Ctrl-C.
pub(super) fn watched(message: fn(&Counts) -> String) -> CommandResult<(ProgressBar, Control)> {
    let (line, mut control) = (progress::line(), interrupt::control()?);
    if !line.is_hidden() {
        let line = line.clone();
        control = control.on_progress(move |counts| line.set_message(message(counts)));
    }
    Ok((line, control))
}

/// Says that the journal of a `program` was set aside, and where it is now.
pub(super) fn note_stale_journal(program: &str, path: &Path) {
    output::note(format_args!(
        "the {program}'s target has changed since the journal was written, so learning began \
         again; the old journal is now {}",
        path.display()
    ));
}

/// Reads a text file of at most so many MiB, in UTF-8 or with a byte-order mark.
pub(super) fn read_text(path: &Path, what: &str, mebibytes: u64) -> CommandResult<String> {
    let read = || {
        let (mut text, most) = (String::new(), mebibytes << 20);
        let read = File::open(path).and_then(|file| {
            let decoder = DecodeReaderBytesBuilder::new().strip_bom(true).build(file);
            decoder.take(most + 1).read_to_string(&mut text)
        });
        let path = path.display();
        let bytes = read.with_context(|| format!("cannot read {path}"))?;
        ensure!(bytes as u64 <= most, "{path} is too large for {what}: over {mebibytes} MiB");
        Ok(text)
    };
    read().map_err(Failure::bad_input)
}

/// Parses a length of time in seconds. A year is the most, so that a deadline cannot overflow.
pub(super) fn seconds(text: &str) -> Result<Duration, String> {
    const YEAR: f64 = 365.0 * 24.0 * 3600.0;
    match text.parse::<f64>() {
        Ok(seconds) if seconds > 0.0 && seconds <= YEAR => Ok(Duration::from_secs_f64(seconds)),
        _ => Err("expected a number of seconds, above 0 and at most a year".into()),
    }
}
