//! The report. It serialises to the object that `boollearn probe --json` prints.

use std::fmt;

use boolcore::{Formula, Names};
use oracles::{Status, StopReason};
use serde::{Serialize, Serializer};

use crate::outcome::Exit;

/// The result of a probe. It prints as text for people.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// When any cause holds. Kinds that come at random are left out, unless there is no other. The
    /// verdict says whether this is an answer or a guess.
    pub formula: NamedFormula,
    /// Whether the formula is [tested](Status::Tested) or [incomplete](Status::Incomplete).
    pub status: Status,
    /// How the probe ended.
    pub verdict: Verdict,
    /// Why it stopped.
    pub stop: StopReason,
    /// Whether it was cancelled.
    pub interrupted: bool,
    /// Each kind of failure.
    pub kinds: Vec<Kind>,
    /// Each way in which runs gave no answer.
    pub unanswered_kinds: Vec<Kind>,
    /// Where runs give no answer, if that follows a pattern. The formula says nothing there.
    pub unanswered_when: Option<NamedFormula>,
    /// Whether passes were so rare that others may have been missed. A hint that passes helps.
    pub needs_passing_hint: bool,
    /// The conjunctions that the formula is made of.
    pub terms: Vec<NamedFormula>,
    /// The formula as a function of those, which are called `t1` to `tk`.
    pub outer: NamedFormula,
    /// The number of runs, repeats and those without an answer included.
    pub runs: usize,
    /// How many of them were read from a journal.
    pub resumed: usize,
    /// How often a command was tried in each run, at most.
    pub tries: usize,
    /// How many of the answered runs failed.
    pub failures: Share,
    /// How many runs of a command failed without the required output, and count as passes.
    pub unmatched: usize,
    /// How many runs gave no answer.
    pub unanswered: usize,
    /// Whether every configuration was run.
    pub exhaustive: bool,
    /// Whether constraints kept some configurations from being run.
    pub constrained: bool,
    /// How much of the space where the formula is false was run.
    pub coverage: Coverage,
    /// The runs that were chosen after the formula last changed.
    pub fresh: Fresh,
    /// How often the answered runs disagree with the formula.
    pub flakiness: Flakiness,
    /// The chosen names of each configuration with a run that disagrees with the formula.
    pub exceptions: Vec<Vec<String>>,
    /// Of those that were run again, how many disagreed every time.
    pub stubborn: Share,
    /// The reproducers of all causes.
    pub reproducers: Vec<Example>,
    /// The failures that no cause explains and that came back every time, leanest first.
    pub unexplained: Vec<Example>,
    /// The hints that were run and passed.
    pub passing_hints: Vec<Example>,
    /// One run, when all of them ended alike.
    pub typical_run: Option<Example>,
}

impl Report {
    /// Whether the causes are little more than a list of the failures. That is what a flaky program
    /// gives under a false promise of [`steady`](crate::Settings::steady).
    pub fn is_patchy(&self) -> bool {
        const LONG: usize = 5;
        const MANY: usize = 3;
        let is_long = |cause: &&Cause| cause.formula.as_formula().literal_count() >= LONG;
        self.verdict == Verdict::NoFit
            || self.kinds.iter().any(|kind| kind.causes.iter().filter(is_long).count() >= MANY)
    }
}

/// How a probe ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// The formula passed its checks.
    Fits,
    /// It did, but passes are rare and lie apart, so it may miss some.
    Unsettled,
    /// Every answered run failed.
    AlwaysFails,
    /// No run failed.
    NeverFails,
    /// No option was found to matter, or no short formula explains the runs.
    NoFit,
    /// No run was answered.
    NoAnswers,
    /// The budget or the [`Control`](oracles::Control) ended the probe.
    Unfinished,
}

/// The failures that share a message.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Kind {
    /// The message of its reproducer, or else how that ended.
    pub message: String,
    /// Its cause, leaving out the kinds that hide it.
    pub formula: NamedFormula,
    /// In what share of the runs it showed, where its cause held and nothing hid it.
    pub rate: f64,
    /// Whether its causes are reduced and not in doubt. An unfinished probe may yet find another.
    pub settled: bool,
    /// A command line that failed in this way. For a closure, it is the chosen names.
    pub fails: String,
    /// The passing one that differs least from it, if any run passed.
    pub passes: Option<String>,
    /// How many runs showed it.
    pub runs: usize,
    /// Each of these is enough to cause it. There are none if no option was found to matter.
    pub causes: Vec<Cause>,
    /// The places in the list of the kinds that were seen to hide it.
    pub hidden_by: Vec<usize>,
    /// The same in the other list: the ways of giving no answer that hid a failure, or the reverse.
    pub hidden_by_others: Vec<usize>,
}

/// One sufficient cause of a kind of failure.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Cause {
    /// In plain words, such as `opt >= 2 & lto, unless debug`.
    pub when: String,
    /// The same as a formula.
    pub formula: NamedFormula,
    /// The message of its reproducer. It may differ from that of its kind in paths and numbers.
    pub message: String,
    /// A run that failed for this cause alone, with as few options set as were found to do.
    pub reproducer: Example,
}

/// A run that was made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Example {
    /// The names of the switches that were on and of the chosen values.
    pub options: Vec<String>,
    /// Its command line, for a POSIX shell. For a closure, it is the chosen names.
    pub command: String,
    /// How the command ended.
    pub exit: Option<Exit>,
    /// The end of its standard error.
    pub error_output: String,
    /// How many of the answered runs of this configuration failed.
    pub failures: Share,
}

/// A formula over the variables of a [`Space`](crate::Space). It prints and serialises with their names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedFormula {
    formula: Formula,
    text: String,
}

impl NamedFormula {
    pub(super) fn new(formula: Formula, names: &Names) -> Self {
        let text = formula.display(names).to_string();
        Self { formula, text }
    }

    /// The formula, to evaluate or compare.
    pub fn as_formula(&self) -> &Formula {
        &self.formula
    }
}

impl fmt::Display for NamedFormula {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Serialize for NamedFormula {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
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

/// Of the combinations that the formula lets pass, the shares that were in a passing run. They are
/// measured on a sample, but the first two are 1 only if none is left.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Coverage {
    /// Single values.
    pub values: f64,
    /// Values of two options.
    pub pairs: f64,
    /// Values of three options.
    pub triples: f64,
}

/// The answered runs that were chosen after the formula last changed, so that it predicted them and
/// was not fitted to them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Fresh {
    /// Their number, which is the sum of the five sorts.
    pub runs: usize,
    /// How many agree with the formula.
    pub agreed: usize,
    /// Those in which one cause holds.
    pub inside: usize,
    /// Those in which none does, that were chosen to lie just outside one.
    pub edge: usize,
    /// Those in which none does, that were chosen to look for another.
    pub outside: usize,
    /// Those in which several hold.
    pub pair: usize,
    /// Those chosen without regard to the formula.
    pub anywhere: usize,
}

/// How often the program departs from the formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Flakiness {
    /// The runs that failed, of those that should pass.
    pub stray_failures: Share,
    /// The runs that passed, of those that should fail.
    pub stray_passes: Share,
}
