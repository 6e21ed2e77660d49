//! A second opinion, from a theory for which exceptions cost nothing extra. Without it, a program
//! that is taken to be steady and is not would get ever longer rules.

use boolcore::Bits;
use oracles::Rng;
use rand::seq::SliceRandom;

use crate::inference::{Evidence, Fit, Model, Penalty, Purpose, RunSet, Theory, relaxed};
use crate::rule::{Assignment, Rule};
use crate::space::{distance, pick_value};

pub(super) enum Opinion {
    Concurs,
    /// This run may be a fluke, and should be repeated.
    Fluke(usize),
    /// This configuration is one change from an exception, and will tell whether that is isolated.
    Neighbour(Assignment),
    /// This theory is right but for isolated configurations, as when a hash decides a failure.
    Prefers(Theory),
}

/// An exception among the `special` configurations is no coincidence, and is never written off.
pub(super) fn second_opinion(
    model: &Model,
    evidence: &Evidence,
    guess: &Theory,
    special: &[Assignment],
    rng: &mut Rng,
) -> Opinion {
    let (tuning, runs, mut lenient) = (&model.tuning, &evidence.runs, evidence.clone());
    lenient.penalties.fill(Penalty::default());
    let fit = relaxed(model, &lenient, guess, rng);
    let mut misses = Bits::zeros(evidence.len());
    (0..evidence.kinds()).for_each(|kind| misses |= &fit.covered(kind, None).and(fit.absent(kind)));
    let exceptions = misses.or(&fit.unexplained());

    // The committee expects to be surprised by about half of its runs.
    let was_idle = |&run: &usize| {
        matches!(runs[run].purpose, Purpose::Committee | Purpose::Neighbour) && !exceptions.get(run)
    };
    let idle = (0..runs.len()).rev().take(tuning.streak).filter(was_idle).count();
    let length = |theory: &Theory| theory.rules.iter().flat_map(Rule::literals).count();
    if idle + tuning.streak_slips >= tuning.streak
        && length(fit.theory()) + tuning.spare_literals <= length(guess)
        && !exceptions.iter_ones().any(|run| special.contains(&runs[run].assignment))
        && let Some(opinion) = isolation(model, &fit, &exceptions, rng)
    {
        return opinion;
    }
    let once = evidence.select(|run| evidence.runs_at(&run.assignment).len() == 1);
    let is_strict = evidence.penalties.iter().any(|penalty| penalty.miss > 0.0);
    misses.and(&once).pick(rng).filter(|_| is_strict).map_or(Opinion::Concurs, Opinion::Fluke)
}

/// Tests the latest exception by its neighbours. A real cause survives most single changes.
fn isolation(model: &Model, fit: &Fit, exceptions: &Bits, rng: &mut Rng) -> Option<Opinion> {
    let (space, evidence) = (model.space, fit.evidence);
    let centre = &evidence.runs[exceptions.iter_ones().last()?].assignment;
    let is_named = |option| fit.rules().iter().flat_map(Rule::literals).any(|l| l.option == option);
    let neighbours = evidence.select(|run| distance(&run.assignment, centre) == 1);
    if neighbours.common(exceptions) > 0 {
        return None;
    } else if neighbours.and(&evidence.select(|run| run.purpose == Purpose::Neighbour)).count_ones()
        >= model.tuning.neighbours
    {
        return Some(Opinion::Prefers(fit.theory().clone()));
    }
    let mut options = Vec::from_iter((0..space.options()).filter(|&option| !is_named(option)));
    options.shuffle(rng);
    let mut untried = options.into_iter().map(|option| {
        let mut neighbour = centre.clone();
        neighbour[option] =
            pick_value(space.factors[option].all_values() & !(1 << centre[option]), rng);
        neighbour
    });
    untried.find(|x| space.is_valid(x) && evidence.runs_at(x).is_empty()).map(Opinion::Neighbour)
}
