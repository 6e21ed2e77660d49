//! Extremely randomised trees, which label the rows of a distillation.
//! No tree is kept: the rows to be labelled go down each one as it grows.

use oracles::Rng;
use rand::RngExt;

use super::rows::Rows;
use super::settings::Tuning;
use crate::binned::Scale;

/// By row of `asked`, then class: the mean chance over some trees. Its first rows are those of
/// `real`, and get no votes.
pub(super) fn votes(real: &Rows, asked: &Rows, tuning: &Tuning, rng: &mut Rng) -> Vec<f32> {
    let mut forest =
        Forest { real, asked, tuning, votes: vec![0.0; asked.len() * real.classes], rng };
    let mut known = Vec::from_iter(0..real.len() as u32);
    let mut unknown = Vec::from_iter(real.len() as u32..asked.len() as u32);
    for _ in 0..tuning.trees {
        forest.grow(&mut known, &mut unknown);
    }
    forest.votes.into_iter().map(|votes| votes / tuning.trees as f32).collect()
}

struct Forest<'a> {
    real: &'a Rows<'a>,
    asked: &'a Rows<'a>,
    tuning: &'a Tuning,
    votes: Vec<f32>,
    rng: &'a mut Rng,
}

/// It holds where an input's bin is from `low` to `low + span`.
#[derive(Clone, Copy)]
struct Split {
    input: usize,
    low: u8,
    span: u8,
}

impl Split {
    fn holds(self, bin: u8) -> bool {
        bin.wrapping_sub(self.low) <= self.span
    }
}

impl Forest<'_> {
    fn grow(&mut self, known: &mut [u32], asked: &mut [u32]) {
        if asked.is_empty() {
            return;
        }
        let shares = self.shares(known);
        let may_split = known.len() >= self.tuning.leaf_rows
            && shares.iter().filter(|&&share| share > 0.0).count() > 1;
        let Some(split) = may_split.then(|| self.best_split(known)).flatten() else {
            for &row in &*asked {
                let votes = &mut self.votes[row as usize * shares.len()..];
                votes.iter_mut().zip(&shares).for_each(|(votes, share)| *votes += share);
            }
            return;
        };
        let known = partition(known, &self.real.columns[split.input], split);
        let asked = partition(asked, &self.asked.columns[split.input], split);
        self.grow(known.0, asked.0);
        self.grow(known.1, asked.1);
    }

    fn shares(&self, rows: &[u32]) -> Vec<f32> {
        let (labels, mut masses) = (&self.real.layers[0].classes, vec![0.0; self.real.classes]);
        rows.iter().for_each(|&row| {
            masses[usize::from(labels[row as usize])] += self.real.weights[row as usize]
        });
        let total = masses.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        masses.into_iter().map(|mass| mass / total).collect()
    }

    /// The best by Gini's impurity of a few splits, each between the bins of two random rows.
    fn best_split(&mut self, rows: &[u32]) -> Option<Split> {
        let real = self.real;
        // Splits are judged on as many rows as one number has bits.
        let stride = rows.len().div_ceil(u128::BITS as usize);
        let rows = Vec::from_iter(
            rows[self.rng.random_range(0..stride)..].iter().copied().step_by(stride),
        );
        // Each class's rows as bits, and their mean weight.
        let mut classes = vec![(0u128, 0.0); real.classes];
        for (place, &row) in rows.iter().enumerate() {
            let class = &mut classes[usize::from(real.layers[0].classes[row as usize])];
            *class =
                (class.0 | 1 << (rows.len() - 1 - place), class.1 + real.weights[row as usize]);
        }
        classes.retain(|class| class.0 != 0);
        let total: f32 = classes.iter().map(|class| class.1).sum();
        let units =
            Vec::from_iter(classes.iter().map(|class| class.1 / class.0.count_ones() as f32));
        let gain = |split: Split| {
            let column = &real.columns[split.input][..];
            let inside = rows.iter().fold(0u128, |bits, &row| {
                bits << 1 | u128::from(split.holds(column[row as usize]))
            });
            let masses = classes
                .iter()
                .zip(&units)
                .map(|(class, unit)| (class.0 & inside).count_ones() as f32 * unit);
            let mass: f32 = masses.clone().sum();
            let squares: f32 = masses
                .zip(&classes)
                .map(|(own, class)| (own - mass * class.1 / total).powi(2))
                .sum();
            squares / (mass * (total - mass) + 1e-6)
        };
        let tries = (2.0 * (real.columns.len() as f64).sqrt()).ceil() as usize;
        let splits = (0..4 * tries).filter_map(|_| random_split(real, &rows, self.rng)).take(tries);
        let best = splits
            .map(|split| (gain(split), split))
            .max_by(|left, right| left.0.total_cmp(&right.0));
        best.filter(|best| best.0 > 0.0).map(|best| best.1)
    }
}

fn random_split(real: &Rows, rows: &[u32], rng: &mut Rng) -> Option<Split> {
    // One draw serves for four small numbers.
    let draws: u64 = rng.random();
    let below =
        |draw: usize, limit: usize| (usize::from((draws >> (16 * draw)) as u16) * limit) >> 16;
    let input = below(0, real.columns.len());
    let [first, second] =
        [1, 2].map(|draw| real.columns[input][rows[below(draw, rows.len())] as usize]);
    (first != second).then(|| match real.atoms.inputs[input].feature.scale {
        Scale::Nominal { .. } => Split { input, low: first, span: 0 },
        _ => Split {
            input,
            low: 0,
            span: first.min(second) + below(3, first.abs_diff(second).into()) as u8,
        },
    })
}

/// The rows on which the split holds, and the others.
fn partition<'r>(
    rows: &'r mut [u32],
    column: &[u8],
    split: Split,
) -> (&'r mut [u32], &'r mut [u32]) {
    let mut inside = 0;
    for place in 0..rows.len() {
        let holds = split.holds(column[rows[place] as usize]);
        rows.swap(place, inside);
        inside += usize::from(holds);
    }
    rows.split_at_mut(inside)
}
