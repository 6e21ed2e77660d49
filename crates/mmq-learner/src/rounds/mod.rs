//! What `adaptive` and `general` share: rounds of guessing, with a safety net alongside.
//!
//! A round lets a [`Guesser`] ask a bounded number of membership queries and proposes its terms.
//! Nothing is assumed of the guesser: the net alone makes a run end.

mod dialogue;
mod net;
mod patience;
mod search;

use std::convert::Infallible;

use boolcore::{Dnf, DnfWithExceptions};
use oracles::{ExactProblem, Outcome, Result, StopReason};
use tracing::debug;

pub(crate) use dialogue::{Dialogue, Step, Stop};
use net::Net;
pub(crate) use patience::DEFAULT_MAX_SETBACKS;
use patience::Patience;
pub(crate) use search::{Edge, Judge, Side, edge};

/// A lie often costs a setback, so the net waits for this many, and two more for each term.
const GRACE: usize = 16;

/// A heuristic that turns counterexamples into terms.
pub(crate) trait Guesser<'a> {
    fn dialogue(&mut self) -> &mut Dialogue<'a>;

    /// Works on the counterexamples that its terms get wrong. It may be stopped at any query.
    fn revise(&mut self) -> Step;

    /// Its present terms.
    fn terms(&self) -> Dnf;
}

/// Runs rounds until the teacher says yes, its budget ends, or [`Patience`] does. A setback is a
/// round beyond the number of terms.
pub(crate) fn run(
    guesser: &mut dyn Guesser,
    problem: &ExactProblem,
    max_setbacks: usize,
) -> Result<Outcome<DnfWithExceptions>> {
    let mut net = Net::new();
    let Err(stop) = play(guesser, problem, &mut net, max_setbacks);
    let outcome = match stop {
        Stop::Accepted(formula) => Outcome::new(formula, guesser.dialogue().status_of_yes()),
        Stop::OutOfFuel => Outcome::stopped(best_so_far(guesser, problem), StopReason::GaveUp),
        Stop::Failed(error) => {
            let reason = error.into_stop_reason()?;
            Outcome::stopped(best_so_far(guesser, problem), reason)
        }
    };
    Ok(outcome.with_metric("net_steps", net.steps() as f64))
}

fn best_so_far(guesser: &mut dyn Guesser, problem: &ExactProblem) -> DnfWithExceptions {
    let terms = guesser.terms();
    if problem.exceptions() { guesser.dialogue().patched(terms) } else { terms.into() }
}

fn play(
    guesser: &mut dyn Guesser,
    problem: &ExactProblem,
    net: &mut Net,
    max_setbacks: usize,
) -> Step<Infallible> {
    let vars = problem.vars();
    // Many times what a whole run needs without lies, and still O(n log n).
    let fuel = 16 * (vars + 16) * (vars.ilog2() as usize + 1);
    let mut patience = Patience::new(problem, max_setbacks);
    let (mut round, mut most_terms) = (0usize, 0);
    loop {
        guesser.dialogue().refuel(fuel);
        match guesser.revise() {
            Ok(()) => {}
            Err(Stop::OutOfFuel) => debug!("round {round} is out of fuel"),
            Err(stop) => return Err(stop),
        }
        let terms = guesser.terms();
        most_terms = most_terms.max(terms.terms.len());
        let dialogue = guesser.dialogue();
        let hypothesis = dialogue.patched(terms);
        let patches = hypothesis.exceptions.len();
        let counterexample = dialogue.propose(hypothesis)?;

        let setbacks = round.saturating_sub(most_terms);
        patience.check(dialogue, &counterexample, setbacks, patches)?;
        // A step costs about n queries, so this pace keeps the net to half of the total.
        let affordable = (net.steps() + 1) * vars <= dialogue.points_known();
        // Each exception is a setback by nature, so there the net waits for its last call.
        let stalled = setbacks >= GRACE + 2 * most_terms && !problem.exceptions();
        if stalled && affordable || round >= 4 * vars + 256 {
            net.step(dialogue)?;
        }
        round += 1;
    }
}
