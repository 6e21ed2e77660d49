//! Fitting on growing subsamples, and judging on all rows.

use std::iter;

use boolcore::{Bits, KTerm, Term};
use oracles::{Control, StopReason, stream};
use rand::RngExt;

use super::climber::Climber;
use super::judged::Judged;
use super::local_search::LocalSearch;
use super::portfolio::Portfolio;
use super::stage::{Stage, TILE_WORK};
use super::stopping::Effort;
use super::{Found, Options, OuterFamily, Sample};
use crate::threads;

/// The most bits in a stage, which bounds the memory.
const MOST_BITS: usize = 1 << 28;

/// The formula with the shortest description that the search finds.
///
/// Without rows, without columns or with one class, that is a constant.
pub fn fit(sample: &Sample, options: &Options) -> Found {
    fit_with(sample, options, &Control::default())
}

/// As [`fit`], with the best formula so far if `control` stops it. It reports its
/// [`Progress`](super::Progress).
pub fn fit_with(sample: &Sample, options: &Options, control: &Control) -> Found {
    let (rows, vars) = (sample.columns().rows(), sample.columns().vars());
    let constant = Judged::new(sample, OuterFamily::AnyOf, Vec::new());
    if vars == 0 || constant.errors == 0 {
        return constant.found(sample, 0, StopReason::Done);
    }
    let largest = (MOST_BITS / vars)
        .min(options.max_rows)
        .max(options.tuning.stage_growth * options.tuning.first_stage_rows)
        .min(rows);
    let growing = iter::successors(Some(options.tuning.first_stage_rows), |size| {
        Some(size * options.tuning.stage_growth)
    });
    let early = growing.take_while(|size| 2 * size <= largest).map(|size| (size, Turn::Early));
    // The largest stage is run again with its mistakes, until they could double it.
    let late = iter::repeat_n(Turn::Largest, options.tuning.stage_growth - 1)
        .chain([Turn::Last])
        .map(|turn| (largest, turn));
    let mut stages = Stages {
        sample,
        options,
        control,
        starts: Vec::new(),
        mistakes: Bits::zeros(rows),
        exact: None,
        work: 0,
    };
    let run = |(size, turn)| threads::enter(size * vars, || stages.run(size, turn));
    early.chain(late).find_map(run).unwrap_or_else(|| unreachable!("the last stage gives a result"))
}

/// Each family's best formula after a search from the terms of `start`, shortest description first.
///
/// It searches all rows at once and leaves the formulas without the last touches, so it suits a
/// small sample that grows between calls.
///
/// # Panics
/// If `start` uses a column that the sample lacks.
pub fn resume(sample: &Sample, options: &Options, start: &KTerm) -> Vec<Found> {
    let control = &Control::default();
    let stage = Stage::new(*sample, &Bits::ones(sample.columns().rows()));
    let mut portfolio = Portfolio::new(&stage, options, control, 0);
    portfolio.offer(start.terms());
    let is_trivial = stage.vars() == 0 || stage.total.errors() == 0;
    let stop =
        if is_trivial { StopReason::Done } else { portfolio.run(Effort::Thorough, options.budget) };
    let judged =
        portfolio.members.iter().map(|r| Judged::new(sample, r.climber.family, r.best.terms()));
    let mut found =
        Vec::from_iter(judged.map(|judged| judged.found(sample, portfolio.work(), stop)));
    found.sort_by(|a, b| a.bits.total_cmp(&b.bits));
    found
}

/// The place of a stage among the others.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Turn {
    Early,
    /// No stage has more rows, but this one may be run again.
    Largest,
    Last,
}

/// What each stage hands to the next.
struct Stages<'a> {
    sample: &'a Sample<'a>,
    options: &'a Options,
    control: &'a Control,
    /// Each family's best terms.
    starts: Vec<Vec<Term>>,
    /// Rows that refuted a formula without errors on its stage. They lead to the rare terms.
    mistakes: Bits,
    /// The latest terms without errors on all rows.
    exact: Option<Vec<Term>>,
    work: u64,
}

