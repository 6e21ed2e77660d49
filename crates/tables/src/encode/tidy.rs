//! Removes what a rule says twice, as it may once its thresholds have moved.

use boolcore::{KTerm, Literal, Outer, Term};

use super::Rule;
use crate::Test;

impl Rule {
    /// The same function, less each threshold that another of its term implies, and with equal
    /// terms merged where g allows. A condition may then be unused.
    pub(super) fn tidied(self) -> Self {
        let tight = |term: &Term| {
            let is_needed = |&own: &Literal| !term.iter().any(|other| self.implies(other, own));
            term.iter().filter(is_needed).collect()
        };
        let mut terms: Vec<Term> = self.formula.terms().iter().map(tight).collect();
        let mut outer = self.formula.outer().clone();
        for later in (0..terms.len()).rev() {
            let Some(first) = terms[..later].iter().position(|term| *term == terms[later]) else {
                continue;
            };
            match &mut outer {
                Outer::Scorecard { points, .. } => {
                    let merged = points.remove(later);
                    points[first] += merged;
                }
                Outer::AnyOf | Outer::NoneOf => {}
                _ => break,
            }
            terms.remove(later);
        }
        Self { formula: KTerm::new(terms, outer).expect("g has lost the same terms"), ..self }
    }

    /// Whether `strong` is a tighter threshold of the same kind as `weak`. A gap fails both tests,
    /// so it cannot tell them apart.
    fn implies(&self, strong: Literal, weak: Literal) -> bool {
        let [first, second] = [strong, weak].map(|literal| &self.conditions[literal.var()]);
        let is_narrower = match (&first.test, &second.test) {
            (Test::AtMost(first), Test::AtMost(second)) => first < second,
            (Test::Above(first), Test::Above(second)) => first > second,
            _ => return false,
        };
        first.column == second.column
            && strong != weak
            && strong.value() == weak.value()
            && is_narrower == strong.value()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Condition, Dataset};

    #[test]
    fn the_function_stays_and_repeats_go() {
        let table = Dataset::from_text("a,y\n1,0\n2,1\n3,0\n,1\n").unwrap().inputs;
        let tests = [Test::AtMost(1.0), Test::AtMost(2.0), Test::Above(1.0), Test::Above(2.0)];
        let conditions = tests.map(|test| Condition::new("a", test)).to_vec();
        let tidied = |terms: Vec<Term>, outer| {
            let formula = KTerm::new(terms, outer).unwrap();
            let rule = Rule { conditions: conditions.clone(), formula };
            assert_eq!(rule.clone().tidied().eval(&table), rule.eval(&table), "{rule:?}");
            rule.tidied().formula
        };
        let pairs = (0..8).flat_map(|first| (0..first).map(move |second| [first, second]));
        let terms = pairs.map(|pair| Term::from_iter(pair.map(Literal::from_index)));
        let shortened = terms.filter(|t| tidied(vec![t.clone()], Outer::AnyOf).literal_count() < 2);
        assert_eq!(shortened.count(), 4);

        let twice = vec![Term::from(vec![Literal::new(1, true)]); 2];
        let card = Outer::Scorecard { points: vec![4, 4], threshold: 5 };
        let sizes = [card, Outer::AnyOf, Outer::Odd].map(|outer| tidied(twice.clone(), outer).k());
        assert_eq!(sizes, [1, 1, 2]);
    }
}
