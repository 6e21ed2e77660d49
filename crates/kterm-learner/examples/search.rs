//! Recovers a formula from rows of which a tenth are mislabelled, told neither k nor the noise.

use boolcore::{Bits, Columns, Formula};
use kterm_learner::search::{self, Options, Sample};
use rand::RngExt;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (vars, rows) = (200, 10_000);
    let target: Formula = "(x3 & !x17) ^ ((x40 & x41 & !x99) | (x120 & x7))".parse()?;

    let mut rng = oracles::stream(1, &["table"]);
    let columns = Columns::new((0..vars).map(|_| Bits::random(rows, &mut rng)).collect(), rows);
    let mut labels = target.eval_columns(&columns);
    labels ^= &(0..rows).map(|_| rng.random_bool(0.1)).collect();

    let found = search::fit(&Sample::new(&columns, &labels), &Options::default());
    let formula = found.formula.to_formula();
    println!("found {formula}");
    println!("{} of {rows} rows disagree; it takes {:.0} bits", found.errors, found.bits);
    match formula.difference(&target, vars) {
        None => println!("it is the target"),
        Some(point) => println!("it differs from the target at {point}"),
    }
    Ok(())
}
