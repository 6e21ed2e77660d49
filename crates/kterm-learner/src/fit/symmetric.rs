//! Spots an exact formula that only counts its variables. A search can miss this, because it
//! reaches no error with products of them first.

use boolcore::{Bits, KTerm, Literal, Outer, Term};

use super::Data;

/// Every choice of signs is tried, so there must be few variables.
const MAX_VARS: usize = 12;
/// Signs are chosen on this many rows, and then checked on all.
const TRIAL_ROWS: usize = 256;

/// An exact function of how many literals hold, on the variables of `formula`, if that is shorter.
pub(super) fn counted(formula: &KTerm, data: &Data) -> Option<KTerm> {
    let mut vars = Vec::from_iter(formula.terms().iter().flat_map(Term::iter).map(Literal::var));
    vars.sort_unstable();
    vars.dedup();
    if vars.len() > MAX_VARS || vars.len() == formula.literal_count() {
        return None;
    }
    let point = |row| {
        vars.iter()
            .rfold(0u32, |bits, &var| bits << 1 | u32::from(data.columns.column(var).get(row)))
    };
    let labelled = |row| (point(row), data.labels.get(row));
    let trial =
        Vec::from_iter((0..data.rows()).step_by(data.rows().div_ceil(TRIAL_ROWS)).map(labelled));
    let values = |negated: u32, rows: &mut dyn Iterator<Item = (u32, bool)>| {
        let mut values = [None; MAX_VARS + 1];
        for (point, label) in rows {
            let value = values[(point ^ negated).count_ones() as usize].get_or_insert(label);
            (*value == label).then_some(())?;
        }
        Some(Bits::from_iter(values[..=vars.len()].iter().map(|value| *value == Some(true))))
    };
    // Negating every literal gives the same functions, so the last keeps its sign.
    let negated = (0..1 << (vars.len() - 1))
        .find(|&signs| values(signs, &mut trial.iter().copied()).is_some())?;
    let values = values(negated, &mut (0..data.rows()).map(labelled))?;
    let term =
        |(bit, &var): (usize, &usize)| Term::from(vec![Literal::new(var, negated >> bit & 1 == 0)]);
    KTerm::new(vars.iter().enumerate().map(term).collect(), Outer::Count(values)).ok()
}

#[cfg(test)]
mod tests {
    use boolcore::{Columns, Point};

    use super::*;

    #[test]
    fn a_list_of_points_becomes_a_count_only_if_it_is_one() {
        let points = Vec::from_iter(Point::all(6));
        let columns = Columns::from_points(&points, 6);
        let mut labels: Bits = points.iter().map(|p| p.flipped([1, 5]).count_ones() == 2).collect();
        let terms = labels.iter_ones().map(|row| Term::of_point(&points[row])).collect();
        let listed = KTerm::new(terms, Outer::AnyOf).unwrap();

        let count = counted(&listed, &Data::new(&columns, &labels)).unwrap();
        assert_eq!((&count.eval_columns(&columns), count.literal_count()), (&labels, 6));
        labels.flip(0);
        assert_eq!(counted(&listed, &Data::new(&columns, &labels)), None);
    }
}
