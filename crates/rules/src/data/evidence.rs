//! The rows that a learner gets, with weights of which 1 is as much evidence as one independent row.
//!
//! Weights say how much rows matter, and do not add evidence: they are scaled to Kish's effective
//! number of rows. Copies of a row count once.

use boolcore::Bits;
use kterm_learner::binned::Weights;
use rand::RngExt;

use super::dataset::Dataset;
use super::repeats::{Repeats, may_repeat};
use super::subjects::columns_of_subjects;

/// A row with more copies than this many times what is usual in its class counts for no more.
const MOST_TIMES_USUAL: usize = 4;

/// In a sample, a rare class is worth at least this many rows, or all that it has.
const VISIBLE_ROWS: f64 = 32.0;

/// Some rows of a dataset, and what each is worth.
#[derive(Clone)]
pub(crate) struct Evidence {
    pub(crate) rows: Bits,
    /// By class, or by row of the whole dataset.
    pub(crate) weights: Weights,
}

impl Evidence {
    /// The evidence in a dataset. If some rows are copies, it also gives each row's group.
    pub(crate) fn of(data: &Dataset, is_balanced: bool) -> (Self, Option<Vec<u32>>) {
        let given = data
            .weights
            .as_deref()
            .filter(|weights| weights.iter().any(|&weight| weight != weights[0]));
        let all = Vec::from_iter(0..data.inputs.columns().len());
        let exact = may_repeat(data).then(|| Repeats::new(data, &all));
        let exact = exact.filter(|repeats| repeats.are_copies(data, |group| group.rows as f64));
        let weights = exact.as_ref().map(|copies| weights_of_first_copies(data, copies));
        let copies = exact.or_else(|| Some(Repeats::new(data, &columns_of_subjects(data)?)));
        // Near copies differ, so each stays, and together they are worth one row.
        let each = || copies.as_ref().map(|_| vec![1.0; data.rows()]);
        let weights = weights.or(given.map(<[f64]>::to_vec)).or_else(each);
        let mut evidence = Self::weighed(data, weights, is_balanced);
        if let (Some(copies), Weights::ByRow(weights)) = (&copies, &mut evidence.weights) {
            let share = (copies.groups.len() as f32 / weights.iter().sum::<f32>()).min(1.0);
            weights.iter_mut().for_each(|weight| *weight *= share);
        }
        (evidence, copies.map(|copies| copies.group_of))
    }

    fn weighed(data: &Dataset, weights: Option<Vec<f64>>, is_balanced: bool) -> Self {
        // For each class, the sum of its weights, and of their squares as evidence goes.
        let mut sums = vec![[0.0; 2]; data.label.classes.len()];
        match &weights {
            None => data.labels.iter().for_each(|&label| sums[usize::from(label)][0] += 1.0),
            Some(weights) => data.labels.iter().zip(weights).for_each(|(&label, weight)| {
                let sums = &mut sums[usize::from(label)];
                *sums = [sums[0] + weight, sums[1] + weight * weight];
            }),
        }
        if weights.is_none() {
            sums.iter_mut().for_each(|sums| sums[1] = sums[0]);
        }
        let factors = Vec::from_iter(
            sums.iter().map(|sums| if is_balanced && sums[0] > 0.0 { 1.0 / sums[0] } else { 1.0 }),
        );
        let total = |power: usize| {
            sums.iter()
                .zip(&factors)
                .map(|(sums, factor)| sums[power - 1] * factor.powi(power as i32))
                .sum::<f64>()
        };
        let factors = Vec::from_iter(factors.iter().map(|factor| factor * total(1) / total(2)));
        let Some(weights) = weights else {
            return Self {
                rows: Bits::ones(data.rows()),
                weights: Weights::ByClass(factors.iter().map(|&factor| factor as f32).collect()),
            };
        };
        let scaled = Vec::from_iter(
            weights
                .iter()
                .zip(&data.labels)
                .map(|(weight, &label)| (weight * factors[usize::from(label)]) as f32),
        );
        Self {
            rows: Bits::passing(&scaled, |weight| weight > 0.0),
            weights: Weights::ByRow(scaled),
        }
    }

