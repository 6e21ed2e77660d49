//! Learns each output of a box, and certifies them on one sample.

use boolcore::{Formula, Point};
use oracles::blackbox::{Inference, Output, Settings};
use oracles::{Answer, Control, Error, MembershipOracle, Result, Rng, Status, StopReason, stream};
use rustc_hash::FxHashSet;

use crate::asker::Asker;
use crate::certificate::{Certifier, passes};
use crate::learner::{Learner, Mode, State};
use crate::log::Log;
use crate::tuning::TUNING;

pub(crate) fn infer(
    settings: &Settings,
    oracle: &mut dyn MembershipOracle<Vec<Answer>>,
    control: &Control,
) -> Result<Inference> {
    let mut log = Log::default();
    let mut run = Run::new(settings, Asker::new(oracle, &mut log, control, settings.max_queries));
    let stop = run.run().or_else(Error::into_stop_reason)?;
    Ok(run.finish(stop))
}

/// Whether "always 0" is certified for a box of one output, with no learning before it. The box
/// is first asked `repeats` times about one point, which shows its noise.
pub(crate) fn certifies_zero(
    settings: &Settings,
    oracle: impl MembershipOracle,
    repeats: usize,
) -> Result<bool> {
    let (mut log, control) = (Log::default(), Control::default());
    let mut run = Run::new(settings, Asker::new(oracle, &mut log, &control, settings.max_queries));
    run.begin()?;
    run.asker.ask(&vec![Point::zeros(settings.vars); repeats])?;
    run.certify()?;
    Ok(run.tasks[0].stage == Stage::Certified)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Learning,
    /// It is in the present sample: so many points have passed, and so many must.
    Sampling {
        lead: u32,
        passed: u64,
        failed: usize,
        needed: u64,
    },
    Certified,
    /// No certificate is to be had.
    Abandoned(StopReason),
}

/// The work on one output.
struct Task {
    state: State,
    certifier: Certifier,
    stage: Stage,
    /// The points of the present sample that are taken for lies.
    failed_at: FxHashSet<u128>,
}

struct Run<'a> {
    settings: &'a Settings,
    asker: Asker<'a>,
    tasks: Vec<Task>,
    /// The learners never see these coins.
    sample: Rng,
}

impl<'a> Run<'a> {
    fn new(settings: &'a Settings, asker: Asker<'a>) -> Self {
        let sample = stream(settings.seed, &["infer", "certificate"]);
        Self { settings, asker, tasks: Vec::new(), sample }
    }

    /// Makes a task for each output of the first reply, and asks about the examples.
    fn begin(&mut self) -> Result<()> {
        let Settings { vars, lie_bound, seed, ref examples, .. } = *self.settings;
        self.asker.ask(&[Point::zeros(vars)])?;
        let outputs = self.asker.log.sheets.len();
        self.tasks.extend((0..outputs).map(|output| {
            let rng = stream(seed, &["infer", &output.to_string()]);
            let state = State::new(Mode::Alone, output, vars, lie_bound, examples, rng);
            let certifier = Certifier::new(self.settings, outputs);
            Task { state, certifier, stage: Stage::Learning, failed_at: FxHashSet::default() }
        }));
        self.asker.ask_unsure(examples, 0, 1).map(drop)
    }

    fn run(&mut self) -> Result<StopReason> {
        self.begin()?;
        let max_queries = self.settings.max_queries;
        // The last queries are kept for a certificate of whatever has been learned by then.
        let sample = self.tasks[0].certifier.sample_size(1, 0, max_queries).unwrap_or(0);
        let reserve = sample.saturating_mul(2).min(max_queries / 2);
        for limit in [max_queries - reserve, max_queries] {
            while self.tasks.iter().any(|task| task.stage == Stage::Learning) {
                self.asker.max_queries = limit;
                let is_cut_short = match self.learn() {
                    Err(Error::BudgetSpent) if limit < max_queries => true,
                    result => result.map(|()| false)?,
                };
                self.asker.max_queries = max_queries;
                self.certify()?;
                if is_cut_short {
                    break;
                }
            }
        }
        let reason =
            |task: &Task| if let Stage::Abandoned(why) = task.stage { Some(why) } else { None };
        Ok(self.tasks.iter().find_map(reason).unwrap_or(StopReason::Done))
    }

