//! What holds in every run of `adaptive`.

use std::collections::HashSet;

use boolcore::{Dnf, DnfWithExceptions, Formula, Literal, Point, ReadOnceDnf, Term};
use mmq_learner::adaptive::Adaptive;
use mmq_learner::general::General;
use oracles::teaching::{
    Counted, Counterexamples, Honest, Paired, Query, Shape, Strategy, from_fn,
};
use oracles::{
    Answer, EquivalenceOracle, Error, ExactLearner, ExactProblem, Result, Rng, Status, conformance,
    stream,
};
use rand::RngExt;

use crate::trial::{Trial, overlapping, shape};

/// Every read-once DNF on `vars` variables: each is unused, or has a sign and a term.
fn every_target(vars: usize) -> Vec<Formula> {
    let choices = 2 * vars + 1;
    let target = |code: usize| {
        let mut terms = vec![Vec::new(); vars];
        for var in 0..vars {
            if let Some(choice) = (code / choices.pow(var as u32) % choices).checked_sub(1) {
                terms[choice / 2].push(Literal::new(var, choice.is_multiple_of(2)));
            }
        }
        let dnf: Dnf = terms.into_iter().filter(|term| !term.is_empty()).map(Term::from).collect();
        ReadOnceDnf::try_from(dnf).unwrap().to_formula()
    };
    let all = (0..choices.pow(vars as u32)).map(target).chain([Formula::Constant(true)]);
    let mut seen = HashSet::new();
    all.filter(|target| seen.insert(target.clone())).collect()
}

fn random_shape(vars: usize, rng: &mut Rng) -> Shape {
    let (mut left, mut sizes) = (rng.random_range(0..=vars), Vec::new());
    while left > 0 {
        let longest = if rng.random() { left } else { left.min(3) };
        sizes.push(rng.random_range(1..=longest));
        left -= sizes[sizes.len() - 1];
    }
    Shape::new(vars, sizes).unwrap()
}

#[test]
fn conforms() {
    for lies in [0, 5] {
        conformance::check_exact(&Adaptive::default(), lies).unwrap();
    }
}

#[test]
fn learns_every_target_under_every_set_of_lies() {
    assert_eq!([1, 2, 3].map(|vars| every_target(vars).len()), [4, 14, 72]);
    for vars in 1..=3 {
        for (index, target) in every_target(vars).into_iter().enumerate() {
            for spoilt in 0..1u64 << (1 << vars) {
                for shrugs in [false, true] {
                    let liar = move |query: &Query, _: &mut Rng| match spoilt
                        >> query.point.as_bits().words()[0]
                        & 1
                    {
                        1 if shrugs => Answer::DontKnow,
                        bit => query.lie_if(bit == 1),
                    };
                    let trial = Trial::numbered(target.clone(), vars, spoilt + index as u64);
                    trial.solve(1 << vars, Box::new(liar));
                }
            }
        }
    }
}

#[test]
fn stays_within_the_proved_bound_under_any_number_of_lies() {
    let rng = &mut stream(1, &["bound"]);
    for seed in 0..1500 {
        let vars = if seed % 5 == 0 { rng.random_range(11..80) } else { rng.random_range(4..=10) };
        let target = random_shape(vars, rng).plant(rng).to_formula();
        let trial = Trial::numbered(target, vars, seed);
        let run = trial.against(1 << rng.random_range(0..=vars.min(10)), trial.strategy());
        let fallback_steps = (2 * vars * run.lies_told + 1) * (vars + 2);
        assert!(run.counts.equivalence as usize <= 4 * vars + 256 + 2 * fallback_steps);
        assert!(run.outcome.metrics[0].1 <= fallback_steps as f64);
    }
}

#[test]
fn targets_with_exceptions_agree_at_every_point() {
    let rng = &mut stream(1, &["exceptions"]);
    for seed in 0..400 {
        let vars = rng.random_range(1..=9);
        let count = rng.random_range(0..=if seed % 8 == 0 { 300 } else { 6 });
        let (trial, _) = Trial::with_exceptions(&random_shape(vars, rng), count, seed);
        let run = trial.against(rng.random_range(0..20), trial.strategy());
        assert!(Point::all(vars).all(|x| run.outcome.formula.eval(&x) == trial.target.eval(&x)));
        assert!(ReadOnceDnf::try_from(run.terms(vars)).is_ok(), "{trial:?}");
    }
}

#[test]
fn terms_come_apart_from_exceptions_even_if_the_net_wins() {
    // Every read-once DNF is 512 or more points from this, and the fallback needs only one split.
    let trial = Trial::numbered("x1 ^ x2".parse().unwrap(), 11, 1);
    let trial = Trial { problem: trial.problem.with_exceptions(true), ..trial };
    let run = trial.against(0, Strategy::First);
    assert!(run.counts.equivalence < 512);
    assert!(ReadOnceDnf::try_from(run.terms(11)).is_ok());
    assert!(Point::all(11).all(|x| run.outcome.formula.eval(&x) == trial.target.eval(&x)));
}

