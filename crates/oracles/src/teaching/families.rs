//! Targets that are no short DNF: arithmetic, votes, trees and deep formulas.

use std::ops::{Range, RangeInclusive};

use boolcore::{Circuit, Formula, Literal, Wire};
use rand::RngExt;
use rand::seq::index;

use crate::{Error, Result, Rng};

/// The sizes of a target. With fewer inputs there is no multiplexer.
const INPUTS: RangeInclusive<usize> = 3..=10_000;
/// The weights of the voters.
const WEIGHTS: RangeInclusive<u32> = 1..=4;

/// A built-in family of targets, with a member or a random one for each number of inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TargetFamily {
    /// The highest bit of the sum of two numbers, without its carry.
    Adder,
    /// Whether one number is greater than another.
    Comparator,
    /// The input that an address selects.
    Multiplexer,
    /// Whether voters with small random weights have a majority.
    Vote,
    /// A random decision tree with a node for each input. Branches may read the same input.
    Tree,
    /// A random formula that reads each input once, with AND and OR in turn.
    ReadOnce,
}

impl TargetFamily {
    /// Every family.
    pub const ALL: [Self; 6] =
        [Self::Adder, Self::Comparator, Self::Multiplexer, Self::Vote, Self::Tree, Self::ReadOnce];

    /// Its name in a spec.
    pub fn name(self) -> &'static str {
        match self {
            Self::Adder => "adder",
            Self::Comparator => "comparator",
            Self::Multiplexer => "multiplexer",
            Self::Vote => "vote",
            Self::Tree => "tree",
            Self::ReadOnce => "read-once",
        }
    }

    /// The largest member with at most `inputs` variables. A number's lowest bit comes first.
    pub fn target(self, inputs: usize, rng: &mut Rng) -> Result<Formula> {
        if !INPUTS.contains(&inputs) {
            let (name, least, most) = (self.name(), INPUTS.start(), INPUTS.end());
            let fault = format!("a target of `{name}` has {least} to {most} inputs, not {inputs}");
            return Err(Error::Invalid(fault));
        }
        Ok(match self {
            Self::Adder => built(|circuit| highest_sum_bit(circuit, inputs / 2)),
            Self::Comparator => built(|circuit| is_greater(circuit, inputs / 2)),
            Self::Multiplexer => multiplexer(inputs),
            Self::Vote => vote(inputs, rng),
            Self::Tree => tree(&Vec::from_iter(0..inputs), inputs, rng),
            Self::ReadOnce => read_once(0..inputs, rng.random(), rng),
        })
    }
}

fn built(build: impl FnOnce(&mut Circuit) -> Wire) -> Formula {
    let mut circuit = Circuit::default();
    let output = build(&mut circuit);
    circuit.to_formula(output)
}

/// The carry out of the lowest `places` of two numbers of `bits` bits, of which the second may be
/// inverted.
fn carry(circuit: &mut Circuit, bits: usize, places: usize, inverted: bool) -> Wire {
    (0..places).fold(Wire::FALSE, |carry, place| {
        let (a, b) = (circuit.input(place), circuit.input(bits + place) ^ inverted);
        let differ = circuit.xor(a, b);
        circuit.choose(differ, carry, a)
    })
}

fn highest_sum_bit(circuit: &mut Circuit, bits: usize) -> Wire {
    let carry = carry(circuit, bits, bits - 1, false);
    let digits = [circuit.input(bits - 1), circuit.input(2 * bits - 1), carry];
    circuit.parity(digits)
}

/// a > b just when a + !b overflows.
fn is_greater(circuit: &mut Circuit, bits: usize) -> Wire {
    carry(circuit, bits, bits, true)
}

/// The address comes first, and then the inputs that it selects from.
fn multiplexer(inputs: usize) -> Formula {
    let bits = (1..).take_while(|bits| bits + (1 << bits) <= inputs).count();
    Formula::or((0..1 << bits).map(|address: usize| {
        let digit = |place| Formula::Literal(Literal::new(place, address >> place & 1 == 1));
        Formula::and((0..bits).map(digit).chain([Formula::var(bits + address)]))
    }))
}

fn vote(voters: usize, rng: &mut Rng) -> Formula {
    let weights = Vec::from_iter((0..voters).map(|_| rng.random_range(WEIGHTS)));
    let majority = u64::from(weights.iter().sum::<u32>()) / 2 + 1;
    Formula::at_least(majority, weights.into_iter().zip((0..voters).map(Formula::var)))
}

/// A tree of `nodes` decisions, from 1 to the number of `unread` inputs.
fn tree(unread: &[usize], nodes: usize, rng: &mut Rng) -> Formula {
    let mut unread = unread.to_vec();
    let decision = Formula::Literal(Literal::new(
        unread.swap_remove(rng.random_range(0..unread.len())),
        rng.random(),
    ));
    if nodes == 1 {
        return decision;
    }
    let on_one_side = rng.random_range(0..nodes);
    let [then, otherwise] = [on_one_side, nodes - 1 - on_one_side].map(|nodes| match nodes {
        0 => Formula::Constant(rng.random()),
        _ => tree(&unread, nodes, rng),
    });
    Formula::or([Formula::and([decision.clone(), then]), Formula::and([!decision, otherwise])])
}

/// Gates have two or three parts, so the depth grows with the logarithm of the inputs.
fn read_once(vars: Range<usize>, is_and: bool, rng: &mut Rng) -> Formula {
    if vars.len() == 1 {
        return Formula::Literal(Literal::new(vars.start, rng.random()));
    }
    let count = rng.random_range(2..=3).min(vars.len());
    let mut cuts = index::sample(rng, vars.len() - 1, count - 1).into_vec();
    cuts.sort_unstable();
    let ends = cuts.into_iter().map(|cut| vars.start + cut + 1).chain([vars.end]);
    let bounds = Vec::from_iter([vars.start].into_iter().chain(ends));
    let parts = bounds.windows(2).map(|part| read_once(part[0]..part[1], !is_and, rng));
    if is_and { Formula::and(parts) } else { Formula::or(parts) }
}