    /// The outputs take turns of growing length, so that a hard one does not starve the others.
    fn learn(&mut self) -> Result<()> {
        let mut turn = TUNING.first_turn;
        loop {
            let (before, mut are_settled) = (self.asker.log.queries, true);
            for task in self.tasks.iter_mut().filter(|task| task.stage == Stage::Learning) {
                are_settled &= Learner::new(&mut task.state, &mut self.asker).improve(turn)?;
            }
            // One output's queries may have shown an error of another.
            if are_settled && self.asker.log.queries == before {
                return Ok(());
            }
            turn = turn.saturating_add(turn / 2);
        }
    }

    /// Tests the outputs that are still open, all on the same uniform points.
    fn certify(&mut self) -> Result<()> {
        for (output, task) in self.tasks.iter_mut().enumerate() {
            if task.stage == Stage::Learning {
                let lead = self.asker.lead(output, TUNING.verdict_risk);
                task.failed_at.clear();
                task.attempt(&self.asker, lead, 0, 0);
            }
        }
        let mut drawn = 0;
        while let Some(missing) = self.tasks.iter().filter_map(Task::missing).max() {
            let count = TUNING.batch_after(drawn).min(missing);
            let draw = |_| Point::random(self.settings.vars, &mut self.sample);
            let points = Vec::from_iter((0..count).map(draw));
            drawn += count;
            let replies = self.asker.ask(&points)?;
            for (point, reply) in points.iter().zip(replies) {
                for (output, first) in reply.into_iter().enumerate() {
                    self.take_sample(output, point, first, drawn)?;
                }
            }
        }
        Ok(())
    }

    /// Moves `output` on by one point of the sample, given the box's `first` answer there.
    fn take_sample(
        &mut self,
        output: usize,
        point: &Point,
        first: Answer,
        drawn: u64,
    ) -> Result<()> {
        let (task, asker) = (&mut self.tasks[output], &mut self.asker);
        let Stage::Sampling { lead, passed, failed, needed } = task.stage else { return Ok(()) };
        let Some(first) = first.value() else {
            if drawn / TUNING.max_unanswered_per_point > needed {
                task.stage = Stage::Abandoned(StopReason::GaveUp);
            }
            return Ok(());
        };
        let guess = task.state.hypothesis.eval(point);
        let agrees_again = || {
            let answer = asker.ask(std::slice::from_ref(point))?[0][output];
            Ok(answer.value().map(|value| value == guess))
        };
        if passes(first == guess, lead, agrees_again)? {
            task.stage = match passed + 1 {
                passed if passed >= needed => Stage::Certified,
                passed => Stage::Sampling { lead, passed, failed, needed },
            };
        } else if !Learner::new(&mut task.state, asker).is_lie(point)? {
            let is_stuck = task.state.is_stuck();
            task.stage =
                if is_stuck { Stage::Abandoned(StopReason::GaveUp) } else { Stage::Learning };
        } else if task.failed_at.insert(point.fingerprint()) {
            task.attempt(asker, lead, passed, failed + 1);
        }
        Ok(())
    }

    fn finish(self, stop: StopReason) -> Inference {
        let log = &*self.asker.log;
        let mut outputs = Vec::from_iter(self.tasks.iter().map(|task| {
            let is_certified = task.stage == Stage::Certified;
            task.state
                .report(log, if is_certified { Status::Certified } else { Status::Incomplete })
        }));
        if outputs.is_empty() {
            outputs.push(Output::new(Formula::Constant(false), Status::Incomplete));
        }
        let noise = log.sheets.iter().fold(0.0, |sum, sheet| sum + sheet.noise_rate());
        let mut inference = Inference::new(outputs, stop);
        inference.noise_rate = noise / inference.outputs.len() as f64;
        inference
    }
}

impl Task {
    /// The points that must still pass, if it is being sampled.
    fn missing(&self) -> Option<u64> {
        match self.stage {
            Stage::Sampling { passed, needed, .. } => Some(needed.saturating_sub(passed).max(1)),
            _ => None,
        }
    }

    /// Begins an attempt at a certificate, on a sample that may have begun already.
    fn attempt(&mut self, asker: &Asker, lead: u32, passed: u64, failed: usize) {
        self.certifier.begin_attempt();
        let most = passed + asker.max_queries.saturating_sub(asker.log.queries);
        self.stage = match self.certifier.sample_size(lead, failed, most) {
            Some(needed) => Stage::Sampling { lead, passed, failed, needed },
            None if self.certifier.is_hopeless(lead) => Stage::Abandoned(StopReason::GaveUp),
            None => Stage::Abandoned(StopReason::Budget),
        };
    }
}
