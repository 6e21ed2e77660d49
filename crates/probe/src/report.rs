//! What a probe found, and how far to trust it.

use boolcore::{KTerm, Point};
use oracles::Status;
use serde::Serialize;

/// The result of a probe.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// When the program fails. The verdict says whether this is an answer or only the best guess.
    pub formula: KTerm,
    /// How the probe ended.
    pub verdict: Verdict,
    /// The number of runs, repeats and those without an answer included.
    pub runs: usize,
    /// How many of the answered runs failed.
    pub failures: Share,
    /// How many disagree with the formula.
    pub disagreeing: usize,
    /// Where runs give no answer, if that follows a pattern. The formula says nothing there.
    pub unanswered_when: Option<KTerm>,
    /// Whether the options were so few that every combination was to be run.
    pub exhaustive: bool,
    /// The checks that were made after the formula was found.
    pub fresh: Fresh,
    /// How often all checks, fresh or not, disagree with the formula.
    pub flakiness: Flakiness,
    /// The configurations of which some run disagrees with the formula.
    pub exceptions: Vec<Point>,
    /// Of a sample of those that were run again, how many disagreed every time.
    pub stubborn: Share,
    /// Smallest configurations that fail: one for each term, in order, if the formula is an OR.
    /// There are none unless the formula is [tested](Status::Tested).
    pub ways: Vec<Way>,
    /// The hints that were run and never failed.
    pub unconfirmed_hints: Vec<Point>,
}

/// How a probe ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// The formula passed its checks.
    Fits,
    /// The formula is `true`: every answered run failed.
    AlwaysFails,
    /// The formula is `false`: no run failed.
    NeverFails,
    /// Too many runs disagree with the best formula, or it is a constant and any run does.
    NoFit,
    /// No run was answered.
    NoAnswers,
    /// The runs were used up, or the program asked to stop.
    Unfinished,
}

impl Verdict {
    /// Whether the formula is [tested](Status::Tested) or [incomplete](Status::Incomplete).
    pub fn status(self) -> Status {
        match self {
            Self::Fits | Self::AlwaysFails | Self::NeverFails => Status::Tested,
            Self::NoFit | Self::NoAnswers | Self::Unfinished => Status::Incomplete,
        }
    }
}

/// So many of so many.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Share {
    /// The part.
    pub count: usize,
    /// The whole.
    pub of: usize,
}

impl Share {
    /// The part over the whole, or 0 of nothing.
    pub fn rate(self) -> f64 {
        self.count as f64 / self.of.max(1) as f64
    }
}

/// Counts the values that are true.
impl FromIterator<bool> for Share {
    fn from_iter<I: IntoIterator<Item = bool>>(values: I) -> Self {
        let add =
            |share: Self, value| Self { count: share.count + usize::from(value), of: share.of + 1 };
        values.into_iter().fold(Self::default(), add)
    }
}

/// The answered checks that were chosen after the function last changed, so that it predicted
/// them and was not fitted to them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Fresh {
    /// Their number, which is the sum of the five kinds.
    pub runs: usize,
    /// How many agree with the formula.
    pub agreed: usize,
    /// Those in which one term holds and decides.
    pub inside: usize,
    /// Those that are one option away from that.
    pub edge: usize,
    /// Those that look for a missing term.
    pub outside: usize,
    /// Those that try two terms or options together.
    pub pair: usize,
    /// Those drawn without regard to the formula.
    pub anywhere: usize,
}

/// How often the program departs from the formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Flakiness {
    /// The checks that failed, of those that should pass.
    pub stray_failures: Share,
    /// The checks that passed, of those that should fail.
    pub stray_passes: Share,
}

/// A configuration that fails by the formula, with as few options on as that allows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Way {
    /// The configuration.
    pub point: Point,
    /// How many of its own runs failed.
    pub failures: Share,
}
