//! Growing one term that holds on wanted rows and on few unwanted ones, a literal at a time.

use boolcore::Bits;

use super::draft::Judge;
use super::sample::Sample;
use crate::binned::{BinSet, Condition, Conjunction, Examples, Feature, MISSING, Scale, entropy};

/// The masses of wanted and of unwanted rows.
type Pair = [f64; 2];

/// What a term is grown for.
pub(super) struct Aim {
    pub(super) class: usize,
    /// The wanted rows, and the unwanted ones.
    pub(super) rows: [Bits; 2],
    /// Each literal is chosen on about this many rows of each.
    pub(super) sampled_rows: usize,
}

/// A term, with the masses of the rows on which it holds.
pub(super) struct Grown {
    pub(super) term: Conjunction,
    pub(super) masses: Pair,
}

/// The extension of `start` whose literals save most nats beyond their own, unless none does.
pub(super) fn grow(judge: &Judge, start: Conjunction, aim: &Aim) -> Option<Grown> {
    let examples = judge.examples;
    let masses_of =
        |rows: &[Bits; 2]| rows.each_ref().map(|rows| examples.masses(rows).iter().sum::<f64>());
    let narrowed = |rows: &[Bits; 2], cover: Bits| {
        rows.clone().map(|mut rows| {
            rows &= &cover;
            rows
        })
    };
    let mut rows = narrowed(&aim.rows, examples.cover(&start));
    let (mut masses, start_nats) = (masses_of(&rows), examples.term_nats(&start));
    let (mut term, mut best, mut most_profit, mut saved, mut idle) = (start, None, 0.0, 0.0, 0);
    while masses[0] > 0.0 && masses[1] > 0.0 && idle < judge.settings.tuning.lookahead {
        let Some(condition) = best_literal(judge, &rows, masses, aim) else { break };
        rows = narrowed(&rows, examples.features()[condition.feature].cover(condition.bins));
        let kept = masses_of(&rows);
        let step = entropy(&masses)
            - entropy(&kept)
            - entropy(&[0, 1].map(|side| masses[side] - kept[side]));
        (term, masses, saved) = (term.and(condition), kept, saved + step);
        idle = if step > examples.literal_nats(condition.feature) { 0 } else { idle + 1 };
        let profit = saved + start_nats - examples.term_nats(&term);
        if profit > most_profit {
            (best, most_profit) = (Some(Grown { term: term.clone(), masses }), profit);
        }
    }
    best
}

/// The work of choosing a literal on this many rows, for which each feature fills a histogram.
pub(super) fn choice_work(examples: &Examples, sampled_rows: usize) -> usize {
    examples.features().len() * (sampled_rows + 256) + examples.rows() / 4
}

/// The condition with the greatest FOIL gain, less the nats that write it down.
fn best_literal(judge: &Judge, rows: &[Bits; 2], masses: Pair, aim: &Aim) -> Option<Condition> {
    let examples = judge.examples;
    let samples =
        [0, 1].map(|side| Sample::new(judge, &rows[side], masses[side], aim.sampled_rows));
    judge.spend(choice_work(examples, samples[0].len() + samples[1].len()));
    let mut best = Best { precision: masses[0] / (masses[0] + masses[1]), found: None };
    let mut histogram = [[0.0; 2]; 256];
    for (index, feature) in examples.features().iter().enumerate() {
        histogram[..=usize::from(feature.last)].fill([0.0; 2]);
        for (side, sample) in samples.iter().enumerate() {
            sample.add_masses(judge, index, |bin, mass| histogram[usize::from(bin)][side] += mass);
        }
        let mut offer = Offer {
            best: &mut best,
            index,
            feature,
            class: aim.class,
            nats: examples.literal_nats(index),
        };
        offer.all(&histogram[..=usize::from(feature.last)], masses);
    }
    best.found.map(|found| found.1)
}

/// The best condition so far.
struct Best {
    /// The share of wanted rows without it.
    precision: f64,
    /// With its gain less its nats.
    found: Option<(f64, Condition)>,
}

