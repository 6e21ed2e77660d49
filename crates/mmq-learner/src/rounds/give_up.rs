//! When to give up on a target that the heuristic cannot fit.
//!
//! Wrong guesses have two causes: lies, which will run out, and a target of the wrong kind.
//! A counterexample's value is certain, so a membership query about it can tell them apart.

use boolcore::Point;
use oracles::{Error, ExactProblem};
use tracing::debug;

use super::{QueryCache, Step};

/// Hypotheses grow with each setback, so time grows with their square. This many take seconds.
pub(crate) const DEFAULT_MAX_SETBACKS: usize = 1000;

/// Points that should not be there make most of a hypothesis's length, so each counts as a setback
/// for every so many variables.
const VARS_PER_SETBACK: usize = 64;

/// But as no more than this many.
const MAX_POINT_WEIGHT: usize = 4;

/// Counts the setbacks since the teacher was last caught in a lie.
pub(super) struct GiveUpRule {
    limit: usize,
    point_weight: usize,
    /// The setbacks when the teacher was last caught.
    excused: usize,
}

impl GiveUpRule {
    /// A bound on the lies allows as many setbacks again.
    pub(super) fn new(problem: &ExactProblem, max_setbacks: usize) -> Self {
        let weight = (problem.vars() / VARS_PER_SETBACK).min(MAX_POINT_WEIGHT);
        Self {
            limit: max_setbacks.saturating_add(problem.lie_bound().unwrap_or(0)),
            point_weight: if problem.exceptions() { 0 } else { weight },
            excused: 0,
        }
    }

    /// Gives up if the limit is reached by a round whose guess had `patches` points beside its
    /// terms and drew `counterexample`.
    pub(super) fn check(
        &mut self,
        cache: &mut QueryCache,
        counterexample: &Point,
        setbacks: usize,
        patches: usize,
    ) -> Step {
        // Few runs get halfway to the limit, so most never pay for the query.
        let is_halfway = setbacks * (1 + self.point_weight) >= self.limit / 2;
        if is_halfway && cache.is_lied_about(counterexample)? {
            debug!("a lie about a counterexample excuses {setbacks} setbacks");
            self.excused = setbacks;
        }
        let recent = setbacks.saturating_sub(self.excused);
        // Patches beyond that number come from rounds that are excused.
        if recent + patches.min(recent) * self.point_weight >= self.limit {
            debug!("giving up after {setbacks} setbacks");
            return Err(Error::GaveUp.into());
        }
        Ok(())
    }
}
