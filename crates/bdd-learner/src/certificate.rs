//! The (ε, δ) test of a hypothesis on uniform points. docs/internals/infer.md proves it.

use oracles::Result;
use oracles::blackbox::Settings;

use crate::tuning::TUNING;

/// The first attempt takes this share of δ, since most runs need no other.
const FIRST_SHARE: f64 = 0.8;

/// The steps in which the odds of a flip are tried, from 0 to 1.
const ODDS_STEPS: u32 = 1000;

/// The attempts to certify one output.
#[derive(Clone, Copy)]
pub(crate) struct Certifier {
    epsilon: f64,
    delta: f64,
    lie_bound: usize,
    /// The share of all points that one point is.
    grain: f64,
    attempts: u32,
}

impl Certifier {
    pub(crate) fn new(settings: &Settings, outputs: usize) -> Self {
        let Settings { epsilon, delta, lie_bound, vars, .. } = *settings;
        let grain = 0.5f64.powi(vars as i32);
        Self { epsilon, delta: delta / outputs as f64, lie_bound, grain, attempts: 0 }
    }

    /// Spends the risk of one attempt.
    pub(crate) fn begin_attempt(&mut self) {
        self.attempts += 1;
    }

    /// The size of the sample that the present attempt needs, if `failures` of its points fail. A
    /// point passes once the answers for the hypothesis lead by 1, and fails once those against it
    /// lead by `lead`. There is no size if it is over `most`, or if the lies alone can hide ε.
    pub(crate) fn sample_size(&self, lead: u32, failures: usize, most: u64) -> Option<u64> {
        let risk = match f64::from(self.attempts) {
            ..=1.0 => self.delta * FIRST_SHARE,
            attempt => self.delta * (1.0 - FIRST_SHARE) / (attempt * (attempt - 1.0)),
        };
        let rate = self.failure_rate(lead);
        let excused = self.lie_bound.saturating_add(failures) as u64;
        let is_enough = |size| size > excused && binomial_tail(size, rate, excused) <= risk;
        if rate <= 0.0 || excused as f64 > rate * most as f64 {
            return None;
        }
        let (mut small, mut large) = (0, 1);
        while !is_enough(large) {
            (small, large) = (large, (large < most).then(|| large.saturating_mul(2).min(most))?);
        }
        while large - small > 1 {
            let middle = small.midpoint(large);
            *(if is_enough(middle) { &mut large } else { &mut small }) = middle;
        }
        Some(large)
    }

    /// Whether no sample would be large enough.
    pub(crate) fn is_hopeless(&self, lead: u32) -> bool {
        self.failure_rate(lead) <= 0.0
    }

    /// The least chance that a hypothesis that errs on ε fails at the next point, leaving out the
    /// points that a liar may have taken over.
    fn failure_rate(&self, lead: u32) -> f64 {
        least_failure_rate(self.epsilon, lead) - self.lie_bound as f64 * self.grain
    }
}

/// Whether the answers for the hypothesis lead by 1 before those against it lead by `lead`.
///
/// A wrong point takes more answers than a right one, so dropping a point at a later "don't know"
/// would favour the hypothesis. The vote goes on, and fails if the box stays silent.
pub(crate) fn passes(
    agrees: bool,
    lead: u32,
    mut agrees_again: impl FnMut() -> Result<Option<bool>>,
) -> Result<bool> {
    let (mut against, mut unanswered) = (if agrees { -1 } else { 1 }, 0);
    while (0..i64::from(lead)).contains(&against) && unanswered < TUNING.max_unanswered_per_point {
        match agrees_again()? {
            Some(agrees) => against += if agrees { -1 } else { 1 },
            None => unanswered += 1,
        }
    }
    Ok(against < 0)
}

/// The least chance that a uniform point fails, if the hypothesis errs on `epsilon` or more of all
/// points, whatever the rate of noise below 1/2. With odds r of a flip, the gambler's ruin gives
/// (ε + (1 − ε) r^lead) / (1 + r + ... + r^lead).
fn least_failure_rate(epsilon: f64, lead: u32) -> f64 {
    if lead == 1 {
        return epsilon.min(0.5);
    }
    let odds = |step: u32| f64::from(step) / f64::from(ODDS_STEPS);
    // Both parts grow with r, so this is a bound for all the odds within a step.
    let within = |step: u32| {
        let below = (0..lead).fold(1.0, |sum, _| 1.0 + sum * odds(step + 1));
        (epsilon + (1.0 - epsilon) * odds(step).powi(lead as i32)) / below
    };
    (0..ODDS_STEPS).map(within).fold(f64::INFINITY, f64::min)
}

/// The chance of at most `most` successes in `trials`.
fn binomial_tail(trials: u64, rate: f64, most: u64) -> f64 {
    let mut log_term = trials as f64 * (-rate).ln_1p();
    let mut sum = log_term.exp();
    for successes in 0..most {
        log_term +=
            ((trials - successes) as f64 / (successes + 1) as f64 * rate / (1.0 - rate)).ln();
        sum += log_term.exp();
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;

    fn size(vars: usize, lie_bound: usize, lead: u32) -> Option<u64> {
        let mut settings = Settings::new(vars);
        settings.lie_bound = lie_bound;
        Certifier::new(&settings, 1).sample_size(lead, 0, u64::MAX)
    }

    #[test]
    fn a_steady_honest_box_needs_the_textbook_sample() {
        assert_eq!(size(100, 0, 1), Some((0.04f64.ln() / 0.99f64.ln()).ceil() as u64));
    }

    #[test]
    fn a_later_dont_know_neither_ends_a_vote_nor_lets_a_point_pass() {
        let vote = |later: &[Option<bool>]| {
            let mut later = later.iter().copied();
            passes(false, 3, || Ok(later.next().flatten())).unwrap()
        };
        assert!(vote(&[None, Some(true), None, Some(true)]));
        assert!(!vote(&[None, Some(false), None, Some(false), Some(true)]));
        assert!(!vote(&[Some(true)]));
    }

    #[test]
    fn lies_that_can_hide_epsilon_leave_no_certificate() {
        assert_eq!(size(10, 16, 1), None);
        assert_eq!(size(100, usize::MAX, 1), None);
        assert!(size(100, 16, 1) > Some(1600));
    }

    #[test]
    fn the_failure_rate_bounds_that_of_the_walk_at_any_noise() {
        // The chance that a walk falls by `lead` before it rises by 1, by iterating its equations.
        let ruin = |down: f64, lead: usize| {
            let mut chances = vec![0.0; lead + 2];
            chances[0] = 1.0;
            for at in (1..=lead).cycle().take(5000) {
                chances[at] = down * chances[at - 1] + (1.0 - down) * chances[at + 1];
            }
            chances[lead]
        };
        for lead in 1..8 {
            let rate = |noise: f64| 0.01 * ruin(1.0 - noise, lead) + 0.99 * ruin(noise, lead);
            let least = (0..50).map(|step| rate(f64::from(step) / 100.0)).fold(1.0, f64::min);
            let bound = least_failure_rate(0.01, lead as u32);
            assert!(0.98 * least < bound && bound <= least, "{lead}: {bound} for {least}");
        }
    }
}
