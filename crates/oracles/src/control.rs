//! The one way to stop long work and to watch it, and the reasons for which work stops.

use std::any::Any;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use serde::{Deserialize, Serialize};

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StopReason {
    /// It did all that it set out to do.
    Done,
    /// Its budget of queries, examples or work was spent.
    Budget,
    /// The deadline of its [`Control`] passed.
    Deadline,
    /// Its [`Control`] was cancelled.
    Cancelled,
    /// The learner saw no hope in going on.
    GaveUp,
}

type Listener = Arc<dyn Fn(&dyn Any) + Send + Sync>;

/// A deadline, a way to cancel, and listeners for progress. The default never stops anything.
///
/// It is passed beside a learner's settings, which thus stay plain values. Clones share the flag
/// that cancels, so one can be kept by another thread or a signal handler.
///
/// ```
/// use std::time::{Duration, Instant};
///
/// use oracles::{Control, StopReason};
///
/// let control = Control::default().with_deadline(Instant::now() + Duration::from_secs(60));
/// assert_eq!(control.stop_reason(), None);
///
/// let remote = control.clone();
/// std::thread::spawn(move || remote.cancel()).join().unwrap();
/// assert_eq!(control.stop_reason(), Some(StopReason::Cancelled));
/// ```
#[derive(Clone, Default)]
pub struct Control {
    deadline: Option<Instant>,
    cancelled: Arc<AtomicBool>,
    listeners: Vec<Listener>,
}

impl Control {
    /// The same control, which also stops at `deadline`. An earlier deadline stays.
    pub fn with_deadline(self, deadline: impl Into<Option<Instant>>) -> Self {
        Self { deadline: self.deadline.into_iter().chain(deadline.into()).min(), ..self }
    }

    /// The same control, which hands each report of type `P` to `listener`, on any thread. Each
    /// kind of work names the type that it reports.
    pub fn on_progress<P: Any>(mut self, listener: impl Fn(&P) + Send + Sync + 'static) -> Self {
        self.listeners.push(Arc::new(move |report| report.downcast_ref().map_or((), &listener)));
        self
    }

    /// A control that stops with this one and has no listener, for work on the side.
    pub fn silent(&self) -> Self {
        Self { deadline: self.deadline, cancelled: self.cancelled.clone(), listeners: Vec::new() }
    }

    /// Asks the work under this control, and under its clones, to return the best that it has.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// The flag that [`cancel`](Self::cancel) raises, for a signal handler to raise.
    pub fn cancel_flag(&self) -> &Arc<AtomicBool> {
        &self.cancelled
    }

    /// Why the work should stop now, if it should. It takes no lock, and reads the clock only if
    /// there is a deadline.
    #[inline]
    pub fn stop_reason(&self) -> Option<StopReason> {
        if self.cancelled.load(Ordering::Relaxed) {
            return Some(StopReason::Cancelled);
        }
        self.deadline.filter(|&deadline| Instant::now() >= deadline).map(|_| StopReason::Deadline)
    }

    /// Whether the work should stop now.
    #[inline]
    pub fn should_stop(&self) -> bool {
        self.stop_reason().is_some()
    }

    /// Tells the listeners for `P` how the work is going.
    pub fn report<P: Any>(&self, progress: &P) {
        self.listeners.iter().for_each(|listener| listener(progress));
    }
}

impl fmt::Debug for Control {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { deadline, cancelled, .. } = self;
        let mut fields = f.debug_struct("Control");
        fields.field("deadline", deadline).field("cancelled", cancelled).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;
    use std::time::Duration;

    use super::*;

    #[test]
    fn the_earliest_deadline_holds_and_cancelling_comes_first() {
        let (now, hour) = (Instant::now(), Duration::from_secs(3600));
        let patient = Control::default().with_deadline(now + hour);
        let late = patient.clone().with_deadline(now).with_deadline(now + hour).with_deadline(None);
        assert_eq!((patient.stop_reason(), late.stop_reason()), (None, Some(StopReason::Deadline)));
        patient.silent().cancel();
        assert_eq!(late.stop_reason(), Some(StopReason::Cancelled));
    }

    #[test]
    fn a_listener_hears_its_own_type_alone() {
        let (sender, heard) = mpsc::channel();
        let control = Control::default().on_progress(move |&n: &u8| sender.send(n).unwrap());
        control.report(&1u8);
        control.report(&"another kind of work");
        control.silent().report(&2u8);
        assert_eq!(Vec::from_iter(heard.try_iter()), [1]);
    }
}
