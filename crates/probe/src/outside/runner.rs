//! Batches of runs, several at a time.

use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::thread;

use boolcore::{KTerm, Point};
use oracles::{Answer, Result};
use rustc_hash::FxHashMap;

use super::journal::{Journal, RunId};
use super::{CommandLine, Exit, Outcome, Rules};
use crate::Program;

/// Told the number of runs so far and the present guess.
type Watcher<'a> = &'a (dyn Fn(usize, &KTerm) + Sync);

/// Runs a command for a probe. Each run has its own process group, and no standard input.
pub struct Runner<'a> {
    command: &'a CommandLine,
    rules: Rules,
    jobs: usize,
    interrupted: &'a AtomicBool,
    watcher: Watcher<'a>,
    journal: Journal,
    /// How often each configuration has been asked for.
    asked: FxHashMap<Point, usize>,
    guess: KTerm,
    /// The runs so far, for the watcher.
    ended: usize,
    unmatched: usize,
}

impl<'a> Runner<'a> {
    /// Makes one run at a time. Raising `interrupted` kills the runs under way, and ends the probe
    /// with its present guess.
    pub fn new(command: &'a CommandLine, rules: Rules, interrupted: &'a AtomicBool) -> Self {
        Self {
            command,
            rules,
            jobs: 1,
            interrupted,
            watcher: &|_, _| {},
            journal: Journal::default(),
            asked: FxHashMap::default(),
            guess: KTerm::constant(false),
            ended: 0,
            unmatched: 0,
        }
    }

    /// Makes up to `jobs` runs at a time.
    pub fn with_jobs(self, jobs: usize) -> Self {
        Self { jobs: jobs.max(1), ..self }
    }

    /// Calls `watcher` after each run, with the number so far and the present guess.
    pub fn with_watcher(self, watcher: &'a (dyn Fn(usize, &KTerm) + Sync)) -> Self {
        Self { watcher, ..self }
    }

    /// Records each run in a file as it ends, and makes no run that is already there. A file of
    /// another command, other options or other rules is refused.
    pub fn with_journal(self, path: &Path) -> Result<Self> {
        Ok(Self { journal: Journal::open(path, self.command, &self.rules)?, ..self })
    }

    /// The number of runs on record, those read from the journal included.
    pub fn recorded(&self) -> usize {
        self.journal.len()
    }

    /// How many of the runs asked for failed without the output that the rules require, and so
    /// count as passes.
    pub fn unmatched(&self) -> usize {
        self.unmatched
    }

    /// The first run of `point` that counts as `answer`.
    pub fn outcome(&self, point: &Point, answer: Answer) -> Option<&Outcome> {
        let run = |repeat| self.journal.get(&RunId { options: point.clone(), repeat });
        (0..).map_while(run).find(|outcome| self.rules.judge(outcome) == answer)
    }

    /// Makes these runs and records them. After an error no more are started, and that of the
    /// earliest run is returned, so that it is the same at any number of jobs.
    fn make(&mut self, runs: &[&RunId]) -> Result<()> {
        let queue = Mutex::new(runs.iter().enumerate());
        let record = Mutex::new((&mut self.journal, &mut self.ended));
        let make_one = |id: &RunId| {
            let outcome = self.rules.run(self.command, &id.options, self.interrupted)?;
            let (journal, ended) = &mut *record.lock().expect("no job panics");
            **ended += 1;
            (self.watcher)(**ended, &self.guess);
            journal.record(id.clone(), outcome)
        };
        let queue = || queue.lock().expect("no job panics");
        let job = || {
            let mut taken = std::iter::from_fn(|| queue().next());
            let error = taken.find_map(|(place, id)| Some((place, make_one(id).err()?)));
            error.inspect(|_| *queue() = [].iter().enumerate())
        };
        thread::scope(|scope| {
            let others: Vec<_> = (1..self.jobs.min(runs.len())).map(|_| scope.spawn(job)).collect();
            let own = job();
            let others = others.into_iter().filter_map(|job| job.join().expect("no job panics"));
            others
                .chain(own)
                .min_by_key(|(place, _)| *place)
                .map_or(Ok(()), |(_, error)| Err(error))
        })
    }
}

impl Program for Runner<'_> {
    fn run(&mut self, batch: &[Point]) -> Result<Vec<Answer>> {
        let identify = |point: &Point| {
            let asked = self.asked.entry(point.clone()).or_default();
            *asked += 1;
            RunId { options: point.clone(), repeat: *asked - 1 }
        };
        let ids: Vec<RunId> = batch.iter().map(identify).collect();
        let new: Vec<&RunId> = ids.iter().filter(|id| self.journal.get(id).is_none()).collect();
        self.ended += ids.len() - new.len();
        self.make(&new)?;
        let outcomes = ids.iter().map(|id| self.journal.get(id).expect("it has been made"));
        let is_unmatched = |outcome: &&Outcome| {
            outcome.exit != Exit::Status(0) && self.rules.judge(outcome) == Answer::False
        };
        self.unmatched += outcomes.clone().filter(is_unmatched).count();
        Ok(outcomes.map(|outcome| self.rules.judge(outcome)).collect())
    }

    fn on_guess(&mut self, guess: &KTerm) {
        self.guess = guess.clone();
        (self.watcher)(self.ended, guess);
    }
}
