//! Fitting on growing subsamples, and judging on all rows.

use boolcore::{Bits, KTerm, Term};
use oracles::stream;
use rand::RngExt;

use super::code::Tally;
use super::race::{Effort, Race};
use super::stage::{Stage, TILE_WORK};
use super::{Found, Head, Options, Sample, Stop, outer, threads};

/// The first stage has at least this many rows. Fewer would save little, as the entropies then
/// cost more than the counts.
const FEWEST_ROWS: usize = 1024;

/// Each stage has this many times the rows of the one before.
const GROWTH: usize = 4;

/// The most random rows in a stage, and the most bits, which bound the memory.
const MOST_ROWS: usize = 1 << 20;
const MOST_BITS: usize = 1 << 28;

/// How often a stage that cannot grow is run again with the rows that it got wrong.
const REPEATS: usize = 3;

/// The formula with the shortest description that the search finds.
///
/// Without rows, without columns or with one class, that is a constant.
pub fn fit(sample: &Sample, options: &Options) -> Found {
    let (rows, vars) = (sample.columns().rows(), sample.columns().vars());
    let constant = Judged::new(sample, Head::AnyOf, Vec::new());
    if vars == 0 || constant.errors == 0 {
        return constant.found(sample, 0, Stop::Settled);
    }
    let sizes = stage_sizes(rows, vars);
    let mut carried =
        Carried { starts: Vec::new(), mistakes: Bits::zeros(rows), work: 0, exact: None };
    for (index, &size) in sizes.iter().enumerate() {
        let is_largest = Some(&size) == sizes.last();
        let is_last = size == rows || index + 1 == sizes.len();
        let run = || carried.run_stage(sample, options, size, is_largest, is_last);
        if let Some(found) = threads::enter(size * vars, run) {
            return found;
        }
    }
    unreachable!("the last stage gives a result")
}

/// Each head's best formula after a race from the terms of `start`, shortest description first.
///
/// It searches all rows at once and leaves the formulas as the race does, so it suits a small
/// sample that grows between calls.
pub fn resume(sample: &Sample, options: &Options, start: &KTerm) -> Vec<Found> {
    let stage = Stage::new(*sample, &Bits::ones(sample.columns().rows()));
    let mut race = Race::new(&stage, options, 0);
    race.offer(start.terms());
    let is_trivial = stage.vars() == 0 || stage.total.errors() == 0;
    let stop = if is_trivial { Stop::Settled } else { race.run(Effort::Thorough, options.budget) };
    let judged = race.runners.iter().map(|r| Judged::new(sample, r.climber.head, r.best.terms()));
    let mut found = Vec::from_iter(judged.map(|judged| judged.found(sample, race.work(), stop)));
    found.sort_by(|a, b| a.bits.total_cmp(&b.bits));
    found
}

fn stage_sizes(rows: usize, vars: usize) -> Vec<usize> {
    let largest = (MOST_BITS / vars).clamp(GROWTH * FEWEST_ROWS, MOST_ROWS).min(rows);
    let mut sizes = vec![largest; if largest < rows { REPEATS } else { 1 }];
    while sizes[0] / GROWTH >= FEWEST_ROWS {
        sizes.insert(0, sizes[0] / GROWTH);
    }
    sizes
}

/// What a stage hands to the next.
struct Carried {
    /// Each head's best terms.
    starts: Vec<Vec<Term>>,
    /// Rows that refuted a formula without errors on its stage. They lead to the rare terms.
    mistakes: Bits,
    /// The latest formula without errors on all rows.
    exact: Option<Judged>,
    work: u64,
}

