//! From the labels in each cell to g.

use std::iter;

use boolcore::{Bits, KTerm, Outer, Term, minimise};

use super::Head;
use super::code::Tally;

/// A term is taken to be XORed with the rest if this many pairs of cells show it and none denies.
const XOR_WITNESSES: usize = 4;

/// The majority of each cell. An empty or tied cell follows the cells with one term fewer.
pub(super) fn by_neighbours(head: Head, tallies: &[Tally]) -> Vec<bool> {
    let mut values: Vec<bool> = Vec::with_capacity(tallies.len());
    let overall = tallies.iter().copied().sum::<Tally>().majority().unwrap_or(false);
    for (cell, tally) in tallies.iter().enumerate() {
        let vote = || match head {
            _ if cell == 0 => overall,
            Head::Table => {
                let terms = (0..=cell.ilog2()).filter(|term| cell >> term & 1 == 1);
                2 * terms.filter(|term| values[cell ^ 1 << term]).count()
                    > cell.count_ones() as usize
            }
            _ => values[cell - 1],
        };
        values.push(tally.majority().unwrap_or_else(vote));
    }
    values
}

/// The majority of each cell. A table's empty and tied cells take the values that keep g short.
pub(super) fn values(head: Head, tallies: &[Tally]) -> Vec<bool> {
    match head {
        Head::Table => completed(&Vec::from_iter(tallies.iter().map(|tally| tally.majority()))),
        _ => by_neighbours(head, tallies),
    }
}

/// A truth table with a short formula that has the known values.
fn completed(known: &[Option<bool>]) -> Vec<bool> {
    if let Some(values) = known.iter().copied().collect() {
        return values;
    }
    if let Some(values) = (0..known.len().ilog2()).find_map(|term| peel_xor(known, 1 << term)) {
        return values;
    }
    let covers = [true, false].map(|value| {
        let must = known.iter().map(|&own| own == Some(value)).collect();
        minimise::cover(&must, &known.iter().map(|&own| own != Some(!value)).collect()).terms
    });
    let size = |terms: &[Term]| terms.iter().map(Term::len).sum::<usize>();
    let value = size(&covers[0]) <= size(&covers[1]);
    let mut values = vec![!value; known.len()];
    for term in &covers[usize::from(!value)] {
        let bits = |ones: bool| -> usize {
            term.iter().filter(|l| l.value() || !ones).map(|l| 1 << l.var()).sum()
        };
        let (free, ones) = ((known.len() - 1) ^ bits(false), bits(true));
        let subsets = iter::successors(Some(free), |subset| Some(subset.checked_sub(1)? & free));
        subsets.for_each(|subset| values[ones | subset] = value);
    }
    values
}

/// Completes the table as the XOR of the term at `bit` and a function of the rest, if it is one.
fn peel_xor(known: &[Option<bool>], bit: usize) -> Option<Vec<bool>> {
    let pairs = (0..known.len()).filter(|cell| cell & bit == 0).map(|c| (known[c], known[c | bit]));
    let both = Vec::from_iter(pairs.clone().filter_map(|(off, on)| off.zip(on)));
    if both.len() < XOR_WITNESSES || both.iter().any(|(off, on)| off == on) {
        return None;
    }
    let rest = completed(&Vec::from_iter(pairs.map(|(off, on)| off.or(on.map(|on| !on)))));
    let value = |cell: usize| rest[cell & (bit - 1) | cell >> 1 & !(bit - 1)] != (cell & bit != 0);
    Some((0..known.len()).map(value).collect())
}

/// The formula with these values in its cells, with g in its plainest form.
pub(super) fn formula(head: Head, terms: Vec<Term>, values: &[bool]) -> KTerm {
    let by_count = Bits::from_iter((0..=terms.len()).map(|count| match head {
        Head::Table => values[(1 << count) - 1],
        Head::AnyOf | Head::NoneOf => values[count.min(1)],
        Head::Count => values[count],
        Head::Parity => values[count % 2],
    }));
    let is_symmetric = head != Head::Table
        || (0..values.len()).all(|cell| values[cell] == by_count.get(cell.count_ones() as usize));
    let at_zero = by_count.get(0);
    let differs_where = |differs: fn(usize) -> bool| {
        by_count.iter().enumerate().all(|(count, value)| (value != at_zero) == differs(count))
    };
    let outer = if !is_symmetric {
        Outer::Table(values.iter().copied().collect())
    } else if differs_where(|count| count > 0) {
        if at_zero { Outer::NoneOf } else { Outer::AnyOf }
    } else if differs_where(|count| count % 2 == 1) {
        if at_zero { Outer::Even } else { Outer::Odd }
    } else {
        Outer::Count(by_count)
    };
    KTerm::new(terms, outer).unwrap_or_else(|_| unreachable!("g has a value for each cell"))
}
