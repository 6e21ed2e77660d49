//! LEARN against the plain loops of Figure 1, and as a learner.

use std::collections::BTreeSet;

use boolcore::{Bits, Columns, KTerm, Literal, Outer, Point, Term};
use kterm_learner::sakai::analysis::false_term;
use kterm_learner::sakai::{Candidates, Learn, Samples, Work, beta, m};
use oracles::sampling::{Counted, Examples, Family, OuterKind, Product, Shape};
use oracles::{Error, ExampleOracle, PacLearner, PacProblem, Status, stream};
use rand::RngExt;

type Terms = BTreeSet<Term>;

/// Figure 1 with no shortcut. The samples are S⁻ and S⁺, with their repeats.
struct Plain {
    problem: PacProblem,
    samples: [Vec<Point>; 2],
}

/// The subsets of at most `most` items.
fn subsets<T: Clone>(items: &[T], most: usize) -> Vec<Vec<T>> {
    let mut all = vec![Vec::new()];
    for item in items {
        let with_room = all.iter().filter(|set| set.len() < most);
        let longer =
            Vec::from_iter(with_room.map(|set| [set, std::slice::from_ref(item)].concat()));
        all.extend(longer);
    }
    all
}

impl Plain {
    fn y_n(&self) -> Vec<Literal> {
        (0..2 * self.problem.vars()).map(Literal::from_index).collect()
    }

    fn next_level(&self, previous: &Terms) -> Terms {
        let (mut level, rs) = (Terms::new(), subsets(&self.y_n(), self.problem.k()));
        for sample in &self.samples {
            for (s, r) in previous.iter().flat_map(|s| rs.iter().map(move |r| (s, r))) {
                let v = Vec::from_iter(
                    sample.iter().filter(|v| s.eval(v) && r.iter().all(|y| y.eval(v))),
                );
                if v.len() as f64 >= 0.75 * beta(&self.problem) * sample.len() as f64 {
                    let u: Term =
                        self.y_n().into_iter().filter(|y| v.iter().all(|v| y.eval(v))).collect();
                    for rho in subsets(r, r.len()) {
                        level.insert(u.iter().filter(|y| !rho.contains(y)).collect());
                    }
                }
            }
        }
        level
    }

    fn u_hat(&self, u: &Terms) -> Terms {
        let mut u_hat = u.clone();
        for _ in 1..1 << (self.problem.k() - 1) {
            let common = |a: &Term, b: &Term| a.iter().filter(|&y| b.contains(y)).collect();
            u_hat = u_hat.iter().flat_map(|a| u.iter().map(move |b| common(a, b))).collect();
        }
        u_hat.insert(false_term());
        u_hat
    }

    fn passes(&self, h: &KTerm) -> bool {
        [false, true].into_iter().zip(&self.samples).all(|(label, sample)| {
            let errors = sample.iter().filter(|v| h.eval(v) != label).count();
            (errors as f64) < 0.75 * self.problem.epsilon() * sample.len() as f64
        })
    }

    /// Whether some g′ passes with these terms.
    fn fits(&self, terms: &[Term]) -> bool {
        let h = |g| KTerm::new(terms.to_vec(), Outer::Table(g)).unwrap();
        Point::all(1 << terms.len()).any(|g| self.passes(&h(g.into())))
    }
}

/// Samples of a planted target or, one time in three, of a random function that H may not fit.
fn case(seed: u64, vars: usize, k: usize) -> Option<(Plain, Samples)> {
    let mut rng = stream(seed, &["figure 1"]);
    let f = Shape::shared(vars, vec![2; k], OuterKind::Random, vars).unwrap().plant(&mut rng);
    let random = Bits::random(64, &mut rng);
    let distribution = Family::Unkind.build(vars, rng.random_range(0.2..1.0), &mut rng).unwrap();
    let mut points = Examples::new(&f, &*distribution, rng.clone()).unwrap();
    let mut samples = [Vec::new(), Vec::new()];
    for _ in 0..rng.random_range(3..120) {
        let v = points.example(rng.random()).ok()?;
        let label = if seed.is_multiple_of(3) {
            random.get(v.as_bits().words()[0] as usize % 64)
        } else {
            f.eval(&v)
        };
        samples[usize::from(label)].push(v);
    }
    let labels = samples[0].iter().map(|_| false).chain(samples[1].iter().map(|_| true)).collect();
    let packed = Samples::of_table(&Columns::from_points(&samples.concat(), vars), &labels).ok()?;
    let problem = PacProblem::new(vars, k, rng.random_range(0.05..0.95), 0.1).unwrap();
    Some((Plain { problem, samples }, packed))
}

