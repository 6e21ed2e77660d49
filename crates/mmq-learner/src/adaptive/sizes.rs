//! Predicts where a term's next literal is, so that each answer is worth close to one bit.
//!
//! Two models compete. In one the term has the usual size of the terms so far. In the other its
//! literals come at an unknown rate, estimated from those of its own that have been found.

/// A guess at the first term's size.
const FIRST_GUESS: f64 = 4.0;

/// Odds at which a check would seldom find anything.
const STRONG_ODDS: f64 = 6.0;

/// How far the scan of one term's candidate variables has come.
#[derive(Clone, Copy)]
pub(super) struct Progress {
    pub(super) found: usize,
    pub(super) scanned: usize,
    pub(super) total: usize,
}

/// What the finished terms say about the size of the next.
#[derive(Clone, Copy)]
pub(super) struct Sizes {
    /// The commonest size, or 0 if there are no terms.
    usual: usize,
    /// The odds that the next term has that size.
    odds: f64,
    median: f64,
}

impl Sizes {
    pub(super) fn new(sizes: impl IntoIterator<Item = usize>) -> Self {
        let mut sizes: Vec<usize> = sizes.into_iter().collect();
        sizes.sort_unstable();
        let commonest = sizes.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).unwrap_or(&[]);
        Self {
            usual: commonest.first().copied().unwrap_or(0),
            odds: commonest.len() as f64 / (sizes.len() - commonest.len() + 1) as f64,
            median: sizes.get(sizes.len() / 2).map_or(FIRST_GUESS, |&size| size as f64),
        }
    }

    /// Whether most terms have this size.
    pub(super) fn is_usual(&self, size: usize) -> bool {
        size == self.usual && self.odds > 1.0
    }

    /// Whether nearly all terms have this size.
    pub(super) fn is_all_but_sure(&self, size: usize) -> bool {
        size == self.usual && self.odds >= STRONG_ODDS
    }

    /// Whether most terms have one size, and it is less than this.
    pub(super) fn is_oversize(&self, size: usize) -> bool {
        size > self.usual && self.odds > 1.0
    }

    /// The literals still to be found, if the usual size is the likelier model.
    pub(super) fn missing(&self, progress: Progress) -> Option<usize> {
        let missing = self.usual.checked_sub(progress.found)?;
        let (usual, found) = (self.usual as f64, progress.found as f64);
        let share = progress.scanned as f64 / (progress.total + 1) as f64;
        // The log-likelihoods of what was found, less a part that both have.
        let ways = ln_factorial(usual) - ln_factorial(found) - ln_factorial(missing as f64);
        let of_usual = ways + missing as f64 * (1.0 - share).ln();
        let of_rate = -self.median.ln() - (found + 1.0) * (share + 1.0 / self.median).ln();
        let fits = missing <= progress.total - progress.scanned;
        (fits && self.odds.ln() + of_usual > of_rate).then_some(missing)
    }

    /// How many of the next variables have an even chance to hold the next literal, given that it
    /// is among the next `within` if that is known. The result is at least 1.
    pub(super) fn even_group(&self, progress: Progress, within: Option<usize>) -> usize {
        let Progress { found, scanned, total } = progress;
        // Under either model, a group of g has no literal with probability (1 - g/scale)^shape.
        let (scale, shape) = match self.missing(progress) {
            Some(missing @ 1..) => {
                ((total - scanned) as f64 - (missing - 1) as f64 / 2.0, missing as f64)
            }
            _ => (-(scanned as f64 + total as f64 / self.median), -(found as f64 + 1.0)),
        };
        let beyond = within.map_or(0.0, |size| (1.0 - size as f64 / scale).max(0.0).powf(shape));
        let group = scale * (1.0 - beyond.midpoint(1.0).powf(1.0 / shape));
        (group.round() as usize).max(1)
    }
}

/// Stirling's approximation, within 0.01.
fn ln_factorial(number: f64) -> f64 {
    let next = number + 1.0;
    (next - 0.5) * next.ln() - next + std::f64::consts::TAU.ln() / 2.0 + 1.0 / (12.0 * next)
}
