//! Time as the children see it: it stands still while they are suspended.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

/// The time spent suspended so far. It stays locked during a suspension, so that nobody reads the
/// clock before that is added.
fn suspended() -> MutexGuard<'static, Duration> {
    static TOTAL: Mutex<Duration> = Mutex::new(Duration::ZERO);
    TOTAL.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Stops every [`Stopwatch`] while `pause` runs.
#[cfg(unix)]
pub(super) fn uncounted<T>(pause: impl FnOnce() -> T) -> T {
    let (mut total, start) = (suspended(), Instant::now());
    let result = pause();
    *total += start.elapsed();
    result
}

pub(super) struct Stopwatch {
    start: Instant,
    suspended_before: Duration,
}

impl Stopwatch {
    pub(super) fn start() -> Self {
        let total = suspended();
        Self { start: Instant::now(), suspended_before: *total }
    }

    pub(super) fn elapsed(&self) -> Duration {
        let total = suspended();
        self.start.elapsed().saturating_sub(*total - self.suspended_before)
    }
}

/// Sleeps between two looks at a child. The pause grows with the wait, so it adds about 1% to a
/// run of any length.
pub(super) fn pause_after(waited: Duration) {
    thread::sleep((waited / 64).clamp(Duration::from_micros(100), Duration::from_millis(20)));
}
