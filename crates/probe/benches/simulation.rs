//! Probes simulated programs and prints a table of exact results and runs.
//!
//! `cargo bench -p probe -- [targets|hints|random|TARGET] [TRIALS] [FIRST_SEED] [FLAW]`

#[path = "../tests/probe/simulated.rs"]
mod simulated;

use std::time::Instant;

use boolcore::Point;
use oracles::stream;
use probe::{Report, Settings, Verdict, probe};
use simulated::{Flaw, TARGETS, Target, hash_fails};

const RARE_TERMS: [&str; 4] = ["3 on, 3 off", "4 on, 4 off", "5 on, 5 off", "8 on, 8 off"];

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|a| a != "--bench").collect();
    let number = |at: usize, default| arguments.get(at).map_or(default, |n| n.parse().unwrap());
    let part = arguments.first().map_or("targets", String::as_str);
    let (trials, first_seed): (u64, u64) = (number(1, 30), number(2, 1));
    if part == "random" {
        return random_functions(trials);
    }
    let kinds = match part {
        "targets" => &TARGETS[..],
        "hints" => &RARE_TERMS,
        _ => &[part],
    };
    let chosen = |flaw: &Flaw| arguments.get(3).is_none_or(|name| *name == format!("{flaw:?}"));
    let flaws: Vec<Flaw> = Flaw::ALL.into_iter().filter(chosen).collect();

    let headings: String = flaws.iter().map(|flaw| format!(" {flaw:?} |")).collect();
    println!("| Target |{headings} ms a run |\n|---|{}---:|", "---:|".repeat(flaws.len()));
    let mut all_exact = 0;
    for kind in kinds {
        print!("| {kind} |");
        let (mut seconds, mut all_runs) = (0.0, 0);
        for &flaw in &flaws {
            let (mut runs, mut exact) = (Vec::new(), 0);
            for seed in first_seed..first_seed + trials {
                let target = Target::new(kind, seed);
                let hints = Vec::from_iter((part == "hints").then(|| target.hint(seed)));
                let start = Instant::now();
                let report = target.probe(flaw, &Settings { hints, ..Settings::default() }, seed);
                seconds += start.elapsed().as_secs_f64();
                runs.push(report.runs);
                if report.verdict == Verdict::Fits && target.is_found_by(&report) {
                    exact += 1;
                } else {
                    let (found, wanted) = (report.formula.to_formula(), target.formula);
                    eprintln!(
                        "\n{flaw:?}, seed {seed}, {:?}: {found}\n  for {wanted}",
                        report.verdict
                    );
                }
            }
            runs.sort_unstable();
            let misses = if exact < trials { format!(" ({exact} exact)") } else { String::new() };
            print!(" {} / {}{misses} |", runs[runs.len() / 2], runs[runs.len() - 1]);
            all_exact += exact;
            all_runs += runs.iter().sum::<usize>();
        }
        println!(" {:.2} |", 1000.0 * seconds / all_runs as f64);
    }
    let all = trials as usize * kinds.len() * flaws.len();
    println!(
        "\n{all_exact} of {all} exact. A cell has the median and the most runs of {trials} trials."
    );
}

/// Programs that fail by a hash of their options, for which no formula should be given.
fn random_functions(trials: u64) {
    println!("| Options | Fails on | No formula fits | Unfinished | Median runs | ms a run |");
    println!("|---:|---:|---:|---:|---:|---:|");
    for (options, one_in) in [(8, 2), (10, 2), (10, 5), (15, 2), (15, 5), (200, 2), (200, 5)] {
        let start = Instant::now();
        let trial = |seed| {
            let mut program = |point: &Point| hash_fails(point, one_in, seed);
            probe(options, &mut program, &Settings::default(), &mut stream(seed, &[])).unwrap()
        };
        let mut reports: Vec<Report> = (0..trials).map(trial).collect();
        let runs: usize = reports.iter().map(|report| report.runs).sum();
        let pace = 1000.0 * start.elapsed().as_secs_f64() / runs as f64;
        reports.sort_by_key(|report| report.runs);
        let [no_fit, unfinished] = [Verdict::NoFit, Verdict::Unfinished]
            .map(|verdict| reports.iter().filter(|report| report.verdict == verdict).count());
        let median = reports[reports.len() / 2].runs;
        println!(
            "| {options} | 1 in {one_in} | {no_fit} of {trials} | {unfinished} | {median} | {pace:.2} |"
        );
    }
}
