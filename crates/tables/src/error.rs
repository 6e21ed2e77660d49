//! What can be wrong with a table, and which option would settle it.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

use crate::wording::{listed, quoted};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// A table that cannot be used. Its text names the file, the line and the cause. A front end adds
/// the [`remedies`](Self::remedies) in the words of its own flags or parameters.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    file: Option<String>,
    line: Option<usize>,
    cause: Box<Cause>,
    remedies: Vec<Remedy>,
}

/// Why a table cannot be used.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages explain the fields")]
pub enum Cause {
    /// The system could not read the file.
    #[error("{0}")]
    Io(String),
    /// The file breaks the rules of its format.
    #[error("{0}")]
    Malformed(String),
    /// The file can be read in more than one way.
    #[error("{0}")]
    Ambiguous(String),
    /// The table is past one of the [`limits`](crate::limits).
    #[error("{0}")]
    TooLarge(String),
    #[error("no column is named {}; there are {}", quoted(name), listed(names))]
    NoSuchColumn { name: String, names: Vec<String> },
    #[error("columns {} and {} are both named {}; rename one", first + 1, second + 1, quoted(name))]
    NamedTwice { name: String, first: usize, second: usize },
    #[error("column {} has {} where {expected} is expected", quoted(column), quoted(cell))]
    UnexpectedCell { column: String, cell: String, expected: &'static str },
    /// Programs store these in different units, so a threshold would not carry over.
    #[error(
        "column {} holds durations, and a rule has no unit for them; divide it by a unit, such as a day",
        quoted(column)
    )]
    Durations { column: String },
}

/// A member of [`ReadOptions`](crate::ReadOptions) that would change how a file is read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Remedy {
    /// Name the decimal mark.
    Decimal,
    /// Say whether the day or the month comes first.
    DateOrder,
    /// Name the character between cells.
    Delimiter,
    /// Name the encoding.
    Encoding,
    /// Say that the first row holds names.
    Header,
    /// Say that the first row holds data.
    NoHeader,
    /// Leave this column out.
    Ignore(String),
    /// Say that this word means a missing value.
    Missing(String),
    /// Say that this word is a value.
    NotMissing(String),
    /// Name another output of a PLA.
    Output,
    /// Fill short rows with missing values.
    PadRows,
    /// Name the sheet.
    Sheet,
    /// Skip this many lines.
    SkipRows(usize),
    /// Read this column as categories, exactly as written.
    Text(String),
}

impl Error {
    pub(crate) fn malformed(cause: impl Display) -> Self {
        Cause::Malformed(cause.to_string()).into()
    }

    pub(crate) fn ambiguous(cause: impl Display) -> Self {
        Cause::Ambiguous(cause.to_string()).into()
    }

    pub(crate) fn too_large(cause: impl Display) -> Self {
        Cause::TooLarge(cause.to_string()).into()
    }

    /// The same error, on `line` unless it names one.
    pub(crate) fn at(self, line: impl Into<Option<usize>>) -> Self {
        Self { line: self.line.or(line.into()), ..self }
    }

    /// The same error, found in a part of the file that has `lines` lines above it.
    pub(crate) fn below(self, lines: usize) -> Self {
        Self { line: self.line.map(|line| line + lines), ..self }
    }

    pub(crate) fn with(mut self, remedies: impl IntoIterator<Item = Remedy>) -> Self {
        self.remedies.extend(remedies);
        self
    }

    /// The same error, found in the file at `path`, where `-` is standard input.
    pub fn in_file(self, path: &Path) -> Self {
        let stdin = path == Path::new("-");
        let file = if stdin { "standard input".into() } else { path.display().to_string() };
        Self { file: Some(file), ..self }
    }

    /// The line, or the row of a workbook, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// What is wrong.
    pub fn cause(&self) -> &Cause {
        &self.cause
    }

    /// The options that may settle the matter, the likeliest first.
    pub fn remedies(&self) -> &[Remedy] {
        &self.remedies
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{file}, line {line}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        self.cause.fmt(f)
    }
}

impl std::error::Error for Error {}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        Self { file: None, line: None, cause: Box::new(cause), remedies: Vec::new() }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Cause::Io(error.to_string()).into()
    }
}
