//! A real command as the program under test. This needs the feature `process`.
//!
//! ```
//! # #[cfg(unix)] {
//! use oracles::Control;
//! use probe::Settings;
//! use probe::process::{CommandLine, OptionList, Rules, probe_command};
//!
//! let options = OptionList::parse("size: 1 < 2 < 3")?;
//! let command = CommandLine::new(["test", "{}", "-lt", "2"], options)?;
//! let report = probe_command(&command, &Rules::default(), None, &Settings::default(), &Control::default())?;
//! assert_eq!(report.kinds[0].causes[0].when, "size >= 2");
//! assert_eq!(report.kinds[0].fails, "test 2 -lt 2");
//! # }
//! # Ok::<(), oracles::Error>(())
//! ```

mod command;
mod journal;
mod line;
mod messages;
mod options;
mod output;
mod pool;
mod rules;
mod runner;

pub use command::CommandLine;
pub use options::OptionList;
pub use output::Pattern;
pub use rules::Rules;
pub use runner::probe_command;
