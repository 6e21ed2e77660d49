//! A model as JSON.

use std::io::Read;
use std::path::Path;

use boolcore::files::FileKind;
use serde::{Deserialize, Serialize};

use super::form::Form;
use super::input::Input;
use super::parts::{Model, Term};
use super::version_1;
use crate::error::{Error, Result, with_file};
use crate::label::Label;

const FORMAT: &str = "boollearn model";
const VERSION: u64 = 2;

/// What every version starts with.
#[derive(Deserialize)]
struct Stamp {
    format: Option<String>,
    version: Option<u64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    #[serde(rename = "format")]
    _format: String,
    #[serde(rename = "version")]
    _version: u64,
    label: Label,
    /// The terms in words, for people. They must agree with `terms`.
    terms_in_words: Option<Vec<String>>,
    terms: Vec<Term>,
    form: Form,
    threshold: Option<f64>,
    #[serde(default)]
    balanced: bool,
    columns: Vec<Input>,
    columns_without_header: Option<usize>,
}

impl Model {
    /// The largest model file.
    pub const MAX_BYTES: usize = 64 << 20;

    /// A file that holds a model, and replaces only another model.
    pub const OUTPUT: FileKind = FileKind { name: "a boollearn model", is_of_kind };

    /// The model as a JSON document, with a line for each term and column.
    pub fn to_json(&self) -> String {
        let mut fields = vec![
            ("format", line(&FORMAT)),
            ("version", line(&VERSION)),
            ("label", line(&self.label)),
            ("terms_in_words", lines(&self.terms_in_words())),
            ("terms", lines(&self.terms)),
            ("form", line(&self.form)),
        ];
        fields.extend(self.threshold.map(|threshold| ("threshold", line(&threshold))));
        fields.extend(self.is_balanced.then(|| ("balanced", line(&true))));
        fields.push(("columns", lines(&self.inputs)));
        fields.extend(self.unheaded_width.map(|width| ("columns_without_header", line(&width))));
        let fields = fields.iter().map(|(key, value)| format!("  \"{key}\": {value}"));
        format!("{{\n{}\n}}\n", Vec::from_iter(fields).join(",\n"))
    }

    /// Reads and checks a model of this or an earlier format version.
    pub fn from_json(json: &str) -> Result<Self> {
        let stamp: Stamp =
            serde_json::from_str(json).map_err(|error| Error::NotAModel(error.to_string()))?;
        match (stamp.format.as_deref(), stamp.version) {
            (Some(FORMAT), Some(1)) => return version_1::migrated(json),
            (Some(FORMAT), Some(VERSION)) => {}
            (Some(FORMAT), Some(version)) => return Err(Error::NewerModel(version, VERSION)),
            _ => return Err(Error::NotAModel("it has no such `format` and `version`".into())),
        }
        let stored: Stored =
            serde_json::from_str(json).map_err(|error| Error::DamagedModel(error.to_string()))?;
        let mut model = Self::new(stored.label, stored.columns, stored.terms, stored.form)?;
        (model.threshold, model.is_balanced, model.unheaded_width) =
            (stored.threshold, stored.balanced, stored.columns_without_header);
        if stored.terms_in_words.is_some_and(|words| words != model.terms_in_words()) {
            return Err(Error::words_differ());
        }
        let decides_by = |threshold| {
            model.has_probabilities() && model.form.clone().with_threshold(threshold) == model.form
        };
        if model
            .threshold
            .is_some_and(|threshold| model.label.positive().is_none() || !decides_by(threshold))
        {
            return Err(Error::DamagedModel(
                "`form` does not decide by `threshold`; after editing the form, remove it".into(),
            ));
        }
        Ok(model)
    }

    /// Reads the model at `path`, or on standard input for `-`.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        with_file(path.as_ref(), |input| Self::from_json(&text_of(input)?))
    }

    /// Writes the model to `path`. Only a model or an empty file is replaced, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Ok(Self::OUTPUT.write(path.as_ref(), self.to_json().as_bytes())?)
    }
}

fn text_of(input: impl Read) -> Result<String> {
    let mut json = Vec::new();
    tables::decoded(input, None)?
        .take(Model::MAX_BYTES as u64 + 1)
        .read_to_end(&mut json)
        .map_err(tables::Error::from)?;
    if json.len() > Model::MAX_BYTES {
        return Err(Error::NotAModel(format!("it is over {} MiB", Model::MAX_BYTES >> 20)));
    }
    String::from_utf8(json).map_err(|_| Error::NotAModel("it is not UTF-8 text".into()))
}

fn is_of_kind(file: &mut dyn Read) -> bool {
    let stamp = text_of(file).ok().and_then(|json| serde_json::from_str::<Stamp>(&json).ok());
    stamp.is_some_and(|stamp| stamp.format.as_deref() == Some(FORMAT))
}

fn line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a model's parts are plain data")
}

fn lines<T: Serialize>(items: &[T]) -> String {
    if items.is_empty() {
        return "[]".into();
    }
    format!("[\n    {}\n  ]", Vec::from_iter(items.iter().map(line)).join(",\n    "))
}
