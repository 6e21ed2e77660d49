//! Learns each output of a box, and certifies them on one sample.

use boolcore::{Formula, Point};
use oracles::blackbox::{Certifier, Inference, Obstacle, Output, Sample, Settings, Test, draw};
use oracles::{Answer, Control, Error, MembershipOracle, Result, Status, StopReason, stream};

use crate::asker::Asker;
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
    Ok(matches!(run.tasks[0].stage, Stage::Certified(_)))
}

enum Stage {
    Learning,
    Sampling(Sample),
    Certified(Test),
    /// Its repairs go round in a circle.
    Stuck,
    Blocked(Obstacle),
}

/// The work on one output.
struct Task {
    state: State,
    certifier: Certifier,
    stage: Stage,
}

struct Run<'a> {
    settings: &'a Settings,
    asker: Asker<'a>,
    tasks: Vec<Task>,
    /// The points that the samples have taken.
    draws: u64,
}

impl<'a> Run<'a> {
    fn new(settings: &'a Settings, asker: Asker<'a>) -> Self {
        Self { settings, asker, tasks: Vec::new(), draws: 0 }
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
            Task { state, certifier, stage: Stage::Learning }
        }));
        self.asker.ask_unsure(examples, 0, 1).map(drop)
    }

    fn run(&mut self) -> Result<StopReason> {
        self.begin()?;
        for keeps_reserve in [true, false] {
            while self.tasks.iter().any(Task::is_learning) {
                let is_cut_short = match self.learn(keeps_reserve) {
                    Err(Error::BudgetSpent)
                        if self.asker.max_queries < self.settings.max_queries =>
                    {
                        true
                    }
                    result => result.map(|()| false)?,
                };
                self.asker.max_queries = self.settings.max_queries;
                self.certify()?;
                if is_cut_short {
                    break;
                }
            }
        }
        let reason = |task: &Task| match task.stage {
            Stage::Stuck => Some(StopReason::GaveUp),
            Stage::Blocked(obstacle) => Some(obstacle.stop_reason()),
            _ => None,
        };
        Ok(self.tasks.iter().find_map(reason).unwrap_or(StopReason::Done))
    }

    /// The last queries, which are kept for a certificate of whatever has been learned by then.
    fn reserve(&self) -> u64 {
        let learning = self.tasks.iter().filter(|task| task.is_learning());
        let sample = learning.filter_map(|task| task.certifier.smallest_sample()).max();
        let cost =
            sample.unwrap_or(0).saturating_mul(if self.asker.log.is_steady() { 1 } else { 2 });
        if cost <= self.settings.max_queries { cost } else { 0 }
    }

    /// The outputs take turns of growing length, so that a hard one does not starve the others.
    fn learn(&mut self, keeps_reserve: bool) -> Result<()> {
        let mut turn = TUNING.first_turn;
        loop {
            let reserve = if keeps_reserve { self.reserve() } else { 0 };
            self.asker.max_queries = self.settings.max_queries - reserve;
            let (before, mut are_settled) = (self.asker.log.queries, true);
            for task in self.tasks.iter_mut().filter(|task| task.is_learning()) {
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
            if task.is_learning() {
                let size = task.certifier.smallest_sample().unwrap_or(1);
                let risk = TUNING.verdict_risk.min(TUNING.sample_risk / size as f64);
                let lead = self.asker.lead(output, risk);
                task.stage = Stage::Sampling(task.certifier.begin(lead, self.draws));
            }
        }
        let first_draw = self.draws;
        loop {
            let left = self.asker.max_queries.saturating_sub(self.asker.log.queries);
            let missing = self.tasks.iter_mut().filter_map(|task| task.review(left)).max();
            let Some(missing) = missing else { return Ok(()) };
            let count = TUNING.batch_after(self.draws - first_draw).min(missing);
            let numbers = self.draws..self.draws + count;
            let points = Vec::from_iter(numbers.map(|number| draw(self.settings, number)));
            self.draws += count;
            for (point, reply) in points.iter().zip(self.asker.ask(&points)?) {
                for (output, task) in self.tasks.iter_mut().enumerate() {
                    task.test(&mut self.asker, output, point, reply[output])?;
                }
            }
        }
    }

    fn finish(self, stop: StopReason) -> Inference {
        let log = &*self.asker.log;
        let mut outputs = Vec::from_iter(self.tasks.iter().map(|task| task.report(log)));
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
    fn is_learning(&self) -> bool {
        matches!(self.stage, Stage::Learning)
    }

    /// The points that must still pass. A sample that the queries `left` cannot finish is ended.
    fn review(&mut self, left: u64) -> Option<u64> {
        let Stage::Sampling(sample) = &self.stage else { return None };
        self.stage = match sample.missing() {
            // With no query left, the next one reports that the budget is spent.
            Ok(missing) if missing <= left || left == 0 => return Some(missing),
            Ok(missing) => Stage::Blocked(Obstacle::NeedsQueries(missing)),
            Err(obstacle) => Stage::Blocked(obstacle),
        };
        None
    }

    /// Moves on by one point of the sample, given the box's `first` answer there.
    fn test(
        &mut self,
        asker: &mut Asker,
        output: usize,
        point: &Point,
        first: Answer,
    ) -> Result<()> {
        let Stage::Sampling(sample) = &mut self.stage else { return Ok(()) };
        let ask_again = || Ok(asker.ask(std::slice::from_ref(point))?[0][output]);
        if !sample.fails(point, self.state.hypothesis.eval(point), first, ask_again)? {
            if sample.missing() == Ok(0) {
                self.stage = Stage::Certified(sample.test());
            }
        } else if Learner::new(&mut self.state, asker).is_lie(point)? {
            sample.excuse(point);
        } else {
            self.stage = if self.state.is_stuck() { Stage::Stuck } else { Stage::Learning };
        }
        Ok(())
    }

    fn report(&self, log: &Log) -> Output {
        let mut output = self.state.report(log);
        match &self.stage {
            Stage::Certified(test) => {
                (output.status, output.test) = (Status::Certified, Some(test.clone()));
            }
            Stage::Blocked(obstacle) => output.obstacle = Some(*obstacle),
            _ => {}
        }
        output
    }
}
