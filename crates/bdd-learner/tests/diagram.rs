//! The diagram learner against the functions that it is given, judged by brute force or by SAT.

use bdd_learner::{DiagramLearner, claims};
use boolcore::{Circuit, Formula, Point};
use oracles::blackbox::{Report, Settings, infer};
use oracles::conformance::check_exact;
use oracles::teaching::{
    CircuitBox, Counted, Counterexamples, Honest, Lying, Noisy, Strategy, TargetFamily, from_fn,
    try_from_batch_fn, try_from_fn,
};
use oracles::{
    Answer, Bound, Control, ExactLearner, ExactProblem, MembershipOracle, Status, StopReason,
    stream,
};
use rand::seq::SliceRandom;

const VARS: usize = 24;

fn run<A: Into<Vec<Answer>>>(settings: &Settings, mut oracle: impl MembershipOracle<A>) -> Report {
    infer(&DiagramLearner::default(), settings, &mut oracle, &Control::default()).unwrap()
}

/// A member of each family, with its inputs scattered among `vars`.
fn targets(inputs: usize, vars: usize) -> [Formula; 6] {
    TargetFamily::ALL.map(|family| {
        let rng = &mut stream(1, &[family.name()]);
        let mut places = Vec::from_iter(0..vars);
        places.shuffle(rng);
        family.target(inputs, rng).unwrap().substitute(&|var| Formula::var(places[var]))
    })
}

fn honest(target: &Formula, vars: usize) -> Honest {
    Honest::new(target, vars, Counterexamples::Random, stream(1, &["teacher"])).unwrap()
}

#[track_caller]
fn assert_learned(report: &Report, target: &Formula) {
    assert_eq!(report.status, Status::Certified, "{target}\n{report}");
    assert_eq!(
        report.outputs[0].formula.difference(target, report.vars),
        None,
        "{target}\n{report}"
    );
}

/// The share of all points at which `formula` is wrong. It may use only the target's inputs.
fn error(formula: &Formula, target: &Formula) -> f64 {
    let support = Vec::from_iter(target.support());
    let packed = |var| Formula::var(support.iter().position(|&used| used == var).unwrap());
    let [formula, target] = [formula, target].map(|formula| formula.substitute(&packed));
    let wrong = Point::all(support.len()).filter(|x| formula.eval(x) != target.eval(x));
    wrong.count() as f64 / (1u32 << support.len()) as f64
}

/// A function without structure.
fn hashed(point: &Point) -> u128 {
    point.fingerprint() % 100
}

#[test]
fn membership_queries_alone_find_each_family_among_idle_inputs() {
    let mut inexact = 0;
    for (vars, seed) in [(VARS, 1), (VARS, 2), (VARS, 3), (5000, 1)] {
        let mut settings = Settings::new(vars);
        settings.seed = seed;
        for target in targets(14, vars) {
            let report = run(&settings, honest(&target, vars));
            let error = error(&report.outputs[0].formula, &target);
            assert!(report.status == Status::Certified && error < settings.epsilon, "{report}");
            assert_eq!((report.noise_rate, report.outputs[0].only_value), (0.0, None));
            assert!(report.membership_queries < 8000, "{report}");
            inexact += usize::from(error > 0.0);
        }
    }
    // A certificate allows a rare leaf to be missed, which happens to about one tree in a hundred.
    assert!(inexact <= 1, "{inexact} of 24 are inexact");
}

#[test]
fn a_small_box_without_structure_is_learned_exactly() {
    for salt in 0..10 {
        let truth = |point: &Point| (point.fingerprint() >> salt) % 100 < 10;
        let report = run(&Settings::new(9), from_fn(truth));
        assert!(Point::all(9).all(|point| report.outputs[0].formula.eval(&point) == truth(&point)));
    }
}

#[test]
fn noise_is_noticed_and_measured() {
    for (target, rate) in targets(12, VARS).iter().zip([0.02, 0.05, 0.2].repeat(2)) {
        let noisy = Noisy::new(honest(target, VARS), rate, stream(1, &["noise"])).unwrap();
        let report = run(&Settings::new(VARS), noisy);
        assert_learned(&report, target);
        assert!((0.4 * rate..2.0 * rate).contains(&report.noise_rate), "{rate}: {report}");
    }
}

