//! Draws points along the paths of a diagram that end in one class.

use boolcore::{Bits, Columns, Point};
use rand::{Rng as _, RngExt};
use rand_distr::Binomial;

use super::weighted::{Edges, Layer, WeightedDiagram};
use crate::Rng;

/// The choice of one variable at one node.
#[derive(Clone, Copy)]
struct Fork {
    /// The probability of 1, given the path so far and the class.
    chance: f64,
    to: [u32; 2],
}

enum Choice {
    Free(f64),
    Forks(Vec<Fork>),
}

impl Choice {
    fn at(&self, node: u32) -> Fork {
        match *self {
            Self::Free(chance) => Fork { chance, to: [node; 2] },
            Self::Forks(ref forks) => forks[node as usize],
        }
    }
}

/// A distribution, conditioned on a set of points. No draw is ever rejected.
pub(super) struct Sampler {
    /// Each variable and how it is chosen, in the diagram's order.
    choices: Vec<(usize, Choice)>,
}

impl Sampler {
    /// Conditions on the functions' values being `wanted`, unless they are at no point.
    pub(super) fn new<const N: usize>(
        diagram: &WeightedDiagram<N>,
        wanted: [bool; N],
    ) -> Option<Self> {
        let mut choices = Vec::new();
        let condition = |var: usize, layer: &Layer, through: &[[f64; 2]]| {
            // Not a number where neither edge leads to the class, but no path goes there.
            let fork = |(&[zero, one], &Edges { to, .. }): (&[f64; 2], _)| Fork {
                chance: 1.0 / (1.0 + (zero - one).exp()),
                to,
            };
            let choice = match layer {
                Layer::Free(chance) => Choice::Free(*chance),
                Layer::Edges(edges) => Choice::Forks(through.iter().zip(edges).map(fork).collect()),
            };
            choices.push((var, choice));
        };
        let ln_weight = diagram.ln_weight(|values| values == wanted, condition);
        choices.reverse();
        ln_weight.is_finite().then_some(Self { choices })
    }

    pub(super) fn point(&self, rng: &mut Rng) -> Point {
        let (mut point, mut node) = (Point::zeros(self.choices.len()), 0);
        for (var, choice) in &self.choices {
            point.set(*var, follow(choice.at(node), &mut node, rng));
        }
        point
    }

    pub(super) fn columns(&self, rows: usize, rng: &mut Rng) -> Columns {
        let mut nodes = vec![0u32; rows];
        let mut columns = vec![Bits::default(); self.choices.len()];
        for (var, choice) in &self.choices {
            let word = |nodes: &mut [u32]| match choice {
                Choice::Free(chance) => biased_word(*chance, rng),
                Choice::Forks(forks) => nodes.iter_mut().rfold(0, |word, node| {
                    word << 1 | u64::from(follow(forks[*node as usize], node, rng))
                }),
            };
            columns[*var] = Bits::from_words(nodes.chunks_mut(64).map(word).collect(), rows);
        }
        Columns::new(columns, rows)
    }

    /// Sends all the draws down the diagram together, splitting them binomially at each node, so
    /// that the cost grows with the distinct points and not with `count`.
    pub(super) fn multiset(&self, count: u64, rng: &mut Rng) -> Vec<(Point, u64)> {
        let mut drawn = Vec::new();
        let blank = Point::zeros(self.choices.len());
        let mut waiting = Vec::from_iter((count > 0).then_some((blank, 0, 0, count)));
        while let Some((mut point, depth, mut node, mut count)) = waiting.pop() {
            for (depth, &(var, ref choice)) in self.choices.iter().enumerate().skip(depth) {
                let fork = choice.at(node);
                if count == 1 {
                    point.set(var, follow(fork, &mut node, rng));
                    continue;
                }
                let ones =
                    rng.sample(Binomial::new(count, fork.chance).expect("it is a probability"));
                let value = ones == count;
                if ones > 0 && !value {
                    waiting.push((point.flipped([var]), depth + 1, fork.to[1], ones));
                    count -= ones;
                }
                point.set(var, value);
                node = fork.to[usize::from(value)];
            }
            drawn.push((point, count));
        }
        drawn
    }
}

/// Chooses the variable's value and moves `node` along its edge.
#[inline]
fn follow(fork: Fork, node: &mut u32, rng: &mut Rng) -> bool {
    let value = rng.random::<f64>() < fork.chance;
    *node = fork.to[usize::from(value)];
    value
}

/// 64 coins. Each compares a random fraction with `chance` a binary digit at a time, so a fair
/// coin takes one word from the generator and any other about eight.
fn biased_word(chance: f64, rng: &mut Rng) -> u64 {
    let mut digits = (chance * 2f64.powi(64)) as u64;
    let (mut below, mut tied) = (0, !0u64);
    while tied != 0 && digits != 0 {
        let (random, digit) = (rng.next_u64(), (digits >> 63).wrapping_neg());
        below |= tied & digit & !random;
        tied &= !(digit ^ random);
        digits <<= 1;
    }
    below
}
