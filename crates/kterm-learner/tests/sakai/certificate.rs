//! The test on fresh examples, and the search that it certifies.

use boolcore::{KTerm, Outer, Point};
use kterm_learner::certificate::{CertifiedSearch, FreshTest, certify};
use kterm_learner::sakai::Learn;
use kterm_learner::sakai::analysis::tau;
use oracles::conformance::check_pac;
use oracles::sampling::{Counted, Examples, Family, OuterKind, Product, Shape};
use oracles::{Error, ExampleOracle, Outcome, PacLearner, PacProblem, Result, Status, stream};

/// The exact probability that a class with this error passes, if the evidence is looked at after
/// every example.
fn chance_of_passing(test: &FreshTest, error: f64, most_examples: u64) -> f64 {
    // waiting[e] is the probability of e errors so far, and no pass yet.
    let (mut waiting, mut passed) = (vec![1.0], 0.0);
    let needed = Vec::from_iter((0..=most_examples).map(|errors| test.examples_needed(errors)));
    for examples in 1..=most_examples {
        waiting.push(0.0);
        for errors in (0..waiting.len()).rev() {
            let erring = errors.checked_sub(1).map_or(0.0, |fewer| waiting[fewer] * error);
            waiting[errors] = waiting[errors] * (1.0 - error) + erring;
            if examples >= needed[errors] {
                passed += std::mem::take(&mut waiting[errors]);
            }
        }
    }
    passed
}

#[test]
fn an_error_of_epsilon_passes_within_the_risk_and_a_smaller_one_passes() {
    for epsilon in [0.05, 0.2, 0.5, 0.9] {
        for risk in [0.5, 0.05, 0.0001] {
            let test = FreshTest::patient(&PacProblem::new(1, 1, epsilon, risk).unwrap());
            let at_epsilon = chance_of_passing(&test, epsilon, 1500);
            assert!(at_epsilon <= risk, "{at_epsilon} at {epsilon} and {risk}");
            assert!(at_epsilon > risk / 10.0, "the test wastes examples: {at_epsilon} of {risk}");
            assert!(chance_of_passing(&test, epsilon / 4.0, 1500) > 0.999);
        }
    }
}

#[test]
fn a_flawless_hypothesis_needs_little_more_than_any_test_must_draw() {
    let test = FreshTest::patient(&PacProblem::new(1, 1, 0.01, 0.0125).unwrap());
    // With fewer, an error of ε shows no error too often.
    let least = (0.0125f64.ln() / 0.99f64.ln()).ceil() as u64;
    assert_eq!(least, 437);
    assert_eq!([0, 1, 3].map(|errors| test.examples_needed(errors)), [492, 854, 1272]);
}

#[test]
fn both_learners_conform() {
    check_pac(&CertifiedSearch::default()).unwrap();
    check_pac(&Learn::default()).unwrap();
}

/// The outcome, its worst error and the examples drawn.
fn run(
    learner: CertifiedSearch,
    problem: &PacProblem,
    shape: &Shape,
    family: Family,
) -> (Outcome<KTerm>, f64, u64) {
    let mut rng = stream(1, &[family.name(), shape.outer().name()]);
    let f = shape.plant(&mut rng);
    let distribution = family.build(shape.vars(), problem.p(), &mut rng).unwrap();
    let examples = Examples::new(&f, &*distribution, rng.clone()).unwrap();
    let mut oracle = Counted::new(examples, u64::MAX);
    let outcome = learner.learn(problem, &mut oracle, &mut rng).unwrap();
    assert!(outcome.formula.k() <= problem.k());
    let error = oracle.inner().errors(&outcome.formula).unwrap().worst();
    (outcome, error, oracle.count())
}

#[test]
fn planted_targets_are_certified_from_few_examples() {
    let problem = PacProblem::new(40, 3, 0.05, 0.01).unwrap().with_smoothness(0.5).unwrap();
    for (family, outer) in
        Family::ALL.into_iter().flat_map(|family| OuterKind::ALL.map(|outer| (family, outer)))
    {
        let shape = Shape::new(40, [2, 3, 4], outer).unwrap();
        let (outcome, error, examples) = run(CertifiedSearch::default(), &problem, &shape, family);
        assert_eq!(outcome.status, Status::Certified);
        assert!(error < 0.05 && examples < 3000, "{error} from {examples}");
    }
}

#[test]
fn learn_takes_over_where_it_can_run() {
    let starved = CertifiedSearch { budget: 0, ..CertifiedSearch::default() };
    for (vars, status, fallback) in [(7, Status::Certified, 1.0), (60, Status::Incomplete, 0.0)] {
        let problem = PacProblem::new(vars, 2, 0.1, 0.1).unwrap();
        let shape = Shape::new(vars, [3, 3], OuterKind::Xor).unwrap();
        let (outcome, error, _) = run(starved, &problem, &shape, Family::Uniform);
        assert_eq!((outcome.status, error < 0.1), (status, status == Status::Certified));
        assert!(outcome.metrics.contains(&("fallback", fallback)));
    }
}

#[test]
fn a_target_of_more_than_k_terms_is_not_certified() {
    let learner = CertifiedSearch { budget: 50_000_000, ..CertifiedSearch::default() };
    let problem = PacProblem::new(6, 2, 0.05, 0.1).unwrap();
    let shape = Shape::new(6, [1; 5], OuterKind::Xor).unwrap();
    assert_eq!(run(learner, &problem, &shape, Family::Uniform).0.status, Status::Incomplete);
}

#[test]
fn a_fit_that_only_remembers_its_sample_is_not_certified() {
    let f = KTerm::new(vec![tau(&"11".parse().unwrap())], Outer::AnyOf).unwrap();
    let (uniform, problem) = (Product::uniform(40), PacProblem::new(40, 1, 0.1, 0.1).unwrap());
    let mut oracle = Counted::new(Examples::new(&f, &uniform, stream(1, &[])).unwrap(), 2000);
    let outcome = certify(&problem, &mut oracle, |columns, labels| {
        let positives = labels.iter_ones().map(|row| boolcore::Term::of_point(&columns.point(row)));
        KTerm::new(positives.collect(), Outer::AnyOf).ok()
    });
    let Outcome { status, metrics, .. } = outcome.unwrap();
    assert_eq!(status, Status::Incomplete);
    assert!(metrics.iter().any(|&(name, count)| name == "tests" && count > 5.0));
}

#[test]
fn bad_sizes_are_errors() {
    struct Short;
    impl ExampleOracle for Short {
        fn example(&mut self, _label: bool) -> Result<Point> {
            Ok(Point::zeros(2))
        }
    }
    let small = Learn { m: Some(9), ..Learn::default() };
    for learner in [&CertifiedSearch::default() as &dyn PacLearner, &small] {
        let problem = PacProblem::new(5, 1, 0.1, 0.1).unwrap();
        let outcome = learner.learn(&problem, &mut Short, &mut stream(1, &[]));
        assert!(matches!(outcome, Err(Error::Oracle(_))));
        for (epsilon, delta) in [(1e-9, 0.9999), (1e-300, 1e-300)] {
            let tiny = PacProblem::new(5, 1, epsilon, delta).unwrap();
            assert!(matches!(learner.check(&tiny), Err(Error::Invalid(_))));
        }
    }
}
