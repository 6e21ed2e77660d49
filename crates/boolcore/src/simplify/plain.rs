//! The form of g(t1..tk) that reads best.

use std::cmp::Reverse;

use super::symmetry::{by_count, opposing};
use crate::{Bits, KTerm, Outer, Term};

/// With more terms, g is not listed cell by cell.
const MAX_LISTED_TERMS: usize = 14;

/// The same function in the form that reads best, with no more literals or terms.
pub fn plainest(formula: KTerm) -> KTerm {
    let formula = tidy_scorecard(formula);
    if formula.k() > MAX_LISTED_TERMS {
        return formula;
    }
    let mut listed = Listed::new(&formula);
    while listed.drop_idle_term() || listed.join_two_terms() {}
    if let Some(named) = listed.named() {
        return named;
    }
    // A scorecard reads better than its table, unless the table has lost literals.
    let shorter = listed.terms.iter().map(Term::len).sum::<usize>() < formula.literal_count();
    match formula.outer() {
        Outer::Scorecard { .. } if !shorter => formula,
        Outer::Scorecard { .. } => without_idle_terms(&formula),
        _ => listed.counted().unwrap_or_else(|| join(listed.terms, Outer::Table(listed.cells))),
    }
}

fn join(terms: Vec<Term>, outer: Outer) -> KTerm {
    KTerm::new(terms, outer).expect("g was made for these terms")
}

/// The opposite of a term, if that is a term too.
fn negation(term: &Term) -> Option<Term> {
    (term.len() == 1).then(|| term.iter().map(|literal| !literal).collect())
}

/// Gives single literals positive points, and puts the most points first.
fn tidy_scorecard(formula: KTerm) -> KTerm {
    let Outer::Scorecard { points, threshold } = formula.outer() else { return formula };
    let mut threshold = *threshold;
    let mut lines = Vec::from_iter(formula.terms().iter().cloned().zip(points.iter().copied()));
    for (term, points) in lines.iter_mut().filter(|line| line.1 < 0) {
        if let Some(opposite) = negation(term) {
            (*term, threshold, *points) = (opposite, threshold - *points, -*points);
        }
    }
    lines.sort_by_key(|line| Reverse(line.1));
    let (terms, points) = lines.into_iter().unzip();
    join(terms, Outer::Scorecard { points, threshold })
}

/// A scorecard less the terms whose points never change the outcome.
fn without_idle_terms(formula: &KTerm) -> KTerm {
    let Outer::Scorecard { points, threshold } = formula.outer() else { return formula.clone() };
    let listed = Listed::new(formula);
    let kept = (0..formula.k()).filter(|&index| !listed.ignores(index));
    let (terms, points) = kept.map(|i| (formula.terms()[i].clone(), points[i])).unzip();
    join(terms, Outer::Scorecard { points, threshold: *threshold })
}

/// Terms with the truth table of g.
#[derive(Clone)]
struct Listed {
    terms: Vec<Term>,
    cells: Bits,
}

impl Listed {
    fn new(formula: &KTerm) -> Self {
        let k = formula.k();
        let value = |cell: usize| formula.outer().eval((0..k).map(|index| cell >> index & 1 == 1));
        Self { terms: formula.terms().to_vec(), cells: (0..1 << k).map(value).collect() }
    }

    fn is(&self, value: impl Fn(usize) -> bool) -> bool {
        self.cells.iter().enumerate().all(|(cell, entry)| entry == value(cell))
    }

    fn ignores(&self, index: usize) -> bool {
        self.is(|cell| self.cells.get(cell ^ 1 << index))
    }

    /// Removes a term, keeping the cells in which it holds.
    fn remove(&mut self, index: usize) -> Term {
        let cells = self.cells.iter().enumerate().filter(|(cell, _)| cell >> index & 1 == 1);
        self.cells = cells.map(|(_, value)| value).collect();
        self.terms.remove(index)
    }

    fn drop_idle_term(&mut self) -> bool {
        let idle = (0..self.terms.len()).find(|&index| self.ignores(index));
        idle.map(|index| self.remove(index)).is_some()
    }

    /// The same function, with the single literals among the terms of `mask` negated.
    fn flipped(&self, mask: usize) -> Option<Self> {
        let term = |(index, term): (usize, &Term)| match mask >> index & 1 {
            1 => negation(term),
            _ => Some(term.clone()),
        };
        let terms = self.terms.iter().enumerate().map(term).collect::<Option<_>>()?;
        Some(Self {
            terms,
            cells: (0..self.cells.len()).map(|c| self.cells.get(c ^ mask)).collect(),
        })
    }

