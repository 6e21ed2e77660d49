//! The runs so far, by row and by column.

use boolcore::Bits;
use rustc_hash::FxHashMap;

use super::likelihood::{Likelihood, Penalty, Rates, Tally};
use super::prior::Model;
use super::theory::Shown;
use crate::rule::{Assignment, Clause, Literal};
use crate::space::Changes;

/// Why a run was chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Purpose {
    /// It was made before this probe, and comes from a journal.
    Earlier,
    /// It repeats an earlier run, to see whether the program has changed.
    Recheck,
    /// A hint, the usual configuration, or everything on.
    Opening,
    /// It repeats a run inside a rule of this kind, which seems to show only at times.
    RepeatInside(usize),
    /// It repeats a failure of this kind that no rule explains.
    RepeatStray(usize),
    /// It tests whether a program that is taken to be steady is so.
    Audit,
    /// The committee is split on it.
    Committee,
    /// It is half of a failure that has no cause.
    Halving,
    /// A rule with nothing else on.
    Reproducer,
    /// A pass beside a reproducer.
    Contrast,
    /// It tests many doubts at once.
    Check,
    /// It is needed for what the report says of coverage.
    Coverage,
}

#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub(crate) assignment: Assignment,
    pub(crate) shown: Shown,
    pub(crate) purpose: Purpose,
    /// How far it is from the usual configuration.
    pub(crate) changes: Changes,
}

#[derive(Clone)]
pub(crate) struct Evidence {
    pub(crate) runs: Vec<Run>,
    /// For each 64 runs and each literal, the runs in which it held.
    pub(super) blocks: Vec<Vec<u64>>,
    pub(crate) passed: Bits,
    /// For each kind, the runs that showed it.
    pub(crate) failed: Vec<Bits>,
    /// The runs whose configuration has ended in two ways.
    pub(crate) mixed: Bits,
    /// For each kind.
    pub(crate) penalties: Vec<Penalty>,
    runs_at: FxHashMap<Assignment, Vec<usize>>,
    likelihood: Likelihood,
}

impl Evidence {
    pub(crate) fn new(model: &Model) -> Self {
        let (runs, blocks, passed, failed, mixed, penalties, runs_at) = Default::default();
        let likelihood = Likelihood::new(&model.tuning);
        Self { runs, blocks, passed, failed, mixed, penalties, runs_at, likelihood }
    }

    pub(crate) fn len(&self) -> usize {
        self.runs.len()
    }

    pub(crate) fn kinds(&self) -> usize {
        self.failed.len()
    }

    pub(crate) fn push(
        &mut self,
        assignment: Assignment,
        shown: Shown,
        purpose: Purpose,
        model: &Model,
    ) {
        let run = Run { changes: model.space.changes(&assignment), assignment, shown, purpose };
        let (index, literals) = (self.len(), model.vocabulary.literals());
        self.blocks.resize_with(index / 64 + 1, || vec![0; literals.len()]);
        for (column, literal) in self.blocks[index / 64].iter_mut().zip(literals) {
            *column |= u64::from(literal.holds(&run.assignment)) << (index % 64);
        }
        let kinds = self.kinds().max(run.shown.map_or(0, |kind| kind + 1));
        self.failed.resize(kinds, Bits::zeros(index));
        self.penalties.resize(kinds, Penalty::default());
        (0..kinds).for_each(|kind| self.failed[kind].push(run.shown == Some(kind)));
        self.passed.push(run.shown.is_none());
        self.mixed.push(false);

        let twins = self.runs_at.entry(run.assignment.clone()).or_default();
        let differs = twins.iter().any(|&twin| self.runs[twin].shown != run.shown);
        twins.push(index);
        twins.iter().filter(|_| differs).for_each(|&twin| self.mixed.set(twin, true));
        self.runs.push(run);
        self.likelihood.reserve(self.len());
    }

    /// The runs of one configuration.
    pub(crate) fn runs_at(&self, assignment: &[u8]) -> &[usize] {
        self.runs_at.get(assignment).map_or(&[], Vec::as_slice)
    }

    /// The same without those from a journal.
    pub(crate) fn live_runs_at(&self, assignment: &[u8]) -> impl Iterator<Item = &Run> {
        let runs = self.runs_at(assignment).iter().map(|&run| &self.runs[run]);
        runs.filter(|run| run.purpose != Purpose::Earlier)
    }

    pub(crate) fn select(&self, wanted: impl FnMut(&Run) -> bool) -> Bits {
        self.runs.iter().map(wanted).collect()
    }

    /// The runs in which all the clauses held.
    pub(crate) fn cover(&self, clauses: &[Clause]) -> Bits {
        let word = |block: &Vec<u64>| {
            clauses.iter().fold(!0, |all, clause| all & clause.holds_in(|l| block[l.id]))
        };
        Bits::from_words(self.blocks.iter().map(word).collect(), self.len())
    }

    /// For each 64 runs, those of `among` in which `cube` held.
    #[inline]
    pub(crate) fn words_of(&self, cube: &[Literal], among: &Bits) -> impl Iterator<Item = u64> {
        let blocks = self.blocks.iter().zip(among.words());
        blocks.map(|(block, &word)| cube.iter().fold(word, |all, literal| all & block[literal.id]))
    }

    #[inline]
    pub(crate) fn has_run(&self, cube: &[Literal], among: &Bits) -> bool {
        self.words_of(cube, among).any(|word| word != 0)
    }

    #[inline(always)]
    pub(super) fn ln_likelihood(&self, kind: usize, tally: Tally) -> f64 {
        self.likelihood.ln(tally, self.penalties[kind])
    }

    /// The logarithm of a number of runs, from a table.
    #[inline]
    pub(super) fn ln(&self, count: usize) -> f64 {
        self.likelihood.ln_count(count)
    }

    pub(super) fn rates(&self, kind: usize, tally: Tally) -> Rates {
        self.likelihood.rates(tally, self.penalties[kind])
    }
}
