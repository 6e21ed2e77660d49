//! An account of all failures.

use crate::rule::Rule;

/// The kind of failure that a run showed, or `None` for a pass. Having no answer is a kind too.
pub(crate) type Shown = Option<usize>;

/// Rules, and an order of the kinds. Where rules of two kinds hold, the earlier hides the later.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Theory {
    pub(crate) rules: Vec<Rule>,
    pub(crate) order: Vec<usize>,
}

impl Theory {
    pub(crate) fn predict(&self, assignment: &[u8]) -> Shown {
        let holding = self.rules.iter().filter(|rule| rule.holds(assignment));
        holding.map(|rule| rule.kind).min_by_key(|&kind| self.rank(kind))
    }

    pub(crate) fn rank(&self, kind: usize) -> usize {
        self.order.iter().position(|&other| other == kind).unwrap_or(usize::MAX)
    }

    pub(crate) fn rules_of(&self, kind: usize) -> impl Iterator<Item = &Rule> + Clone {
        self.rules.iter().filter(move |rule| rule.kind == kind)
    }

    /// The other rules that must not hold if a run is to show what rule `index` does.
    pub(crate) fn rivals(&self, index: usize) -> impl Iterator<Item = &Rule> {
        let rank = self.rank(self.rules[index].kind);
        self.others(index).filter(move |rule| self.rank(rule.kind) <= rank)
    }

    pub(crate) fn others(&self, index: usize) -> impl Iterator<Item = &Rule> {
        self.rules[..index].iter().chain(&self.rules[index + 1..])
    }

    /// Puts the shortest rules first, in an order that does not depend on which was found first, so
    /// that equal theories compare equal.
    pub(crate) fn sort(&mut self) {
        self.rules.iter_mut().for_each(Rule::sort);
        let length = |rule: &Rule| rule.literals().count();
        self.rules.sort_by(|a, b| (length(a), &a.clauses).cmp(&(length(b), &b.clauses)));
    }
}
