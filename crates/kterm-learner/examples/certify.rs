//! Learns one target from POS and NEG with the paper's LEARN and with the certified search.

use kterm_learner::certificate::CertifiedSearch;
use kterm_learner::sakai::Learn;
use oracles::sampling::{Counted, Examples, Family, OuterKind, Shape};
use oracles::{PacLearner, PacProblem, Result, stream};

fn main() -> Result<()> {
    let (vars, p) = (10, 0.5);
    let target = Shape::new(vars, [2, 3], OuterKind::Xor)?.plant(&mut stream(1, &["target"]));
    let distribution = Family::Markov.build(vars, p, &mut stream(1, &["distribution"]))?;
    let problem = PacProblem::new(vars, target.k(), 0.05, 0.05)?.with_smoothness(p)?;
    println!("target: {}", target.to_formula());

    let learners: [(&str, &dyn PacLearner); 2] =
        [("sakai", &Learn::default()), ("search", &CertifiedSearch::default())];
    for (name, learner) in learners {
        let examples = Examples::new(&target, &*distribution, stream(1, &["examples"]))?;
        let mut oracle = Counted::new(examples, u64::MAX);
        let outcome = learner.learn(&problem, &mut oracle, &mut stream(1, &["learner"]))?;
        let error = oracle.inner().errors(&outcome.formula)?.worst();
        println!("{name}: {}", outcome.formula.to_formula());
        println!("  {} after {} examples, with error {error:.3}", outcome.status, oracle.count());
    }
    Ok(())
}
