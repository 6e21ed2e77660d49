//! The teachers keep the rules of Angluin's section 2.

use std::collections::HashSet;

use boolcore::{Formula, Point};
use oracles::teaching::*;
use oracles::*;

fn honest(target: &Formula, vars: usize, policy: Counterexamples) -> Honest {
    Honest::new(target, vars, policy, stream(1, &["teacher"])).unwrap()
}

#[test]
fn lies_are_persistent_counted_and_within_budget() {
    let rng = &mut stream(1, &["targets"]);
    let target = Shape::new(10, [3, 3, 2]).unwrap().plant(rng).to_formula();
    for strategy in Strategy::ALL {
        for budget in [0, 1, 7] {
            let inner = honest(&target, 10, Counterexamples::Random);
            let mut teacher = Lying::new(inner, budget, strategy.liar(&target), stream(2, &[]));
            let mut first = Vec::new();
            for (i, point) in Point::all(10).enumerate() {
                if i % 100 == 0 {
                    teacher.equivalence(&Formula::Constant(true)).unwrap();
                }
                first.push(teacher.membership(&point).unwrap());
            }
            let again: Vec<_> = Point::all(10).map(|x| teacher.membership(&x).unwrap()).collect();
            let wrong = Point::all(10).zip(&first).filter(|(x, a)| **a != target.eval(x).into());
            assert_eq!(first, again, "{strategy:?}");
            assert_eq!((wrong.count(), teacher.lies_told()), (budget, budget), "{strategy:?}");
        }
    }
}

#[test]
fn liars_that_go_by_terms_lie_about_a_target_without_any() {
    let target: Formula = "atleast(3, x1, x2, x3, x4, x5)".parse().unwrap();
    for point in Point::all(5) {
        let is_spoilt = |strategy: Strategy| {
            let inner = honest(&target, 5, Counterexamples::Random);
            let mut teacher = Lying::new(inner, 1, strategy.liar(&target), stream(2, &[]));
            teacher.membership(&point).unwrap() != target.eval(&point).into()
        };
        assert_eq!(is_spoilt(Strategy::Boundary), point.count_ones() == 3);
        assert_eq!(is_spoilt(Strategy::Short), point.count_ones() == 2);
        let first_decides = point.count_ones() - usize::from(point.get(0)) == 2;
        assert_eq!(is_spoilt(Strategy::Decoy), first_decides && point.get(0) != point.get(4));
    }
}

#[test]
fn every_policy_says_yes_exactly_when_the_formulas_agree() {
    let rng = &mut stream(3, &[]);
    let shapes = [vec![], vec![1], vec![2, 1], vec![4], vec![1; 4]];
    let shapes = shapes.map(|sizes| Shape::new(4, sizes).unwrap());
    let formulas: Vec<Formula> = (0..60)
        .map(|i| shapes[i % 5].plant_with_exceptions(i % 3, rng).to_formula())
        .chain(["x1 ^ x2 ^ x3".parse().unwrap(), Formula::Constant(true)])
        .collect();
    for policy in Counterexamples::ALL {
        for f in &formulas {
            let mut teacher = honest(f, 4, policy);
            for h in &formulas {
                match teacher.equivalence(h).unwrap() {
                    Some(point) => assert_ne!(f.eval(&point), h.eval(&point)),
                    None => assert!(Point::all(4).all(|x| f.eval(&x) == h.eval(&x)), "{f}, {h}"),
                }
            }
        }
    }
}

#[test]
fn policies_pick_what_they_promise() {
    let target: Formula = "x1 & x2 | x3 & x4".parse().unwrap();
    let shown = |policy, hypothesis: &str| {
        honest(&target, 8, policy).equivalence(&hypothesis.parse().unwrap()).unwrap().unwrap()
    };
    assert_eq!(shown(Counterexamples::Zeros, "false").count_ones(), 2);
    assert!(shown(Counterexamples::MostTerms, "false").to_string().starts_with("1111"));
    assert!(!target.eval(&shown(Counterexamples::NegativeFirst, "x1")));
    assert_eq!(shown(Counterexamples::NearMiss, "false").iter().take(4).filter(|&b| b).count(), 3);
}

#[test]
fn a_budget_counts_distinct_points_and_ends_loops() {
    let mut teacher = Counted::new(from_fn(|point| point.get(0)), 2);
    let points: Vec<Point> = Point::all(2).collect();
    for point in [0, 1, 0, 1] {
        assert_eq!(teacher.membership(&points[point]), Ok((point == 1).into()));
    }
    assert_eq!(teacher.counts(), Counts { membership: 2, equivalence: 0 });
    assert_eq!(teacher.membership(&points[2]), Err(Error::BudgetSpent));
    assert!((0..1000).any(|_| teacher.membership(&points[0]).is_err()));
}

#[test]
fn the_counting_bound_counts_the_targets() {
    let (shape, rng) = (Shape::new(5, [2, 2, 1]).unwrap(), &mut stream(4, &[]));
    let targets: HashSet<_> = (0..20_000).map(|_| shape.plant(rng)).collect();
    assert_eq!(targets.len(), 480);
    assert!((shape.counting_bound() - 480f64.log2()).abs() < 1e-9);
}

#[test]
fn streams_differ_by_seed_and_by_purpose() {
    let purposes: [&[&str]; 5] = [&[], &[""], &["a", "b"], &["b", "a"], &["ab"]];
    let mut seen = HashSet::new();
    for (seed, purpose) in (0..50).flat_map(|seed| purposes.map(|purpose| (seed, purpose))) {
        assert!(seen.insert(Point::random(64, &mut stream(seed, purpose))));
    }
}

/// Claims that every target is false.
struct Boaster;

impl ExactLearner for Boaster {
    fn learn(&self, _: &ExactProblem, _: &mut dyn Teacher, _: &mut Rng) -> Result<Outcome> {
        Ok(Outcome::new(Formula::Constant(false), Status::Exact))
    }
}

impl PacLearner for Boaster {
    fn learn(
        &self,
        _: &PacProblem,
        _: &mut dyn ExampleOracle,
        _: &mut Rng,
    ) -> Result<Outcome<boolcore::KTerm>> {
        Ok(Outcome::new(boolcore::KTerm::constant(false), Status::Certified))
    }
}

#[test]
fn the_conformance_suite_catches_a_wrong_learner() {
    let violation = conformance::check_exact(&Boaster, 0).unwrap_err().to_string();
    assert!(violation.contains("must be learned exactly"), "{violation}");
    let violation = conformance::check_pac(&Boaster).unwrap_err().to_string();
    assert!(violation.contains("a constant must be learned"), "{violation}");
}
