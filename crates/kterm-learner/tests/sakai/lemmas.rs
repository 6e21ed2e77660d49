//! The propositions and lemmas of section 3, by brute force on small random targets.

use boolcore::{Bits, KTerm, Outer, Point, Term};
use kterm_learner::sakai::analysis::{
    Levels, Range, Vectors, leq, min, mon, r_w, sigma, tau, tau_of,
};
use kterm_learner::sakai::{beta, gamma, lemma_7_log10, m};
use oracles::sampling::{Distribution, Family, OuterKind, Product, Shape};
use oracles::{PacProblem, Rng, stream};
use rand::RngExt;
use rand::seq::IndexedRandom;

const SLACK: f64 = 1e-12;

struct Case {
    f: KTerm,
    problem: PacProblem,
    range: Range,
    /// Every point, with its weight.
    points: Vec<(Point, f64)>,
    rng: Rng,
}

impl Case {
    fn new(f: KTerm, distribution: &dyn Distribution, epsilon: f64, rng: Rng) -> Self {
        let problem = PacProblem::new(distribution.vars(), f.k(), epsilon, 0.1).unwrap();
        let weigh = |v: Point| (v.clone(), distribution.weight(&v));
        Self {
            problem: problem.with_smoothness(distribution.smoothness()).unwrap(),
            range: Range::new(&f, distribution).unwrap(),
            points: Point::all(distribution.vars()).map(weigh).collect(),
            f,
            rng,
        }
    }

    fn cell(&self, v: &Point) -> Point {
        self.f.terms().iter().map(|term| term.eval(v)).collect()
    }

    fn g(&self, w: &Point) -> bool {
        self.f.outer().eval(w.iter())
    }

    /// D^label(event), or 0 for an empty class.
    fn mass(&self, label: bool, event: impl Fn(&Point) -> bool) -> f64 {
        let class = || self.points.iter().filter(|(v, _)| self.f.eval(v) == label);
        let inside: f64 = class().filter(|(v, _)| event(v)).map(|point| point.1).sum();
        if inside > 0.0 { inside / class().map(|point| point.1).sum::<f64>() } else { 0.0 }
    }

    fn worst_error(&self, h: impl Fn(&Point) -> bool) -> f64 {
        self.mass(true, |v| !h(v)).max(self.mass(false, &h))
    }

    fn w_tilde(&self) -> Vectors {
        self.range.w_tilde(self.problem.epsilon())
    }

    /// W̃, the whole range, and a random subset of Σ^k.
    fn sets(&mut self) -> [Vectors; 3] {
        let random = Point::all(self.f.k()).filter(|_| self.rng.random()).collect();
        [self.w_tilde(), self.range.all(), random]
    }
}

fn cases() -> impl Iterator<Item = Case> {
    (0..600).map(|seed| {
        let mut rng = stream(seed, &["lemmas"]);
        let (vars, k) = (rng.random_range(3..=7), rng.random_range(1..=4));
        let sizes = Vec::from_iter((0..k).map(|_| rng.random_range(1..=3)));
        let f = Shape::shared(vars, sizes, OuterKind::Random, vars).unwrap().plant(&mut rng);
        let p = *[1.0, 0.5, 0.2].choose(&mut rng).unwrap();
        let distribution = Family::ALL.choose(&mut rng).unwrap().build(vars, p, &mut rng).unwrap();
        Case::new(f, &*distribution, rng.random_range(0.01..0.99), rng)
    })
}

fn vectors(text: &str) -> Vectors {
    text.split(' ').map(|w| w.parse().unwrap()).collect()
}

#[test]
fn the_notation_of_section_2() {
    let set = vectors("110 100 011 111");
    assert_eq!(min(&set), vectors("100 011"));
    let above: Vectors = Point::all(3).filter(|v| mon(&set).eval(v)).collect();
    assert_eq!(above, vectors("100 110 101 011 111"));
    for (v, w) in Point::all(3).flat_map(|v| Point::all(3).map(move |w| (v.clone(), w))) {
        assert_eq!(sigma(&v).eval(&w), v == w);
        assert_eq!(tau(&v).eval(&w), v.iter().zip(w.iter()).all(|(v, w)| v <= w));
        assert_eq!(tau(&v).eval(&w), leq(&v, &w));
    }
}

#[test]
fn the_printed_constants() {
    let problem = PacProblem::new(10, 2, 0.1, 0.1).unwrap();
    assert_eq!((beta(&problem), gamma(&problem)), (0.1 / 32.0, 0.5));
    // 10,240 (512 ln 20 + ln 10), and at p = 0.05, where the second factor is the largest,
    // 6,826,666.7 times the same.
    assert_eq!(m(&problem), 15_729_844.0);
    let rough = problem.with_smoothness(0.05).unwrap();
    assert!((m(&rough) / m(&problem) - 2000.0 / 3.0).abs() < 1e-3);
    assert!((lemma_7_log10(&problem) - 513.663).abs() < 1e-3);
}

#[test]
fn the_range_has_each_cell_with_its_mass() {
    for case in cases() {
        assert_eq!(case.range.all(), case.points.iter().map(|(v, _)| case.cell(v)).collect());
        for w in Point::all(case.f.k()) {
            let mass = case.mass(case.g(&w), |v| case.cell(v) == w);
            assert!((case.range.mass(&w) - mass).abs() < SLACK);
            assert_eq!(case.range.of_class(case.g(&w), 0.0).contains(&w), mass > 0.0);
        }
    }
}

