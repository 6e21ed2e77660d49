//! A second opinion, from a theory for which exceptions cost nothing extra. Without it, a program
//! that is taken to be steady and is not would get ever longer rules.

use boolcore::Bits;
use oracles::Rng;
use rand::seq::SliceRandom;

use crate::inference::{Evidence, Model, Penalty, RunSet, Theory, relaxed};
use crate::rule::{Assignment, Rule};
use crate::space::{distance, pick_value};

pub(super) struct Opinion {
    /// A run that may be a fluke, and should be repeated.
    pub(super) fluke: Option<usize>,
    pub(super) suspect: Option<Suspect>,
}

/// An exception among the `special` configurations is no coincidence, and is never suspected.
pub(super) fn second_opinion(
    model: &Model,
    evidence: &Evidence,
    guess: &Theory,
    special: &[Assignment],
    rng: &mut Rng,
) -> Opinion {
    let (runs, mut lenient) = (&evidence.runs, evidence.clone());
    lenient.penalties.fill(Penalty::default());
    let fit = relaxed(model, &lenient, guess, rng);
    let mut misses = Bits::zeros(evidence.len());
    (0..evidence.kinds()).for_each(|kind| misses |= &fit.covered(kind, None).and(fit.absent(kind)));

    let length = |theory: &Theory| theory.rules.iter().flat_map(Rule::literals).count();
    let by_chance = evidence.select(|run| !special.contains(&run.assignment));
    let is_shorter = length(fit.theory()) + model.tuning.spare_literals <= length(guess);
    let exception = misses.or(&fit.unexplained()).and(&by_chance).pick(rng).filter(|_| is_shorter);
    // A pass among nothing but failures is isolated too, yet it is the one clue to their cause.
    let is_sweeping = |rule: &Rule| rule.clauses.is_empty();
    let is_clue = |&run: &usize| evidence.passed.get(run) && fit.rules().iter().any(is_sweeping);
    let suspect = exception.filter(|run| !is_clue(run)).map(|run| {
        let named = fit.rules().iter().chain(&guess.rules).flat_map(Rule::literals);
        let named = named.map(|literal| literal.option).collect();
        Suspect {
            theory: fit.theory().clone(),
            centre: runs[run].assignment.clone(),
            named,
            since: runs.len(),
        }
    });
    let once = evidence.select(|run| evidence.runs_at(&run.assignment).len() == 1);
    let is_strict = evidence.penalties.iter().any(|penalty| penalty.miss > 0.0);
    Opinion { fluke: misses.and(&once).pick(rng).filter(|_| is_strict), suspect }
}

/// An exception to a much shorter theory. It may be isolated, as when a hash of the
/// options decides a failure. A real cause survives most single changes, and such an exception does not.
#[derive(Clone)]
pub(super) struct Suspect {
    pub(super) theory: Theory,
    centre: Assignment,
    /// The options that this theory or the guess names. A real cause may need them, so they stay.
    named: Vec<usize>,
    /// The number of runs when it came under suspicion.
    since: usize,
}

pub(super) enum Inquiry {
    /// This neighbour is to be run.
    Run(Assignment),
    Isolated,
    Cleared,
}

impl Suspect {
    pub(super) fn inquire(&self, model: &Model, evidence: &Evidence, rng: &mut Rng) -> Inquiry {
        let (space, centre) = (model.space, &self.centre);
        let neighbours =
            evidence.runs[self.since..].iter().filter(|run| distance(&run.assignment, centre) == 1);
        let is_flaky = (self.since..evidence.len()).any(|run| evidence.mixed.get(run));
        if is_flaky
            || neighbours.clone().any(|run| self.theory.predict(&run.assignment) != run.shown)
        {
            return Inquiry::Cleared;
        } else if neighbours.count() >= model.tuning.neighbours {
            return Inquiry::Isolated;
        }
        let mut options =
            Vec::from_iter((0..space.options()).filter(|option| !self.named.contains(option)));
        options.shuffle(rng);
        let mut changed = options.into_iter().map(|option| {
            let mut neighbour = centre.clone();
            neighbour[option] =
                pick_value(space.factors[option].all_values() & !(1 << centre[option]), rng);
            neighbour
        });
        let untried = changed.find(|x| space.is_valid(x) && evidence.runs_at(x).is_empty());
        untried.map_or(Inquiry::Cleared, Inquiry::Run)
    }
}
