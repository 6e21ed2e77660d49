//! The order of a report: what went wrong, the opening plots, and then the detail, folded.

use super::analysis::Analysis;
use super::cards::Cards;
use super::claims::Claims;
use super::document::{Block, Document, Finding, Section};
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
    let (mut details, mut cards, mut remarks) = (Vec::new(), Cards::default(), Vec::new());
    let (mut analyses, mut verdicts) = (Vec::new(), Vec::new());
    let mut figures = Figures::default();
    let notes = spec::notes(&results.header.spec).unwrap_or_default();
    let (about, mut notes) = (notes.top, notes.studies.into_iter());
    // A study that has the page to itself opens with a plot for each axis.
    let is_alone = results.studies().filter(|(study, _)| study.kind != Kind::Claims).count() == 1;
    let opening_axes = if is_alone { OPENING_STUDIES } else { 1 };
    for (study, trials) in results.studies() {
        let note = notes.next().flatten().map(|note| format!("Author's note: {note}"));
        let mut section = if study.kind == Kind::Claims {
            let claims = Claims::new(study, trials);
            let section = claims.section();
            remarks.extend(Some(claims.remark(note.as_deref())).filter(|remark| !remark.alarming));
            verdicts.push(claims);
            section
        } else {
            let analysis = Analysis::new(study, trials);
            let slices = analysis.slices();
            let drawn =
                slices.iter().map(|along| along.iter().map(|slice| figures.draw(slice)).collect());
            let drawn: Vec<Vec<_>> = drawn.collect();
            if analyses.len() < OPENING_STUDIES {
                let firsts = slices.iter().zip(&drawn).take(opening_axes);
                let firsts =
                    firsts.filter_map(|(slices, drawn)| Some((slices.first()?, drawn[0].as_ref())));
                cards.add(&Vec::from_iter(firsts), note.as_deref());
            }
            let section = studies::section(&analysis, drawn.into_iter().flatten().flatten());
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
    let failed = verdicts.iter().map(Claims::finding).filter(|claims| claims.alarming);
    remarks.extend(faults.time_lost());
    let mut alarming: Vec<_> = faults.findings().chain(failed).collect();
    let alarms = alarming.iter().map(Finding::to_string).collect();
    if let Some(missing) = results.missing() {
        let text = format!("{missing}. What follows rests on the others.");
        alarming.insert(0, Finding { subject: "Unfinished".into(), text, alarming: true });
    }
    let about = about.map(|text| Finding { subject: "About".into(), text, alarming: false });
    let mut opening = vec![Block::Findings(alarming.into_iter().chain(about).collect())];
    opening.extend(cards.blocks());
    opening.push(Block::Findings(remarks));
    let title = results.plan().title.clone();
    Composed {
        document: Document { title, lead: lead(results), opening, details },
        summary,
        alarms,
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
        let has =
            |sign| table.rows.iter().flat_map(|row| &row[2..]).any(|cell| cell.ends_with(sign));
        let signs = match (has('?'), has('~')) {
            (true, true) => "A ? marks no clear difference, a ~ some inexact results. ",
            (true, false) => "A ? marks no clear difference. ",
            (false, true) => "A ~ marks some inexact results. ",
            (false, false) => "",
        };
        let has_more = !others.is_empty() || lines(most) < lines(usize::MAX);
        let remarks = format!("{signs}{}", if has_more { "The report has more." } else { "" });
        text = format!(
            "{table}Cost: membership queries or examples. Ratio: to the first with a success.\n"
        );
        if !remarks.is_empty() {
            text += &format!("{}\n", remarks.trim_end());
        }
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