#[test]
fn the_shortcuts_give_the_sets_of_the_plain_loops() {
    let mut grown = 0;
    for (vars, k, seeds) in [(6, 1, 40), (40, 1, 3), (4, 2, 40), (6, 2, 12), (4, 3, 10), (3, 4, 3)]
    {
        for (plain, samples) in (0..seeds).filter_map(|seed| case(seed, vars, k)) {
            let fast = Candidates::new(&plain.problem, &samples, &mut Work::new(u64::MAX)).unwrap();
            let (mut level, mut u) = (Terms::from([Term::default()]), Terms::new());
            for l in 1..=k {
                level = plain.next_level(&level);
                assert_eq!(Terms::from_iter(fast.u_l(l)), level);
                u.extend(level.clone());
            }
            assert_eq!(Terms::from_iter(fast.u()), u);
            assert_eq!(Terms::from_iter(fast.u_hat()), plain.u_hat(&u));
            assert_eq!(fast.sizes(), (u.len(), fast.u_hat().len()));
            grown += usize::from(fast.u_hat().len() > u.len() + 1);
        }
    }
    assert!(grown > 0, "no case had an intersection outside U");
}

#[test]
fn the_output_is_the_first_h_of_the_plain_loop() {
    let mut ends = [0; 2];
    for (vars, k, seeds) in [(6, 1, 60), (4, 2, 60), (3, 3, 10)] {
        for (plain, samples) in (0..seeds).filter_map(|seed| case(seed, vars, k)) {
            let mut work = Work::new(u64::MAX);
            let candidates = Candidates::new(&plain.problem, &samples, &mut work).unwrap();
            let selection = candidates.first_h(&plain.problem, &samples, &mut work).unwrap();
            assert!(candidates.h_contains(selection.h.terms()));
            assert_eq!(selection.passed, plain.passes(&selection.h));
            ends[usize::from(selection.passed)] += 1;

            let u_hat = candidates.u_hat();
            let varies = |term: &&Term| !term.is_empty() && !term.is_contradictory();
            let mut tuples = subsets(&Vec::from_iter(u_hat.iter().filter(varies).cloned()), k);
            tuples.iter_mut().for_each(|tuple| tuple.reverse());
            let first = tuples.iter().find(|tuple| plain.fits(tuple));
            assert_eq!(first.map(Vec::as_slice), selection.passed.then(|| selection.h.terms()));
            if !selection.passed && k == 2 {
                let pairs = u_hat.iter().flat_map(|a| u_hat.iter().map(|b| [a.clone(), b.clone()]));
                assert!(!pairs.into_iter().any(|pair| plain.fits(&pair)));
            }
        }
    }
    assert!(ends[0] > 3 && ends[1] > 50, "{ends:?}");
}

