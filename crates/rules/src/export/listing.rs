//! Predictions as text: a label on each line, or CSV.

use std::borrow::Cow;
use std::io::{self, Write};

use tables::{Table, Texts, plain_number};

use crate::error::{Error, Result};
use crate::model::{ByRow, Model, Prediction, Predictions};

/// A model's predictions for a table, with whatever else is to be said of each row.
#[derive(Clone, Debug)]
pub struct Listing<'a> {
    classes: &'a [String],
    predictions: Predictions,
    has_probabilities: bool,
    reasons: Option<ByRow<String>>,
}

impl<'a> Listing<'a> {
    /// The class of each row, perhaps with its probabilities and its reasons.
    pub fn new(
        model: &'a Model,
        table: &Table,
        has_probabilities: bool,
        has_reasons: bool,
    ) -> Result<Self> {
        if has_probabilities && !model.has_probabilities() {
            return Err(Error::NoProbabilities);
        }
        let reasons = has_reasons.then(|| model.explain(table)).transpose()?;
        Ok(Self {
            classes: &model.label.classes,
            predictions: model.predict(table)?,
            has_probabilities,
            reasons,
        })
    }

    /// Writes each row's class on a line. With more to say, such as a named column of identifiers, it
    /// writes CSV with a header.
    pub fn write(&self, id: Option<(&str, &Texts)>, out: &mut dyn Write) -> io::Result<()> {
        let ByRow { distinct, places } = &self.predictions;
        if id.is_none() && !self.has_probabilities && self.reasons.is_none() {
            let line = |prediction: &Prediction| {
                self.classes[prediction.class].replace(['\r', '\n'], " ") + "\n"
            };
            let lines = Vec::from_iter(distinct.iter().map(line));
            return places
                .iter()
                .try_for_each(|&place| out.write_all(lines[place as usize].as_bytes()));
        }
        let mut header = Vec::from_iter(id.map(|id| id.0.to_owned()));
        header.push("prediction".into());
        header.extend(
            self.classes
                .iter()
                .filter(|_| self.has_probabilities)
                .map(|class| format!("p({class})")),
        );
        header.extend(self.reasons.as_ref().map(|_| "reasons".into()));
        writeln!(out, "{}", Vec::from_iter(header.iter().map(|name| cell(name))).join(","))?;

        let (said, mut line) = (
            Vec::from_iter(distinct.iter().map(|prediction| self.cells(prediction))),
            String::new(),
        );
        for (row, &place) in places.iter().enumerate() {
            line.clear();
            if let Some((_, ids)) = id {
                line.extend([&*cell(ids.get(row)), ","]);
            }
            line += &said[place as usize];
            if let Some(reasons) = &self.reasons {
                line.extend([",", &*cell(&reasons.distinct[reasons.places[row] as usize])]);
            }
            line.push('\n');
            out.write_all(line.as_bytes())?;
        }
        Ok(())
    }

    fn cells(&self, prediction: &Prediction) -> String {
        let probabilities = prediction.probabilities.iter().filter(|_| self.has_probabilities);
        probabilities.fold(cell(&self.classes[prediction.class]).into(), |cells, share| {
            format!("{cells},{share}")
        })
    }
}

/// Text as a cell of CSV. What a spreadsheet would run as a formula gets an apostrophe before it.
fn cell(text: &str) -> Cow<'_, str> {
    let is_formula = text.len() > 1
        && text.starts_with(['=', '+', '-', '@', '\t', '\r'])
        && plain_number(text).is_none();
    let text = if is_formula { Cow::Owned(format!("'{text}")) } else { text.into() };
    // No branch for each byte, so that this vectorises.
    let needs_quotes = text
        .bytes()
        .fold(text.is_empty(), |any, byte| any | matches!(byte, b',' | b'"' | b'\r' | b'\n'));
    if needs_quotes { format!("\"{}\"", text.replace('"', "\"\"")).into() } else { text }
}
