//! The journal of a teacher's answers.

use std::ffi::OsString;
use std::fs;
use std::mem;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128;

use super::exchange::Exchange;
use super::log::{Log, LogHeader};
use crate::{Error, Result};

/// Answers, by the fingerprint of their question.
type Answers = FxHashMap<u128, String>;

pub(super) struct AnswerJournal {
    path: PathBuf,
    header: LogHeader,
    log: Log,
    earlier: Answers,
    /// This run's answers about points, which hold even if the earlier ones turn out stale.
    new_points: Answers,
}

impl AnswerJournal {
    pub(super) fn open(path: &Path, command: &[OsString], vars: usize) -> Result<Self> {
        let words: Vec<_> = command.iter().map(|word| word.to_string_lossy()).collect();
        let subject = serde_json::json!({ "teacher": words, "vars": vars });
        let header = LogHeader { format: "boollearn exact".into(), version: 1, subject };
        let (log, earlier) = read(path, &header)?;
        Ok(Self { path: path.into(), header, log, earlier, new_points: Answers::default() })
    }

    /// What an earlier run was told.
    pub(super) fn earlier_answer(&self, question: &str) -> Option<&str> {
        self.earlier.get(&xxh3_128(question.as_bytes())).map(String::as_str)
    }

    pub(super) fn append(&mut self, exchange: &Exchange) -> Result<()> {
        if !self.earlier.is_empty() && exchange.question.starts_with("mq") {
            self.new_points.insert(xxh3_128(exchange.question.as_bytes()), exchange.answer.clone());
        }
        self.log.append(exchange).map_err(|error| Error::Oracle(error.to_string()))
    }

    /// Begins a new file, and returns the name under which the old one is kept.
    pub(super) fn set_aside(&mut self) -> Result<PathBuf> {
        let aside = move_aside(&self.path)?;
        (self.log, self.earlier) =
            (read(&self.path, &self.header)?.0, mem::take(&mut self.new_points));
        Ok(aside)
    }
}

fn read(path: &Path, header: &LogHeader) -> Result<(Log, Answers)> {
    let mut answers = Answers::default();
    let log = Log::open(path, header, |exchange: Exchange| {
        answers.insert(xxh3_128(exchange.question.as_bytes()), exchange.answer);
        Ok(())
    });
    Ok((log.map_err(|error| Error::Invalid(error.to_string()))?, answers))
}

/// Renames a journal of another target, and returns its new name.
pub(super) fn move_aside(path: &Path) -> Result<PathBuf> {
    let mut names = (1u64..).map(|number| path.with_added_extension(format!("old-{number}")));
    let aside = names.find(|name| name.symlink_metadata().is_err()).expect("names do not run out");
    fs::rename(path, &aside).map_err(|error| {
        let path = path.display();
        Error::Invalid(format!("journal {path} is of another target, and cannot be moved: {error}"))
    })?;
    Ok(aside)
}
