//! The figures of a tally.

use serde::{Serialize, Serializer};

use super::tally::Tally;
use crate::model::Model;

/// The normal quantile of a 95% interval.
const Z: f64 = 1.96;
/// A probability is taken as at least this in the log-loss.
const LEAST_PROBABILITY: f64 = 1e-15;

/// How a model does on some rows. Shares are of the rows' weights.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Metrics {
    /// The number of rows.
    pub rows: usize,
    /// The share that is wrong.
    pub error: f64,
    /// Wilson's 95% interval for it.
    pub error_interval: [f64; 2],
    /// The mean of the shares of each class that are wrong.
    pub balanced_error: f64,
    /// A 95% interval for it.
    pub balanced_error_interval: [f64; 2],
    /// The error of always giving the commonest class of the training rows.
    pub constant_error: f64,
    /// The area under the ROC curve. With more classes, the mean of each against the rest.
    pub auc: Option<f64>,
    /// The mean of minus the log of the probability of a row's class.
    pub log_loss: Option<f64>,
    /// With two classes, the share of the rows called positive that are.
    pub precision: Option<f64>,
    /// With two classes, the share of the positive rows that are called so.
    pub recall: Option<f64>,
    /// By true class, then predicted class: the number of rows.
    #[serde(serialize_with = "named_if_binary")]
    pub confusion: Vec<Vec<usize>>,
    /// The same by weight.
    #[serde(skip)]
    weights: Vec<Vec<f64>>,
}

fn named_if_binary<S: Serializer>(
    confusion: &[Vec<usize>],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match confusion {
        [negatives, positives] => serializer.collect_map([
            ("true_positives", positives[1]),
            ("false_positives", negatives[1]),
            ("false_negatives", positives[0]),
            ("true_negatives", negatives[0]),
        ]),
        rows => rows.serialize(serializer),
    }
}

impl Metrics {
    /// The error that a model was fitted to lower, balanced or not, and its interval.
    pub(crate) fn error_for(&self, model: &Model) -> (f64, [f64; 2]) {
        if model.is_balanced {
            (self.balanced_error, self.balanced_error_interval)
        } else {
            (self.error, self.error_interval)
        }
    }

    /// The share of the rows called `class` that are, if any is called so.
    pub fn precision_of(&self, class: usize) -> Option<f64> {
        share(self.weights[class][class], self.weights.iter().map(|row| row[class]).sum())
    }

    /// The share of the rows of `class` that are called so, if it has any.
    pub fn recall_of(&self, class: usize) -> Option<f64> {
        share(self.weights[class][class], self.weights[class].iter().sum())
    }

    /// The class with the most weight.
    pub fn commonest(&self) -> usize {
        let weight = |class: usize| self.weights[class].iter().sum::<f64>();
        (0..self.weights.len())
            .rev()
            .max_by(|&left, &right| weight(left).total_cmp(&weight(right)))
            .unwrap_or(0)
    }

    /// The balanced error of any constant.
    pub fn constant_balanced_error(&self) -> f64 {
        1.0 - 1.0
            / (0..self.weights.len()).filter_map(|class| self.recall_of(class)).count().max(1)
                as f64
    }
}

fn share(part: f64, whole: f64) -> Option<f64> {
    (whole > 0.0).then(|| part / whole)
}

impl Tally {
    /// Its figures, beside those of always giving the class `constant`, or else its commonest.
    pub fn metrics(&self, constant: Option<usize>) -> Metrics {
        let (mut confusion, mut weights) = (
            vec![vec![0; self.classes]; self.classes],
            vec![vec![0.0; self.classes]; self.classes],
        );
        let mut loss = 0.0;
        for group in &self.groups {
            for class in 0..self.classes {
                confusion[class][group.class] += group.rows[class];
                weights[class][group.class] += group.weights[class];
            }
            loss -= group
                .weights
                .iter()
                .zip(&group.probabilities)
                .map(|(weight, p)| weight * p.max(LEAST_PROBABILITY).ln())
                .sum::<f64>();
        }
        let by_class = Vec::from_iter(weights.iter().map(|row| row.iter().sum::<f64>()));
        let total = by_class.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        let wrong = |class: usize| {
            (0..self.classes)
                .filter(|&said| said != class)
                .map(|said| weights[class][said])
                .sum::<f64>()
        };
        let error = (0..self.classes).map(wrong).sum::<f64>() / total;
        let present = Vec::from_iter((0..self.classes).filter(|&class| by_class[class] > 0.0));
        let balanced_error =
            present.iter().map(|&class| wrong(class) / by_class[class]).sum::<f64>()
                / present.len().max(1) as f64;
        // Kish's effective number of rows, as they are and with the classes counting alike.
        let rows =
            self.independent_share * total * total / self.squared_weight.max(f64::MIN_POSITIVE);
        let balanced_rows = rows * present.len().pow(2) as f64
            / present.iter().map(|&class| total / by_class[class]).sum::<f64>().max(1.0);
        let aucs = Vec::from_iter(
            (usize::from(self.classes == 2)..self.classes).filter_map(|class| self.auc(class)),
        );
        let mut metrics = Metrics {
            rows: confusion.iter().flatten().sum(),
            error,
            error_interval: wilson(error, rows),
            balanced_error,
            balanced_error_interval: wilson(balanced_error, balanced_rows),
            constant_error: 0.0,
            auc: share(aucs.iter().sum(), aucs.len() as f64),
            log_loss: self.has_probabilities().then_some(loss / total),
            precision: None,
            recall: None,
            confusion,
            weights,
        };
        metrics.constant_error =
            (total - by_class[constant.unwrap_or(metrics.commonest())]) / total;
        if self.classes == 2 {
            (metrics.precision, metrics.recall) = (metrics.precision_of(1), metrics.recall_of(1));
        }
        metrics
    }

    /// The chance that a row of a class is ranked above one of another, with ties as half.
    fn auc(&self, class: usize) -> Option<f64> {
        let (mut wins, mut pairs) = (0.0, 0.0);
        for fold in 0..=self.groups.last()?.fold {
            let (mut others, mut members) = (0.0, 0.0);
            for (_, [tied_others, tied_members]) in self.ranked(class, Some(fold)) {
                wins += tied_others * (members + tied_members / 2.0);
                (others, members) = (others + tied_others, members + tied_members);
            }
            pairs += others * members;
        }
        share(wins, pairs)
    }
}

fn wilson(share: f64, rows: f64) -> [f64; 2] {
    let spread = Z * (rows * share * (1.0 - share).max(0.0) + Z * Z / 4.0).sqrt();
    let [low, high] =
        [-spread, spread].map(|spread| (rows * share + Z * Z / 2.0 + spread) / (rows + Z * Z));
    [low.clamp(0.0, share), high.clamp(share.min(1.0), 1.0)]
}
