//! A real command as the [`Program`](crate::Program) under test.

mod command;
mod journal;
mod options;
mod output;
mod process;
mod runner;

pub use command::CommandLine;
pub use options::OptionList;
pub use output::Pattern;
pub use process::{Exit, Outcome, Rules};
pub use runner::Runner;
