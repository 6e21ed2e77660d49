//! Small sizes, where everything can be listed.

use std::collections::BTreeMap;

use boolcore::{Bits, Columns, KTerm, Literal, Outer, Point, Term};
use kterm_learner::search::{self, Options, OuterFamily, Sample, label_bits};
use oracles::sampling::{OuterKind, Shape};
use rand::RngExt;

use crate::{Table, formula, rng};

fn repeated(points: impl Iterator<Item = Point> + Clone, vars: usize, times: usize) -> Columns {
    Columns::from_points(&Vec::from_iter(std::iter::repeat_n(points, times).flatten()), vars)
}

/// The label bits of terms under a family, from the definition.
fn plain_label_bits(table: &Table, family: OuterFamily, terms: &[Term]) -> f64 {
    let mut cells = BTreeMap::<usize, [usize; 2]>::new();
    for (point, label) in table.columns.to_points().iter().zip(table.labels.iter()) {
        let holding = (0..terms.len()).filter(|&i| terms[i].eval(point));
        let cell = match family {
            OuterFamily::Table => holding.map(|i| 1 << i).sum(),
            OuterFamily::AnyOf | OuterFamily::NoneOf => holding.count().min(1),
            OuterFamily::Count => holding.count(),
            OuterFamily::Parity => holding.count() % 2,
        };
        cells.entry(cell).or_default()[usize::from(label)] += 1;
    }
    cells.values().map(|cell| label_bits(cell[1], cell[0])).sum()
}

#[test]
fn label_bits_are_the_cost_of_predicting_each_label_from_those_before() {
    for (positives, negatives) in [(0, 0), (1, 0), (3, 5), (511, 1), (512, 513), (40_000, 7)] {
        let cost = |same: usize, all: usize| -((same as f64 + 0.25) / (all as f64 + 0.5)).log2();
        let first = (0..positives).map(|i| cost(i, i));
        let expected: f64 = first.chain((0..negatives).map(|i| cost(i, positives + i))).sum();
        assert!((label_bits(positives, negatives) - expected).abs() < 1e-7);
    }
}

#[test]
fn every_function_of_three_variables_is_found() {
    let columns = repeated(Point::all(3), 3, 40);
    for values in Point::all(8).map(Bits::from) {
        let labels = (0..columns.rows()).map(|row| values.get(row % 8)).collect();
        let found = search::fit(&Sample::new(&columns, &labels), &Options::default());
        assert_eq!(Bits::from_iter(Point::all(3).map(|point| found.formula.eval(&point))), values);
    }
}

#[test]
fn planted_targets_are_equal_on_all_points_with_no_more_terms() {
    for seed in 0..60 {
        let (mut rng, outer) = (rng(seed), OuterKind::ALL[seed as usize % 4]);
        let sizes = Vec::from_iter((0..3).map(|_| rng.random_range(1..=3)));
        let target = Shape::new(10, sizes, outer).unwrap().plant(&mut rng);
        let table = Table::labelled(repeated(Point::all(10), 10, 3), &target.to_formula());
        let found = table.fit().formula;
        assert!(Point::all(10).all(|point| found.eval(&point) == target.eval(&point)), "{seed}");
        assert!(found.k() <= target.k(), "{seed}: {found:?} for {target:?}");
    }
}

