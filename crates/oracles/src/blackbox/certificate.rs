//! The (ε, δ) test of a hypothesis on uniform points. docs/internals/infer.md proves it.

use std::ops::Range;

use boolcore::Point;
use rustc_hash::FxHashSet;

use crate::inference::{Obstacle, Settings, Test};
use crate::{Answer, Result};

/// The first of a series of tests takes this share of the risk, since most runs need no other.
const FIRST_SHARE: f64 = 0.8;
/// The steps in which the odds of a flip are tried, from 0 to 1.
const ODDS_STEPS: u32 = 1000;
/// A vote fails after this many "don't know", and a sample ends after this many times its size.
const UNANSWERED_PER_POINT: u64 = 100;
/// With more failures than this the binomial tail is slow to sum, and Chernoff's bound is close.
const MOST_TERMS: u64 = 1000;

/// Shares the risk of one output among the samples that test it.
#[derive(Clone, Copy, Debug)]
pub struct Certifier {
    epsilon: f64,
    delta: f64,
    lie_bound: usize,
    /// The share of all points that one point is.
    grain: f64,
    samples: usize,
}

impl Certifier {
    /// For one of so many `outputs`.
    pub fn new(settings: &Settings, outputs: usize) -> Self {
        let Settings { epsilon, delta, lie_bound, vars, .. } = *settings;
        let grain = 0.5f64.powi(vars as i32);
        Self { epsilon, delta: delta / outputs as f64, lie_bound, grain, samples: 0 }
    }

    /// Begins the test of a hypothesis, which must stay fixed while it lasts. A point passes once
    /// the answers for the hypothesis lead by 1, and fails once those against it lead by `lead`.
    /// The points are the [draws](super::draw) from `first_draw` on.
    pub fn begin(&mut self, lead: u32, first_draw: u64) -> Sample {
        let (earlier, draws) = (self.samples, first_draw..first_draw);
        self.samples += 1;
        self.repeat(&Test { earlier, lead: lead.max(1), draws, excused: 0 })
    }

    /// Begins a test again, with the share of the risk that it had.
    pub(super) fn repeat(&self, test: &Test) -> Sample {
        let certifier = Self { samples: test.earlier, ..*self };
        let (lead, draws) = (test.lead, test.draws.start..test.draws.start);
        let (needed, excused) = (certifier.size(lead, 0), FxHashSet::default());
        Sample { certifier, lead, draws, needed, passed: 0, declined: 0, excused }
    }

    /// The fewest points that the next sample can have, unless the lies alone can hide ε.
    pub fn smallest_sample(&self) -> Option<u64> {
        self.size(1, 0)
    }

    fn size(&self, lead: u32, failures: usize) -> Option<u64> {
        // Neither the liar's points nor those that were excused can show an error again.
        let unseen = self.lie_bound.saturating_add(failures) as u64;
        let visible_error = self.epsilon - unseen as f64 * self.grain;
        let share_of_sample = if self.lie_bound == 0 { 1.0 } else { share(failures) };
        let risk = self.delta * share(self.samples) * share_of_sample;
        (visible_error > 0.0).then(|| draws(least_failure_rate(visible_error, lead), unseen, risk))
    }
}

/// The test of one hypothesis, on uniform points that its learner has not seen.
#[derive(Clone, Debug)]
pub struct Sample {
    certifier: Certifier,
    lead: u32,
    draws: Range<u64>,
    needed: Option<u64>,
    passed: u64,
    declined: u64,
    excused: FxHashSet<u128>,
}

impl Sample {
    /// The points that must still pass. At 0 the hypothesis is certified.
    pub fn missing(&self) -> Result<u64, Obstacle> {
        let needed = self.needed.ok_or(Obstacle::LiesHideEpsilon)?;
        if self.declined / UNANSWERED_PER_POINT > needed {
            return Err(Obstacle::TooFewAnswers);
        }
        Ok(needed.saturating_sub(self.passed))
    }

    /// What it has tested so far, for the [`test`](super::Output::test) of a certified output.
    pub fn test(&self) -> Test {
        let (earlier, excused) = (self.certifier.samples, self.excused());
        Test { earlier, lead: self.lead, draws: self.draws.clone(), excused }
    }