    /// What one row of the dataset is worth.
    #[inline]
    pub(crate) fn weight(&self, data: &Dataset, row: usize) -> f64 {
        f64::from(match &self.weights {
            Weights::ByClass(weights) => weights[usize::from(data.labels[row])],
            Weights::ByRow(weights) => weights[row],
        })
    }

    /// What the rows are worth that are in both sets, one of which is that of `class`.
    pub(crate) fn mass(&self, class: usize, sets: [&Bits; 2]) -> f64 {
        let mut rows = self.rows.clone();
        sets.into_iter().for_each(|set| rows &= set);
        match &self.weights {
            Weights::ByClass(weights) => f64::from(weights[class]) * rows.count_ones() as f64,
            Weights::ByRow(weights) => rows.iter_ones().map(|row| f64::from(weights[row])).sum(),
        }
    }

    /// Whether every row is worth 1.
    pub(crate) fn is_even(&self) -> bool {
        matches!(&self.weights, Weights::ByClass(weights) if weights.iter().all(|&weight| weight == 1.0))
    }

    /// The same rows, each worth 1.
    pub(crate) fn evened(&self, data: &Dataset) -> Self {
        Self {
            rows: self.rows.clone(),
            weights: Weights::ByClass(vec![1.0; data.label.classes.len()]),
        }
    }

    /// The part of it that is among `rows`.
    pub(crate) fn within(&self, rows: &Bits) -> Self {
        let mut part = self.clone();
        part.rows &= rows;
        part
    }

    /// About `size` random rows of it. A rare class keeps all of its rows, which then weigh less than the others.
    pub(crate) fn sample(&self, data: &Dataset, size: usize, seed: u64) -> Self {
        let mut counts = vec![0; data.label.classes.len()];
        self.rows.iter_ones().for_each(|row| counts[usize::from(data.labels[row])] += 1);
        let quota = (size / counts.iter().filter(|&&rows| rows > 0).count()) as f64;
        let chances = Vec::from_iter(counts.iter().map(|&rows| (quota / f64::from(rows)).min(1.0)));
        // A row that weighed over 1 would overstate the evidence, but a rare class must stay visible.
        let present = || counts.iter().zip(&chances).filter(|class| *class.0 > 0);
        let lowest = present().fold(1.0, |lowest, class| class.1.min(lowest));
        let visible = |(&rows, chance): (&u32, &f64)| chance.min(VISIBLE_ROWS / f64::from(rows));
        let worth = present().map(visible).fold(lowest, f64::max);
        let (mut rng, mut sample) = (oracles::stream(seed, &["sample"]), self.clone());
        for row in self.rows.iter_ones() {
            sample.rows.set(row, rng.random::<f64>() < chances[usize::from(data.labels[row])]);
        }
        let factor = |class: usize| (worth / chances[class]) as f32;
        match &mut sample.weights {
            Weights::ByClass(weights) => {
                weights.iter_mut().enumerate().for_each(|(class, weight)| *weight *= factor(class))
            }
            Weights::ByRow(weights) => weights
                .iter_mut()
                .zip(&data.labels)
                .for_each(|(weight, &label)| *weight *= factor(label.into())),
        }
        sample
    }
}

/// The weight of each group on its first row, and none on the others.
fn weights_of_first_copies(data: &Dataset, copies: &Repeats) -> Vec<f64> {
    let groups = || copies.groups.iter().filter(|group| group.rows > 0);
    let mut sizes = vec![Vec::new(); data.label.classes.len()];
    groups().for_each(|group| sizes[usize::from(data.labels[group.first_row])].push(group.rows));
    sizes.iter_mut().for_each(|sizes| sizes.sort_unstable());
    let mut weights = vec![0.0; data.rows()];
    for group in groups() {
        let sizes = &sizes[usize::from(data.labels[group.first_row])];
        let counted = group.rows.min(MOST_TIMES_USUAL * sizes[sizes.len() / 2]);
        weights[group.first_row] = group.weight * counted as f64 / group.rows as f64;
    }
    weights
}
