//! Learns which options make a program fail, even when it is flaky.
//!
//! [`probe`] chooses the runs, fits a formula to them and checks it on further runs. A closure can
//! stand in for the program; the module `outside`, behind the feature of that name, runs a real one.
//!
//! ```
//! use boolcore::{Formula, Point};
//! use probe::{Settings, Verdict, probe};
//!
//! let mut fails = |on: &Point| on.get(2) && !on.get(40) || on.get(7);
//! let report = probe(100, &mut fails, &Settings::default(), &mut oracles::stream(1, &[]))?;
//!
//! assert_eq!(report.verdict, Verdict::Fits);
//! assert_eq!(report.formula.to_formula(), "x8 | x3 & !x41".parse::<Formula>()?);
//! assert_eq!(report.fresh.agreed, report.fresh.runs);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod blind;
mod check;
mod checklist;
mod exhaustive;
mod follow_up;
mod guess;
mod history;
mod inquiry;
mod leads;
#[cfg(feature = "outside")]
pub mod outside;
mod program;
mod report;
mod sampled;
mod session;
mod suspects;
mod ways;
mod wording;

pub use program::Program;
pub use report::{Flakiness, Fresh, Report, Share, Verdict, Way};
pub use session::{Settings, probe};

/// The most options that a probe takes.
pub const MAX_OPTIONS: usize = 10_000;
