//! Angluin's section 3: the learner for a membership oracle that never lies.
//!
//! It asks at most t + 2 equivalence queries and 2nt membership queries. Under lies it ends with
//! the right formula or with [`Error::TooManyLies`], and it always ends, as each round removes a
//! variable.

mod restricted;

pub use restricted::Restricted;

use boolcore::{Dnf, Formula, Literal, Point, ReadOnceDnf, Term};
use oracles::teaching::{Counterexamples, Honest};
use oracles::{
    Answer, EquivalenceOracle, Error, ExactLearner, ExactProblem, MembershipOracle, Outcome,
    Result, Rng, Teacher, stream,
};
use serde::Deserialize;

const LIED_TO: Error = Error::TooManyLies { bound: 0 };

/// The learner of section 3. It has no parameters and tosses no coins.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WarmUp {}

impl ExactLearner for WarmUp {
    fn check(&self, problem: &ExactProblem) -> Result<()> {
        refuse_exceptions("warm-up", problem)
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

pub(crate) fn refuse_exceptions(learner: &str, problem: &ExactProblem) -> Result<()> {
    if problem.exceptions() {
        return Err(Error::Invalid(format!("{learner} cannot learn exceptions; adaptive can")));
    }
    Ok(())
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

/// The term whose literals are those of `y` that `oracle` says matter. Section 4.1 uses it too.
///
/// If `y` is a positive point with a negative neighbour, and the answers on its [`support`](crate::angluin::support) are
/// true, this is a term of the target. A "don't know" among them gives `None`.
pub fn neighbourhood(oracle: &mut dyn MembershipOracle, y: &Point) -> Result<Option<Term>> {
    let (mut literals, mut neighbour) = (Vec::new(), y.clone());
    for j in 0..y.len() {
        neighbour.flip(j);
        match oracle.membership(&neighbour)? {
            Answer::False => literals.push(Literal::at(y, j)),
            Answer::True => {}
            Answer::DontKnow => return Ok(None),
        }
        neighbour.flip(j);
    }
    Ok(Some(literals.into()))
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
