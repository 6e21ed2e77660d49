//! Functions that depend only on how many of their literals hold.

use crate::{Bits, Columns, KTerm, Literal, Outer, Term};

/// Every choice of signs is tried, so there must be few variables.
const MAX_VARS: usize = 12;
/// Signs are chosen on this many rows, and then checked on all.
const TRIAL_ROWS: usize = 256;

/// The label for each number of ones, if that number decides it once the bits of `negated` are
/// flipped. A point is a number of `vars` bits, and a count that no point has is false.
pub(super) fn by_count(
    vars: usize,
    negated: usize,
    labelled: impl IntoIterator<Item = (usize, bool)>,
) -> Option<Bits> {
    let mut seen = [0u64; 2];
    for (point, label) in labelled {
        seen[usize::from(label)] |= 1 << (point ^ negated).count_ones();
        if seen[0] & seen[1] != 0 {
            return None;
        }
    }
    Some(Bits::from_words(vec![seen[1]], vars + 1))
}

/// The variables that are 0 in most of a truth table's true points, as the bits of a number.
pub(super) fn opposing(vars: usize, true_points: impl Iterator<Item = usize>) -> usize {
    let mut leans = vec![0isize; vars];
    for point in true_points {
        (0..vars).for_each(|var| leans[var] += if point >> var & 1 == 1 { 1 } else { -1 });
    }
    (0..vars).filter(|&var| leans[var] < 0).map(|var| 1 << var).sum()
}

/// A count of literals on the variables of `formula` that gives every row its label, if there is
/// one and it is shorter. A search can miss it, as it reaches no error with their products first.
pub fn symmetric_form(formula: &KTerm, columns: &Columns, labels: &Bits) -> Option<KTerm> {
    let mut vars = Vec::from_iter(formula.terms().iter().flat_map(Term::iter).map(Literal::var));
    vars.sort_unstable();
    vars.dedup();
    if vars.len() > MAX_VARS || vars.len() == formula.literal_count() {
        return None;
    }
    let point = |row| {
        vars.iter().rfold(0, |bits, &var| bits << 1 | usize::from(columns.column(var).get(row)))
    };
    let labelled = |row| (point(row), labels.get(row));
    let stride = labels.len().div_ceil(TRIAL_ROWS).max(1);
    let trial = Vec::from_iter((0..labels.len()).step_by(stride).map(labelled));
    // Negating every literal gives the same functions, so the last keeps its sign.
    let negated = (0..1 << (vars.len() - 1))
        .find(|&signs| by_count(vars.len(), signs, trial.iter().copied()).is_some())?;
    let values = by_count(vars.len(), negated, (0..labels.len()).map(labelled))?;
    let term =
        |(bit, &var): (usize, &usize)| Term::from(vec![Literal::new(var, negated >> bit & 1 == 0)]);
    KTerm::new(vars.iter().enumerate().map(term).collect(), Outer::Count(values)).ok()
}

#[cfg(test)]
mod tests {
    use crate::Point;

    use super::*;

    #[test]
    fn a_list_of_points_becomes_a_count_only_if_it_is_one() {
        let points = Vec::from_iter(Point::all(6));
        let columns = Columns::from_points(&points, 6);
        let mut labels: Bits = points.iter().map(|p| p.flipped([1, 5]).count_ones() == 2).collect();
        let terms = labels.iter_ones().map(|row| Term::of_point(&points[row])).collect();
        let listed = KTerm::new(terms, Outer::AnyOf).unwrap();

        let count = symmetric_form(&listed, &columns, &labels).unwrap();
        assert_eq!((&count.eval_columns(&columns), count.literal_count()), (&labels, 6));
        labels.flip(0);
        assert_eq!(symmetric_form(&listed, &columns, &labels), None);
    }
}
