//! Cuts that part a column of numbers into bins of about equal size.

use tables::{Kind, Numbers};

use super::digits::shortest_between;
use crate::sampling::spread_rows;
use crate::settings::Tuning;

/// How a column of numbers is binned.
pub(super) enum Quantiles {
    /// All of its few values, in rising order. Any way of storing them keeps them exact.
    Values(Vec<f64>),
    /// The greatest number of each bin but the last.
    Cuts(Vec<f64>),
}

pub(super) fn quantiles(numbers: &Numbers, kind: &Kind, bins: usize, tuning: &Tuning) -> Quantiles {
    let sample = spread_rows(numbers.rows(), tuning.sampled_values).map(|row| numbers.get(row));
    let mut sample = Vec::from_iter(sample.filter(|number| !number.is_nan()).map(order_key));
    sample.sort_unstable();
    let runs = Vec::from_iter(
        sample.chunk_by(|left, right| left == right).map(|run| (of_key(run[0]), run.len() as f64)),
    );
    let between = |pair: &[f64]| shortest_between(pair[0], pair[1], kind);
    if let Some(values) =
        (runs.len() <= tuning.few_values).then(|| few_values(numbers, tuning.few_values)).flatten()
    {
        let is_exact = |&value: &f64| {
            value.is_finite() && (matches!(kind, Kind::Time(_)) || f64::from(value as f32) == value)
        };
        return if values.iter().all(is_exact) {
            Quantiles::Values(values)
        } else {
            Quantiles::Cuts(values.windows(2).map(between).collect())
        };
    }
    // A value that is commoner than a bin gets its own, and the others share the remaining bins.
    let width_under = |cap: f64| runs.iter().map(|run| run.1.min(cap)).sum::<f64>() / bins as f64;
    let width = (0..4).fold(f64::MAX, |cap, _| width_under(cap));
    let (mut cuts, mut filled) = (Vec::new(), 0.0);
    for next in 1..runs.len() {
        filled += runs[next - 1].1;
        if filled + 0.5 * runs[next].1 >= width || runs[next].1 >= width {
            // A round number reads better, so a cut may move by up to a quarter of a bin.
            let slack = |neighbours: &mut dyn Iterator<Item = &(f64, f64)>| {
                let mut passed = 0.0;
                let near = neighbours.take_while(|run| {
                    let is_near = passed <= width / 4.0;
                    passed += run.1;
                    is_near
                });
                near.last().expect("the first is near").0
            };
            cuts.push(between(&[
                slack(&mut runs[..next].iter().rev()),
                slack(&mut runs[next..].iter()),
            ]));
            filled = 0.0;
        }
    }
    cuts.sort_unstable_by(f64::total_cmp);
    cuts.dedup();
    Quantiles::Cuts(cuts)
}

/// A whole number in the order of the floats, which sorts faster than they do.
fn order_key(number: f64) -> i64 {
    let bits = number.to_bits() as i64;
    bits ^ ((bits >> 63) as u64 >> 1) as i64
}

fn of_key(key: i64) -> f64 {
    f64::from_bits(order_key(f64::from_bits(key as u64)) as u64)
}

/// The values of all rows in rising order, if they are few.
fn few_values(numbers: &Numbers, most: usize) -> Option<Vec<f64>> {
    let mut values = Vec::new();
    let mut add = |number: f64| {
        if !number.is_nan() && !values.contains(&number) {
            values.push(number);
        }
        values.len() <= most
    };
    let are_few = match numbers {
        Numbers::Few { levels, codes } => levels
            .iter()
            .zip(codes.counts(levels.len()))
            .all(|(&level, rows)| rows == 0 || add(level)),
        Numbers::Many(all) => all.iter().all(|&number| add(number)),
    };
    values.sort_unstable_by(f64::total_cmp);
    are_few.then_some(values)
}

/// Each row's bin: 0 if it is missing, and else 1 more than the number of cuts below it.
pub(super) fn binned(numbers: &Numbers, cuts: &[f64]) -> Vec<u8> {
    /// So many binary searches run in step, so that none waits for memory.
    const AT_ONCE: usize = 8;
    let mut padded = [f64::INFINITY; 256];
    padded[..cuts.len()].copy_from_slice(cuts);
    let depth = (cuts.len() + 1).next_power_of_two().ilog2();
    let of_values = |values: &[f64]| {
        let mut bins = Vec::with_capacity(values.len() + AT_ONCE);
        for chunk in values.chunks(AT_ONCE) {
            let numbers: [f64; AT_ONCE] = chunk
                .try_into()
                .unwrap_or_else(|_| std::array::from_fn(|at| chunk[at % chunk.len()]));
            let mut below = [0u8; AT_ONCE];
            for step in (0..depth).rev().map(|level| 1u8 << level) {
                for (below, number) in below.iter_mut().zip(numbers) {
                    *below |= step * u8::from(padded[usize::from(*below | (step - 1))] < number);
                }
            }
            bins.extend(
                below
                    .iter()
                    .zip(numbers)
                    .map(|(below, number)| if number.is_nan() { 0 } else { below + 1 }),
            );
        }
        bins.truncate(values.len());
        bins
    };
    match numbers {
        Numbers::Few { levels, codes } => codes.look_up(&of_values(levels)),
        Numbers::Many(values) => of_values(values),
    }
}
