//! From results to `trials.csv`, the page, its Markdown twin and the plots.

mod analysis;
mod claims;
mod document;
mod faults;
mod figures;
mod findings;
mod format;
mod rows;
mod slice;
mod studies;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use askama::Template;

use self::analysis::Analysis;
use self::claims::Claims;
use self::document::{Block, Document, Finding, Section, Table};
use self::faults::Faults;
use self::figures::Figures;
use self::format::{count, counted};
pub(crate) use self::rows::row_of;
use crate::directory::{Directory, MARKDOWN, PAGE, PLOTS, ROWS};
use crate::plan::{Kind, Plan};
use crate::record::Measure;
use crate::results::Results;
use crate::{Error, Result, spec};

/// What [`report`] wrote.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The path of `report.html`.
    pub page: PathBuf,
    /// Whether the files were written. They are not if the experiment's directory is read-only.
    pub is_written: bool,
    /// The main figures, as tables for a terminal.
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
    let (document, report) = compose(&results, directory.0.join(PAGE));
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
    let (document, report) = compose(&results, out.0.join(PAGE));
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

fn compose(results: &Results, page: PathBuf) -> (Document, Report) {
    let faults = Faults::new(results);
    let mut findings: Vec<_> = faults.findings().collect();
    let (mut sections, mut analyses, mut claim_tables) = (Vec::new(), Vec::new(), Vec::new());
    let mut figures = Figures::default();
    let mut notes = spec::notes(&results.header.spec).unwrap_or_default().into_iter();
    for (study, trials) in results.studies() {
        let mut section = if study.kind == Kind::Claims {
            let claims = Claims::new(study, trials);
            findings.push(claims.finding());
            claim_tables.push(claims.table());
            claims.section()
        } else {
            let analysis = Analysis::new(study, trials);
            findings.extend(findings::finding(&analysis));
            let section = studies::section(&analysis, &mut figures);
            analyses.push(analysis);
            section
        };
        if let Some(note) = notes.next().flatten() {
            section.blocks.insert(0, Block::Text(format!("Author's note: {note}")));
        }
        sections.push(section);
    }
    findings.sort_by_key(|finding| !finding.alarming);

    let overview = Some(findings::summary(&analyses)).filter(|table| !table.rows.is_empty());
    let tables: Vec<_> = overview.iter().chain(&claim_tables).map(Table::to_string).collect();
    let alarms = findings.iter().filter(|finding| finding.alarming);
    let alarms = alarms.map(|Finding { subject, text, .. }| format!("{subject}: {text}"));
    let warnings = results.notes.iter().cloned().chain(alarms).collect();
    let report = Report {
        page,
        is_written: true,
        summary: tables.join("\n"),
        missing: results.missing(),
        warnings,
    };

    if let Some(missing) = &report.missing {
        let text = format!("{missing}. What follows rests on the others.");
        let subject = "Unfinished".into();
        findings.insert(0, Finding { subject, text, alarming: true, ..Finding::default() });
    }
    let mut blocks = vec![Block::Findings(findings)];
    if let Some(overview) = overview {
        blocks.extend([Block::Text(findings::KEY.into()), Block::Table(overview)]);
    }
    sections.insert(0, Section { title: "Findings".into(), blocks });
    if let Some(table) = faults.table() {
        sections.push(Section {
            title: "Trials that fell short".into(),
            blocks: vec![Block::Table(table)],
        });
    }
    sections.push(reproduction(results));
    (Document { title: results.plan().title.clone(), lead: lead(results), sections }, report)
}

fn lead(results: &Results) -> String {
    let times = results.cells.iter().map(|trials| {
        trials.finished().filter_map(|at| trials.get(Measure::Seconds, at)).sum::<f64>()
    });
    format!(
        "{} in {}, which took {} in all on one thread each. Seed {}, boollearn {}.",
        counted(results.finished() as usize, "trial"),
        counted(results.cells.len(), "cell"),
        format::seconds(times.sum()),
        results.plan().seed,
        results.header.version,
    )
}

fn reproduction(results: &Results) -> Section {
    let mut text = format!(
        "Save the spec below as study.toml, and run the first command with boollearn {} or with \
         the program that added your own learners. Every column of trials.csv but the times will \
         be the same, on any number of threads or shards. The second command traces one row.",
        results.header.version
    );
    if results.builds.len() > 1 {
        text += &format!(" These trials come from {} builds of the program.", results.builds.len());
    }
    let commands =
        "boollearn experiment study.toml --out again\nboollearn experiment study.toml --replay 0";
    let blocks = vec![
        Block::Text(text),
        Block::Code(commands.into()),
        Block::Code(results.header.spec.clone()),
    ];
    Section { title: "How to reproduce this".into(), blocks }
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
            let settings = cell.settings.iter().cloned();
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