#[test]
fn liars_are_seen_through_and_only_lies_are_called_lies() {
    let mut settings = Settings::new(VARS);
    settings.lie_bound = 4;
    let mut inexact = 0;
    for (strategy, target) in Strategy::ALL.into_iter().zip(targets(12, VARS).iter().cycle()) {
        let mut liar =
            Lying::new(honest(target, VARS), 4, strategy.liar(target), stream(1, &["liar"]));
        let report = run(&settings, &mut liar);
        assert_eq!(report.status, Status::Certified);
        inexact += usize::from(report.outputs[0].formula.difference(target, VARS).is_some());
        for lie in &report.outputs[0].lies {
            assert_eq!(liar.membership(lie).unwrap().value(), Some(!target.eval(lie)));
        }
    }
    // Membership queries alone may miss a region of a few points.
    assert!(inexact <= 1, "{inexact} of 12 are not exact");
}

#[test]
fn a_lie_among_idle_inputs_does_not_make_them_all_look_needed() {
    let (target, mut settings): (Formula, _) = ("x7 & x1500".parse().unwrap(), Settings::new(2000));
    (settings.lie_bound, settings.epsilon) = (2, 0.1);
    for first_lie in 1..40 {
        let mut lies = Vec::new();
        let mut calls = 0;
        let report = run(
            &settings,
            from_fn(|point| {
                calls += 1;
                if calls >= first_lie
                    && lies.is_empty()
                    && point.count_ones() > 50
                    && !target.eval(point)
                {
                    lies.push(point.clone());
                }
                target.eval(point) || lies.contains(point)
            }),
        );
        assert_learned(&report, &target);
        assert!(report.membership_queries < 2000, "{report}");
    }
}

#[test]
fn with_few_inputs_a_lie_bound_leaves_a_formula_and_no_certificate() {
    let (target, mut settings) = ("x1 ^ x2 ^ x3 & x4".parse().unwrap(), Settings::new(8));
    settings.lie_bound = 3;
    let report = run(&settings, honest(&target, 8));
    assert_eq!((report.status, report.stop), (Status::Incomplete, Some(StopReason::GaveUp)));
    assert_eq!(report.outputs[0].formula.difference(&target, 8), None);
}

#[test]
fn a_box_that_often_does_not_know_is_right_where_it_does() {
    for target in targets(10, 14) {
        let answer = |point: &Point| (hashed(point) >= 10).then(|| target.eval(point));
        let report = run(&Settings::new(14), from_fn(answer));
        let is_wrong =
            |point: &Point| answer(point) == Some(!report.outputs[0].formula.eval(point));
        assert_eq!(report.status, Status::Certified, "{report}");
        assert!(Point::all(14).filter(is_wrong).count() < (1 << 14) / 100, "{report}");
    }
}

#[test]
fn a_box_that_never_knows_is_not_certified() {
    for vars in [2, VARS] {
        let report = run(&Settings::new(vars), from_fn(|_| None));
        assert_eq!((report.status, report.outputs[0].only_value), (Status::Incomplete, None));
    }
}

#[test]
fn a_box_without_structure_ends_within_any_budget() {
    for (budget, lie_bound) in [0, 1, 2, 50, 700, 5000].into_iter().zip([0, 2].repeat(3)) {
        let mut settings = Settings::new(VARS);
        (settings.max_queries, settings.lie_bound) = (budget, lie_bound);
        let mut calls = 0;
        let report = run(
            &settings,
            from_fn(|point| {
                calls += 1;
                hashed(point) < 50
            }),
        );
        assert_eq!((report.status, report.stop), (Status::Incomplete, Some(StopReason::Budget)));
        assert!(calls <= budget && calls == report.membership_queries);
    }
}

#[test]
fn a_budget_of_what_a_run_took_gives_the_same_run() {
    for target in targets(8, VARS) {
        let mut settings = Settings::new(VARS);
        let free = run(&settings, honest(&target, VARS));
        settings.max_queries = free.membership_queries;
        assert_eq!(run(&settings, honest(&target, VARS)), free);
    }
}

#[test]
fn a_needle_is_reported_as_one_value_until_an_example_shows_it() {
    let example = Point::random(60, &mut stream(1, &["needle"]));
    let literal = |var| if example.get(var) { Formula::var(var) } else { !Formula::var(var) };
    let needle = Formula::and((0..50).map(literal));
    let mut settings = Settings::new(60);
    assert_eq!(run(&settings, honest(&needle, 60)).outputs[0].only_value, Some(false));
    settings.examples.push(example);
    assert_learned(&run(&settings, honest(&needle, 60)), &needle);
}

