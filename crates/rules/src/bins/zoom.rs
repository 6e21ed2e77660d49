//! Looking inside bins for a tail or a narrow band, which quantiles would blur.

use boolcore::Bits;
use kterm_learner::binned::entropy;
use tables::{Kind, Numbers};

use super::digits::shortest_between;

/// The numbers of unmarked and of marked rows.
type Counts = [f64; 2];

/// New cuts, and the nats that they save.
#[derive(Default)]
pub(super) struct Found {
    pub(super) cuts: Vec<f64>,
    pub(super) nats: f64,
}

/// The rows in each bin of a column.
pub(super) fn counts(bins: impl Iterator<Item = u8>) -> [u32; 256] {
    // Two tallies, so that a run of one bin does not wait on itself.
    let mut tallies = [[0; 256]; 2];
    bins.enumerate().for_each(|(row, bin)| tallies[row % 2][usize::from(bin)] += 1);
    std::array::from_fn(|bin| tallies[0][bin] + tallies[1][bin])
}

/// Cuts around the runs of values in which `marks` is far commoner or rarer than nearby. It looks
/// in the first and the last bin, and around the bin that stands out most.
pub(super) fn zoom(
    numbers: &Numbers,
    kind: &Kind,
    bins: &[u8],
    last: u8,
    marks: &Bits,
    least_nats: f64,
    impurity: f64,
) -> Found {
    let (all, marked) =
        (counts(bins.iter().copied()), counts(marks.iter_ones().map(|row| bins[row])));
    let (last, purity) = (usize::from(last), 1.0 - impurity);
    let sum = |from: usize, to: usize| -> Counts {
        let of_bin = |bin: usize| [f64::from(all[bin] - marked[bin]), f64::from(marked[bin])];
        (from.max(1)..=to.min(last))
            .map(of_bin)
            .fold([0.0; 2], |sum, bin| [sum[0] + bin[0], sum[1] + bin[1]])
    };
    let around = |from: usize, to: usize| {
        let (wide, inner) = (sum(from.saturating_sub(2), to + 2), sum(from, to));
        [wide[0] - inner[0], wide[1] - inner[1]]
    };
    let contrast = |bin: usize| {
        entropy(&sum(bin.saturating_sub(2), bin + 2))
            - entropy(&sum(bin, bin))
            - entropy(&around(bin, bin))
    };
    let spike =
        (2..last).map(|bin| (contrast(bin), bin)).max_by(|left, right| left.0.total_cmp(&right.0));
    let spike = spike.filter(|spike| spike.0 > least_nats + 1.0).map(|(_, bin)| (bin - 1, bin + 1));
    let mut found = Found::default();
    for (from, to) in [(1, 1), (last, last)].into_iter().take(last).chain(spike) {
        let inside = sum(from, to);
        let needed = least_nats + (inside[0] + inside[1]).ln();
        if entropy(&inside) <= needed {
            continue;
        }
        let rows = Bits::passing(bins, |bin| bin.wrapping_sub(from as u8) <= (to - from) as u8);
        let Some(runs) = runs_of_values(numbers, &rows, marks) else { continue };
        // A stretch may be mostly marked or mostly not, or have nearly all of some scattered marks.
        let [rate, usual] = [inside, around(from, to)]
            .map(|counts| (counts[1] + 0.5) / (counts[0] + counts[1] + 1.0));
        let guesses =
            [(purity, usual), (1.0 - purity, usual), (purity.min(2.0 * rate), rate / 8.0)];
        let judged = |(share, elsewhere): (f64, f64)| {
            let ends = best_stretch(
                &runs,
                [((1.0 - share) / (1.0 - elsewhere)).ln(), (share / elsewhere).ln()],
            );
            let within = runs[ends[0]..ends[1]]
                .iter()
                .fold([0.0; 2], |sum, run| [sum[0] + run.1[0], sum[1] + run.1[1]]);
            (
                entropy(&inside)
                    - entropy(&within)
                    - entropy(&[inside[0] - within[0], inside[1] - within[1]]),
                ends,
            )
        };
        let best = guesses.map(judged).into_iter().max_by(|left, right| left.0.total_cmp(&right.0));
        let Some((nats, ends)) = best.filter(|best| best.0 > needed) else { continue };
        let inner_ends = ends.into_iter().filter(|&end| 0 < end && end < runs.len());
        found
            .cuts
            .extend(inner_ends.map(|end| shortest_between(runs[end - 1].0, runs[end].0, kind)));
        found.nats += nats;
    }
    found
}

/// The distinct values of some rows in rising order, with their counts, unless there is only one.
fn runs_of_values(numbers: &Numbers, rows: &Bits, marks: &Bits) -> Option<Vec<(f64, Counts)>> {
    let mut runs = Vec::<(f64, Counts)>::new();
    // A bin of one common value is the usual large one, and is not sorted row by row.
    for row in rows.iter_ones() {
        let number = numbers.get(row);
        if runs.last().is_none_or(|run| run.0 != number) {
            runs.push((number, [0.0; 2]));
        }
        runs.last_mut()?.1[usize::from(marks.get(row))] += 1.0;
    }
    runs.sort_unstable_by(|left, right| left.0.total_cmp(&right.0));
    runs.dedup_by(|later, run| {
        let is_same = later.0 == run.0;
        if is_same {
            run.1 = [run.1[0] + later.1[0], run.1[1] + later.1[1]];
        }
        is_same
    });
    Some(runs).filter(|runs| runs.len() > 1)
}

/// The ends of the stretch of runs with the most votes, by Kadane's method. An unmarked and a marked
/// row have these `votes`.
fn best_stretch(runs: &[(f64, Counts)], votes: Counts) -> [usize; 2] {
    let (mut best, mut start, mut sum) = ((0.0, [0, 0]), 0, 0.0);
    for (place, (_, counts)) in runs.iter().enumerate() {
        if sum <= 0.0 {
            (start, sum) = (place, 0.0);
        }
        sum += counts[0] * votes[0] + counts[1] * votes[1];
        if sum > best.0 {
            best = (sum, [start, place + 1]);
        }
    }
    best.1
}
