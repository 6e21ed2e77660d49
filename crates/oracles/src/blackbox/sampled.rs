//! Any exact learner on a black box, one output after another.

use boolcore::{Formula, Point};

use super::voted::Voted;
use crate::decorators::{Cached, Cancellable, SampledEquivalence};
use crate::inference::{Inference, Output, Settings};
use crate::queries::batch_of_one;
use crate::supervise::FailedRun;
use crate::teaching::Counted;
use crate::{
    Answer, BoxLearner, Control, ExactLearner, ExactProblem, MembershipOracle, Outcome, Result,
    Rng, StopReason, stream, supervise,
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
        (output, outputs): (usize, usize),
        replies: Replies,
        control: &Control,
    ) -> Result<(Output, StopReason)> {
        let mut oracle = OneOutput { replies, output, has_shown: [false; 2] };
        let sampled = sampling(Cancellable::new(&mut oracle, control), settings, outputs)?;
        // The box's own budget does not end a learner that lives on the cache.
        let mut teacher = Counted::new(sampled, settings.max_queries);
        let mut rng = stream(settings.seed, &["infer", "learner"]);
        let outcome = match supervise(self.0, &problem(settings)?, &mut teacher, &mut rng) {
            Ok(outcome) => outcome,
            Err(FailedRun { error, best }) => Outcome::stopped(
                best.unwrap_or(Formula::Constant(false)),
                error.into_stop_reason()?,
            ),
        };
        let mut found = Output::new(outcome.formula, outcome.status);
        let [has_false, has_true] = oracle.has_shown;
        found.only_value = (has_false != has_true).then_some(has_true);
        Ok((found, outcome.stop))
    }
}

impl BoxLearner for Sampled<'_> {
    fn check(&self, settings: &Settings) -> Result<()> {
        self.0.check(&problem(settings)?)?;
        sampling((), settings, 1).map(drop)
    }

    fn infer(&self, settings: &Settings, oracle: Replies, control: &Control) -> Result<Inference> {
        let mut rng = stream(settings.seed, &["infer", "noise"]);
        let (outputs, lead) = outputs_and_lead(oracle, settings.vars, &mut rng)?;
        let mut shared = Cached::new(Voted::new(oracle, lead));
        let mut inference = Inference::new(Vec::new(), StopReason::Done);
        for output in 0..outputs {
            let (found, stop) = self.learn(settings, (output, outputs), &mut shared, control)?;
            inference.outputs.push(found);
            if stop != StopReason::Done {
                inference.stop = stop;
            }
        }
        inference.noise_rate = shared.inner().noise_rate();
        Ok(inference)
    }
}

fn problem(settings: &Settings) -> Result<ExactProblem> {
    Ok(ExactProblem::new(settings.vars)?.with_lie_bound(settings.lie_bound))
}

/// Every output is tested on the same points, which the cache then has. Each learner sees only its
/// own output, so the points are fresh to it.
fn sampling<T>(oracle: T, settings: &Settings, outputs: usize) -> Result<SampledEquivalence<T>> {
    let Settings { vars, epsilon, delta, lie_bound, seed, .. } = *settings;
    let rng = stream(seed, &["infer", "sample"]);
    let sampled = SampledEquivalence::new(oracle, vars, epsilon, delta / outputs as f64, rng)?;
    sampled.starting_from(settings.examples.clone()).through_lies(lie_bound)
}

/// The number of outputs, and the lead that a vote needs on the noisiest of them.
fn outputs_and_lead(oracle: Replies, vars: usize, rng: &mut Rng) -> Result<(usize, u64)> {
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
    let seen = (0..outputs).map(disagreements).max().unwrap_or(0) as f64;
    if seen == 0.0 {
        return Ok((outputs, 1));
    }
    // Two answers differ with the chance 2p(1 - p). The count is raised by two standard errors.
    let share = ((seen + 2.0 * seen.sqrt() + 1.0) / REPEATS as f64).min(MOST_DISAGREEMENT);
    let rate = (1.0 - (1.0 - 2.0 * share).sqrt()) / 2.0;
    Ok((outputs, (WRONG_VOTE.ln() / (rate / (1.0 - rate)).ln()).ceil() as u64))
}

struct OneOutput<'a> {
    replies: Replies<'a>,
    output: usize,
    /// Whether it has been false, and true.
    has_shown: [bool; 2],
}

impl MembershipOracle for OneOutput<'_> {
    fn membership(&mut self, point: &Point) -> Result<Answer> {
        batch_of_one(self, point)
    }

    fn membership_batch(&mut self, points: &[Point], answers: &mut Vec<Answer>) -> Result<()> {
        let mut replies = Vec::new();
        let result = self.replies.membership_batch(points, &mut replies);
        for answer in replies.iter().map(|reply| reply[self.output]) {
            answer.value().into_iter().for_each(|value| self.has_shown[usize::from(value)] = true);
            answers.push(answer);
        }
        result
    }
}
