//! What every learner must do, as checks for its own tests to call.
//!
//! The problems are small, so each check takes well under a second for a practical learner.
//! A problem that the learner's `check` refuses is left out, but it may not refuse them all.

use std::fmt::{self, Debug};

use boolcore::{Formula, KTerm, Point};

use crate::sampling::{self, Examples, Family, OuterKind};
use crate::teaching::{self, Counterexamples, Honest, Lying, Strategy};
use crate::{
    Answer, EquivalenceOracle, Error, ExactLearner, ExactProblem, ExampleOracle, MembershipOracle,
    Outcome, PacLearner, PacProblem, Result, Status, stream,
};

/// A rule that a learner broke, with the case that shows it.
#[derive(thiserror::Error)]
#[error("{0}")]
pub struct Violation(String);

// `unwrap` in a test prints this form.
impl Debug for Violation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl From<Error> for Violation {
    fn from(error: Error) -> Self {
        Self(format!("the check itself failed: {error}"))
    }
}

fn require(holds: bool, rule: &str, case: &str, got: &impl Debug) -> Result<(), Violation> {
    if holds { Ok(()) } else { Err(Violation(format!("{rule}\n  case: {case}\n  got: {got:?}"))) }
}

/// The rules for both kinds of learner. `run` takes a budget; `broken` came from a failing oracle.
fn check_manners<F: PartialEq + Debug>(
    case: &str,
    run: impl Fn(u64) -> Result<Outcome<F>>,
    broken: Result<Outcome<F>>,
) -> Result<(), Violation> {
    let twice = [(); 2].map(|()| run(u64::MAX).map(|outcome| outcome.formula));
    require(twice[0] == twice[1], "one seed must give one formula", case, &twice)?;
    for budget in [0, 1] {
        let outcome = run(budget);
        let incomplete = outcome.as_ref().is_ok_and(|outcome| outcome.status == Status::Incomplete);
        require(incomplete, "a spent budget must give an incomplete outcome", case, &outcome)?;
    }
    let passed_on = broken.as_ref().err() == Some(&Broken::error());
    require(passed_on, "an oracle's error must be passed on", case, &broken)
}

/// Checks that `learner` learns read-once DNFs of up to 10 variables exactly, under every
/// counterexample policy and every liar with `lies` lies; that one seed gives one formula; that a
/// spent budget gives an incomplete outcome; and that it passes an oracle's error on.
pub fn check_exact(learner: &dyn ExactLearner, lies: usize) -> Result<(), Violation> {
    const BUDGET: u64 = 1_000_000;
    let rng = &mut stream(1, &["conformance"]);
    let shapes: [(usize, &[usize]); 6] =
        [(3, &[]), (1, &[1]), (5, &[1; 5]), (6, &[6]), (8, &[2, 2, 2]), (10, &[5, 2, 1])];
    let mut targets = vec![(3, Formula::Constant(true))];
    for (vars, sizes) in shapes.repeat(12) {
        targets.push((vars, teaching::Shape::new(vars, sizes)?.plant(rng).to_formula()));
    }
    let mut tried = 0;
    for (round, (vars, target)) in targets.iter().enumerate() {
        let problem = ExactProblem::new(*vars)?.with_lie_bound(lies);
        if learner.check(&problem).is_err() {
            continue;
        }
        // Both move slowly against the shapes, so every shape meets every policy and every liar.
        let policy = Counterexamples::ALL[round / 12 % Counterexamples::ALL.len()];
        let strategy = Strategy::ALL[round / 6 % Strategy::ALL.len()];
        let coins = |purpose| stream(round as u64, &[purpose]);
        let run = |budget: u64| {
            let honest = Honest::new(target, *vars, policy, coins("teacher"))?;
            let lying = Lying::new(honest, lies, strategy.liar(target), coins("liar"));
            let mut teacher = teaching::Counted::new(lying, budget.min(BUDGET));
            learner.learn(&problem, &mut teacher, &mut coins("learner"))
        };
        let case = format!("{target} of {vars} variables, {policy:?}, {lies} lies, {strategy:?}");
        let outcome = run(BUDGET);
        let exact = outcome.as_ref().is_ok_and(|Outcome { formula, status, .. }| {
            *status == Status::Exact
                && formula.vars() <= *vars
                && Point::all(*vars).all(|point| formula.eval(&point) == target.eval(&point))
        });
        require(exact, "the target must be learned exactly", &case, &outcome)?;
        if *vars == 8 {
            check_manners(&case, run, learner.learn(&problem, &mut Broken, &mut coins("learner")))?;
        }
        tried += 1;
    }
    require(tried > 0, "some problem must be accepted", "up to 10 variables", &tried)
}

