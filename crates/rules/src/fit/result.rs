//! A fitted model, and how well it does.

use std::path::Path;

use oracles::{Status, StopReason};
use tables::{Field, RawTable, ReadOptions, Selection};

use crate::data::Dataset;
use crate::error::{Result, with_file};
use crate::judge::{self, Metrics, Tally};
use crate::model::Model;
use crate::note::Note;
use crate::settings::Settings;

/// A model, and how well it does.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fit {
    /// The model, which is fitted to all rows.
    pub model: Model,
    /// `Fitted`, or `Incomplete` if the search was stopped or LEARN met no bound.
    pub status: Status,
    /// Why the work ended. It may have been stopped after the search, in the folds.
    pub stop: StopReason,
    /// How the model does on its own rows.
    pub train: Judgement,
    /// How the method does on other rows.
    pub unseen: Unseen,
    /// If it was asked for, the best rule of each size.
    pub frontier: Option<Vec<Size>>,
    /// What a user should be told, beside the notes of the dataset.
    pub notes: Vec<Note>,
    /// The columns that were left out as identifiers.
    pub left_out: Vec<String>,
    /// What was asked for.
    pub settings: Settings,
    /// The seconds of the search on all rows, without the folds.
    pub fit_seconds: f64,
    /// The column of weights, which a test table may have too.
    pub(super) weights: Option<Field>,
    /// Whether the threshold changed the class of an outcome.
    pub(super) is_overruled: bool,
}

/// A tally and its figures.
#[derive(Clone, Debug)]
pub struct Judgement {
    /// The predictions beside the labels.
    pub tally: Tally,
    /// Their figures.
    pub metrics: Metrics,
}

impl Judgement {
    /// The figures of a tally, beside those of always giving the class `constant`, or its commonest.
    pub fn new(tally: Tally, constant: Option<usize>) -> Self {
        Self { metrics: tally.metrics(constant), tally }
    }
}

/// How a method does on rows that it was not fitted to.
#[derive(Clone, Debug)]
pub enum Unseen {
    /// On another table.
    Test(Judgement),
    /// Pooled over the folds of a cross-validation.
    Folds {
        /// The result.
        judgement: Judgement,
        /// The number of folds.
        folds: usize,
        /// The column that they go by, unless they are random.
        by: Option<String>,
    },
    /// The table lists every combination, so there are no other rows.
    NoSuchRows,
    /// It was not estimated.
    Unknown,
}

impl Unseen {
    /// The result, if there is one.
    pub fn judgement(&self) -> Option<&Judgement> {
        match self {
            Self::Test(judgement) | Self::Folds { judgement, .. } => Some(judgement),
            Self::NoSuchRows | Self::Unknown => None,
        }
    }
}

/// One point of the frontier of error against size.
#[derive(Clone, Debug)]
pub struct Size {
    /// The best rule of this size.
    pub model: Model,
    /// How it does on its own rows.
    pub train: Metrics,
    /// How it, or a fold's rule that is no larger, does on other rows.
    pub unseen: Option<Metrics>,
}

impl Fit {
    /// Notes on what may be wrong with the rule, such as a column that gives the label away. `data`
    /// is what it was fitted to.
    pub fn advice(&self, data: &Dataset) -> Vec<Note> {
        judge::advice(&self.model, &self.train.metrics, data)
    }

    /// Judges the model, and any frontier, on a labelled file in place of folds. What should be
    /// said about that file joins the notes.
    pub fn test_on(&mut self, path: impl AsRef<Path>, options: &ReadOptions) -> Result<()> {
        with_file(path.as_ref(), |input| {
            self.test_from(|selection| RawTable::read(input, options, selection))
        })
    }

    /// The model, and then those of any frontier.
    fn models(&self) -> Vec<&Model> {
        let sizes = self.frontier.iter().flatten().map(|size| &size.model);
        [&self.model].into_iter().chain(sizes).collect()
    }

    /// As [`test_on`](Self::test_on), from any source, of which `read` gives the selected columns.
    pub fn test_from(
        &mut self,
        read: impl FnOnce(&Selection) -> Result<RawTable, tables::Error>,
    ) -> Result<()> {
        let test = &Dataset::weighed_for(&self.models(), self.weights.as_ref(), read)?;
        let constant = Some(self.train.metrics.commonest());
        for size in self.frontier.iter_mut().flatten() {
            size.unseen = Some(size.model.tally(test)?.metrics(constant));
        }
        self.unseen = Unseen::Test(Judgement::new(self.model.tally(test)?, constant));
        self.notes.extend(test.notes.iter().cloned().chain(self.model.surprises(&test.inputs)?));
        Ok(())
    }
}
