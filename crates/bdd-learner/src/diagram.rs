//! The learner as its users see it.

use oracles::blackbox::{Inference, Settings};
use oracles::{
    Answer, BoxLearner, Control, Error, ExactLearner, ExactProblem, MembershipOracle, Outcome,
    Result, Rng, Teacher,
};
use serde::Deserialize;

use crate::tuning::TUNING;
use crate::{exact, infer};

/// Learns any function as a decision diagram whose order it chooses, and returns it as a tree of
/// blocks.
///
/// On a black box it notices noise by itself, and takes a bound on the lies. With a teacher it
/// needs no bound, and proposes formulas with definitions.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct DiagramLearner {}

impl DiagramLearner {
    /// The most variables. Every point that is asked about stays in memory.
    pub const MAX_VARS: usize = 100_000;
}

fn require_few(vars: usize) -> Result<()> {
    let most = DiagramLearner::MAX_VARS;
    let complaint = || format!("the diagram learner takes at most {most} variables, not {vars}");
    if vars <= most { Ok(()) } else { Err(Error::Invalid(complaint())) }
}

impl ExactLearner for DiagramLearner {
    fn check(&self, problem: &ExactProblem) -> Result<()> {
        require_few(problem.vars())
    }

    fn learn(
        &self,
        problem: &ExactProblem,
        teacher: &mut dyn Teacher,
        rng: &mut Rng,
    ) -> Result<Outcome> {
        require_few(problem.vars())?;
        exact::learn(problem, teacher, rng, TUNING.turn_before_fallback)
    }

    fn box_learner(&self) -> Option<&dyn BoxLearner> {
        Some(self)
    }
}

impl BoxLearner for DiagramLearner {
    fn check(&self, settings: &Settings) -> Result<()> {
        require_few(settings.vars)
    }

    fn infer(
        &self,
        settings: &Settings,
        oracle: &mut dyn MembershipOracle<Vec<Answer>>,
        control: &Control,
    ) -> Result<Inference> {
        require_few(settings.vars)?;
        infer::infer(settings, oracle, control)
    }
}
