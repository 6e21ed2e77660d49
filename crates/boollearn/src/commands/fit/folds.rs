//! The error on rows that a fit did not see: the whole method is run again without a fifth of the
//! rows, and tested on that fifth.

use boolcore::Bits;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::train::classes;

const FOLDS: usize = 5;
/// Folds are tested until they hold this many rows of the rarer class, which puts the standard
/// error of the estimate under two points.
const ENOUGH_RARE_ROWS: usize = 400;
/// The same for a rule without error on its own rows, whose estimate varies much less.
const ENOUGH_IF_EXACT: usize = 100;
/// Fewer rows than this give no estimate worth printing.
const MIN_ROWS: usize = 2 * FOLDS;
/// From this many rows, they are dealt 64 at a time, so that whole words can be copied.
const WORDWISE_ROWS: usize = 1 << 16;

/// The rows that each fold holds out. A large table needs only one fold.
pub(super) fn deal(labels: &Bits, is_exact: bool, seed: u64) -> Vec<Bits> {
    if labels.len() < MIN_ROWS {
        return Vec::new();
    }
    let rare_rows = classes(labels).into_iter().min().unwrap_or(0).max(1);
    let enough = if is_exact { ENOUGH_IF_EXACT } else { ENOUGH_RARE_ROWS };
    let count = (FOLDS * enough).div_ceil(rare_rows).min(FOLDS);
    let wordwise = labels.len() >= WORDWISE_ROWS;
    let mut order = Vec::from_iter(0..if wordwise { labels.words().len() } else { labels.len() });
    order.shuffle(&mut oracles::stream(seed, &["folds"]));
    // Dealt in order of their labels, each fold has its share of each class.
    order.sort_by_key(
        |&i| if wordwise { labels.words()[i].count_ones() } else { labels.get(i).into() },
    );
    let fold = |fold| {
        let mut words = vec![0; labels.words().len()];
        for &i in order.iter().skip(fold).step_by(FOLDS) {
            if wordwise { words[i] = u64::MAX } else { words[i / 64] |= 1 << (i % 64) }
        }
        Bits::from_words(words, labels.len())
    };
    (0..count).map(fold).collect()
}

/// Runs `test` with the rows to fit and the rows to test of each fold, and returns nothing if
/// any gives nothing.
pub(super) fn run<T: Send>(
    folds: &[Bits],
    test: impl Fn(&Bits, &Bits) -> Option<T> + Sync,
) -> Option<Vec<T>> {
    let results: Option<Vec<T>> = folds.par_iter().map(|held| test(&!held.clone(), held)).collect();
    results.filter(|results| !results.is_empty())
}
