//! Random formulas, and their truth tables.

use boolcore::{Bits, Definitions, Formula, Literal, Point};
use rand::RngExt;
use rand_pcg::Pcg64Mcg as Rng;

pub(crate) fn literal(vars: usize, rng: &mut Rng) -> Literal {
    Literal::new(rng.random_range(0..vars), rng.random())
}

/// Built from the bare variants, so that empty and single parts occur.
pub(crate) fn formula(vars: usize, depth: usize, rng: &mut Rng) -> Formula {
    let parts = |rng: &mut Rng| -> Vec<Formula> {
        (0..rng.random_range(0..5)).map(|_| formula(vars, depth - 1, rng)).collect()
    };
    match rng.random_range(0..if depth == 0 { 8 } else { 26 }) {
        0 => Formula::Constant(rng.random()),
        1 => Formula::Minterm(Point::random(vars, rng)),
        2..8 => Formula::Literal(literal(vars, rng)),
        8..10 => Formula::Not(Box::new(formula(vars, depth - 1, rng))),
        10..13 => Formula::And(parts(rng)),
        13..16 => Formula::Or(parts(rng)),
        16..20 => Formula::Xor(parts(rng)),
        20..22 => {
            let mut definitions = Definitions::over(vars);
            let mut names = Vec::from_iter((0..vars).map(Formula::var));
            for _ in 0..3 {
                let step = formula(names.len(), depth / 2, rng);
                names.push(definitions.define(step.substitute(&|var| names[var].clone())));
            }
            let result = formula(names.len(), depth - 1, rng);
            definitions.finish(result.substitute(&|var| names[var].clone()))
        }
        _ => Formula::AtLeast {
            threshold: rng.random_range(0..9),
            parts: parts(rng).into_iter().map(|part| (rng.random_range(0..6), part)).collect(),
        },
    }
}

pub(crate) fn truth_table(formula: &Formula, vars: usize) -> Bits {
    Point::all(vars).map(|point| formula.eval(&point)).collect()
}
