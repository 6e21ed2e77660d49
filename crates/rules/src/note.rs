//! What a user should be told beside a result.

use std::fmt::{self, Display};
use std::mem::discriminant;

use tables::wording::{counted, listed, quoted};

use crate::layout::percent;

/// Something that may surprise. Each front end adds its own advice.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the text of each note explains it")]
pub enum Note {
    Reading(tables::Note),
    Identifier { column: String },
    GroupedByIdentifier { column: String },
    HiddenColumn { column: String },
    UnlabelledRows { label: String, rows: usize },
    OneClass { label: String },
    LoneClass { class: String, line: Option<usize> },
    Copies { rows: usize },
    ClassNeverPredicted { class: String },
    EveryRowIsPositive,
    NoRowIsPositive,
    ThresholdOverrules,
    ThresholdOnFittedRows,
    UnweightedTest { weights: String },
    Memorised,
    Counts,
    SpecialCodes { column: String, example: String },
    Leak { column: String, error: f64 },
    LooksLikeCode { column: String },
    NewCategory { column: String, example: String, rows: usize },
    NewlyMissing { column: String, rows: usize },
}

impl Note {
    /// The column that it is about.
    pub fn column(&self) -> Option<&str> {
        match self {
            Self::Reading(note) => note.column(),
            Self::Identifier { column }
            | Self::HiddenColumn { column }
            | Self::Leak { column, .. }
            | Self::LooksLikeCode { column }
            | Self::SpecialCodes { column, .. }
            | Self::NewCategory { column, .. }
            | Self::NewlyMissing { column, .. } => Some(column),
            _ => None,
        }
    }

    /// The first note of each kind, with its text and the other columns that the same is true of.
    pub fn merged(notes: &[Self]) -> Vec<(&Self, String)> {
        let is_alike = |first: &Self, second: &Self| match (first, second) {
            (Self::Reading(first), Self::Reading(second)) => {
                discriminant(first) == discriminant(second)
            }
            _ => discriminant(first) == discriminant(second),
        };
        let mut merged: Vec<(&Self, Vec<&str>)> = Vec::new();
        for note in notes {
            match (merged.iter_mut().find(|(first, _)| is_alike(first, note)), note.column()) {
                (Some((_, others)), Some(column)) => others.push(column),
                (Some((first, _)), None) if *first == note => {}
                _ => merged.push((note, Vec::new())),
            }
        }
        let words = |note: &Self, others: &[&str]| match others {
            [] => note.to_string(),
            others => format!("{note} (likewise {})", listed(others)),
        };
        merged.into_iter().map(|(note, others)| (note, words(note, &others))).collect()
    }
}

impl Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(column) = self.column().filter(|_| !matches!(self, Self::Reading(_))) {
            write!(f, "column {} ", quoted(column))?;
        }
        f.write_str(&match self {
            Self::Reading(note) => note.to_string(),
            Self::Identifier { .. } => "looks like an identifier and is not an input".into(),
            Self::GroupedByIdentifier { column } => {
                format!("rows with the same {} share a fold", quoted(column))
            }
            Self::HiddenColumn { .. } => "is hidden and is not an input".into(),
            Self::UnlabelledRows { label, rows } => {
                format!("left out {} in which the label {} is missing", counted(*rows, "row"), quoted(label))
            }
            Self::OneClass { label } => format!("the label {} is the same in every row", quoted(label)),
            Self::LoneClass { class, line: Some(line) } => {
                format!("the class {} is only on line {line}, so it may be a slip", quoted(class))
            }
            Self::LoneClass { class, .. } => format!("the class {} has one row, so it may be a slip", quoted(class)),
            Self::Copies { rows } => format!(
                "the table has {} of other rows, far more than chance explains; they count once as evidence, and never as unseen beside a fitted copy",
                if *rows == 1 { "1 copy".into() } else { format!("{rows} copies") }
            ),
            Self::ClassNeverPredicted { class } => format!("{} is too rare for the rule ever to predict it", quoted(class)),
            Self::EveryRowIsPositive => "at this threshold every row is positive".into(),
            Self::NoRowIsPositive => "at this threshold no row is positive".into(),
            Self::ThresholdOverrules => "at this threshold, some terms give another class than the likelier one".into(),
            Self::ThresholdOnFittedRows => "the folds were cut short, so the threshold comes from the fitted rows and may miss its goal".into(),
            Self::UnweightedTest { weights } => format!("the test table has no column {}, so its rows count alike", quoted(weights)),
            Self::Memorised => "the rule is exact, but is longer than the labels themselves; if they are noisy, it has learned the noise".into(),
            Self::Counts => "the weights are whole and no row stands twice, so each is taken as a count of rows".into(),
            Self::SpecialCodes { example, .. } => format!("has a few negative values such as {example}, which may be codes, and the rule cuts there"),
            Self::Leak { error, .. } => format!(
                "alone nearly gives the label ({} error), so it is a cause, or is filled in afterwards",
                percent(*error)
            ),
            Self::LooksLikeCode { .. } => "looks like a code, but is cut as a quantity".into(),
            Self::NewCategory { example, rows, .. } => format!(
                "has a value that the model has not seen, such as {}, in {}; it matches none of the model's categories",
                quoted(example),
                counted(*rows, "row")
            ),
            Self::NewlyMissing { rows, .. } => format!(
                "is missing in {}, as it never was in training; its comparisons fail there",
                counted(*rows, "row")
            ),
        })
    }
}
