//! The result of a run on a black box, for people and as JSON.

use std::fmt::{self, Display, Formatter};
use std::mem::discriminant;

use boolcore::{Formula, Names};
use serde::{Serialize, Serializer};

use super::supervised::Transcript;
use crate::inference::{Inference, Obstacle, Output, Settings};
use crate::{Error, Result, Status, StopReason};

/// The width of the text, in characters.
const WIDTH: usize = 100;
/// From this estimate of noise on, answers can hardly be told from a coin's.
const NOISE_OF_A_COIN: f64 = 0.35;
/// A formula with more literals than this is no rule that a person would read.
const LONG_FORMULA: usize = 300;

/// All that is known after a run, however it ended. It serializes as the command's JSON, and
/// displays as its text.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The function of a box with one output.
    pub formula: Option<Formula>,
    /// Certified if every output is, and otherwise incomplete.
    pub status: Status,
    /// Why the run ended, unless it failed.
    pub stop: Option<StopReason>,
    /// The number of inputs.
    pub vars: usize,
    /// A certified formula is wrong on less than this share of the points. Those that the box
    /// never answers are not tested.
    pub epsilon: f64,
    /// The chance that some certificate is wrong is below this.
    pub delta: f64,
    /// One for each output of the box, or a single one if it never answered.
    pub outputs: Vec<Output>,
    /// The calls of the box, repeated points included.
    pub membership_queries: u64,
    /// The estimated share of answers that are flipped at random.
    pub noise_rate: f64,
    /// The replies with a "don't know".
    pub unanswered: u64,
    /// The failure that ended the run, if one did.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "as_text")]
    pub error: Option<Error>,
    #[serde(skip)]
    lie_bound: usize,
    #[serde(skip)]
    has_answers: bool,
}

/// What the user of a run should know. Each front end words it with its own settings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    /// These outputs, counted from 0, showed one value only. Examples may show the other.
    OneValueOnly(Vec<usize>),
    /// These outputs are given as constants, although the box showed both values.
    RareValueLeftOut(Vec<usize>),
    /// A certified formula is long, and no lies were allowed for. They may be what makes it long.
    LongWithoutLies,
    /// Some output has more suspected lies than the bound, on which its certificate rests.
    LiesPastBound,
    /// There are so few points that the lies could cover an error of ε.
    LiesHideEpsilon,
    /// The test needs at least this many more queries, and the budget has fewer.
    CertificateNeeds(u64),
    /// The answers at one point differ nearly as often as a coin's.
    LooksRandom,
    /// The queries ran out on a long formula, so more may only make it longer.
    NoShortRule,
    /// The queries ran out.
    BudgetSpent,
    /// Most answers about some output were "don't know", which left too little to go by.
    MostlyUnanswered,
    /// The answers fit no formula that the learner could find.
    GaveUp,
}

fn as_text<S: Serializer>(error: &Option<Error>, serializer: S) -> Result<S::Ok, S::Error> {
    error.as_ref().map(Error::to_string).serialize(serializer)
}

impl Report {
    pub(super) fn new(
        settings: &Settings,
        result: Result<Inference>,
        transcript: Transcript,
    ) -> Self {
        let nothing = || Output::new(Formula::Constant(false), Status::Incomplete);
        let (inference, ending) = match result {
            Ok(inference) => (inference, transcript.refusal),
            Err(error) => {
                let outputs = vec![nothing(); transcript.outputs.len().max(1)];
                (Inference::new(outputs, StopReason::GaveUp), transcript.refusal.or(Some(error)))
            }
        };
        let Inference { mut outputs, stop, noise_rate } = inference;
        for (output, shown) in outputs.iter_mut().zip(&transcript.outputs) {
            let [has_false, has_true] = shown.values;
            output.only_value = (has_false != has_true).then_some(has_true);
            if output.status != Status::Certified && shown.unanswered > transcript.queries / 2 {
                output.obstacle = Some(Obstacle::TooFewAnswers);
            }
        }
        let is_certified = outputs.iter().all(|output| output.status == Status::Certified);
        let stop = match ending {
            _ if is_certified => Ok(StopReason::Done),
            Some(error) => error.into_stop_reason(),
            None => Ok(stop),
        };
        Self {
            formula: (outputs.len() == 1).then(|| outputs[0].formula.clone()),
            status: if is_certified { Status::Certified } else { Status::Incomplete },
            stop: stop.as_ref().ok().copied(),
            vars: settings.vars,
            epsilon: settings.epsilon,
            delta: settings.delta,
            outputs,
            membership_queries: transcript.queries,
            noise_rate,
            unanswered: transcript.unanswered,
            error: stop.err(),
            lie_bound: settings.lie_bound,
            has_answers: !transcript.outputs.is_empty(),
        }
    }

    /// Takes back the certificates, since `error` kept them from being confirmed.
    #[cfg(feature = "process")]
    pub(crate) fn withdraw(&mut self, error: Error) {
        for output in &mut self.outputs {
            (output.status, output.test) = (Status::Incomplete, None);
        }
        let stop = error.into_stop_reason();
        (self.status, self.stop) = (Status::Incomplete, stop.as_ref().ok().copied());
        self.error = stop.err();
    }

    /// The function of each output.
    pub fn formulas(&self) -> Vec<Formula> {
        self.outputs.iter().map(|output| output.formula.clone()).collect()
    }

