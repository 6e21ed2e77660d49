//! How far the probe plans ahead of the outcomes that it has.

use crate::inference::Purpose;
use crate::tuning::Tuning;

/// A sliding window of pending runs. A longer one keeps the jobs busy behind a slow run, but each
/// run is then chosen from older evidence.
#[derive(Clone, Copy)]
pub(crate) struct Window {
    /// Its length for the runs that follow up the latest outcomes.
    searching: usize,
    /// Its length for those that are due unless there is a surprise.
    checking: usize,
    /// How many outcomes are read before it is filled again.
    pub(crate) stride: usize,
}

impl Window {
    pub(crate) fn new(jobs: usize, is_concurrent: bool, tuning: &Tuning) -> Self {
        let scaled = |scale: f64| match is_concurrent {
            true => (scale * jobs as f64).ceil() as usize,
            false => jobs,
        };
        Self {
            searching: scaled(tuning.searching_window),
            checking: scaled(tuning.checking_window),
            stride: scaled(tuning.stride),
        }
    }

    pub(super) fn is_full(self, pending: usize) -> bool {
        pending >= self.checking
    }

    /// Whether a run for `purpose` may join so many.
    pub(super) fn admits(self, purpose: Purpose, pending: usize) -> bool {
        let is_routine = matches!(purpose, Purpose::Opening | Purpose::Check | Purpose::Coverage);
        pending < if is_routine { self.checking } else { self.searching }
    }
}