impl Carried {
    /// Searches about `size` rows, and returns the result if no more are needed.
    fn run_stage(
        &mut self,
        sample: &Sample,
        options: &Options,
        size: usize,
        is_largest: bool,
        is_last: bool,
    ) -> Option<Found> {
        let stage = Stage::new(*sample, &self.choose_rows(size, options.seed));
        self.work += (3 * TILE_WORK * stage.words() * stage.vars().div_ceil(64)) as u64;
        let mut race = Race::new(&stage, options, self.work);
        self.starts.iter().for_each(|terms| race.offer(terms));
        let inherited = race.leader().best.clone();
        let budget = if is_largest { options.budget } else { options.budget / 2 };
        let mut stop = race.run(Effort::Brief, budget);

        let judge = |race: &Race| {
            Judged::new(sample, race.leader().climber.head, race.leader().best.terms())
        };
        let (brief, leader) = (race.leader().best.clone(), race.leader());
        let mut judged = (brief.errors == 0).then(|| judge(&race));
        let is_exact = judged.as_ref().is_some_and(|judged| judged.errors == 0);
        let is_confirmed = !self.starts.is_empty()
            && !brief.beats(&inherited)
            && !leader.is_lost()
            && is_even_noise(&leader.climber.tallies(&brief.parts));
        if is_exact || is_largest && brief.errors > 0 && !is_confirmed {
            stop = race.run(Effort::Thorough, budget);
            if race.leader().best.beats(&brief) {
                self.exact = judged.filter(|_| is_exact).or(self.exact.take());
                judged = (race.leader().best.errors == 0).then(|| judge(&race));
            }
        }
        self.work = race.work();
        let (climber, best) = (&race.leader().climber, &race.leader().best);
        tracing::debug!(rows = stage.rows(), head = ?climber.head, errors = best.errors, work = self.work, terms = ?best.terms(), "stage");

        let is_over = is_last
            || stop == Stop::Deadline
            || is_largest && (best.errors > 0 || stop == Stop::Budget);
        let result = match judged {
            Some(judged) if judged.errors == 0 => {
                let tightened =
                    climber.tighten(best).map(|terms| Judged::new(sample, climber.head, terms));
                tightened.filter(|tightened| tightened.errors == 0).unwrap_or(judged)
            }
            _ if is_over => {
                self.exact.take().filter(|_| stage.rows() < sample.labels().len()).unwrap_or_else(
                    || Judged::new(sample, climber.head, climber.trim(best.clone()).terms()),
                )
            }
            refuted => {
                if let Some(judged) = refuted {
                    self.remember_mistakes(sample, &judged, size / GROWTH);
                }
                let bests = race.runners.iter().map(|runner| runner.best.terms());
                self.starts =
                    bests.chain(self.exact.iter().map(|exact| exact.terms.clone())).collect();
                self.starts.dedup();
                return None;
            }
        };
        Some(result.found(sample, self.work, stop))
    }

    /// The mistakes, and a random word of rows from each of enough equal stretches of the table.
    /// Whole words are 64 times cheaper to copy than single rows.
    fn choose_rows(&self, size: usize, seed: u64) -> Bits {
        let (mut chosen, rows) = (self.mistakes.words().to_vec(), self.mistakes.len());
        let (words, stretches) = (chosen.len(), size.div_ceil(64));
        let mut rng = stream(seed, &["stage", &size.to_string()]);
        for stretch in 0..stretches {
            chosen[rng
                .random_range(stretch * words / stretches..(stretch + 1) * words / stretches)] = !0;
        }
        Bits::from_words(chosen, rows)
    }

    /// Keeps up to `most` rows that the formula gets wrong, spread over the table.
    fn remember_mistakes(&mut self, sample: &Sample, judged: &Judged, most: usize) {
        let values = outer::by_neighbours(judged.head, &judged.tallies);
        let mistakes = sample.mistakes(judged.head, &judged.terms, &values);
        for row in mistakes.iter_ones().step_by(judged.errors.div_ceil(most.max(1))) {
            self.mistakes.set(row, true);
        }
    }
}

/// Whether one error rate for all cells describes the labels better than a rate for each.
fn is_even_noise(tallies: &[Tally]) -> bool {
    let filled = tallies.iter().filter(|tally| tally.rows() > 0);
    let pooled =
        filled.clone().map(|t| Tally { positives: t.errors(), negatives: t.rows() - t.errors() });
    pooled.sum::<Tally>().bits() + (filled.clone().count() as f64) < filled.map(|t| t.bits()).sum()
}

/// Terms, with the labels of all rows in their cells.
struct Judged {
    head: Head,
    terms: Vec<Term>,
    tallies: Vec<Tally>,
    errors: usize,
}

impl Judged {
    fn new(sample: &Sample, head: Head, terms: Vec<Term>) -> Self {
        let tallies = sample.tallies(head, &terms);
        Self { head, terms, errors: tallies.iter().map(|tally| tally.errors()).sum(), tallies }
    }

    fn found(self, sample: &Sample, work: u64, stop: Stop) -> Found {
        let Self { head, terms, tallies, errors } = self;
        let label_bits = tallies.iter().map(|tally| tally.bits()).sum();
        let bits = label_bits + terms.iter().map(|term| sample.term_bits(term)).sum::<f64>();
        let formula = outer::formula(head, terms, &outer::values(head, &tallies));
        let stop = if errors == 0 { Stop::Exact } else { stop };
        Found { formula, head, errors, label_bits, bits, work, stop }
    }
}
