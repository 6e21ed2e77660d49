//! News from a probe that is under way.

use std::fmt;

use super::kind_text::{headline, row};

/// What a probe tells the listeners of its [`Control`](oracles::Control).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// More runs have ended.
    Progress {
        /// The runs so far.
        runs: usize,
        /// How many causes the guess has.
        causes: usize,
    },
    /// A cause has got its reproducer. Later runs may still refine it.
    Reduced {
        /// The message of the failure.
        message: String,
        /// The cause in plain words.
        when: String,
        /// The reproducer's command line.
        command: String,
    },
    /// The first runs have all failed in one way, which often means a mistake in the command.
    AllFailing {
        /// The runs so far.
        runs: usize,
        /// The message of the first.
        message: String,
    },
    /// So many runs were read from a journal.
    Resumed(usize),
    /// The program no longer does what its journal says, so those runs are set aside.
    ProgramChanged,
}

impl fmt::Display for Event {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Progress { runs, causes } => write!(out, "{runs} runs; causes so far: {causes}"),
            Self::Reduced { message, when, command } => {
                write!(out, "found so far: {}", headline(message))?;
                row(out, "when", when)?;
                row(out, "fails", command)
            }
            Self::AllFailing { runs, message } => {
                write!(out, "the first {runs} runs all failed with: {}", headline(message))
            }
            Self::Resumed(runs) => write!(out, "{runs} runs are in the journal already"),
            Self::ProgramChanged => out.write_str(
                "the program has changed since the journal was written, so those runs are set aside",
            ),
        }
    }
}
