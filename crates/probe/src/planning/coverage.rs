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

/// The next row of a pairwise covering array of the zone in which the guess lets runs pass.
/// Runs from a journal do not count, as the program may have changed since.
pub(super) fn pairwise(guess: &Guess, rng: &mut Rng) -> Option<Assignment> {
    let evidence = guess.evidence;
    let live = evidence.select(|run| run.purpose != Purpose::Earlier);
    let passes = guess.tried_passes().and(&live);
    let (mut region, start) =
        (guess.region(Zone::Passing).thorough(), guess.foothold(Zone::Passing));
    let mut values = Vec::from_iter(values(guess));
    values.retain(|&value| {
        evidence.has_run(&[value], &passes) || region.enter(&[value], start, rng).is_some()
    });
    values.shuffle(rng);
    let columns = Vec::from_iter(
        values.iter().flat_map(|value| Vec::from_iter(evidence.words_of(&[*value], &passes))),
    );
    let columns = Vec::from_iter(columns.chunks(passes.words().len()));
    let mut open: Vec<Cube> = Vec::new();
    for (index, &a) in values.iter().enumerate() {
        let never_with =
            |column: &[u64]| column.iter().zip(columns[index]).all(|(a, b)| a & b == 0);
        for (&b, _) in
            values[..=index].iter().zip(&columns).filter(|(_, column)| never_with(column))
        {
            let size = |literal: Literal| guess.model.space.factors[literal.option].size();
            let is_due = a == b
                || a.option != b.option && size(a) * size(b) <= guess.model.tuning.pair_cells;
            if is_due && region.enter(&[a, b], start, rng).is_some() {
                open.push(vec![a, b]);
            }
        }
        if open.len() > MAX_OPEN {
            break;
        }
    }
    pack(guess, Zone::Passing, &mut open, rng)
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

/// Where the rules name few options, a combination of those that has not been run.
pub(super) fn named(guess: &Guess, rng: &mut Rng) -> Option<Assignment> {
    let (mut cells, model) = (vec![Cube::new()], guess.model);
    for option in guess.named_options() {
        let values = (0..model.space.factors[option].size())
            .map(|value| model.vocabulary.is(option, value as u8));
        cells = values
            .flat_map(|value| cells.iter().map(move |cell| [&cell[..], &[value]].concat()))
            .collect();
        if cells.len() > model.tuning.named_cells {
            return None;
        }
    }
    let all = Bits::ones(guess.evidence.len());
    cells.retain(|cell| !guess.evidence.has_run(cell, &all));
    pack(guess, Zone::Failing, &mut cells, rng)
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
    f64::from(covered) / f64::from(covered + open).max(1.0)
}
