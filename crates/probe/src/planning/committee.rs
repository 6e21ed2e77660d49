//! Query by committee: the run on which the sampled theories disagree most.

use boolcore::kernels::ones_of;
use oracles::Rng;
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::inference::{Evidence, Member, Model, Rates};
use crate::rule::{Assignment, Literal, Rule};
use crate::space::Region;

/// How many candidates are judged at once: one for each bit of a word.
const ROUND: usize = 64;
/// The shares of a failure's options that a mixture may take from the other run.
const MIXING_SHARES: [f64; 7] = [0.05, 0.12, 0.25, 0.35, 0.5, 0.5, 0.75];
/// Most mixtures start from one of so many latest failures.
const RECENT: usize = 4;
/// A lower rate of strays makes no difference to which run tells most.
const NEGLIGIBLE: f64 = 0.005;

#[derive(Clone, Copy, Default)]
struct Split {
    /// The mutual information between the run's outcome and the theory, in bits.
    information: f64,
    /// How many members the majority outvotes.
    dissent: usize,
}

/// The most informative run that a short search finds, if the committee is split on any.
pub(super) fn most_disputed(
    model: &Model,
    evidence: &Evidence,
    committee: &[Member],
    rng: &mut Rng,
) -> Option<Assignment> {
    let (space, tuning) = (model.space, &model.tuning);
    if committee.iter().all(|member| member.theory.rules.is_empty()) {
        return None;
    }
    let ended = |failed: bool| {
        let runs = evidence.runs.iter().filter(|run| run.shown.is_some() == failed);
        Vec::from_iter(runs.map(|run| &run.assignment))
    };
    let (failures, passes, mut valid) = (ended(true), ended(false), Region::new(space, []));
    let round = |_| {
        let propose = |_| valid.repair(mix(model, &failures, &passes, rng), rng);
        let candidates = Vec::from_iter((0..ROUND).filter_map(propose));
        judge(model, committee, &candidates).into_iter().zip(candidates)
    };
    let judged = (0..tuning.rounds).flat_map(round);
    let (split, best) = judged.max_by(|a, b| a.0.information.total_cmp(&b.0.information))?;
    (split.dissent >= tuning.dissent && split.information > tuning.least_information)
        .then_some(best)
}

/// A group test: a failure, with a share of its options taken from a pass or at random.
fn mix(
    model: &Model,
    failures: &[&Assignment],
    passes: &[&Assignment],
    rng: &mut Rng,
) -> Assignment {
    let recent = if rng.random_ratio(3, 5) { failures.len().saturating_sub(RECENT) } else { 0 };
    let mut mixture = failures[rng.random_range(recent..failures.len())].clone();
    let other = match passes.choose(rng).filter(|_| rng.random_ratio(7, 10)) {
        Some(&pass) => pass.clone(),
        None => model.space.draw(rng.random(), rng),
    };
    let share = MIXING_SHARES[rng.random_range(0..MIXING_SHARES.len())];
    for (value, other) in mixture.iter_mut().zip(other) {
        if *value != other && rng.random::<f64>() < share {
            *value = other;
        }
    }
    mixture
}

fn entropy_term(chance: f64) -> f64 {
    if chance > 0.0 { -chance * chance.log2() } else { 0.0 }
}

/// How the committee splits on each of up to 64 candidates.
fn judge(model: &Model, committee: &[Member], candidates: &[Assignment]) -> Vec<Split> {
    let kinds = committee[0].rates.len();
    let mut columns = vec![None; model.vocabulary.literals().len()];
    let mut column = |literal: &Literal| {
        let add =
            |bits: u64, candidate: &Assignment| bits << 1 | u64::from(literal.holds(candidate));
        *columns[literal.id].get_or_insert_with(|| candidates.iter().rev().fold(0, add))
    };
    // For each candidate and kind: how many members expect it, and the sum of their chances of it.
    let mut votes = vec![(0, 0.0); ROUND * kinds];
    // For each candidate: the entropy that is the program's own, summed over the members.
    let mut noise = [0.0; ROUND];
    for Member { theory, rates } in committee {
        let mut covers = vec![0; kinds];
        for Rule { kind, clauses } in &theory.rules {
            covers[*kind] |=
                clauses.iter().fold(!0, |all, clause| all & clause.holds_in(&mut column));
        }
        // For each candidate, the chance that no earlier kind has shown.
        let (mut reach, mut hidden) = ([1.0; ROUND], 0);
        for &kind in &theory.order {
            let Rates { inside, outside } = rates[kind];
            let straying = if outside > NEGLIGIBLE { !covers[kind] } else { 0 };
            for (candidates, rate) in [(covers[kind], inside), (straying, outside)] {
                let entropy = entropy_term(rate) + entropy_term(1.0 - rate);
                for candidate in ones_of([candidates]) {
                    votes[candidate * kinds + kind].1 += reach[candidate] * rate;
                    noise[candidate] += reach[candidate] * entropy;
                    reach[candidate] *= 1.0 - rate;
                }
            }
            ones_of([covers[kind] & !hidden])
                .for_each(|candidate| votes[candidate * kinds + kind].0 += 1);
            hidden |= covers[kind];
        }
    }
    let members = committee.len();
    let split = |(votes, noise): (&[(usize, f64)], f64)| {
        let passing = members - votes.iter().map(|vote| vote.0).sum::<usize>();
        let dissent = members - votes.iter().map(|vote| vote.0).fold(passing, usize::max);
        if dissent == 0 {
            return Split::default();
        }
        let chances = votes.iter().map(|vote| vote.1 / members as f64);
        let entropy = entropy_term(1.0 - chances.clone().sum::<f64>())
            + chances.map(entropy_term).sum::<f64>();
        Split { information: entropy - noise / members as f64, dissent }
    };
    votes.chunks(kinds).zip(noise).take(candidates.len()).map(split).collect()
}
