//! The g of g(t1..tk), by its name or as a formula.

use super::factor::table_formula;
use super::symmetry::by_count;
use crate::kterm::{count_formula, scorecard_formula};
use crate::{Formula, KTerm, Outer};

/// The same g of the same terms, with a table made a count, and a count made "any of", "none of"
/// or a parity, where it is one.
pub fn named_outer(outer: Outer) -> Outer {
    let values = match &outer {
        Outer::Table(table) => by_count(table.len().ilog2() as usize, 0, table.iter().enumerate()),
        Outer::Count(values) => Some(values.clone()),
        _ => None,
    };
    let Some(values) = values else { return outer };
    let at_zero = values.get(0);
    let differs_where = |differs: fn(usize) -> bool| {
        values.iter().enumerate().all(|(count, value)| (value != at_zero) == differs(count))
    };
    if differs_where(|count| count > 0) {
        if at_zero { Outer::NoneOf } else { Outer::AnyOf }
    } else if differs_where(|count| count % 2 == 1) {
        if at_zero { Outer::Even } else { Outer::Odd }
    } else {
        Outer::Count(values)
    }
}

/// The literals of the terms, and those of g where it has to be spelt out.
pub fn reading_effort(formula: &KTerm) -> usize {
    let spelt_out = matches!(formula.outer(), Outer::Table(_));
    formula.literal_count() + if spelt_out { formula.outer_formula().literal_count() } else { 0 }
}

impl KTerm {
    /// g as a short formula, in which variable `i` stands for term `i`.
    pub fn outer_formula(&self) -> Formula {
        let terms = || (0..self.k()).map(Formula::var);
        match self.outer() {
            Outer::AnyOf => Formula::or(terms()),
            Outer::NoneOf => !Formula::or(terms()),
            Outer::Odd => Formula::xor(terms()),
            Outer::Even => !Formula::xor(terms()),
            Outer::Count(values) => count_formula(values),
            Outer::Scorecard { points, threshold } => scorecard_formula(points, *threshold),
            Outer::Table(values) => table_formula(values),
        }
    }

    /// The same function as a formula over the inputs alone.
    pub fn to_formula(&self) -> Formula {
        self.outer_formula().substitute(&|i| self.terms()[i].to_formula())
    }
}
