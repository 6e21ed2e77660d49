//! Any exact learner on a black box, one output after another.

use boolcore::{Formula, Point};

use super::certificate::Certifier;
use super::draws::{Draws, Verdict};
use super::voted::{Voted, vote_lead};
use crate::decorators::{Cached, Cancellable};
use crate::inference::{Inference, Obstacle, Output, Settings, Test};
use crate::problem::require_within;
use crate::supervise::FailedRun;
use crate::teaching::Counted;
use crate::{
    Answer, BoxLearner, Control, EquivalenceOracle, Error, ExactLearner, ExactProblem,
    MembershipOracle, Outcome, Result, Rng, Status, StopReason, stream, supervise,
};

/// So many points are asked about twice at the start, to find noise.
const REPEATS: usize = 64;
/// The chance allowed that noise wins a vote. A learner takes a counterexample for the truth.
const WRONG_VOTE: f64 = 1e-5;
/// Two answers of a coin differ half the time, and no lead would be enough for that.
const MOST_DISAGREEMENT: f64 = 0.45;

type Replies<'a> = &'a mut dyn MembershipOracle<Vec<Answer>>;

/// An exact learner whose equivalence queries are answered by sampling.
pub(super) struct Sampled<'a>(pub(super) &'a dyn ExactLearner);

impl Sampled<'_> {
    fn learn(
        &self,
        settings: &Settings,
        mut oracle: OneOutput,
        control: &Control,
    ) -> Result<(Output, StopReason)> {
        loop {
            // The box's own budget does not end a learner that lives on the cache.
            let mut teacher =
                Counted::new(Cancellable::new(&mut oracle, control), settings.max_queries);
            let mut rng = stream(settings.seed, &["infer", "learner"]);
            let outcome = match supervise(self.0, &problem(settings)?, &mut teacher, &mut rng) {
                Ok(outcome) => outcome,
                Err(FailedRun { error, best }) => Outcome::stopped(
                    best.unwrap_or(Formula::Constant(false)),
                    error.into_stop_reason()?,
                ),
            };
            if !std::mem::take(&mut oracle.is_contradicted) {
                return Ok(oracle.result(outcome));
            }
            oracle.start_again();
        }
    }
}

impl BoxLearner for Sampled<'_> {
    fn check(&self, settings: &Settings) -> Result<()> {
        self.0.check(&problem(settings)?)?;
        let Settings { vars, epsilon, lie_bound, .. } = settings;
        Certifier::new(settings, 1).smallest_sample().map(drop).ok_or_else(|| {
            Error::Invalid(format!(
                "with {vars} variables, sampling cannot tell a lie bound of {lie_bound} from an \
                 error of {epsilon}; lower the bound or raise epsilon"
            ))
        })
    }

    fn infer(&self, settings: &Settings, oracle: Replies, control: &Control) -> Result<Inference> {
        let mut rng = stream(settings.seed, &["infer", "noise"]);
        let (outputs, lead) = outputs_and_lead(oracle, settings.vars, &mut rng)?;
        let mut shared = Shared {
            steady: Cached::new(Voted::new(&mut *oracle, lead)),
            draws: Draws::new(settings),
        };
        let mut inference = Inference::new(Vec::new(), StopReason::Done);
        for output in 0..outputs {
            let oracle = OneOutput {
                shared: &mut shared,
                settings,
                output,
                certifier: Certifier::new(settings, outputs),
                next_draw: 0,
                is_contradicted: false,
                accepted: None,
                obstacle: None,
            };
            let (found, stop) = self.learn(settings, oracle, control)?;
            inference.outputs.push(found);
            if stop != StopReason::Done {
                inference.stop = stop;
            }
        }
        inference.noise_rate = shared.steady.inner().noise_rate();
        Ok(inference)
    }
}

fn problem(settings: &Settings) -> Result<ExactProblem> {
    Ok(ExactProblem::new(settings.vars)?.with_lie_bound(settings.lie_bound))
}

/// The number of outputs, and the lead that a vote needs on the noisiest of them.
fn outputs_and_lead(oracle: Replies, vars: usize, rng: &mut Rng) -> Result<(usize, u32)> {
    let points = Vec::from_iter((0..REPEATS).map(|_| Point::random(vars, rng)));
    let mut replies = Vec::new();
    oracle.membership_batch(&[&points[..], &points[..]].concat(), &mut replies)?;
    let (first, second) = replies.split_at(REPEATS);
    let disagreements = |output: usize| {
        let pairs = first.iter().zip(second);
        let pairs = pairs.filter_map(|(a, b)| a[output].value().zip(b[output].value()));
        pairs.filter(|(a, b)| a != b).count()
    };
    let outputs = first[0].len();
    Ok((outputs, lead_after((0..outputs).map(disagreements).max().unwrap_or(0))))
}

