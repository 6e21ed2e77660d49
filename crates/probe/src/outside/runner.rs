//! Batches of runs, several at a time.

use std::path::Path;
use std::sync::Mutex;
use std::thread;

use boolcore::{KTerm, Point};
use oracles::{Answer, Control, Error, Result};
use rustc_hash::FxHashMap;

use super::journal::{Journal, RunId};
use super::{CommandLine, Exit, Outcome, Rules};
use crate::{Program, Report};

/// How many of a journal's passes are run again, from the fewest options to the most.
const RECHECKED_PASSES: usize = 8;
/// How often a steady program, and a flaky one, may disagree with its journal before that is stale.
const RECHECKS: (usize, usize) = (3, 24);

/// Told the number of runs so far and the present guess.
type Watcher<'a> = &'a (dyn Fn(usize, &KTerm) + Sync);

/// Runs a command for a probe. Each run has its own process group, and no standard input.
pub struct Runner<'a> {
    command: &'a CommandLine,
    rules: Rules,
    jobs: usize,
    interrupted: &'a Control,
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
    pub fn new(command: &'a CommandLine, rules: Rules, interrupted: &'a Control) -> Self {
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

    /// Runs the reproducers of `report` and some of the passes again, and refuses a journal that
    /// they contradict: the program has changed since it was written.
    pub fn recheck(&self, report: &Report) -> Result<()> {
        let passed = self.journal.runs().filter(|run| self.rules.judge(run.1) == Answer::False);
        let mut passes = Vec::from_iter(passed.map(|run| run.0));
        passes.retain(|point| !report.formula.eval(point));
        passes.sort_by_key(|&point| (std::cmp::Reverse(point.count_ones()), point));
        passes.dedup();
        let step = passes.len().div_ceil(RECHECKED_PASSES).max(1);
        let passes = passes.iter().step_by(step).chain(passes.last());
        let failures = report.ways.iter().filter(|way| way.failures.count > 0);
        let claims = failures.map(|way| (&way.point, Answer::True));
        let attempts = if report.disagreeing == 0 { RECHECKS.0 } else { RECHECKS.1 };
        for (point, then) in claims.chain(passes.map(|&point| (point, Answer::False))) {
            let run = |_| self.rules.run(self.command, point, self.interrupted);
            let differs = |now: &Outcome| self.rules.judge(now) != then;
            let agreeing = (0..attempts).map(run).find(|now| !now.as_ref().is_ok_and(differs));
            if agreeing.transpose()?.is_none() {
                let did = if then == Answer::True { "fails" } else { "passes" };
                return Err(Error::Invalid(format!(
                    "the program has changed since the journal was written; name another file. \
                     This no longer {did}: {}",
                    self.command.quoted(point)
                )));
            }
        }
        Ok(())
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
