//! The queries that `adaptive` takes. Runs are seeded, so the counts are the same everywhere.

use oracles::teaching::{Counterexamples, LieSearch, Shape, Strategy, lying_at};

use crate::trial::{Costs, Trial, largest, median, shape};

#[test]
fn without_lies_it_is_near_the_counting_bound() {
    for (shape, seeds, limit) in [
        (shape(256, &[(16, 8)]), 4, 1.05),
        (shape(10_000, &[(10, 8)]), 1, 1.05),
        (shape(64, &[(8, 4)]), 20, 1.3),
        (shape(64, &[(1, 60)]), 20, 1.15),
        (shape(64, &[(1, 52), (3, 4)]), 20, 1.2),
        (shape(64, &[(64, 1)]), 5, 1.5),
        (shape(64, &[(48, 1)]), 5, 1.5),
    ] {
        let costs = Costs::measure(&shape, seeds, &[]);
        assert!(median(&costs.over_bound) <= limit, "{shape:?}: {}", median(&costs.over_bound));
        assert!(median(&costs.over_terms) <= 2.0 && largest(&costs.over_terms) <= 3.0, "{shape:?}");
    }
}

/// Unless unknown terms are pinned when they are met, they spoil the tests of every other.
#[test]
fn terms_that_interfere_are_pinned() {
    let shape = shape(1024, &[(128, 8)]);
    for trial in Trial::planted(&shape, 1) {
        let membership = trial.against(0, Strategy::First).counts.membership as f64;
        assert!(membership <= 1.15 * shape.counting_bound(), "{:?}", trial.policy);
    }
}

fn assert_lies_are_cheap(shape: &Shape, seeds: u64, budgets: &[usize]) {
    let costs = Costs::measure(shape, seeds, budgets);
    let (usual, most) = (median(&costs.membership_per_lie), largest(&costs.membership_per_lie));
    let equivalence = largest(&costs.equivalence_per_lie);
    assert!(
        usual <= 10.0 && most <= 150.0 && equivalence <= 2.0,
        "{shape:?}: {usual} {most} {equivalence}"
    );
}

/// A learner that believes old answers, or does not check harder after a lie, pays for each lie again and again.
#[test]
fn a_lie_misleads_once() {
    assert_lies_are_cheap(&shape(64, &[(8, 4)]), 3, &[16, 256]);
    assert_lies_are_cheap(&shape(256, &[(16, 8)]), 1, &[16, 256]);
    assert_lies_are_cheap(&shape(512, &[(64, 8)]), 1, &[16]);
    assert_lies_are_cheap(&shape(64, &[(64, 1)]), 2, &[16]);
}

/// Stand-ins that flip a long term's missing literals make it gain and lose literals for ever.
#[test]
fn a_long_term_does_not_stall() {
    assert_lies_are_cheap(&shape(64, &[(1, 60)]), 4, &[16, 256]);
    assert_lies_are_cheap(&shape(64, &[(1, 52), (3, 4)]), 8, &[16]);
    assert_lies_are_cheap(&shape(128, &[(1, 112), (4, 4)]), 3, &[16]);
    for trial in Trial::planted(&shape(1024, &[(1, 1000), (4, 4)]), 1) {
        let counts = trial.against(16, Strategy::Random).counts;
        assert!(counts.membership <= 3000 && counts.equivalence <= 20, "{counts:?}");
    }
    let mixed = Trial::planted(&shape(64, &[(1, 52), (3, 4)]), 100).collect::<Vec<_>>();
    for trial in mixed.iter().filter(|trial| trial.policy == Counterexamples::NegativeFirst) {
        let counts = trial.against(1, Strategy::Neighbours).counts;
        assert!(counts.membership <= 600 && counts.equivalence <= 15, "{counts:?}");
    }
}

/// Every test at a false anchor gets a 0, so it could grow into a term of n literals. The liar
/// `near` also vouches for it whenever it is checked.
#[test]
fn a_false_anchor_is_given_up() {
    for trial in Trial::planted(&shape(10_000, &[(4, 8)]), 1) {
        for (lies, strategy) in
            [(16, Strategy::Invent), (16, Strategy::Near), (128, Strategy::Near)]
        {
            let counts = trial.against(lies, strategy).counts;
            assert!(counts.membership as usize <= 600 + 40 * lies, "{strategy:?}: {counts:?}");
            assert!(counts.equivalence <= 16, "{strategy:?}: {counts:?}");
        }
    }
}

/// A search that ends next to a false reference takes any variable for a term of one literal.
#[test]
fn a_false_reference_is_replaced() {
    for seed in 0..24 {
        let (trial, terms) = Trial::with_exceptions(&shape(256, &[(16, 8)]), 16, seed);
        // The first answer is the one that vouches for the reference.
        let run = trial.solve(1, lying_at([0]));
        assert_eq!(run.terms(256), terms);
        assert!(run.counts.membership <= 1600 && run.counts.equivalence <= 40, "{:?}", run.counts);
    }
}

/// A positive exception looks like the anchor of a term that has every free variable.
#[test]
fn an_isolated_point_swallows_nothing() {
    for (shape, most) in [(shape(64, &[(8, 4)]), 2500), (shape(5000, &[(5, 8)]), 3500)] {
        for (trial, terms) in (0..24).map(|seed| Trial::with_exceptions(&shape, 16, seed)) {
            let run = trial.against(16, trial.strategy());
            assert_eq!(run.terms(shape.vars()), terms);
            assert!(
                run.counts.membership <= most && run.counts.equivalence <= 60,
                "{:?}",
                run.counts
            );
        }
    }
}

/// The fallback alone can take hundreds of equivalence queries for one lie.
#[test]
fn the_worst_single_lie_is_cheap() {
    for shape in [shape(64, &[(1, 60)]), shape(64, &[(1, 52), (3, 4)]), shape(64, &[(8, 4)])] {
        for trial in Trial::planted(&shape, 1) {
            let worst =
                trial.worst(LieSearch { lies: 1, runs: 400, cost: |counts| counts.membership });
            assert!(worst.counts.membership <= worst.without_lies.membership + 500, "{worst:?}");
            assert!(worst.counts.equivalence <= 20, "{worst:?}");
        }
    }
}

/// Lies all around a counterexample make one draft of many one-literal terms. It must be taken
/// apart even where its false pin fails to turn it off.
#[test]
fn a_draft_of_many_terms_is_taken_apart() {
    for trial in Trial::planted(&shape(120, &[(110, 1)]), 6) {
        let counts = trial.against(256, Strategy::Near).counts;
        assert!(counts.membership <= 30 * 256, "seed {}: {counts:?}", trial.seed);
    }
}
