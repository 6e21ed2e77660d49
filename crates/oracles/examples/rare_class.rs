//! Draws from a class too rare to wait for, and judges a hypothesis on each class exactly.

use boolcore::{KTerm, Outer};
use oracles::sampling::{Examples, Markov, OuterKind, Shape};
use oracles::{ExampleOracle, stream};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let target = Shape::new(100, [40, 42], OuterKind::Or)?.plant(&mut stream(1, &["target"]));
    let chain = Markov::new(100, 0.55)?;
    let mut examples = Examples::new(&target, &chain, stream(1, &["examples"]))?;
    for _ in 0..3 {
        println!("POS {}", examples.example(true)?);
    }

    let first_term = KTerm::new(target.terms()[..1].to_vec(), Outer::AnyOf)?;
    let errors = examples.errors(&first_term)?;
    println!("The first term alone misses {:.1}% of the positive class.", 100.0 * errors.positive);
    Ok(())
}
