//! A model as JSON.

use std::io::{Read, Write};
use std::path::Path;

use boolcore::{KTerm, Outer, Term};
use serde::{Deserialize, Serialize};

use super::{Input, Model};
use crate::error::{Error, Result};
use crate::limits::MAX_MODEL_BYTES;
use crate::{Condition, Label, read};

const FORMAT: &str = "boollearn model";
const VERSION: u64 = 1;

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
    #[serde(default)]
    terms_in_words: Option<Vec<String>>,
    outer: Outer,
    terms: Vec<Term>,
    conditions: Vec<Condition>,
    columns: Vec<Input>,
    #[serde(default)]
    missing: Vec<String>,
    #[serde(default)]
    columns_without_header: Option<usize>,
}

impl Model {
    /// The model as a JSON document, with a line for each term, condition and column.
    pub fn to_json(&self) -> String {
        let mut fields = vec![
            ("format", line(&FORMAT)),
            ("version", line(&VERSION)),
            ("label", line(&self.label)),
            ("outer", line(self.rule.outer())),
            ("terms_in_words", lines(&self.terms_in_words())),
            ("terms", lines(self.rule.terms())),
            ("conditions", lines(&self.conditions)),
            ("columns", lines(&self.inputs)),
        ];
        fields.extend((!self.gap_words.is_empty()).then(|| ("missing", line(&self.gap_words))));
        fields.extend(self.unheaded_width.map(|width| ("columns_without_header", line(&width))));
        let fields = fields.iter().map(|(key, value)| format!("  \"{key}\": {value}"));
        format!("{{\n{}\n}}\n", Vec::from_iter(fields).join(",\n"))
    }

    fn terms_in_words(&self) -> Vec<String> {
        let names = self.names();
        let in_words = |term: &Term| {
            let literals = term.iter().map(|literal| {
                format!(
                    "{}{}",
                    if literal.value() { "" } else { "NOT " },
                    names.name(literal.var())
                )
            });
            Vec::from_iter(literals).join(" AND ")
        };
        self.rule.terms().iter().map(in_words).collect()
    }

    /// Reads and checks what [`to_json`](Self::to_json) wrote.
    pub fn from_json(json: &str) -> Result<Self> {
        let malformed = |error| Error::new(format!("this is not a boollearn model: {error}"));
        let stamp: Stamp =
            serde_json::from_str(json).map_err(|error| malformed(error.to_string()))?;
        match (stamp.format.as_deref(), stamp.version) {
            (Some(FORMAT), Some(VERSION)) => {}
            (Some(FORMAT), Some(version)) => {
                return Err(Error::new(format!(
                    "the model has format version {version}, and this boollearn reads version {VERSION}"
                )));
            }
            _ => return Err(malformed("`fit --output` writes one".into())),
        }
        let damaged = |cause: String| Error::new(format!("the model is damaged: {cause}"));
        let stored: Stored =
            serde_json::from_str(json).map_err(|error| damaged(error.to_string()))?;
        let model = Self {
            label: stored.label,
            inputs: stored.columns,
            conditions: stored.conditions,
            rule: KTerm::new(stored.terms, stored.outer)
                .map_err(|error| damaged(error.to_string()))?,
            gap_words: stored.missing,
            unheaded_width: stored.columns_without_header,
        };
        model.check().map_err(|error| damaged(error.to_string()))?;
        if stored.terms_in_words.is_some_and(|words| words != model.terms_in_words()) {
            return Err(Error::new(
                "`terms_in_words` does not say what `terms` and `conditions` do; after editing those, \
                 remove it",
            ));
        }
        Ok(model)
    }

    /// Reads the model at `path`, or on standard input for `-`.
    pub fn load(path: &Path) -> Result<Self> {
        read::with_file(path, |input| {
            let mut json = Vec::new();
            read::decoded(input, None)?.take(MAX_MODEL_BYTES as u64 + 1).read_to_end(&mut json)?;
            if json.len() > MAX_MODEL_BYTES {
                let limit = MAX_MODEL_BYTES >> 20;
                return Err(Error::new(format!(
                    "this is not a boollearn model: it is over {limit} MiB"
                )));
            }
            let not_text = |_| Error::new("this is not a boollearn model: it is not UTF-8 text");
            Self::from_json(str::from_utf8(&json).map_err(not_text)?)
        })
    }

    /// Writes the model to `path`. A file that is there is replaced whole or not at all.
    pub fn save(&self, path: &Path) -> Result<()> {
        replace(path, self.to_json().as_bytes())
            .map_err(|error| Error::new(format!("cannot write the model: {error}")).in_file(path))
    }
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

fn replace(path: &Path, contents: &[u8]) -> std::io::Result<()> {
    let existing = path.metadata().ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        // A pipe or a device is written to, not replaced.
        return std::fs::write(path, contents);
    }
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    // `File::create_new` gives the usual permissions, where a temporary file would be private.
    let folder = path.parent().unwrap_or(&path);
    let mut file =
        tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    if let Some(metadata) = existing {
        file.as_file().set_permissions(metadata.permissions())?;
    }
    file.write_all(contents)?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    Ok(())
}
