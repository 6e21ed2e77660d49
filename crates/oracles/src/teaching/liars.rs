//! The built-in liars.

use std::collections::VecDeque;

use boolcore::{Bits, Columns, Dnf, DnfWithExceptions, Formula, Point, Term};
use rand::RngExt;

use super::{Liar, Query};
use crate::{Answer, Rng};

/// A built-in way to spend a budget of lies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Strategy {
    /// Lies at once, until the budget is spent.
    First,
    /// Lies about 5% of the points.
    #[default]
    Random,
    /// Lies about 1% of the points.
    Rare,
    /// Denies 30% of the positive points.
    Hide,
    /// Affirms 30% of the negative points.
    Invent,
    /// Lies within n/8 of the last counterexample.
    Near,
    /// Lies in the first and seventh answers after each equivalence query.
    AfterEq,
    /// Lies about 30% of the neighbours of the last 24 points.
    Neighbours,
    /// Answers as if the last term were missing and each other had a literal of the next in place
    /// of its first. On a target that is no DNF, as if its first variable were its last.
    Decoy,
    /// Answers as if each term lacked its first literal. On a target that is no DNF, affirms the
    /// points that have a positive neighbour.
    Short,
    /// Denies the points that satisfy exactly one term, which are the informative ones. On a target
    /// that is no DNF, those that have a negative neighbour.
    Boundary,
    /// Says "don't know" about 20% of the points.
    Shrug,
}

impl Strategy {
    /// Every strategy.
    pub const ALL: [Self; 12] = {
        use Strategy::*;
        [
            First, Random, Rare, Hide, Invent, Near, AfterEq, Neighbours, Decoy, Short, Boundary,
            Shrug,
        ]
    };

    /// Its name in a spec and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::First => "first",
            Self::Random => "random",
            Self::Rare => "rare",
            Self::Hide => "hide",
            Self::Invent => "invent",
            Self::Near => "near",
            Self::AfterEq => "after-eq",
            Self::Neighbours => "neighbours",
            Self::Decoy => "decoy",
            Self::Short => "short",
            Self::Boundary => "boundary",
            Self::Shrug => "shrug",
        }
    }

    /// A liar for one run against `target`.
    pub fn liar(self, target: &Formula) -> Box<dyn Liar> {
        let terms = || Some(DnfWithExceptions::from_formula(target, target.vars())?.dnf.terms);
        match self {
            Self::First => lying_when(|_, _| true),
            Self::Random => lying_when(|_, rng| rng.random_bool(0.05)),
            Self::Rare => lying_when(|_, rng| rng.random_bool(0.01)),
            Self::Hide => lying_when(|query, rng| query.truth && rng.random_bool(0.3)),
            Self::Invent => lying_when(|query, rng| !query.truth && rng.random_bool(0.3)),
            Self::Near => lying_when(|query, _| {
                let radius = (query.point.len() / 8).max(2);
                query.counterexample.is_some_and(|last| last.distance(query.point) <= radius)
            }),
            Self::AfterEq => lying_when(|query, _| matches!(query.since_equivalence, 0 | 6)),
            Self::Neighbours => lying_about_neighbours(),
            Self::Decoy | Self::Short if let Some(terms) = terms() => {
                let decoy = decoy(&terms, self == Self::Decoy);
                lying_when(move |query, _| decoy.eval(query.point) != query.truth)
            }
            Self::Boundary if let Some(terms) = terms() => lying_when(move |query, _| {
                terms.iter().filter(|t| t.eval(query.point)).count() == 1
            }),
            Self::Decoy => lying_about_a_variable(target),
            Self::Short => lying_at_the_edge(target, false),
            Self::Boundary => lying_at_the_edge(target, true),
            Self::Shrug => {
                Box::new(
                    |query: &Query, rng: &mut Rng| {
                        if rng.random_bool(0.2) { Answer::DontKnow } else { query.truth.into() }
                    },
                )
            }
        }
    }
}

fn lying_when(mut tempted: impl FnMut(&Query, &mut Rng) -> bool + 'static) -> Box<dyn Liar> {
    Box::new(move |query: &Query, rng: &mut Rng| query.lie_if(tempted(query, rng)))
}

fn lying_about_neighbours() -> Box<dyn Liar> {
    let mut recent = VecDeque::<Point>::new();
    lying_when(move |query, rng| {
        let is_neighbour = |old: &Point| old.differences(query.point).take(2).count() == 1;
        let lie = recent.iter().any(is_neighbour) && rng.random_bool(0.3);
        recent.truncate(23);
        recent.push_front(query.point.clone());
        lie
    })
}

/// Lies about the points of this value that have a neighbour of the other.
fn lying_at_the_edge(target: &Formula, value: bool) -> Box<dyn Liar> {
    let support = target.support();
    let (target, rows) = (target.renumbered(&support), support.len());
    lying_when(move |query, _| {
        // Row i is the point with variable i flipped.
        let column = |(row, &var): (usize, &usize)| {
            let mut bits = if query.point.get(var) { Bits::ones(rows) } else { Bits::zeros(rows) };
            bits.flip(row);
            bits
        };
        let neighbours = || Columns::new(support.iter().enumerate().map(column).collect(), rows);
        query.truth == value && target.eval_columns(&neighbours()).iter().any(|own| own != value)
    })
}

/// Answers as if the target's first variable were its last.
fn lying_about_a_variable(target: &Formula) -> Box<dyn Liar> {
    let support = target.support();
    let decoy = target.substitute(&|var| {
        Formula::var(if var == support[0] { support[support.len() - 1] } else { var })
    });
    lying_when(move |query, _| decoy.eval(query.point) != query.truth)
}

fn decoy(terms: &[Term], mixed: bool) -> Dnf {
    let count = if mixed && terms.len() > 1 { terms.len() - 1 } else { terms.len() };
    let altered = |i: usize| {
        let borrowed = terms[(i + 1) % terms.len()].iter().next();
        terms[i].iter().skip(1).chain(borrowed.filter(|_| mixed || terms[i].len() < 2)).collect()
    };
    (0..count).map(altered).collect()
}
