//! What can go wrong between a table and a model.

use std::path::PathBuf;

use boolcore::files::WriteError;
use tables::wording::{counted, listed, quoted};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why there is no model, prediction or export. No message names a flag or a parameter: each front
/// end adds its own advice.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages explain the variants")]
pub enum Error {
    #[error(transparent)]
    Table(#[from] tables::Error),
    #[error("the table has no rows of data")]
    NoRows,
    #[error("the table has only the column {}", quoted(.0))]
    OneColumn(String),
    #[error("no column is left as an input")]
    NoInputs,
    #[error("the label {} is missing in every row", quoted(.0))]
    NoLabels(String),
    #[error("the label {} is {} or else missing ({})", quoted(column), quoted(class), quoted(word))]
    OneClassOrMissing { column: String, class: String, word: String },
    #[error(
        "the label {} is never {}; its classes are {}",
        quoted(column),
        quoted(class),
        listed(classes)
    )]
    NoSuchClass { column: String, class: String, classes: Vec<String> },
    #[error("the label {} has {} in {}, so they are not classes", quoted(column), counted(*values, "value"), counted(*rows, "row"))]
    TooManyClasses { column: String, values: usize, rows: usize },
    #[error("{}the label {} is {}, but the model's classes are {}", on_line(*line), quoted(column), quoted(class), listed(classes))]
    UnknownClass { column: String, class: String, classes: Vec<String>, line: Option<usize> },
    #[error("column {} cannot be both {} and {}", quoted(column), roles[0], roles[1])]
    TwoRoles { column: String, roles: [&'static str; 2] },
    #[error("column {} cannot {purpose}: {reason}", quoted(column))]
    UnsuitableColumn { column: String, purpose: &'static str, reason: String },
    /// `row` counts from 0, and the message from 1.
    #[error("column {} cannot {purpose}: it is {cell} in row {}", quoted(column), row + 1)]
    UnsuitableCell { column: String, purpose: &'static str, cell: String, row: usize },
    #[error(
        "column {} cannot have a direction: it is read as categories, and a rule does not use their order",
        quoted(.0)
    )]
    DirectionOfCategories(String),
    #[error("{what} needs two classes, and the label has {classes}")]
    NeedsTwoClasses { what: &'static str, classes: usize },
    #[error("{0} is for the learner `search`, and `sakai` would ignore it")]
    NeedsSearch(&'static str),
    #[error("{what} must be from 0 to 1, not {value}")]
    NotAShare { what: &'static str, value: f64 },
    #[error("the table has too few rows to set a threshold on unseen ones")]
    TooFewRows,
    #[error(
        "no threshold gives a precision of {wanted} on unseen rows; the best is {precision:.3}, at a recall of {recall:.3}"
    )]
    PrecisionOutOfReach { wanted: f64, precision: f64, recall: f64 },
    #[error("the model has no probabilities, as it is of format version 1; fit it again")]
    NoProbabilities,
    #[error("this is not a boollearn model: {0}")]
    NotAModel(String),
    #[error("the model has format version {0}, and this boollearn reads versions up to {1}")]
    NewerModel(u64, u64),
    #[error("the model is damaged: {0}")]
    DamagedModel(String),
    #[error("{0}")]
    CannotExport(String),
    #[error("{} is not {kind}, so it is not replaced", path.display())]
    WouldReplace { path: PathBuf, kind: &'static str },
    #[error("cannot write {}: {cause}", path.display())]
    CannotWrite { path: PathBuf, cause: std::io::Error },
    #[error(transparent)]
    Learner(#[from] oracles::Error),
    /// Another error, with the file in which it was found.
    #[error("{}: {cause}", path.display())]
    InFile { path: PathBuf, cause: Box<Error> },
}

impl Error {
    /// The same error, found in the file at `path`, where `-` is standard input.
    pub(crate) fn in_file(self, path: &std::path::Path) -> Self {
        match self {
            Self::Table(error) => Self::Table(error.in_file(path)),
            cause => {
                let path =
                    if path.as_os_str() == "-" { "standard input".into() } else { path.into() };
                Self::InFile { path, cause: Box::new(cause) }
            }
        }
    }

    /// For a model file whose terms were edited, but not their words.
    pub(crate) fn words_differ() -> Self {
        Self::DamagedModel(
            "`terms_in_words` does not say what the terms do; after editing those, remove it"
                .into(),
        )
    }

    /// The error itself, without the file that it was found in.
    pub fn cause(&self) -> &Self {
        if let Self::InFile { cause, .. } = self { cause } else { self }
    }
}

impl From<WriteError> for Error {
    fn from(error: WriteError) -> Self {
        match error {
            WriteError::WouldReplace { path, kind } => Self::WouldReplace { path, kind },
            WriteError::CannotWrite { path, cause } => Self::CannotWrite { path, cause },
        }
    }
}

fn on_line(line: Option<usize>) -> String {
    line.map(|line| format!("on line {line}, ")).unwrap_or_default()
}

/// Lets `read` have the file at `path`, or standard input for `-`, and names it in any error.
pub(crate) fn with_file<T>(
    path: &std::path::Path,
    read: impl FnOnce(&mut (dyn std::io::Read + Send)) -> Result<T>,
) -> Result<T> {
    tables::with_file(path, |input| Ok(read(input)))?.map_err(|error| error.in_file(path))
}
