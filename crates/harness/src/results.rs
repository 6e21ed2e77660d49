//! The trials of an experiment, merged from its journals and kept by column.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::num::NonZeroU32;
use std::path::Path;

use crate::Result;
use crate::journal::{Header, Reader};
use crate::plan::{Plan, Study};
use crate::record::{Ending, Measure, Record};

/// The finished trials of one cell. Each column is indexed by trial, with NaN for no value.
#[derive(Default)]
pub(crate) struct Trials {
    pub(crate) endings: Vec<Option<Ending>>,
    pub(crate) notes: BTreeMap<u32, String>,
    measures: [Vec<f64>; Measure::ALL.len()],
    pub(crate) metrics: BTreeMap<String, Vec<f64>>,
}

impl Trials {
    pub(crate) fn get(&self, measure: Measure, trial: usize) -> Option<f64> {
        self.measures[measure as usize].get(trial).copied().filter(|value| !value.is_nan())
    }

    /// The numbers of the finished trials.
    pub(crate) fn finished(&self) -> impl Iterator<Item = usize> {
        (0..self.endings.len()).filter(|&trial| self.endings[trial].is_some())
    }

    pub(crate) fn succeeded(&self, trial: usize) -> bool {
        self.get(Measure::Success, trial) == Some(1.0)
    }

    /// Whether a trial on a black box succeeded with a formula that differs from the target.
    pub(crate) fn is_inexact(&self, trial: usize) -> bool {
        self.succeeded(trial) && self.get(Measure::Equivalent, trial) == Some(0.0)
    }

    /// The time of all the finished trials.
    pub(crate) fn seconds(&self) -> f64 {
        self.finished().filter_map(|trial| self.get(Measure::Seconds, trial)).sum()
    }

    /// What a trial cost, if it succeeded. A learner that gives up early must not look cheap.
    pub(crate) fn cost(&self, measure: Measure, trial: usize) -> Option<f64> {
        self.get(measure, trial).filter(|_| self.succeeded(trial))
    }

    /// Keeps a record, unless the trial is there already. Returns false if there is no such trial.
    pub(crate) fn insert(&mut self, record: Record, trial: usize) -> bool {
        let count = self.endings.len();
        match self.endings.get_mut(trial) {
            Some(ending @ None) => *ending = Some(record.ending),
            other => return other.is_some(),
        }
        for (measure, value) in record.measures {
            let column = &mut self.measures[measure as usize];
            column.resize(count, f64::NAN);
            column[trial] = value;
        }
        for (name, value) in record.metrics {
            match self.metrics.get_mut(name) {
                Some(column) => column[trial] = value,
                None => {
                    self.metrics.entry(name.into()).or_insert(vec![f64::NAN; count])[trial] = value
                }
            }
        }
        if !record.note.is_empty() {
            self.notes.insert(trial as u32, record.note);
        }
        true
    }

    /// Whether a finished trial went as `record` did, times and messages aside.
    pub(crate) fn agrees_with(&self, record: Record) -> bool {
        let trial = record.trial as usize;
        let mut again = Self::new(1);
        again.insert(record, 0);
        self.timeless(trial) == again.timeless(0)
    }

    fn timeless(&self, trial: usize) -> (Option<Ending>, Vec<(&str, f64)>) {
        let measures = Measure::ALL.map(|kind| (kind.column(), &self.measures[kind as usize]));
        let columns = measures
            .into_iter()
            .chain(self.metrics.iter().map(|(name, column)| (name.as_str(), column)));
        let values = columns.filter_map(|(name, column)| Some((name, *column.get(trial)?)));
        let lasting = |(name, value): &(&str, f64)| !name.ends_with("seconds") && !value.is_nan();
        (self.endings[trial], values.filter(lasting).collect())
    }

    /// Room for `count` trials, none finished.
    pub(crate) fn new(count: u32) -> Self {
        Self { endings: vec![None; count as usize], ..Self::default() }
    }
}

/// Everything that the journals of one experiment hold.
pub struct Results {
    /// The latest journal's header, whose title and notes the report shows.
    pub(crate) header: Header,
    /// One for each cell of the plan.
    pub(crate) cells: Vec<Trials>,
    pub(crate) builds: BTreeSet<u64>,
    shard_counts: BTreeSet<NonZeroU32>,
    pub(crate) notes: Vec<String>,
}

impl Results {
    /// Reads one journal. Gives `None` if it ends before its first record could begin.
    pub fn from_journal(bytes: &[u8]) -> Result<Option<Self>> {
        let mut results = None;
        Self::merge(&mut results, bytes, Path::new("the input"))?;
        Ok(results)
    }

    /// Adds the journal at `path` to those read so far.
    pub(crate) fn merge(into: &mut Option<Self>, input: impl Read, path: &Path) -> Result<()> {
        let mut reader = Reader::new(input, path);
        let Some(header) = reader.header()? else { return Ok(()) };
        let (build, shard) = (header.build, header.shard);
        let results = match into {
            Some(results) => header.agrees_with(&results.header, path).map(|()| results)?,
            None => into.insert(Self::empty(header)),
        };
        results.shard_counts.insert(shard.count);
        let mut has_trials = false;
        let damaged = reader.records(|record| {
            has_trials = true;
            let (cell, trial) = (record.cell as usize, record.trial as usize);
            results.cells.get_mut(cell).is_some_and(|trials| trials.insert(record, trial))
        })?;
        results.builds.extend(has_trials.then_some(build));
        if damaged > 0 {
            results
                .notes
                .push(format!("{} is damaged; its sound records are used", path.display()));
        }
        Ok(())
    }

    pub(crate) fn empty(header: Header) -> Self {
        let cells = header.plan.cells().map(|(_, cell)| Trials::new(cell.trials)).collect();
        let (builds, shard_counts, notes) = Default::default();
        Self { header, cells, builds, shard_counts, notes }
    }

    pub(crate) fn plan(&self) -> &Plan {
        &self.header.plan
    }

    /// Each study with the trials of its cells.
    pub(crate) fn studies(&self) -> impl Iterator<Item = (&Study, &[Trials])> {
        let mut rest = self.cells.as_slice();
        self.plan().studies.iter().map(move |study| {
            (study, rest.split_off(..study.cells.len()).expect("there is one for each cell"))
        })
    }

    /// Whether each row is finished, in order.
    pub(crate) fn done(&self) -> impl Iterator<Item = bool> {
        self.cells.iter().flat_map(|trials| trials.endings.iter().map(Option::is_some))
    }

    /// The time of all finished trials.
    pub(crate) fn seconds(&self) -> f64 {
        self.cells.iter().map(Trials::seconds).sum()
    }

    /// The number of finished trials.
    pub fn finished(&self) -> u64 {
        self.done().filter(|&done| done).count() as u64
    }

    /// A sentence on the trials that are not finished, with their shards, if there are any.
    pub fn missing(&self) -> Option<String> {
        let (total, finished) = (self.plan().trials(), self.finished());
        let mut sentence = format!("{} of {total} trials are missing", total - finished);
        for &count in self.shard_counts.iter().filter(|count| count.get() > 1) {
            let rows = self.done().zip(0u32..).filter(|(done, _)| !done);
            let shards: BTreeSet<u32> = rows.map(|(_, row)| row % count).collect();
            let names: Vec<_> = shards.iter().map(|index| format!("{index}/{count}")).collect();
            let noun = if names.len() == 1 { "shard" } else { "shards" };
            sentence += &format!(", from {noun} {}", names.join(", "));
        }
        (finished < total).then_some(sentence)
    }

    /// Faults of the journals that did not stop the reading.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}
