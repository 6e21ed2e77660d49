//! Where two formulas differ: by their terms where both are DNFs, and by SAT otherwise.

mod sat;
mod terms;

pub use terms::Disagreements;

use crate::{DnfWithExceptions, Formula, Point};

impl Formula {
    /// A point of `vars` bits at which the two differ, or `None` if they are equivalent.
    ///
    /// # Panics
    /// If either has more than `vars` variables.
    pub fn difference(&self, other: &Formula, vars: usize) -> Option<Point> {
        self.difference_near(other, &Point::zeros(vars))
    }

    /// As [`difference`](Self::difference), with a point that keeps most bits of `near`.
    pub fn difference_near(&self, other: &Formula, near: &Point) -> Option<Point> {
        let vars = near.len();
        assert!(self.vars().max(other.vars()) <= vars, "a formula has over {vars} variables");
        let as_terms = |formula| DnfWithExceptions::from_formula(formula, vars);
        let (Some(a), Some(b)) = (as_terms(self), as_terms(other)) else {
            return sat::satisfy(&Formula::xor([self.clone(), other.clone()]), near);
        };
        let search = Disagreements::new(&a, &b);
        search.at_exceptions().or_else(|| {
            let terms = search.unshared_terms();
            terms
                .into_iter()
                .find_map(|(term, of_first)| search.inside(term, of_first, near, &mut |_| 0))
        })
    }
}
