//! The test on fresh examples, and the search that it certifies.

use kterm_learner::certificate::FreshTest;
use oracles::PacProblem;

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
    assert!((least..least * 6 / 5).contains(&test.examples_needed(0)));
}
