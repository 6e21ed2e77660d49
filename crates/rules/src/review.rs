//! A saved model, and how it does on a later table.

use std::path::Path;

use tables::ReadOptions;

use crate::data::Dataset;
use crate::error::Result;
use crate::fit::Judgement;
use crate::judge::Tally;
use crate::model::{Drift, Model};
use crate::note::Note;

/// A model, and how it does on a labelled table if there is one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Review {
    /// The model.
    pub model: Model,
    /// How it does on the table.
    pub test: Option<Judgement>,
    /// For each term, the table's rows of each class on which it holds.
    pub support: Vec<Vec<usize>>,
    /// Its columns whose values are spread otherwise than in training.
    pub drift: Vec<Drift>,
    /// What a user should be told about the table.
    pub notes: Vec<Note>,
}

impl Review {
    /// A review of the model alone.
    pub fn of(model: Model) -> Self {
        Self { model, test: None, support: Vec::new(), drift: Vec::new(), notes: Vec::new() }
    }

    /// Judges the model on a labelled file.
    pub fn on(model: Model, path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let data = Dataset::read_for(path, options, &[&model])?;
        Self::with(model, &data)
    }

    /// Judges the model on a dataset.
    pub fn with(model: Model, data: &Dataset) -> Result<Self> {
        let notes = [data.notes.clone(), model.surprises(&data.inputs)?].concat();
        let aligned = data.aligned(&model)?;
        let support = aligned.supports(model.covers(&aligned.inputs));
        let tally = Tally::new(&model.predict_aligned(&aligned.inputs), &aligned, None);
        Ok(Self {
            support,
            test: Some(Judgement::new(tally, None)),
            drift: model.drift(&data.inputs)?,
            notes,
            model,
        })
    }
}
