//! Predictions beside labels.

use boolcore::Bits;

use crate::data::Dataset;
use crate::error::Result;
use crate::model::{Model, Predictions};

/// Labelled rows, grouped by what a model said of them. Tallies of several folds add up.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub(super) classes: usize,
    pub(super) groups: Vec<Group>,
    /// The sum of the squares of the rows' weights.
    pub(super) squared_weight: f64,
    /// The share of the rows that is independent evidence, where some are copies or share a subject.
    pub(super) independent_share: f64,
}

#[derive(Clone, Debug)]
pub(super) struct Group {
    /// The fold that it is from. Only the probabilities of one fold rank rows against each other.
    pub(super) fold: usize,
    pub(super) class: usize,
    pub(super) probabilities: Vec<f64>,
    /// By true class.
    pub(super) rows: Vec<usize>,
    pub(super) weights: Vec<f64>,
}

/// What calling a row positive from one probability on would give.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CurvePoint {
    /// That probability.
    pub threshold: f64,
    /// The share of the rows called positive that are.
    pub precision: f64,
    /// The share of the positive rows that are called so.
    pub recall: f64,
}

impl Model {
    /// How it does on a labelled table.
    pub fn tally(&self, data: &Dataset) -> Result<Tally> {
        let data = data.aligned(self)?;
        Ok(Tally::new(&self.predict_aligned(&data.inputs), &data, None))
    }
}

impl Tally {
    /// The tally of some rows of a dataset, or of all.
    pub(crate) fn new(predictions: &Predictions, data: &Dataset, rows: Option<&Bits>) -> Self {
        let classes = data.label.classes.len();
        let (mut sums, mut squared_weight) =
            (vec![(0, 0.0); predictions.distinct.len() * classes], 0.0);
        let add = |row: usize| {
            let weight = data.weights.as_ref().map_or(1.0, |weights| weights[row]);
            let sum = &mut sums
                [predictions.places[row] as usize * classes + usize::from(data.labels[row])];
            (*sum, squared_weight) =
                ((sum.0 + 1, sum.1 + weight), squared_weight + weight * weight);
        };
        match rows {
            Some(rows) => rows.iter_ones().for_each(add),
            None => (0..data.rows()).for_each(add),
        }
        let groups = predictions
            .distinct
            .iter()
            .zip(sums.chunks(classes))
            .filter(|group| group.1.iter().any(|sum| sum.0 > 0));
        let groups = groups.map(|(prediction, sums)| {
            let (rows, weights) = sums.iter().copied().unzip();
            Group {
                fold: 0,
                class: prediction.class,
                probabilities: prediction.probabilities.clone(),
                rows,
                weights,
            }
        });
        Self { classes, groups: groups.collect(), squared_weight, independent_share: 1.0 }
    }

    /// The rows of all of these, of which this share is independent.
    pub(crate) fn pooled(parts: impl IntoIterator<Item = Self>, independent_share: f64) -> Self {
        parts.into_iter().enumerate().fold(
            Self { independent_share, ..Self::default() },
            |mut all, (fold, part)| {
                (all.classes, all.squared_weight) =
                    (part.classes, all.squared_weight + part.squared_weight);
                all.groups.extend(part.groups.into_iter().map(|group| Group { fold, ..group }));
                all
            },
        )
    }

    /// The same rows of two classes, called positive from any such probability on.
    pub(crate) fn with_threshold(mut self, threshold: Option<f64>) -> Self {
        let Some(threshold) = threshold else { return self };
        self.groups
            .iter_mut()
            .for_each(|group| group.class = usize::from(group.probabilities[1] >= threshold));
        self
    }

    pub(super) fn has_probabilities(&self) -> bool {
        self.groups.iter().all(|group| !group.probabilities.is_empty())
    }

    /// For each probability of a class, from the highest down, the weight of its rows that are of
    /// another class and of that one, in one fold or in all.
    pub(super) fn ranked(&self, class: usize, fold: Option<usize>) -> Vec<(f64, [f64; 2])> {
        let weights = |group: &Group| {
            [group.weights.iter().sum::<f64>() - group.weights[class], group.weights[class]]
        };
        let known = self
            .groups
            .iter()
            .filter(|group| fold.is_none_or(|fold| group.fold == fold))
            .filter_map(|group| Some((*group.probabilities.get(class)?, weights(group))));
        let mut ranked = Vec::from_iter(known.filter(|(_, weights)| weights[0] + weights[1] > 0.0));
        ranked.sort_by(|left, right| right.0.total_cmp(&left.0));
        ranked.dedup_by(|later, kept| {
            if later.0 == kept.0 {
                kept.1 = [kept.1[0] + later.1[0], kept.1[1] + later.1[1]];
            }
            later.0 == kept.0
        });
        ranked
    }

    /// Precision and recall for one class against the rest, from the highest threshold down.
    pub fn curve(&self, class: usize) -> Vec<CurvePoint> {
        let ranked = self.ranked(class, None);
        let (all, mut called) = (ranked.iter().map(|step| step.1[1]).sum::<f64>(), [0.0; 2]);
        let point = |(threshold, weights): (f64, [f64; 2])| {
            called = [called[0] + weights[0], called[1] + weights[1]];
            CurvePoint {
                threshold,
                precision: called[1] / (called[0] + called[1]),
                recall: called[1] / all,
            }
        };
        if all > 0.0 { ranked.into_iter().map(point).collect() } else { Vec::new() }
    }

    /// The mean probability of a class and its true share, in up to `ranges` ranges of equal weight.
    pub fn calibration(&self, class: usize, ranges: usize) -> Vec<[f64; 2]> {
        let ranked = self.ranked(class, None);
        let all: f64 = ranked.iter().map(|step| step.1[0] + step.1[1]).sum();
        let (mut sums, mut before) = (vec![[0.0; 3]; ranges], 0.0);
        for (probability, [others, members]) in ranked.into_iter().rev() {
            let weight = others + members;
            let sums = &mut sums
                [(((before + weight / 2.0) / all * ranges as f64) as usize).min(ranges - 1)];
            (*sums, before) = (
                [sums[0] + weight * probability, sums[1] + members, sums[2] + weight],
                before + weight,
            );
        }
        sums.into_iter()
            .filter(|sums| sums[2] > 0.0)
            .map(|[said, found, weight]| [said / weight, found / weight])
            .collect()
    }
}
