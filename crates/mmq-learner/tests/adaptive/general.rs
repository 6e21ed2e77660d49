//! `general`, on targets whose terms share variables.

use boolcore::{Dnf, Formula, Point, Term};
use mmq_learner::general::General;
use oracles::teaching::Strategy;
use oracles::{Status, conformance, stream};
use rand::RngExt;

use crate::trial::{Run, Trial, median, overlapping};

fn learn(target: Formula, vars: usize, lies: usize, seed: u64) -> Run {
    let trial = Trial::numbered(target, vars, seed);
    let run = trial.run(&General::default(), lies, trial.strategy().liar(&trial.target));
    assert_eq!(run.outcome.status, Status::Exact, "{trial:?}");
    run
}

#[test]
fn conforms() {
    conformance::check_exact(&General::default(), 5).unwrap();
}

#[test]
fn learns_any_small_function_with_nothing_to_spare() {
    let rng = &mut stream(1, &["functions"]);
    for seed in 0..300 {
        let vars = rng.random_range(1..=6);
        let ones: Vec<Point> = Point::all(vars).filter(|_| rng.random()).collect();
        let is_target = |dnf: &Dnf| Point::all(vars).all(|x| dnf.eval(&x) == ones.contains(&x));
        let target = ones.iter().map(Term::of_point).collect::<Dnf>().to_formula();
        let run = learn(target, vars, rng.random_range(0..=1 << vars), seed);

        let learned = Dnf::from_formula(&run.outcome.formula).unwrap();
        assert!(is_target(&learned), "seed {seed}");
        for (index, term) in learned.terms.iter().enumerate() {
            let mut changed = learned.clone();
            for literal in term.iter() {
                changed.terms[index] = term.without(literal);
                assert!(!is_target(&changed), "seed {seed}: {literal:?} of {term:?} is needless");
            }
            changed.terms.remove(index);
            assert!(!is_target(&changed), "seed {seed}: {term:?} is needless");
        }
    }
}

#[test]
fn shared_variables_cost_little() {
    for (sizes, unate, limit) in
        [([8, 3, 12], true, 370.0), ([8, 3, 12], false, 570.0), ([20, 5, 30], true, 1500.0)]
    {
        let runs = (0..24).map(|seed| learn(overlapping(sizes, unate, seed), 200, 16, seed));
        let membership: Vec<_> = runs.map(|run| run.counts.membership as f64).collect();
        assert!(median(&membership) <= limit, "{sizes:?}: {}", median(&membership));
    }
}

#[test]
fn learns_a_parity_and_a_cnf() {
    for (text, terms) in
        [("x3 ^ x20 ^ x41 ^ x60", 8), ("(x1 | !x9 | x30) & (x40 | x50) & (x2 | x64)", 12)]
    {
        for seed in 0..12 {
            let run = learn(text.parse().unwrap(), 64, 16, seed);
            assert_eq!(run.terms(64).terms.len(), terms);
        }
    }
}

#[test]
fn gives_up_at_its_limit_on_terms() {
    let trial = Trial::numbered(Formula::xor((0..20).map(Formula::var)), 20, 1);
    let learner = General { max_terms: 10, ..General::default() };
    let run = trial.run(&learner, 0, Strategy::First.liar(&trial.target));
    assert_eq!((run.outcome.status, run.terms(20).terms.len()), (Status::Incomplete, 10));
}