    /// Makes one term of two that matter only together. An "any of" or "none of" stays.
    fn join_two_terms(&mut self) -> bool {
        if self.any_or_none().is_some() && self.all_of().is_none() {
            return false;
        }
        for (first, second) in (0..self.terms.len()).flat_map(|j| (0..j).map(move |i| (i, j))) {
            let both = 1 << first | 1 << second;
            for mask in [0, 1 << first, 1 << second, both] {
                let apart = |cell: usize| (cell ^ mask) & both != both;
                let together = self.is(|cell| {
                    self.cells.get(if apart(cell) { cell & !both | mask } else { cell })
                });
                if let Some(mut joined) = together.then(|| self.flipped(mask)).flatten() {
                    let removed = joined.remove(second);
                    joined.terms[first] =
                        joined.terms[first].iter().chain(removed.iter()).collect();
                    *self = joined;
                    return true;
                }
            }
        }
        false
    }

    /// The one cell that has `value`, if there is just one.
    fn only_cell(&self, value: bool) -> Option<usize> {
        let mut cells = (0..self.cells.len()).filter(|&cell| self.cells.get(cell) == value);
        cells.next().filter(|_| cells.next().is_none())
    }

    /// The function as one term.
    fn all_of(&self) -> Option<KTerm> {
        let terms = self.flipped(self.only_cell(true)? ^ (self.cells.len() - 1))?.terms;
        Some(join(vec![terms.iter().flat_map(Term::iter).collect()], Outer::AnyOf))
    }

    fn any_or_none(&self) -> Option<KTerm> {
        [(false, Outer::AnyOf), (true, Outer::NoneOf)].into_iter().find_map(|(value, outer)| {
            Some(join(self.flipped(self.only_cell(value)?)?.terms, outer))
        })
    }

    /// The function with a g that has a name.
    fn named(&self) -> Option<KTerm> {
        if self.terms.is_empty() {
            return Some(KTerm::constant(self.cells.get(0)));
        }
        self.all_of().or_else(|| self.any_or_none()).or_else(|| self.parity())
    }

    /// The function as a parity, with its single literals made positive.
    fn parity(&self) -> Option<KTerm> {
        let negative = |term: &Term| matches!(term.literals(), [literal] if !literal.value());
        let mask = (0..self.terms.len()).filter(|&i| negative(&self.terms[i])).map(|i| 1 << i);
        let Self { terms, cells } = self.flipped(mask.sum())?;
        let even = cells.get(0);
        let is_parity =
            cells.iter().enumerate().all(|(c, entry)| entry == even ^ (c.count_ones() % 2 == 1));
        is_parity.then(|| join(terms, if even { Outer::Even } else { Outer::Odd }))
    }

    /// The function by how many terms hold, as they are or with single literals turned to
    /// favour true.
    fn counted(&self) -> Option<KTerm> {
        let k = self.terms.len();
        [0, opposing(k, self.cells.iter_ones())].into_iter().find_map(|mask| {
            let values = by_count(k, mask, self.cells.iter().enumerate())?;
            Some(join(self.flipped(mask)?.terms, Outer::Count(values)))
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::{Literal, Point};
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn the_function_stays_and_does_not_grow() {
        let mut rng = rand_pcg::Pcg64Mcg::seed_from_u64(1);
        for trial in 0..2000 {
            let k = rng.random_range(0..5);
            let term = |_| {
                let len = rng.random_range(1..3);
                (0..len).map(|_| Literal::from_index(rng.random_range(0..12))).collect()
            };
            let terms = (0..k).map(term).collect();
            let points = (0..k).map(|_| rng.random_range(-4..5)).collect();
            let outer = match trial % 3 {
                0 => Outer::Table(Bits::random(1 << k, &mut rng)),
                1 => Outer::Count(Bits::random(k + 1, &mut rng)),
                _ => Outer::Scorecard { points, threshold: rng.random_range(-3..6) },
            };
            let formula = join(terms, outer);
            let plain = plainest(formula.clone());
            assert!(Point::all(6).all(|point| plain.eval(&point) == formula.eval(&point)));
            assert!(plain.k() <= k && plain.literal_count() <= formula.literal_count());
        }
    }
}
