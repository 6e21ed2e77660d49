//! The paper's statements that hold always, by brute force, in the order of its sections.

use std::collections::{HashMap, HashSet};

use boolcore::{Formula, Literal, Point, ReadOnceDnf, Term};
use mmq_learner::angluin::*;
use mmq_learner::warm_up::{Restricted, WarmUp, read_once_form};
use oracles::teaching::*;
use oracles::*;
use rand::RngExt;

fn random_target(vars: usize, rng: &mut Rng) -> ReadOnceDnf {
    let (mut sizes, mut left) = (Vec::new(), rng.random_range(vars / 2..=vars));
    while left > 0 {
        sizes.push(rng.random_range(1..=left.min(6)));
        left -= sizes[sizes.len() - 1];
    }
    Shape::new(vars, sizes).unwrap().plant(rng)
}

/// Runs through every liar and policy as `round` grows.
fn teacher(f: &ReadOnceDnf, vars: usize, lies: usize, round: usize) -> Counted<Lying<Honest>> {
    let (f, seed) = (f.to_formula(), round as u64);
    let honest = Honest::new(&f, vars, Counterexamples::ALL[round / 12 % 6], stream(seed, &["eq"]));
    let liar = Strategy::ALL[round % 12].liar(&f);
    Counted::new(Lying::new(honest.unwrap(), lies, liar, stream(seed, &["mq"])), 200_000)
}

fn rounds(
    count: usize,
    most_vars: usize,
) -> impl Iterator<Item = (usize, usize, ReadOnceDnf, Rng)> {
    (0..count).map(move |round| {
        let mut rng = stream(round as u64, &["round"]);
        let vars = rng.random_range(1..=most_vars);
        (round, vars, random_target(vars, &mut rng), rng)
    })
}

#[test]
fn a_boundary_point_satisfies_one_term_and_its_neighbourhood_is_that_term() {
    for (_, n, f, _) in rounds(100, 8) {
        for y in Point::all(n).filter(|y| f.eval(y) && support(y).any(|z| !f.eval(&z))) {
            let satisfied: Vec<_> = f.terms.iter().filter(|term| term.eval(&y)).collect();
            let inside: HashSet<Point> = support(&y).collect();
            let mut truthful_inside = from_fn(|x| f.eval(x) == inside.contains(x));
            let term = neighbourhood(&mut truthful_inside, &y).unwrap().unwrap();
            assert_eq!((satisfied, inside.len()), (vec![&term], n + 1));
        }
    }
}

#[test]
fn the_restricted_oracles_are_those_of_the_remaining_terms() {
    for (round, n, f, mut rng) in rounds(300, 7).filter(|round| !round.2.terms.is_empty()) {
        let mut real = teacher(&f, n, 2, round);
        let mut oracles = Restricted::new(&mut real, n, 2);
        oracles.remove(&f.terms[0]);
        let gone: Vec<usize> = f.terms[0].iter().map(Literal::var).collect();
        let renumber =
            |var| Formula::var(var - gone.iter().filter(|&&removed| removed < var).count());
        let rest = Formula::or(f.terms[1..].iter().map(Term::to_formula)).substitute(&renumber);
        let m = oracles.vars();
        assert_eq!(m, n - gone.len());

        let wrong = Point::all(m).filter(|x| oracles.membership(x) != Ok(rest.eval(x).into()));
        assert!(wrong.count() <= 2);
        let other = Formula::xor([rest.clone(), Formula::Minterm(Point::random(m, &mut rng))]);
        for h in [rest.clone(), other, Formula::Constant(false), Formula::Constant(true)] {
            match oracles.equivalence(&h).unwrap() {
                Some(x) => assert_ne!(h.eval(&x), rest.eval(&x)),
                None => assert!(Point::all(m).all(|x| h.eval(&x) == rest.eval(&x))),
            }
        }
    }
}

