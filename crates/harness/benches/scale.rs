//! The harness's own cost: `cargo bench -p harness -- [overhead|threads]`.

use std::hint::black_box;
use std::time::Instant;

use boolcore::Formula;
use harness::{Experiment, Registry, Shard};
use oracles::{ExactLearner, ExactProblem, Outcome, Result, Rng, Status, Teacher};
use rand::RngExt;

/// Draws `work` random numbers, then learns a target of one variable by one query.
#[derive(Default, serde::Deserialize)]
struct Busy {
    work: u64,
}

impl ExactLearner for Busy {
    fn learn(&self, _: &ExactProblem, teacher: &mut dyn Teacher, rng: &mut Rng) -> Result<Outcome> {
        black_box((0..self.work).fold(0, |sum, _| sum ^ rng.random::<u64>()));
        let plain = teacher.membership(&boolcore::Point::ones(1))?.value() == Some(true);
        Ok(Outcome::new(if plain { Formula::var(0) } else { !Formula::var(0) }, Status::Exact))
    }
}

/// The seconds that the trials take, and those that the report takes.
fn time(trials: u32, params: &str, threads: usize) -> (f64, f64) {
    let spec = format!(
        "[[exact]]\nlearners = 'busy'\nvars = 1\nterms = 1\nterm_size = 1
         trials = {trials}\nparams.busy = {params}"
    );
    let directory = tempfile::tempdir().unwrap();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let start = Instant::now();
    let experiment =
        Experiment::from_spec(&spec, &Registry::default().exact::<Busy>("busy")).unwrap();
    pool.install(|| experiment.start(directory.path(), Shard::WHOLE)?.finish(|| ())).unwrap();
    let running = start.elapsed().as_secs_f64();
    harness::report(directory.path()).unwrap();
    (running, start.elapsed().as_secs_f64() - running)
}

fn peak_memory() -> Option<String> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(format!("{} MB", line.split_whitespace().next()?.parse::<u64>().ok()? / 1000))
}

fn main() {
    let part = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let wanted = |name| part.as_deref().is_none_or(|part| part == name);
    if wanted("overhead") {
        println!("| Tiny trials, one thread | Running, each | Report, each | Peak memory |");
        println!("|---:|---:|---:|---:|");
        for trials in [10_000, 1_000_000] {
            let (running, reporting) = time(trials, "{}", 1);
            let [running, reporting] =
                [running, reporting].map(|all| all * 1e6 / f64::from(trials));
            let memory = peak_memory().unwrap_or("unknown".into());
            println!("| {trials} | {running:.1} µs | {reporting:.1} µs | {memory} |");
        }
        println!();
    }
    if wanted("threads") {
        println!("| Trials | One thread | Two threads | Speed-up |\n|---|---:|---:|---:|");
        for (name, trials, params) in [
            ("equal", 200, "{ work = 10_000_000 }"),
            ("half of them 1,000 times dearer", 20, "[{ work = 100_000 }, { work = 100_000_000 }]"),
        ] {
            let [one, two] =
                [1, 2].map(|threads| time(trials, params, threads)).map(|(a, b)| a + b);
            println!("| {name} | {one:.2} s | {two:.2} s | {:.2} |", one / two);
        }
    }
}
