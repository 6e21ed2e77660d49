//! The journal of a black box's answers.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use boolcore::Point;
use rustc_hash::{FxHashMap, FxHashSet};

use super::exchange::Exchange;
use super::log::{Log, LogHeader};
use super::protocol;
use crate::{Answer, Result};

/// Every answer is kept, and each is given back once. So a noisy box's second answer about a point
/// is not a copy of its first, and a resumed run sees what the earlier one saw.
pub(super) struct BoxJournal {
    log: Log,
    /// The earlier runs' replies that have not been given back, by the fingerprint of their point.
    unused: FxHashMap<u128, VecDeque<Vec<Answer>>>,
    replayed: FxHashSet<u128>,
}

impl BoxJournal {
    pub(super) fn open(path: &Path, command: &[OsString], vars: usize) -> Result<Self> {
        let words = Vec::from_iter(command.iter().map(|word| word.to_string_lossy()));
        let subject = serde_json::json!({ "box": words, "vars": vars });
        let header = LogHeader { format: "boollearn infer".into(), version: 1, subject };
        let mut unused = FxHashMap::<_, VecDeque<_>>::default();
        let log = Log::open(path, &header, |Exchange { question, answer }| {
            let point = protocol::parse_point(question.trim_start_matches("mq "), vars)?;
            unused
                .entry(point.fingerprint())
                .or_default()
                .push_back(protocol::parse_reply(&answer)?);
            Ok(())
        })?;
        Ok(Self { log, unused, replayed: FxHashSet::default() })
    }

    /// The next reply that an earlier run got about `point`.
    pub(super) fn take(&mut self, point: &Point) -> Option<Vec<Answer>> {
        let key = point.fingerprint();
        let reply = self.unused.get_mut(&key)?.pop_front()?;
        self.replayed.insert(key);
        Some(reply)
    }

    /// Whether a reply about `point` has been [taken](Self::take).
    pub(super) fn has_replayed(&self, point: &Point) -> bool {
        self.replayed.contains(&point.fingerprint())
    }

    pub(super) fn append(&mut self, exchange: &Exchange) -> Result<()> {
        self.log.append(exchange)
    }

    /// Begins a new file, and returns the name under which the old one is kept.
    pub(super) fn set_aside(&mut self) -> Result<PathBuf> {
        self.unused.clear();
        self.log.set_aside()
    }
}
