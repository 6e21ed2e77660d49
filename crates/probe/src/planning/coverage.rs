//! Covering arrays: the runs that are made whatever the doubts say, and what the report can state.

use boolcore::Bits;
use boolcore::kernels::ones_of;
use oracles::Rng;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::checks::pack;
use super::doubts::Doubts;
use super::guess::{Guess, Zone};
use crate::inference::{Purpose, RunSet};
use crate::rule::{Assignment, Clause, Cube, Literal, Rule};
use crate::space::Scale;

/// The most uncovered pairs that one run is packed for.
const MAX_OPEN: usize = 3000;
/// Coverage is measured on so many samples.
const SAMPLES: usize = 2000;

/// Each value of each option, as a literal.
fn values<'a>(guess: &'a Guess) -> impl Iterator<Item = Literal> + 'a {
    let factors = guess.model.space.factors.iter().enumerate();
    let all = factors.flat_map(|(option, f)| (0..f.size() as u8).map(move |value| (option, value)));
    all.map(|(option, value)| guess.model.vocabulary.is(option, value))
}

/// The next row of a pairwise covering array of the zone in which the guess lets runs pass. Runs
/// from a journal do not count, as the program may have changed since.
///
/// A guess of very few rules is the likeliest to be too sweeping, so each of those gets one too.
pub(super) fn pairwise(guess: &Guess, rng: &mut Rng) -> Option<Assignment> {
    let live = guess.evidence.select(|run| run.purpose != Purpose::Earlier);
    let (tuning, rules) = (&guess.model.tuning, guess.rules().len());
    let inside = (0..rules).filter(|_| rules <= tuning.few_rules).map(Zone::Inside);
    let mut zones = [(Zone::Passing, guess.tried_passes().and(&live))]
        .into_iter()
        .chain(inside.map(|zone| (zone, guess.witnesses(zone))));
    zones.find_map(|(zone, runs)| {
        pack(guess, zone, &mut open_pairs(guess, zone, &runs, tuning.pair_cells, rng), rng)
    })
}

/// Values, and pairs of values, that are possible in `zone` and are in none of the `runs`. Two
/// options that make over `max_cells` pairs are left out.
fn open_pairs(
    guess: &Guess,
    zone: Zone,
    runs: &Bits,
    max_cells: usize,
    rng: &mut Rng,
) -> Vec<Cube> {
    let (evidence, mut region, start) =
        (guess.evidence, guess.region(zone).thorough(), guess.foothold(zone));
    let rule = match zone {
        Zone::Inside(index) => Some(&guess.rules()[index]),
        _ => None,
    };
    let doubts = Doubts::new(guess);
    let mut feasible = |mut cube: Cube, rng: &mut Rng| {
        rule.into_iter().for_each(|rule| doubts.corner(rule, None, false, &mut cube, rng));
        region.enter(&cube, start, rng).map(|_| cube)
    };
    let mut values = Vec::from_iter(values(guess));
    values
        .retain(|&value| evidence.has_run(&[value], runs) || feasible(vec![value], rng).is_some());
    values.shuffle(rng);
    let columns = Vec::from_iter(
        values.iter().flat_map(|value| Vec::from_iter(evidence.words_of(&[*value], runs))),
    );
    let columns = Vec::from_iter(columns.chunks(runs.words().len()));
    let mut open: Vec<Cube> = Vec::new();
    for (index, &a) in values.iter().enumerate() {
        let never_with =
            |column: &[u64]| column.iter().zip(columns[index]).all(|(a, b)| a & b == 0);
        for (&b, _) in
            values[..=index].iter().zip(&columns).filter(|(_, column)| never_with(column))
        {
            let size = |literal: Literal| guess.model.space.factors[literal.option].size();
            let is_due = a == b || a.option != b.option && size(a) * size(b) <= max_cells;
            open.extend(is_due.then(|| feasible(vec![a, b], rng)).flatten());
        }
        if open.len() > MAX_OPEN {
            break;
        }
    }
    open
}

/// A run of some rule with values that it has not yet failed with, one of which might cure it. A rule
/// with several thresholds is run where it holds most narrowly, too.
pub(super) fn cures(guess: &Guess, rng: &mut Rng) -> Option<Assignment> {
    let (doubts, factors) = (Doubts::new(guess), &guess.model.space.factors);
    let is_ordered = |literal: &Literal| factors[literal.option].scale == Scale::Ordered;
    guess.rules().iter().enumerate().find_map(|(index, rule)| {
        let ranges = rule.literals().filter(|l| is_ordered(l) && !l.values.is_power_of_two());
        let narrowest = Cube::from_iter(ranges.map(|&Literal { option, values, .. }| {
            guess.model.vocabulary.is(option, factors[option].border(values).trailing_zeros() as u8)
        }));
        let zone = Zone::Inside(index);
        let (failures, mut open) = (guess.witnesses(zone), Vec::new());
        for way in ways(guess, rule) {
            let failures = failures.and(&guess.evidence.cover(&way.clauses));
            for value in values(guess) {
                let mut cube = vec![value];
                if narrowest.len() > 1 && !is_ordered(&value) {
                    cube.extend(&narrowest);
                }
                if open.len() < MAX_OPEN && !guess.evidence.has_run(&cube, &failures) {
                    doubts.corner(&way, None, false, &mut cube, rng);
                    let agrees = |other: &Literal| {
                        other.option != value.option || other.values & value.values != 0
                    };
                    open.extend(cube.iter().all(agrees).then_some(cube));
                }
            }
        }
        pack(guess, zone, &mut open, rng)
    })
}

