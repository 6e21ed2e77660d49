//! The reach and the speed of the search, as Markdown tables.
//!
//! `cargo bench -p kterm-learner --bench search -- [reach|threads|tall|stop]`

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use boolcore::{Bits, Columns, KTerm};
use kterm_learner::search::{self, Found, Options, Sample};
use oracles::sampling::{Examples, Family, OuterKind, Shape};
use oracles::{Control, ExampleOracle, Result, Rng, stream};
use rand::RngExt;

const SEEDS: RangeInclusive<u64> = 3001..=3010;
const TEST_ROWS: usize = 20_000;

/// A family of planted targets under the uniform distribution.
#[derive(Clone)]
struct Case {
    outer: OuterKind,
    k: usize,
    sizes: RangeInclusive<usize>,
    vars: usize,
    /// The number of variables that the terms share, if they do.
    pool: Option<usize>,
    rows: usize,
    noise: f64,
}

struct Table {
    columns: Columns,
    labels: Bits,
}

impl Case {
    fn new(outer: OuterKind, k: usize, sizes: RangeInclusive<usize>) -> Self {
        Self { outer, k, sizes, vars: 100, pool: None, rows: 20_000, noise: 0.0 }
    }

    fn long_or(k: usize) -> Self {
        Self { pool: Some(100), ..Self::new(OuterKind::Or, k, 6..=8) }
    }

    /// The cells of a table row that describe it.
    fn describe(&self) -> String {
        let Self { outer, k, sizes, vars, rows, noise, .. } = self;
        let (name, low, high) = (outer.name(), sizes.start(), sizes.end());
        let sizes = if low == high { low.to_string() } else { format!("{low} to {high}") };
        let shared = self.pool.map(|pool| format!(", on {pool} shared")).unwrap_or_default();
        format!("{name} of {k} | {sizes}{shared} | {rows} × {vars} | {}%", 100.0 * noise)
    }

    fn plant(&self, rng: &mut Rng) -> Result<KTerm> {
        let sizes = Vec::from_iter((0..self.k).map(|_| rng.random_range(self.sizes.clone())));
        let shape = match self.pool {
            Some(pool) => Shape::shared(self.vars, sizes, self.outer, pool)?,
            None => Shape::new(self.vars, sizes, self.outer)?,
        };
        Ok(shape.plant(rng))
    }

    /// Rows to fit, with noise, and rows to test, without. Each has as many of either class.
    fn tables(&self, seed: u64) -> Result<[Table; 2]> {
        let mut rng = stream(seed, &["bench"]);
        let target = self.plant(&mut rng)?;
        let uniform = Family::Uniform.build(self.vars, 1.0, &mut rng)?;
        let mut examples = Examples::new(&target, &*uniform, stream(seed, &["examples"]))?;
        let mut draw = |rows: usize| -> Result<Table> {
            let mut points = examples.columns(true, rows / 2)?.to_points();
            points.extend(examples.columns(false, rows / 2)?.to_points());
            let columns = Columns::from_points(&points, self.vars);
            Ok(Table { labels: target.eval_columns(&columns), columns })
        };
        Ok([draw(self.rows)?.noisy(self.noise, &mut rng), draw(TEST_ROWS)?])
    }
}

impl Table {
    fn noisy(mut self, noise: f64, rng: &mut Rng) -> Self {
        self.labels ^= &(0..self.labels.len()).map(|_| rng.random_bool(noise)).collect();
        self
    }

    /// The fit on this many threads, and its milliseconds.
    fn fit(&self, threads: usize) -> (Found, f64) {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("threads");
        let (sample, start) = (Sample::new(&self.columns, &self.labels), Instant::now());
        let found = pool.install(|| search::fit(&sample, &Options::default()));
        (found, 1e3 * start.elapsed().as_secs_f64())
    }

