//! Closures as oracles, and the wrappers around them.

use std::cell::RefCell;
use std::error::Error as _;
use std::num::ParseIntError;

use boolcore::{Formula, Point};
use oracles::decorators::Decorate;
use oracles::teaching::{Counted, from_fn, try_from_batch_fn, try_from_fn};
use oracles::{
    Answer, Control, EquivalenceOracle, Error, MembershipOracle, Result, Status, stream,
};

fn points(text: &str) -> Vec<Point> {
    text.split(' ').map(|point| point.parse().unwrap()).collect()
}

/// The answers to a batch, as text, and how it ended.
fn ask(oracle: &mut dyn MembershipOracle, batch: &str) -> (String, Result<()>) {
    let mut answers = Vec::new();
    let result = oracle.membership_batch(&points(batch), &mut answers);
    (answers.iter().map(Answer::to_string).collect(), result)
}

#[test]
fn a_closures_error_comes_back_with_its_type() {
    let cause = "two".parse::<u8>().unwrap_err();
    let fails_on_ones = |x: &Point| if x.get(0) { Err(cause.clone()) } else { Ok(x.get(1)) };
    let mut oracle = try_from_fn(fails_on_ones).cached().budgeted(9);
    let (answers, result) = ask(&mut oracle, "01 00 10 01");
    let error = result.unwrap_err();
    assert_eq!((answers.as_str(), oracle.counts().membership), ("10", 3));
    assert_eq!(error.source().unwrap().downcast_ref::<ParseIntError>(), Some(&cause));
    assert!(error.to_string().contains("invalid digit") && error.into_stop_reason().is_err());

    let mut cancelled = try_from_fn(|_| Err::<bool, _>(Error::Cancelled));
    assert_eq!(ask(&mut cancelled, "0").1, Err(Error::Cancelled));
}

#[test]
fn a_batch_stays_whole_and_is_cut_only_by_the_cache_and_the_budget() {
    let batches = RefCell::new(Vec::new());
    let oracle = try_from_batch_fn(|batch: &[Point]| {
        batches.borrow_mut().push(batch.to_vec());
        Ok::<_, Error>(batch.iter().map(|x| x.get(0)).collect())
    });
    let mut oracle = Counted::new(oracle.cancellable(&Control::default()), 3);
    assert_eq!(ask(&mut oracle, "10 00 10"), ("101".into(), Ok(())));
    assert_eq!(ask(&mut oracle, "00 11 10 01 10"), ("011".into(), Err(Error::BudgetSpent)));
    assert_eq!(ask(&mut oracle, "11 00"), ("10".into(), Ok(())));
    assert_eq!(*batches.borrow(), [points("10 00"), points("11")]);
}

#[test]
fn a_batch_with_too_few_answers_is_an_error() {
    let mut oracle = try_from_batch_fn(|_| Ok::<_, Error>(vec![true]));
    assert!(ask(&mut oracle, "0 1").1.unwrap_err().to_string().contains("1 answers for 2 points"));
}

#[test]
fn answers_may_be_of_any_type() {
    struct Ones;

    impl MembershipOracle<usize> for Ones {
        fn membership(&mut self, point: &Point) -> Result<usize> {
            Ok(point.count_ones())
        }
    }

    let control = Control::default();
    let mut oracle = Ones.budgeted(2).cached().cancellable(&control);
    let mut counts = Vec::new();
    oracle.membership_batch(&points("110 111 110"), &mut counts).unwrap();
    assert_eq!(counts, [2, 3, 2]);
    control.cancel();
    assert_eq!(oracle.membership(&points("110")[0]), Err(Error::Cancelled));
}

#[test]
fn however_many_formulas_are_tested_a_bad_one_passes_with_probability_below_delta() {
    // Every formula errs on exactly ε = 1/8, the hardest case, so the rate is close to δ.
    let (wrong, trials): (Formula, u64) = ("x1 & x2 & x3".parse().unwrap(), 4000);
    let is_fooled = |seed: &u64| {
        let teacher =
            from_fn(|_| false).with_sampled_equivalence(9, 0.125, 0.2, stream(*seed, &[]));
        let mut teacher = teacher.unwrap();
        (0..30).any(|_| match teacher.equivalence(&wrong).unwrap() {
            Some(point) => !wrong.eval(&point),
            None => true,
        })
    };
    let rate = (0..trials).filter(is_fooled).count() as f64 / trials as f64;
    assert!((0.15..0.2).contains(&rate), "{rate}");
}

#[test]
fn a_sampled_test_takes_the_callers_distribution_and_counts_only_answers() {
    let never = Formula::Constant(false);
    let rare = from_fn(|x| x.count_ones() == 40);
    let teacher = rare.with_sampled_equivalence(40, 0.1, 0.1, stream(1, &[])).unwrap();
    let mut teacher = Counted::new(teacher.drawing(|_| Point::ones(40)), 9);
    assert_eq!(teacher.equivalence(&never), Ok(Some(Point::ones(40))));
    assert_eq!(teacher.status_of_yes(), Status::Certified);

    let mut silent = from_fn(|_| None).with_sampled_equivalence(9, 0.1, 0.1, stream(1, &[]));
    assert_eq!(silent.as_mut().unwrap().equivalence(&never), Err(Error::GaveUp));
}