#[test]
fn a_spent_budget_gives_the_terms_so_far() {
    let target = shape(256, &[(16, 8)]).plant(&mut stream(1, &["target"]));
    let honest = Honest::new(&target.to_formula(), 256, Counterexamples::Zeros, stream(1, &[]));
    let mut teacher = Counted::new(honest.unwrap(), 400);
    let problem = ExactProblem::new(256).unwrap();
    let outcome = Adaptive::default().learn_read_once(&problem, &mut teacher, &mut stream(2, &[]));
    let outcome = outcome.unwrap();
    assert_eq!(outcome.status, Status::Incomplete);
    assert!(outcome.formula.terms.len() >= 5);
    assert!(outcome.formula.terms.iter().all(|term| target.terms.contains(term)));
}

#[test]
fn a_target_that_is_not_read_once_ends_in_one_of_two_honest_ways() {
    let learner = Adaptive { max_setbacks: 40 };
    let hard = Trial::numbered(overlapping([20, 5, 30], false, 1), 40, 1);
    let run = hard.run(&learner, 0, Strategy::First.liar(&hard.target));
    assert_eq!(run.outcome.status, Status::Incomplete);
    assert!(run.counts.equivalence < 150);

    let (easy, problem) = ("x1 ^ x2".parse().unwrap(), ExactProblem::new(3).unwrap());
    let teacher = || Honest::new(&easy, 3, Counterexamples::Random, stream(1, &[])).unwrap();
    let accepted = learner.learn(&problem, &mut teacher(), &mut stream(2, &[])).unwrap();
    assert_eq!((accepted.status, accepted.formula.difference(&easy, 3)), (Status::Exact, None));
    let typed = learner.learn_read_once(&problem, &mut teacher(), &mut stream(2, &[]));
    assert!(matches!(typed, Err(Error::Invalid(_))));
}

#[test]
fn lies_do_not_pass_for_a_target_that_is_not_read_once() {
    let learner = Adaptive { max_setbacks: 100 };
    let mut most_guesses = 0;
    for (vars, terms) in [(9, (3, 3)), (20, (4, 4)), (300, (6, 5))] {
        for trial in Trial::planted(&shape(vars, &[terms]), 1).step_by(3) {
            for strategy in Strategy::ALL {
                let run = trial.run(&learner, 3000, strategy.liar(&trial.target));
                assert_eq!(run.outcome.status, Status::Exact, "{strategy:?} in {trial:?}");
                most_guesses = most_guesses.max(run.counts.equivalence);
            }
        }
    }
    assert!(most_guesses > 3 * learner.max_setbacks as u64);
}

/// Never says yes, whatever it must say instead.
struct Contrary<F>(F);

impl<F: FnMut() -> Point> EquivalenceOracle for Contrary<F> {
    fn equivalence(&mut self, _: &Formula) -> Result<Option<Point>> {
        Ok(Some(self.0()))
    }
}

#[test]
fn a_teacher_that_contradicts_itself_is_an_error() {
    let learners: [&dyn ExactLearner; 2] = [&Adaptive::default(), &General::default()];
    for (seed, learner) in (0..120).zip(learners.into_iter().cycle()) {
        let vars = 1 + seed as usize / 4 % 6;
        let problem = ExactProblem::new(vars).unwrap().with_exceptions(seed % 4 < 2);
        let (mut coins, mut points) = (stream(seed, &["answers"]), stream(seed, &["points"]));
        let bits = if seed % 10 == 0 { vars + 1 } else { vars };
        let mut teacher = Paired {
            membership: from_fn(|_| coins.random_bool(0.9).then(|| coins.random::<bool>())),
            equivalence: Contrary(|| Point::random(bits, &mut points)),
        };
        let outcome = learner.learn(&problem, &mut teacher, &mut stream(seed, &["learner"]));
        assert!(matches!(outcome, Err(Error::Oracle(_))), "{outcome:?}");
    }
}

#[test]
fn a_read_once_target_needs_no_exceptions() {
    // Two points make this term, so a hypothesis can be right by its exceptions alone.
    let target = shape(12, &[(1, 11)]).plant(&mut stream(1, &["target"]));
    for seed in 0..24 {
        let trial = Trial::numbered(target.to_formula(), 12, seed);
        let trial = Trial { problem: trial.problem.with_exceptions(true), ..trial };
        let learned = trial.against(8, trial.strategy()).outcome.formula;
        assert_eq!(DnfWithExceptions::from_formula(&learned, 12), Some(target.clone().into()));
    }
}