    /// The percentage of rows that a formula gets wrong.
    fn error(&self, formula: &KTerm) -> f64 {
        let wrong = formula.eval_columns(&self.columns).distance(&self.labels);
        100.0 * wrong as f64 / self.labels.len() as f64
    }
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn reach() -> Result<()> {
    use OuterKind::{Majority, Or, Random, Xor};
    let cases = [
        Case::new(Xor, 12, 2..=4),
        Case::new(Xor, 14, 2..=4),
        Case::new(Xor, 8, 1..=3),
        Case { rows: 1000, ..Case::new(Xor, 40, 1..=1) },
        Case { rows: 2000, noise: 0.1, ..Case::new(Xor, 3, 1..=1) },
        Case::long_or(32),
        Case::long_or(90),
        Case::long_or(120),
        Case { rows: 2000, ..Case::new(Or, 4, 14..=14) },
        Case::new(Majority, 21, 1..=2),
        Case::new(Random, 8, 2..=4),
        Case::new(Random, 12, 2..=4),
        Case { pool: Some(24), ..Case::new(Random, 10, 3..=5) },
        Case { noise: 0.2, ..Case::new(Random, 4, 2..=4) },
        Case { noise: 0.4, ..Case::new(Random, 4, 2..=4) },
        Case { noise: 0.5, ..Case::new(Random, 4, 2..=4) },
    ];
    println!(
        "| g | Literals a term | Table | Noise | Error ≤ 0.1% | Median error | Median terms | Median ms |"
    );
    println!("|---|---|---|---:|---:|---:|---:|---:|");
    for case in cases {
        let run = |seed| {
            let [train, test] = case.tables(seed)?;
            let (found, milliseconds) = train.fit(1);
            Ok([test.error(&found.formula), found.formula.k() as f64, milliseconds])
        };
        let runs = SEEDS.map(run).collect::<Result<Vec<_>>>()?;
        let good = runs.iter().filter(|[error, ..]| *error <= 0.1).count();
        let [error, terms, time] = [0, 1, 2].map(|i| median(runs.iter().map(|run| run[i])));
        let (name, all) = (case.describe(), runs.len());
        println!("| {name} | {good} of {all} | {error:.2}% | {terms} | {time:.0} |");
    }
    Ok(())
}

fn threads() -> Result<()> {
    let cases = [
        Case { rows: 100_000, ..Case::long_or(90) },
        Case { rows: 100_000, noise: 0.05, ..Case::long_or(40) },
        Case { rows: 400_000, noise: 0.1, ..Case::new(OuterKind::Random, 10, 2..=4) },
        Case { vars: 5000, noise: 0.1, ..Case::new(OuterKind::Random, 8, 2..=4) },
        Case { rows: 60_000, noise: 0.5, ..Case::new(OuterKind::Random, 4, 2..=4) },
    ];
    println!("| g | Literals a term | Table | Noise | One thread, ms | Two threads, ms | Ratio |");
    println!("|---|---|---|---:|---:|---:|---:|");
    for case in cases {
        let [train, _] = case.tables(*SEEDS.start())?;
        let [(alone, one), (shared, two)] = [1, 2].map(|threads| train.fit(threads));
        assert_eq!(alone, shared, "threads changed the result");
        println!("| {} | {one:.0} | {two:.0} | {:.2} |", case.describe(), one / two);
    }
    Ok(())
}

/// Its rows are plain uniform ones, so the classes are unequal.
fn tall() -> Result<()> {
    println!("| g | Literals a term | Table | Noise | Rows wrong | Terms | One thread, ms |");
    println!("|---|---|---|---:|---:|---:|---:|");
    for noise in [0.0, 0.1, 0.5] {
        let case = Case { rows: 10_000_000, noise, ..Case::new(OuterKind::Random, 5, 3..=6) };
        let mut rng = stream(*SEEDS.start(), &["bench"]);
        let target = case.plant(&mut rng)?;
        let columns = (0..case.vars).map(|_| Bits::random(case.rows, &mut rng)).collect();
        let columns = Columns::new(columns, case.rows);
        let table = Table { labels: target.eval_columns(&columns), columns }.noisy(noise, &mut rng);
        let (found, time) = table.fit(1);
        let (error, terms) = (table.error(&found.formula), found.formula.k());
        println!("| {} | {error:.3}% | {terms} | {time:.0} |", case.describe());
    }
    Ok(())
}

/// How long a search goes on after it is told to stop, at the worst of several moments.
fn stop() -> Result<()> {
    let random = |k| Case::new(OuterKind::Random, k, 2..=4);
    let cases = [
        Case { rows: 100_000, ..Case::long_or(120) },
        Case { rows: 1_000_000, vars: 250, noise: 0.1, ..random(14) },
        Case { rows: 60_000, noise: 0.5, ..random(4) },
        Case { vars: 5000, noise: 0.5, ..random(4) },
        Case { rows: 2000, vars: 100_000, noise: 0.5, ..random(4) },
    ];
    println!("| g | Literals a term | Table | Noise | Longest delay, ms |");
    println!("|---|---|---|---:|---:|");
    for case in cases {
        let [train, _] = case.tables(*SEEDS.start())?;
        let delay = |milliseconds| {
            let deadline = Instant::now() + Duration::from_millis(milliseconds);
            let control = Control::default().with_deadline(deadline);
            let sample = Sample::new(&train.columns, &train.labels);
            search::fit_with(&sample, &Options::default(), &control);
            deadline.elapsed().as_millis()
        };
        let longest = [1, 30, 100, 300, 700, 1500, 3000].map(delay).into_iter().fold(0, u128::max);
        println!("| {} | {longest} |", case.describe());
    }
    Ok(())
}

fn main() -> Result<()> {
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    for (name, part) in
        [("reach", reach as fn() -> _), ("threads", threads), ("tall", tall), ("stop", stop)]
    {
        if wanted.as_ref().is_none_or(|wanted| wanted == name) {
            part()?;
            println!();
        }
    }
    Ok(())
}
