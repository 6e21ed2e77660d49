//! How likely the runs are under the rules of one kind of failure.
//!
//! A kind has one rate inside its rules and one outside. The first is 1 or else uniform, and the
//! second is 0 or else small. Both are integrated out, so four counts decide.

use crate::tuning::Tuning;

/// The runs that could have shown a kind, as no earlier kind hid it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    /// Those inside its rules that showed it.
    pub(crate) hits: usize,
    /// Those inside its rules that did not.
    pub(crate) misses: usize,
    /// Those outside its rules that showed it.
    pub(crate) strays: usize,
    /// Those outside its rules that did not.
    pub(crate) quiet: usize,
}

impl Tally {
    /// The tally once the rules cover this many more runs that showed the kind, and that did not.
    #[inline]
    pub(super) fn covering(self, shown: usize, absent: usize) -> Self {
        Self {
            hits: self.hits + shown,
            misses: self.misses + absent,
            strays: self.strays - shown,
            quiet: self.quiet - absent,
        }
    }
}

/// What a miss and a stray cost beyond their likelihood, in nats.
///
/// Without this, a short rule that "fails 87% of the time" beats the truth about a steady program.
/// Only a repeat tells the two apart, so each repeat that ends as before raises the cost.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Penalty {
    pub(crate) miss: f64,
    pub(crate) stray: f64,
}

/// The chances that a kind shows in one more run, inside its rules and outside them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rates {
    pub(crate) inside: f64,
    pub(crate) outside: f64,
}

/// Tables of logarithms, which grow with the runs.
#[derive(Clone)]
pub(super) struct Likelihood {
    steady: f64,
    no_strays: f64,
    /// The rate of strays, if there are any, has the prior Beta(1, this).
    stray_odds: usize,
    /// The logarithms of the constants that stand before the two Beta functions.
    ln_flaky: f64,
    ln_straying: f64,
    ln_factorial: Vec<f64>,
    /// The logarithm of the chance of so many hits without a miss.
    ln_all_hits: Vec<f64>,
    /// The same for so many quiet runs without a stray.
    ln_all_quiet: Vec<f64>,
}

impl Likelihood {
    pub(super) fn new(&Tuning { steady, no_strays, stray_odds, .. }: &Tuning) -> Self {
        Self {
            steady,
            no_strays,
            stray_odds,
            ln_flaky: (1.0 - steady).ln(),
            ln_straying: ((1.0 - no_strays) * stray_odds as f64).ln(),
            ln_factorial: vec![0.0],
            ln_all_hits: Vec::new(),
            ln_all_quiet: Vec::new(),
        }
    }

    /// Makes room for tallies of up to `runs` runs.
    pub(super) fn reserve(&mut self, runs: usize) {
        for n in self.ln_all_hits.len()..=runs + self.stray_odds + 1 {
            let (count, odds) = (n as f64, self.stray_odds as f64);
            self.ln_factorial.push(self.ln_factorial[n] + (count + 1.0).ln());
            self.ln_all_hits.push((self.steady + (1.0 - self.steady) / (count + 1.0)).ln());
            let by_luck = (1.0 - self.no_strays) * odds / (count + odds);
            self.ln_all_quiet.push((self.no_strays + by_luck).ln());
        }
    }

    #[inline(always)]
    pub(super) fn ln(&self, Tally { hits, misses, strays, quiet }: Tally, penalty: Penalty) -> f64 {
        let ln_beta = |a: usize, b: usize| {
            self.ln_factorial[a] + self.ln_factorial[b] - self.ln_factorial[a + b + 1]
        };
        let inside = match misses {
            0 => self.ln_all_hits[hits],
            _ => self.ln_flaky + ln_beta(hits, misses) - penalty.miss * misses as f64,
        };
        let outside = match strays {
            0 => self.ln_all_quiet[quiet],
            _ => {
                self.ln_straying + ln_beta(strays, quiet + self.stray_odds - 1)
                    - penalty.stray * strays as f64
            }
        };
        inside + outside
    }

    #[inline]
    pub(super) fn ln_count(&self, count: usize) -> f64 {
        self.ln_factorial[count] - self.ln_factorial[count - 1]
    }

    pub(super) fn rates(&self, tally: Tally, penalty: Penalty) -> Rates {
        let chance = |next| (self.ln(next, penalty) - self.ln(tally, penalty)).exp();
        Rates {
            inside: 1.0 - chance(Tally { misses: tally.misses + 1, ..tally }),
            outside: chance(Tally { strays: tally.strays + 1, ..tally }),
        }
    }
}
