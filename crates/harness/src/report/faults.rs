//! The trials that went wrong, each kind with a row to replay.

use std::collections::BTreeMap;

use oracles::Status;

use super::document::{Finding, Table};
use super::format::{count, counted};
use crate::record::Ending;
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
    first_row: u64,
    first_note: &'a str,
}

pub(super) struct Faults<'a>(BTreeMap<(Fault, &'a str, String), Cases<'a>>);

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
                    Cases { trials: 0, first_row: start + at as u64, first_note }
                };
                faults
                    .entry((fault, study.name.as_str(), cell.label()))
                    .or_insert_with(first)
                    .trials += 1;
            }
            start += u64::from(cell.trials);
        }
        Self(faults)
    }

    /// What no sound learner or claim does.
    pub(super) fn findings(&self) -> impl Iterator<Item = Finding> {
        let grave = self.0.iter().filter(|((fault, ..), _)| *fault <= Fault::Panic);
        grave.map(|((fault, study, learner), cases)| Finding {
            subject: study.to_string(),
            text: format!(
                "{learner} {} in {}, first in row {}.",
                fault.words(),
                counted(cases.trials, "trial"),
                cases.first_row
            ),
            alarming: true,
            ..Finding::default()
        })
    }

    pub(super) fn table(&self) -> Option<Table> {
        let mut caption = String::new();
        if self.0.keys().any(|(fault, ..)| *fault == Fault::Incomplete) {
            caption += "Incomplete means that the learner did not vouch for a formula, right or \
                        wrong: a budget may have ended, or nothing passed its own test. ";
        }
        caption +=
            "To see a trial's queries and decisions, run the experiment with --replay and its row.";
        let mut table =
            Table::new(caption, ["study", "learner or claim", "ending"], ["trials", "first row"]);
        table.columns.push(("its message".into(), false));
        for ((fault, study, learner), cases) in &self.0 {
            let (trials, row) = (count(cases.trials), cases.first_row.to_string());
            let cells = [study, learner.as_str(), fault.words(), &trials, &row, cases.first_note];
            table.rows.push(cells.map(String::from).into());
        }
        let prose = self.0.values().any(|cases| !cases.first_note.is_empty());
        (!self.0.is_empty()).then(|| Table { prose, ..table.compact() })
    }
}
