//! A table with a label: what a rule is fitted to or tested on.

use std::io::Read;
use std::path::Path;

use boolcore::Bits;
use boolcore::kernels::count_and;
use rustc_hash::FxHashSet;
use tables::{Column, Field, Finder, Output, RawTable, ReadOptions, Selection, Table, Values};

use super::identifiers::{Identifier, identifier};
use super::roles::{Roles, label_place};
use super::split::{Split, groups_of, times_of, weights_of};
use crate::error::{Error, Result, with_file};
use crate::label::Label;
use crate::note::Note;

/// A rule is short, so more rows than fit in this much memory would not change it.
const MOST_BYTES: u64 = 768 << 20;

/// Rows, each with a class and perhaps a weight.
#[derive(Clone, Debug)]
pub struct Dataset {
    pub(crate) inputs: Table,
    pub(crate) label: Label,
    pub(crate) labels: Vec<u8>,
    pub(crate) weights: Option<Vec<f64>>,
    /// The column that they came from.
    pub(crate) weights_field: Option<Field>,
    pub(crate) split: Split,
    /// Whether the file says that the rows left out do not matter.
    pub(crate) is_specification: bool,
    pub(crate) unheaded_width: Option<usize>,
    pub(crate) left_out: Vec<String>,
    pub(crate) notes: Vec<Note>,
}

impl Dataset {
    /// Reads the file at `path`, or standard input for `-`.
    pub fn read(path: impl AsRef<Path>, options: &ReadOptions, roles: &Roles) -> Result<Self> {
        with_file(path.as_ref(), |input| Self::from_reader(input, options, roles))
    }

    /// Reads a table from text, with the default options and roles.
    pub fn from_text(text: &str) -> Result<Self> {
        Self::from_reader(text.as_bytes(), &ReadOptions::default(), &Roles::default())
    }

    /// Reads a table in any of the formats.
    pub fn from_reader(
        mut input: impl Read + Send,
        options: &ReadOptions,
        roles: &Roles,
    ) -> Result<Self> {
        let output = roles.label.as_deref().map_or(Output::Last, Output::Named);
        let selection =
            Selection { output, sampled_past: Some(MOST_BYTES), ..Selection::default() };
        Self::from_raw(RawTable::read(&mut input, options, &selection)?, options, roles)
    }

    /// The dataset in some cells that were read with these options.
    pub fn from_raw(mut raw: RawTable, options: &ReadOptions, roles: &Roles) -> Result<Self> {
        let names = Vec::from_iter(raw.names().map(str::to_owned));
        let label_at = match label_place(&names, roles, |place| raw.is_hidden(place)) {
            _ if raw.rows() == 0 => return Err(Error::NoRows),
            _ if names.len() == 1 && options.ignore.is_empty() => {
                return Err(Error::OneColumn(names[0].clone()));
            }
            place => place?,
        };
        let column = raw.take_categories(label_at)?;
        let label = Label::of(&column, roles.positive.as_deref())?;
        let mut notes = label_notes(&column, &label);
        // Rows without a label go before the kinds are decided, as they are often footnotes.
        let (labels, labelled) = known_labels(&label, &column, &mut notes)?;
        labelled.iter().for_each(|rows| raw.retain(rows));
        if !roles.only.is_empty() {
            raw.select(
                roles
                    .only
                    .iter()
                    .chain(&roles.keep)
                    .map(String::as_str)
                    .chain(roles.others().map(|other| other.0))
                    .filter(|name| *name != label.column),
            )?;
        }
        let (is_specification, unheaded_width) = (raw.is_exhaustive(), raw.unheaded_width());
        let table = raw.inferred()?;
        // A column that is named as text is meant as an input.
        let as_text =
            options.text.iter().filter(|name| table.find(name).is_ok() && roles.only.is_empty());
        let is_input =
            |name: &&String| roles.others().all(|other| !other.0.eq_ignore_ascii_case(name));
        let roles = &Roles {
            keep: roles.keep.iter().chain(as_text.filter(is_input)).cloned().collect(),
            ..roles.clone()
        };
        notes.splice(..0, table.notes().iter().cloned().map(Note::Reading));
        Ok(Self {
            is_specification,
            unheaded_width,
            ..Self::assembled(&table, label, labels, roles, notes)?
        })
    }

    /// The rows of a table in memory, with its columns in these roles.
    pub fn new(table: &Table, roles: &Roles) -> Result<Self> {
        let names = Vec::from_iter(table.columns().iter().map(|column| column.name().to_owned()));
        let mut columns = table.columns().to_vec();
        let column = columns.remove(label_place(&names, roles, |_| false)?).to_categories();
        if table.rows() == 0 {
            return Err(Error::NoRows);
        }
        let label = Label::of(&column, roles.positive.as_deref())?;
        let mut notes = label_notes(&column, &label);
        let (labels, labelled) = known_labels(&label, &column, &mut notes)?;
        let rest = Table::with_rows(columns, table.rows())?;
        Self::assembled(
            &labelled.map_or(rest.clone(), |rows| rest.subset(&rows)),
            label,
            labels,
            roles,
            notes,
        )
    }