#[test]
fn proposition_1_g_tilde_is_g_on_w() {
    for mut case in cases() {
        for set in case.sets() {
            let (levels, k) = (Levels::new(&case.f, &set), case.f.k());
            assert!(levels.m_l(k + 1).is_empty());
            for w in &set {
                assert_eq!(levels.g_tilde().eval(w.iter()), case.g(w));
                let depth = (0..=k).take_while(|&l| levels.d(l).eval(w)).count() - 1;
                assert!((depth + 1..=k + 1).all(|l| !levels.d(l).eval(w)));
                assert_eq!(levels.sign(depth), case.g(w));
            }
        }
    }
}

#[test]
fn proposition_2_t_tilde_keeps_each_tau() {
    for mut case in cases() {
        for set in case.sets() {
            let levels = Levels::new(&case.f, &set);
            for w in levels.m() {
                assert_eq!(tau_of(&w, case.f.terms()), tau_of(&w, &levels.t_tilde()));
            }
        }
    }
}

#[test]
fn lemma_1_light_cells_do_not_matter() {
    for case in cases() {
        let epsilon = case.problem.epsilon();
        let heavy = case.range.at_least(epsilon / f64::from(1 << case.f.k()));
        let worst_h = |v: &Point| case.f.eval(v) == heavy.contains(&case.cell(v));
        assert!(case.worst_error(worst_h) < epsilon);
    }
}

#[test]
fn lemma_2_the_approximation_is_right_on_w() {
    let mut inexact = 0;
    for mut case in cases() {
        for set in case.sets() {
            let h = Levels::new(&case.f, &set).approximation();
            let mut on_w = case.points.iter().filter(|(v, _)| set.contains(&case.cell(v)));
            assert!(on_w.all(|(v, _)| h.eval(v) == case.f.eval(v)));
        }
        let h = Levels::new(&case.f, &case.w_tilde()).approximation();
        let error = case.worst_error(|v| h.eval(v));
        assert!(error < case.problem.epsilon() / 2.0);
        inexact += usize::from(error > 0.0);
    }
    assert!(inexact > 10, "only {inexact} cases had a cell to neglect");
}

#[test]
fn each_level_is_made_of_children_of_the_one_before() {
    for case in cases() {
        let set = case.w_tilde();
        let levels = Levels::new(&case.f, &set);
        for l in 1..=case.f.k() {
            for child in levels.m_l(l) {
                assert!(levels.m_l(l - 1).iter().any(|w| levels.child(w).contains(child)));
                assert!(!r_w(child, case.f.terms()).is_empty());
            }
        }
    }
}

/// Calls `check` with w, w′ and r, for each w of W̃ and for 0^k.
fn for_each_step(check: impl Fn(&Case, &Point, &Point, &Term)) {
    let mut steps = 0;
    for case in cases() {
        let set = case.w_tilde();
        let levels = Levels::new(&case.f, &set);
        for w in set.iter().chain([&Point::zeros(case.f.k())]) {
            for child in levels.child(w) {
                for r in r_w(&child, case.f.terms()) {
                    check(&case, w, &child, &r);
                    steps += 1;
                }
            }
        }
    }
    assert!(steps > 2000, "only {steps} steps were checked");
}

#[test]
fn lemma_3_three_conditions_isolate_a_child() {
    for_each_step(|case, w, child, r| {
        let [tau_w, tau_child] = [w, child].map(|w| tau_of(w, case.f.terms()));
        for (v, _) in case.points.iter().filter(|(v, _)| r.eval(v)) {
            assert_eq!(tau_child.eval(v), case.f.eval(v) == case.g(child) && tau_w.eval(v));
        }
    });
}

#[test]
fn lemma_4_that_set_is_heavy_and_its_other_variables_vary() {
    for_each_step(|case, w, child, r| {
        let [tau_w, tau_child] = [w, child].map(|w| tau_of(w, case.f.terms()));
        let inside = |v: &Point| tau_w.eval(v) && r.eval(v);
        let mass = case.mass(case.g(child), inside);
        assert!(mass >= beta(&case.problem));
        let fixed = Vec::from_iter(tau_child.iter().chain(r.iter()).map(|y| y.var()));
        for var in (0..case.problem.vars()).filter(|var| !fixed.contains(var)) {
            let one = case.mass(case.g(child), |v| inside(v) && v.get(var)) / mass;
            assert!(one.min(1.0 - one) >= gamma(&case.problem) - SLACK);
        }
    });
}

#[test]
fn lemma_4_fails_with_the_beta_of_our_copy_of_figure_1() {
    let terms = ["11111", "0000011"].map(|v| tau(&v.parse().unwrap()));
    let f = KTerm::new(terms.into(), Outer::Table("0111".parse::<Bits>().unwrap())).unwrap();
    let case = Case::new(f, &Product::uniform(7), 2.0 / 3.0, stream(0, &[]));
    let (set, child) = (case.w_tilde(), "10".parse().unwrap());
    assert!(Levels::new(&case.f, &set).child(&Point::zeros(2)).contains(&child));
    for r in r_w(&child, case.f.terms()) {
        let mass = case.mass(true, |v| r.eval(v));
        assert!((mass - 2.0 / 35.0).abs() < SLACK);
        assert!(beta(&case.problem) < mass && mass < 4.0 * beta(&case.problem));
    }
}
