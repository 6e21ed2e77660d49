//! The library's errors and notes, with the parameters that would answer them.

use std::io;

use oracles::StopReason;
use probe::Report;
use pyo3::exceptions::{PyFileExistsError, PyOSError, PyValueError};
use pyo3::prelude::*;
use rules::{Error, Note};
use tables::wording::quoted;
use tables::{Cause, Remedy};

/// What the command prints, with `--json` and without, and its notes.
#[derive(IntoPyObject)]
pub(crate) struct Summary {
    pub(crate) json: String,
    pub(crate) text: String,
    pub(crate) warnings: Vec<String>,
}

/// The exception for an error.
pub(crate) fn raised(error: impl Into<Error>) -> PyErr {
    exception(&error.into(), for_remedy)
}

/// The same for a table that a fitted model reads, when most parameters no longer count.
pub(crate) fn raised_later(error: impl Into<Error>) -> PyErr {
    exception(&error.into(), for_later_remedy)
}

/// Puts a remedy in words, if it applies.
type Adviser = fn(&Remedy) -> Option<String>;

fn exception(error: &Error, adviser: Adviser) -> PyErr {
    let message = match error.cause() {
        // Python counts rows from 0.
        Error::UnsuitableCell { column, purpose, cell, row } => {
            format!("column {} cannot {purpose}: it is {cell} at position {row}", quoted(column))
        }
        cause => advised(error, for_error(cause, adviser)),
    };
    match error.cause() {
        Error::CannotWrite { cause, .. } => io::Error::new(cause.kind(), message).into(),
        Error::WouldReplace { .. } => PyFileExistsError::new_err(message),
        Error::Table(error) if matches!(error.cause(), Cause::Io(_)) => PyOSError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}

/// The text of each warning, with the notes of one kind merged.
pub(crate) fn warnings(notes: &[Note]) -> Vec<String> {
    Note::merged(notes).into_iter().map(|(note, words)| advised(words, for_note(note))).collect()
}

fn advised(message: impl ToString, advice: Option<String>) -> String {
    Vec::from_iter([message.to_string()].into_iter().chain(advice)).join("; ")
}

fn for_error(error: &Error, adviser: Adviser) -> Option<String> {
    match error {
        Error::Table(error) => {
            let division = match error.cause() {
                Cause::Durations { column } => {
                    Some(format!("X[{}] / datetime.timedelta(days=1) gives days", quoted(column)))
                }
                _ => None,
            };
            let remedies = division.into_iter().chain(error.remedies().iter().filter_map(adviser));
            remedies.reduce(|first, second| format!("{first}, or {second}"))
        }
        Error::DirectionOfCategories(column) => Some(format!(
            "pass numbers in their place, as X[{}].cat.codes gives for an ordered Categorical, \
             with -1 for a missing value",
            quoted(column)
        )),
        Error::OneClassOrMissing { word, .. } => for_remedy(&Remedy::NotMissing(word.clone())),
        Error::TooManyClasses { .. } | Error::NeedsTwoClasses { .. } => {
            Some("to set one class against the rest, pass y == CLASS in place of y".into())
        }
        _ => None,
    }
}

fn for_note(note: &Note) -> Option<String> {
    match note {
        Note::Reading(tables::Note::MovedToUtc { .. }) => Some(
            "to go by the local clock, drop the zone, as .dt.tz_localize(None) does in pandas"
                .into(),
        ),
        Note::Reading(note) => for_remedy(&note.remedy()?),
        Note::Identifier { column } => Some(format!("keep=[{}] uses it", quoted(column))),
        Note::Leak { column, .. } => {
            Some(format!("in that case {}", for_remedy(&Remedy::Ignore(column.clone()))?))
        }
        Note::SpecialCodes { column, example } => {
            for_remedy(&Remedy::Missing(format!("{column}={example}")))
        }
        Note::Memorised => Some(r#"form="scorecard" allows for noise"#.into()),
        Note::LooksLikeCode { column } => for_remedy(&Remedy::Text(column.clone())),
        Note::ClassNeverPredicted { .. } => {
            Some("the parameter min_recall, threshold or balanced finds its rows".into())
        }
        _ => None,
    }
}

/// What would take an unsettled probe further.
pub(crate) fn for_probe(report: &Report) -> String {
    let may_mean_passes = report.unanswered > 0 && report.failures.count == report.failures.of;
    let on_none = may_mean_passes.then_some("The function must return False for a pass, not None.");
    let further = match report.stop {
        _ if report.needs_passing_hint => {
            Some("If you know options that pass, give them in hints.")
        }
        StopReason::Budget => Some("To settle more, raise max_runs."),
        StopReason::Deadline => Some("To settle more, raise time_limit."),
        _ => None,
    };
    Vec::from_iter(on_none.into_iter().chain(further)).join("\n")
}

/// A fitted model has its own words for a missing value. Only the notation can still be set.
fn for_later_remedy(remedy: &Remedy) -> Option<String> {
    match remedy {
        Remedy::Decimal | Remedy::DateOrder => {
            Some(format!("in set_params, {}", for_remedy(remedy)?))
        }
        Remedy::Missing(word) => Some(format!(
            "if it means a missing value, replace it with None, or fit again with missing=[{}]",
            quoted(word)
        )),
        _ => None,
    }
}

/// The other remedies are for files.
fn for_remedy(remedy: &Remedy) -> Option<String> {
    Some(match remedy {
        Remedy::Decimal => {
            r#"decimal="point" reads 1,234.5 and decimal="comma" reads 1.234,5"#.into()
        }
        Remedy::DateOrder => r#"dates="dmy" or dates="mdy" says which"#.into(),
        Remedy::Ignore(column) => format!("ignore=[{}] leaves it out", quoted(column)),
        Remedy::Missing(word) => format!("missing=[{}] reads it as missing", quoted(word)),
        Remedy::NotMissing(word) => format!("not_missing=[{}] reads it as a value", quoted(word)),
        Remedy::Text(column) => format!("text=[{}] reads the column as categories", quoted(column)),
        _ => return None,
    })
}
