//! Doubts: conjunctions in which the guess could still be wrong. They are the tail of the posterior,
//! which a small committee does not reach.

use oracles::Rng;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::guess::{Guess, Zone};
use crate::inference::Model;
use crate::rule::{Cube, Literal, Rule};
use crate::space::{Scale, pick_value};

/// The prior over doubts about one guess.
pub(super) struct Doubts<'a> {
    model: &'a Model<'a>,
    rules: &'a [Rule],
    /// Whether no run has failed yet, or none has passed.
    is_first: bool,
    /// The options that the guess names, with repeats.
    familiar: Vec<usize>,
    /// Each rule, once for each of its literals: a long rule is the likeliest to have siblings.
    by_length: Vec<usize>,
    /// Each rule, and a short one several times: it is the likeliest to have exceptions.
    by_brevity: Vec<usize>,
    /// A run in which a rule holds, if only the doubts that it tests are wanted.
    failure: Option<&'a [u8]>,
}

impl<'a> Doubts<'a> {
    pub(super) fn new(guess: &'a Guess) -> Self {
        let (rules, tuning) = (guess.rules(), &guess.model.tuning);
        let weighted = |weight: &dyn Fn(&Rule) -> usize| {
            rules.iter().enumerate().flat_map(|(index, rule)| vec![index; weight(rule)]).collect()
        };
        Self {
            model: guess.model,
            rules,
            is_first: guess.evidence.kinds() == 0 || guess.evidence.passed.count_ones() == 0,
            familiar: rules.iter().flat_map(Rule::literals).map(|l| l.option).collect(),
            by_length: weighted(&|rule| rule.literals().count()),
            by_brevity: weighted(&|rule| match &rule.clauses[..] {
                [clause] if clause.literals.len() == 1 => tuning.one_literal_weight,
                [] | [_] => tuning.one_clause_weight,
                _ => 1,
            }),
            failure: None,
        }
    }

    /// Only the sorts of doubt that a failure can test. Each is cut short once `failure` misses it.
    pub(super) fn tested_by(self, failure: &'a [u8]) -> Self {
        Self { failure: Some(failure), ..self }
    }

    /// The share of all doubts that are of the sorts which it draws.
    pub(super) fn share(&self) -> f64 {
        let tuning = &self.model.tuning;
        self.failure.map_or(1.0, |_| tuning.exceptions + tuning.cancellations)
    }

    /// Draws a doubt into `cube`, and returns the zone in which a run can test it.
    pub(super) fn draw(&self, cube: &mut Cube, rng: &mut Rng) -> Zone {
        let tuning = &self.model.tuning;
        cube.clear();
        let first = if self.failure.is_some() { tuning.siblings } else { 0.0 };
        let sort = first + self.share() * rng.random::<f64>();
        if sort < tuning.siblings {
            if let Some(&index) = self.by_length.choose(rng) {
                let short = rng.random_range(0..self.rules[index].clauses.len());
                self.near(index, Some(short), cube, rng);
                return Zone::Passing;
            }
        } else if sort < tuning.siblings + tuning.exceptions {
            if let Some(&index) = self.by_brevity.choose(rng) {
                self.near(index, None, cube, rng);
                return Zone::Inside(index);
            }
        } else if sort < tuning.siblings + tuning.exceptions + tuning.cancellations
            && let Some(pair) = self.rules.sample_array::<_, 2>(rng)
        {
            pair.iter().for_each(|rule| self.corner(rule, None, false, cube, rng));
            return Zone::Failing;
        }
        if !self.familiar.is_empty() && chance(tuning.familiar, rng) {
            self.extend(cube, tuning.longer_familiar, 0.9, rng);
        } else {
            let longer =
                if self.is_first { tuning.longer_first_cause } else { tuning.longer_cause };
            self.extend(cube, longer, 0.1, rng);
        }
        Zone::Passing
    }

    /// A sibling of a rule, in which the clause `short` fails; or else an exception to the rule.
    fn near(&self, index: usize, short: Option<usize>, cube: &mut Cube, rng: &mut Rng) {
        let tuning = &self.model.tuning;
        let is_cell = chance(tuning.cells, rng);
        self.corner(&self.rules[index], short, is_cell, cube, rng);
        let longer = match short {
            _ if cube.is_empty() => tuning.longer_familiar,
            _ if is_cell && rng.random() => return,
            None if !is_cell => tuning.longer_exception,
            _ => tuning.longer_sibling,
        };
        let familiar =
            if is_cell && rng.random() || chance(tuning.familiar_near, rng) { 0.9 } else { 0.1 };
        self.extend(cube, longer, familiar, rng);
    }

    /// Adds one way for `rule` to just hold, or to fall one literal short in the clause `short`.
    pub(super) fn corner(
        &self,
        rule: &Rule,
        short: Option<usize>,
        is_cell: bool,
        cube: &mut Cube,
        rng: &mut Rng,
    ) {
        for (index, clause) in rule.clauses.iter().enumerate() {
            let mut need = clause.need - usize::from(short == Some(index));
            for (left, literal) in (1..=clause.literals.len()).rev().zip(&clause.literals) {
                let holds = need == left || need > 0 && rng.random_range(0..left) < need;
                need -= usize::from(holds);
                let literal = if holds { *literal } else { self.model.vocabulary.not(literal) };
                cube.push(if is_cell {
                    self.one_value(literal, holds && short.is_some(), rng)
                } else {
                    literal
                });
            }
        }
    }

    /// One value of `literal`. Of an ordered option, it is mostly one at the threshold, or
    /// else, if asked, one `far` from it.
    fn one_value(
        &self,
        Literal { option, mut values, .. }: Literal,
        far: bool,
        rng: &mut Rng,
    ) -> Literal {
        let factor = &self.model.space.factors[option];
        let ends = values & factor.ends();
        if factor.scale == Scale::Ordered
            && far
            && ends != 0
            && chance(self.model.tuning.extreme, rng)
        {
            values = ends;
        } else if factor.scale == Scale::Ordered && chance(self.model.tuning.border, rng) {
            values = factor.border(values);
        }
        self.model.vocabulary.is(option, pick_value(values, rng))
    }

    /// Adds a literal, and each time with chance `longer` another.
    fn extend(&self, cube: &mut Cube, longer: f64, familiar: f64, rng: &mut Rng) {
        let Model { space, vocabulary, .. } = self.model;
        let familiar = familiar * self.familiar.len() as f64 / (self.familiar.len() + 1) as f64;
        // Each doubt has its own leaning, so that long ones are often nearly all on, or all off.
        let on = rng.random::<f64>();
        loop {
            let option = match chance(familiar, rng) {
                true => self.familiar[rng.random_range(0..self.familiar.len())],
                false => rng.random_range(0..space.options()),
            };
            let literal = match space.factors[option].is_switch() {
                true => vocabulary.is(option, chance(on, rng).into()),
                false => vocabulary.draw(option, rng),
            };
            cube.push(literal);
            if self.failure.is_some_and(|run| !literal.holds(run)) || !chance(longer, rng) {
                return;
            }
        }
    }
}

fn chance(probability: f64, rng: &mut Rng) -> bool {
    rng.random::<f64>() < probability
}
