//! Shortens a DNF of any number of variables.

use crate::{Disagreements, Dnf, DnfWithExceptions, Point, Term};

/// Each literal costs a comparison with every term, so a DNF with more is left as it is.
const MAX_LITERALS: usize = 4096;

/// An equivalent DNF from which no literal and no term can be dropped. One of thousands of
/// literals is returned as it is.
pub fn irredundant(dnf: Dnf, vars: usize) -> Dnf {
    if dnf.terms.iter().map(Term::len).sum::<usize>() > MAX_LITERALS {
        return dnf;
    }
    let (nothing, origin) = (DnfWithExceptions::default(), Point::zeros(vars));
    let implies = |term: &Term, formula: &DnfWithExceptions| {
        Disagreements::new(&nothing, formula).inside(term, true, &origin, &mut |_| 0).is_none()
    };
    let mut formula = DnfWithExceptions::from(dnf);
    for index in 0..formula.dnf.terms.len() {
        for literal in formula.dnf.terms[index].clone().iter() {
            let shorter = formula.dnf.terms[index].without(literal);
            if implies(&shorter.with(!literal), &formula) {
                formula.dnf.terms[index] = shorter;
            }
        }
    }
    // The longest terms are the first to be tried for removal.
    formula.dnf.terms.sort_by_key(Term::len);
    for index in (0..formula.dnf.terms.len()).rev() {
        let term = formula.dnf.terms.remove(index);
        if !implies(&term, &formula) {
            formula.dnf.terms.push(term);
        }
    }
    formula.dnf.terms.sort_unstable();
    formula.dnf
}
