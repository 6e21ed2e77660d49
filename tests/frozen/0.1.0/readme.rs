use boolcore::Formula;
use mmq_learner::adaptive::Adaptive;
use oracles::teaching::{Counterexamples, Honest, Lying, Strategy};
use oracles::{ExactLearner, ExactProblem, stream};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let target: Formula = "x1 & !x7 | x20 & x31 & x45".parse()?;
    let honest = Honest::new(&target, 50, Counterexamples::Random, stream(1, &["teacher"]))?;
    let mut teacher = Lying::new(honest, 5, Strategy::Hide.liar(&target), stream(1, &["liar"]));

    let problem = ExactProblem::new(50)?;
    let outcome = Adaptive::default().learn(&problem, &mut teacher, &mut stream(1, &["learner"]))?;
    assert_eq!(outcome.formula, target);
    Ok(())
}
