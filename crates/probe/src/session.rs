//! One probe from its first run to its report.

use oracles::{Control, Error, Result, Rng, StopReason, stream};

use crate::history::History;
use crate::inference::{Model, Purpose, Theory};
use crate::outcome::Outcome;
use crate::planning::{Planner, Request, Window};
use crate::queue::Queue;
use crate::recheck::{Finding, Recheck};
use crate::report::{Event, Findings, Report};
use crate::rule::{Assignment, Rule};
use crate::settings::{MAX_JOBS, Settings};
use crate::space::{Configuration, Region, Space};
use crate::tuning::Tuning;

/// When many runs arrive at once, the beliefs follow them in so many steps.
const CATCH_UP_STEPS: usize = 32;
/// The listeners are told if so many first runs all fail alike.
const FIRST_RUNS: usize = 10;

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
    queue: &mut dyn Queue,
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
    let (pending, guesses, announced) = Default::default();
    let mut session = Session {
        space,
        subject,
        settings,
        control,
        hints: &hints,
        history,
        planner,
        window: Window::new(settings.jobs, queue.is_concurrent(), &model.tuning),
        pending,
        guesses,
        announced,
        rng,
    };
    let stop = session.run(queue).or_else(Error::into_stop_reason)?;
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
    window: Window,
    /// The runs that were submitted and are not yet in the history, the oldest first.
    pending: Vec<Request>,
    /// Each guess, after the number of runs that it was made from.
    guesses: Vec<(usize, Theory)>,
    /// The causes that the listeners have been told of, with their reproducers.
    announced: Vec<(Rule, Assignment)>,
    rng: Rng,
}

impl Session<'_> {
    fn run(&mut self, queue: &mut dyn Queue) -> Result<StopReason> {
        self.digest();
        let mut recheck = Recheck::new(&self.planner.guess(), self.settings.steady);
        loop {
            self.control.check()?;
            let Finding::Due(rechecks) = recheck.examine(&self.planner.guess()) else {
                (self.subject.on_change)()?;
                self.control.report(&Event::ProgramChanged);
                self.history.forget_earlier();
                recheck = Recheck::default();
                self.restart();
                self.digest();
                continue;
            };
            // Rechecks are made even past the budget: without them a result could be stale.
            if !rechecks.is_empty() {
                self.recheck(rechecks, queue)?;
                continue;
            }
            self.announce();
            let made = self.history.entries.len() + self.pending.len();
            let left = self.settings.max_runs.saturating_sub(made);
            let is_hopeless = self.planner.is_hopeless();
            let mut batch = Vec::new();
            if !is_hopeless {
                let (window, stop) = (self.window, || self.control.should_stop());
                batch = self.planner.batch(&self.pending, window, left, stop, &mut self.rng);
            }
            let is_settled = batch.is_empty();
            batch.truncate(left);
            self.submit(batch, queue)?;
            if !self.pending.is_empty() {
                self.collect(self.window.stride.min(self.pending.len()), queue)?;
            } else if is_hopeless {
                return Ok(StopReason::GaveUp);
            } else if !is_settled {
                return Ok(StopReason::Budget);
            } else {
                let last_runs = recheck.last_runs(&self.planner.guess());
                if last_runs.is_empty() {
                    return Ok(StopReason::Done);
                }
                self.recheck(last_runs, queue)?;
            }
        }
    }

    /// Makes some of these runs. Nothing more is planned until they have ended.
    fn recheck(&mut self, mut runs: Vec<Request>, queue: &mut dyn Queue) -> Result<()> {
        runs.truncate(self.settings.jobs);
        self.submit(runs, queue)?;
        self.collect(self.pending.len(), queue)
    }

    fn submit(&mut self, runs: Vec<Request>, queue: &mut dyn Queue) -> Result<()> {
        runs.iter().try_for_each(|run| queue.submit(self.space.point(&run.assignment)))?;
        self.pending.extend(runs);
        Ok(())
    }

    /// Waits for the `count` oldest runs, and learns from them.
    fn collect(&mut self, count: usize, queue: &mut dyn Queue) -> Result<()> {
        let mut outcomes = Vec::new();
        let ending = queue.collect(count, &mut outcomes);
        for (Request { assignment, purpose }, outcome) in self.pending.drain(..count).zip(outcomes)
        {
            self.history.push(assignment, purpose, outcome);
        }
        let before = self.planner.evidence.len();
        self.digest();
        if (before + 1..=self.history.entries.len()).contains(&FIRST_RUNS)
            && let Some(event) = self.findings().all_failing()
        {
            self.control.report(&event);
        }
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
