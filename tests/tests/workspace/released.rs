//! Programs that were written for a release still build, unchanged. Never edit the files in
//! `tests/frozen`: they are what users have.

#![allow(dead_code, unreachable_pub, reason = "each file is the root of a user's crate")]

use boolcore::{Formula, Point};
use oracles::decorators::Decorate;
use oracles::teaching::{from_fn, try_from_fn};
use oracles::{Control, ExactProblem, Status, StopReason, stream, supervise};

#[path = "../../frozen/0.1.0/exact_learner.rs"]
mod exact_learner;
#[path = "../../frozen/0.1.0/pac_learner.rs"]
mod pac_learner;
#[path = "../../frozen/0.1.0/plug_in.rs"]
mod plug_in;

mod readme {
    include!("../../frozen/0.1.0/readme.rs");

    #[test]
    fn runs() {
        main().unwrap();
    }
}

const VARS: usize = 12;

fn target() -> Formula {
    "x1 & !x2 | x7 & x8 & x9".parse().unwrap()
}

#[test]
fn no_learner_calls_a_sampled_yes_exact() {
    let (target, registry) = (target(), boollearn::registry());
    let problem = ExactProblem::new(VARS).unwrap().with_lie_bound(0);
    let teacher = || {
        let oracle = from_fn(|x| target.eval(x));
        oracle.with_sampled_equivalence(VARS, 0.001, 0.01, stream(1, &["sample"])).unwrap()
    };
    let built_in = ["adaptive", "general", "angluin", "warm-up"].map(|name| {
        let learner = registry.exact_learner(name).unwrap();
        learner.learn(&problem, &mut teacher(), &mut stream(1, &[])).unwrap()
    });
    let old = exact_learner::Learner::default();
    let old = supervise(&old, &problem, &mut teacher(), &mut stream(1, &[])).unwrap();
    for outcome in built_in.into_iter().chain([old]) {
        assert_eq!((outcome.status, outcome.stop), (Status::Certified, StopReason::Done));
        assert_eq!(outcome.formula.difference(&target, VARS), None);
    }
}

#[test]
fn an_old_learner_keeps_its_best_formula_when_its_teacher_is_cancelled_or_fails() {
    let (target, problem) = (target(), ExactProblem::new(VARS).unwrap());
    let run = |after_20_answers: &dyn Fn(&Control) -> Result<(), std::fmt::Error>| {
        let (control, mut asked) = (Control::default(), 0);
        let oracle = try_from_fn(|x: &Point| {
            asked += 1;
            if asked > 20 { after_20_answers(&control) } else { Ok(()) }.map(|()| target.eval(x))
        });
        let teacher = oracle.cancellable(&control);
        let teacher = teacher.with_sampled_equivalence(VARS, 0.001, 0.01, stream(1, &["sample"]));
        let learner = exact_learner::Learner::default();
        supervise(&learner, &problem, &mut teacher.unwrap(), &mut stream(1, &[]))
    };
    let cancel = |control: &Control| {
        control.cancel();
        Ok(())
    };
    let cancelled = run(&cancel).unwrap();
    assert_eq!((cancelled.status, cancelled.stop), (Status::Incomplete, StopReason::Cancelled));
    let failed = run(&|_| Err(std::fmt::Error)).unwrap_err();
    assert!(std::error::Error::source(&failed.error).unwrap().is::<std::fmt::Error>());
    assert!(cancelled.formula.literal_count() > 0 && failed.best.unwrap().literal_count() > 0);
}