#[test]
fn the_warm_up_is_exact_within_its_query_bounds() {
    for (round, n, f, mut rng) in rounds(500, 40) {
        let mut teacher = teacher(&f, n, 0, round);
        let problem = ExactProblem::new(n).unwrap();
        let outcome = WarmUp {}.learn(&problem, &mut teacher, &mut rng).unwrap();
        assert_eq!((outcome.formula, outcome.status), (f.to_formula(), Status::Exact));
        let (counts, t) = (teacher.counts(), f.terms.len() as u64);
        assert!(counts.equivalence <= t + 2 && counts.membership <= 2 * n as u64 * t);
    }
}

#[test]
fn under_lies_the_warm_up_ends_right_or_with_an_error() {
    let mut errors = 0;
    for (round, n, f, mut rng) in rounds(1500, 20) {
        let mut teacher = teacher(&f, n, 1 + round % 5, round);
        match (WarmUp {}).learn(&ExactProblem::new(n).unwrap(), &mut teacher, &mut rng) {
            Ok(outcome) => assert_eq!(outcome.formula, f.to_formula()),
            Err(error) => errors += usize::from(error == Error::TooManyLies { bound: 0 }),
        }
        assert!(teacher.counts().equivalence <= n as u64 + 2);
    }
    assert!(errors > 500);
}

#[test]
fn starting_points_are_distinct_and_take_at_most_m_plus_l_queries() {
    let (wanted, lies) = (10, 3);
    for (round, n, f, _) in rounds(200, 7) {
        let (value, mut teacher) = (round % 5 < 2, teacher(&f, n, lies, round));
        let (mut starts, mut points) = (StartingPoints::new(value, lies), HashSet::new());
        while points.len() < wanted {
            match starts.next(&mut teacher).unwrap() {
                Start::Point(x) => {
                    assert_eq!((f.eval(&x), teacher.membership(&x)), (value, Ok(value.into())));
                    assert!(points.insert(x));
                }
                Start::Identified(h) => {
                    assert!(Point::all(n).all(|x| h.eval(&x) == f.eval(&x)));
                    break;
                }
            }
        }
        let asked = teacher.counts().equivalence as usize;
        let (dnf, conjecture) = (starts.conjecture_as_dnf(), starts.conjecture());
        assert!(asked <= wanted + lies && dnf.terms.len() <= asked * n);
        assert!(Point::all(n).all(|x| dnf.eval(&x) == conjecture.eval(&x)));
    }
}

#[test]
fn walks_that_select_every_dimension_end_uniformly() {
    let (rng, mut ends) = (&mut stream(1, &[]), HashMap::<Point, f64>::new());
    let walks = (0..20_000).map(|_| Walk::new(Point::zeros(4), rng));
    for walk in walks.filter(Walk::selects_every_dimension) {
        let points: Vec<Point> = walk.points().collect();
        assert!(points.len() == L(4) + 1 && points.windows(2).all(|w| w[0].distance(&w[1]) <= 1));
        *ends.entry(points[L(4)].clone()).or_default() += 1.0;
    }
    let expected = ends.values().sum::<f64>() / 16.0;
    let chi_square: f64 = ends.values().map(|count| (count - expected).powi(2) / expected).sum();
    // The 99.9% point of the distribution with 15 degrees of freedom.
    assert!(ends.len() == 16 && chi_square < 37.7, "{chi_square}");
}

#[test]
fn supports_are_disjoint_exactly_when_centres_are_three_apart() {
    for (a, b) in Point::all(5).flat_map(|a| Point::all(5).map(move |b| (a.clone(), b))) {
        assert_eq!(Votes::disjoint(&a, &b), support(&a).all(|x| support(&b).all(|y| x != y)));
    }
}

