//! `fit` and its scorecard, against planted rules and brute force.

use boolcore::{Bits, Columns, Formula, Outer, Point};
use kterm_learner::fit::{Data, Options, fit, frontier};
use oracles::stream;
use rand::RngExt;

fn random_columns(rows: usize, vars: usize, seed: u64) -> Columns {
    let mut rng = stream(seed, &["columns"]);
    Columns::new((0..vars).map(|_| Bits::random(rows, &mut rng)).collect(), rows)
}

/// Labels that follow a logistic model on the first five columns.
fn additive_labels(columns: &Columns) -> Bits {
    let mut rng = stream(1, &["labels"]);
    let label = |point: &Point| {
        let margin: f64 =
            point.iter().zip([3.0, 2.0, 2.0, 1.0, 1.0]).map(|(x, w)| f64::from(x) * w).sum();
        rng.random_bool(1.0 / (1.0 + (4.5 - margin).exp()))
    };
    columns.to_points().iter().map(label).collect()
}

#[test]
fn every_truth_table_is_fitted_exactly() {
    let mut rng = stream(1, &["tables"]);
    let small = (1..=3).flat_map(|vars| Point::all(1 << vars)).map(Bits::from);
    for labels in small.chain([16, 32, 64, 256, 2048].map(|rows| Bits::random(rows, &mut rng))) {
        let vars = labels.len().ilog2() as usize;
        let columns = Columns::from_points(&Vec::from_iter(Point::all(vars)), vars);
        let formula = fit(&Data::new(&columns, &labels), &Options::default()).formula;
        assert_eq!(formula.eval_columns(&columns), labels);
    }
}

#[test]
fn random_labels_seldom_get_a_rule() {
    let invents = |&seed: &u64| {
        let (columns, labels) =
            (random_columns(100, 12, seed), Bits::random(100, &mut stream(seed, &[])));
        fit(&Data::new(&columns, &labels), &Options::default()).formula.k() > 0
    };
    assert!((0..30).filter(invents).count() <= 1);
}

#[test]
fn additive_effects_get_the_best_scorecard() {
    let best: Formula = "atleast(5, 3*x1, 2*x2, 2*x3, x4, x5)".parse().unwrap();
    // The larger table is thinned and searched in stages.
    for rows in [6000, 80_000] {
        let columns = random_columns(rows, 10, 1);
        let formula =
            fit(&Data::new(&columns, &additive_labels(&columns)), &Options::default()).formula;
        assert!(matches!(formula.outer(), Outer::Scorecard { .. }), "{formula:?}");
        assert_eq!(formula.to_formula().difference(&best, 10), None, "{formula:?}");
    }
}

#[test]
fn a_logical_rule_is_found_under_noise() {
    let target: Formula = "x1 & x2 ^ x3 & !x4".parse().unwrap();
    for rows in [600, 5000] {
        let (columns, mut rng) = (random_columns(rows, 20, 2), stream(2, &["noise"]));
        let labels =
            target.eval_columns(&columns).iter().map(|y| y ^ rng.random_bool(0.1)).collect();
        let formula = fit(&Data::new(&columns, &labels), &Options::default()).formula;
        assert_eq!(
            (formula.to_formula().difference(&target, 20), formula.literal_count()),
            (None, 4)
        );
    }
}

#[test]
fn the_frontier_rises_in_size_and_falls_in_error_within_the_limit() {
    let columns = random_columns(800, 10, 3);
    let logical =
        "x1 & x2 | x3 & x4 & x5 | x6 & x7".parse::<Formula>().unwrap().eval_columns(&columns);
    for labels in [additive_labels(&columns), logical] {
        let options = Options { max_literals: 5, ..Options::default() };
        let formulas = frontier(&Data::new(&columns, &labels), &options);
        let figures = formulas
            .iter()
            .map(|f| (f.literal_count(), f.eval_columns(&columns).distance(&labels)));
        let figures = Vec::from_iter(figures);
        assert!(figures.len() > 2 && figures[0].0 == 0 && figures[figures.len() - 1].0 <= 5);
        assert!(figures.is_sorted_by(|a, b| a.0 < b.0 && a.1 > b.1), "{figures:?}");
    }
}

#[test]
fn a_large_scorecard_is_the_same_on_any_number_of_threads() {
    // Fourteen weak effects make enough cells for each pass to be shared.
    let (columns, mut rng) = (random_columns(12_000, 14, 3), stream(2, &["labels"]));
    let label =
        |point: &Point| rng.random_bool(1.0 / (1.0 + (7.0 - point.count_ones() as f64).exp()));
    let labels: Bits = columns.to_points().iter().map(label).collect();
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| fit(&Data::new(&columns, &labels), &Options::default()).formula)
    });
    // Seven of fourteen is an even chance, so the majority of any thirteen is a best rule.
    assert_eq!((one.k(), &one), (13, &three));
}
