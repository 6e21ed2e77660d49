//! Two-level forms of truth tables that may have "don't care" entries.

use std::iter;

use crate::{Bits, Dnf, KTerm, Literal, Outer, Term};

/// A variable is taken to be XORed with the rest if this many pairs of entries show it and none denies.
const XOR_WITNESSES: usize = 4;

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
    let one_sided = [0, 1].map(|side| {
        let first = terms.len();
        let covered = add_cover(&table(&|i| must[side][i] && !may[1 - side][i]), may[side], terms);
        let literal = Literal::new(half.ilog2() as usize, side == 1);
        terms[first..].iter_mut().for_each(|term| *term = term.with(literal));
        covered
    });
    let left = table(&|i| (0..2).any(|side| must[side][i] && !one_sided[side][i]));
    let shared = add_cover(&left, &table(&|i| may[0][i] && may[1][i]), terms);
    one_sided.iter().flat_map(|side| side.iter().zip(&shared).map(|(a, b)| a | b)).collect()
}

/// A DNF and a negated DNF that hold on the table `on` and not on the table `off`.
pub fn exact_forms(on: &Bits, off: &Bits) -> [KTerm; 2] {
    [(on, off, Outer::AnyOf), (off, on, Outer::NoneOf)].map(|(must, never, outer)| {
        KTerm::new(cover(must, &!never.clone()).terms, outer).expect("an OR takes any k")
    })
}

/// A truth table that has the known values, and a short formula.
pub fn complete(known: &[Option<bool>]) -> Vec<bool> {
    if let Some(values) = known.iter().copied().collect() {
        return values;
    }
    if let Some(values) = (0..known.len().ilog2()).find_map(|var| peel_xor(known, 1 << var)) {
        return values;
    }
    let [on, off] =
        [true, false].map(|value| known.iter().map(|&entry| entry == Some(value)).collect());
    let forms = exact_forms(&on, &off);
    let value = forms[0].literal_count() <= forms[1].literal_count();
    let mut values = vec![!value; known.len()];
    for term in forms[usize::from(!value)].terms() {
        let bits = |ones: bool| -> usize {
            term.iter().filter(|l| l.value() || !ones).map(|l| 1 << l.var()).sum()
        };
        let (free, ones) = ((known.len() - 1) ^ bits(false), bits(true));
        let subsets = iter::successors(Some(free), |subset| Some(subset.checked_sub(1)? & free));
        subsets.for_each(|subset| values[ones | subset] = value);
    }
    values
}

/// Completes the table as the XOR of the variable at `bit` and a function of the rest, if it is one.
fn peel_xor(known: &[Option<bool>], bit: usize) -> Option<Vec<bool>> {
    let pairs =
        (0..known.len()).filter(|index| index & bit == 0).map(|i| (known[i], known[i | bit]));
    let both = Vec::from_iter(pairs.clone().filter_map(|(off, on)| off.zip(on)));
    if both.len() < XOR_WITNESSES || both.iter().any(|(off, on)| off == on) {
        return None;
    }
    let rest = complete(&Vec::from_iter(pairs.map(|(off, on)| off.or(on.map(|on| !on)))));
    let value =
        |index: usize| rest[index & (bit - 1) | index >> 1 & !(bit - 1)] != (index & bit != 0);
    Some((0..known.len()).map(value).collect())
}
