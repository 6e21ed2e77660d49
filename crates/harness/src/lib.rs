//! Runs seeded, resumable experiments on learners and writes their report.
//!
//! A spec in TOML becomes a grid of trials, which run on rayon and go into a journal as they end.
//! [`report`] merges the journals of a directory into `trials.csv`, a page and plots. The crate
//! knows no learner by name: a [`Registry`] supplies them.
//!
//! ```
//! use harness::{Bound, Claim, Experiment, Registry, Shard};
//! use rand::RngExt;
//!
//! let registry = Registry::default().claims(|| {
//!     vec![Claim::rate("heads", Bound::AtMost(0.6), |rng| Ok(Some(rng.random())))]
//! });
//! let experiment = Experiment::from_spec("[[claims]]\ntrials = 1000", &registry)?;
//!
//! let directory = tempfile::tempdir()?;
//! experiment.start(directory.path(), Shard::WHOLE)?.finish(|| ())?;
//! assert!(harness::report(directory.path())?.summary.contains("heads  held"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod directory;
mod error;
mod experiment;
mod journal;
mod plan;
mod record;
mod registry;
mod report;
mod results;
mod spec;
mod statistics;
mod trial;

pub use error::{Error, Result};
pub use experiment::{Experiment, Run};
pub use oracles::{Bound, Claim};
pub use plan::Shard;
pub use registry::{Registry, UnknownName};
pub use report::{Report, report, report_to};
pub use results::Results;