    /// Gives the columns beside the label their roles.
    fn assembled(
        table: &Table,
        label: Label,
        labels: Vec<u8>,
        roles: &Roles,
        mut notes: Vec<Note>,
    ) -> Result<Self> {
        let (columns, names) = (table.columns(), table.columns().iter().map(Column::name));
        let finder = std::cell::LazyCell::new(|| Finder::new(names));
        let named = |names: &[String]| -> Result<FxHashSet<usize>> {
            let names = names.iter().filter(|name| **name != label.column);
            Ok(names
                .map(|name| finder.each_of(name))
                .collect::<Result<Vec<_>, _>>()?
                .into_iter()
                .flatten()
                .collect())
        };
        let (only, kept) = (named(&roles.only)?, named(&roles.keep)?);
        let column_of = |name: &Option<String>| {
            name.as_deref().map(|name| finder.one(name).map(|place| &columns[place])).transpose()
        };
        let weights = column_of(&roles.weights)?.map(weights_of).transpose()?;
        let weights_field = column_of(&roles.weights)?.map(|column| column.field().clone());
        let mut split = match (column_of(&roles.groups)?, column_of(&roles.time)?) {
            (_, Some(time)) => times_of(time)?,
            (groups, None) => groups.map_or(Split::Random, groups_of),
        };
        let others =
            roles.others().map(|other| finder.one(other.0)).collect::<Result<Vec<_>, _>>()?;
        let (mut inputs, mut left_out) = (Vec::new(), Vec::new());
        for (place, column) in columns.iter().enumerate() {
            let name = || column.name().to_owned();
            if only.contains(&place) || kept.contains(&place) {
                inputs.push(column.clone());
            } else if others.contains(&place) || !roles.only.is_empty() {
                continue;
            } else if column.is_hidden() && !roles.keeps_all {
                notes.push(Note::HiddenColumn { column: name() });
            } else if let Some(kind) =
                (!roles.keeps_all).then(|| identifier(table, place, &labels)).flatten()
            {
                notes.push(Note::Identifier { column: name() });
                left_out.push(name());
                if kind == Identifier::OfSubjects && matches!(split, Split::Random) {
                    split = groups_of(column);
                }
            } else {
                inputs.push(column.clone());
            }
        }
        if inputs.is_empty() && left_out.is_empty() {
            return Err(Error::NoInputs);
        }
        if let (Split::Groups { column, .. }, None) = (&split, &roles.groups) {
            notes.push(Note::GroupedByIdentifier { column: column.clone() });
        }
        let inputs = Table::with_rows(inputs, table.rows())?;
        Ok(Self {
            weights,
            weights_field,
            split,
            left_out,
            notes,
            ..Self::plain(inputs, label, labels)
        })
    }

    pub(super) fn plain(inputs: Table, label: Label, labels: Vec<u8>) -> Self {
        let (left_out, notes) = (Vec::new(), Vec::new());
        Self {
            inputs,
            label,
            labels,
            weights: None,
            weights_field: None,
            split: Split::Random,
            is_specification: false,
            unheaded_width: None,
            left_out,
            notes,
        }
    }

    /// These rows, in this order, to be dealt into random folds.
    pub fn subset(&self, rows: &[usize]) -> Self {
        let weights =
            self.weights.as_ref().map(|weights| rows.iter().map(|&row| weights[row]).collect());
        let labels = rows.iter().map(|&row| self.labels[row]).collect();
        Self { weights, ..Self::plain(self.inputs.subset(rows), self.label.clone(), labels) }
    }

    /// The columns that a rule may use.
    pub fn inputs(&self) -> &Table {
        &self.inputs
    }

    /// The label's name and classes.
    pub fn label(&self) -> &Label {
        &self.label
    }

    /// Each row's class, by its place among those of the label.
    pub fn labels(&self) -> &[u8] {
        &self.labels
    }

    /// The rows of each class.
    pub(crate) fn class_rows(&self) -> Vec<Bits> {
        let of_class =
            |class: usize| Bits::passing(&self.labels, |label| usize::from(label) == class);
        (0..self.label.classes.len()).map(of_class).collect()
    }

    /// The number of rows of each class.
    pub(crate) fn class_sizes(&self) -> Vec<usize> {
        let mut sizes = vec![0; self.label.classes.len()];
        self.labels.iter().for_each(|&label| sizes[usize::from(label)] += 1);
        sizes
    }

    /// For each of these sets of rows, its number of rows of each class.
    pub(crate) fn supports(&self, sets: impl IntoIterator<Item = Bits>) -> Vec<Vec<usize>> {
        let classes = self.class_rows();
        let support =
            |set: Bits| classes.iter().map(|rows| count_and(rows.words(), set.words())).collect();
        sets.into_iter().map(support).collect()
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.labels.len()
    }

    /// What a user should be told about how it was read.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }
}

fn label_notes(column: &Column, label: &Label) -> Vec<Note> {
    let Values::Categories(categories) = column.values() else { return Vec::new() };
    let counts = categories.codes().counts(categories.level_count());
    if counts.iter().filter(|&&rows| rows > 0).count() == 1 {
        return vec![Note::OneClass { label: label.column.clone() }];
    }
    let lone = (0..counts.len()).filter(|&code| counts[code] == 1 && label.classes.len() > 2);
    let mut lone = lone.filter_map(|code| {
        Some(Note::LoneClass { class: categories.level(code)?.into(), line: categories.line(code) })
    });
    Vec::from_iter(lone.next().filter(|_| lone.next().is_none()))
}

/// The classes of the rows that have one, and those rows unless they are all.
pub(super) fn known_labels(
    label: &Label,
    column: &Column,
    notes: &mut Vec<Note>,
) -> Result<(Vec<u8>, Option<Vec<usize>>)> {
    let classes = label.classes_of(column)?;
    let labels = Vec::from_iter(classes.iter().copied().flatten());
    if labels.len() == classes.len() {
        return Ok((labels, None));
    }
    notes.push(Note::UnlabelledRows {
        label: label.column.clone(),
        rows: classes.len() - labels.len(),
    });
    Ok((labels, Some((0..classes.len()).filter(|&row| classes[row].is_some()).collect())))
}
