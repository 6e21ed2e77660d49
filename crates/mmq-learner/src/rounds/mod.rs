//! What `adaptive` and `general` share: rounds of a heuristic, beside a proved fallback learner.
//!
//! A round lets a [`Heuristic`] ask a bounded number of membership queries and proposes its terms.
//! Nothing is assumed of the heuristic: the fallback alone makes a run end.

mod cache;
mod fallback;
mod give_up;
mod search;

use std::convert::Infallible;

use boolcore::{Dnf, DnfWithExceptions};
use oracles::{ExactProblem, Outcome, Result, StopReason};
use tracing::debug;

pub(crate) use cache::{QueryCache, Step, Stop};
use fallback::Fallback;
pub(crate) use give_up::DEFAULT_MAX_SETBACKS;
use give_up::GiveUpRule;
pub(crate) use search::{Edge, Judge, Side, edge};

/// A lie often costs a setback, so the fallback waits for this many, and two more for each term.
const GRACE: usize = 16;

/// A heuristic that turns counterexamples into terms.
pub(crate) trait Heuristic<'a> {
    fn cache(&mut self) -> &mut QueryCache<'a>;

    /// Works on the counterexamples that its terms get wrong. It may be stopped at any query.
    fn revise(&mut self) -> Step;

    /// Its present terms.
    fn terms(&self) -> Dnf;
}

/// Runs rounds until the teacher says yes, its budget ends, or the [`GiveUpRule`] ends the run.
/// A setback is a round beyond the number of terms.
pub(crate) fn run(
    heuristic: &mut dyn Heuristic,
    problem: &ExactProblem,
    max_setbacks: usize,
) -> Result<Outcome<DnfWithExceptions>> {
    let mut fallback = Fallback::new();
    let Err(stop) = play(heuristic, problem, &mut fallback, max_setbacks);
    let outcome = match stop {
        Stop::Accepted(formula) => Outcome::new(formula, heuristic.cache().status_of_yes()),
        Stop::OutOfFuel => Outcome::stopped(best_so_far(heuristic, problem), StopReason::GaveUp),
        Stop::Failed(error) => {
            let reason = error.into_stop_reason()?;
            Outcome::stopped(best_so_far(heuristic, problem), reason)
        }
    };
    Ok(outcome.with_metric("net_steps", fallback.steps() as f64))
}

fn best_so_far(heuristic: &mut dyn Heuristic, problem: &ExactProblem) -> DnfWithExceptions {
    let terms = heuristic.terms();
    if problem.exceptions() { heuristic.cache().patched(terms) } else { terms.into() }
}

fn play(
    heuristic: &mut dyn Heuristic,
    problem: &ExactProblem,
    fallback: &mut Fallback,
    max_setbacks: usize,
) -> Step<Infallible> {
    let vars = problem.vars();
    // Many times what a whole run needs without lies, and still O(n log n).
    let fuel = 16 * (vars + 16) * (vars.ilog2() as usize + 1);
    let mut give_up = GiveUpRule::new(problem, max_setbacks);
    let (mut round, mut most_terms) = (0usize, 0);
    loop {
        heuristic.cache().refuel(fuel);
        match heuristic.revise() {
            Ok(()) => {}
            Err(Stop::OutOfFuel) => debug!("round {round} is out of fuel"),
            Err(stop) => return Err(stop),
        }
        let terms = heuristic.terms();
        most_terms = most_terms.max(terms.terms.len());
        let cache = heuristic.cache();
        let hypothesis = cache.patched(terms);
        let patches = hypothesis.exceptions.len();
        let counterexample = cache.propose(hypothesis)?;

        let setbacks = round.saturating_sub(most_terms);
        give_up.check(cache, &counterexample, setbacks, patches)?;
        // A step costs about n queries, so this pace keeps the fallback to half of the total.
        let affordable = (fallback.steps() + 1) * vars <= cache.points_known();
        // Each exception is a setback by nature, so there the fallback waits for its last call.
        let stalled = setbacks >= GRACE + 2 * most_terms && !problem.exceptions();
        if stalled && affordable || round >= 4 * vars + 256 {
            fallback.step(cache)?;
        }
        round += 1;
    }
}
