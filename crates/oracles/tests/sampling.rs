//! Distributions, POS and NEG, and errors, against sums over all 2^n points.

use std::collections::BTreeMap;

use boolcore::{Bits, KTerm, Literal, Outer, Point, Term};
use oracles::sampling::{
    Counted, Distribution, Examples, Family, Markov, OuterKind, Product, Shape, Step, Weighted,
};
use oracles::{Error, ExampleOracle, Result, Rng, stream};
use rand::RngExt;

fn close(a: f64, b: f64) -> bool {
    (a - b).abs() < 1e-9
}

fn least_ratio(distribution: &dyn Distribution) -> f64 {
    let vars = distribution.vars();
    let ratio = |v: &Point, var| distribution.weight(v) / distribution.weight(&v.flipped([var]));
    Point::all(vars).flat_map(|v| (0..vars).map(move |var| ratio(&v, var))).fold(1.0, f64::min)
}

/// D^label, as a table.
fn class(f: &KTerm, distribution: &dyn Distribution, label: bool) -> BTreeMap<Point, f64> {
    let points = || Point::all(distribution.vars()).filter(|v| f.eval(v) == label);
    let total: f64 = points().map(|v| distribution.weight(&v)).sum();
    points().map(|v| (v.clone(), distribution.weight(&v) / total)).collect()
}

/// Any function of up to 4 terms, with empty and contradictory terms and every kind of g.
fn any_function(vars: usize, rng: &mut Rng) -> KTerm {
    let k = rng.random_range(0..=4);
    let mut term = || {
        let len = rng.random_range(0..=3);
        (0..len).map(|_| Literal::from_index(rng.random_range(0..2 * vars))).collect()
    };
    let terms = (0..k).map(|_| term()).collect();
    let outer = match rng.random_range(0..7) {
        0 => Outer::AnyOf,
        1 => Outer::NoneOf,
        2 => Outer::Odd,
        3 => Outer::Even,
        4 => Outer::Count(Bits::random(k + 1, rng)),
        5 => Outer::Table(Bits::random(1 << k, rng)),
        _ => Outer::Scorecard {
            points: (0..k).map(|_| rng.random_range(-3..=3)).collect(),
            threshold: 1,
        },
    };
    KTerm::new(terms, outer).unwrap()
}

#[test]
fn each_family_has_exactly_the_p_asked_for() {
    let mut rng = stream(1, &["p"]);
    for family in Family::ALL {
        for (vars, p) in (1..=7).flat_map(|vars| [1.0, 0.5, 0.03].map(|p| (vars, p))) {
            let distribution = family.build(vars, p, &mut rng).unwrap();
            let flat = family == Family::Uniform || (family, vars) == (Family::Markov, 1);
            assert!(close(least_ratio(&*distribution), if flat { 1.0 } else { p }), "{family:?}");
            assert!(close(distribution.smoothness(), least_ratio(&*distribution)));
        }
    }
}

#[test]
fn the_p_of_a_given_distribution_is_exact() {
    assert!(close(Product::new(&[0.5, 0.8, 0.3]).unwrap().smoothness(), 0.2 / 0.8));
    assert!(close(Markov::new(1000, 0.75).unwrap().smoothness(), 1.0 / 9.0));
    let mut rng = stream(2, &["p"]);
    for _ in 0..20 {
        let weights = (0..16).map(|_| rng.random_range(0.1..9.0)).collect();
        let table = Weighted::new(6, &[4, 0, 5, 2], weights).unwrap();
        assert!(close(table.smoothness(), least_ratio(&table)));
    }
    let table = Weighted::new(3, &[2, 0], vec![1.0, 2.0, 3.0, 4.0]).unwrap();
    assert_eq!(["001", "110"].map(|v| table.weight(&v.parse().unwrap())), [2.0, 3.0]);
}

#[test]
fn no_point_of_a_q_bounded_distribution_is_over_q_times_another() {
    let bounded = Family::Bounded.build(8, 0.25, &mut stream(1, &[])).unwrap();
    assert!(Point::all(8).all(|v| (0.25..=1.0).contains(&bounded.weight(&v))));
}

/// An oracle with the provided methods only.
struct OneByOne<'a>(Examples<'a>);

impl ExampleOracle for OneByOne<'_> {
    fn example(&mut self, label: bool) -> Result<Point> {
        self.0.example(label)
    }
}

fn assert_follows(drawn: Vec<(Point, u64)>, count: u64, class: &BTreeMap<Point, f64>) {
    let mut counts = BTreeMap::<Point, u64>::new();
    drawn.into_iter().for_each(|(v, times)| *counts.entry(v).or_default() += times);
    assert_eq!(counts.values().sum::<u64>(), count);
    assert!(counts.keys().all(|v| class.contains_key(v)));
    for (v, chance) in class {
        let (seen, expected) = (*counts.get(v).unwrap_or(&0) as f64, chance * count as f64);
        assert!((seen - expected).abs() < 5.0 * expected.sqrt() + 5.0, "{seen} for {expected}");
    }
}

