//! Short formulas for truth tables.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::cover::cover;
use super::symmetry::{by_count, opposing};
use crate::{Bits, Dnf, Formula, Literal, Term};

/// A short formula for a truth table. It is not always the shortest.
pub fn table_formula(table: &Bits) -> Formula {
    let table: Vec<bool> = table.iter().collect();
    shortest(&table, &Vec::from_iter(0..table.len().ilog2() as usize))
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
        let table: Bits = table.iter().map(|&entry| entry == value).collect();
        factor(cover(&table, &table).terms).substitute(&|bit| Formula::var(vars[bit]))
    };
    let options = [factored(true), !factored(false)].into_iter().chain(counted(table, vars));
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
fn counted(table: &[bool], vars: &[usize]) -> Option<Formula> {
    let entries = table.iter().copied().enumerate();
    let negated =
        opposing(vars.len(), entries.clone().filter(|entry| entry.1).map(|entry| entry.0));
    let values = by_count(vars.len(), negated, entries)?;
    let literal = |(bit, &var)| Formula::Literal(Literal::new(var, negated >> bit & 1 == 0));
    Some(Formula::symmetric(&Vec::from_iter(vars.iter().enumerate().map(literal)), &values))
}

/// Takes the commonest literal out of the terms that have it, again and again.
pub(super) fn factor(terms: Vec<Term>) -> Formula {
    let mut counts = BTreeMap::<Literal, usize>::new();
    terms.iter().flat_map(Term::iter).for_each(|l| *counts.entry(l).or_default() += 1);
    let Some((common, 2..)) = counts.into_iter().min_by_key(|&(_, count)| Reverse(count)) else {
        return Dnf { terms }.to_formula();
    };
    let (with, others): (Vec<_>, Vec<_>) = terms.into_iter().partition(|t| t.contains(common));
    let inner = factor(with.iter().map(|term| term.without(common)).collect());
    Formula::or([Formula::and([Formula::Literal(common), inner]), factor(others)])
}
