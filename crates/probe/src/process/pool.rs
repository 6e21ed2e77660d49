//! Threads that each take the next waiting run as soon as they are free.

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, Scope};

use boolcore::Point;
use oracles::{Error, Result};

use crate::outcome::Outcome;
use crate::queue::Queue;

type Run<'a> = &'a (dyn Fn(&Point) -> Result<Outcome> + Sync);

#[derive(Default)]
struct Backlog {
    /// The runs that have not started, each with the place for its outcome.
    waiting: VecDeque<(Point, Sender<Result<Outcome>>)>,
    workers: usize,
}

pub(super) struct Pool<'scope, 'env> {
    scope: &'scope Scope<'scope, 'env>,
    run: Run<'env>,
    jobs: usize,
    backlog: Arc<Mutex<Backlog>>,
    /// One for each run that has not been collected, the oldest first.
    outcomes: VecDeque<Receiver<Result<Outcome>>>,
}

impl<'scope, 'env> Pool<'scope, 'env> {
    pub(super) fn new(scope: &'scope Scope<'scope, 'env>, jobs: usize, run: Run<'env>) -> Self {
        Self { scope, run, jobs, backlog: Arc::default(), outcomes: VecDeque::new() }
    }
}

impl Queue for Pool<'_, '_> {
    fn is_concurrent(&self) -> bool {
        self.jobs > 1
    }

    fn submit(&mut self, point: Point) -> Result<()> {
        let (sender, receiver) = mpsc::channel();
        self.outcomes.push_back(receiver);
        let mut backlog = self.backlog.lock().expect("no job panics");
        backlog.waiting.push_back((point, sender));
        if backlog.workers < self.jobs {
            let (shared, run) = (self.backlog.clone(), self.run);
            let worker =
                thread::Builder::new().spawn_scoped(self.scope, move || work(&shared, run));
            worker.map_err(|error| Error::Oracle(format!("cannot start a job: {error}")))?;
            backlog.workers += 1;
        }
        Ok(())
    }

    fn collect(&mut self, count: usize, outcomes: &mut Vec<Outcome>) -> Result<()> {
        for receiver in self.outcomes.drain(..count) {
            outcomes.push(receiver.recv().expect("no job panics")?);
        }
        Ok(())
    }
}

/// When a probe ends early, no further run starts.
impl Drop for Pool<'_, '_> {
    fn drop(&mut self) {
        if let Ok(mut backlog) = self.backlog.lock() {
            backlog.waiting.clear();
        }
    }
}

fn work(backlog: &Mutex<Backlog>, run: Run) {
    loop {
        let mut backlog = backlog.lock().expect("no job panics");
        let Some((point, sender)) = backlog.waiting.pop_front() else {
            backlog.workers -= 1;
            return;
        };
        drop(backlog);
        sender.send(run(&point)).ok();
    }
}
