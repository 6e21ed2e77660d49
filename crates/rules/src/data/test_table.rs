//! A labelled table as a model sees it, to test the model on.

use std::path::Path;

use rustc_hash::FxHashSet;
use tables::{Field, Finder, Output, RawTable, ReadOptions, Selection, Unheaded};

use super::dataset::{Dataset, known_labels};
use super::split::weights_of;
use crate::error::{Error, Result, with_file};
use crate::model::Model;
use crate::note::Note;

impl Dataset {
    /// Reads a labelled file to test some models of one label on. There must be at least one.
    pub(crate) fn read_for(
        path: impl AsRef<Path>,
        options: &ReadOptions,
        models: &[&Model],
    ) -> Result<Self> {
        with_file(path.as_ref(), |input| {
            Self::for_models(models, |selection| RawTable::read(input, options, selection))
        })
    }

    /// The same from any source, of which `read` gives the selected columns.
    pub fn for_models(
        models: &[&Model],
        read: impl FnOnce(&Selection) -> Result<RawTable, tables::Error>,
    ) -> Result<Self> {
        Self::weighed_for(models, None, read)
    }

    /// The same, with the weights in the column `weights` if the table has that.
    pub(crate) fn weighed_for(
        models: &[&Model],
        weights: Option<&Field>,
        read: impl FnOnce(&Selection) -> Result<RawTable, tables::Error>,
    ) -> Result<Self> {
        let (label, mut names) = (&models[0].label, FxHashSet::default());
        let label_field = label.field();
        let fields = models
            .iter()
            .flat_map(|model| model.fields())
            .chain(weights)
            .filter(|field| names.insert(&field.name));
        let mut fields: Vec<&Field> = fields.chain([&label_field]).collect();
        let selection = Selection {
            sampled_past: None,
            fields: Some(fields.clone()),
            verbatim: None,
            output: Output::Named(&label.column),
            unheaded: models[0].unheaded_width.map(|width| Unheaded { width, optional: None }),
        };
        let raw = read(&selection)?;
        let is_absent = |field: &&Field| Finder::new(raw.names()).one(&field.name).is_err();
        let absent = weights.filter(is_absent);
        fields.retain(|&field| Some(field) != absent);
        let table = raw.aligned(&fields)?;
        let notes = table
            .notes()
            .iter()
            .filter(|note| !matches!(note, tables::Note::BlankRowsSkipped { .. }));
        let mut notes = Vec::from_iter(notes.cloned().map(Note::Reading));
        let (labels, labelled) =
            known_labels(label, &table.columns()[fields.len() - 1], &mut notes)?;
        let inputs = labelled.map_or(table.clone(), |rows| table.subset(&rows));
        if labels.is_empty() {
            return Err(Error::NoRows);
        }
        notes.extend(absent.map(|field| Note::UnweightedTest { weights: field.name.clone() }));
        let weights =
            weights.and_then(|field| inputs.column(&field.name)).map(weights_of).transpose()?;
        Ok(Self { weights, notes, ..Self::plain(inputs, label.clone(), labels) })
    }

    /// The same rows with the model's columns and classes, however it was read.
    pub(crate) fn aligned(&self, model: &Model) -> Result<Self> {
        let (own, label) = (&self.label.classes, &model.label);
        let place = |name: &String| label.classes.iter().position(|class| class == name);
        let places =
            Vec::from_iter(own.iter().map(|name| place(name).or_else(|| label.class_of(name))));
        let class_of = |&class: &u8| match places[usize::from(class)] {
            Some(place) => Ok(place as u8),
            None => Err(Error::UnknownClass {
                column: self.label.column.clone(),
                class: own[usize::from(class)].clone(),
                classes: label.classes.clone(),
                line: None,
            }),
        };
        let labels = self.labels.iter().map(class_of).collect::<Result<_>>()?;
        let inputs = self.inputs.aligned(model.fields())?;
        Ok(Self { weights: self.weights.clone(), ..Self::plain(inputs, label.clone(), labels) })
    }
}
