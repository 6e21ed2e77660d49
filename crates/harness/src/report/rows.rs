//! `trials.csv`: one row for each finished trial, in the order of the plan.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io::{self, Write};

use crate::plan::{Cell, Kind, Plan, Study, distinct};
use crate::record::{Measure, Record};
use crate::results::{Results, Trials};

enum Column<'a> {
    Row,
    Study,
    Learner,
    Claim,
    Params,
    Setting(&'a str),
    Bound(&'a str),
    Trial,
    Status,
    Measure(Measure),
    Metric(&'a str),
    Note,
}

/// The columns and their names. A learner's metric gives way to a column of the same name.
fn columns<'a>(plan: &'a Plan, cells: &'a [Trials]) -> Vec<(String, Column<'a>)> {
    let mut columns = vec![("row".into(), Column::Row)];
    let mut add = |name: &str, column| {
        let mut name = name.to_owned();
        while columns.iter().any(|(taken, _)| *taken == name) || name == "note" {
            name.insert_str(0, "learner_");
        }
        columns.push((name, column));
    };
    add("study", Column::Study);
    add("learner", Column::Learner);
    add("params", Column::Params);
    add("claim", Column::Claim);
    for axis in distinct(plan.studies.iter().flat_map(|study| &study.axes)) {
        add(axis, Column::Setting(axis));
    }
    add("trial", Column::Trial);
    add("status", Column::Status);
    let has_boxes = plan.studies.iter().any(|study| study.kind == Kind::Infer);
    for measure in Measure::ALL.into_iter().filter(|measure| has_boxes || !measure.is_of_boxes()) {
        add(measure.column(), Column::Measure(measure));
    }
    for label in distinct(plan.cells().flat_map(|(_, cell)| &cell.bounds).map(|(label, _)| label)) {
        add(&super::format::slug(label, "_"), Column::Bound(label));
    }
    for name in cells.iter().flat_map(|trials| trials.metrics.keys()).collect::<BTreeSet<_>>() {
        add(name, Column::Metric(name));
    }
    columns.push(("note".into(), Column::Note));
    columns
}

/// One trial and where it stands.
struct Row<'a> {
    number: u64,
    study: &'a Study,
    cell: &'a Cell,
    trials: &'a Trials,
    trial: usize,
}

impl Row<'_> {
    fn field(&self, column: &Column) -> Option<Cow<'_, str>> {
        let Self { study, cell, trials, trial, .. } = *self;
        let is_claim = study.kind == Kind::Claims;
        Some(match *column {
            Column::Row => self.number.to_string().into(),
            Column::Study => study.name.as_str().into(),
            Column::Learner => (!is_claim).then_some(&cell.learner)?.into(),
            Column::Claim => is_claim.then_some(&cell.learner)?.into(),
            Column::Params => cell.params.as_str().into(),
            Column::Setting(axis) => {
                cell.settings[study.axes.iter().position(|name| name == axis)?].as_str().into()
            }
            // Rounded, because the last digit of a logarithm may differ between machines.
            Column::Bound(label) => {
                format!("{:.2}", cell.bounds.iter().find(|(name, _)| name == label)?.1).into()
            }
            Column::Trial => trial.to_string().into(),
            Column::Status => trials.endings[trial]?.name(),
            Column::Measure(Measure::Success) if is_claim => return None,
            Column::Measure(Measure::Success) => {
                if trials.succeeded(trial) { "true" } else { "false" }.into()
            }
            Column::Measure(measure) => trials.get(measure, trial)?.to_string().into(),
            Column::Metric(name) => Some(trials.metrics.get(name)?[trial])
                .filter(|value| !value.is_nan())?
                .to_string()
                .into(),
            Column::Note => trials.notes.get(&(trial as u32))?.into(),
        })
    }
}

/// Puts an apostrophe before what a spreadsheet would take for a formula.
fn as_text(text: &str) -> Cow<'_, str> {
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

pub(super) fn write(results: &Results, out: &mut dyn Write) -> io::Result<()> {
    let columns = columns(results.plan(), &results.cells);
    let mut csv = csv::Writer::from_writer(out);
    csv.write_record(columns.iter().map(|(name, _)| as_text(name).into_owned()))?;
    let mut first_row = 0;
    for ((study, cell), trials) in results.plan().cells().zip(&results.cells) {
        for trial in trials.finished() {
            let row = Row { number: first_row + trial as u64, study, cell, trials, trial };
            for (_, column) in &columns {
                let field = row.field(column).unwrap_or_default();
                let is_figure =
                    matches!(column, Column::Bound(_) | Column::Measure(_) | Column::Metric(_));
                csv.write_field(
                    if is_figure { field.as_ref().into() } else { as_text(&field) }.as_bytes(),
                )?;
            }
            csv.write_record(None::<&[u8]>)?;
        }
        first_row += u64::from(cell.trials);
    }
    csv.flush()
}

/// The filled fields of the row that `record` would have.
pub(crate) fn row_of(plan: &Plan, number: u64, record: Record) -> Vec<(String, String)> {
    let (study, cell) = plan.cells().nth(record.cell as usize).expect("the record is of this plan");
    let trial = record.trial as usize;
    let mut trials = [Trials::new(cell.trials)];
    trials[0].insert(record, trial);
    let row = Row { number, study, cell, trials: &trials[0], trial };
    let filled =
        |(name, column)| Some((name, row.field(&column).filter(|text| !text.is_empty())?.into()));
    columns(plan, &trials).into_iter().filter_map(filled).collect()
}
