//! Formulas under one family on one stage: their scores, and the work that they cost.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use boolcore::Term;
use oracles::Control;
use rustc_hash::FxHashSet;

use super::code::{Tally, label_bits};
use super::stage::Stage;
use super::{Options, OuterFamily, Tuning};
use crate::binned::TOLERANCE;

/// The work of a call or an allocation, beside that of its loop.
pub(super) const CALL_WORK: usize = 300;

/// A term with its rows, so that a move computes only the terms that it changes.
pub(super) struct Covered {
    pub(super) term: Term,
    pub(super) rows: Vec<u64>,
    bits: f64,
}

/// Formulas that differ by a move share their other terms.
pub(super) type Part = Arc<Covered>;

/// Terms and their score.
#[derive(Clone)]
pub(super) struct Candidate {
    pub(super) parts: Vec<Part>,
    /// The description length.
    pub(super) bits: f64,
    pub(super) errors: usize,
    /// Whether the errors are spread as evenly as label noise.
    pub(super) has_even_noise: bool,
}

impl Candidate {
    pub(super) fn terms(&self) -> Vec<Term> {
        self.parts.iter().map(|part| part.term.clone()).collect()
    }

    pub(super) fn has(&self, term: &Term) -> bool {
        self.parts.iter().any(|part| part.term == *term)
    }

    pub(super) fn literals(&self) -> usize {
        self.parts.iter().map(|part| part.term.len()).sum()
    }

    /// Whether no column is used twice.
    pub(super) fn is_read_once(&self) -> bool {
        let mut seen = FxHashSet::default();
        self.parts
            .iter()
            .flat_map(|part| part.term.iter())
            .all(|literal| seen.insert(literal.var()))
    }

    /// The bits of the terms alone.
    pub(super) fn term_bits(&self) -> f64 {
        self.parts.iter().map(|part| part.bits).sum()
    }

    pub(super) fn beats(&self, other: &Self) -> bool {
        self.bits < other.bits - TOLERANCE
    }
}

pub(super) fn covers(parts: &[Part]) -> Vec<&[u64]> {
    parts.iter().map(|part| part.rows.as_slice()).collect()
}

pub(super) fn without(parts: &[Part], index: usize) -> Vec<Part> {
    [&parts[..index], &parts[index + 1..]].concat()
}

pub(super) fn replaced(parts: &[Part], index: usize, part: Part) -> Vec<Part> {
    [&parts[..index], &[part], &parts[index + 1..]].concat()
}

pub(super) fn with(parts: &[Part], part: Part) -> Vec<Part> {
    [parts, &[part]].concat()
}

/// Scores and moves formulas under one family. The moves are in the neighbouring modules.
pub(super) struct Climber<'a> {
    pub(super) stage: &'a Stage<'a>,
    pub(super) options: &'a Options,
    pub(super) control: &'a Control,
    pub(super) family: OuterFamily,
    /// It is read only between parallel sections, where its value is the same in every run.
    work: AtomicU64,
}

impl<'a> Climber<'a> {
    pub(super) fn new(
        stage: &'a Stage<'a>,
        options: &'a Options,
        control: &'a Control,
        family: OuterFamily,
    ) -> Self {
        Self { stage, options, control, family, work: AtomicU64::new(0) }
    }

