//! Targets that each need one part of the search.

use boolcore::{Bits, Columns, Formula, KTerm, Point};
use kterm_learner::search::{self, Options};
use oracles::ExampleOracle;
use oracles::sampling::{Examples, Family, OuterKind, Shape};

use crate::{Table, formula, rng};

fn assert_finds(target: &Formula, k: usize, table: &Table) {
    let found = table.fit().formula;
    let difference = found.to_formula().difference(target, table.columns.vars());
    assert!(difference.is_none() && found.k() <= k, "{found:?} for {target}");
}

fn assert_learns(shape: oracles::Result<Shape>, rows: usize, noise: f64) {
    let shape = shape.unwrap();
    for seed in 0..2 {
        let mut rng = rng(seed);
        let target = shape.plant(&mut rng);
        let table = Table::uniform(&target.to_formula(), shape.vars(), rows, &mut rng);
        let found = table.noisy(noise, &mut rng).fit().formula;
        let fresh = Table::uniform(&target.to_formula(), shape.vars(), 20_000, &mut rng);
        assert!(fresh.errors(&found) == 0 && found.k() <= shape.k(), "{found:?} for {target:?}");
    }
}

#[test]
fn a_long_or() {
    assert_learns(Shape::shared(60, [6; 30], OuterKind::Or, 60), 10_000, 0.0);
}

#[test]
fn a_majority() {
    assert_learns(Shape::new(40, [1, 2, 1, 2, 2, 1, 1, 2, 1], OuterKind::Majority), 8000, 0.0);
}

#[test]
fn a_table_of_terms_that_share_columns() {
    let terms = ["!x1 & !x2 & x3", "!x4 & !x5 & !x6", "!x4 & !x7 & !x6", "x8 & !x1 & !x2 & !x6"];
    let target = Formula::xor(terms.map(formula));
    assert_finds(&target, 4, &Table::uniform(&target, 30, 6000, &mut rng(1)));
}

#[test]
fn a_table_under_noise() {
    assert_learns(Shape::new(100, [2, 2, 3, 2], OuterKind::Random), 30_000, 0.15);
}

#[test]
fn a_parity_of_many_columns() {
    assert_learns(Shape::new(100, [1; 40], OuterKind::Xor), 400, 0.0);
}

#[test]
fn a_noisy_parity_of_three_columns() {
    assert_learns(Shape::new(100, [1; 3], OuterKind::Xor), 1000, 0.1);
}

#[test]
fn a_parity_of_terms_that_hide_each_other() {
    assert_learns(Shape::new(40, [2; 7], OuterKind::Xor), 16_000, 0.0);
}

#[test]
fn a_term_that_holds_on_one_row_in_ten_thousand() {
    let rare = Vec::from_iter((5..18).map(|var| format!("x{var}"))).join(" & ");
    let target = formula(&format!("x1 & x2 | x3 & !x4 | {rare}"));
    assert_finds(&target, 3, &Table::uniform(&target, 20, 1_500_000, &mut rng(1)));
}

#[test]
fn literals_that_no_negative_row_proves() {
    let mut rng = rng(1);
    let target = Shape::new(60, [14; 3], OuterKind::Or).unwrap().plant(&mut rng);
    let uniform = Family::Uniform.build(60, 1.0, &mut rng).unwrap();
    let mut examples = Examples::new(&target, &*uniform, rng).unwrap();
    let points = [true, false].map(|label| examples.columns(label, 1500).unwrap().to_points());
    let table = Table::labelled(Columns::from_points(&points.concat(), 60), &target.to_formula());
    assert_finds(&target.to_formula(), 3, &table);
}

#[test]
fn the_eight_lines_of_a_board() {
    let lines =
        [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];
    let line = |squares: [usize; 3]| Formula::and(squares.map(|square| Formula::var(3 * square)));
    let board = |code: usize| -> Point {
        (0..27).map(|i| code / 3usize.pow(i / 3) % 3 == i as usize % 3).collect()
    };
    let boards = Vec::from_iter((0..3usize.pow(9)).map(board));
    let target = Formula::or(lines.map(line));
    assert_finds(&target, 8, &Table::labelled(Columns::from_points(&boards, 27), &target));
}

#[test]
fn random_labels_give_a_constant() {
    for (seed, rows) in [30, 100, 300, 1000, 3000, 5000].into_iter().enumerate() {
        let mut rng = rng(seed as u64);
        let mut table = Table::uniform(&Formula::Constant(false), 40, rows, &mut rng);
        table.labels = Bits::random(rows, &mut rng);
        assert_eq!(table.fit().formula.k(), 0, "{rows} rows");
    }
}

#[test]
fn resuming_keeps_a_formula_that_it_could_not_find() {
    let mut rng = rng(1);
    let target = Shape::new(60, [2; 12], OuterKind::Xor).unwrap().plant(&mut rng);
    let table = Table::uniform(&target.to_formula(), 60, 600, &mut rng);
    let best = |start| search::resume(&table.sample(), &Options::default(), start).remove(0);
    let constant = KTerm::constant(false);
    assert_eq!(best(&constant).formula.k(), 0);
    assert_eq!(best(&target).formula, target);
}
