//! The tests that are worth trying on one column, and their values.
//!
//! Tests come in an order in which each holds on one run of the column's values: a gap, then the
//! thresholds from the lowest up.

use std::cmp::Reverse;
use std::f64::consts::PI;

use boolcore::Bits;

use super::digits::shortest_between;
use super::threshold;
use crate::{Categories, Numbers, Test, Values};

/// A number is cut into at most this many ranges.
const RANGES: usize = 32;
/// Its cuts are placed by this many of its values.
const SAMPLED_VALUES: usize = 1 << 13;
/// A number with no more values than this may be a code, so it is tested for each of them too.
const FEW_VALUES: usize = 5;
/// The most tests on a column, so that a learner can number them in a byte.
const MAX_TESTS: usize = 255;
/// A level needs this many rows, unless the column has few values.
const MIN_LEVEL_ROWS: usize = 3;

pub(super) struct Tests {
    pub(super) tests: Vec<Test>,
    pub(super) measured: bool,
}

pub(super) fn propose(values: &Values) -> Tests {
    let tests = match values {
        Values::Flags(flags) if flags.count_ones() % flags.len().max(1) == 0 => Vec::new(),
        Values::Flags(_) => vec![Test::Flag],
        Values::Categories(categories) => on_levels(categories),
        Values::Numbers(numbers) => return on_numbers(numbers),
    };
    Tests { tests, measured: false }
}

fn on_levels(categories: &Categories) -> Vec<Test> {
    let counts = categories.codes().counts(categories.level_count());
    let few = counts.iter().filter(|&&rows| rows > 0).count() <= FEW_VALUES;
    let least = if few { 1 } else { MIN_LEVEL_ROWS };
    let common = counts.iter().enumerate().filter(|(_, rows)| **rows >= least);
    let mut levels =
        Vec::from_iter(common.map(|(code, &rows)| (Reverse(rows), categories.level(code))));
    levels.sort();
    // Of two levels one says it all, and one alone says nothing.
    let kept = if few && levels.len() <= 2 { levels.len().saturating_sub(1) } else { MAX_TESTS };
    let test = |(_, level): (_, Option<&str>)| level.map_or(Test::Missing, |l| Test::Is(l.into()));
    levels.into_iter().take(kept).map(test).collect()
}

fn on_numbers(numbers: &Numbers) -> Tests {
    let (gaps, least, most) = numbers
        .iter()
        .fold((false, f64::INFINITY, f64::NEG_INFINITY), |(gaps, least, most), own| {
            (gaps | own.is_nan(), least.min(own), most.max(own))
        });
    // Steps of the golden ratio do not fall in time with a table that repeats itself.
    let spread =
        |i: usize| ((i as f64 * 0.618_033_988_749_895).fract() * numbers.len() as f64) as usize;
    let mut sample = match numbers.len() {
        0..=SAMPLED_VALUES => numbers.to_vec(),
        _ => (0..SAMPLED_VALUES).map(|i| numbers.get(spread(i))).collect(),
    };
    // A sample may miss a rare value, or all that are not 0.
    let extremes = [least, most];
    let listed = numbers.coded().map_or(&extremes[..], |(distinct, _)| distinct);
    sample.extend(listed.iter().filter(|_| numbers.len() > SAMPLED_VALUES));
    sample.retain(|number| number.is_finite());
    sample.sort_unstable_by(f64::total_cmp);
    let mut distinct = sample.clone();
    distinct.dedup();

    let is_listed = numbers.coded().is_some() || numbers.len() <= SAMPLED_VALUES;
    let measured = distinct.len() > FEW_VALUES || !is_listed;
    let tests = match distinct[..] {
        [] => Vec::new(),
        [0.0, 1.0] if gaps && !measured => vec![Test::Missing, Test::Equals(0.0), Test::Flag],
        [ref lower @ .., _] if !measured => {
            let middle = lower.iter().skip(1).map(|&value| Test::Equals(value));
            at_cuts(lower.to_vec(), gaps).into_iter().chain(middle).collect()
        }
        _ if distinct.len() <= RANGES => at_cuts(
            distinct.windows(2).map(|pair| shortest_between(pair[0], pair[1])).collect(),
            gaps,
        ),
        _ => at_cuts(quantiles(&sample, &distinct), gaps),
    };
    Tests { tests, measured }
}