    pub(super) fn tuning(&self) -> &'a Tuning {
        &self.options.tuning
    }

    pub(super) fn spend(&self, work: usize) {
        self.work.fetch_add(work as u64, Ordering::Relaxed);
    }

    pub(super) fn work(&self) -> u64 {
        self.work.load(Ordering::Relaxed)
    }

    /// The work of this many passes over a set of rows.
    pub(super) fn pass_work(&self, passes: usize) -> usize {
        passes * (2 * self.stage.words() + CALL_WORK / 4) + CALL_WORK
    }

    pub(super) fn max_terms(&self) -> usize {
        self.options.max_terms_of(self.family)
    }

    /// The most literals that a term beside `others` may have.
    pub(super) fn room(&self, others: &[Part]) -> usize {
        let used: usize = others.iter().map(|part| part.term.len()).sum();
        let len = self.options.max_literals.saturating_sub(used).min(self.options.max_term_len);
        if others.len() < self.max_terms() { len } else { 0 }
    }

    /// Whether the terms are within the limits.
    pub(super) fn allows(&self, parts: &[Part]) -> bool {
        let mut lens = parts.iter().map(|part| part.term.len());
        parts.len() <= self.max_terms()
            && lens.clone().sum::<usize>() <= self.options.max_literals
            && lens.all(|len| (1..=self.options.max_term_len).contains(&len))
    }

    pub(super) fn part(&self, term: Term) -> Part {
        self.spend(self.pass_work(term.len() + 4));
        Arc::new(Covered { rows: self.stage.cover(&term), bits: self.stage.term_bits(&term), term })
    }

    pub(super) fn parts(&self, terms: &[Term]) -> Vec<Part> {
        terms.iter().map(|term| self.part(term.clone())).collect()
    }

    /// Visits the number and the rows of each cell that has rows, in order.
    pub(super) fn each_cell(&self, parts: &[Part], visit: &mut dyn FnMut(usize, &[u64])) {
        let passes = self.family.each_cell(&covers(parts), &self.stage.all, visit);
        self.spend(self.pass_work(passes + 8));
    }

    /// The labels in each cell.
    pub(super) fn tallies(&self, parts: &[Part]) -> Vec<Tally> {
        let mut tallies = vec![Tally::default(); self.family.cells(parts.len())];
        self.each_cell(parts, &mut |cell, rows| tallies[cell] = self.stage.tally(rows));
        self.spend(40 * tallies.len());
        tallies
    }

    pub(super) fn score(&self, parts: Vec<Part>) -> Candidate {
        let tallies = self.tallies(&parts);
        let errors = tallies.iter().map(|tally| tally.errors()).sum();
        let filled = tallies.iter().filter(|tally| tally.rows() > 0);
        let bits =
            filled.clone().map(|tally| tally.bits()).sum::<f64>() + self.family.penalty(&tallies);
        let pooled = label_bits(errors, self.stage.rows() - errors) + filled.count() as f64;
        // One error rate and a bit for each cell are then shorter than a rate for each cell.
        let has_even_noise = pooled < bits;
        let mut candidate = Candidate { parts, bits, errors, has_even_noise };
        candidate.bits += candidate.term_bits();
        candidate
    }

    /// Moves to `parts` if they are allowed and score better.
    pub(super) fn try_move(&self, now: &mut Candidate, parts: Vec<Part>) -> bool {
        let may_try = self.allows(&parts) && !self.control.should_stop();
        let better = may_try.then(|| self.score(parts)).filter(|new| new.beats(now));
        better.map(|new| *now = new).is_some()
    }

    /// Scores terms from another family. The sign of a lone literal is then arbitrary, so each is
    /// also tried in the way that this family prefers.
    pub(super) fn adopt(&self, parts: Vec<Part>) -> Candidate {
        let mut candidate = self.score(parts);
        let is_contrary = |part: &Part| {
            let lean = || self.stage.tally(&part.rows).lean(self.stage.total);
            part.term.len() == 1 && (lean() < 0.0) != (self.family == OuterFamily::NoneOf)
        };
        if !matches!(self.family, OuterFamily::Table | OuterFamily::Parity)
            && candidate.parts.iter().any(is_contrary)
        {
            let turn = |part: &Part| match is_contrary(part) {
                true => self.part(part.term.iter().map(|literal| !literal).collect()),
                false => part.clone(),
            };
            let turned = candidate.parts.iter().map(turn).collect();
            self.try_move(&mut candidate, turned);
        }
        candidate
    }
}