/// A rule that says just "any of these" stands for one rule for each of them alone.
fn ways(guess: &Guess, rule: &Rule) -> Vec<Rule> {
    let [Clause { literals, need: 1 }] = &rule.clauses[..] else { return vec![rule.clone()] };
    let alone = |chosen: &Literal| {
        let signed = |l: &Literal| if l == chosen { *l } else { guess.model.vocabulary.not(l) };
        Rule { kind: rule.kind, clauses: literals.iter().map(signed).map(Clause::single).collect() }
    };
    literals.iter().map(alone).collect()
}

/// A run just past a threshold of some rule, where the rest of the rule holds as firmly as it can,
/// with a value that it has not yet passed with. It finds the next step of a staircase of sizes.
pub(super) fn thresholds(guess: &Guess, rng: &mut Rng) -> Option<Assignment> {
    let (factors, vocabulary) = (&guess.model.space.factors, &guess.model.vocabulary);
    let is_ordered = |option: usize| factors[option].scale == Scale::Ordered;
    let is_telling = |value: &Literal| {
        !is_ordered(value.option) || factors[value.option].ends() & value.values != 0
    };
    let others = Vec::from_iter(values(guess).filter(is_telling));
    let (passes, mut open) = (guess.tried_passes(), Vec::new());
    for rule in guess.rules() {
        for past in rule.literals().filter(|literal| is_ordered(literal.option)) {
            let mut rest = Cube::new();
            for clause in rule.clauses.iter().filter(|clause| clause.literals[0] != *past) {
                rest.extend(clause.literals.sample(rng, clause.need));
            }
            for step in ones_of([factors[past.option].border(!past.values)]) {
                let edge = firmest(
                    guess,
                    [&rest[..], &[vocabulary.is(past.option, step as u8)]].concat(),
                    rng,
                );
                let cubes = others
                    .iter()
                    .map(|&value| [&edge[..], &[value]].concat())
                    .chain([edge.clone()]);
                open.extend(cubes.filter(|cube| !guess.evidence.has_run(cube, &passes)));
            }
        }
    }
    pack(guess, Zone::Passing, &mut open, rng)
}

/// `cube` with each range narrowed to its value furthest from the threshold that should still pass.
fn firmest(guess: &Guess, mut cube: Cube, rng: &mut Rng) -> Cube {
    let (mut region, start) = (guess.region(Zone::Passing), guess.foothold(Zone::Passing));
    for place in 0..cube.len() {
        let (range @ Literal { option, values, .. }, factors) =
            (cube[place], &guess.model.space.factors);
        if factors[option].scale != Scale::Ordered {
            continue;
        }
        let mut firmest_first = Vec::from_iter(ones_of([values]));
        if values & 1 == 0 {
            firmest_first.reverse();
        }
        let mut narrowed =
            firmest_first.into_iter().map(|value| guess.model.vocabulary.is(option, value as u8));
        let passing = narrowed.find(|&value| {
            cube[place] = value;
            region.enter(&cube, start, rng).is_some()
        });
        cube[place] = passing.unwrap_or(range);
    }
    cube
}

/// Of the sets of `size` values that the guess lets pass, the share that was in a passing run.
pub(crate) fn share_of_tuples(guess: &Guess, size: usize, rng: &mut Rng) -> f64 {
    let (space, passes) = (guess.model.space, guess.witnesses(Zone::Passing));
    let (mut region, start) = (guess.region(Zone::Passing), guess.foothold(Zone::Passing));
    let (mut covered, mut open) = (0, 0);
    for _ in 0..SAMPLES {
        let options = rand::seq::index::sample(rng, space.options(), size.min(space.options()));
        let value = |option: usize| {
            let value = rng.random_range(0..space.factors[option].size());
            guess.model.vocabulary.is(option, value as u8)
        };
        let tuple = Cube::from_iter(options.iter().map(value));
        if guess.evidence.has_run(&tuple, &passes) {
            covered += 1;
        } else if region.enter(&tuple, start, rng).is_some() {
            open += 1;
        }
    }
    // A sample cannot show that every value or pair was run.
    if covered > 0 && open == 0 && size <= 2 {
        let max_cells = if size == 1 { 0 } else { usize::MAX };
        open += i32::from(!open_pairs(guess, Zone::Passing, &passes, max_cells, rng).is_empty());
    }
    f64::from(covered) / f64::from(covered + open).max(1.0)
}
