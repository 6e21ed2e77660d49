//! Threads for large grids. Work is cut by its size alone and merged in order, so no sum depends on
//! the number of threads.

use std::ops::Range;

use rayon::prelude::*;

use super::grid::Grid;

/// With fewer rows or cells, a pass over them is too short to share.
const WORTH_SHARING: usize = 3072;
/// A pass that is shared is cut into this many pieces.
const PIECES: usize = 8;

/// Runs a job inside the pool if the grid is large, where handing work over is cheap.
pub(super) fn enter<T: Send>(grid: &Grid, job: impl FnOnce() -> T + Send) -> T {
    if grid.rows() < WORTH_SHARING { job() } else { rayon::scope(|_| job()) }
}

/// Applies `work` to each item, each of which is a pass over the grid.
pub(super) fn map<T: Sync, R: Send>(
    grid: &Grid,
    items: &[T],
    work: impl Fn(&T) -> R + Sync + Send,
) -> Vec<R> {
    if grid.rows() < WORTH_SHARING || rayon::current_thread_index().is_none() {
        items.iter().map(work).collect()
    } else {
        items.par_iter().map(work).collect()
    }
}

/// Applies `work` to consecutive pieces of `0..count`. There is at least one.
pub(super) fn pieces<R: Send>(
    count: usize,
    work: impl Fn(Range<usize>) -> R + Sync + Send,
) -> Vec<R> {
    if count < WORTH_SHARING {
        return vec![work(0..count)];
    }
    let size = count.div_ceil(PIECES);
    let piece = |index: usize| work(index * size..count.min((index + 1) * size));
    match rayon::current_thread_index() {
        Some(_) => (0..PIECES).into_par_iter().map(piece).collect(),
        None => (0..PIECES).map(piece).collect(),
    }
}
