//! Oracles from closures, and a teacher from two oracles.

use boolcore::{Formula, Point};

use crate::{Answer, EquivalenceOracle, MembershipOracle, Result};

/// A membership oracle from a closure that returns `bool`, or `Option<bool>` where it may not know.
pub fn from_fn<A: Into<Answer>>(answer: impl FnMut(&Point) -> A) -> impl MembershipOracle {
    FromFn(answer)
}

struct FromFn<F>(F);

impl<A: Into<Answer>, F: FnMut(&Point) -> A> MembershipOracle for FromFn<F> {
    fn membership(&mut self, point: &Point) -> Result<Answer> {
        Ok(self.0(point).into())
    }
}

/// A teacher made of one oracle of each kind.
pub struct Paired<M, E> {
    /// Answers the membership queries.
    pub membership: M,
    /// Answers the equivalence queries.
    pub equivalence: E,
}

impl<M: MembershipOracle, E> MembershipOracle for Paired<M, E> {
    fn membership(&mut self, point: &Point) -> Result<Answer> {
        self.membership.membership(point)
    }
}

impl<M, E: EquivalenceOracle> EquivalenceOracle for Paired<M, E> {
    fn equivalence(&mut self, hypothesis: &Formula) -> Result<Option<Point>> {
        self.equivalence.equivalence(hypothesis)
    }
}