/// The lead that a vote needs, if so many of the repeated points got two different answers.
fn lead_after(disagreements: usize) -> u32 {
    if disagreements == 0 {
        return 1;
    }
    // Two answers differ with the chance 2p(1 - p). The count is raised by two standard errors.
    let seen = disagreements as f64;
    let share = ((seen + 2.0 * seen.sqrt() + 1.0) / REPEATS as f64).min(MOST_DISAGREEMENT);
    vote_lead((1.0 - (1.0 - 2.0 * share).sqrt()) / 2.0, WRONG_VOTE)
}

/// The answers that serve all outputs.
struct Shared<'a> {
    /// What the learners are told.
    steady: Cached<Voted<Replies<'a>>, Vec<Answer>>,
    /// From below the cache. A learner sees only its own output, so they are fresh to each.
    draws: Draws<'a>,
}

/// The teacher of one output.
struct OneOutput<'a, 'b> {
    shared: &'a mut Shared<'b>,
    settings: &'a Settings,
    output: usize,
    certifier: Certifier,
    next_draw: u64,
    /// A test has contradicted the cache, so the votes were too short for the noise.
    is_contradicted: bool,
    /// The last hypothesis that passed.
    accepted: Option<(Formula, Test)>,
    obstacle: Option<Obstacle>,
}

impl OneOutput<'_, '_> {
    /// Forgets all answers, and makes the votes longer.
    fn start_again(&mut self) {
        let voted = self.shared.steady.inner_mut();
        voted.set_lead(lead_after(1).max(voted.lead() + 1));
        self.shared.steady.clear();
        self.next_draw = self.shared.draws.unseen();
    }

    /// Certifies the learner's formula only if it is the function that passed.
    fn result(self, outcome: Outcome) -> (Output, StopReason) {
        let passed = self.accepted.filter(|(accepted, _)| {
            outcome.status != Status::Incomplete
                && accepted.difference(&outcome.formula, self.settings.vars).is_none()
        });
        let (status, stop) = match (&passed, outcome.stop) {
            (Some(_), stop) => (Status::Certified, stop),
            (None, StopReason::Done) => (Status::Incomplete, StopReason::GaveUp),
            (None, stop) => (Status::Incomplete, stop),
        };
        let mut found = Output::new(outcome.formula, status);
        (found.test, found.obstacle) = (passed.map(|(_, test)| test), self.obstacle);
        (found, stop)
    }

    fn wrong_example(&mut self, hypothesis: &Formula) -> Result<Option<Point>> {
        let (examples, mut labels) = (&self.settings.examples, Vec::new());
        self.membership_batch(examples, &mut labels)?;
        let is_wrong =
            |(point, label): &(&Point, Answer)| label.value() == Some(!hypothesis.eval(point));
        Ok(examples.iter().zip(labels).find(is_wrong).map(|(point, _)| point.clone()))
    }
}

impl MembershipOracle for OneOutput<'_, '_> {
    fn membership(&mut self, point: &Point) -> Result<Answer> {
        Ok(self.shared.steady.membership(point)?[self.output])
    }

    fn membership_batch(&mut self, points: &[Point], answers: &mut Vec<Answer>) -> Result<()> {
        let mut replies = Vec::new();
        let result = self.shared.steady.membership_batch(points, &mut replies);
        answers.extend(replies.iter().map(|reply| reply[self.output]));
        result
    }
}

impl EquivalenceOracle for OneOutput<'_, '_> {
    fn equivalence(&mut self, hypothesis: &Formula) -> Result<Option<Point>> {
        let Settings { vars, lie_bound, .. } = *self.settings;
        require_within(hypothesis, vars)?;
        if let Some(point) = self.wrong_example(hypothesis)? {
            return Ok(Some(point));
        }
        // A liar could have steered the hypothesis to fit the points that it has seen.
        let first_draw = if lie_bound > 0 { self.shared.draws.unseen() } else { self.next_draw };
        let mut sample = self.certifier.begin(self.shared.steady.inner().lead(), first_draw);
        loop {
            let Shared { steady, draws } = &mut *self.shared;
            let verdict =
                draws.test(&mut sample, hypothesis, self.output, steady.inner_mut().unvoted())?;
            self.next_draw = sample.test().draws.end;
            let point = match verdict {
                Verdict::FailsAt(point) => point,
                Verdict::Passed => {
                    self.accepted = Some((hypothesis.clone(), sample.test()));
                    return Ok(None);
                }
                Verdict::Blocked(obstacle) => {
                    self.obstacle = Some(obstacle);
                    return Err(Error::GaveUp);
                }
            };
            if self.membership(&point)? == hypothesis.eval(&point).into() {
                self.is_contradicted = true;
                return Err(Error::GaveUp);
            }
            if sample.excused() == lie_bound {
                return Ok(Some(point));
            }
            sample.excuse(&point);
        }
    }

    fn status_of_yes(&self) -> Status {
        Status::Certified
    }
}
