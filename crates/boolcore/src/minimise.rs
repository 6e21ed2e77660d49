//! Short formulas for truth tables.
//!
//! A truth table of k variables has 2^k bits, and bit `i` of an index is the value of variable `i`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::{Bits, Dnf, Formula, Literal, Term};

/// A short formula for a truth table. It is not always the shortest.
pub fn formula(table: &Bits) -> Formula {
    let table: Vec<bool> = table.iter().collect();
    shortest(&table, &Vec::from_iter(0..table.len().ilog2() as usize))
}

/// An irredundant DNF of prime terms that holds wherever the table `must` does, and only where
/// the table `may` does: the method of Minato and Morreale.
pub fn cover(must: &Bits, may: &Bits) -> Dnf {
    let mut terms = Vec::new();
    add_cover(&Vec::from_iter(must.iter()), &Vec::from_iter(may.iter()), &mut terms);
    Dnf { terms }
}

/// Adds the terms of a cover, and returns the table of what they cover.
fn add_cover(must: &[bool], may: &[bool], terms: &mut Vec<Term>) -> Vec<bool> {
    if !must.contains(&true) {
        return vec![false; must.len()];
    }
    if must.len() == 1 || !may.contains(&false) {
        terms.push(Term::default());
        return vec![true; must.len()];
    }
    let half = must.len() / 2;
    let (must, may) = ([&must[..half], &must[half..]], [&may[..half], &may[half..]]);
    let table = |value: &dyn Fn(usize) -> bool| Vec::from_iter((0..half).map(value));
    let own = [0, 1].map(|side| {
        let first = terms.len();
        let covered = add_cover(&table(&|i| must[side][i] && !may[1 - side][i]), may[side], terms);
        let literal = Literal::new(half.ilog2() as usize, side == 1);
        terms[first..].iter_mut().for_each(|term| *term = term.with(literal));
        covered
    });
    let left = table(&|i| (0..2).any(|side| must[side][i] && !own[side][i]));
    let shared = add_cover(&left, &table(&|i| may[0][i] && may[1][i]), terms);
    own.iter().flat_map(|own| own.iter().zip(&shared).map(|(a, b)| a | b)).collect()
}

/// The function of `parts` that is bit `c` of `values` when exactly `c` of them hold.
pub(crate) fn symmetric(parts: &[Formula], values: &Bits) -> Formula {
    if (1..values.len()).all(|count| values.get(count) != values.get(count - 1)) {
        return Formula::xor(parts.iter().cloned().chain([Formula::Constant(values.get(0))]));
    }
    let at_least = |count| Formula::at_least(count as u64, parts.iter().map(|f| (1, f.clone())));
    let holds = |count: usize| count < values.len() && values.get(count);
    let starts = (0..values.len()).filter(|&c| holds(c) && (c == 0 || !holds(c - 1)));
    let ends = (1..=values.len()).filter(|&c| holds(c - 1) && !holds(c));
    Formula::or(starts.zip(ends).map(|(from, to)| Formula::and([at_least(from), !at_least(to)])))
}

/// A formula for `table`, whose index bits stand for `vars`.
fn shortest(table: &[bool], vars: &[usize]) -> Formula {
    if table.iter().all(|&value| value == table[0]) {
        return Formula::Constant(table[0]);
    }
    if let Some(formula) = (0..vars.len()).find_map(|bit| peel(table, vars, bit)) {
        return formula;
    }
    let factored = |value: bool| {
        let table: Bits = table.iter().map(|&own| own == value).collect();
        factor(cover(&table, &table).terms).substitute(&|bit| Formula::var(vars[bit]))
    };
    let options = [factored(true), !factored(false)].into_iter().chain(by_count(table, vars));
    options.min_by_key(Formula::literal_count).unwrap_or_else(|| unreachable!("there are two"))
}

/// The table as one variable joined to a function of the others, if it is one.
fn peel(table: &[bool], vars: &[usize], bit: usize) -> Option<Formula> {
    let side = |value| (0..table.len()).filter(move |i| i >> bit & 1 == value).map(|i| table[i]);
    let sides: [Vec<bool>; 2] = [side(0).collect(), side(1).collect()];
    let rest = |side: usize| shortest(&sides[side], &[&vars[..bit], &vars[bit + 1..]].concat());
    let is = |side: usize| Formula::Literal(Literal::new(vars[bit], side == 1));
    if sides[0] == sides[1] {
        return Some(rest(0));
    }
    for (side, values) in sides.iter().enumerate() {
        if !values.contains(&false) {
            return Some(Formula::or([is(side), rest(1 - side)]));
        }
        if !values.contains(&true) {
            return Some(Formula::and([is(1 - side), rest(1 - side)]));
        }
    }
    sides[0].iter().zip(&sides[1]).all(|(a, b)| a != b).then(|| Formula::xor([is(1), rest(0)]))
}

/// The table as a function of how many literals hold, with each literal signed to favour true.
fn by_count(table: &[bool], vars: &[usize]) -> Option<Formula> {
    let trues =
        |bit, value| (0..table.len()).filter(|i| i >> bit & 1 == value && table[*i]).count();
    let negated: usize =
        (0..vars.len()).filter(|&b| trues(b, 0) > trues(b, 1)).map(|b| 1 << b).sum();
    let values: Bits = (0..=vars.len()).map(|count| table[((1 << count) - 1) ^ negated]).collect();
    let literal = |(bit, &var)| Formula::Literal(Literal::new(var, negated >> bit & 1 == 0));
    (0..table.len())
        .all(|i| table[i] == values.get((i ^ negated).count_ones() as usize))
        .then(|| symmetric(&Vec::from_iter(vars.iter().enumerate().map(literal)), &values))
}

/// Takes the commonest literal out of the terms that have it, again and again.
fn factor(terms: Vec<Term>) -> Formula {
    let mut counts = BTreeMap::<Literal, usize>::new();
    terms.iter().flat_map(Term::iter).for_each(|l| *counts.entry(l).or_default() += 1);
    let Some((common, 2..)) = counts.into_iter().min_by_key(|&(_, count)| Reverse(count)) else {
        return Dnf { terms }.to_formula();
    };
    let (with, others): (Vec<_>, Vec<_>) = terms.into_iter().partition(|t| t.contains(common));
    let inner = factor(with.iter().map(|term| term.without(common)).collect());
    Formula::or([Formula::and([Formula::Literal(common), inner]), factor(others)])
}
