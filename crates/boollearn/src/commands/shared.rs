//! Arguments that several commands take.

use std::time::Duration;

use crate::failure::{CommandResult, Failure};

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

/// Parses a length of time in seconds. A year is the most, so that a deadline cannot overflow.
pub(super) fn seconds(text: &str) -> Result<Duration, String> {
    const YEAR: f64 = 365.0 * 24.0 * 3600.0;
    match text.parse::<f64>() {
        Ok(seconds) if seconds > 0.0 && seconds <= YEAR => Ok(Duration::from_secs_f64(seconds)),
        _ => Err("expected a number of seconds, above 0 and at most a year".into()),
    }
}
