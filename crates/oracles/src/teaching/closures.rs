//! Oracles from closures, and a teacher from two oracles.

use boolcore::{Formula, Point};

use crate::{Answer, EquivalenceOracle, Error, MembershipOracle, Result, Status};

/// Any error, such as a Python exception.
type AnyError = Box<dyn std::error::Error + Send + Sync>;

/// A membership oracle from a closure that returns `bool`, or `Option<bool>` where it may not know.
pub fn from_fn<A: Into<Answer>>(mut answer: impl FnMut(&Point) -> A) -> impl MembershipOracle {
    FromFn(move |point: &Point| Ok(answer(point).into()))
}

/// As [`from_fn`], for a closure that can fail. Its error comes back as [`Error::Caller`].
pub fn try_from_fn<A: Into<Answer>, E: Into<AnyError>>(
    mut answer: impl FnMut(&Point) -> Result<A, E>,
) -> impl MembershipOracle {
    FromFn(move |point: &Point| answer(point).map(A::into).map_err(Error::caller))
}

/// As [`try_from_fn`], for a closure that answers many points at once, in their order.
pub fn try_from_batch_fn<A: Into<Answer>, E: Into<AnyError>>(
    mut answers: impl FnMut(&[Point]) -> Result<Vec<A>, E>,
) -> impl MembershipOracle {
    FromBatchFn(move |points: &[Point]| {
        let answers = answers(points).map_err(Error::caller)?;
        if answers.len() != points.len() {
            let (given, asked) = (answers.len(), points.len());
            return Err(Error::Oracle(format!(
                "the oracle gave {given} answers for {asked} points"
            )));
        }
        Ok(answers.into_iter().map(A::into).collect())
    })
}

/// As [`try_from_fn`], for a black box: the closure gives a value for each of its outputs.
pub fn try_from_outputs_fn<A: Into<Answer>, E: Into<AnyError>>(
    mut outputs: impl FnMut(&Point) -> Result<Vec<A>, E>,
) -> impl MembershipOracle<Vec<Answer>> {
    FromFn(move |point: &Point| {
        Ok(outputs(point).map_err(Error::caller)?.into_iter().map(A::into).collect())
    })
}

struct FromFn<F>(F);

impl<A, F: FnMut(&Point) -> Result<A>> MembershipOracle<A> for FromFn<F> {
    fn membership(&mut self, point: &Point) -> Result<A> {
        self.0(point)
    }
}

struct FromBatchFn<F>(F);

impl<F: FnMut(&[Point]) -> Result<Vec<Answer>>> MembershipOracle for FromBatchFn<F> {
    fn membership(&mut self, point: &Point) -> Result<Answer> {
        Ok(self.0(std::slice::from_ref(point))?[0])
    }

    fn membership_batch(&mut self, points: &[Point], answers: &mut Vec<Answer>) -> Result<()> {
        self.0(points).map(|new| answers.extend(new))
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

    fn membership_batch(&mut self, points: &[Point], answers: &mut Vec<Answer>) -> Result<()> {
        self.membership.membership_batch(points, answers)
    }
}

impl<M, E: EquivalenceOracle> EquivalenceOracle for Paired<M, E> {
    fn equivalence(&mut self, hypothesis: &Formula) -> Result<Option<Point>> {
        self.equivalence.equivalence(hypothesis)
    }

    fn status_of_yes(&self) -> Status {
        self.equivalence.status_of_yes()
    }
}
