//! One trial: its random streams, its clock, and the net that catches its errors and panics.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
use std::time::Instant;

use oracles::{Outcome, Rng, Status, stream};

use crate::record::{Ending, Measure, Record};

/// Longer messages are cut, so that a record stays small.
const MAX_NOTE_CHARS: usize = 500;

/// Runs any trial of one cell.
pub(crate) type Job = Box<dyn Fn(&mut Trial) -> oracles::Result<()> + Send + Sync>;

/// A trial under way.
pub(crate) struct Trial {
    seed: u64,
    number: String,
    record: Record<'static>,
}

impl Trial {
    /// Runs a trial to its record, whatever `job` does.
    pub(crate) fn run(job: &Job, seed: u64, cell: u32, trial: u32) -> Record<'static> {
        let measures = Vec::with_capacity(Measure::ALL.len());
        let record = Record { cell, trial, measures, ..Record::default() };
        let mut this = Self { seed, number: trial.to_string(), record };
        let result = caught(|| job(&mut this));
        this.settle(result);
        this.record
    }

    /// The random numbers for one purpose. They depend on the seed, the trial's number and
    /// `subject` alone, so cells with one subject are paired.
    pub(crate) fn stream(&self, purpose: &str, subject: &str) -> Rng {
        stream(self.seed, &[purpose, subject, &self.number])
    }

    pub(crate) fn measure(&mut self, measure: Measure, value: f64) {
        self.record.measures.push((measure, value));
    }

    /// Sets the row's `note`.
    pub(crate) fn note(&mut self, note: &str) {
        let printable = |letter: char| if letter.is_control() { ' ' } else { letter };
        self.record.note = note.chars().take(MAX_NOTE_CHARS).map(printable).collect();
    }

    /// Times `work`. If it fails, the trial goes on to record what was spent.
    fn timed<T>(&mut self, work: impl FnOnce() -> oracles::Result<T>) -> Option<T> {
        let start = Instant::now();
        let result = caught(work);
        self.measure(Measure::Seconds, start.elapsed().as_nanos() as f64 / 1e9);
        self.settle(result)
    }

    /// Runs a learner, and returns its formula if it gave one.
    pub(crate) fn learn<F>(
        &mut self,
        learner: impl FnOnce() -> oracles::Result<Outcome<F>>,
    ) -> Option<F> {
        let outcome = self.timed(learner)?;
        self.record.ending = Ending::Returned(outcome.status);
        self.record.metrics = outcome.metrics;
        Some(outcome.formula)
    }

    /// Runs a claim's trial.
    pub(crate) fn observe(&mut self, claim: impl FnOnce() -> oracles::Result<Option<f64>>) {
        match self.timed(claim) {
            Some(Some(value)) => {
                self.record.ending = Ending::Measured;
                self.measure(Measure::Value, value);
            }
            Some(None) => self.record.ending = Ending::Inapplicable,
            None => {}
        }
    }

    fn settle<T>(&mut self, result: Result<oracles::Result<T>, String>) -> Option<T> {
        let (ending, note) = match result {
            Ok(Ok(value)) => return Some(value),
            Ok(Err(error)) if error.clone().into_stop_reason().is_ok() => {
                (Ending::Returned(Status::Incomplete), error.to_string())
            }
            Ok(Err(error)) => (Ending::Error, error.to_string()),
            Err(message) => (Ending::Panic, message),
        };
        self.record.ending = ending;
        self.note(&note);
        None
    }
}

thread_local! {
    static CATCHING: Cell<bool> = const { Cell::new(false) };
    static PANIC_SITE: RefCell<String> = const { RefCell::new(String::new()) };
}

/// The result of `work`, or the message and place of its panic.
fn caught<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    // Only a hook learns the place. It also keeps a million panics off the terminal; a traced
    // run, which is a replay, still gets the usual message and backtrace.
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            PANIC_SITE.set(info.location().map(ToString::to_string).unwrap_or_default());
            if !CATCHING.get() || tracing::enabled!(tracing::Level::TRACE) {
                usual(info);
            }
        }));
    });
    let outer = CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    CATCHING.set(outer);
    result.map_err(|payload| {
        let owned = payload.downcast_ref::<String>().map(String::as_str);
        let message = owned.or(payload.downcast_ref::<&str>().copied()).unwrap_or("a panic");
        format!("{message} (at {})", PANIC_SITE.take())
    })
}
