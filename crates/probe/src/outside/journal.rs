//! The journal: every run's outcome, so that none has to be made twice.

use std::path::Path;

use boolcore::Point;
use oracles::process::{Log, LogHeader};
use oracles::{Error, Result};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{CommandLine, Outcome, Pattern, Rules};

const FORMAT: &str = "boollearn probe";
const VERSION: u32 = 1;

/// Names a run whatever the order in which runs end.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct RunId {
    /// One digit for each option.
    pub(crate) options: Point,
    /// How many runs of this configuration were asked for before.
    pub(crate) repeat: usize,
}

#[derive(Serialize, Deserialize)]
struct Record {
    #[serde(flatten)]
    id: RunId,
    #[serde(flatten)]
    outcome: Outcome,
}

/// Outcomes in memory, and in a file if one is named.
#[derive(Default)]
pub(crate) struct Journal {
    outcomes: FxHashMap<RunId, Outcome>,
    log: Option<Log>,
}

impl Journal {
    pub(crate) fn open(path: &Path, command: &CommandLine, rules: &Rules) -> Result<Self> {
        // All that decides an outcome. The seed and the budget only decide which runs are wanted.
        let mut subject = json!({
            "command": command.template(),
            "options": command.options().words(),
            "timeout": rules.timeout.map(|limit| limit.as_secs_f64()),
            "fails-with": rules.fails_with.as_ref().map(Pattern::as_str),
        });
        if rules.tries > 1 {
            subject["tries"] = json!(rules.tries);
        }
        let header = LogHeader { format: FORMAT.into(), version: VERSION, subject };
        let mut outcomes = FxHashMap::default();
        let accept = |Record { id, outcome }| {
            let (found, expected) = (id.options.len(), command.options().count());
            if found != expected {
                return Err(format!("it has {found} options, not {expected}"));
            }
            outcomes.insert(id, outcome);
            Ok(())
        };
        let log = Log::open(path, &header, accept).map_err(|e| Error::Invalid(e.to_string()))?;
        Ok(Self { outcomes, log: Some(log) })
    }

    pub(crate) fn len(&self) -> usize {
        self.outcomes.len()
    }

    pub(crate) fn runs(&self) -> impl Iterator<Item = (&Point, &Outcome)> {
        self.outcomes.iter().map(|(id, outcome)| (&id.options, outcome))
    }

    pub(crate) fn get(&self, id: &RunId) -> Option<&Outcome> {
        self.outcomes.get(id)
    }

    pub(crate) fn record(&mut self, id: RunId, outcome: Outcome) -> Result<()> {
        let record = Record { id, outcome };
        if let Some(log) = &mut self.log {
            log.append(&record).map_err(|error| Error::Oracle(error.to_string()))?;
        }
        self.outcomes.insert(record.id, record.outcome);
        Ok(())
    }
}
