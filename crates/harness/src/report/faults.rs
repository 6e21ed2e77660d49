//! The trials that went wrong, each kind with a row to replay.

use std::collections::BTreeMap;

use oracles::Status;

use super::document::{Block, Finding, Section, Table};
use super::format::{count, counted, seconds};
use crate::record::{Ending, Measure};
use crate::results::Results;

/// In the order of their gravity.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    Wrong,
    Panic,
    Error,
    Incomplete,
    /// A certificate allows this in a share δ of the trials.
    Unlucky,
    Other,
}

impl Fault {
    fn of(ending: Ending, succeeded: bool) -> Option<Self> {
        Some(match ending {
            Ending::Measured | Ending::Inapplicable => return None,
            Ending::Panic => Self::Panic,
            Ending::Error => Self::Error,
            Ending::Returned(Status::Incomplete) => Self::Incomplete,
            Ending::Returned(_) if succeeded => return None,
            Ending::Returned(Status::Exact) => Self::Wrong,
            Ending::Returned(Status::Certified) => Self::Unlucky,
            Ending::Returned(_) => Self::Other,
        })
    }

    fn words(self) -> &'static str {
        match self {
            Self::Wrong => "called a wrong formula exact",
            Self::Panic => "panicked",
            Self::Error => "stopped with an error",
            Self::Incomplete => "ended incomplete",
            Self::Unlucky => "certified a formula that missed ε",
            Self::Other => "returned a wrong formula",
        }
    }
}

/// The trials of one learner in one study with one fault.
struct Cases<'a> {
    trials: usize,
    seconds: f64,
    first_row: u64,
    first_note: &'a str,
}

pub(super) struct Faults<'a> {
    cases: BTreeMap<(Fault, &'a str, String), Cases<'a>>,
    /// The time of all trials, sound or not.
    seconds: f64,
}

impl<'a> Faults<'a> {
    pub(super) fn new(results: &'a Results) -> Self {
        let (mut faults, mut start) = (BTreeMap::new(), 0);
        for ((study, cell), trials) in results.plan().cells().zip(&results.cells) {
            for (at, ending) in trials.endings.iter().enumerate() {
                let Some(fault) = ending.and_then(|ending| Fault::of(ending, trials.succeeded(at)))
                else {
                    continue;
                };
                let first = || {
                    let first_note = trials.notes.get(&(at as u32)).map_or("", String::as_str);
                    Cases { trials: 0, seconds: 0.0, first_row: start + at as u64, first_note }
                };
                let cases =
                    faults.entry((fault, study.name.as_str(), cell.label())).or_insert_with(first);
                cases.trials += 1;
                cases.seconds += trials.get(Measure::Seconds, at).unwrap_or(0.0);
            }
            start += u64::from(cell.trials);
        }
        Self { cases: faults, seconds: results.seconds() }
    }

    /// What no sound learner or claim does.
    pub(super) fn findings(&self) -> impl Iterator<Item = Finding> {
        let grave = self.cases.iter().filter(|((fault, ..), _)| *fault <= Fault::Panic);
        grave.map(|((fault, study, learner), cases)| Finding {
            subject: study.to_string(),
            text: format!(
                "{learner} {} in {}, first in row {}.",
                fault.words(),
                counted(cases.trials, "trial"),
                cases.first_row
            ),
            alarming: true,
        })
    }

    /// A remark if the trials that fell short took most of the time, which no plot of costs shows.
    pub(super) fn time_lost(&self) -> Option<Finding> {
        let lost: f64 = self.cases.values().map(|cases| cases.seconds).sum();
        let text =
            format!("{} took {} of the {}.", self.tally(), seconds(lost), seconds(self.seconds));
        (lost > self.seconds / 2.0).then(|| Finding {
            subject: "Time".into(),
            text,
            alarming: false,
        })
    }

    fn tally(&self) -> String {
        counted(self.cases.values().map(|cases| cases.trials).sum(), "trial") + " that fell short"
    }

    pub(super) fn section(&self) -> Option<Section> {
        let mut caption = String::new();
        if self.cases.keys().any(|(fault, ..)| *fault == Fault::Incomplete) {
            caption += "Incomplete means that the learner did not vouch for a formula, right or \
                        wrong: a budget may have ended, or nothing passed its own test. ";
        }
        caption +=
            "To see a trial's queries and decisions, run the experiment with --replay and its row.";
        let mut table = Table::new(
            caption,
            ["study", "learner or claim", "ending"],
            ["trials", "time", "first row"],
        );
        table.columns.push(("its message".into(), false));
        for ((fault, study, learner), cases) in &self.cases {
            let (trials, row) = (count(cases.trials), cases.first_row.to_string());
            let cells = [
                study,
                learner.as_str(),
                fault.words(),
                &trials,
                &seconds(cases.seconds),
                &row,
                cases.first_note,
            ];
            table.rows.push(cells.map(String::from).into());
        }
        let prose = self.cases.values().any(|cases| !cases.first_note.is_empty());
        let blocks = [Block::Table(Table { prose, ..table.compact() })];
        (!self.cases.is_empty()).then(|| Section::new("Failures", self.tally() + ".", blocks))
    }
}
