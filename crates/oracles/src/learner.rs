//! The two kinds of learner.

use boolcore::KTerm;

use crate::{ExactProblem, ExampleOracle, Outcome, PacProblem, Result, Rng, Teacher};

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
