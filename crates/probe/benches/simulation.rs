//! Probes simulated programs, and prints a table of runs and exact results.
//!
//! `cargo bench -p probe -- [NAME or GROUP]... [seeds=10] [first_seed=1] [jobs=1] [max_runs=3000] [cases=FILE]`
//!
//! A file of cases takes the place of the generated programs. It is a JSON list of objects:
//!
//! ```json
//! {"name": "link", "options": [{"name": "lto"}, {"name": "opt", "values": ["0", "2"], "ordered": true}],
//!  "kinds": [["the linker crashed", "lto & \"opt=2\""]], "never": [], "unanswered": "false"}
//! ```

use std::error::Error;
use std::time::Instant;

use boolcore::Formula;
use oracles::Status;
use probe::simulation::{PROGRAMS, Program, Trial};
use probe::{Settings, Space};
use serde::Deserialize;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Deserialize)]
struct Case {
    name: String,
    options: Vec<CaseOption>,
    kinds: Vec<(String, String)>,
    #[serde(default)]
    never: Vec<String>,
    unanswered: Option<String>,
}

#[derive(Deserialize)]
struct CaseOption {
    name: String,
    values: Option<Vec<String>>,
    #[serde(default)]
    ordered: bool,
}

impl Case {
    fn program(&self) -> Result<Program> {
        let mut builder = self.never.iter().fold(Space::builder(), |builder, f| builder.never(f));
        for CaseOption { name, values, ordered } in &self.options {
            builder = match values {
                None => builder.switch(name),
                Some(values) if *ordered => builder.ordered(name, values),
                Some(values) => builder.choice(name, values),
            };
        }
        let mut program = Program::new(builder.build()?, Vec::new());
        let names = program.space.names();
        for (message, cause) in &self.kinds {
            program.kinds.push((message.clone(), Formula::parse(cause, names)?));
        }
        program.unanswered = Formula::parse(self.unanswered.as_deref().unwrap_or("false"), names)?;
        Ok(program)
    }
}

fn main() -> Result<()> {
    let arguments = Vec::from_iter(std::env::args().skip(1).filter(|a| a != "--bench"));
    let given = |key: &str| arguments.iter().find_map(|a| a.strip_prefix(key)?.strip_prefix('='));
    let number = |key, default: usize| given(key).map_or(Ok(default), str::parse);
    let names = Vec::from_iter(arguments.iter().filter(|argument| !argument.contains('=')));
    let is_wanted =
        |name: &str| names.is_empty() || names.iter().any(|n| n.eq_ignore_ascii_case(name));
    let mut settings = Settings::default();
    (settings.jobs, settings.max_runs) =
        (number("jobs", 1)?, number("max_runs", settings.max_runs)?);
    let first = number("first_seed", 1)? as u64;
    let seeds = first..first + number("seeds", 10)? as u64;

    println!(
        "| Program | Median runs | Most | Exact | Tested | Wrong yet tested | Kinds settled | Wrongly | ms a run |"
    );
    println!("|---|---:|---:|---:|---:|---:|---:|---:|---:|");
    let mut measure = |name: &str, program: &dyn Fn(u64) -> Program| {
        let start = Instant::now();
        let trial = |seed| {
            settings.seed = seed;
            program(seed).trial(&settings)
        };
        let trials = Vec::from_iter(seeds.clone().map(trial));
        print_row(name, &trials, start.elapsed().as_secs_f64());
    };
    if let Some(path) = given("cases") {
        let cases: Vec<Case> = serde_json::from_slice(&std::fs::read(path)?)?;
        for case in cases.iter().filter(|case| is_wanted(&case.name)) {
            let program = case.program()?;
            measure(&case.name, &|_| program.clone());
        }
        return Ok(());
    }
    for (group, name) in PROGRAMS {
        if is_wanted(name) || is_wanted(&format!("{group:?}")) {
            measure(name, &|seed| Program::generate(name, seed).expect("it is listed"));
        }
    }
    Ok(())
}

fn print_row(name: &str, trials: &[Trial], seconds: f64) {
    let mut runs = Vec::from_iter(trials.iter().map(|trial| trial.report.runs));
    runs.sort_unstable();
    let Some(most) = runs.last() else { return };
    let median = (runs[runs.len() / 2] + runs[(runs.len() - 1) / 2]) / 2;
    let sum = |count: fn(&Trial) -> usize| trials.iter().map(count).sum::<usize>();
    println!(
        "| {name} | {median} | {most} | {} | {} | {} | {} | {} | {:.1} |",
        sum(|trial| trial.is_exact.into()),
        sum(|trial| (trial.report.status == Status::Tested).into()),
        sum(|trial| trial.is_misleading().into()),
        sum(|trial| trial.report.kinds.iter().filter(|kind| kind.settled).count()),
        sum(|trial| trial.wrongly_settled),
        1000.0 * seconds / sum(|trial| trial.report.runs) as f64,
    );
}
