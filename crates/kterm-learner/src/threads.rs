//! Threads where they pay. Results are in the order of their indices, so they never depend on
//! the number of threads.

use rayon::prelude::*;

/// The least work that is worth waking a thread for: about 20 microseconds.
const WORTH_SHARING: usize = 200_000;

/// A fit that is worth threads at all has this many bits in its table.
const LARGE_TABLE: usize = 1 << 20;

fn is_shared(work: usize) -> bool {
    // Outside the pool, handing work over costs two wake-ups.
    let factor = if rayon::current_thread_index().is_some() { 1 } else { 50 };
    work >= factor * WORTH_SHARING && rayon::current_num_threads() > 1
}

/// Maps `0..count`, where `work` is an estimate for all of them together.
pub(crate) fn map<T: Send>(count: usize, work: usize, each: impl Fn(usize) -> T + Sync) -> Vec<T> {
    if count > 1 && is_shared(work) {
        (0..count).into_par_iter().map(&each).collect()
    } else {
        (0..count).map(each).collect()
    }
}

/// Maps the items, where `work` is an estimate for all of them together.
pub(crate) fn map_owned<T: Send, U: Send>(
    items: Vec<T>,
    work: usize,
    each: impl Fn(T) -> U + Sync,
) -> Vec<U> {
    if items.len() > 1 && is_shared(work) {
        items.into_par_iter().map(&each).collect()
    } else {
        items.into_iter().map(each).collect()
    }
}

/// Runs a job on a table of `bits` bits, inside the pool if the table is large.
pub(crate) fn enter<T: Send>(bits: usize, job: impl FnOnce() -> T + Send) -> T {
    if bits >= LARGE_TABLE && rayon::current_num_threads() > 1 {
        rayon::scope(|_| job())
    } else {
        job()
    }
}
