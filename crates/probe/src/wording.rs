//! The plainest way to write a fitted formula.
//!
//! The search saves bits wherever it can, say by writing ten options that each fail alone as one
//! negated term. A list of ways to fail is easier to read, and its terms are the parts to check.

use boolcore::{Formula, KTerm, Outer, Term, simplify};

/// The same function as an OR of terms, or else as a NOR, where that is not much longer.
pub(crate) fn reworded(formula: &KTerm) -> KTerm {
    let length = formula.literal_count();
    as_union(&formula.to_formula(), length + length / 2 + 1).unwrap_or_else(|| formula.clone())
}

/// `formula` as an OR or NOR of terms, whichever is shorter, if `limit` literals are enough.
pub(crate) fn as_union(formula: &Formula, limit: usize) -> Option<KTerm> {
    let literals = |terms: &[Term]| terms.iter().map(Term::len).sum::<usize>();
    let terms_of = |side: Formula| Some(simplify::to_dnf(&side, usize::MAX, limit)?.terms);
    let (mut terms, outer) = match [formula.clone(), !formula.clone()].map(terms_of) {
        [Some(or), _] if or.iter().any(Term::is_empty) => return Some(KTerm::constant(true)),
        [Some(or), Some(nor)] if literals(&nor) < literals(&or) => (nor, Outer::NoneOf),
        [Some(or), _] => (or, Outer::AnyOf),
        [None, Some(nor)] => (nor, Outer::NoneOf),
        [None, None] => return None,
    };
    terms.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    KTerm::new(terms, outer).ok()
}

#[cfg(test)]
mod tests {
    use boolcore::{Bits, Literal, Point};
    use rand::RngExt;

    use super::*;

    #[test]
    fn rewording_keeps_the_function() {
        let rng = &mut oracles::stream(1, &[]);
        for _ in 0..2000 {
            let k = rng.random_range(0..4);
            let outer = Outer::Table(Bits::random(1 << k, rng));
            let mut term = |_| {
                let length = rng.random_range(1..4);
                (0..length).map(|_| Literal::new(rng.random_range(0..5), rng.random())).collect()
            };
            let formula = KTerm::new((0..k).map(&mut term).collect(), outer).unwrap();
            let plain = reworded(&formula);
            assert!(Point::all(5).all(|point| plain.eval(&point) == formula.eval(&point)));
        }
    }
}