/// Checks that `learner` returns at most k terms and is within ε on each class as often as δ
/// allows, for k of 1 and 2 on 6 variables under each family of distributions; that it learns a
/// constant; that one seed gives one formula; that a spent budget gives an incomplete outcome;
/// and that it passes an oracle's error on.
pub fn check_pac(learner: &dyn PacLearner) -> Result<(), Violation> {
    const VARS: usize = 6;
    const EPSILON: f64 = 0.1;
    const DELTA: f64 = 0.05;
    const P: f64 = 0.5;
    /// A learner that keeps its δ fails more than this many of the 20 cases with probability 0.003.
    const MOST_FAILURES: usize = 4;

    let rng = &mut stream(1, &["conformance"]);
    let mut targets = vec![KTerm::constant(false), KTerm::constant(true)];
    for round in 0..18 {
        let (k, outer) = (1 + round % 2, OuterKind::ALL[round / 2 % OuterKind::ALL.len()]);
        targets.push(sampling::Shape::new(VARS, vec![2; k], outer)?.plant(rng));
    }
    let (mut tried, mut failures) = (0, Vec::new());
    for (round, target) in targets.iter().enumerate() {
        let problem =
            PacProblem::new(VARS, target.k().max(1), EPSILON, DELTA)?.with_smoothness(P)?;
        if learner.check(&problem).is_err() {
            continue;
        }
        let family = Family::ALL[round % Family::ALL.len()];
        let distribution = family.build(VARS, P, rng)?;
        let coins = |purpose| stream(round as u64, &[purpose]);
        let examples = || Examples::new(target, &*distribution, coins("examples"));
        let run = |budget| {
            let mut oracle = sampling::Counted::new(examples()?, budget);
            learner.learn(&problem, &mut oracle, &mut coins("learner"))
        };
        let case = format!("{} of {VARS} variables, {family:?}", target.to_formula());
        let outcome = run(u64::MAX);
        let proper = |h: &KTerm| h.k() <= problem.k() && h.to_formula().vars() <= VARS;
        let Some(formula) = outcome.as_ref().ok().map(|o| &o.formula).filter(|h| proper(h)) else {
            return require(false, "the result must be a function of k terms", &case, &outcome);
        };
        if examples()?.errors(formula)?.worst() >= EPSILON {
            require(target.k() > 0, "a constant must be learned", &case, &outcome)?;
            failures.push(case.clone());
        }
        if target.k() == 1 && round < 6 {
            check_manners(&case, run, learner.learn(&problem, &mut Broken, &mut coins("learner")))?;
        }
        tried += 1;
    }
    require(tried > 0, "some problem must be accepted", "6 variables", &tried)?;
    let rule = "both class errors must be under ε, except with probability δ";
    require(failures.len() <= MOST_FAILURES, rule, &format!("{tried} targets"), &failures)
}

/// An oracle whose every call fails.
struct Broken;

impl Broken {
    fn error() -> Error {
        Error::Oracle("this oracle is broken".into())
    }
}

impl MembershipOracle for Broken {
    fn membership(&mut self, _: &Point) -> Result<Answer> {
        Err(Self::error())
    }
}

impl EquivalenceOracle for Broken {
    fn equivalence(&mut self, _: &Formula) -> Result<Option<Point>> {
        Err(Self::error())
    }
}

impl ExampleOracle for Broken {
    fn example(&mut self, _: bool) -> Result<Point> {
        Err(Self::error())
    }
}