#[test]
fn pos_and_neg_follow_the_distribution_given_the_label() {
    for (family, seed) in Family::ALL.into_iter().cycle().zip(0..80) {
        let mut rng = stream(seed, &["follow"]);
        let (f, distribution) =
            (any_function(5, &mut rng), family.build(5, 0.3, &mut rng).unwrap());
        let mut oracle = OneByOne(Examples::new(&f, &*distribution, rng).unwrap());
        for label in [false, true] {
            let class = class(&f, &*distribution, label);
            if class.is_empty() {
                assert_eq!(oracle.example(label), Err(Error::EmptyClass { label }));
                assert_eq!(oracle.0.columns(label, 1), Err(Error::EmptyClass { label }));
                assert_eq!(oracle.0.multiset(label, 1), Err(Error::EmptyClass { label }));
                continue;
            }
            let rows = oracle.0.columns(label, 10_000).unwrap().to_points();
            assert_follows(rows.into_iter().map(|v| (v, 1)).collect(), 10_000, &class);
            assert_follows(oracle.multiset(label, 5000).unwrap(), 5000, &class);
            for count in [0, 20, 400_000_000, 1 << 50] {
                assert_follows(oracle.0.multiset(label, count).unwrap(), count, &class);
            }
        }
    }
}

#[test]
fn the_errors_are_those_of_definition_1() {
    for (family, seed) in Family::ALL.into_iter().cycle().zip(0..500) {
        let mut rng = stream(seed, &["errors"]);
        let [f, h] = [(); 2].map(|()| any_function(6, &mut rng));
        let distribution = family.build(6, 0.3, &mut rng).unwrap();
        let errors = Examples::new(&f, &*distribution, rng).unwrap().errors(&h).unwrap();
        let error = |label| {
            let wrong =
                class(&f, &*distribution, label).into_iter().filter(|v| h.eval(&v.0) != label);
            wrong.map(|v| v.1).sum()
        };
        assert!(
            errors.exact
                && close(errors.positive, error(true))
                && close(errors.negative, error(false))
        );
    }
}

#[test]
fn a_rare_class_is_drawn_and_judged_exactly() {
    // Classes of 2^-40, of less than the smallest f64, and a rare class of many terms.
    let cases = [
        (vec![41; 2], true),
        (vec![1500; 2], true),
        (vec![1; 200], false),
        (vec![30; 14], true),
        (vec![2; 100], false),
    ];
    for (family, (sizes, label)) in Family::ALL.into_iter().zip(cases) {
        let (mut rng, vars) = (stream(1, &["rare"]), sizes.iter().sum::<usize>() + 3);
        let f = Shape::new(vars, sizes, OuterKind::Or).unwrap().plant(&mut rng);
        let distribution = family.build(vars, 0.5, &mut rng).unwrap();
        let rows = Examples::new(&f, &*distribution, rng).unwrap().columns(label, 100).unwrap();
        assert!(f.eval_columns(&rows).iter().eq([label; 100]));
    }
    let f = Shape::new(90, [41, 42], OuterKind::Or).unwrap().plant(&mut stream(1, &[]));
    let shorter = KTerm::new(f.terms()[..1].to_vec(), Outer::AnyOf).unwrap();
    let errors = Examples::new(&f, &Product::uniform(90), stream(1, &[])).unwrap().errors(&shorter);
    assert!(errors.is_ok_and(|errors| close(errors.positive, 1.0 / 3.0) && errors.negative == 0.0));
}

/// The uniform distribution, in a form that must be read in order.
fn uniform_with_states(vars: usize) -> Markov {
    Markov::new(vars, 0.5).unwrap()
}

#[test]
fn a_rare_class_of_a_tangled_target_is_drawn_from_inside_its_terms() {
    // Term 0 is as likely as the last 32 together, and term 1 is half of it.
    let sizes = [[35].as_slice(), &[40; 32]].concat();
    let planted = Shape::new(1400, sizes, OuterKind::Or).unwrap().plant(&mut stream(1, &[]));
    let mut terms = planted.terms().to_vec();
    terms.insert(1, terms[0].with(terms[1].literals()[0]));
    let (f, uniform) = (KTerm::new(terms, Outer::AnyOf).unwrap(), uniform_with_states(1400));
    let rows = Examples::new(&f, &uniform, stream(1, &[])).unwrap().columns(true, 4000).unwrap();
    assert_eq!(f.eval_columns(&rows).count_ones(), 4000);
    let [first, inner] = [0, 1].map(|i| f.terms()[i].eval_columns(&rows));
    assert!(first.count_ones().abs_diff(2000) < 150 && inner.count_ones().abs_diff(1000) < 150);
    assert!(first.iter().take(400).filter(|&holds| holds).count().abs_diff(200) < 50);
}

