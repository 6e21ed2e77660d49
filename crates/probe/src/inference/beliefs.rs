//! The committee and the best guess, from chains that persist between runs.

use oracles::Rng;

use super::chain::{Chain, Mode};
use super::evidence::Evidence;
use super::fit::Fit;
use super::likelihood::Rates;
use super::prior::Model;
use super::theory::Theory;

/// A theory that was sampled from the posterior.
#[derive(Clone)]
pub(crate) struct Member {
    pub(crate) theory: Theory,
    /// For each kind.
    pub(crate) rates: Vec<Rates>,
}

#[derive(Clone, Default)]
pub(crate) struct Beliefs {
    chains: Vec<Theory>,
    pub(crate) committee: Vec<Member>,
    /// The best theory that was found, in sorted form.
    pub(crate) guess: Theory,
}

impl Beliefs {
    /// Starts every chain again from `theory`.
    pub(crate) fn adopt(&mut self, theory: Theory) {
        self.chains.fill(theory.clone());
        self.guess = theory;
    }

    /// Brings the committee and the guess up to date with `evidence`.
    pub(crate) fn update(&mut self, model: &Model, evidence: &Evidence, rng: &mut Rng) {
        let tuning = &model.tuning;
        let start = |theory: &Theory| Chain::new(model, Fit::new(evidence, theory.clone()));
        let climb = |mut chain: Chain, rng: &mut Rng| {
            chain.sweep(Mode::Climb, rng);
            // The fit counts double, as one long rule stands for many that no run tells apart yet.
            (chain.ln_posterior() + chain.fit.ln_likelihood(), chain.fit.theory().clone())
        };
        let mut best = climb(start(&self.guess), rng);
        let mut scores = Vec::new();
        self.chains.resize(tuning.chains, Theory::default());
        self.committee.clear();
        for theory in &mut self.chains {
            let mut chain = start(theory);
            (0..tuning.burn_in).for_each(|_| chain.sweep(Mode::Sample, rng));
            for _ in 0..tuning.members {
                chain.sweep(Mode::Sample, rng);
                let rates = (0..evidence.kinds()).map(|kind| chain.fit.rates(kind)).collect();
                self.committee.push(Member { theory: chain.fit.theory().clone(), rates });
            }
            theory.clone_from(chain.fit.theory());
            let climbed = climb(chain, rng);
            scores.push(climbed.0);
            if climbed.0 > best.0 + 1e-6 {
                best = climbed;
            }
        }
        for (theory, score) in self.chains.iter_mut().zip(scores) {
            if score < best.0 - tuning.stuck {
                theory.clone_from(&best.1);
            }
        }
        self.guess = best.1;
        self.guess.sort();
        self.committee.iter_mut().for_each(|member| member.theory.sort());
    }
}

/// The best theory that a short chain from `start` finds for `evidence`.
pub(crate) fn relaxed<'a>(
    model: &'a Model<'a>,
    evidence: &'a Evidence,
    start: &Theory,
    rng: &mut Rng,
) -> Fit<'a> {
    let mut chain = Chain::new(model, Fit::new(evidence, start.clone()));
    (0..model.tuning.chains * model.tuning.members).for_each(|_| chain.sweep(Mode::Sample, rng));
    chain.sweep(Mode::Climb, rng);
    chain.fit
}
