//! A sweep of the chain: Gibbs steps, births and deaths of rules, and the order of the kinds.

use oracles::Rng;
use rand::RngExt;
use rand::seq::{IteratorRandom, SliceRandom};

use super::chain::{Chain, Mode};
use super::run_set::RunSet;
use crate::rule::Clause;

impl Chain<'_> {
    /// Makes a few moves for each rule.
    pub(super) fn sweep(&mut self, mode: Mode, rng: &mut Rng) {
        let tuning = &self.model.tuning;
        (0..2).for_each(|_| self.reorder(mode, rng));
        for _ in 0..tuning.moves * (self.fit.rules().len() + tuning.extra_moves) {
            let Some(index) = self.pick_rule(rng) else { break };
            if !self.fit.support(index).any() {
                self.fit.remove(index);
            } else if rng.random_bool(tuning.rework) {
                self.rework(index, rng);
            } else {
                self.refill(index, mode, rng);
            }
        }
        self.prune();
        if mode == Mode::Sample {
            self.death(rng);
            self.birth(rng);
        }
        self.exclude_miss(rng);
    }

    /// Adds a clause that keeps one miss out of a rule and its failures in, by greedy set cover. It
    /// takes many literals at once to explain the first pass among many failures.
    fn exclude_miss(&mut self, rng: &mut Rng) {
        let Some(index) = self.pick_rule(rng) else { return };
        let (evidence, kind) = (self.fit.evidence, self.fit.rules()[index].kind);
        let Some(miss) = self.fit.cover(index).and(self.fit.absent(kind)).pick(rng) else { return };
        let (mut left, mut clause) =
            (self.fit.support(index), Clause { literals: Vec::new(), need: 1 });
        while left.any() || clause.literals.is_empty() {
            self.place.count(&self.fit, kind, &left);
            let widest = self.place.widest_against(&self.fit, miss, |l| self.model.may_join(l));
            let Some(literal) = widest else { return };
            clause.literals.push(literal);
            left = left.minus(&evidence.cover(&[Clause::single(literal)]));
        }
        let (before, old) = (self.ln_posterior(), self.fit.rules()[index].clauses.clone());
        self.fit.set_clauses(index, old.iter().cloned().chain([clause]).collect());
        if self.ln_posterior() <= before {
            self.fit.set_clauses(index, old);
        }
    }

    fn pick_rule(&self, rng: &mut Rng) -> Option<usize> {
        (0..self.fit.rules().len()).choose(rng)
    }

    /// Removes the rules that explain no failure of their own. Such rules are left to the checks.
    fn prune(&mut self) {
        for index in (0..self.fit.rules().len()).rev() {
            if !self.fit.support(index).any() {
                self.fit.remove(index);
            }
        }
    }

    /// Moves one kind to another place in the order of hiding.
    fn reorder(&mut self, mode: Mode, rng: &mut Rng) {
        let kinds = self.fit.theory().order.len();
        if kinds < 2 {
            return;
        }
        let (before, old) = (self.fit.ln_likelihood(), self.fit.theory().order.clone());
        let mut order = old.clone();
        let kind = order.remove(rng.random_range(0..kinds));
        order.insert(rng.random_range(0..kinds), kind);
        self.fit.set_order(order);
        let gain = self.fit.ln_likelihood() - before;
        if !(gain >= 0.0 || mode == Mode::Sample && accepts(gain, rng)) {
            self.fit.set_order(old);
        }
    }

    /// Proposes a rule for a failure that has none. The Hastings ratio weighs all such rules
    /// together against the failure being a stray.
    fn birth(&mut self, rng: &mut Rng) {
        let unexplained = self.fit.unexplained();
        let Some(seed) = unexplained.pick(rng) else { return };
        let (before, index) = (self.fit.ln_likelihood(), self.fit.rules().len());
        let ratio = self.grow(seed, None, rng);
        let seeds = unexplained.count_ones() as f64 / self.fit.support(index).count_ones() as f64;
        if !accepts(self.fit.ln_likelihood() - before + ratio + seeds.ln(), rng) {
            self.fit.remove(index);
        }
    }

    /// The reverse of a birth.
    fn death(&mut self, rng: &mut Rng) {
        let Some(index) = self.pick_rule(rng) else { return };
        if self.fit.rules()[index].clauses.iter().any(|clause| clause.literals.len() > 1) {
            return;
        }
        let (support, with) = (self.fit.support(index), self.fit.ln_likelihood());
        let mut rule = self.fit.remove(index);
        let gain = with - self.fit.ln_likelihood();
        if let Some(seed) = support.pick(rng).filter(|_| gain < self.model.tuning.sure_rule) {
            let seeds = self.fit.unexplained().count_ones() as f64 / support.count_ones() as f64;
            let ratio = self.grow(seed, Some(&rule), rng);
            self.fit.remove(self.fit.rules().len() - 1);
            if accepts(-(gain + ratio + seeds.ln()), rng) {
                return;
            }
        }
        rule.clauses.shuffle(rng);
        self.fit.push(rule);
    }

    /// Drops a rule, and widens a related one or grows new ones for its failures. The result is
    /// kept only if it is better, so the chain's sample is approximate.
    fn rework(&mut self, index: usize, rng: &mut Rng) {
        let (before, saved) = (self.ln_posterior(), self.fit.clone());
        let mut clauses = self.fit.rules()[index].clauses.clone();
        if clauses.iter().any(|clause| clause.literals.len() > 1) {
            // No single step removes a long clause.
            clauses.retain(|clause| clause.literals.len() == 1 || rng.random_ratio(1, 4));
            self.fit.set_clauses(index, clauses);
            self.prune();
            if self.ln_posterior() > before {
                return;
            }
            self.fit = saved.clone();
        }
        let support = self.fit.support(index);
        let dropped = self.fit.remove(index);
        let is_related = |&other: &usize| {
            let rule = &self.fit.rules()[other];
            rule.kind == dropped.kind
                && rule.literals().any(|a| dropped.literals().any(|b| a.option == b.option))
        };
        let related = (0..self.fit.rules().len()).filter(is_related).choose(rng);
        if let Some(other) = related.filter(|_| rng.random_bool(self.model.tuning.widen)) {
            (0..8).for_each(|_| self.refill(other, Mode::Climb, rng));
        }
        for _ in 0..2 {
            let Some(seed) = support.and(&self.fit.strays(dropped.kind)).pick(rng) else { break };
            self.grow(seed, None, rng);
            (0..4).for_each(|_| self.refill(self.fit.rules().len() - 1, Mode::Climb, rng));
        }
        self.prune();
        // Whether a failure is a stray is for births and deaths to say.
        let abandons = self.fit.rules().len() < saved.rules().len()
            && support.common(&self.fit.strays(dropped.kind)) > 0;
        if abandons || self.ln_posterior() <= before {
            self.fit = saved;
        }
    }
}

/// The Metropolis test.
fn accepts(ln_ratio: f64, rng: &mut Rng) -> bool {
    rng.random::<f64>().ln() < ln_ratio
}
