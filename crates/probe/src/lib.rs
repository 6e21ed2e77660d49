//! Learns which options make a program fail, even when it is flaky.
//!
//! [`probe`] chooses runs in a [`Space`] of options, sorts the failures into kinds by their messages,
//! and gives each kind its cause and a reproducer. A closure stands for the program. The module
//! `process`, behind the feature of that name, runs a real command.
//!
//! ```
//! use std::convert::Infallible;
//!
//! use oracles::Control;
//! use probe::{Configuration, Outcome, Settings, Space, probe};
//!
//! let space = Space::builder().ordered("opt", [0, 1, 2, 3]).switch("lto").switch("debug").build()?;
//! let build = |chosen: &Configuration| {
//!     let fails = chosen.has("lto") && chosen.value("opt") >= "2";
//!     Ok::<_, Infallible>(if fails { Outcome::failure("the linker crashed") } else { Outcome::pass() })
//! };
//! let report = probe(&space, build, &Settings::default(), &Control::default())?;
//!
//! let kind = &report.kinds[0];
//! assert_eq!(kind.message, "the linker crashed");
//! assert_eq!(kind.causes[0].when, "opt >= 2 & lto");
//! assert_eq!(report.formula.to_string(), r#"("opt=2" | "opt=3") & lto"#);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod entry;
mod history;
mod inference;
mod outcome;
mod planning;
#[cfg(feature = "process")]
pub mod process;
mod queue;
mod recheck;
mod report;
mod rule;
mod session;
mod settings;
pub mod simulation;
mod space;
mod tuning;

pub use entry::{probe, probe_oracle};
pub use outcome::{Exit, Outcome, printable};
pub use report::{
    Cause, Coverage, Event, Example, Flakiness, Fresh, Kind, NamedFormula, Report, Share, Verdict,
};
pub use settings::{MAX_JOBS, Settings};
pub use space::{
    Configuration, MAX_CONSTRAINT_SIZE, MAX_OPTIONS, MAX_VALUES, MAX_VARIABLES, Space,
    SpaceBuilder, SpaceError,
};