#[test]
fn outputs_share_their_queries() {
    let sums = Vec::from_iter((2..8).map(|bits| {
        let sum = TargetFamily::Adder.target(2 * bits, &mut stream(1, &[])).unwrap();
        sum.substitute(&|var| Formula::var(var % bits + var / bits * 8))
    }));
    let settings = Settings::new(16);
    let report = run(&settings, CircuitBox::new(Circuit::of_formulas(&sums), 16).unwrap());
    assert_eq!(report.status, Status::Certified);
    for (output, sum) in report.outputs.iter().zip(&sums) {
        assert_eq!(output.formula.difference(sum, 16), None);
    }
    let apart: u64 =
        sums.iter().map(|sum| run(&settings, honest(sum, 16)).membership_queries).sum();
    assert!(report.membership_queries < apart, "{} of {apart}", report.membership_queries);
}

#[test]
fn a_hopeless_output_does_not_starve_an_easy_one() {
    let easy: Formula = "x1 & x5 | x9".parse().unwrap();
    let reply = |point: &Point| Ok::<_, oracles::Error>(vec![hashed(point) < 50, easy.eval(point)]);
    let mut settings = Settings::new(VARS);
    settings.max_queries = 6000;
    let report = run(&settings, oracles::teaching::try_from_outputs_fn(reply));
    assert_eq!(
        [0, 1].map(|output| report.outputs[output].status),
        [Status::Incomplete, Status::Certified]
    );
    assert_eq!(report.outputs[1].formula.difference(&easy, VARS), None);
}

#[test]
fn tests_come_in_batches_and_one_seed_gives_one_run() {
    let [target, ..] = targets(12, VARS);
    let [first, second] = [(); 2].map(|()| {
        let mut batches = Vec::new();
        run(
            &Settings::new(VARS),
            try_from_batch_fn(|points: &[Point]| {
                batches.push(points.to_vec());
                Ok::<_, oracles::Error>(Vec::from_iter(
                    points.iter().map(|point| target.eval(point)),
                ))
            }),
        );
        batches
    });
    assert_eq!(first, second);
    assert!(first.iter().any(|batch| batch.len() > 16));
}

#[test]
fn cancelling_and_failing_leave_the_best_so_far() {
    let ([target, ..], control) = (targets(14, VARS), Control::default());
    let mut calls = 0;
    let mut cancelling = from_fn(|point| {
        calls += 1;
        if calls == 200 {
            control.cancel();
        }
        target.eval(point)
    });
    let cancelled =
        infer(&DiagramLearner::default(), &Settings::new(VARS), &mut cancelling, &control).unwrap();
    assert_eq!(cancelled.stop, Some(StopReason::Cancelled));

    let mut left = 0..200;
    let failing = try_from_fn(|point| left.next().map(|_| target.eval(point)).ok_or("it broke"));
    let failed = run(&Settings::new(VARS), failing);
    assert!(failed.error.is_some());
    for report in [cancelled, failed] {
        assert!(report.membership_queries < 230 && !report.outputs[0].support.is_empty());
    }
}

#[test]
fn the_certificate_keeps_its_claim() {
    for claim in claims() {
        let rng = &mut stream(1, &["claim"]);
        let wrong: f64 = (0..1000).map(|_| claim.observe(rng).unwrap().unwrap()).sum();
        let Bound::AtMost(delta) = claim.stated().bound else { panic!("it bounds a rate") };
        // A trial that could never be certified would measure nothing.
        assert!((200.0 * delta..=1000.0 * delta).contains(&wrong), "{wrong} of 1000");
    }
}

#[test]
fn it_conforms_as_an_exact_learner() {
    for lies in [0, 3] {
        check_exact(&DiagramLearner::default(), lies).unwrap();
    }
}

#[test]
fn with_a_teacher_it_needs_no_bound_on_the_lies() {
    for (strategy, target) in Strategy::ALL.into_iter().zip(targets(12, VARS).iter().cycle()) {
        let liar = Lying::new(honest(target, VARS), 5, strategy.liar(target), stream(1, &["liar"]));
        let (problem, rng) = (ExactProblem::new(VARS).unwrap(), &mut stream(1, &["learner"]));
        let outcome = DiagramLearner::default()
            .learn(&problem, &mut Counted::new(liar, 20_000), rng)
            .unwrap();
        assert_eq!(
            (outcome.status, outcome.formula.difference(target, VARS)),
            (Status::Exact, None)
        );
    }
}

#[test]
fn simple_outputs_share_their_tests() {
    let gray = |x: &Point| Vec::from_iter((0..40).map(|var| x.get(var) != x.get(var + 1)));
    let reply = |x: &Point| Ok::<_, oracles::Error>([gray(x), vec![false; 8]].concat());
    let report = run(&Settings::new(41), oracles::teaching::try_from_outputs_fn(reply));
    assert_eq!(report.outputs[7].formula, "x8 ^ x9".parse().unwrap());
    // One constant alone takes over 5,000.
    assert!(report.status == Status::Certified && report.membership_queries < 7000, "{report}");
}
