//! Reading a file as a model needs it: its columns by name, and as the kinds that it was fitted to.

use std::io::Read;
use std::path::Path;

use boolcore::Bits;

use super::{Input, InputKind, Model};
use crate::error::{Error, Result, counted, quoted};
use crate::label::Classes;
use crate::read::{self, Finder, Keep, Kind, Request, Sheet, Typist};
use crate::{Column, Dataset, ReadOptions, Table, Test, Values};

impl Model {
    /// Reads the model's columns from the file at `path`, or standard input for `-`.
    pub fn read(&self, path: &Path, options: &ReadOptions) -> Result<Table> {
        read::with_file(path, |input| self.read_from(input, options))
    }

    /// Reads the model's columns from a table in any of the formats.
    pub fn read_from(&self, mut input: impl Read + Send, options: &ReadOptions) -> Result<Table> {
        Ok(self.read_columns(&mut input, options, false)?.0)
    }

    /// Reads the model's columns and its label, to test it.
    pub fn read_labelled(&self, path: &Path, options: &ReadOptions) -> Result<Dataset> {
        read::with_file(path, |input| match self.read_columns(input, options, true)? {
            (inputs, Some(labels)) if !labels.is_empty() => Ok(Dataset {
                inputs,
                label: self.label.clone(),
                labels,
                exhaustive: false,
                gap_words: self.gap_words.clone(),
                unheaded_width: self.unheaded_width,
            }),
            _ => Err(Error::new("the table has no rows with a label")),
        })
    }

    fn read_columns(
        &self,
        input: &mut (dyn Read + Send),
        options: &ReadOptions,
        labelled: bool,
    ) -> Result<(Table, Option<Bits>)> {
        let mut options = options.clone();
        options.missing.extend_from_slice(&self.gap_words);
        let keep = |input: &Input| match input.kind {
            InputKind::Number => Keep::Values,
            _ => Keep::Spellings,
        };
        let inputs = self.inputs.iter().map(|input| (&*input.name, keep(input)));
        let request = Request {
            options: &options,
            label: Some(&self.label.column),
            labelled,
            named: inputs
                .chain(labelled.then_some((&*self.label.column, Keep::Spellings)))
                .collect(),
            others: Keep::Nothing,
            unheaded_width: self.unheaded_width,
        };
        let Sheet { header, columns, mut rows, notation, mut notes, blank_line, .. } =
            read::sheet(input, &request)?;

        let finder = Finder::new(&header.names);
        let mut columns = Vec::from_iter(columns.into_iter().map(Some));
        let mut take = |name: &str| {
            let index = finder.one(name).map_err(|error| match header.line {
                Some(line) if options.header.is_none() && self.unheaded_width.is_some() => {
                    Error::at(line, format!("{error}; the model was fitted with --no-header"))
                }
                Some(line) if header.names.len() == 1 || header.unnamed.contains(&true) => {
                    Error::at(
                        line,
                        format!("{error}; use --skip-rows {line} if this row is a title"),
                    )
                }
                _ => error,
            })?;
            columns[index].take().ok_or_else(|| {
                let (name, found) = (quoted(name), quoted(&header.names[index]));
                Error::new(format!(
                    "the model needs {name} and another column, but both match {found}"
                ))
            })
        };
        let (mut labels, mut kept) = (None, None);
        if labelled {
            let classes = Classes::new(&self.label.column, take(&self.label.column)?, &notation)?;
            let (positives, labelled_rows) = classes.rows(&self.label, &mut notes)?;
            (rows, labels, kept) = (positives.len(), Some(positives), labelled_rows);
        } else if let Some(line) = blank_line {
            notes.push(format!("blank rows, the first on line {line}, get no prediction"));
        }
        let column = |input: &Input| {
            let mut cells = take(&input.name)?;
            kept.iter().for_each(|rows| cells.retain(rows));
            if input.kind.case().is_some() {
                cells.spell_out_flags();
            }
            cells.respell(input.synonyms());
            let kind = match input.kind.case() {
                Some(case) => Kind::Text(case),
                None if input.kind == InputKind::Flag => Kind::Flag,
                None => Kind::Number,
            };
            let mut typist = Typist { notation: &notation, notes: &mut notes };
            let values = typist.values(&input.name, cells, kind)?;
            notes.extend(self.surprise(input, &values));
            Ok(Column { name: input.name.clone(), unnamed: false, values })
        };
        let columns = self.inputs.iter().map(column).collect::<Result<_>>()?;
        Ok((Table::new(columns, rows, notes), labels))
    }

    /// Says which cells the rule has no condition for: new categories, and gaps among 0 and 1.
    fn surprise(&self, input: &Input, values: &Values) -> Option<String> {
        let name = quoted(&input.name);
        match values {
            Values::Categories(categories) if !input.seen.is_empty() => {
                let seen =
                    Vec::from_iter(input.seen.iter().map(|level| categories.case.key(level)));
                let is_new =
                    |level: &str| !level.is_empty() && !seen.contains(&categories.case.key(level));
                let counts = categories.codes.counts(categories.level_count());
                let new = categories.levels.iter().zip(counts).filter(|level| is_new(level.0));
                let example = quoted(new.clone().next()?.0);
                let rows = counted(new.map(|level| level.1).sum(), "row");
                Some(format!(
                    "column {name} has a value that the model has not seen, such as {example}, in \
                     {rows}; it matches none of the model's categories"
                ))
            }
            Values::Numbers(numbers) if input.kind == InputKind::Flag => {
                let mut tests = self.conditions.iter().filter(|asked| asked.column == input.name);
                let rows = counted(numbers.select(f64::is_nan).count_ones(), "row");
                let note = format!("column {name} has a gap in {rows}, which counts as not 1");
                tests.all(|asked| asked.test == Test::Flag).then_some(note)
            }
            _ => None,
        }
    }
}
