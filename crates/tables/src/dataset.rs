//! A table with a label: what a rule is fitted to or tested on.

use std::io::Read;
use std::path::Path;

use boolcore::Bits;

use crate::error::{Error, Result, quoted};
use crate::label::Classes;
use crate::read::{self, Finder, Keep, Kind, Request, Sheet, Typist, named_twice};
use crate::table::{self, Case, TextSet};
use crate::{Column, Label, LabelOptions, ReadOptions, Table};

/// Rows, each with one of two classes.
#[derive(Clone, Debug)]
pub struct Dataset {
    /// Every column but the label.
    pub inputs: Table,
    /// The label's name and classes.
    pub label: Label,
    /// The rows of the positive class.
    pub labels: Bits,
    /// Whether the rows list every combination of the inputs, or all that a PLA cares about.
    pub exhaustive: bool,
    /// The user's own words for a gap.
    pub(crate) gap_words: Vec<String>,
    /// The number of columns in the file, if it has no header.
    pub(crate) unheaded_width: Option<usize>,
}

impl Dataset {
    /// Reads the file at `path`, or standard input for `-`.
    pub fn read(path: &Path, options: &ReadOptions, label: &LabelOptions) -> Result<Self> {
        read::with_file(path, |input| Self::from_reader(input, options, label))
    }

    /// Reads a table from text, with the default options.
    pub fn from_text(text: &str) -> Result<Self> {
        Self::from_reader(text.as_bytes(), &ReadOptions::default(), &LabelOptions::default())
    }

    /// Reads a table in any of the formats.
    pub fn from_reader(
        mut input: impl Read + Send,
        options: &ReadOptions,
        label: &LabelOptions,
    ) -> Result<Self> {
        let request = Request {
            options,
            label: label.column.as_deref(),
            labelled: true,
            named: options.text.iter().map(|name| (&**name, Keep::Spellings)).collect(),
            others: Keep::Values,
            unheaded_width: None,
        };
        let sheet = read::sheet(&mut input, &request)?;
        if sheet.rows == 0 {
            return Err(Error::new("the table has no rows of data"));
        }
        if options.header.is_none() {
            sheet.check_header()?;
        }
        Self::from_sheet(sheet, options, label)
    }

    fn from_sheet(mut sheet: Sheet, options: &ReadOptions, choice: &LabelOptions) -> Result<Self> {
        let (label_at, used) = choose_columns(&mut sheet, options, choice)?;
        let Sheet { header, columns, kinds, notation, mut notes, .. } = sheet;
        let unheaded = options.header == Some(false) && header.line.is_some();
        let mut columns = Vec::from_iter(columns.into_iter().map(Some));
        let mut take = |index: usize| columns[index].take().expect("each column is taken once");

        let classes = Classes::new(&header.names[label_at], take(label_at), &notation)?;
        let label = classes.choose(choice.positive.as_deref())?;
        let (labels, labelled) = classes.rows(&label, &mut notes)?;

        if choice.column.is_none() && header.line.is_some() && classes.is_single() {
            let name = quoted(&label.column);
            notes.push(format!(
                "the label {name} is the same in every row; --label picks another column"
            ));
        }

        let mut typist = Typist { notation: &notation, notes: &mut notes };
        let column = |index: usize| {
            let (name, mut cells) = (header.names[index].clone(), take(index));
            labelled.iter().for_each(|rows| cells.retain(rows));
            let values = typist.values(&name, cells, kinds[index])?;
            Ok(Column { name, unnamed: header.unnamed[index] && !unheaded, values })
        };
        let columns = used.into_iter().map(column).collect::<Result<_>>()?;
        let inputs = Table::new(columns, labels.len(), notes);
        Ok(Self {
            exhaustive: sheet.exhaustive || inputs.lists_every_combination(),
            inputs,
            label,
            labels,
            gap_words: notation.gap_words().to_vec(),
            unheaded_width: unheaded.then_some(header.names.len()),
        })
    }

    /// These rows, in this order.
    pub fn subset(&self, rows: &[usize]) -> Self {
        Self {
            inputs: self.inputs.subset(rows),
            label: self.label.clone(),
            labels: table::subset(&self.labels, rows),
            exhaustive: false,
            gap_words: self.gap_words.clone(),
            unheaded_width: self.unheaded_width,
        }
    }
}

/// Finds the label and the inputs, and marks those that are to be text.
fn choose_columns(
    sheet: &mut Sheet,
    options: &ReadOptions,
    choice: &LabelOptions,
) -> Result<(usize, Vec<usize>)> {
    let names = &sheet.header.names;
    let finder = std::cell::LazyCell::new(|| Finder::new(names));
    let mut ignored = vec![false; names.len()];
    for name in &options.ignore {
        finder.all(name)?.into_iter().for_each(|index| ignored[index] = true);
    }
    for name in &options.text {
        finder.all(name)?.into_iter().for_each(|at| sheet.kinds[at] = Kind::Text(Case::Matters));
    }
    let mut used = Vec::from_iter((0..names.len()).filter(|&index| !ignored[index]));
    let mut distinct = TextSet::default();
    for (count, &index) in used.iter().enumerate() {
        let first = distinct.insert(&names[index]);
        if first < count {
            let twice = named_twice(&names[index], used[first], index);
            let cause =
                format!("{twice}, or leave both out with --ignore {}", quoted(&names[index]));
            return Err(sheet
                .header
                .line
                .map_or(Error::new(&cause), |line| Error::at(line, &cause)));
        }
    }
    let named = choice.column.as_deref().map(|name| finder.one(name)).transpose()?;
    let label = named.or(used.last().copied());
    used.retain(|&index| Some(index) != label);
    match label {
        Some(label) if !used.is_empty() => Ok((label, used)),
        _ if names.len() == 1 => Err(Error::new(format!(
            "the table has only the column {}; name the separator with --delimiter",
            quoted(&names[0])
        ))),
        _ => Err(Error::new("no column is left as an input")),
    }
}
