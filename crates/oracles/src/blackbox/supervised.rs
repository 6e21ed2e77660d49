//! What stands between any learner and a black box.

use boolcore::Point;

use crate::decorators::Counts;
use crate::queries::batch_of_one;
use crate::{Answer, Control, Error, MembershipOracle, Result};

/// What passed between a learner and a box.
#[derive(Default)]
pub(super) struct Transcript {
    pub(super) queries: u64,
    /// Replies with a "don't know".
    pub(super) unanswered: u64,
    /// One for each answer of the first reply.
    pub(super) outputs: Vec<Shown>,
    /// Why the box was closed to the learner.
    pub(super) refusal: Option<Error>,
}

/// What the box has said about one output.
#[derive(Clone, Copy, Default)]
pub(super) struct Shown {
    /// Whether it has been false, and true.
    pub(super) values: [bool; 2],
    pub(super) unanswered: u64,
}

/// Counts the queries, checks the replies, and ends them at the budget. As under
/// [`supervise`](crate::supervise), any other end looks to the learner like a spent budget.
pub(super) struct Supervised<'a, A> {
    oracle: &'a mut dyn MembershipOracle<A>,
    budget: u64,
    control: &'a Control,
    transcript: Transcript,
}

impl<'a, A: Into<Vec<Answer>>> Supervised<'a, A> {
    pub(super) fn new(
        oracle: &'a mut dyn MembershipOracle<A>,
        budget: u64,
        control: &'a Control,
    ) -> Self {
        Self { oracle, budget, control, transcript: Transcript::default() }
    }

    pub(super) fn into_transcript(self) -> Transcript {
        self.transcript
    }

    fn ask(&mut self, points: &[Point], replies: &mut Vec<Vec<Answer>>) -> Result<()> {
        self.control.check()?;
        self.control.report(&Counts { membership: self.transcript.queries, equivalence: 0 });
        let allowed = (self.budget - self.transcript.queries).min(points.len() as u64) as usize;
        let mut new = Vec::with_capacity(allowed);
        let result = match allowed {
            0 => Ok(()),
            _ => self.oracle.membership_batch(&points[..allowed], &mut new),
        };
        self.transcript.queries += new.len().min(allowed) as u64;
        for reply in new {
            replies.push(self.checked(reply.into())?);
        }
        result?;
        if allowed < points.len() { Err(Error::BudgetSpent) } else { Ok(()) }
    }

    fn checked(&mut self, reply: Vec<Answer>) -> Result<Vec<Answer>> {
        if reply.is_empty() {
            return Err(Error::Oracle("the box answered with no output".into()));
        }
        if self.transcript.outputs.is_empty() {
            self.transcript.outputs = vec![Shown::default(); reply.len()];
        }
        let (found, earlier) = (reply.len(), self.transcript.outputs.len());
        if found != earlier {
            let fault = format!("the box's number of outputs changed from {earlier} to {found}");
            return Err(Error::Oracle(fault));
        }
        self.transcript.unanswered += u64::from(reply.contains(&Answer::DontKnow));
        for (shown, answer) in self.transcript.outputs.iter_mut().zip(&reply) {
            match answer.value() {
                Some(value) => shown.values[usize::from(value)] = true,
                None => shown.unanswered += 1,
            }
        }
        Ok(reply)
    }
}

impl<A: Into<Vec<Answer>>> MembershipOracle<Vec<Answer>> for Supervised<'_, A> {
    fn membership(&mut self, point: &Point) -> Result<Vec<Answer>> {
        batch_of_one(self, point)
    }

    fn membership_batch(&mut self, points: &[Point], replies: &mut Vec<Vec<Answer>>) -> Result<()> {
        if self.transcript.refusal.is_none() {
            self.transcript.refusal = self.ask(points, replies).err();
        }
        if self.transcript.refusal.is_some() { Err(Error::BudgetSpent) } else { Ok(()) }
    }
}
