//! The journal of a teacher's answers.

use std::ffi::OsString;
use std::mem;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128;

use super::exchange::Exchange;
use super::log::{Log, LogHeader};
use crate::Result;

/// Answers, by the fingerprint of their question.
type Answers = FxHashMap<u128, String>;

pub(super) struct AnswerJournal {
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
        let mut earlier = Answers::default();
        let log = Log::open(path, &header, |Exchange { question, answer }| {
            earlier.insert(xxh3_128(question.as_bytes()), answer);
            Ok(())
        })?;
        Ok(Self { log, earlier, new_points: Answers::default() })
    }

    /// What an earlier run was told.
    pub(super) fn earlier_answer(&self, question: &str) -> Option<&str> {
        self.earlier.get(&xxh3_128(question.as_bytes())).map(String::as_str)
    }

    pub(super) fn append(&mut self, exchange: &Exchange) -> Result<()> {
        if !self.earlier.is_empty() && exchange.question.starts_with("mq") {
            self.new_points.insert(xxh3_128(exchange.question.as_bytes()), exchange.answer.clone());
        }
        self.log.append(exchange)
    }

    /// Begins a new file, and returns the name under which the old one is kept.
    pub(super) fn set_aside(&mut self) -> Result<PathBuf> {
        self.earlier = mem::take(&mut self.new_points);
        self.log.set_aside()
    }
}
