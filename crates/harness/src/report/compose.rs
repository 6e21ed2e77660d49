//! The order of a report: what went wrong, the opening plots, and then the detail, folded.

use super::analysis::Analysis;
use super::claims::Claims;
use super::document::{Block, Card, Document, Finding, Section};
use super::faults::Faults;
use super::figures::Figures;
use super::format::{self, counted};
use super::studies::MAX_ROWS;
use super::{findings, studies};
use crate::plan::Kind;
use crate::results::Results;
use crate::spec;

/// The first so many studies of learners open the page, and are in the terminal's summary.
const OPENING_STUDIES: usize = 6;
/// The summary's lines on learners, which leave room for the rest on a screen of 24.
const SUMMARY_LINES: usize = 18;

/// A report, for the page and for a terminal.
pub(super) struct Composed {
    pub(super) document: Document,
    pub(super) summary: String,
    pub(super) alarms: Vec<String>,
}

pub(super) fn compose(results: &Results) -> Composed {
    let faults = Faults::new(results);
    let (mut details, mut cards) = (Vec::new(), Vec::new());
    let (mut analyses, mut verdicts) = (Vec::new(), Vec::new());
    let mut figures = Figures::default();
    let mut notes = spec::notes(&results.header.spec).unwrap_or_default().into_iter();
    for (study, trials) in results.studies() {
        let note = notes.next().flatten().map(|note| format!("Author's note: {note}"));
        let mut section = if study.kind == Kind::Claims {
            let claims = Claims::new(study, trials);
            let section = claims.section();
            verdicts.push(claims);
            section
        } else {
            let analysis = Analysis::new(study, trials);
            let section = studies::section(&analysis, &mut figures);
            if analyses.len() < OPENING_STUDIES {
                cards.push(card(&analysis, &section, note.as_deref()));
            }
            analyses.push(analysis);
            section
        };
        section.blocks.splice(0..0, note.map(Block::Text));
        details.push(section);
    }
    if !analyses.is_empty() {
        let table = Block::Table(findings::table(&analyses, MAX_ROWS));
        details.push(Section::new(
            "Every learner in every study",
            "Failures, costs and times.",
            [table],
        ));
    }
    details.extend(faults.section());
    details.push(reproduction(results));

    let summary = summary(&analyses, &verdicts);
    let (failed, mut remarks): (Vec<_>, Vec<_>) =
        verdicts.iter().map(Claims::finding).partition(|claims| claims.alarming);
    remarks.extend(faults.time_lost());
    let mut alarming: Vec<_> = faults.findings().chain(failed).collect();
    let alarms = alarming.iter().map(Finding::to_string).collect();
    if let Some(missing) = results.missing() {
        let text = format!("{missing}. What follows rests on the others.");
        alarming.insert(0, Finding { subject: "Unfinished".into(), text, alarming: true });
    }
    let mut opening = vec![Block::Findings(alarming)];
    if !cards.is_empty() {
        opening.extend([Block::Text(findings::KEY.into()), Block::Cards(cards)]);
    }
    opening.push(Block::Findings(remarks));
    let title = results.plan().title.clone();
    Composed {
        document: Document { title, lead: lead(results), opening, details },
        summary,
        alarms,
    }
}

/// A study's first plot, which passes through the dearest cell of its first learner.
fn card(analysis: &Analysis, section: &Section, note: Option<&str>) -> Card {
    let remarks = [
        analysis.opening_setting(),
        findings::equivalence_queries(analysis),
        Some(findings::failures(analysis)),
        note.map(Into::into),
    ];
    Card {
        title: section.title.clone(),
        sentence: findings::sentence(analysis),
        panel: section.panels().next().cloned(),
        caption: remarks.into_iter().flatten().collect::<Vec<_>>().join(" "),
    }
}

fn summary(analyses: &[Analysis], verdicts: &[Claims]) -> String {
    let (opening, others) = analyses.split_at(analyses.len().min(OPENING_STUDIES));
    let mut text = String::new();
    if !opening.is_empty() {
        let lines =
            |most| opening.iter().map(|study| study.learners.len().min(most)).sum::<usize>();
        let most = (1..=SUMMARY_LINES).rfind(|&most| lines(most) <= SUMMARY_LINES).unwrap_or(1);
        let table = findings::table(opening, most);
        let has_doubt = table.rows.iter().flatten().any(|cell| cell.ends_with('?'));
        let has_more = !others.is_empty() || lines(most) < lines(usize::MAX);
        text =
            format!("{table}Cost: membership queries or examples. Ratio: to the first learner.\n");
        text += match (has_doubt, has_more) {
            (true, true) => "A ? marks no clear difference. The report has more.\n",
            (true, false) => "A ? marks no clear difference.\n",
            (false, true) => "The report has more.\n",
            (false, false) => "",
        };
    }
    for claims in verdicts {
        let table = claims.table();
        let has_room = text.lines().count() + table.rows.len() <= SUMMARY_LINES;
        text += &if has_room { table.to_string() } else { format!("{}\n", claims.finding()) };
    }
    text
}

fn lead(results: &Results) -> String {
    format!(
        "{} in {}, which took {} in all on one thread each. Seed {}, boollearn {}.",
        counted(results.finished() as usize, "trial"),
        counted(results.cells.len(), "cell"),
        format::seconds(results.seconds()),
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
    Section::new("How to reproduce this", "The spec and its commands.", blocks)
}
