//! An exact learner that starts a term at each positive counterexample, and adds a literal to it
//! at each negative one. A lie costs it a needless literal, so it is never wrong.

use boolcore::{Formula, Literal, Point, Term};
use oracles::{Answer, Error, ExactLearner, ExactProblem, Outcome, Result, Rng, Status, Teacher};
use rand::seq::SliceRandom;
use serde::Deserialize;
use tracing::debug;

/// The learner. Its fields are the `params` of a study.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Learner {
    /// It gives up when it would need more terms than this.
    pub max_terms: usize,
}

impl Default for Learner {
    fn default() -> Self {
        Self { max_terms: 1000 }
    }
}

/// Each term of the hypothesis, with the positive point at which it started.
type Terms = Vec<(Term, Point)>;

impl ExactLearner for Learner {
    fn learn(&self, _: &ExactProblem, teacher: &mut dyn Teacher, rng: &mut Rng) -> Result<Outcome> {
        let mut terms = Terms::new();
        let status = match self.refine(&mut terms, teacher, rng) {
            Err(Error::BudgetSpent) => Status::Incomplete,
            other => other?,
        };
        Ok(Outcome::new(formula(&terms), status).with_metric("terms_held", terms.len() as f64))
    }
}

impl Learner {
    fn refine(
        &self,
        terms: &mut Terms,
        teacher: &mut dyn Teacher,
        rng: &mut Rng,
    ) -> Result<Status> {
        while let Some(point) = teacher.equivalence(&formula(terms))? {
            if let Some((term, start)) = terms.iter_mut().find(|(term, _)| term.eval(&point)) {
                *term = term.with(separating_literal(start, &point, teacher, rng)?);
                debug!("a term grows to {}", term.to_formula());
            } else if terms.len() < self.max_terms {
                debug!("a new term starts at {point}");
                terms.push((Term::default(), point));
            } else {
                return Ok(Status::Incomplete);
            }
        }
        Ok(Status::Exact)
    }
}

/// Searches a random path between the two points for the step at which the target turns false.
fn separating_literal(
    positive: &Point,
    negative: &Point,
    teacher: &mut dyn Teacher,
    rng: &mut Rng,
) -> Result<Literal> {
    let mut path: Vec<usize> = positive.differences(negative).collect();
    path.shuffle(rng);
    let (mut true_at, mut false_at) = (0, path.len());
    while true_at + 1 < false_at {
        let middle = (true_at + false_at) / 2;
        match teacher.membership(&positive.flipped(path[..middle].iter().copied()))? {
            Answer::True => true_at = middle,
            Answer::False | Answer::DontKnow => false_at = middle,
        }
    }
    let contradiction = || Error::Oracle(format!("{positive} was a counterexample of both kinds"));
    Ok(Literal::at(positive, *path.get(true_at).ok_or_else(contradiction)?))
}

fn formula(terms: &Terms) -> Formula {
    Formula::or(terms.iter().map(|(term, _)| term.to_formula()))
}

#[cfg(test)]
mod tests {
    #[test]
    fn conforms() {
        for lies in [0, 3] {
            oracles::conformance::check_exact(&super::Learner::default(), lies).unwrap();
        }
    }
}
