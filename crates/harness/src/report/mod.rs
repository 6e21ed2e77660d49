//! From results to `trials.csv`, the page, its Markdown twin and the plots.

mod analysis;
mod cards;
mod certificates;
mod claims;
mod compose;
mod document;
mod faults;
mod figures;
mod findings;
mod format;
mod group;
mod key;
mod pairs;
mod rows;
mod slice;
mod studies;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use askama::Template;

use self::compose::{Composed, compose};
use self::document::{Document, Table};
use self::format::{count, counted};
pub(crate) use self::rows::row_of;
use crate::directory::{Directory, MARKDOWN, PAGE, PLOTS, ROWS};
use crate::plan::{Kind, Plan};
use crate::results::Results;
use crate::{Error, Result};

/// What [`report`] wrote.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The path of `report.html`.
    pub page: PathBuf,
    /// Whether the files were written. They are not if the experiment's directory is read-only.
    pub is_written: bool,
    /// The main figures, on one screen of a terminal.
    pub summary: String,
    /// A sentence on the trials that are not finished, with their shards, if there are any.
    pub missing: Option<String>,
    /// Damaged journals, panics, wrong formulas and failed claims.
    pub warnings: Vec<String>,
}

/// Merges the journals in `directory`, and writes `trials.csv`, `report.html`, `report.md` and
/// `plots/` there. Each file is replaced all at once.
pub fn report(directory: &Path) -> Result<Report> {
    let directory = Directory(directory);
    directory.require_journal()?;
    let turn = directory.take_turn();
    let results = directory.read()?.ok_or_else(|| directory.no_trials())?;
    let (document, report) = prepare(&results, directory.0.join(PAGE));
    let read_only = [ErrorKind::PermissionDenied, ErrorKind::ReadOnlyFilesystem];
    match turn.and_then(|_turn| write(&results, &document, &directory)) {
        Err(Error::Io { source, .. }) if read_only.contains(&source.kind()) => {
            Ok(Report { is_written: false, ..report })
        }
        written => written.map(|()| report),
    }
}

/// As [`report`], with the files in `out`, which must not hold those of another run. It only reads
/// `directory`.
pub fn report_to(directory: &Path, out: &Path) -> Result<Report> {
    let (directory, out) = (Directory(directory), Directory(out));
    let results = directory.read()?.ok_or_else(|| directory.no_trials())?;
    out.admit(&results.header)?;
    let (document, report) = prepare(&results, out.0.join(PAGE));
    write(&results, &document, &out).map(|()| report)
}

fn write(results: &Results, document: &Document, directory: &Directory) -> Result<()> {
    directory.write(ROWS, |out| rows::write(results, out))?;
    for panel in document.panels() {
        directory
            .write(&format!("{PLOTS}/{}", panel.file), |out| out.write_all(panel.svg.as_bytes()))?;
    }
    directory.write(MARKDOWN, |out| out.write_all(document.markdown().as_bytes()))?;
    directory.write(PAGE, |out| document.write_into(out))
}

fn prepare(results: &Results, page: PathBuf) -> (Document, Report) {
    let Composed { document, summary, alarms } = compose(results);
    let warnings = results.notes.iter().cloned().chain(alarms).collect();
    (document, Report { page, is_written: true, summary, missing: results.missing(), warnings })
}

/// Each study's cells and their rows, for a terminal.
pub(crate) fn grid(plan: &Plan) -> String {
    let (mut text, mut row) = (String::new(), 0);
    for study in &plan.studies {
        let subject = if study.kind == Kind::Claims { "claim" } else { "learner" };
        let words = ["rows", subject].into_iter().chain(study.axes.iter().map(String::as_str));
        let mut table = Table::new("", words, ["trials"]);
        for cell in &study.cells {
            let rows = format!("{row}-{}", row + cell.trials - 1);
            let settings = (0..study.axes.len()).map(|axis| format::setting(study, cell, axis));
            table.rows.push(
                [rows, cell.label()]
                    .into_iter()
                    .chain(settings)
                    .chain([count(cell.trials)])
                    .collect(),
            );
            row += cell.trials;
        }
        text += &format!("{}\n{table}\n", study.name);
    }
    text + &format!(
        "{} in {}\n",
        counted(row as usize, "trial"),
        counted(plan.cells().count(), "cell")
    )
}
