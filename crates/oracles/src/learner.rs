//! The kinds of learner.

use boolcore::KTerm;

use crate::inference::{Inference, Settings};
use crate::{
    Answer, Control, ExactProblem, ExampleOracle, MembershipOracle, Outcome, PacProblem, Result,
    Rng, Teacher,
};

/// Learns a target exactly from a teacher.
pub trait ExactLearner: Send + Sync {
    /// Refuses a problem that [`learn`](Self::learn) would refuse, without asking anything.
    fn check(&self, _problem: &ExactProblem) -> Result<()> {
        Ok(())
    }

    /// Returns the formula that the teacher accepted, with the status that its
    /// ["yes" proves](crate::EquivalenceOracle::status_of_yes), or the best so far as
    /// [incomplete](crate::Status::Incomplete) when the teacher's budget ends.
    fn learn(
        &self,
        problem: &ExactProblem,
        teacher: &mut dyn Teacher,
        rng: &mut Rng,
    ) -> Result<Outcome>;

    /// Its own method for a black box, if it has one. Without one, its equivalence queries are
    /// answered by sampling.
    fn box_learner(&self) -> Option<&dyn BoxLearner> {
        None
    }
}

/// Learns every output of a black box from membership queries alone.
pub trait BoxLearner {
    /// Refuses settings that [`infer`](Self::infer) would refuse, without asking anything.
    fn check(&self, _settings: &Settings) -> Result<()> {
        Ok(())
    }

    /// Returns a [certified](crate::Status::Certified) formula for each output, or the best so far
    /// when the oracle's budget ends. The settings have been checked, and all replies are equally
    /// long. A point that is asked about again reaches the box again.
    fn infer(
        &self,
        settings: &Settings,
        oracle: &mut dyn MembershipOracle<Vec<Answer>>,
        control: &Control,
    ) -> Result<Inference>;
}

/// Learns a function of k terms approximately, from POS and NEG.
pub trait PacLearner: Send + Sync {
    /// Refuses a problem that [`learn`](Self::learn) would refuse, without drawing anything.
    fn check(&self, _problem: &PacProblem) -> Result<()> {
        Ok(())
    }

    /// Returns a [certified](crate::Status::Certified) function of at most k terms, or the best so far
    /// as [incomplete](crate::Status::Incomplete) when a budget ends.
    fn learn(
        &self,
        problem: &PacProblem,
        examples: &mut dyn ExampleOracle,
        rng: &mut Rng,
    ) -> Result<Outcome<KTerm>>;
}