    /// Advice for its user.
    pub fn notes(&self) -> Vec<Note> {
        let places = |is_meant: fn(&Output) -> bool| {
            let meant = self.outputs.iter().enumerate().filter(|(_, output)| is_meant(output));
            Some(Vec::from_iter(meant.map(|(place, _)| place))).filter(|places| !places.is_empty())
        };
        let leaves_out = |output: &Output| {
            let is_settled = output.status == Status::Certified || !output.lies.is_empty();
            is_settled && output.support.is_empty() && output.only_value.is_none()
        };
        let mut notes = Vec::new();
        notes.extend(places(|output| output.only_value.is_some()).map(Note::OneValueOnly));
        notes.extend(places(leaves_out).map(Note::RareValueLeftOut));
        let certified = || self.outputs.iter().filter(|output| output.status == Status::Certified);
        let is_long = certified().any(|output| output.formula.literal_count() > LONG_FORMULA);
        notes.extend((is_long && self.lie_bound == 0).then_some(Note::LongWithoutLies));
        let is_past_bound = certified().any(|output| output.lies.len() > self.lie_bound);
        notes.extend(is_past_bound.then_some(Note::LiesPastBound));
        if matches!(self.stop, Some(StopReason::Budget | StopReason::GaveUp)) {
            for output in self.outputs.iter().filter(|output| output.status != Status::Certified) {
                let note = self.why_incomplete(output);
                if !notes.iter().any(|earlier| discriminant(earlier) == discriminant(&note)) {
                    notes.push(note);
                }
            }
        }
        notes
    }

    fn why_incomplete(&self, output: &Output) -> Note {
        match output.obstacle {
            Some(Obstacle::TooFewAnswers) => Note::MostlyUnanswered,
            _ if self.noise_rate >= NOISE_OF_A_COIN => Note::LooksRandom,
            Some(Obstacle::LiesHideEpsilon) => Note::LiesHideEpsilon,
            // If learning took nearly all of the budget, the test is not what it fell short of.
            Some(Obstacle::NeedsQueries(more)) if more > self.membership_queries / 10 => {
                Note::CertificateNeeds(more)
            }
            None if self.stop == Some(StopReason::GaveUp) => Note::GaveUp,
            _ if output.formula.literal_count() > LONG_FORMULA => Note::NoShortRule,
            _ => Note::BudgetSpent,
        }
    }

    /// What the certificate's share is a share of. docs/internals/infer.md says why lies matter.
    fn tested_points(&self) -> &'static str {
        match (self.unanswered, self.lie_bound) {
            (0, _) => "all points",
            (_, 0) => "the points that the box answers",
            _ => "all points if those that the box never answers count as right",
        }
    }

    fn write_formulas(&self, f: &mut Formatter) -> fmt::Result {
        let names = Names::default();
        if let Some(formula) = &self.formula {
            return writeln!(f, "{}", formula.display_wrapped(&names, WIDTH));
        }
        for (output, number) in self.outputs.iter().zip(1..) {
            let remark = match (output.only_value, output.status) {
                _ if output.obstacle == Some(Obstacle::TooFewAnswers) => {
                    " (incomplete, mostly \"don't know\")".into()
                }
                (Some(value), _) => format!(" (it only ever showed {})", u8::from(value)),
                (None, Status::Incomplete) => " (incomplete)".into(),
                _ => String::new(),
            };
            let text = output.formula.display_wrapped(&names, WIDTH - 4).to_string();
            let before = if text.contains('\n') { "\n    " } else { " " };
            writeln!(f, "y{number}{remark}:{before}{}", text.replace('\n', before))?;
        }
        Ok(())
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        if !self.has_answers {
            return writeln!(f, "status:  {} (the box gave no answer)", self.status);
        }
        self.write_formulas(f)?;
        let meaning = match self.status {
            Status::Certified => format!(
                "{}wrong on under {} of {}, with {} confidence",
                if self.outputs.len() > 1 { "each is " } else { "" },
                percent(self.epsilon),
                self.tested_points(),
                percent(1.0 - self.delta)
            ),
            _ => "this is the best so far".into(),
        };
        writeln!(f, "\nstatus:  {} ({meaning})", self.status)?;
        match &self.outputs[..] {
            [Output { only_value: Some(value), .. }] => {
                writeln!(f, "values:  the box only ever showed {}", u8::from(*value))?;
            }
            outputs => {
                let used = Formula::And(outputs.iter().flat_map(|o| o.support.clone()).collect());
                writeln!(f, "inputs:  {} of {} are used", used.support().len(), self.vars)?;
            }
        }
        write!(f, "queries: {}", self.membership_queries)?;
        if self.unanswered > 0 {
            write!(f, ", of which {} got \"don't know\"", self.unanswered)?;
        }
        writeln!(f)?;
        if self.noise_rate > 0.0 {
            writeln!(
                f,
                "noise:   about {:.1}% of the answers are flipped",
                100.0 * self.noise_rate
            )?;
        }
        match self.outputs.iter().map(|output| output.lies.len()).sum::<usize>() {
            0 => Ok(()),
            lies => writeln!(f, "lies:    {lies} suspected"),
        }
    }
}

/// A share that the user chose, without the error of its binary form.
fn percent(share: f64) -> String {
    let rounded: f64 = format!("{:.12e}", 100.0 * share).parse().expect("it is a number");
    format!("{rounded}%")
}
