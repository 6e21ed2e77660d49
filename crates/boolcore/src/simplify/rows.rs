//! An exact DNF for rows whose columns are too many to list every point of.

use crate::{Bits, Columns, Dnf, Literal, Term, kernels};

/// Prime terms, none of them redundant, that together hold on `wanted` and on no other row.
/// There are none if two equal rows disagree.
pub fn cover_rows(columns: &Columns, wanted: &Bits) -> Option<Dnf> {
    let (mut terms, mut left) = (Vec::new(), wanted.clone());
    let mut times_covered = vec![0; wanted.len()];
    for row in wanted.iter_ones() {
        if left.get(row) {
            let term = prime_term(columns, row, !wanted.clone())?;
            let cover = term.eval_columns(columns);
            cover.iter_ones().for_each(|row| times_covered[row] += 1);
            left &= &!cover;
            terms.push(term);
        }
    }
    terms.retain(|term| {
        let cover = term.eval_columns(columns);
        let needed = cover.iter_ones().any(|row| times_covered[row] == 1);
        cover.iter_ones().filter(|_| !needed).for_each(|row| times_covered[row] -= 1);
        needed
    });
    Some(Dnf { terms })
}

/// The literals of `row`, less all that can go without letting in a row of `barred`. The narrowest
/// go first, so that a threshold moves as far as it can.
fn prime_term(columns: &Columns, row: usize, mut barred: Bits) -> Option<Term> {
    let literal = |(var, column): (usize, &Bits)| {
        let value = column.get(row);
        (Literal::new(var, value), if value { column.clone() } else { !column.clone() })
    };
    let mut literals = Vec::from_iter(columns.iter().enumerate().map(literal));
    literals.sort_by_cached_key(|(_, rows)| rows.count_ones());
    // From the last literal back, the rows on which all later ones hold.
    let mut later = vec![Bits::ones(barred.len())];
    for (_, rows) in literals.iter().skip(1).rev() {
        let mut rows = rows.clone();
        rows &= &later[later.len() - 1];
        later.push(rows);
    }
    let mut kept = Vec::new();
    for ((literal, rows), later) in literals.iter().zip(later.iter().rev()) {
        if kernels::count_and(barred.words(), later.words()) > 0 {
            barred &= rows;
            kept.push(*literal);
        }
    }
    (barred.count_ones() == 0).then(|| kept.into())
}
