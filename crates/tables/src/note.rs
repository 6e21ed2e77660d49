//! What a user should be told about how a table was read.

use std::fmt::{self, Display};

use crate::error::Remedy;
use crate::wording::{counted, listed, quoted};

/// A reading that may surprise. A front end adds the [`remedy`](Self::remedy) in its own words.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the text of each note explains it")]
pub enum Note {
    TitleSkipped { lines: usize },
    TotalsSkipped { line: usize },
    BlankRowsSkipped { first_line: usize },
    RowNames,
    Sampled { rows: usize, of: usize },
    SheetChosen { name: String },
    HiddenRowsRead { rows: usize },
    OutputChosen { name: String, outputs: Vec<String> },
    UnlistedRowsAreFalse,
    WordNamesNoColumn { column: String },
    TwinDropped { column: String },
    CaseKept { column: String, spellings: [String; 2] },
    SpellingsMerged { column: String, rare: String, usual: String },
    LongCodes { column: String },
    PaddedCodes { column: String, code: String },
    NumbersAsText { column: String, word: String },
    DatesAsText { column: String, word: String },
    DateOrderUnknown { column: String, example: String },
    MovedToUtc { column: String },
    ErrorsAreMissing { column: String, word: String },
    WordIsValue { column: String, word: String },
    WordMayBeValue { column: String, word: String },
}

impl Note {
    /// The column that it is about.
    pub fn column(&self) -> Option<&str> {
        match self {
            Self::TwinDropped { column }
            | Self::CaseKept { column, .. }
            | Self::SpellingsMerged { column, .. }
            | Self::LongCodes { column }
            | Self::PaddedCodes { column, .. }
            | Self::NumbersAsText { column, .. }
            | Self::DatesAsText { column, .. }
            | Self::DateOrderUnknown { column, .. }
            | Self::MovedToUtc { column }
            | Self::ErrorsAreMissing { column, .. }
            | Self::WordIsValue { column, .. }
            | Self::WordMayBeValue { column, .. } => Some(column),
            _ => None,
        }
    }

    /// The option that would read the table otherwise.
    pub fn remedy(&self) -> Option<Remedy> {
        match self {
            Self::SheetChosen { .. } => Some(Remedy::Sheet),
            Self::OutputChosen { .. } => Some(Remedy::Output),
            Self::SpellingsMerged { column, .. } => Some(Remedy::Text(column.clone())),
            Self::DateOrderUnknown { .. } => Some(Remedy::DateOrder),
            Self::DatesAsText { word, .. } | Self::WordIsValue { word, .. } => {
                Some(Remedy::Missing(word.clone()))
            }
            Self::WordMayBeValue { word, .. } => Some(Remedy::NotMissing(word.clone())),
            _ => None,
        }
    }
}

impl Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(column) = self.column() {
            write!(f, "column {} ", quoted(column))?;
        }
        f.write_str(&match self {
            Self::TitleSkipped { lines } => {
                format!("skipped {} above the header", counted(*lines, "line"))
            }
            Self::TotalsSkipped { line } => format!("skipped the row of totals on line {line}"),
            Self::BlankRowsSkipped { first_line } => {
                format!("blank rows, the first on line {first_line}, get no prediction")
            }
            Self::RowNames => {
                "each row has one cell more than the header, so its first is taken as its name"
                    .into()
            }
            Self::Sampled { rows, of } => {
                format!("read an even sample of {rows} of the {of} rows, to save memory")
            }
            Self::SheetChosen { name } => {
                format!("read the sheet {}, as the others look like notes", quoted(name))
            }
            Self::HiddenRowsRead { rows } => format!("read {} too", counted(*rows, "hidden row")),
            Self::OutputChosen { name, outputs } => {
                format!("read {}, the last of the outputs {}", quoted(name), listed(outputs))
            }
            Self::UnlistedRowsAreFalse => {
                "rows that the PLA leaves out are false; the line `.type fr` makes them unknown"
                    .into()
            }
            Self::WordNamesNoColumn { column } => {
                format!("no column is named {}, so it is part of the word", quoted(column))
            }
            Self::TwinDropped { .. } => "stands twice with the same cells, and is read once".into(),
            Self::CaseKept { spellings: [first, second], .. } => {
                format!("has {} and {}, which are kept apart", quoted(first), quoted(second))
            }
            Self::SpellingsMerged { rare, usual, .. } => {
                format!("has {}, which is read as {}", quoted(rare), quoted(usual))
            }
            Self::LongCodes { .. } => {
                "is read as categories, since its digits are too many for a number".into()
            }
            Self::PaddedCodes { code, .. } => {
                format!("is read as categories, since {} starts with a zero", quoted(code))
            }
            Self::NumbersAsText { word, .. } => {
                format!("is read as categories, since {} differs in its unit", quoted(word))
            }
            Self::DatesAsText { word, .. } => {
                format!("is read as categories, since {} is not like its dates", quoted(word))
            }
            Self::DateOrderUnknown { example, .. } => format!(
                "is read as categories, since {} may start with the day or with the month",
                quoted(example)
            ),
            Self::MovedToUtc { .. } => {
                "has times with a zone, which are moved to UTC before a rule compares them".into()
            }
            Self::ErrorsAreMissing { word, .. } => {
                format!("has errors such as {}, which are read as missing", quoted(word))
            }
            Self::WordIsValue { word, .. } => {
                format!("has {}, which is read as a value, not as missing", quoted(word))
            }
            Self::WordMayBeValue { word, .. } => {
                format!("has {} among codes, and it is read as missing", quoted(word))
            }
        })
    }
}