#[test]
fn a_tangled_target_is_drawn_by_rejection_and_its_errors_estimated() {
    let f = Shape::new(150, [5; 30], OuterKind::Or).unwrap().plant(&mut stream(1, &["tangled"]));
    let uniform = uniform_with_states(150);
    let mut examples = Examples::new(&f, &uniform, stream(1, &[])).unwrap();
    for label in [false, true] {
        assert_eq!(f.eval(&examples.example(label).unwrap()), label);
        assert!(f.eval_columns(&examples.columns(label, 5000).unwrap()).iter().eq([label; 5000]));
    }
    let half = KTerm::new(f.terms()[..15].to_vec(), Outer::AnyOf).unwrap();
    let (errors, none_of_15) = (examples.errors(&half).unwrap(), (31.0f64 / 32.0).powi(15));
    assert!(!errors.exact && errors.negative == 0.0);
    assert!((errors.positive - none_of_15 / (1.0 + none_of_15)).abs() < 0.005);
}

#[test]
fn planted_targets_have_their_shape() {
    let mut rng = stream(1, &["shape"]);
    let used = |f: &KTerm| {
        f.terms()
            .iter()
            .flat_map(Term::iter)
            .map(|y| (y.var(), ()))
            .collect::<BTreeMap<_, _>>()
            .len()
    };
    for outer in OuterKind::ALL {
        let f = Shape::new(9, [1, 2, 3], outer).unwrap().plant(&mut rng);
        assert!(f.terms().iter().map(Term::len).eq([1, 2, 3]) && used(&f) == 6);
        let table: Bits = Point::all(3).map(|w| f.outer().eval(w.iter())).collect();
        match outer {
            OuterKind::Or => assert_eq!(table.to_string(), "01111111"),
            OuterKind::Xor => assert_eq!(table.to_string(), "01101001"),
            OuterKind::Majority => assert_eq!(table.to_string(), "00010111"),
            OuterKind::Random => assert!((1..8).contains(&table.count_ones())),
        }
        let shared = Shape::shared(99, [3; 5], outer, 4).unwrap().plant(&mut rng);
        assert!(shared.literal_count() == 15 && used(&shared) <= 4);
    }
}

#[test]
fn what_cannot_exist_is_refused() {
    struct Impossible;
    impl Distribution for Impossible {
        fn vars(&self) -> usize {
            3
        }
        fn step(&self, _var: usize, state: usize, value: bool) -> Step {
            Step { weight: f64::from(value), state }
        }
    }
    let mut rng = stream(1, &[]);
    let f = Shape::new(4, [4], OuterKind::Or).unwrap().plant(&mut rng);
    let refusals = [
        Shape::new(5, [3, 3], OuterKind::Or).err(),
        Shape::new(5, [], OuterKind::Or).err(),
        Shape::new(5, [0], OuterKind::Or).err(),
        Shape::new(99, [1; 40], OuterKind::Random).err(),
        Shape::shared(9, [4], OuterKind::Or, 3).err(),
        Family::Markov.build(5, 0.0, &mut rng).err(),
        Product::new(&[1.0]).err(),
        Markov::new(3, f64::NAN).err(),
        Weighted::new(3, &[1, 1], vec![1.0; 4]).err(),
        Weighted::new(3, &[1], vec![1.0; 4]).err(),
        Weighted::new(3, &[1], vec![1.0, 0.0]).err(),
        Examples::new(&f, &Product::uniform(3), rng.clone()).err(),
        Examples::new(&KTerm::constant(true), &Impossible, rng).err(),
    ];
    for (place, refusal) in refusals.iter().enumerate() {
        assert!(matches!(refusal, Some(Error::Invalid(_))), "case {place}");
    }
}

#[test]
fn the_budget_counts_both_classes_and_every_way_to_draw() {
    let f = Shape::new(4, [2], OuterKind::Or).unwrap().plant(&mut stream(1, &[]));
    let uniform = Product::uniform(4);
    let mut oracle = Counted::new(Examples::new(&f, &uniform, stream(1, &[])).unwrap(), 111);
    assert!(oracle.multiset(true, 100).is_ok() && oracle.columns(false, 10).is_ok());
    assert_eq!(oracle.multiset(true, u64::MAX), Err(Error::BudgetSpent));
    assert!(oracle.example(true).is_ok());
    assert_eq!((oracle.example(false), oracle.count()), (Err(Error::BudgetSpent), 111));
}

#[test]
fn an_error_of_exactly_epsilon_is_not_under_it() {
    let x = |var| Term::from(vec![Literal::new(var, true)]);
    let uniform = Product::uniform(12);
    let f = KTerm::new(vec![x(0)], Outer::Odd).unwrap();
    let examples = Examples::new(&f, &uniform, stream(1, &[])).unwrap();
    for extra in 1..12 {
        let spoiled = (0..=extra).map(|var| Literal::new(var, true)).collect();
        let h = KTerm::new(vec![x(0), spoiled], Outer::Odd).unwrap();
        assert_eq!(examples.errors(&h).unwrap().worst(), 1.0 / f64::from(1 << extra));
    }
}