/// Offers the conditions of one feature.
struct Offer<'a> {
    best: &'a mut Best,
    index: usize,
    feature: &'a Feature,
    class: usize,
    nats: f64,
}

impl Offer<'_> {
    fn all(&mut self, histogram: &[Pair], total: Pair) {
        let (feature, missing) = (self.feature, histogram[usize::from(MISSING)]);
        let known = minus(total, missing);
        let mut offer = |offer: &mut Self, masses: Pair, size: usize, bins: &dyn Fn() -> BinSet| {
            offer.one(masses, size, bins);
            if feature.has_missing {
                offer.one(plus(masses, missing), size, &|| {
                    bins() | BinSet::range(MISSING..=MISSING)
                });
            }
        };
        if feature.has_missing {
            offer(self, [0.0; 2], 1, &BinSet::default);
            self.one(known, 1, &|| feature.known());
        }
        if let Scale::Nominal { .. } = feature.scale {
            return self.sets(histogram, known, &mut offer);
        }
        let mut below = [0.0; 2];
        for bin in 1..feature.last {
            let masses = histogram[usize::from(bin)];
            below = plus(below, masses);
            // In a stretch without rows, the cut is made once.
            if masses != [0.0; 2] {
                offer(self, below, 1, &|| BinSet::range(1..=bin));
                offer(self, minus(known, below), 1, &|| BinSet::range(bin + 1..=feature.last));
            }
            if feature.scale == Scale::Ordinal && bin > 1 {
                offer(self, masses, 1, &|| BinSet::range(bin..=bin));
                offer(self, minus(known, masses), 1, &|| {
                    feature.known() - BinSet::range(bin..=bin)
                });
            }
        }
    }

    /// The best set of categories of each size starts with the most precise, and the best one to
    /// leave out with the least precise.
    fn sets(
        &mut self,
        histogram: &[Pair],
        known: Pair,
        offer: &mut impl FnMut(&mut Self, Pair, usize, &dyn Fn() -> BinSet),
    ) {
        let (feature, prior) = (self.feature, self.best.precision);
        let precision = |bin: u8| {
            let [wanted, unwanted] = histogram[usize::from(bin)];
            (wanted + prior) / (wanted + unwanted + 1.0)
        };
        let named =
            (1..=feature.last_named()).filter(|&bin| histogram[usize::from(bin)] != [0.0; 2]);
        let mut bins = Vec::from_iter(named.map(|bin| (precision(bin), bin)));
        bins.sort_by(|left, right| right.0.total_cmp(&left.0));
        let set = |bins: &[(f64, u8)]| BinSet::from_iter(bins.iter().map(|bin| bin.1));
        let (mut first, mut last) = ([0.0; 2], [0.0; 2]);
        for size in 1..=bins.len() {
            first = plus(first, histogram[usize::from(bins[size - 1].1)]);
            last = plus(last, histogram[usize::from(bins[bins.len() - size].1)]);
            offer(self, first, size, &|| set(&bins[..size]));
            offer(self, minus(known, last), size, &|| {
                feature.known() - set(&bins[bins.len() - size..])
            });
        }
    }

    fn one(&mut self, [wanted, unwanted]: Pair, size: usize, bins: &dyn Fn() -> BinSet) {
        let (best, nats) = (&mut *self.best, size as f64 * self.nats);
        let to_beat = best.found.map_or(0.0, |found| found.0 + nats).max(1e-6);
        // ln x is at most x - 1, which spares most logarithms.
        let ratio = wanted / ((wanted + unwanted) * best.precision);
        if wanted <= 0.0 || wanted * (ratio - 1.0) <= to_beat {
            return;
        }
        let gain = wanted * ratio.ln();
        if gain > to_beat && self.feature.may_favour(bins(), self.class == 1) {
            best.found = Some((gain - nats, Condition { feature: self.index, bins: bins() }));
        }
    }
}

fn plus(left: Pair, right: Pair) -> Pair {
    [left[0] + right[0], left[1] + right[1]]
}

fn minus(left: Pair, right: Pair) -> Pair {
    [(left[0] - right[0]).max(0.0), (left[1] - right[1]).max(0.0)]
}
