//! A checked spec, and a run of its trials.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use xxhash_rust::xxh3::xxh3_64;

use crate::directory::Directory;
use crate::journal::{Header, Writer};
use crate::plan::{Plan, Shard, distinct};
use crate::results::Results;
use crate::trial::{Job, Trial};
use crate::{Error, Registry, Result, report, spec};

/// An overflow of the stack ends the process, so a learner gets more than a main thread has.
const STACK_BYTES: usize = 64 << 20;

/// A spec in which every cell can run.
pub struct Experiment {
    spec: String,
    plan: Plan,
    /// One for each cell of the plan.
    jobs: Vec<Job>,
}

impl Experiment {
    /// Reads a spec and checks each of its cells.
    pub fn from_spec(spec: &str, registry: &Registry) -> Result<Self> {
        Self::from_spec_in(spec, Path::new(""), registry)
    }

    /// As [`from_spec`](Self::from_spec), for a spec whose paths start at `folder`.
    pub fn from_spec_in(spec: &str, folder: &Path, registry: &Registry) -> Result<Self> {
        let (plan, jobs) = spec::read(spec, folder, registry)?;
        Ok(Self { spec: spec.into(), plan, jobs })
    }

    /// A table of each study's cells, with the rows that they will have in `trials.csv`.
    pub fn grid(&self) -> String {
        report::grid(&self.plan)
    }

    /// Runs the trial of one row of `trials.csv` again, on this thread, and returns the row as
    /// pairs of column and value. Its queries and the learner's decisions are `tracing` events.
    pub fn replay(&self, row: u64) -> Result<Vec<(String, String)>> {
        let found = self.plan.rows().nth(row as usize).ok_or_else(|| {
            Error::Refused(format!("the rows are 0 to {}, not {row}", self.plan.trials() - 1))
        });
        let (cell, trial) = found?;
        let record = Trial::run(&self.jobs[cell as usize], self.plan.seed, cell, trial);
        Ok(report::row_of(&self.plan, row, record))
    }

    /// Prepares to run those trials of `shard` that `directory` does not hold yet.
    pub fn start(&self, directory: &Path, shard: Shard) -> Result<Run<'_>> {
        let program = std::env::current_exe().and_then(fs::read).unwrap_or_default();
        let header = Header {
            version: env!("CARGO_PKG_VERSION").into(),
            build: xxh3_64(&program),
            shard,
            spec: self.spec.clone(),
            plan: self.plan.clone(),
        };
        let directory = Directory(directory);
        directory.admit(&header)?;
        let claim = directory.claim(shard)?;
        let before = directory.read()?.unwrap_or_else(|| Results::empty(header.clone()));
        before.header.agrees_with(&header, directory.0)?;
        let other_build = before.builds.iter().any(|&build| build != header.build);
        if other_build {
            self.recheck(&before, directory.0)?;
        }

        let rows = self.plan.rows().zip(before.done()).zip(0..);
        let (mut kept, mut pending) = (0, Vec::new());
        for ((trial, done), _) in rows.filter(|&(_, row)| shard.has(row)) {
            if done { kept += 1 } else { pending.push(trial) }
        }
        // Round by round, so that a partial report covers every cell. Grids tend to grow dearer
        // towards their end, and dear trials should not come last.
        pending.sort_unstable_by_key(|&(cell, trial)| (trial, Reverse(cell)));

        // A journal of no trials still brings a new title or note to the report.
        let is_news = !pending.is_empty() || before.header.spec != header.spec;
        let journal = is_news.then(|| directory.start_journal(&header)).transpose()?;

        Ok(Run { experiment: self, pending, kept, other_build, journal, _claim: claim })
    }

    /// Runs a finished trial of each learner's first and last cell in each study again, so that
    /// the trials of a learner that has since been edited are not passed off as new.
    fn recheck(&self, before: &Results, directory: &Path) -> Result<()> {
        let mut ends = BTreeMap::new();
        for (number, ((study, cell), trials)) in self.plan.cells().zip(&before.cells).enumerate() {
            if let Some(trial) = trials.finished().next() {
                let sample = (number, trial);
                ends.entry((&study.name, cell.label())).or_insert([sample; 2])[1] = sample;
            }
        }
        let differs = |(cell, trial): (usize, usize)| {
            let record = Trial::run(&self.jobs[cell], self.plan.seed, cell as u32, trial as u32);
            !before.cells[cell].agrees_with(record)
        };
        match ends.into_iter().find(|(_, samples)| distinct(*samples).into_iter().any(differs)) {
            None => Ok(()),
            Some(((_, learner), _)) => Err(Error::Refused(format!(
                "{} holds trials of another build, in which {learner} behaved differently; \
                 delete it or use another directory",
                directory.display()
            ))),
        }
    }
}

/// The trials that are left of one shard, and the journal that will take them.
pub struct Run<'a> {
    experiment: &'a Experiment,
    pending: Vec<(u32, u32)>,
    kept: u64,
    other_build: bool,
    journal: Option<Writer>,
    _claim: File,
}

impl Run<'_> {
    /// The shard's trials that earlier runs finished.
    pub fn kept(&self) -> u64 {
        self.kept
    }

    /// Whether another build of the program has written to the directory. A sample of its trials
    /// was run again with the same results, but its times may be out of date.
    pub fn follows_another_build(&self) -> bool {
        self.other_build
    }

    /// The trials to run.
    pub fn pending(&self) -> u64 {
        self.pending.len() as u64
    }

    /// Runs the trials, one on each thread of the current rayon pool, and calls `progress` as each
    /// reaches the journal.
    pub fn finish(self, progress: impl Fn() + Sync) -> Result<()> {
        let Some(journal) = self.journal else { return Ok(()) };
        let Experiment { plan, jobs, .. } = self.experiment;
        // Threads take one trial at a time, because costs differ too much to share them out.
        let next = AtomicUsize::new(0);
        let work = || {
            let mut scratch = Vec::new();
            while let Some(&(cell, trial)) = self.pending.get(next.fetch_add(1, Ordering::Relaxed))
            {
                let record = Trial::run(&jobs[cell as usize], plan.seed, cell, trial);
                if !journal.append(&record, &mut scratch) {
                    break;
                }
                progress();
            }
        };
        // Each works in a pool of its own: a parallel learner is then timed on one thread always.
        let started = rayon::broadcast(|_| {
            let alone = rayon::ThreadPoolBuilder::new().num_threads(1).stack_size(STACK_BYTES);
            alone.build().map(|pool| pool.install(work))
        });
        journal.close()?;
        // One thread is enough to finish the trials.
        let any = started.into_iter().reduce(Result::or).expect("a pool has a thread");
        any.map_err(|error| Error::Refused(format!("cannot start a thread: {error}")))
    }
}
