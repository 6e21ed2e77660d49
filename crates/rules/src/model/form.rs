//! How the terms that hold on a row give its class and its probabilities.

use std::ops::RangeInclusive;

use boolcore::Outer;
use serde::{Deserialize, Serialize};

/// How a model's terms combine.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Form {
    /// A row is positive if any term holds. Its outcome is that of the first, or else the last.
    Causes(Vec<Outcome>),
    /// The first term that holds gives its outcome. The last outcome is for a row on which none does.
    List(Vec<Outcome>),
    /// A Boolean function of the terms picks one of two outcomes.
    Logic {
        /// That function.
        outer: Outer,
        /// The outcomes where it is false and true.
        outcomes: [Outcome; 2],
    },
    /// The points of the terms add up to log odds.
    Scorecard(Scorecard),
}

/// What a model says of some rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Outcome {
    /// The place of their class among those of the label.
    pub class: usize,
    /// The probability of each class. A model of format version 1 has none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub probabilities: Vec<f64>,
    /// The training rows of each class that got this outcome.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub support: Vec<usize>,
}

/// A logistic model with whole points. Two classes have one score, for the positive class, and
/// more have one each. A score's log odds are `unit` × (its base + its points).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scorecard {
    /// By term, then score.
    pub points: Vec<Vec<i32>>,
    /// By score.
    pub bases: Vec<f64>,
    /// The log odds of a point.
    pub unit: f64,
    /// With two classes, the least points of a positive row. With more, the highest score wins.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cutoff: Option<i32>,
    /// With two classes, each total that training had, with its negative and its positive rows.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub support: Vec<(i64, [usize; 2])>,
}

impl Outcome {
    pub(crate) fn of_class(class: usize) -> Self {
        Self { class, probabilities: Vec::new(), support: Vec::new() }
    }
}

impl Scorecard {
    /// Each score's points, where these terms hold.
    pub fn totals(&self, holding: &[usize]) -> Vec<i64> {
        let total =
            |score: usize| holding.iter().map(|&term| i64::from(self.points[term][score])).sum();
        (0..self.bases.len()).map(total).collect()
    }

    /// The probability of each class, at these totals.
    pub fn probabilities(&self, totals: &[i64]) -> Vec<f64> {
        let scores = self.scores(totals).map(|score| score * self.unit);
        let scores = Vec::from_iter((totals.len() == 1).then_some(0.0).into_iter().chain(scores));
        let top = scores.iter().copied().fold(f64::MIN, f64::max);
        let odds = Vec::from_iter(scores.iter().map(|score| (score - top).exp()));
        odds.iter().map(|own| own / odds.iter().sum::<f64>()).collect()
    }

    /// The class at these totals. Of equal scores the first wins.
    pub fn class(&self, totals: &[i64]) -> usize {
        match self.cutoff {
            Some(cutoff) => usize::from(totals[0] >= cutoff.into()),
            None => {
                let scores = Vec::from_iter(self.scores(totals));
                (0..scores.len())
                    .rev()
                    .max_by(|&left, &right| scores[left].total_cmp(&scores[right]))
                    .unwrap_or(0)
            }
        }
    }

    fn scores(&self, totals: &[i64]) -> impl Iterator<Item = f64> {
        self.bases.iter().zip(totals).map(|(base, &total)| base + total as f64)
    }

    /// The least total whose probability of the positive class is `threshold` or more.
    pub(crate) fn cutoff_at(&self, threshold: f64) -> i32 {
        let reaches = |&total: &i32| self.probabilities(&[total.into()])[1] >= threshold;
        self.total_range().find(reaches).unwrap_or(self.total_range().end() + 1)
    }

    /// The totals that there may be, with two classes.
    pub(super) fn total_range(&self) -> RangeInclusive<i32> {
        let sum =
            |part: fn(i32, i32) -> i32| self.points.iter().map(|points| part(points[0], 0)).sum();
        sum(i32::min)..=sum(i32::max)
    }
}

impl Form {
    /// Its name, as in `--form`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Causes(_) => "causes",
            Self::List(_) => "list",
            Self::Logic { .. } => "logic",
            Self::Scorecard(_) => "scorecard",
        }
    }

    /// Its outcomes. A scorecard lists none.
    pub fn outcomes(&self) -> &[Outcome] {
        match self {
            Self::Causes(outcomes) | Self::List(outcomes) => outcomes,
            Self::Logic { outcomes, .. } => outcomes,
            Self::Scorecard(_) => &[],
        }
    }

    /// The points of term number `term`, by score. A form without points has none.
    pub fn points(&self, term: usize) -> &[i32] {
        match self {
            Self::Scorecard(card) => &card.points[term],
            Self::Logic { outer: Outer::Scorecard { points, .. }, .. } => &points[term..=term],
            _ => &[],
        }
    }

    pub(crate) fn outcomes_mut(&mut self) -> &mut [Outcome] {
        match self {
            Self::Causes(outcomes) | Self::List(outcomes) => outcomes,
            Self::Logic { outcomes, .. } => outcomes,
            Self::Scorecard(_) => &mut [],
        }
    }

    /// The class that it gives if it has no terms.
    pub(crate) fn constant_class(&self) -> usize {
        match self {
            Self::Causes(outcomes) | Self::List(outcomes) => outcomes[0].class,
            Self::Logic { outer, outcomes } => outcomes[usize::from(outer.eval([]))].class,
            Self::Scorecard(card) => card.class(&card.totals(&[])),
        }
    }

    /// The same form of two classes, in which a row is positive from this probability on.
    pub(crate) fn with_threshold(mut self, threshold: f64) -> Self {
        if let Self::Scorecard(card) = &mut self {
            card.cutoff = Some(card.cutoff_at(threshold));
        }
        for outcome in self.outcomes_mut() {
            outcome.class = usize::from(outcome.probabilities[1] >= threshold);
        }
        match self {
            Self::Causes(outcomes) if !are_causes(outcomes.iter().map(|outcome| outcome.class)) => {
                Self::List(outcomes)
            }
            form => form,
        }
    }
}

/// Whether every term gives the positive class, and a row with none is negative.
pub(crate) fn are_causes(mut classes: impl DoubleEndedIterator<Item = usize>) -> bool {
    classes.next_back() == Some(0) && classes.all(|class| class == 1)
}
