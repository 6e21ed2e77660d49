//! Angluin's section 3: the learner for a membership oracle that never lies.
//!
//! It asks at most t + 2 equivalence queries and 2nt membership queries. Under lies it ends with
//! the right formula or with [`Error::TooManyLies`], and it always ends, as each round removes a
//! variable.

mod restricted;

pub use restricted::Restricted;

use boolcore::{Dnf, Formula, Point, ReadOnceDnf};
use oracles::teaching::{Counterexamples, Honest};
use oracles::{
    EquivalenceOracle, Error, ExactLearner, ExactProblem, MembershipOracle, Outcome, Result, Rng,
    Teacher, stream,
};
use serde::Deserialize;

use crate::angluin::neighbourhood;

const LIED_TO: Error = Error::TooManyLies { bound: 0 };

/// The learner of section 3. It has no parameters and tosses no coins.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WarmUp {}

impl ExactLearner for WarmUp {
    fn check(&self, problem: &ExactProblem) -> Result<()> {
        crate::angluin::refuse_exceptions("warm-up", problem)
    }

    fn learn(
        &self,
        problem: &ExactProblem,
        teacher: &mut dyn Teacher,
        _: &mut Rng,
    ) -> Result<Outcome> {
        self.check(problem)?;
        let mut oracles = Restricted::new(teacher, problem.vars(), 0);
        match find_terms(&mut oracles) {
            Ok(formula) => Ok(Outcome::new(formula.to_formula(), oracles.status_of_yes())),
            Err(error) => {
                Ok(Outcome::stopped(oracles.found().to_formula(), error.into_stop_reason()?))
            }
        }
    }
}

fn find_terms(oracles: &mut Restricted) -> Result<ReadOnceDnf> {
    // The negative counterexample is asked for once, and serves every round.
    let Some(negative) = oracles.equivalence(&Formula::Constant(true))? else {
        return Dnf::from_iter([Default::default()]).try_into().map_err(|_| LIED_TO);
    };
    while let Some(x1) = oracles.equivalence(&Formula::Constant(false))? {
        let x0 = oracles.project(&negative);
        let y = boundary_point(oracles, x1, &x0)?;
        let term = neighbourhood(oracles, &y)?.filter(|term| !term.is_empty()).ok_or(LIED_TO)?;
        oracles.remove(&term);
    }
    Ok(oracles.found())
}

/// Interpolates from the positive point `x1` towards the negative point `x0`, one variable at a
/// time, and returns the last positive point: one with a negative neighbour.
pub fn boundary_point(oracle: &mut dyn MembershipOracle, x1: Point, x0: &Point) -> Result<Point> {
    let path: Vec<usize> = x1.differences(x0).collect();
    // The last step reaches x0, whose value is known.
    let (_, steps) = path.split_last().ok_or(LIED_TO)?;
    let mut y = x1;
    for &var in steps {
        y.flip(var);
        if !oracle.membership(&y)?.value().ok_or(LIED_TO)? {
            y.flip(var);
            break;
        }
    }
    Ok(y)
}

/// The read-once DNF that is equivalent to `formula`, if there is one.
///
/// A formula that is known is a truthful teacher of itself, so the warm-up can learn it.
pub fn read_once_form(formula: &Formula, vars: usize) -> Option<ReadOnceDnf> {
    if let Some(read_once) = ReadOnceDnf::from_formula(formula) {
        return Some(read_once);
    }
    let mut teacher = Honest::new(formula, vars, Counterexamples::Zeros, stream(0, &[])).ok()?;
    find_terms(&mut Restricted::new(&mut teacher, vars, 0)).ok()
}
