//! How many functions are learned exactly, at how many queries, and in how much time.
//!
//! ```text
//! cargo bench -p bdd-learner --bench circuits                      generated functions
//! cargo bench -p bdd-learner --bench circuits -- FOLDER...         the first output of each AIGER file
//! ```
//!
//! The inputs are shuffled, and SAT judges the result.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::PathBuf;
use std::time::Duration;

use bdd_learner::DiagramLearner;
use boolcore::formats::InputFormat;
use boolcore::{Circuit, Columns, Formula, Point};
use clap::{Parser, ValueEnum};
use cpu_time::ThreadTime;
use oracles::blackbox::{Settings, infer};
use oracles::teaching::{
    Counted, Counterexamples, Honest, Lying, Paired, Strategy, TargetFamily, from_fn,
};
use oracles::{
    Answer, Control, EquivalenceOracle, ExactLearner, ExactProblem, MembershipOracle, Rng, Status,
    stream,
};
use rand::RngExt;
use rand::seq::SliceRandom;

/// The uniform points on which an error is estimated.
const SAMPLE: usize = 1 << 15;

/// The inputs of a generated function, which has as many idle ones again.
const GENERATED_VARS: usize = 24;

#[derive(Parser)]
struct Arguments {
    /// AIGER files, or folders of them.
    paths: Vec<PathBuf>,
    #[arg(long, value_delimiter = ',', default_value = "alone,taught,noise,lies")]
    oracle: Vec<Oracle>,
    #[arg(long, value_delimiter = ',', default_value = "1")]
    seed: Vec<u64>,
    #[arg(long, default_value_t = Settings::DEFAULT_MAX_QUERIES)]
    max_queries: u64,
    /// Adds idle inputs until there are this many.
    #[arg(long, default_value_t = 0)]
    vars: usize,
    #[arg(long, default_value_t = 0.05)]
    noise: f64,
    #[arg(long, default_value_t = 16)]
    lies: usize,
    /// A built-in liar. By default it lies at 2% of the new points.
    #[arg(long)]
    liar: Option<String>,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Oracle {
    /// Membership queries alone.
    Alone,
    /// With equivalence queries.
    Taught,
    /// Membership queries with noise.
    Noise,
    /// Membership queries with lies.
    Lies,
}

struct Target {
    name: String,
    vars: usize,
    formula: Formula,
}

struct Run {
    formula: Formula,
    status: Status,
    queries: u64,
}

fn generated() -> Result<Vec<Target>, Box<dyn Error>> {
    let target = |family: TargetFamily| {
        let formula = family.target(GENERATED_VARS, &mut stream(1, &[family.name()]))?;
        Ok(Target { name: family.name().into(), vars: 2 * GENERATED_VARS, formula })
    };
    TargetFamily::ALL.into_iter().map(target).collect()
}

fn read(path: &PathBuf, targets: &mut Vec<Target>) -> Result<(), Box<dyn Error>> {
    if path.is_dir() {
        let mut paths =
            path.read_dir()?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
        paths.sort();
        paths.iter().try_for_each(|path| read(path, targets))?;
    } else if let Some(format) = InputFormat::of_path(path) {
        let netlist = format
            .read(&std::fs::read(path)?)
            .map_err(|error| format!("{}: {error}", path.display()))?;
        let name = path.file_stem().unwrap_or_default().display().to_string();
        targets.push(Target {
            name,
            vars: netlist.vars,
            formula: netlist.circuit.to_formula(netlist.circuit.outputs[0]),
        });
    }
    Ok(())
}

/// Adds up the time that an oracle takes, which is not the learner's own.
struct Timed<'a, T>(T, &'a std::cell::Cell<Duration>);

impl<T> Timed<'_, T> {
    fn time<R>(&mut self, call: impl FnOnce(&mut T) -> R) -> R {
        let start = ThreadTime::now();
        let result = call(&mut self.0);
        self.1.set(self.1.get() + start.elapsed());
        result
    }
}

impl<T: MembershipOracle> MembershipOracle for Timed<'_, T> {
    fn membership(&mut self, point: &Point) -> oracles::Result<Answer> {
        self.time(|oracle| oracle.membership(point))
    }
}

impl<T: EquivalenceOracle> EquivalenceOracle for Timed<'_, T> {
    fn equivalence(&mut self, hypothesis: &Formula) -> oracles::Result<Option<Point>> {
        self.time(|oracle| oracle.equivalence(hypothesis))
    }
}

