//! One probe from its first run to its report.

use boolcore::Point;
use oracles::{Control, Error, MembershipOracle, Result, Rng, StopReason, stream};

use crate::history::History;
use crate::inference::{Model, Purpose, Theory};
use crate::outcome::Outcome;
use crate::planning::{Planner, Request};
use crate::recheck::{Finding, Recheck};
use crate::report::{Event, Findings, Report};
use crate::rule::{Assignment, Rule};
use crate::settings::{MAX_JOBS, Settings};
use crate::space::{Configuration, Region, Space};
use crate::tuning::Tuning;

/// When many runs arrive at once, the beliefs follow them in so many steps.
const CATCH_UP_STEPS: usize = 32;

/// What the program under test is, beside an oracle.
pub(crate) struct Subject<'a> {
    /// Runs from before, which count as evidence while the program seems unchanged.
    pub(crate) earlier: Vec<(Assignment, Outcome)>,
    /// Called when they prove stale.
    pub(crate) on_change: &'a dyn Fn() -> Result<()>,
    /// Writes a configuration for people to run.
    pub(crate) command: &'a dyn Fn(&Configuration) -> String,
}

pub(crate) fn run(
    space: &Space,
    oracle: &mut dyn MembershipOracle<Outcome>,
    mut subject: Subject,
    settings: &Settings,
    control: &Control,
) -> Result<Report> {
    if !(1..=MAX_JOBS).contains(&settings.jobs) {
        return Err(Error::Invalid(format!("a probe takes 1 to {MAX_JOBS} jobs")));
    }
    let hint = |chosen: &Vec<String>| match space.configuration(chosen) {
        Ok(hint) => Ok(hint.assignment.into_owned()),
        Err(cause) => Err(Error::Invalid(format!("the hint {:?}: {cause}", chosen.join(" ")))),
    };
    let hints: Vec<Assignment> = settings.hints.iter().map(hint).collect::<Result<_>>()?;
    let (model, mut rng) =
        (Model::new(space, Tuning::default()), stream(settings.seed, &["probe"]));
    let last_values = space.factors.iter().map(|factor| (factor.size() - 1) as u8).collect();
    let everything = Region::new(space, []).repair(last_values, &mut rng);
    let opening = Vec::from_iter(hints.iter().chain([space.usual()]).cloned().chain(everything));
    let all = space.enumerate(model.tuning.exhaustive, &mut rng);

    let mut history = History::new(space);
    for (assignment, outcome) in subject.earlier.drain(..).filter(|run| space.is_valid(&run.0)) {
        history.push(assignment, Purpose::Earlier, outcome);
    }
    let planner = Planner::new(&model, settings, &opening, all.as_deref());
    let (guesses, announced) = Default::default();
    let mut session = Session {
        space,
        subject,
        settings,
        control,
        hints: &hints,
        history,
        planner,
        guesses,
        announced,
        rng,
    };
    let stop = session.run(oracle).or_else(Error::into_stop_reason)?;
    Ok(session.findings().report(stop, &mut stream(settings.seed, &["report"])))
}

struct Session<'a> {
    space: &'a Space,
    subject: Subject<'a>,
    settings: &'a Settings,
    control: &'a Control,
    hints: &'a [Assignment],
    history: History,
    planner: Planner<'a>,
    /// Each guess, after the number of runs that it was made from.
    guesses: Vec<(usize, Theory)>,
    /// The causes that the listeners have been told of, with their reproducers.
    announced: Vec<(Rule, Assignment)>,
    rng: Rng,
}

impl Session<'_> {
    fn run(&mut self, oracle: &mut dyn MembershipOracle<Outcome>) -> Result<StopReason> {
        self.digest();
        let mut recheck = Recheck::new(&self.planner.guess(), self.settings.steady);
        loop {
            self.control.check()?;
            let Finding::Due(mut batch) = recheck.examine(&self.planner.guess()) else {
                (self.subject.on_change)()?;
                self.control.report(&Event::ProgramChanged);
                self.history.forget_earlier();
                recheck = Recheck::default();
                self.restart();
                self.digest();
                continue;
            };
            // Rechecks are made even past the budget: without them a result could be stale.
            if batch.is_empty() {
                self.announce();
                if self.planner.is_hopeless() {
                    return Ok(StopReason::GaveUp);
                }
                let left = self.settings.max_runs.saturating_sub(self.history.entries.len());
                let size = left.min(self.settings.jobs);
                batch = self.planner.batch(size, || self.control.should_stop(), &mut self.rng);
                if batch.is_empty() {
                    batch = recheck.last_runs(&self.planner.guess());
                } else if left == 0 {
                    return Ok(StopReason::Budget);
                }
            }
            if batch.is_empty() {
                return Ok(StopReason::Done);
            }
            batch.truncate(self.settings.jobs);
            self.make(batch, oracle)?;
        }
    }

    fn make(
        &mut self,
        batch: Vec<Request>,
        oracle: &mut dyn MembershipOracle<Outcome>,
    ) -> Result<()> {
        let points: Vec<Point> =
            batch.iter().map(|run| self.space.point(&run.assignment)).collect();
        let mut outcomes = Vec::new();
        let ending = oracle.membership_batch(&points, &mut outcomes);
        if ending.is_ok() && outcomes.len() != points.len() {
            let (given, asked) = (outcomes.len(), points.len());
            return Err(Error::Oracle(format!("the oracle gave {given} answers for {asked} runs")));
        }
        for (Request { assignment, purpose }, outcome) in batch.into_iter().zip(outcomes) {
            self.history.push(assignment, purpose, outcome);
        }
        self.digest();
        ending
    }

    fn restart(&mut self) {
        self.planner.forget();
        self.guesses.clear();
        self.announced.clear();
    }

    /// Brings the planner up to date with the history.
    fn digest(&mut self) {
        let kinds = self.history.kinds();
        if self.planner.evidence.runs.iter().zip(&kinds).any(|(run, kind)| run.shown != *kind) {
            self.restart();
        }
        let (known, total) = (self.planner.evidence.len(), kinds.len());
        let step = (total - known).div_ceil(CATCH_UP_STEPS).max(4);
        for (count, (entry, shown)) in (1..).zip(self.history.entries.iter().zip(kinds)).skip(known)
        {
            let request = Request { assignment: entry.assignment.clone(), purpose: entry.purpose };
            self.planner.record(request, shown);
            if count == total || (count - known) % step == 0 && !self.control.should_stop() {
                self.planner.update(&mut self.rng);
                if self.guesses.last().is_none_or(|last| last.1 != self.planner.beliefs.guess) {
                    self.guesses.push((count, self.planner.beliefs.guess.clone()));
                }
            }
        }
    }

    /// Tells the listeners how far the probe is, and of each cause that has just been reduced.
    fn announce(&mut self) {
        let findings = self.findings();
        self.control.report(&findings.progress());
        for (cause, event) in findings.reduced(&self.announced) {
            self.announced.push(cause);
            self.control.report(&event);
        }
    }

    fn findings(&self) -> Findings<'_> {
        Findings {
            guess: self.planner.guess(),
            committee: &self.planner.beliefs.committee,
            history: &self.history,
            guesses: &self.guesses,
            hints: self.hints,
            is_exhaustive: self.planner.is_exhaustive(),
            command: self.subject.command,
        }
    }
}