#[test]
fn a_term_with_l_plus_one_disjoint_supports_is_in_the_target() {
    let (lies, mut winners, mut false_candidates) = (2, 0, 0);
    for (round, n, f, mut rng) in rounds(200, 12) {
        let (mut teacher, mut votes) = (teacher(&f, n, lies, round), Votes::default());
        for _ in 0..60 {
            let walk = Walk::new(Point::random(n, &mut rng), &mut rng);
            let Some(candidate) = candidate_term(&mut teacher, &walk).unwrap() else { continue };
            let (wins, is_true) =
                (votes.cast(&candidate) > lies, f.terms.contains(&candidate.term));
            assert!(is_true || !wins);
            winners += usize::from(wins);
            false_candidates += usize::from(!is_true);
        }
    }
    assert!(winners > 100 && false_candidates > 100);
}

#[test]
fn few_points_lie_within_two_of_a_walk() {
    let rng = &mut stream(2, &[]);
    for n in 2..=13 {
        let walk: Vec<Point> = Walk::new(Point::random(n, rng), rng).points().collect();
        let near = Point::all(n).filter(|x| walk.iter().any(|y| x.distance(y) <= 2));
        assert!(near.count() <= (L(n) + 1) * n * n);
    }
    assert!((2..=24).all(|n| p(n) >= 1 << n) && p(25) < 1 << 25);
}

#[test]
fn the_printed_constants_have_their_known_values() {
    assert!((0..50).all(|l| R(l) == (8.0 * l as f64 + 8.0 * 10f64.ln()).ceil() as usize));
    assert_eq!((L(16), M(16, 1), M(1, 1)), (88, Some(622_932_796), None));
    let starts = |n| M(n, 1).unwrap();
    assert!((2..=35).all(|n| starts(n) > 1 << n) && starts(36) < 1 << 36);
    let collides = |n: usize| (starts(n) as f64).powi(2) / (n as f64).exp2() >= 0.1;
    assert!(collides(88) && !(89..500).any(collides));
}

#[test]
fn angluin_is_exact_within_its_bound() {
    for (round, n, f, mut rng) in rounds(432, 16) {
        let lies = round % 5;
        let problem = ExactProblem::new(n).unwrap().with_lie_bound(lies);
        let outcome =
            Angluin {}.learn(&problem, &mut teacher(&f, n, lies, round), &mut rng).unwrap();
        assert_eq!((outcome.formula, outcome.status), (f.to_formula(), Status::Exact));
    }
}

#[test]
fn past_its_bound_angluin_says_so_or_is_right() {
    let mut errors = 0;
    for round in 0..288 {
        let (mut rng, bound) = (stream(round as u64, &[]), round / 144);
        let f = Shape::new(64, [4; 8]).unwrap().plant(&mut rng);
        let problem = ExactProblem::new(64).unwrap().with_lie_bound(bound);
        let mut teacher = teacher(&f, 64, 1 + 200 * bound, round);
        match (Angluin {}).learn(&problem, &mut teacher, &mut rng) {
            Ok(outcome) => {
                assert_eq!((outcome.formula, outcome.status), (f.to_formula(), Status::Exact))
            }
            Err(error) => {
                assert_eq!(error, Error::TooManyLies { bound });
                errors += 1;
            }
        }
        assert!(teacher.counts().equivalence < 600, "round {round}");
    }
    assert!(errors > 50);
}

#[test]
fn a_formula_has_a_read_once_form_only_if_it_is_one() {
    let form = |text: &str| read_once_form(&text.parse().unwrap(), 4).map(|dnf| dnf.to_formula());
    assert_eq!(form("(x1 | x3) & (x2 | x3)"), "x1 & x2 | x3".parse().ok());
    assert_eq!(form("x1 | !x1"), Some(Formula::Constant(true)));
    assert_eq!(form("x1 & (x2 | x3)"), None);
    assert_eq!(form("x1 ^ x2"), None);
}

#[test]
fn both_learners_conform() {
    conformance::check_exact(&WarmUp {}, 0).unwrap();
    conformance::check_exact(&Angluin {}, 3).unwrap();
}
