//! How one run ended.

use std::fmt;

use oracles::Answer;
use serde::{Deserialize, Serialize};

/// How one run ended. `true` converts to a failure, `false` to a pass, and `None` to no answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// [`Answer::True`] is a failure.
    pub(crate) answer: Answer,
    /// The lines that may say what went wrong, the likeliest first.
    pub(crate) messages: Vec<String>,
    /// How the command ended, if the program is one.
    pub(crate) exit: Option<Exit>,
    /// The end of its standard error.
    pub(crate) error_output: String,
}

impl Outcome {
    /// The program worked.
    pub fn pass() -> Self {
        Answer::False.into()
    }

    /// The program failed. Failures whose messages differ in more than paths and numbers are of
    /// different kinds.
    pub fn failure(message: impl Into<String>) -> Self {
        let message = message.into();
        let lines = message.lines().map(str::trim).filter(|line| !line.is_empty());
        Self { messages: lines.take(1).map(String::from).collect(), ..Answer::True.into() }
    }

    /// The configuration could not be tested.
    pub fn no_answer() -> Self {
        Answer::DontKnow.into()
    }

    /// Whether a command failed and counts as a pass, as it did not print what a failure must.
    pub(crate) fn is_unmatched(&self) -> bool {
        self.answer == Answer::False && self.exit.is_some_and(|exit| exit != Exit::Status(0))
    }
}

impl<A: Into<Answer>> From<A> for Outcome {
    fn from(answer: A) -> Self {
        Self {
            answer: answer.into(),
            messages: Vec::new(),
            exit: None,
            error_output: String::new(),
        }
    }
}

/// How a command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Exit {
    /// With this exit status.
    Status(i32),
    /// By this signal.
    Signal(i32),
    /// It was killed at the time limit.
    Timeout,
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Status(status) => write!(f, "exit status {status}"),
            Self::Signal(signal) => write!(f, "signal {signal}"),
            Self::Timeout => write!(f, "time-out"),
        }
    }
}

/// A program's output without the control characters that would act on a terminal.
pub fn printable(output: &str) -> String {
    let line = |line: &str| line.replace(|c: char| c.is_control() && c != '\t', "\u{fffd}");
    Vec::from_iter(output.lines().map(line)).join("\n")
}
