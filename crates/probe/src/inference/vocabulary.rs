//! Every literal that a rule may use, with its prior weight.

use std::ops::Range;

use oracles::Rng;
use rand::RngExt;

use crate::rule::{Literal, Values};
use crate::space::{Factor, Scale, Space};
use crate::tuning::Tuning;

/// An option with up to this many values has a literal for every set of them. For a longer list,
/// a clause joins single values.
const EVERY_SET: usize = 5;

/// Each option's literals stand together, and begin with its single values, in order. The negation
/// of a literal is a literal.
pub(crate) struct Vocabulary {
    literals: Vec<Literal>,
    /// The chance of each literal among those of its option.
    weights: Vec<f64>,
    negations: Vec<usize>,
    /// Where each option's literals begin, and where the last option's end.
    starts: Vec<usize>,
    /// The literals of ordered options.
    ordered: Vec<usize>,
}

impl Vocabulary {
    pub(crate) fn new(space: &Space, tuning: &Tuning) -> Self {
        let (literals, weights, negations, ordered) = Default::default();
        let mut all = Self { literals, weights, negations, ordered, starts: vec![0] };
        for (option, factor) in space.factors.iter().enumerate() {
            let (start, sets) = (all.literals.len(), weighted_sets(factor, tuning));
            let total: f64 = sets.iter().map(|set| set.1).sum();
            for (id, &(values, weight)) in (start..).zip(&sets) {
                let negation = sets.iter().position(|set| set.0 == factor.all_values() & !values);
                all.negations.push(start + negation.expect("each family has its negations"));
                all.literals.push(Literal { option, values, id });
                all.weights.push(weight / total);
                all.ordered.extend((factor.scale == Scale::Ordered).then_some(id));
            }
            all.starts.push(all.literals.len());
        }
        all
    }

    pub(crate) fn literals(&self) -> &[Literal] {
        &self.literals
    }

    pub(super) fn ordered(&self) -> &[usize] {
        &self.ordered
    }

    pub(crate) fn options(&self) -> usize {
        self.starts.len() - 1
    }

    pub(crate) fn weight(&self, literal: &Literal) -> f64 {
        self.weights[literal.id]
    }

    /// "`option` has just this value."
    pub(crate) fn is(&self, option: usize, value: u8) -> Literal {
        self.literals[self.starts[option] + usize::from(value)]
    }

    pub(crate) fn not(&self, literal: &Literal) -> Literal {
        self.literals[self.negations[literal.id]]
    }

    /// A literal of `option`, drawn by weight.
    pub(crate) fn draw(&self, option: usize, rng: &mut Rng) -> Literal {
        let (Range { start, end }, mut left) =
            (self.starts[option]..self.starts[option + 1], rng.random::<f64>());
        let reached = |&id: &usize| {
            left -= self.weights[id];
            left < 0.0
        };
        self.literals[(start..end).find(reached).unwrap_or(start)]
    }
}

fn weighted_sets(factor: &Factor, tuning: &Tuning) -> Vec<(Values, f64)> {
    let (size, all) = (factor.size(), factor.all_values());
    let shares = match factor.scale {
        Scale::Switch => return vec![(0b01, 1.0 - tuning.on_share), (0b10, tuning.on_share)],
        Scale::Unordered => tuning.unordered_shares,
        Scale::Ordered => tuning.ordered_shares,
    };
    let cuts = (1..size).filter(|_| factor.scale == Scale::Ordered).map(|value| (1 << value) - 1);
    let families: [Vec<Values>; 4] = [
        (0..size).map(|value| 1 << value).collect(),
        (0..size).map(|value| all & !(1 << value)).collect(),
        cuts.flat_map(|below: Values| [below, all & !below]).collect(),
        if size <= EVERY_SET { (1..all).collect() } else { Vec::new() },
    ];
    let mut sets: Vec<(Values, f64)> = Vec::new();
    for (family, share) in families.iter().zip(shares) {
        let weight = share / family.len() as f64;
        for &values in family {
            match sets.iter_mut().find(|set| set.0 == values) {
                Some(set) => set.1 += weight,
                None => sets.push((values, weight)),
            }
        }
    }
    sets
}