impl Stages<'_> {
    /// Searches about `size` rows, and returns the result if no more are needed.
    fn run(&mut self, size: usize, turn: Turn) -> Option<Found> {
        let stage = Stage::new(*self.sample, &self.choose_rows(size));
        self.work += (3 * TILE_WORK * stage.words() * stage.vars().div_ceil(64)) as u64;
        let mut portfolio = Portfolio::new(&stage, self.options, self.control, self.work);
        self.starts.iter().chain(&self.exact).for_each(|terms| portfolio.offer(terms));
        let (stop, judged) = self.settle(&mut portfolio, turn);
        let interruption = self.control.stop_reason();
        let stop = interruption.unwrap_or(stop);
        let leader = portfolio.leader();
        self.work = portfolio.work();
        tracing::debug!(
            rows = stage.rows(),
            family = ?leader.climber.family,
            errors = leader.best.errors,
            work = self.work,
            terms = ?leader.best.terms(),
            "stage"
        );
        let is_over = match turn {
            Turn::Early => interruption.is_some(),
            Turn::Largest => stop != StopReason::Done || judged.is_none(),
            Turn::Last => true,
        };
        if is_over || judged.as_ref().is_some_and(|judged| judged.errors == 0) {
            let simplest = self.simplest(leader, judged, stop);
            return Some(simplest.found(self.sample, self.work, stop));
        }
        if let Some(refuted) = judged {
            let (mistakes, step) = (
                refuted.mistakes(self.sample),
                refuted.errors.div_ceil(size / self.options.tuning.stage_growth),
            );
            mistakes.iter_ones().step_by(step).for_each(|row| self.mistakes.set(row, true));
        }
        self.starts = portfolio.members.iter().map(|member| member.best.terms()).collect();
        self.starts.dedup();
        None
    }

    /// Searches briefly, then thoroughly if the result may be final. A leader without errors on the
    /// stage is judged on all rows.
    fn settle(&mut self, portfolio: &mut Portfolio, turn: Turn) -> (StopReason, Option<Judged>) {
        let budget = self.options.budget / if turn == Turn::Early { 2 } else { 1 };
        let judge = |leader: &LocalSearch| {
            let is_exact = leader.best.errors == 0;
            is_exact.then(|| Judged::new(self.sample, leader.climber.family, leader.best.terms()))
        };
        let stop = portfolio.run(Effort::Brief, budget);
        let (brief, judged) = (portfolio.leader().best.clone(), judge(portfolio.leader()));
        match &judged {
            Some(judged) if judged.errors == 0 => self.exact = Some(judged.terms.clone()),
            None if turn != Turn::Early => {}
            _ => return (stop, judged),
        }
        let has_many_forms =
            judged.is_some() && !portfolio.leader().climber.looks_smooth(&brief.terms());
        let stop = portfolio
            .run(if has_many_forms { Effort::Persistent } else { Effort::Thorough }, budget);
        (
            stop,
            if portfolio.leader().best.beats(&brief) { judge(portfolio.leader()) } else { judged },
        )
    }

    /// The leader after each last touch that adds no error on all rows.
    fn simplest(
        &mut self,
        leader: &LocalSearch,
        judged: Option<Judged>,
        stop: StopReason,
    ) -> Judged {
        let (sample, stage) = (self.sample, leader.climber.stage);
        let [leading, table] = [leader.climber.family, OuterFamily::Table]
            .map(|family| Climber::new(stage, self.options, self.control, family));
        let mut best = if leader.best.errors > 0 {
            leading.trim(leader.best.clone())
        } else {
            leader.best.clone()
        };
        let mut judged =
            judged.unwrap_or_else(|| Judged::new(sample, leading.family, best.terms()));
        let mut climber = &leading;
        let mut accept = |family, terms| {
            let new =
                Some(Judged::new(sample, family, terms)).filter(|new| new.errors <= judged.errors);
            new.map(|new| judged = new).is_some()
        };
        while stop == StopReason::Done
            && leader.is_explained()
            && let Some(fewer) = climber.compact(&best)
            && accept(OuterFamily::Table, fewer.terms())
        {
            (best, climber) = (fewer, &table);
        }
        if best.errors == 0
            && !self.control.should_stop()
            && let Some(longer) = climber.tighten(&best)
        {
            accept(climber.family, longer);
        }
        self.work += leading.work() + table.work();
        judged
    }

    /// The mistakes, and a random word of rows from each of enough equal stretches of the table.
    /// Whole words are 64 times cheaper to copy than single rows.
    fn choose_rows(&self, size: usize) -> Bits {
        let (mut chosen, rows) = (self.mistakes.words().to_vec(), self.mistakes.len());
        let (words, stretches) = (chosen.len(), size.div_ceil(64));
        let mut rng = stream(self.options.seed, &["stage", &size.to_string()]);
        let start = |stretch: usize| stretch * words / stretches;
        for stretch in 0..stretches {
            chosen[rng.random_range(start(stretch)..start(stretch + 1))] = !0;
        }
        Bits::from_words(chosen, rows)
    }
}
