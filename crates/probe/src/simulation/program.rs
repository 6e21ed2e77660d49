//! A program that is a few formulas.

use std::convert::Infallible;

use boolcore::{Formula, Point};
use oracles::{Control, Rng, Status, stream};
use rand::RngExt;

use crate::entry::probe;
use crate::outcome::Outcome;
use crate::report::{Kind, Report};
use crate::settings::Settings;
use crate::space::{Configuration, Space};

/// A simulated program. Its formulas are over the variables of its space.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Program {
    /// Its options.
    pub space: Space,
    /// Each message with its cause. The first whose cause holds hides the others.
    pub kinds: Vec<(String, Formula)>,
    /// Where it gives no answer, before anything can fail.
    pub unanswered: Formula,
    /// The chance that a failure shows when its cause holds.
    pub rate: f64,
    /// The chance that any other run fails, with the last message.
    pub strays: f64,
    /// The share of configurations that end in the opposite way every time, for no short reason.
    pub lies: f64,
    /// What its user knows, as for [`Settings::hints`].
    pub hints: Vec<Vec<String>>,
}

/// One probe of a [`Program`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trial {
    /// What the probe said.
    pub report: Report,
    /// Whether it is right about failing and about answering, on every valid configuration.
    pub is_exact: bool,
    /// How many of its kinds are settled, and yet wrong somewhere that nothing hides them.
    pub wrongly_settled: usize,
}

impl Trial {
    /// Whether a wrong formula was called tested.
    pub fn is_misleading(&self) -> bool {
        !self.is_exact && self.report.status == Status::Tested
    }
}

impl Program {
    /// A steady program that always answers.
    pub fn new(space: Space, kinds: Vec<(String, Formula)>) -> Self {
        let unanswered = Formula::Constant(false);
        Self { space, kinds, unanswered, rate: 1.0, strays: 0.0, lies: 0.0, hints: Vec::new() }
    }

    /// Runs it once.
    pub fn run(&self, point: &Point, rng: &mut Rng) -> Outcome {
        if self.unanswered.eval(point) {
            return Outcome::no_answer();
        }
        let shown =
            self.kinds.iter().find(|(_, cause)| cause.eval(point) && rng.random_bool(self.rate));
        let mut shown =
            shown.or_else(|| self.kinds.last().filter(|_| rng.random_bool(self.strays)));
        if self.lies > 0.0 && stream(0, &[&point.to_string()]).random_bool(self.lies) {
            shown = self.kinds.last().filter(|_| shown.is_none());
        }
        shown.map_or_else(Outcome::pass, |(message, _)| Outcome::failure(message))
    }

    /// Probes it, and compares the report with the truth by a SAT solver.
    ///
    /// # Panics
    /// If the settings or the hints are not valid.
    pub fn trial(&self, settings: &Settings) -> Trial {
        let settings =
            Settings { hints: [&self.hints[..], &settings.hints].concat(), ..settings.clone() };
        let rng = &mut stream(settings.seed, &["flakes"]);
        let run = |chosen: &Configuration| Ok::<_, Infallible>(self.run(&chosen.point(), rng));
        let report =
            probe(&self.space, run, &settings, &Control::default()).expect("valid settings");

        let agree_outside = |hidden: &Formula, a: &Formula, b: &Formula| {
            let [a, b] = [a, b].map(|formula| Formula::or([hidden.clone(), formula.clone()]));
            self.space.difference(&a, &b).is_none()
        };
        let causes =
            |kinds: &[(String, Formula)]| Formula::or(kinds.iter().map(|kind| kind.1.clone()));
        let never = Formula::Constant(false);
        let unanswered = report.unanswered_when.as_ref().map_or(&never, |when| when.as_formula());
        let is_exact =
            agree_outside(&self.unanswered, report.formula.as_formula(), &causes(&self.kinds))
                && agree_outside(&never, unanswered, &self.unanswered);
        let is_right = |kind: &Kind| {
            let place = self.kinds.iter().position(|(message, _)| *message == kind.message);
            place.is_some_and(|place| {
                let hidden = Formula::or([self.unanswered.clone(), causes(&self.kinds[..place])]);
                agree_outside(&hidden, kind.formula.as_formula(), &self.kinds[place].1)
            })
        };
        let wrongly_settled =
            report.kinds.iter().filter(|kind| kind.settled && !is_right(kind)).count();
        Trial { report, is_exact, wrongly_settled }
    }
}
