//! Membership and equivalence oracles (Angluin, section 2).

use std::fmt;

use boolcore::{Formula, Point};

use crate::{Error, Result, Status};

/// What a membership oracle says about a point. It is written `0`, `1` or `?`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Answer {
    /// The target is said to be false there.
    False,
    /// The target is said to be true there.
    True,
    /// The oracle does not say. This counts as one of its lies.
    DontKnow,
}

impl Answer {
    /// The value that was given, if one was.
    #[inline]
    pub fn value(self) -> Option<bool> {
        (self != Self::DontKnow).then_some(self == Self::True)
    }
}

impl From<bool> for Answer {
    #[inline]
    fn from(value: bool) -> Self {
        if value { Self::True } else { Self::False }
    }
}

impl From<Option<bool>> for Answer {
    fn from(value: Option<bool>) -> Self {
        value.map_or(Self::DontKnow, Self::from)
    }
}

/// The reply of a box with one output.
impl From<Answer> for Vec<Answer> {
    fn from(answer: Answer) -> Self {
        vec![answer]
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.value().map_or("?", |value| if value { "1" } else { "0" }))
    }
}

/// Tells the target's value at a point, and may be wrong on a few.
///
/// A black box with more to say than one bit, such as several outputs, names its own type `A` of
/// answer, and still takes the [decorators](crate::decorators).
pub trait MembershipOracle<A = Answer> {
    /// Asks one membership query.
    fn membership(&mut self, point: &Point) -> Result<A>;

    /// Asks about each point, and appends the answers to `answers` in the same order. After an
    /// error, those to the first few points may be there, so that no costly answer is lost.
    ///
    /// An oracle overrides this if it can answer many points at once.
    fn membership_batch(&mut self, points: &[Point], answers: &mut Vec<A>) -> Result<()> {
        points
            .iter()
            .try_for_each(|point| self.membership(point).map(|answer| answers.push(answer)))
    }
}

/// One query to an oracle whose own method is the batch.
pub(crate) fn batch_of_one<A>(oracle: &mut impl MembershipOracle<A>, point: &Point) -> Result<A> {
    let mut answers = Vec::with_capacity(1);
    oracle.membership_batch(std::slice::from_ref(point), &mut answers)?;
    answers.pop().ok_or_else(|| Error::Oracle("the oracle gave no answer".into()))
}

/// Tells whether a formula is the target. Its counterexamples are never wrong.
pub trait EquivalenceOracle {
    /// Asks one equivalence query. `None` is "yes"; a point is one where `hypothesis` is wrong.
    fn equivalence(&mut self, hypothesis: &Formula) -> Result<Option<Point>>;

    /// The status of a formula that gets a "yes": [exact](Status::Exact), unless the oracle only
    /// samples. A wrapper must pass this on.
    fn status_of_yes(&self) -> Status {
        Status::Exact
    }
}

/// Answers both kinds of query about one target.
pub trait Teacher: MembershipOracle + EquivalenceOracle {}

impl<T: MembershipOracle + EquivalenceOracle + ?Sized> Teacher for T {}

impl<A, T: MembershipOracle<A> + ?Sized> MembershipOracle<A> for &mut T {
    fn membership(&mut self, point: &Point) -> Result<A> {
        (**self).membership(point)
    }

    fn membership_batch(&mut self, points: &[Point], answers: &mut Vec<A>) -> Result<()> {
        (**self).membership_batch(points, answers)
    }
}

impl<T: EquivalenceOracle + ?Sized> EquivalenceOracle for &mut T {
    fn equivalence(&mut self, hypothesis: &Formula) -> Result<Option<Point>> {
        (**self).equivalence(hypothesis)
    }

    fn status_of_yes(&self) -> Status {
        (**self).status_of_yes()
    }
}
