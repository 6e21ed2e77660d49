//! Each kind of failure, with its causes.

use boolcore::Formula;
use boolcore::simplify::negation_normal_form;

use super::fields::{Cause, Kind, Share};
use super::findings::Findings;
use super::words;
use crate::inference::RunSet;
use crate::rule::{Clause, Rule};

/// Before the checks are done, a kind is settled if this share of the committee has just its rules.
const SETTLED: f64 = 0.75;

impl Findings<'_> {
    /// The kinds of failure, or else the ways of giving no answer, each with its number in the guess.
    /// The order depends on the causes alone, and not on which was met first.
    pub(super) fn kinds(&self, failures: bool, is_checked: bool) -> Vec<(usize, Kind)> {
        let (numbers, others) = (self.numbers(failures), self.numbers(!failures));
        let describe = |&kind: &usize| {
            let hiding = |list: &[usize]| {
                (0..list.len()).filter(|&place| self.hides(list[place], kind)).collect()
            };
            let (hidden_by, hidden_by_others) = (hiding(&numbers), hiding(&others));
            (kind, Kind { hidden_by, hidden_by_others, ..self.kind(kind, is_checked) })
        };
        numbers.iter().map(describe).collect()
    }

    fn numbers(&self, failures: bool) -> Vec<usize> {
        let mut numbers = Vec::from_iter(0..self.guess.evidence.kinds());
        numbers.retain(|&kind| self.is_failure(kind) == failures);
        numbers.sort_by_key(|&kind| self.rules_of(kind).first().copied().unwrap_or(usize::MAX));
        numbers
    }

    /// Whether `other` showed where the cause of `kind`, as it is reported, held.
    fn hides(&self, other: usize, kind: usize) -> bool {
        let (fit, theory) = (&self.guess.fit, self.guess.fit.theory());
        let left_out = self.left_out(kind).into_iter().map(|index| fit.cover(index));
        let covered = left_out.fold(fit.covered(kind, None), |left, cover| left.minus(cover));
        theory.rank(other) < theory.rank(kind)
            && covered.common(&self.guess.evidence.failed[other]) > 0
    }

    /// Where no run passes, the last kind takes all that the others leave, and so its rule is empty.
    /// Its cause is then that none of these rules holds: those under which it never showed.
    pub(super) fn left_out(&self, kind: usize) -> Vec<usize> {
        let (rules, shown) = (self.guess.rules(), &self.guess.evidence.failed[kind]);
        if !rules.iter().any(|rule| rule.kind == kind && rule.clauses.is_empty()) {
            return Vec::new();
        }
        let excludes = |&index: &usize| {
            rules[index].kind != kind && self.guess.fit.cover(index).common(shown) == 0
        };
        (0..rules.len()).filter(excludes).collect()
    }

    fn rules_of(&self, kind: usize) -> Vec<usize> {
        let rules = self.guess.rules();
        (0..rules.len()).filter(|&index| rules[index].kind == kind).collect()
    }

    /// The leanest failure of `kind` that no rule explains, unless such failures come and go.
    fn unreduced(&self, kind: usize) -> Option<usize> {
        let strays = self.guess.fit.strays(kind);
        self.guess.leanest(&strays).filter(|_| strays.common(&self.guess.evidence.mixed) == 0)
    }

    fn kind(&self, kind: usize, is_checked: bool) -> Kind {
        let (guess, shown) = (&self.guess, &self.guess.evidence.failed[kind]);
        let left_out = Vec::from_iter(self.left_out(kind).into_iter().map(|at| &guess.rules()[at]));
        let cause = |rule: &Rule, run: usize| {
            let space = self.space();
            let (when, formula) = if rule.clauses.is_empty() && !left_out.is_empty() {
                let any = Formula::or(left_out.iter().map(|rule| space.formula(rule)));
                (words::unless(space, &left_out), negation_normal_form(&!any))
            } else {
                (words::rule(space, rule), space.formula(rule))
            };
            let (message, reproducer) = (self.history.message(run), self.example(run));
            Cause { when, formula: self.named(formula), message, reproducer }
        };
        let rules = self.rules_of(kind);
        let reduced = |&index: &usize| Some(cause(&guess.rules()[index], guess.reproducer(index)?));
        let mut causes = Vec::from_iter(rules.iter().filter_map(reduced));
        // A failure that may yet be reduced is a cause as it stands.
        let unreduced = self.unreduced(kind).filter(|_| !is_checked);
        causes.extend(unreduced.map(|run| cause(&self.as_rule(kind, run), run)));

        let failure = guess.reproducer_of_kind(kind).or(unreduced).or_else(|| guess.leanest(shown));
        let failure = failure.expect("each kind has shown");
        let tally = guess.fit.tally(kind);
        let share = match (rules.is_empty(), unreduced) {
            (false, _) => Share { count: tally.hits, of: tally.hits + tally.misses },
            (true, Some(_)) => Share { count: 1, of: 1 },
            (true, None) => Share { count: tally.strays, of: tally.strays + tally.quiet },
        };
        let formulas = causes.iter().map(|cause| cause.formula.as_formula().clone());
        Kind {
            message: self.history.message(failure),
            formula: self.named(if causes.is_empty() {
                Formula::Constant(true)
            } else {
                Formula::or(formulas)
            }),
            rate: share.rate(),
            settled: !rules.is_empty()
                && unreduced.is_none()
                && (is_checked || self.is_agreed(kind)),
            fails: self.command(failure),
            passes: guess.contrast(failure).map(|pass| self.command(pass)),
            runs: shown.count_ones(),
            causes,
            hidden_by: Vec::new(),
            hidden_by_others: Vec::new(),
        }
    }

    /// The switches and values that a run chose, as a rule.
    fn as_rule(&self, kind: usize, run: usize) -> Rule {
        let chosen = self.space().point(self.assignment(run));
        let literals = chosen.iter_ones().map(|variable| {
            let (option, value) = self.space().owner(variable);
            self.guess.model.vocabulary.is(option, value)
        });
        Rule { kind, clauses: literals.map(Clause::single).collect() }
    }

    /// Whether the rules of `kind` are reduced, and the committee would add nothing to them.
    fn is_agreed(&self, kind: usize) -> bool {
        let (evidence, rules) = (self.guess.evidence, self.guess.fit.theory().rules_of(kind));
        let agreeing: Share =
            self.committee.iter().map(|m| m.theory.rules_of(kind).eq(rules.clone())).collect();
        let is_shown_now = |index| {
            let reproducer = self.guess.reproducer(index).map(|run| self.assignment(run));
            reproducer.is_some_and(|x| evidence.live_runs_at(x).any(|run| run.shown == Some(kind)))
        };
        evidence.passed.any()
            && agreeing.rate() >= SETTLED
            && self
                .rules_of(kind)
                .into_iter()
                .all(|index| self.is_reduced(index) && is_shown_now(index))
    }
}
