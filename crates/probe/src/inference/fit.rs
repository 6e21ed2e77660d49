//! A theory laid over the runs: which of them each rule explains.

use boolcore::Bits;

use super::evidence::Evidence;
use super::likelihood::{Rates, Tally};
use super::run_set::RunSet;
use super::theory::Theory;
use crate::rule::{Clause, Rule};

#[derive(Clone)]
pub(crate) struct Fit<'a> {
    pub(crate) evidence: &'a Evidence,
    theory: Theory,
    /// For each rule, the runs in which it holds.
    covers: Vec<Bits>,
    /// For each kind, the runs that could have shown it and did not: passes, and later kinds.
    absent: Vec<Bits>,
}

impl<'a> Fit<'a> {
    pub(crate) fn new(evidence: &'a Evidence, mut theory: Theory) -> Self {
        let mut order = std::mem::take(&mut theory.order);
        order.extend(order.len()..evidence.kinds());
        let covers = theory.rules.iter().map(|rule| evidence.cover(&rule.clauses)).collect();
        let mut fit = Self { evidence, theory, covers, absent: Vec::new() };
        fit.set_order(order);
        fit
    }

    pub(crate) fn theory(&self) -> &Theory {
        &self.theory
    }

    pub(crate) fn rules(&self) -> &[Rule] {
        &self.theory.rules
    }

    pub(crate) fn cover(&self, index: usize) -> &Bits {
        &self.covers[index]
    }

    pub(crate) fn absent(&self, kind: usize) -> &Bits {
        &self.absent[kind]
    }

    /// The runs in which a rule of `kind` holds, other than rule `except`.
    pub(crate) fn covered(&self, kind: usize, except: Option<usize>) -> Bits {
        let mut all = Bits::zeros(self.evidence.len());
        for (index, (rule, cover)) in self.rules().iter().zip(&self.covers).enumerate() {
            if rule.kind == kind && Some(index) != except {
                all |= cover;
            }
        }
        all
    }

    /// The failures that rule `index` alone explains.
    pub(crate) fn support(&self, index: usize) -> Bits {
        let kind = self.rules()[index].kind;
        let mut support = !self.covered(kind, Some(index));
        support &= &self.covers[index];
        support &= &self.evidence.failed[kind];
        support
    }

    /// The failures of `kind` that no rule explains.
    pub(crate) fn strays(&self, kind: usize) -> Bits {
        self.evidence.failed[kind].minus(&self.covered(kind, None))
    }

    /// The failures of all kinds that no rule explains.
    pub(crate) fn unexplained(&self) -> Bits {
        let mut all = Bits::zeros(self.evidence.len());
        (0..self.evidence.kinds()).for_each(|kind| all |= &self.strays(kind));
        all
    }

    pub(crate) fn tally(&self, kind: usize) -> Tally {
        self.tally_of(kind, &self.covered(kind, None))
    }

    /// The tally of `kind` if its rules covered just these runs.
    pub(super) fn tally_of(&self, kind: usize, covered: &Bits) -> Tally {
        let (shown, absent) = (&self.evidence.failed[kind], &self.absent[kind]);
        let none =
            Tally { strays: shown.count_ones(), quiet: absent.count_ones(), ..Tally::default() };
        none.covering(covered.common(shown), covered.common(absent))
    }

    pub(crate) fn rates(&self, kind: usize) -> Rates {
        self.evidence.rates(kind, self.tally(kind))
    }

    pub(super) fn ln_likelihood(&self) -> f64 {
        let kinds = 0..self.evidence.kinds();
        kinds.map(|kind| self.evidence.ln_likelihood(kind, self.tally(kind))).sum()
    }

    pub(super) fn set_order(&mut self, order: Vec<usize>) {
        let mut later = self.evidence.passed.clone();
        self.absent.resize(order.len(), Bits::default());
        for &kind in order.iter().rev() {
            self.absent[kind].clone_from(&later);
            later |= &self.evidence.failed[kind];
        }
        self.theory.order = order;
    }

    /// Adds a rule, and returns its index.
    pub(super) fn push(&mut self, rule: Rule) -> usize {
        self.covers.push(self.evidence.cover(&rule.clauses));
        self.theory.rules.push(rule);
        self.covers.len() - 1
    }

    /// Takes a rule out. The last one takes its index.
    pub(super) fn remove(&mut self, index: usize) -> Rule {
        self.covers.swap_remove(index);
        self.theory.rules.swap_remove(index)
    }

    /// Takes the clauses out of a rule, until [`set_clauses`](Self::set_clauses) gives it others.
    pub(super) fn take_clauses(&mut self, index: usize) -> Vec<Clause> {
        std::mem::take(&mut self.theory.rules[index].clauses)
    }

    pub(super) fn set_clauses(&mut self, index: usize, clauses: Vec<Clause>) {
        self.covers[index] = self.evidence.cover(&clauses);
        self.theory.rules[index].clauses = clauses;
    }
}
