//! One check of the guess, and drawing a configuration for it.

use boolcore::{KTerm, Literal, Point, Term};
use oracles::Rng;
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::guess::{is_union, mentioned};

/// Draws that are rejected this often are given up.
pub(crate) const TRIES: usize = 32;

/// Where a check looks. Terms are named by their literals, so a check outlives a rewording.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Region {
    /// Where the term holds and decides the formula: is a literal missing?
    Inside(Term),
    /// The same, but with this literal false: is it needed?
    Edge(Term, Literal),
    /// Where no term of an OR or NOR holds, or where another formula passes: is a term missing?
    Outside,
    /// Where just these two terms hold: do they cancel?
    Both(Term, Term),
    /// Of the formula's options just these two are on, or one if they are the same.
    Few(usize, usize),
    /// No condition.
    Anywhere,
}

/// A region, and how the options that it leaves open are set.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Check {
    pub(crate) region: Region,
    /// The chance, in percent, that each is on.
    pub(crate) density: u32,
}

impl Region {
    /// Whether it is not tied to particular terms or options.
    pub(crate) fn is_wide(&self) -> bool {
        matches!(self, Self::Outside | Self::Anywhere)
    }

    /// Whether `point` lies in this region of `formula`.
    pub(crate) fn contains(&self, point: &Point, formula: &KTerm) -> bool {
        match self {
            Self::Inside(term) => term.eval(point) && decides(term, point, formula),
            Self::Edge(term, edge) => {
                term.iter().all(|literal| literal.eval(point) != (literal == *edge))
                    && decides(term, point, formula)
            }
            Self::Outside => formula.eval(point) == fails_outside(formula),
            Self::Both(first, second) => {
                formula.terms().iter().all(|t| t.eval(point) == (t == first || t == second))
            }
            Self::Few(first, second) => {
                let mut literals = formula.terms().iter().flat_map(Term::iter);
                literals.all(|lit| point.get(lit.var()) == [*first, *second].contains(&lit.var()))
            }
            Self::Anywhere => true,
        }
    }
}

/// The value of `formula` at `point` if `term` had the value `holds`.
pub(crate) fn value_with(term: &Term, holds: bool, point: &Point, formula: &KTerm) -> bool {
    let values = formula.terms().iter().map(|t| if t == term { holds } else { t.eval(point) });
    formula.outer().eval(values)
}

/// Whether the other terms leave it to `term`.
pub(crate) fn decides(term: &Term, point: &Point, formula: &KTerm) -> bool {
    value_with(term, true, point, formula) != value_with(term, false, point, formula)
}

/// The value of `formula` in [`Region::Outside`].
pub(crate) fn fails_outside(formula: &KTerm) -> bool {
    is_union(formula) && formula.outer().eval([])
}

impl Check {
    /// A random configuration, changed as little as the region needs. Where terms are in each
    /// other's way it may miss the region.
    pub(crate) fn draw(&self, formula: &KTerm, vars: usize, rng: &mut Rng) -> Point {
        let terms = formula.terms();
        let mut point: Point = (0..vars).map(|_| rng.random_ratio(self.density, 100)).collect();
        let mut held = Vec::new();
        let wanted = match &self.region {
            Region::Anywhere => return point,
            Region::Few(first, second) => {
                for var in mentioned(formula, vars).iter_ones() {
                    point.set(var, var == *first || var == *second);
                }
                return point;
            }
            Region::Outside => term_values(formula, rng, |values| !formula.outer().eval(values)),
            Region::Both(first, second) => {
                terms.iter().map(|t| t == first || t == second).collect()
            }
            Region::Inside(term) => {
                held.extend(term.iter());
                context(formula, term, rng)
            }
            Region::Edge(term, edge) => {
                held.extend(term.iter().map(|lit| if lit == *edge { !lit } else { lit }));
                context(formula, term, rng)
            }
        };
        let with_value = |value| terms.iter().zip(&wanted).filter(move |term| *term.1 == value);
        for literal in with_value(true).flat_map(|term| term.0.iter()) {
            if !held.contains(&!literal) {
                held.push(literal);
            }
        }
        held.iter().for_each(|literal| literal.satisfy(&mut point));
        break_terms(&Vec::from_iter(with_value(false).map(|term| term.0)), &held, &mut point, rng);
        point
    }
}

/// Values of the other terms under which `term` decides the formula.
fn context(formula: &KTerm, term: &Term, rng: &mut Rng) -> Vec<bool> {
    let at = formula.terms().iter().position(|other| other == term).expect("a term of the formula");
    let mut values = term_values(formula, rng, |mut values| {
        let before = formula.outer().eval(values.clone());
        values[at] ^= true;
        formula.outer().eval(values) != before
    });
    values[at] = false;
    values
}

/// Random values of the terms that `suit`. For an OR or NOR, and as a last resort, none holds.
fn term_values(formula: &KTerm, rng: &mut Rng, suit: impl Fn(Vec<bool>) -> bool) -> Vec<bool> {
    let tries = if is_union(formula) { 0 } else { TRIES };
    let draw = |_| {
        let share = rng.random();
        (0..formula.k()).map(|_| rng.random_bool(share)).collect::<Vec<_>>()
    };
    let found = (0..tries).map(draw).find(|values| suit(values.clone()));
    found.unwrap_or_else(|| vec![false; formula.k()])
}

/// Flips literals, other than those `held`, until none of `terms` holds. A flip can bring another
/// term on, so the number of flips is bounded.
fn break_terms(terms: &[&Term], held: &[Literal], point: &mut Point, rng: &mut Rng) {
    let free = |term: &Term| term.iter().filter(|lit| !held.contains(lit)).collect::<Vec<_>>();
    for _ in 0..4 * terms.len() {
        let holding = terms.iter().filter(|term| term.eval(point)).map(|term| free(term));
        let breakable: Vec<_> = holding.filter(|literals| !literals.is_empty()).collect();
        let Some(literal) = breakable.choose(rng).and_then(|term| term.choose(rng)) else { return };
        point.flip(literal.var());
    }
}