    /// Whether the next point fails, where the hypothesis is `guess`. No answer may come from a
    /// cache. After a failure, either [excuse](Self::excuse) the point or drop the sample.
    pub fn fails(
        &mut self,
        point: &Point,
        guess: bool,
        first: Answer,
        mut ask_again: impl FnMut() -> Result<Answer>,
    ) -> Result<bool> {
        self.draws.end += 1;
        if first == Answer::DontKnow || self.excused.contains(&point.fingerprint()) {
            self.declined += 1;
            return Ok(false);
        }
        let step = |answer: Answer| answer.value().map_or(0, |v| if v == guess { -1 } else { 1 });
        let (mut against, mut unanswered) = (step(first), 0);
        // Failing takes more answers than passing, so a later "don't know" must not end the vote.
        while (0..i64::from(self.lead)).contains(&against) && unanswered < UNANSWERED_PER_POINT {
            let answer = ask_again()?;
            against += step(answer);
            unanswered += u64::from(answer == Answer::DontKnow);
        }
        self.passed += u64::from(against < 0);
        Ok(against >= 0)
    }

    /// Takes a point that failed for a lie, which makes the sample larger. The lie bound must not
    /// be 0.
    pub fn excuse(&mut self, point: &Point) {
        assert!(self.certifier.lie_bound > 0, "a box that never lies has no excuse");
        self.excused.insert(point.fingerprint());
        self.needed = self.certifier.size(self.lead, self.excused());
    }

    /// The number of points that were excused.
    pub fn excused(&self) -> usize {
        self.excused.len()
    }
}

/// The share of a risk that a test gets after so many `earlier` ones. The shares add up to 1.
fn share(earlier: usize) -> f64 {
    match earlier as f64 {
        0.0 => FIRST_SHARE,
        earlier => (1.0 - FIRST_SHARE) / (earlier * (earlier + 1.0)),
    }
}

/// The draws after which an event of this `rate` has come more than `times` times, except with
/// probability `risk`.
fn draws(rate: f64, times: u64, risk: f64) -> u64 {
    let nats = -risk.ln();
    let chernoff = (times as f64 + nats + (nats * (nats + 2.0 * times as f64)).sqrt()) / rate;
    let (mut small, mut large) = (times, chernoff.ceil() as u64);
    while times <= MOST_TERMS && large - small > 1 {
        let middle = small.midpoint(large);
        *(if binomial_tail(middle, rate, times) <= risk { &mut large } else { &mut small }) =
            middle;
    }
    large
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
        Certifier::new(&settings, 1).begin(lead, 0).missing().ok()
    }

    #[test]
    fn a_steady_honest_box_needs_the_textbook_sample() {
        assert_eq!(size(100, 0, 1), Some((0.04f64.ln() / 0.99f64.ln()).ceil() as u64));
    }

    #[test]
    fn a_vote_has_at_least_one_answer() {
        assert_eq!(crate::blackbox::vote_lead(0.0, 1e-5), 1);
        assert_eq!(size(100, 0, 0), size(100, 0, 1));
    }

    #[test]
    fn lies_that_can_hide_epsilon_leave_no_certificate() {
        assert_eq!(size(10, 16, 1), None);
        assert_eq!(size(100, usize::MAX, 1), Some(u64::MAX));
        assert!(size(100, 16, 1) > Some(1600));
    }

    #[test]
    fn an_excused_point_counts_against_epsilon_like_a_hidden_one() {
        let mut settings = Settings::new(8);
        settings.lie_bound = 2;
        let mut sample = Certifier::new(&settings, 1).begin(1, 0);
        assert!(sample.missing().is_ok());
        sample.excuse(&Point::zeros(8));
        assert_eq!(sample.missing(), Err(Obstacle::LiesHideEpsilon));
    }

    #[test]
    fn the_risks_of_all_samples_and_all_their_sizes_add_up_to_delta() {
        let mut settings = Settings::new(100);
        settings.lie_bound = 2;
        let (mut certifier, mut risk) = (Certifier::new(&settings, 1), 0.0);
        for _ in 0..20 {
            for failures in 0..20 {
                let size = certifier.size(1, failures).unwrap();
                risk += binomial_tail(size, settings.epsilon, 2 + failures as u64);
            }
            certifier.begin(1, 0);
        }
        assert!((0.9 * settings.delta..=settings.delta).contains(&risk), "{risk}");
    }

    #[test]
    fn a_later_dont_know_neither_ends_a_vote_nor_lets_a_point_pass() {
        let fails = |later: &[Option<bool>]| {
            let mut later = later.iter().copied();
            let mut sample = Certifier::new(&Settings::new(9), 1).begin(3, 0);
            let ask_again = || Ok(later.next().flatten().into());
            sample.fails(&Point::zeros(9), true, Answer::False, ask_again).unwrap()
        };
        assert!(!fails(&[None, Some(true), None, Some(true)]));
        assert!(fails(&[None, Some(false), None, Some(false), Some(true)]));
        assert!(fails(&[Some(true)]));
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
