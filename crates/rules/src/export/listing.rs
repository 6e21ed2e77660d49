//! Predictions as text: a label on each line, or CSV.

use std::borrow::Cow;
use std::io::{self, Write};

use tables::{Texts, plain_number};

use crate::error::{Error, Result};
use crate::model::{Model, Prediction, Predictions};

/// What to write about each row.
#[derive(Clone, Copy, Debug)]
pub struct Listing<'a> {
    model: &'a Model,
    has_probabilities: bool,
    has_reasons: bool,
}

impl<'a> Listing<'a> {
    /// A listing of the model's classes, perhaps with their probabilities and reasons.
    pub fn new(model: &'a Model, has_probabilities: bool, has_reasons: bool) -> Result<Self> {
        match has_probabilities && !model.has_probabilities() {
            true => Err(Error::NoProbabilities),
            false => Ok(Self { model, has_probabilities, has_reasons }),
        }
    }

    /// Writes each row's class on a line. With more to say, such as a named column of identifiers, it
    /// writes CSV with a header.
    pub fn write(
        &self,
        predictions: &Predictions,
        id: Option<(&str, &Texts)>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let classes = &self.model.label.classes;
        let mut places = predictions.places.iter().map(|&place| place as usize);
        if id.is_none() && !self.has_probabilities && !self.has_reasons {
            let line = |prediction: &Prediction| {
                classes[prediction.class].replace(['\r', '\n'], " ") + "\n"
            };
            let lines = Vec::from_iter(predictions.distinct.iter().map(line));
            return places.try_for_each(|place| out.write_all(lines[place].as_bytes()));
        }
        let probabilities =
            classes.iter().filter(|_| self.has_probabilities).map(|class| format!("p({class})"));
        let header = id
            .map(|id| id.0.to_owned())
            .into_iter()
            .chain(["prediction".into()])
            .chain(probabilities);
        out.write_all(&record(header.chain(self.has_reasons.then(|| "reasons".into()))))?;
        // Rows share few predictions, so each is put into words once.
        let mut records = vec![Vec::new(); predictions.distinct.len()];
        for (row, place) in places.enumerate() {
            if let Some((_, ids)) = id {
                write_identifier(ids.get(row), out)?;
            }
            if records[place].is_empty() {
                records[place] = record(self.cells(&predictions.distinct[place]));
            }
            out.write_all(&records[place])?;
        }
        Ok(())
    }

    fn cells(&self, prediction: &Prediction) -> impl Iterator<Item = String> {
        let probabilities =
            prediction.probabilities.iter().filter(|_| self.has_probabilities).map(f64::to_string);
        let class = self.model.label.classes[prediction.class].clone();
        [class]
            .into_iter()
            .chain(probabilities)
            .chain(self.has_reasons.then(|| self.model.reasons(prediction)))
    }
}

fn record(cells: impl IntoIterator<Item = String>) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(64).from_writer(Vec::new());
    writer
        .write_record(cells.into_iter().map(|cell| inert(&cell).into_owned()))
        .expect("memory takes any bytes");
    writer.into_inner().expect("memory takes any bytes")
}

/// Writes a row's first cell, and the comma after it.
fn write_identifier(id: &str, out: &mut dyn Write) -> io::Result<()> {
    if id.bytes().any(|byte| matches!(byte, b',' | b'"' | b'\r' | b'\n')) {
        out.write_all(record([id.into()]).trim_ascii_end())?;
    } else {
        out.write_all(inert(id).as_bytes())?;
    }
    out.write_all(b",")
}

/// A cell that a spreadsheet would run as a formula gets an apostrophe before it.
fn inert(cell: &str) -> Cow<'_, str> {
    let is_formula = cell.len() > 1
        && cell.starts_with(['=', '+', '-', '@', '\t', '\r'])
        && plain_number(cell).is_none();
    if is_formula { format!("'{cell}").into() } else { cell.into() }
}