#[test]
fn no_two_terms_have_a_shorter_description() {
    let term = |code: usize| -> Term {
        let digits = (0..4).map(|var| (var, code / 3usize.pow(var as u32) % 3));
        digits.filter(|digit| digit.1 > 0).map(|(var, d)| Literal::new(var, d == 1)).collect()
    };
    let terms = Vec::from_iter((1..81).map(term));
    for seed in 0..8 {
        let (mut rng, outer) = (rng(seed), OuterKind::ALL[seed as usize % 4]);
        let target = Shape::shared(4, [2, 2], outer, 4).unwrap().plant(&mut rng).to_formula();
        let table = Table::uniform(&target, 4, 150, &mut rng).noisy(0.1, &mut rng);
        let bits = |pair: [Term; 2]| {
            let term_bits: f64 = pair.iter().map(|term| table.sample().term_bits(term)).sum();
            term_bits + plain_label_bits(&table, OuterFamily::Table, &pair)
        };
        let pairs = (0..80).flat_map(|a| (0..a).map(move |b| [a, b]));
        let least = pairs.map(|pair| bits(pair.map(|i| terms[i].clone()))).fold(f64::MAX, f64::min);
        let found = search::resume(&table.sample(), &Options::default(), &KTerm::constant(false));
        assert!(found[0].bits <= least + 1e-6, "{seed}: {} against {least}", found[0].bits);
    }
}

#[test]
fn reported_scores_are_those_of_the_formula() {
    for seed in 0..20 {
        let mut rng = rng(seed);
        let (vars, rows) = (rng.random_range(9..80), rng.random_range(1..700));
        let target = Shape::new(vars, [2, 3, 2], OuterKind::Random).unwrap().plant(&mut rng);
        let table =
            Table::uniform(&target.to_formula(), vars, rows, &mut rng).noisy(0.05, &mut rng);
        let extra = Vec::from_iter((0..vars).map(|var| (var % 3) as f64));
        let (sample, options) = (table.sample().with_fields(5, &extra), Options::default());
        let resumed = search::resume(&sample, &options, &target);
        assert!(
            resumed.len() == OuterFamily::ALL.len() && resumed.is_sorted_by_key(|found| found.bits)
        );
        for found in resumed.into_iter().chain([search::fit(&sample, &options)]) {
            let terms = found.formula.terms();
            let term_bits: f64 = terms.iter().map(|term| sample.term_bits(term)).sum();
            assert_eq!(found.errors, table.errors(&found.formula));
            assert!(
                (found.label_bits - plain_label_bits(&table, found.family, terms)).abs() < 1e-6
            );
            assert!((found.bits - found.label_bits - term_bits).abs() < 1e-6);
        }
    }
}

#[test]
fn of_two_equal_columns_the_cheaper_is_used() {
    let column = Bits::random(500, &mut rng(1));
    let columns = Columns::new(vec![column.clone(); 2], 500);
    for (extra, cheaper) in [([3.0, 0.0], 1), ([0.0, 3.0], 0)] {
        let sample = Sample::new(&columns, &column).with_fields(2, &extra);
        let found = search::fit(&sample, &Options::default());
        assert_eq!(found.formula.terms()[0].literals()[0].var(), cheaper);
    }
}

#[test]
fn cells_without_rows_get_the_values_that_keep_g_short() {
    for text in [
        "(x1 & x2) ^ (x3 & x4 | !(x5 & x6) & x7 & x8)",
        "x1 & x2 & !(x3 & x4) | x5 & x6 & !(x7 & x8)",
    ] {
        let target = formula(text);
        let holding =
            |point: &Point| (0..4).filter(|t| point.get(2 * t) && point.get(2 * t + 1)).count();
        let seen = Point::all(8).filter(|point| holding(point) < 4);
        let found = Table::labelled(repeated(seen, 8, 30), &target).fit().formula;
        assert!(Point::all(8).all(|point| found.eval(&point) == target.eval(&point)), "{found:?}");
    }
}

#[test]
fn g_has_its_plainest_form() {
    let outer = |text| Table::labelled(repeated(Point::all(6), 6, 8), &formula(text)).fit().formula;
    assert_eq!(outer("x1 & x2 | x3 & x4").outer(), &Outer::AnyOf);
    assert_eq!(outer("!(x1 & x2 | x3 & x4)").outer(), &Outer::NoneOf);
    assert_eq!(outer("(x1 & x2) ^ (x3 & x4)").outer(), &Outer::Odd);
    assert_eq!(outer("!((x1 & x2) ^ (x3 & x4))").outer(), &Outer::Even);
}