/// Short numbers near quantiles of `sorted`. They crowd towards both ends, where a rare class
/// tends to lie.
fn quantiles(sorted: &[f64], distinct: &[f64]) -> Vec<f64> {
    let at = |step: f64| {
        let even = step / RANGES as f64;
        let share = (even + (1.0 - (PI * even).cos()) / 2.0) / 2.0;
        sorted[(share * sorted.len() as f64) as usize]
    };
    let cuts = |step: usize| {
        let [low, high] = [-0.25, 0.25].map(|offset| at(step as f64 + offset));
        if low < high {
            return vec![shortest_between(low, high)];
        }
        // Many rows have this one value, so it is parted from both of its neighbours.
        let place = distinct.partition_point(|&value| value < low);
        let around = &distinct[place.saturating_sub(1)..distinct.len().min(place + 2)];
        around.windows(2).map(|pair| shortest_between(pair[0], pair[1])).collect()
    };
    (1..RANGES).flat_map(cuts).collect()
}

/// Comparisons with each cut. Both fail on a gap, so with gaps neither is the other's negation.
pub(super) fn at_cuts(mut cuts: Vec<f64>, gaps: bool) -> Vec<Test> {
    cuts.sort_unstable_by(f64::total_cmp);
    cuts.dedup();
    cuts.truncate(MAX_TESTS / 2);
    let at_most = cuts.iter().map(|&cut| Test::AtMost(cut));
    if !gaps {
        return at_most.collect();
    }
    [Test::Missing]
        .into_iter()
        .chain(at_most)
        .chain(cuts.iter().map(|&cut| Test::Above(cut)))
        .collect()
}

/// The values of tests from [`propose`] or [`at_cuts`] on the chosen rows, in one pass.
pub(super) fn evaluate(values: &Values, tests: &[&Test], rows: &Bits) -> Vec<Bits> {
    match values {
        Values::Flags(flags) => vec![flags.select(rows)],
        Values::Numbers(numbers) => evaluate_numbers(numbers, tests, rows),
        Values::Categories(categories) => {
            let names = |level: Option<&str>, test: &Test| match test {
                Test::Is(name) => level == Some(name),
                _ => level.is_none(),
            };
            let test_of = |code| tests.iter().position(|test| names(categories.level(code), test));
            let test_of_code = Vec::from_iter((0..categories.level_count()).map(test_of));
            sorted_rows(rows, tests.len(), |row| test_of_code[categories.codes().get(row)])
        }
    }
}

fn evaluate_numbers(numbers: &Numbers, tests: &[&Test], rows: &Bits) -> Vec<Bits> {
    let mut cuts = Vec::from_iter(tests.iter().filter_map(|test| threshold(test)));
    cuts.sort_unstable_by(f64::total_cmp);
    cuts.dedup();
    let range_of = |number: f64| cuts.partition_point(|&cut| cut < number);
    let range_of_row = |row| Some(numbers.get(row)).filter(|number| !number.is_nan()).map(range_of);
    let mut up_to = sorted_rows(rows, cuts.len() + 1, range_of_row);
    for range in 1..up_to.len() {
        let (lower, upper) = up_to.split_at_mut(range);
        upper[0] |= &lower[range - 1];
    }
    let known = &up_to[cuts.len()];
    let equal_to = |value: f64| rows.iter_ones().map(|row| numbers.get(row) == value).collect();
    let holding = |test: &&Test| match **test {
        Test::AtMost(cut) => up_to[range_of(cut)].clone(),
        Test::Above(cut) => {
            let mut above = known.clone();
            above ^= &up_to[range_of(cut)];
            above
        }
        Test::Equals(value) => equal_to(value),
        Test::Flag => equal_to(1.0),
        Test::Missing | Test::Is(_) => !known.clone(),
    };
    tests.iter().map(holding).collect()
}

/// Sorts the chosen rows into sets.
fn sorted_rows(rows: &Bits, sets: usize, set_of: impl Fn(usize) -> Option<usize>) -> Vec<Bits> {
    let mut sets = vec![Bits::zeros(rows.count_ones()); sets];
    rows.iter_ones().enumerate().for_each(|(place, row)| {
        if let Some(set) = set_of(row) {
            sets[set].flip(place);
        }
    });
    sets
}