fn learn(
    arguments: &Arguments,
    oracle: Oracle,
    target: &Target,
    seed: u64,
    waited: &std::cell::Cell<Duration>,
) -> Result<Run, Box<dyn Error>> {
    let coins = |purpose| stream(seed, &[&target.name, purpose]);
    let (circuit, mut flips) = (Circuit::of_formulas([&target.formula]), coins("noise"));
    let noise = if oracle == Oracle::Noise { arguments.noise } else { 0.0 };
    let membership = from_fn(|point| circuit.eval(point).get(0) != flips.random_bool(noise));
    if oracle == Oracle::Taught {
        let equivalence =
            Honest::new(&target.formula, target.vars, Counterexamples::Random, coins("teacher"))?;
        let mut teacher =
            Counted::new(Timed(Paired { membership, equivalence }, waited), arguments.max_queries);
        let outcome = DiagramLearner::default().learn(
            &ExactProblem::new(target.vars)?,
            &mut teacher,
            &mut coins("learner"),
        )?;
        let queries = teacher.counts().membership + teacher.counts().equivalence;
        return Ok(Run { formula: outcome.formula, status: outcome.status, queries });
    }
    let mut settings = Settings::new(target.vars);
    (settings.max_queries, settings.seed) = (arguments.max_queries, seed);
    settings.lie_bound = if oracle == Oracle::Lies { arguments.lies } else { 0 };
    let liar = match &arguments.liar {
        Some(name) => Strategy::ALL
            .into_iter()
            .find(|liar| liar.name() == name)
            .ok_or("no such liar")?
            .liar(&target.formula),
        None => Box::new(|query: &oracles::teaching::Query, rng: &mut Rng| {
            query.lie_if(rng.random_bool(0.02))
        }),
    };
    let mut black_box =
        Timed(Lying::new(membership, settings.lie_bound, liar, coins("liar")), waited);
    let mut found =
        infer(&DiagramLearner::default(), &settings, &mut black_box, &Control::default())?;
    let output = found.outputs.remove(0);
    Ok(Run { formula: output.formula, status: found.status, queries: found.membership_queries })
}

fn shuffled(target: &Target, vars: usize, seed: u64) -> Target {
    let mut places = Vec::from_iter(0..target.vars.max(vars));
    places.shuffle(&mut stream(seed, &[&target.name, "shuffle"]));
    let formula = target.formula.substitute(&|var| Formula::var(places[var]));
    Target { name: target.name.clone(), vars: places.len(), formula }
}

/// The share of uniform points at which `formula` is wrong, or `None` if there is no such point.
fn error(formula: &Formula, target: &Target) -> Option<f64> {
    let rng = &mut stream(0, &["judge"]);
    let columns = Columns::new(
        (0..target.vars).map(|_| boolcore::Bits::random(SAMPLE, rng)).collect(),
        SAMPLE,
    );
    let wrong = formula.eval_columns(&columns).distance(&target.formula.eval_columns(&columns));
    (wrong > 0 || formula.difference(&target.formula, target.vars).is_some())
        .then_some(wrong as f64 / SAMPLE as f64)
}

fn median(values: &mut [u64]) -> u64 {
    values.sort_unstable();
    values.get(values.len() / 2).copied().unwrap_or(0)
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Arguments::parse();
    let mut targets = if arguments.paths.is_empty() { generated()? } else { Vec::new() };
    arguments.paths.iter().try_for_each(|path| read(path, &mut targets))?;
    // The queries of each exact run with membership alone, by its place in the table.
    let mut honest_costs = BTreeMap::new();
    for &oracle in &arguments.oracle {
        let mut lie_costs = Vec::new();
        println!(
            "{:<18}{:>5}{:>9}{:>9}{:>12}{:>9}{:>10}",
            format!("{oracle:?}"),
            "seed",
            "queries",
            "literals",
            "status",
            "error",
            "µs/query"
        );
        let (mut costs, mut runs, mut wrong_certificates) = (Vec::new(), 0, 0);
        for (target, &seed) in
            targets.iter().flat_map(|target| arguments.seed.iter().map(move |seed| (target, seed)))
        {
            let target = shuffled(target, arguments.vars, seed);
            let (start, waited) = (ThreadTime::now(), Default::default());
            let Run { formula, status, queries } =
                learn(&arguments, oracle, &target, seed, &waited)?;
            let pace = (start.elapsed() - waited.get()).as_secs_f64() * 1e6 / queries as f64;
            let error = error(&formula, &target);
            let verdict = error.map_or("none".into(), |error| format!("{:.2}%", 100.0 * error));
            println!(
                "{:<18}{seed:>5}{queries:>9}{:>9}{:>12}{verdict:>9}{pace:>10.1}",
                target.name,
                formula.literal_count(),
                status.to_string()
            );
            match (oracle, error, honest_costs.get(&runs)) {
                (Oracle::Alone, None, _) => drop(honest_costs.insert(runs, queries)),
                (Oracle::Lies, None, Some(&honest)) => {
                    lie_costs.push(queries.saturating_sub(honest) / arguments.lies.max(1) as u64);
                }
                _ => {}
            }
            runs += 1;
            costs.extend(error.is_none().then_some(queries));
            wrong_certificates += usize::from(
                status == Status::Certified && error >= Some(Settings::DEFAULT_EPSILON),
            );
        }
        if !lie_costs.is_empty() {
            println!("a lie adds a median of {} queries", median(&mut lie_costs));
        }
        let median = median(&mut costs);
        println!(
            "{} of {runs} exact, at a median of {median} queries; {wrong_certificates} certified wrongly\n",
            costs.len()
        );
    }
    Ok(())
}
