//! A PAC learner that climbs, a literal at a time, to k terms whose cells are pure, and stops
//! when its formula passes a test on fresh examples.

use boolcore::{KTerm, Literal, Outer, Point, Term};
use oracles::{Error, ExampleOracle, Outcome, PacLearner, PacProblem, Result, Rng, Status};
use rand::RngExt;
use serde::Deserialize;
use tracing::debug;

/// The formula has a table of 2^k cells.
const MAX_TERMS: usize = 12;

/// The learner. Its fields are the `params` of a study.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Learner {
    /// It gives up after this many failed tests.
    pub rounds: u32,
}

impl Default for Learner {
    fn default() -> Self {
        Self { rounds: 30 }
    }
}

type Sample = Vec<(Point, bool)>;

impl PacLearner for Learner {
    fn check(&self, problem: &PacProblem) -> Result<()> {
        match problem.k() {
            ..=MAX_TERMS => Ok(()),
            k => Err(Error::Invalid(format!("k is {k}, and {MAX_TERMS} is the most"))),
        }
    }

    fn learn(
        &self,
        problem: &PacProblem,
        examples: &mut dyn ExampleOracle,
        rng: &mut Rng,
    ) -> Result<Outcome<KTerm>> {
        self.check(problem)?;
        let (mut terms, mut sample) = (vec![Term::default(); problem.k()], Sample::new());
        let mut formula = KTerm::constant(false);
        for round in (1..=self.rounds).map(f64::from) {
            // By Chernoff's bound, a formula with error ε on a class passes this round's test
            // with probability at most δ / (2 round (round + 1)), which sums to under δ.
            let risk = problem.delta() / (2.0 * round * (round + 1.0));
            let size = (8.0 / problem.epsilon() * -risk.ln()).ceil() as usize;
            let mut passed = true;
            for label in [false, true] {
                let fresh = match examples.columns(label, size) {
                    Err(Error::EmptyClass { .. }) => {
                        return Ok(Outcome::new(KTerm::constant(!label), Status::Certified));
                    }
                    Err(Error::BudgetSpent) => {
                        return Ok(Outcome::new(formula, Status::Incomplete));
                    }
                    other => other?.to_points(),
                };
                let errors = fresh.iter().filter(|point| formula.eval(point) != label).count();
                passed &= errors as f64 <= problem.epsilon() * size as f64 / 2.0;
                sample.extend(fresh.into_iter().map(|point| (point, label)));
            }
            if passed {
                return Ok(Outcome::new(formula, Status::Certified).with_metric("rounds", round));
            }
            // Forgetting terms lets the climb leave a local optimum.
            terms.iter_mut().filter(|_| rng.random()).for_each(|term| *term = Term::default());
            climb(&mut terms, &sample, problem.vars());
            let majorities = cells(&terms, &sample).into_iter().map(|[no, yes]| yes > no).collect();
            formula = KTerm::new(terms.clone(), Outer::Table(majorities)).expect("2^k cells");
            debug!("round {round} gives {}", formula.to_formula());
        }
        Ok(Outcome::new(formula, Status::Incomplete))
    }
}

/// Adds or drops the literal that helps most, until none helps.
fn climb(terms: &mut Vec<Term>, sample: &Sample, vars: usize) {
    loop {
        let mut best = (impurity(terms, sample), None);
        for (index, term) in terms.iter().enumerate() {
            for neighbour in neighbours(term, vars) {
                let mut changed = terms.clone();
                changed[index] = neighbour;
                let score = impurity(&changed, sample);
                if score < best.0 {
                    best = (score, Some(changed));
                }
            }
        }
        let Some(better) = best.1 else { return };
        *terms = better;
    }
}

fn neighbours(term: &Term, vars: usize) -> Vec<Term> {
    let literals = (0..2 * vars).map(Literal::from_index);
    let mut all: Vec<_> = term.iter().map(|literal| term.without(literal)).collect();
    all.extend(literals.clone().map(|literal| term.with(literal)));
    // A literal splits the sample as its negation does, so either may be the one to grow.
    if let &[only] = term.literals() {
        all.extend(literals.map(|literal| Term::from(vec![!only, literal])));
    }
    all
}

/// Gini's impurity, summed over the examples.
fn impurity(terms: &[Term], sample: &Sample) -> f64 {
    cells(terms, sample).into_iter().map(|[no, yes]| no * yes / (no + yes).max(1.0)).sum()
}

/// The negative and positive examples for each value of the terms.
fn cells(terms: &[Term], sample: &Sample) -> Vec<[f64; 2]> {
    let mut cells = vec![[0.0; 2]; 1 << terms.len()];
    for (point, label) in sample {
        let cell = terms.iter().rfold(0, |cell, term| 2 * cell + usize::from(term.eval(point)));
        cells[cell][usize::from(*label)] += 1.0;
    }
    cells
}

#[cfg(test)]
mod tests {
    #[test]
    fn conforms() {
        oracles::conformance::check_pac(&super::Learner::default()).unwrap();
    }
}
