//! Examples and time of the learners from POS and NEG, as Markdown tables.
//!
//! `cargo bench -p kterm-learner --bench pac -- [learn|certificate|sampling]`

use std::time::Instant;

use boolcore::KTerm;
use kterm_learner::certificate::CertifiedSearch;
use kterm_learner::sakai::{self, Learn};
use oracles::sampling::{Counted, Examples, Family, OuterKind, Shape};
use oracles::{ExampleOracle, Outcome, PacLearner, PacProblem, Result, Status, stream};

const SEED: u64 = 2001;

struct Run {
    outcome: Outcome<KTerm>,
    examples: f64,
    seconds: f64,
    error: f64,
}

/// One run on each of `count` targets, under the uniform distribution.
fn runs(
    learner: &dyn PacLearner,
    problem: &PacProblem,
    shape: &Shape,
    count: u64,
) -> Result<Vec<Run>> {
    let run = |seed| {
        let mut rng = stream(seed, &["bench"]);
        let target = shape.plant(&mut rng);
        let uniform = Family::Uniform.build(shape.vars(), 1.0, &mut rng)?;
        let start = Instant::now();
        let examples = Examples::new(&target, &*uniform, stream(seed, &["examples"]))?;
        let mut oracle = Counted::new(examples, u64::MAX);
        let outcome = learner.learn(problem, &mut oracle, &mut rng)?;
        let seconds = start.elapsed().as_secs_f64();
        let error = oracle.inner().errors(&outcome.formula)?.worst();
        Ok(Run { outcome, examples: oracle.count() as f64, seconds, error })
    };
    (SEED..SEED + count).map(run).collect()
}

/// The median and the largest.
fn spread(runs: &[Run], figure: impl Fn(&Run) -> f64) -> (f64, f64) {
    let mut values = Vec::from_iter(runs.iter().map(figure));
    values.sort_by(f64::total_cmp);
    (values[values.len() / 2], values[values.len() - 1])
}

fn certified(runs: &[Run]) -> String {
    let count = runs.iter().filter(|run| run.outcome.status == Status::Certified).count();
    format!("{count}/{}", runs.len())
}

fn learn() -> Result<()> {
    println!(
        "| n | Term sizes | m | Largest Û | Most work | Lemma 7 | Median s | Most s | Certified | Worst error |"
    );
    println!("|---:|---|---:|---:|---:|---:|---:|---:|---:|---:|");
    let cases: [(usize, &[usize]); 9] = [
        (200, &[3]),
        (10, &[3, 3]),
        (14, &[3, 3]),
        (14, &[6, 6]),
        (16, &[3, 3]),
        (8, &[2, 3, 3]),
        (8, &[2, 2, 4]),
        (10, &[3, 3, 3]),
        (4, &[1, 1, 1, 1]),
    ];
    for (vars, sizes) in cases {
        let problem = PacProblem::new(vars, sizes.len(), 0.1, 0.1)?;
        let shape = Shape::new(vars, sizes, OuterKind::Random)?;
        let runs = runs(&Learn::default(), &problem, &shape, 5)?;
        let most = |name| {
            let metric = |run: &Run| {
                run.outcome.metrics.iter().find(|metric| metric.0 == name).map(|metric| metric.1)
            };
            spread(&runs, |run| metric(run).unwrap_or(0.0)).1
        };
        let (median, slowest) = spread(&runs, |run| run.seconds);
        println!(
            "| {vars} | {sizes:?} | {:.1e} | {} | {:.1e} | 10^{:.0} | {median:.2} | {slowest:.2} | {} | {:.3} |",
            sakai::m(&problem),
            most("u_hat_terms"),
            most("work"),
            sakai::lemma_7_log10(&problem),
            certified(&runs),
            spread(&runs, |run| run.error).1
        );
    }
    Ok(())
}

fn certificate() -> Result<()> {
    use OuterKind::{Majority, Or, Random, Xor};
    println!(
        "| n | g | Terms | ε | Median examples | Most | Median ms | Certified | Worst error |"
    );
    println!("|---:|---|---|---:|---:|---:|---:|---:|---:|");
    let cases = [
        (20, Random, 2, 3, 0.1),
        (100, Random, 4, 3, 0.1),
        (100, Random, 4, 3, 0.01),
        (100, Random, 8, 3, 0.01),
        (100, Xor, 6, 3, 0.01),
        (100, Or, 8, 3, 0.01),
        (100, Majority, 5, 2, 0.05),
        (200, Or, 3, 40, 0.01),
        (1000, Xor, 3, 4, 0.001),
    ];
    for (vars, outer, k, size, epsilon) in cases {
        let problem = PacProblem::new(vars, k, epsilon, 0.05)?;
        let shape = Shape::new(vars, vec![size; k], outer)?;
        let runs = runs(&CertifiedSearch::default(), &problem, &shape, 100)?;
        let (median, most) = spread(&runs, |run| run.examples);
        println!(
            "| {vars} | {} | {k} of {size} | {epsilon} | {median} | {most} | {:.1} | {} | {:.4} |",
            outer.name(),
            1e3 * spread(&runs, |run| run.seconds).0,
            certified(&runs),
            spread(&runs, |run| run.error).1
        );
    }
    Ok(())
}

fn sampling() -> Result<()> {
    const EXAMPLES: usize = 100_000;
    println!("| Distribution, p = 0.5 | n | Terms | Set-up ms | ns per positive example |");
    println!("|---|---:|---|---:|---:|");
    for family in Family::ALL {
        for (vars, k, size) in [(100, 4, 3), (100, 2, 41), (1000, 8, 3)] {
            let mut rng = stream(SEED, &["bench"]);
            let target = Shape::new(vars, vec![size; k], OuterKind::Xor)?.plant(&mut rng);
            let distribution = family.build(vars, 0.5, &mut rng)?;
            let start = Instant::now();
            let mut examples = Examples::new(&target, &*distribution, rng)?;
            let set_up = start.elapsed();
            std::hint::black_box(examples.columns(true, EXAMPLES)?);
            let each = (start.elapsed() - set_up).as_nanos() / EXAMPLES as u128;
            let (name, set_up) = (family.name(), 1e3 * set_up.as_secs_f64());
            println!("| {name} | {vars} | XOR of {k} of {size} | {set_up:.2} | {each} |");
        }
    }
    Ok(())
}

fn main() -> Result<()> {
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let parts = [
        ("learn", learn as fn() -> Result<()>),
        ("certificate", certificate),
        ("sampling", sampling),
    ];
    for (name, part) in parts {
        if wanted.as_ref().is_none_or(|wanted| wanted == name) {
            part()?;
            println!();
        }
    }
    Ok(())
}
