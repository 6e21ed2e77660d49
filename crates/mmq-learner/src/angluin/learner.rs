//! The term-finding algorithm, and the outer loop that our copy of the paper lacks.

use boolcore::{Formula, Term};
use oracles::{
    EquivalenceOracle, Error, ExactLearner, ExactProblem, Outcome, Result, Rng, Teacher,
};
use serde::Deserialize;
use tracing::debug;

use super::{M, R, Start, StartingPoints, Votes, Walk, candidate_term, popular_value};
use crate::warm_up::{Restricted, read_once_form, refuse_exceptions};

/// The learner of section 4. It must be told ℓ.
///
/// It draws starting points one at a time until a term wins, where the paper draws [`M`] first.
/// Told too small a bound, it returns the right formula or [`Error::TooManyLies`].
///
/// Its metrics are `starts_per_term` and `printed_starts`, which is M.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Angluin {}

impl ExactLearner for Angluin {
    fn check(&self, problem: &ExactProblem) -> Result<()> {
        refuse_exceptions("angluin", problem)?;
        lie_bound(problem).map(drop)
    }

    fn learn(
        &self,
        problem: &ExactProblem,
        teacher: &mut dyn Teacher,
        rng: &mut Rng,
    ) -> Result<Outcome> {
        self.check(problem)?;
        let (n, l) = (problem.vars(), lie_bound(problem)?);
        let mut run = Run { oracles: Restricted::new(teacher, n, l), l, rng, starts: 0 };
        let mut outcome = match run.find_terms() {
            Ok(accepted) => {
                let read_once = read_once_form(&accepted, n);
                Outcome::new(
                    read_once.map_or(accepted, |dnf| dnf.to_formula()),
                    run.oracles.status_of_yes(),
                )
            }
            Err(error) => {
                Outcome::stopped(run.oracles.found().to_formula(), error.into_stop_reason()?)
            }
        };
        let terms = run.oracles.found().terms.len().max(1);
        outcome.metrics.push(("starts_per_term", run.starts as f64 / terms as f64));
        outcome.metrics.extend(M(n, l).map(|starts| ("printed_starts", starts as f64)));
        Ok(outcome)
    }
}

fn lie_bound(problem: &ExactProblem) -> Result<usize> {
    let missing = || Error::Invalid("angluin must be told a bound on the number of lies".into());
    problem.lie_bound().ok_or_else(missing)
}

struct Run<'a> {
    oracles: Restricted<'a>,
    l: usize,
    rng: &'a mut Rng,
    starts: usize,
}

/// The two ways in which the term-finding algorithm succeeds.
enum Found {
    Term(Term),
    Target(Formula),
}

impl Run<'_> {
    /// Section 3's loop around section 4's algorithm. It returns the formula that was accepted.
    fn find_terms(&mut self) -> Result<Formula> {
        loop {
            match self.find_term()? {
                Found::Term(term) => self.oracles.remove(&term),
                Found::Target(rest) => return Ok(self.oracles.extend(&rest)),
            }
        }
    }

    /// Whether listing all points takes no more queries than one vote does at its luckiest.
    fn few_variables_remain(&self) -> bool {
        let m = self.oracles.vars();
        (m as f64).exp2() <= R(self.l) as f64 + (self.l as f64 + 1.0) * (m as f64 + 1.0)
    }

    fn find_term(&mut self) -> Result<Found> {
        let (m, l) = (self.oracles.vars(), self.l);
        let mut starting_points = [false, true].map(|value| StartingPoints::new(value, l));
        if self.few_variables_remain() {
            debug!("learning the last {m} variables point by point");
            return starting_points[1].exhaust(&mut self.oracles).map(Found::Target);
        }
        let mut votes = Votes::default();
        // A wrong b gives few candidates. The paper would start again; here b is drawn again
        // whenever the starts have doubled, and the votes are kept.
        let (mut walks, mut next_draw, mut b) = (0, 0, false);
        loop {
            if walks == next_draw {
                // 4.2
                b = popular_value(&mut self.oracles, m, l, self.rng)?;
                next_draw = (2 * walks).max(R(l));
                debug!("the popular value is {}", u8::from(b));
            }
            // 4.3
            let start = match starting_points[usize::from(!b)].next(&mut self.oracles)? {
                Start::Point(start) => start,
                Start::Identified(rest) => return Ok(Found::Target(rest)),
            };
            walks += 1;
            self.starts += 1;
            // 4.4 and 4.5
            let walk = Walk::new(start, self.rng);
            let Some(candidate) = candidate_term(&mut self.oracles, &walk)? else { continue };
            // 4.6
            let count = votes.cast(&candidate);
            debug!("a candidate of {} literals has {count} votes", candidate.term.len());
            if count > l {
                return Ok(Found::Term(candidate.term));
            }
        }
    }
}
