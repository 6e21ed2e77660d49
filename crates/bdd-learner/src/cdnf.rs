//! Bshouty's CDNF algorithm, from "Exact learning Boolean functions via the monotone theory" (1995).
//!
//! The hypothesis is a conjunction of DNFs. Each has a negative point as its basis, and its terms
//! use only literals that are false there. A negative counterexample is the basis of a new DNF. A
//! positive one gives a term to each DNF that excludes it.

use boolcore::{Dnf, Formula, Literal, Point, Term};
use oracles::{
    Answer, Error, ExactLearner, ExactProblem, Outcome, Result, Rng, StopReason, Teacher,
};
use serde::Deserialize;

/// The field's baseline for any function. Its queries are polynomial in the number of variables
/// and in the sizes of the target's least DNF and CNF.
///
/// Lies make it slower, and never wrong: no DNF admits its basis, and none loses a positive
/// counterexample, so no counterexample comes back for ever.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Cdnf {
    /// It gives up when its DNFs have more terms than this together.
    pub max_terms: usize,
}

impl Default for Cdnf {
    fn default() -> Self {
        Self { max_terms: 4096 }
    }
}

/// A DNF that is monotone in the distance from its basis.
struct Monotone {
    basis: Point,
    dnf: Dnf,
}

impl Monotone {
    /// Walks from a positive point towards the basis for as long as the target stays true. The
    /// differences that remain are a term.
    fn term_for(&self, mut point: Point, teacher: &mut dyn Teacher) -> Result<Term> {
        loop {
            let differences = Vec::from_iter(point.differences(&self.basis));
            let mut distance = differences.len();
            for &var in &differences {
                let nearer = point.flipped([var]);
                if distance > 1 && teacher.membership(&nearer)? == Answer::True {
                    (point, distance) = (nearer, distance - 1);
                }
            }
            if distance == differences.len() {
                return Ok(differences.into_iter().map(|var| Literal::at(&point, var)).collect());
            }
        }
    }
}

#[derive(Default)]
struct Hypothesis {
    parts: Vec<Monotone>,
    /// The last formula that proved too wide. Just after one, the hypothesis is `false`.
    too_wide: Option<Formula>,
}

impl Hypothesis {
    fn formula(&self) -> Formula {
        Formula::and(self.parts.iter().map(|part| part.dnf.to_formula()))
    }

    fn terms(&self) -> usize {
        self.parts.iter().map(|part| part.dnf.terms.len()).sum()
    }

    /// Returns the formula that the teacher accepts.
    fn refine(&mut self, teacher: &mut dyn Teacher, max_terms: usize) -> Result<Formula> {
        while self.terms().max(self.parts.len()) <= max_terms {
            let formula = self.formula();
            let Some(point) = teacher.equivalence(&formula)? else { return Ok(formula) };
            if formula.eval(&point) {
                self.parts.push(Monotone { basis: point, dnf: Dnf::default() });
                self.too_wide = Some(formula);
                continue;
            }
            for part in self.parts.iter_mut().filter(|part| !part.dnf.eval(&point)) {
                let term = part.term_for(point.clone(), teacher)?;
                part.dnf.terms.push(term);
            }
        }
        Err(Error::GaveUp)
    }

    fn best_so_far(&mut self, stop: StopReason) -> Outcome {
        let too_wide = self.too_wide.take().filter(|_| self.parts.len() > 1);
        Outcome::stopped(too_wide.unwrap_or_else(|| self.formula()), stop)
    }
}

impl ExactLearner for Cdnf {
    fn learn(&self, _: &ExactProblem, teacher: &mut dyn Teacher, _: &mut Rng) -> Result<Outcome> {
        let mut hypothesis = Hypothesis::default();
        let outcome = match hypothesis.refine(teacher, self.max_terms) {
            Ok(formula) => Outcome::new(formula, teacher.status_of_yes()),
            Err(error) => hypothesis.best_so_far(error.into_stop_reason()?),
        };
        let outcome = outcome.with_metric("dnfs", hypothesis.parts.len() as f64);
        Ok(outcome.with_metric("terms", hypothesis.terms() as f64))
    }
}

#[cfg(test)]
mod tests {
    use boolcore::{Bits, simplify};
    use oracles::teaching::{Counted, Counterexamples, Honest};
    use oracles::{Status, conformance, stream};

    use super::*;

    fn learn(learner: &Cdnf, target: &Formula, vars: usize) -> (Outcome, u64) {
        let honest = Honest::new(target, vars, Counterexamples::Random, stream(1, &[])).unwrap();
        let (problem, mut teacher) =
            (ExactProblem::new(vars).unwrap(), Counted::new(honest, 99_999));
        let outcome = learner.learn(&problem, &mut teacher, &mut stream(1, &[])).unwrap();
        (outcome, teacher.counts().equivalence)
    }

    #[test]
    fn conforms_with_and_without_lies() {
        [0, 3]
            .into_iter()
            .for_each(|lies| conformance::check_exact(&Cdnf::default(), lies).unwrap());
    }

    /// The paper's bound: a basis for each clause of a CNF, and for each a term of a DNF.
    #[test]
    fn learns_random_tables_within_the_bound_on_equivalence_queries() {
        const VARS: usize = 6;
        for seed in 0..40 {
            let table = Bits::random(1 << VARS, &mut stream(seed, &[]));
            let target = simplify::table_formula(&table);
            let size = |f: &Formula| simplify::to_dnf(f, 999, 9999).unwrap().terms.len() as u64;
            let (terms, clauses) = (size(&target), size(&!target.clone()));
            let (outcome, queries) = learn(&Cdnf::default(), &target, VARS);
            assert!(Point::all(VARS).map(|x| outcome.formula.eval(&x)).eq(table.iter()));
            assert!(outcome.status == Status::Exact && queries <= clauses * (terms + 1) + 1);
        }
    }

    #[test]
    fn gives_up_at_its_limit_of_terms() {
        let parity = Formula::xor((0..12).map(Formula::var));
        assert_eq!(learn(&Cdnf { max_terms: 50 }, &parity, 12).0.stop, StopReason::GaveUp);
    }
}
