//! How well the runs bear a formula out.

use boolcore::Formula;

use super::fields::{Flakiness, Fresh, Share};
use super::findings::Findings;
use crate::inference::{Purpose, Theory};

pub(super) struct Agreement {
    pub(super) fresh: Fresh,
    pub(super) flakiness: Flakiness,
    /// One run that disagrees for each configuration that has one.
    pub(super) exceptions: Vec<usize>,
    pub(super) stubborn: Share,
}

impl Findings<'_> {
    pub(super) fn agreement(&self, formula: &Formula) -> Agreement {
        let evidence = self.guess.evidence;
        let predicted = Vec::from_iter(
            evidence.runs.iter().map(|run| formula.eval(&self.space().point(&run.assignment))),
        );
        let answered = || (0..evidence.len()).filter(|&run| self.failed(run).is_some());
        let disagrees = |run: usize| self.failed(run) == Some(!predicted[run]);
        let strays =
            |side| answered().filter(|&run| predicted[run] == side).map(disagrees).collect();

        let twins = |run: usize| evidence.runs_at(self.assignment(run)).iter().copied();
        let is_first = |&run: &usize| twins(run).find(|&twin| disagrees(twin)) == Some(run);
        let exceptions = Vec::from_iter(answered().filter(is_first));
        let repeated = exceptions.iter().filter(|&&run| twins(run).count() > 1);

        let (mut fresh, first_fresh) = (Fresh::default(), self.last_change(formula));
        for index in answered().filter(|&run| run >= first_fresh) {
            let run = &evidence.runs[index];
            let holding = self.guess.rules().iter().filter(|rule| rule.holds(&run.assignment));
            *match (run.purpose, holding.count()) {
                (Purpose::Earlier, _) => continue,
                (Purpose::Opening | Purpose::Recheck | Purpose::Audit, _) => &mut fresh.anywhere,
                (Purpose::Committee | Purpose::Contrast, 0) => &mut fresh.edge,
                (_, 0) => &mut fresh.outside,
                (_, 1) => &mut fresh.inside,
                _ => &mut fresh.pair,
            } += 1;
            fresh.runs += 1;
            fresh.agreed += usize::from(!disagrees(index));
        }
        Agreement {
            fresh,
            flakiness: Flakiness { stray_failures: strays(false), stray_passes: strays(true) },
            stubborn: repeated.map(|&run| twins(run).all(disagrees)).collect(),
            exceptions,
        }
    }

    /// The number of runs since which every guess has been `formula`, in whatever form.
    fn last_change(&self, formula: &Formula) -> usize {
        let is_same = |theory: &Theory| {
            let causes = self.guess.causes_in(theory).filter(|rule| self.is_failure(rule.kind));
            let then = Formula::or(causes.map(|rule| self.space().formula(rule)));
            then == *formula || self.space().difference(&then, formula).is_none()
        };
        let unchanged = self.guesses.iter().rev().take_while(|(_, theory)| is_same(theory));
        unchanged.last().map_or(usize::MAX, |(runs, _)| *runs)
    }
}
