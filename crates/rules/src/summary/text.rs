//! A fit or a review, for people.

use std::fmt::{self, Display};

use oracles::{Status, StopReason};
use tables::wording::counted;

use super::grids::{Figures, confusion_table, frontier_table};
use crate::fit::{Fit, Unseen};
use crate::judge::Metrics;
use crate::layout::{Grid, escaped};
use crate::model::{Card, Model};
use crate::review::Review;

impl Model {
    pub(crate) fn size_words(&self) -> String {
        format!("{}, {}", counted(self.terms.len(), "term"), counted(self.literals(), "literal"))
    }
}

impl Fit {
    /// The model's card, with the reason if it is a constant.
    pub(crate) fn card(&self) -> Card {
        let mut card = self.model.card();
        if self.model.terms.is_empty() {
            card.headline += match self.status {
                _ if self.train.metrics.error == 0.0 => " (every row has the same label)",
                Status::Incomplete => " (no structure found so far)",
                _ if self.settings.max_terms.or(self.settings.max_literals).is_some() => {
                    " (no structure found within the limit on size)"
                }
                _ => {
                    " (no structure found: no rule that was tried beats a constant by more than chance would)"
                }
            };
        }
        card
    }

    /// What the status means.
    pub fn status_words(&self) -> &'static str {
        match (self.status, self.stop) {
            (Status::Incomplete, StopReason::Deadline) => {
                "the time limit ended the search, and this is the best rule so far"
            }
            (Status::Incomplete, StopReason::Cancelled) => {
                "the search was interrupted, and this is the best rule so far"
            }
            (Status::Incomplete, _) => "no rule met the error bound, and this is the best so far",
            _ => "the best rule found for this table",
        }
    }

    /// The rows whose confusion matrix is shown: unseen ones, if there are any.
    pub(crate) fn shown_rows(&self) -> (&'static str, &crate::fit::Judgement) {
        match &self.unseen {
            Unseen::Test(test) => ("Test rows", test),
            Unseen::Folds { judgement, .. } => ("Unseen rows", judgement),
            Unseen::NoSuchRows | Unseen::Unknown => ("Fitted rows", &self.train),
        }
    }
}

impl Display for Fit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (title, shown) = self.shown_rows();
        write!(
            f,
            "{}\n{}\n{}",
            self.card(),
            confusion_table(title, &self.model, &shown.metrics),
            Figures::of_fit(self).grid
        )?;
        match self.unseen {
            Unseen::NoSuchRows => writeln!(
                f,
                "  The table lists every combination that matters, so no row is unseen."
            )?,
            Unseen::Unknown => writeln!(f, "  The error on unseen rows was not estimated.")?,
            _ => {}
        }
        if let Some(sizes) = &self.frontier {
            write!(f, "\n{}", frontier_table(sizes, &self.model))?;
        }
        writeln!(f, "\n{}: {} ({})", self.status, self.status_words(), self.model.size_words())
    }
}

impl Review {
    pub(crate) fn figures(&self, test: &Metrics) -> Grid {
        Figures::new(&self.model, test.commonest()).with("test rows", test, true).grid
    }

    /// A line for each column that has drifted, or one that says that none has.
    pub(crate) fn drift_lines(&self) -> Vec<String> {
        match &self.drift[..] {
            [] if self.model.inputs.iter().any(|input| input.profile.is_none()) => {
                vec!["The model does not record its training rows, so drift cannot be told.".into()]
            }
            [] => vec!["No column of the rule has drifted.".into()],
            drifts => drifts
                .iter()
                .map(|drift| format!("{} has drifted: {}.", escaped(&drift.column), drift.change))
                .collect(),
        }
    }
}

impl Display for Review {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.model.fmt(f)?;
        let Some(test) = self.test.as_ref().map(|test| &test.metrics) else { return Ok(()) };
        writeln!(
            f,
            "\n{}\n{}",
            confusion_table("Test rows", &self.model, test),
            self.figures(test)
        )?;
        self.drift_lines().iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}
