//! From the labels in each cell to g.

use boolcore::{KTerm, Outer, Term, simplify};

use super::OuterFamily;
use super::code::Tally;

/// The majority of each cell. An empty or tied cell follows the cells with one term fewer.
pub(super) fn by_neighbours(family: OuterFamily, tallies: &[Tally]) -> Vec<bool> {
    let mut values: Vec<bool> = Vec::with_capacity(tallies.len());
    let overall = tallies.iter().copied().sum::<Tally>().majority().unwrap_or(false);
    for (cell, tally) in tallies.iter().enumerate() {
        let vote = || match family {
            _ if cell == 0 => overall,
            OuterFamily::Table => {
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
pub(super) fn values(family: OuterFamily, tallies: &[Tally]) -> Vec<bool> {
    match family {
        OuterFamily::Table => {
            simplify::complete(&Vec::from_iter(tallies.iter().map(|tally| tally.majority())))
        }
        _ => by_neighbours(family, tallies),
    }
}

/// The formula with these values in its cells, with g in its plainest form.
pub(super) fn formula(family: OuterFamily, terms: Vec<Term>, values: &[bool]) -> KTerm {
    let by_count = |cell: fn(usize) -> usize| {
        Outer::Count((0..=terms.len()).map(|count| values[cell(count)]).collect())
    };
    let outer = match family {
        OuterFamily::Table => Outer::Table(values.iter().copied().collect()),
        OuterFamily::AnyOf | OuterFamily::NoneOf => by_count(|count| count.min(1)),
        OuterFamily::Count => by_count(|count| count),
        OuterFamily::Parity => by_count(|count| count % 2),
    };
    KTerm::new(terms, simplify::named_outer(outer)).expect("g has a value for each cell")
}
