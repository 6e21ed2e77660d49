//! Learns one random target from each of the built-in liars, and prints what it cost.

use mmq_learner::adaptive::Adaptive;
use oracles::teaching::{Counted, Counterexamples, Honest, Lying, Shape, Strategy};
use oracles::{ExactProblem, Result, stream};

fn main() -> Result<()> {
    let shape = Shape::new(256, [8; 16])?;
    let problem = ExactProblem::new(shape.vars())?;
    let target = shape.plant(&mut stream(1, &["target"]));
    let formula = target.to_formula();
    println!("It takes {:.0} bits to name a target of this shape.", shape.counting_bound());

    for strategy in Strategy::ALL {
        let policy = Counterexamples::Random;
        let honest = Honest::new(&formula, shape.vars(), policy, stream(1, &["teacher"]))?;
        let lying = Lying::new(honest, 16, strategy.liar(&formula), stream(1, &["liar"]));
        let mut teacher = Counted::new(lying, 100_000);

        let mut rng = stream(1, &["learner"]);
        let outcome = Adaptive::default().learn_read_once(&problem, &mut teacher, &mut rng)?;
        assert_eq!(outcome.formula, target);
        let (name, counts, lies) = (strategy.name(), teacher.counts(), teacher.inner().lies_told());
        println!(
            "{name:>10}: {lies:>2} lies, {} membership and {} equivalence queries",
            counts.membership, counts.equivalence
        );
    }
    Ok(())
}
