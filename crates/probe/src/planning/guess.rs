//! The best theory as the planner uses it: its causes, and the zones that they divide the space into.

use boolcore::Bits;

use crate::inference::{Evidence, Fit, Member, Model, RunSet, Theory};
use crate::rule::Rule;
use crate::space::Region;

/// A part of the space in which the guess says one thing, so that one run can test it in many ways.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Zone {
    /// No rule holds.
    Passing,
    /// This rule decides: it holds, and nothing hides it or shares its kind.
    Inside(usize),
    /// Any number of rules hold.
    Failing,
}

pub(crate) struct Guess<'a> {
    pub(crate) model: &'a Model<'a>,
    pub(crate) evidence: &'a Evidence,
    pub(crate) fit: Fit<'a>,
    /// The best theory, with the rules that are no causes too.
    pub(super) whole: Fit<'a>,
}

impl<'a> Guess<'a> {
    /// "It sometimes fails, whatever the options" is no cause, so such a rule is left out.
    pub(crate) fn new(model: &'a Model<'a>, evidence: &'a Evidence, theory: &Theory) -> Self {
        let whole = Fit::new(evidence, theory.clone());
        let mut causes = theory.clone();
        causes.rules.retain(|rule| !rule.clauses.is_empty() || whole.tally(rule.kind).misses == 0);
        Self { model, evidence, fit: Fit::new(evidence, causes), whole }
    }

    /// The rules of an earlier guess that count as causes by the same measure.
    pub(crate) fn causes_in<'t>(&self, theory: &'t Theory) -> impl Iterator<Item = &'t Rule> {
        theory.rules.iter().filter(|rule| !rule.clauses.is_empty() || self.rules().contains(rule))
    }

    pub(crate) fn rules(&self) -> &[Rule] {
        self.fit.rules()
    }

    /// The rules that must not hold in `zone`.
    pub(crate) fn avoided(&self, zone: Zone) -> Vec<&Rule> {
        match zone {
            Zone::Passing => self.rules().iter().collect(),
            Zone::Inside(index) => self.fit.theory().rivals(index).collect(),
            Zone::Failing => Vec::new(),
        }
    }

    pub(crate) fn region(&self, zone: Zone) -> Region<'_> {
        Region::new(self.model.space, self.avoided(zone))
    }

    /// The options that the rules name, in order.
    pub(super) fn named_options(&self) -> Vec<usize> {
        let mut options =
            Vec::from_iter(self.rules().iter().flat_map(Rule::literals).map(|l| l.option));
        options.sort_unstable();
        options.dedup();
        options
    }

    /// The runs in `zone` that ended as the guess says.
    pub(crate) fn witnesses(&self, zone: Zone) -> Bits {
        let passed = &self.evidence.passed;
        match zone {
            Zone::Passing => (0..self.rules().len())
                .fold(passed.clone(), |left, index| left.minus(self.fit.cover(index))),
            Zone::Inside(index) => self.fit.support(index),
            Zone::Failing => !passed.clone(),
        }
    }

    /// The runs in which the guess expects a pass. A failure among them has been repeated or
    /// accepted, so running the same again would tell nothing.
    pub(super) fn tried_passes(&self) -> Bits {
        self.witnesses(Zone::Passing).or(&self.fit.unexplained())
    }

    /// A valid configuration to search `zone` from: its latest witness.
    pub(crate) fn foothold(&self, zone: Zone) -> &'a [u8] {
        let latest = self.witnesses(zone).iter_ones().last();
        latest.map_or(self.model.space.usual(), |run| &self.evidence.runs[run].assignment)
    }

    /// Of `runs`, the one with the fewest changes from the usual configuration.
    pub(crate) fn leanest(&self, runs: &Bits) -> Option<usize> {
        runs.iter_ones().min_by_key(|&run| self.evidence.runs[run].changes)
    }

    /// The share of the committee that has rule `index`, or a narrower one.
    pub(crate) fn agreement(&self, index: usize, committee: &[Member]) -> f64 {
        let rule = &self.rules()[index];
        let has_it = |member: &&Member| {
            let mut rules = member.theory.rules_of(rule.kind);
            rules.any(|other| rule.literals().all(|l| other.literals().any(|m| m == l)))
        };
        committee.iter().filter(has_it).count() as f64 / committee.len().max(1) as f64
    }
}
