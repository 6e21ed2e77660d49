//! Tables, models, journals and reports, through the crates.

use std::path::Path;

use anyhow::{Ok, Result};
use harness::{Experiment, Shard};
use oracles::process::{Log, LogHeader};
use rules::{Condition, Dataset, Form, Input, Model, Outcome, Term, Test};
use serde_json::{Value, json};

use crate::case::{Case, Sizes, timed};
use crate::samples::{table_file, tiny_trials, write_table};

pub(crate) const ROWS: Sizes = (200, 50_000, "rows");
pub(crate) const TRIALS: Sizes = (100, 100_000, "trials");
pub(crate) const FORMATS: [(&str, Sizes); 8] = [
    ("csv", ROWS),
    ("tsv", ROWS),
    ("csv.gz", ROWS),
    ("parquet", ROWS),
    ("arff", ROWS),
    ("xlsx", (200, 5000, "rows")),
    ("bits.csv", ROWS),
    ("pla", ROWS),
];

pub(crate) fn cases() -> Vec<Case> {
    let readers = FORMATS.map(|(format, sizes)| {
        Case::in_crate(&format!("read {format}"), sizes, move |rows| timed(|| read(format, rows)))
            .after(move |rows| write_table(format, rows))
    });
    let others = [
        Case::in_crate("predict", ROWS, |rows| {
            let (data, model) = (read("csv", rows)?, model(5)?);
            timed(|| Ok(model.predict(data.inputs())?))
        })
        .after(|rows| write_table("csv", rows).and(write_table("csv", ROWS.0))),
        Case::in_crate("export to SQL, Python and PLA", (2, 50, "terms"), |terms| {
            let model = model(terms)?;
            timed(|| Ok((model.to_sql(&Default::default())?, model.to_python(), model.to_pla()?)))
        })
        .after(|_| write_table("csv", ROWS.0)),
        Case::in_crate(
            "write and reopen a journal of answers",
            (100, 10_000, "answers"),
            |count| timed(|| journal(count)),
        ),
        Case::in_crate("run and journal tiny trials", TRIALS, |trials| {
            timed(|| run_trials(trials, tempfile::tempdir_in(".")?.path()))
        }),
        Case::in_crate("report", TRIALS, |trials| {
            timed(|| Ok(harness::report(results(trials).as_ref())?))
        })
        .after(|trials| run_trials(trials, results(trials).as_ref())),
    ];
    readers.into_iter().chain(others).collect()
}

fn read(format: &str, rows: usize) -> Result<Dataset> {
    Ok(Dataset::read(table_file(format, rows), &Default::default(), &Default::default())?)
}

/// An OR of `terms` pairs of thresholds on the columns of the mixed table.
pub(crate) fn model(terms: usize) -> Result<Model> {
    let data = read("csv", ROWS.0)?;
    let condition = |i: usize, test: fn(f64) -> Test| {
        Condition::new(format!("c{}", 15 + i % 7), test(10.0 + i as f64 / 20.0))
    };
    let term = |i| Term {
        conditions: vec![condition(2 * i, Test::AtMost), condition(2 * i + 1, Test::Above)],
        support: Vec::new(),
    };
    let outcome = |class| Outcome { class, probabilities: vec![0.5; 2], support: Vec::new() };
    let inputs = (15..22)
        .filter_map(|number| data.inputs().column(&format!("c{number}")))
        .map(|column| Input::of(column.field().clone()));
    let form = Form::Causes((0..=terms).map(|term| outcome(usize::from(term < terms))).collect());
    Ok(Model::new(data.label().clone(), inputs.collect(), (0..terms).map(term).collect(), form)?)
}

fn journal(answers: usize) -> Result<()> {
    let folder = tempfile::tempdir_in(".")?;
    let header = LogHeader { format: "bench".into(), version: 1, subject: json!({}) };
    let open = || Log::open(&folder.path().join("journal"), &header, |_: Value| Result::Ok(()));
    let (mut log, record) = (open()?, json!({ "question": "01".repeat(128), "answer": "1" }));
    (0..answers).try_for_each(|_| log.append(&record))?;
    drop(log);
    Ok(open().map(drop)?)
}

pub(crate) fn results(trials: usize) -> String {
    format!("results-{trials}")
}

pub(crate) fn run_trials(trials: usize, directory: &Path) -> Result<()> {
    let experiment = Experiment::from_spec(&tiny_trials(trials), &boollearn::registry())?;
    Ok(experiment.start(directory, Shard::WHOLE)?.finish(|| ())?)
}