#[test]
fn the_printed_m_learns_under_every_family() {
    for (family, seed) in Family::ALL.into_iter().zip(0..) {
        for (vars, k) in [(12, 1), (8, 2), (5, 3)] {
            let mut rng = stream(seed, &["learn"]);
            let f =
                Shape::shared(vars, vec![3; k], OuterKind::Random, vars).unwrap().plant(&mut rng);
            let distribution = family.build(vars, 0.5, &mut rng).unwrap();
            let problem =
                PacProblem::new(vars, k, 0.1, 0.01).unwrap().with_smoothness(0.5).unwrap();
            let examples = Examples::new(&f, &*distribution, rng.clone()).unwrap();
            let mut oracle = Counted::new(examples, u64::MAX);
            let outcome = Learn::default().learn(&problem, &mut oracle, &mut rng).unwrap();
            assert_eq!(outcome.status, Status::Certified);
            assert!(outcome.formula.k() <= k);
            assert!(oracle.inner().errors(&outcome.formula).unwrap().worst() < 0.1);
            let fresh = oracle.count() as f64 - 2.0 * m(&problem);
            assert!((1.0..20_000.0).contains(&fresh), "{fresh} fresh examples");
        }
    }
}

#[test]
fn too_small_a_sample_is_not_certified() {
    let mut rng = stream(1, &["small"]);
    let f = Shape::new(8, [2, 2], OuterKind::Xor).unwrap().plant(&mut rng);
    let (uniform, problem) = (Product::uniform(8), PacProblem::new(8, 2, 0.05, 0.01).unwrap());
    let mut examples = Examples::new(&f, &uniform, rng.clone()).unwrap();
    let outcome =
        Learn { m: Some(3), ..Learn::default() }.learn(&problem, &mut examples, &mut rng).unwrap();
    assert!(examples.errors(&outcome.formula).unwrap().worst() > 0.05);
    assert_eq!(outcome.status, Status::Incomplete);
}

#[test]
fn hopeless_sizes_are_refused_with_the_estimate() {
    let check = |vars, k| Learn::default().check(&PacProblem::new(vars, k, 0.1, 0.1).unwrap());
    for (vars, k) in [(500, 1), (16, 2), (10, 3), (4, 4)] {
        assert_eq!(check(vars, k), Ok(()), "n = {vars}, k = {k}");
    }
    for (vars, k) in [(1 << 24, 1), (50, 2), (20, 3), (100, 4), (3, 5), (3, usize::MAX)] {
        let Err(Error::Invalid(message)) = check(vars, k) else { panic!("n = {vars}, k = {k}") };
        assert!(message.contains("hopeless"), "{message}");
    }
    assert!(check(50, 2).unwrap_err().to_string().contains("about 3.8e6 terms"));
    let problem = PacProblem::new(4, 2, 0.1, 0.1).unwrap();
    assert!(Learn { m: Some(0), ..Learn::default() }.check(&problem).is_err());
    assert!(Learn::default().check(&problem.with_smoothness(1e-9).unwrap()).is_err());
}

#[test]
fn a_table_is_fitted_or_incomplete() {
    let columns = Columns::from_points(&Vec::from_iter(Point::all(6)), 6);
    let problem = PacProblem::new(6, 2, 0.01, 0.1).unwrap();
    let fit = |formula: &str| {
        let labels = formula.parse::<boolcore::Formula>().unwrap().eval_columns(&columns);
        let outcome = Learn::default().fit(&problem, &columns, &labels).unwrap();
        (outcome.status, outcome.formula.eval_columns(&columns) == labels)
    };
    assert_eq!(fit("x1 & !x2 ^ x3 & x4 & x5"), (Status::Fitted, true));
    assert_eq!(fit("true"), (Status::Fitted, true));
    assert_eq!(fit("x1 ^ x2 ^ x3 ^ x4"), (Status::Incomplete, false));
    assert!(Learn::default().fit(&problem, &columns, &Bits::zeros(3)).is_err());
}

#[test]
fn the_work_ends_at_its_budget() {
    let (plain, samples) = case(1, 6, 2).unwrap();
    let mut work = Work::new(10_000);
    let refused = Candidates::new(&plain.problem, &samples, &mut work);
    assert_eq!(refused.err(), Some(Error::BudgetSpent));
    assert!(work.spent() < 20_000);
    let candidates = Candidates::new(&plain.problem, &samples, &mut Work::new(u64::MAX)).unwrap();
    assert!(!candidates.first_h(&plain.problem, &samples, &mut Work::new(0)).unwrap().passed);
}
