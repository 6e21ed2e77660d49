//! The verdict, and the report as a whole.

use boolcore::{Formula, Names};
use oracles::{Rng, Status, StopReason};

use super::agreement::Agreement;
use super::fields::{Coverage, Kind, NamedFormula, Report, Share, Verdict};
use super::findings::Findings;
use super::terms;
use crate::inference::Purpose;
use crate::planning::{passes_lie_apart, share_of_tuples};

/// No formula fits if a larger share of the configurations disagree with it every time.
const MAX_STUBBORN: f64 = 0.1;

impl Findings<'_> {
    pub(crate) fn report(&self, stop: StopReason, rng: &mut Rng) -> Report {
        let (evidence, is_checked) = (self.guess.evidence, stop == StopReason::Done);
        let (mut kinds, unanswered_kinds) =
            (self.kinds(true, is_checked), self.kinds(false, is_checked));
        let failures: Share = (0..evidence.len()).filter_map(|run| self.failed(run)).collect();
        let causes = || kinds.iter().flat_map(|(_, kind)| &kind.causes);
        let reproducers = Vec::from_iter(causes().map(|cause| cause.reproducer.clone()));
        // Failures without a cause can come anywhere, and `false` would deny them.
        let formula = match reproducers.is_empty() {
            true => Formula::Constant(failures.count > 0),
            false if failures.count == failures.of && is_checked => Formula::Constant(true),
            false => Formula::or(causes().map(|cause| cause.formula.as_formula().clone())),
        };
        let agreement = self.agreement(&formula);

        let first_pass = |hint: &Vec<u8>| {
            let pass =
                evidence.runs_at(hint).first().filter(|&&run| self.failed(run) == Some(false));
            pass.filter(|_| self.failures_at(hint).count == 0).map(|&run| self.example(run))
        };
        let passing_hints = Vec::from_iter(self.hints.iter().filter_map(first_pass));
        let needs_passing_hint = !reproducers.is_empty()
            && !self.is_exhaustive
            && passing_hints.is_empty()
            && passes_lie_apart(&self.guess, rng);
        let verdict = match stop {
            StopReason::Done if failures.of == 0 => Verdict::NoAnswers,
            StopReason::Done if failures.count == 0 => Verdict::NeverFails,
            StopReason::Done if failures.count == failures.of => Verdict::AlwaysFails,
            StopReason::Done if reproducers.is_empty() || self.misfits(&agreement) => {
                Verdict::NoFit
            }
            StopReason::Done if needs_passing_hint => Verdict::Unsettled,
            StopReason::Done => Verdict::Fits,
            StopReason::GaveUp => Verdict::NoFit,
            _ => Verdict::Unfinished,
        };
        let is_tested =
            matches!(verdict, Verdict::Fits | Verdict::NeverFails | Verdict::AlwaysFails)
                && !needs_passing_hint;
        if verdict == Verdict::NoFit {
            kinds.iter_mut().for_each(|(_, kind)| kind.settled = false);
        } else if let Some((_, commonest)) = kinds.iter_mut().max_by_key(|(_, kind)| kind.runs) {
            commonest.settled &= !needs_passing_hint;
        }

        let mut terms = Vec::new();
        let outer = terms::split(&formula, &mut terms);
        let unexplained = agreement.exceptions.iter().copied().filter(|&run| {
            let failures = self.failures_at(self.assignment(run));
            is_checked && failures.count == failures.of
        });
        let mut unexplained = Vec::from_iter(unexplained);
        unexplained.sort_by_key(|&run| evidence.runs[run].changes);
        let [values, pairs, triples] =
            [1, 2, 3].map(|size| share_of_tuples(&self.guess, size, rng));
        let outcomes = self.history.entries.iter().map(|entry| &entry.outcome);
        let chosen = |&run: &usize| self.space().view(self.assignment(run)).chosen();
        Report {
            status: if is_tested { Status::Tested } else { Status::Incomplete },
            verdict,
            stop,
            interrupted: stop == StopReason::Cancelled,
            unanswered_when: self.unanswered_when(&unanswered_kinds, &kinds),
            kinds: kinds.into_iter().map(|(_, kind)| kind).collect(),
            unanswered_kinds: unanswered_kinds.into_iter().map(|(_, kind)| kind).collect(),
            needs_passing_hint,
            outer: NamedFormula::new(outer, &Names::numbered('t', terms.len())),
            terms: terms.into_iter().map(|term| self.named(term)).collect(),
            formula: self.named(formula),
            runs: evidence.len(),
            resumed: evidence.runs.iter().filter(|run| run.purpose == Purpose::Earlier).count(),
            tries: 1,
            failures,
            unmatched: outcomes.filter(|outcome| outcome.is_unmatched()).count(),
            unanswered: evidence.len() - failures.of,
            exhaustive: self.is_exhaustive,
            constrained: self.space().is_constrained(),
            coverage: Coverage { values, pairs, triples },
            fresh: agreement.fresh,
            flakiness: agreement.flakiness,
            exceptions: agreement.exceptions.iter().map(chosen).collect(),
            stubborn: agreement.stubborn,
            reproducers,
            unexplained: unexplained.into_iter().map(|run| self.example(run)).collect(),
            passing_hints,
            typical_run: self.typical_run(verdict).map(|run| self.example(run)),
        }
    }

    /// Whether many configurations, or a hint, disagree with the formula every time.
    fn misfits(&self, agreement: &Agreement) -> bool {
        let always_fails = |x: &[u8]| self.failures_at(x).count == self.failures_at(x).of;
        let mut exceptions = agreement.exceptions.iter().map(|&run| self.assignment(run));
        let share = agreement.exceptions.len() as f64 / self.guess.evidence.len() as f64;
        share * agreement.stubborn.rate() > MAX_STUBBORN && agreement.stubborn.rate() > 0.9
            || exceptions.any(|x| self.hints.contains(x) && always_fails(x))
    }

    /// Where runs give no answer, and no failure comes first.
    fn unanswered_when(
        &self,
        unanswered: &[(usize, Kind)],
        failures: &[(usize, Kind)],
    ) -> Option<NamedFormula> {
        let (evidence, fit) = (self.guess.evidence, &self.guess.fit);
        let shown = |(number, kind): &(usize, Kind)| {
            let covered = fit.covered(*number, None);
            let hides = |other: &&(usize, Kind)| {
                !other.1.causes.is_empty()
                    && evidence.failed[other.0].iter_ones().any(|run| covered.get(run))
            };
            let unhidden =
                failures.iter().filter(hides).map(|(_, other)| !other.formula.as_formula().clone());
            // A cause that only leaves out the others would repeat them.
            let own = self.left_out(*number).is_empty().then(|| kind.formula.as_formula().clone());
            Formula::and(own.into_iter().chain(unhidden))
        };
        let when =
            Formula::or(unanswered.iter().filter(|(_, kind)| !kind.causes.is_empty()).map(shown));
        (when != Formula::Constant(false))
            .then(|| self.named(boolcore::simplify::negation_normal_form(&when)))
    }

    /// Where every run ends alike, one whose output may tell why.
    fn typical_run(&self, verdict: Verdict) -> Option<usize> {
        let ended =
            |failed| (0..self.guess.evidence.len()).filter(move |&run| self.failed(run) == failed);
        let changes = |&run: &usize| self.guess.evidence.runs[run].changes;
        match verdict {
            Verdict::AlwaysFails => ended(Some(true)).min_by_key(changes),
            Verdict::NeverFails => ended(Some(false)).max_by_key(changes),
            Verdict::NoAnswers => ended(None).min_by_key(changes),
            _ => None,
        }
    }
}
