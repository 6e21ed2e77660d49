//! Reading a file as a model needs it, and saying how it differs from the training table.

use std::io::Read;
use std::path::Path;

use rustc_hash::FxHashSet;
use tables::{
    Column, Field, Output, RawTable, ReadOptions, Selection, Table, Texts, Unheaded, Values,
};

use super::input::Input;
use super::parts::Model;
use super::profile::Drift;
use crate::error::{Result, with_file};
use crate::note::Note;

impl Model {
    /// Reads the model's columns from the file at `path`, or standard input for `-`. If `id` names a
    /// column, its cells come too, as they are written.
    pub fn read(
        &self,
        path: impl AsRef<Path>,
        options: &ReadOptions,
        id: Option<&str>,
    ) -> Result<(Table, Option<Texts>)> {
        with_file(path.as_ref(), |input| self.read_from(input, options, id))
    }

    /// As [`read`](Self::read), from a table in any of the formats.
    pub fn read_from(
        &self,
        mut input: impl Read + Send,
        options: &ReadOptions,
        id: Option<&str>,
    ) -> Result<(Table, Option<Texts>)> {
        let fields = self.fields();
        let selection = Selection {
            sampled_past: None,
            fields: Some(fields.clone()),
            verbatim: id,
            output: Output::None,
            unheaded: self
                .unheaded_width
                .map(|width| Unheaded { width, optional: Some(&self.label.column) }),
        };
        let raw = RawTable::read(&mut input, options, &selection)?;
        let ids = id.map(|name| raw.texts(raw.find(name)?)).transpose()?;
        Ok((raw.aligned(&fields)?, ids))
    }

    /// How each of its columns is read.
    pub fn fields(&self) -> Vec<&Field> {
        self.inputs.iter().map(|input| &input.field).collect()
    }

    /// What a user should be told about a table that is predicted: how it was read, and its
    /// [surprises](Self::surprises).
    pub fn notes_on(&self, table: &Table) -> Result<Vec<Note>> {
        let reading = table.notes().iter().cloned().map(Note::Reading);
        Ok(reading.chain(self.surprises(table)?).collect())
    }

    /// The cells of a table that training did not prepare the rule for: new categories, and missing
    /// values in a column that had none.
    pub fn surprises(&self, table: &Table) -> Result<Vec<Note>> {
        let table = table.aligned(self.fields())?;
        let of_input = |(input, column): (&Input, &Column)| {
            let rows = column.values().missing().count_ones();
            let is_new =
                rows > 0 && input.profile.as_ref().is_some_and(|profile| !profile.has_missing);
            is_new
                .then(|| Note::NewlyMissing { column: input.name().into(), rows })
                .into_iter()
                .chain(self.new_category(input, column))
        };
        Ok(self.inputs.iter().zip(table.columns()).flat_map(of_input).collect())
    }

    fn new_category(&self, input: &Input, column: &Column) -> Option<Note> {
        let (Values::Categories(categories), false) = (column.values(), input.seen.is_empty())
        else {
            return None;
        };
        let conditions = self.conditions_on(input.name());
        let known = FxHashSet::from_iter(input.known_spellings(&Vec::from_iter(
            conditions.flat_map(|condition| condition.test.levels()),
        )));
        let (case, counts) = (input.case()?, categories.codes().counts(categories.level_count()));
        let levels = counts
            .into_iter()
            .enumerate()
            .filter_map(|(code, rows)| Some((categories.level(code)?, rows)));
        let new = Vec::from_iter(
            levels.filter(|&(level, rows)| rows > 0 && !known.contains(&*case.key(level))),
        );
        Some(Note::NewCategory {
            column: input.name().into(),
            example: new.first()?.0.into(),
            rows: new.iter().map(|level| level.1).sum(),
        })
    }

    /// The model's columns whose values are spread otherwise than in training, the worst first.
    pub fn drift(&self, table: &Table) -> Result<Vec<Drift>> {
        let table = table.aligned(self.fields())?;
        let of_input = |(input, column): (&Input, &Column)| {
            let profile = input.profile.as_ref()?;
            let as_known = |level: &str| {
                let is_same = |known: &&String| input.stands_for(level, known);
                profile.levels().iter().find(is_same).cloned().unwrap_or_default()
            };
            profile.drift(column, as_known)
        };
        let mut drifts =
            Vec::from_iter(self.inputs.iter().zip(table.columns()).filter_map(of_input));
        drifts.sort_by(|left, right| right.index.total_cmp(&left.index));
        Ok(drifts)
    }
}
