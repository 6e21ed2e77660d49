//! The library's errors and notes, with the flags that would answer them.

use anyhow::anyhow;
use rules::{Error, Note};
use tables::Remedy;

use super::shared::typed;
use crate::failure::Failure;
use crate::output;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Learner(error) => error.into(),
            error => Self::bad_input(anyhow!("{}", advised(&error, for_error(error.cause())))),
        }
    }
}

/// Prints the notes, with those of one kind merged.
pub(super) fn print_notes(notes: &[Note]) {
    for (note, words) in Note::merged(notes) {
        output::note(advised(words, for_note(note)));
    }
}

fn advised(message: impl ToString, advice: Option<String>) -> String {
    Vec::from_iter([message.to_string()].into_iter().chain(advice)).join("; ")
}

fn for_error(error: &Error) -> Option<String> {
    Some(match error {
        Error::Table(error) if !error.remedies().is_empty() => {
            Vec::from_iter(error.remedies().iter().map(for_remedy)).join(", or ")
        }
        Error::OneColumn(_) => for_remedy(&Remedy::Delimiter),
        Error::OneClassOrMissing { word, .. } => for_remedy(&Remedy::NotMissing(word.clone())),
        Error::NoLabels(_) => "--label names another column".into(),
        Error::TooManyClasses { .. } => {
            "--label names another column, or --positive sets one value against the rest".into()
        }
        Error::NeedsTwoClasses { .. } => "--positive sets one class against the rest".into(),
        _ => return None,
    })
}

fn for_note(note: &Note) -> Option<String> {
    Some(match note {
        Note::Reading(note) => for_remedy(&note.remedy()?),
        Note::Identifier { .. } | Note::HiddenColumn { .. } => "--keep uses it".into(),
        Note::Leak { column, .. } => {
            format!("in that case {}", for_remedy(&Remedy::Ignore(column.clone())))
        }
        Note::SpecialCodes { column, example } => {
            for_remedy(&Remedy::Missing(format!("{column}={example}")))
        }
        Note::Memorised => "--form scorecard allows for noise".into(),
        Note::LooksLikeCode { column } => for_remedy(&Remedy::Text(column.clone())),
        Note::ClassNeverPredicted { .. } => {
            "--min-recall, --threshold or --balanced finds its rows".into()
        }
        _ => return None,
    })
}

fn for_remedy(remedy: &Remedy) -> String {
    match remedy {
        Remedy::Decimal => "--decimal point reads 1,234.5 and --decimal comma reads 1.234,5".into(),
        Remedy::DateOrder => "--dates dmy or --dates mdy says which".into(),
        Remedy::Delimiter => "--delimiter names the character between cells".into(),
        Remedy::Encoding => "--encoding names another encoding, such as windows-1252".into(),
        Remedy::Header => "--header takes the first row for names".into(),
        Remedy::NoHeader => "--no-header takes the first row for data".into(),
        Remedy::Ignore(column) => format!("--ignore {} leaves it out", typed(column)),
        Remedy::Missing(word) => format!("--missing {} reads it as missing", typed(word)),
        Remedy::NotMissing(word) => format!("--not-missing {} reads it as a value", typed(word)),
        Remedy::Output => "--label names another".into(),
        Remedy::PadRows => "--pad-rows fills short rows with missing values".into(),
        Remedy::Sheet => "--sheet names the one to read".into(),
        Remedy::SkipRows(lines) => format!("--skip-rows {lines} skips a title"),
        Remedy::Text(column) => format!("--text {} reads the column as categories", typed(column)),
    }
}
