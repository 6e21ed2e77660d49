//! Placing a model's thresholds among the real values, which bins only come near.

use boolcore::Bits;
use tables::Values;

use super::rule::{Shape, mistakes};
use crate::bins::{Binned, threshold_between};
use crate::data::{Dataset, Evidence};
use crate::model::Model;

/// One threshold of a model.
#[derive(Clone, Copy)]
struct Place {
    term: usize,
    condition: usize,
    end: usize,
}

/// A threshold that has moved.
pub(super) struct Move {
    /// The place of its column in the dataset.
    pub(super) column: usize,
    pub(super) cut: f64,
    /// The weight of the errors that it saves.
    pub(super) gain: f64,
}

fn places(model: &mut Model) -> Vec<Place> {
    let mut places = Vec::new();
    for (term, conditions) in model.terms.iter_mut().map(|term| &mut term.conditions).enumerate() {
        for (condition, test) in
            conditions.iter_mut().map(|condition| &mut condition.test).enumerate()
        {
            places.extend((0..test.thresholds_mut().len()).map(|end| Place {
                term,
                condition,
                end,
            }));
        }
    }
    places
}

impl Place {
    /// The threshold, and whether its test holds above it.
    fn of(self, model: &mut Model) -> (&mut f64, bool) {
        model.terms[self.term].conditions[self.condition]
            .test
            .thresholds_mut()
            .swap_remove(self.end)
    }

    fn column(self, model: &Model, data: &Dataset) -> usize {
        data.inputs
            .find(&model.terms[self.term].conditions[self.condition].column)
            .expect("the model was fitted to it")
    }

    /// The rows on which its term would hold without it.
    fn others(self, model: &mut Model, data: &Dataset) -> Bits {
        let (cut, holds_above) = self.of(model);
        let kept =
            std::mem::replace(cut, if holds_above { f64::NEG_INFINITY } else { f64::INFINITY });
        let rows = model.cover(&model.terms[self.term].conditions, &data.inputs);
        *self.of(model).0 = kept;
        rows
    }
}

/// Moves each threshold of a logical rule to where it makes the fewest errors, within the bins on
/// either side of it.
pub(super) fn sharpen(
    model: &mut Model,
    shape: &Shape,
    binned: &Binned,
    data: &Dataset,
    evidence: &Evidence,
) -> Vec<Move> {
    let mut places = places(model);
    places.retain(|place| binned.cuts_of(place.column(model, data)).is_some());
    if places.is_empty() {
        return Vec::new();
    }
    let (rows, classes) = (data.rows(), data.label.classes.len());
    let labels = data.class_rows();
    let mut covers =
        Vec::from_iter(model.terms.iter().map(|term| model.cover(&term.conditions, &data.inputs)));
    let mut moves = Vec::new();
    for place in places {
        let column = place.column(model, data);
        let [wrong_without, wrong_with] =
            [Bits::zeros(rows), place.others(model, data)].map(|cover| {
                covers[place.term] = cover;
                mistakes(shape.class_rows(&covers, rows, classes), labels.iter())
            });
        let (values, cuts) =
            (data.inputs.columns()[column].values(), binned.cuts_of(column).unwrap_or_default());
        let (cut, holds_above) = place.of(model);
        let bin = cuts.partition_point(|other| other < cut);
        let (floor, ceiling) = (
            bin.checked_sub(1).map_or(f64::NEG_INFINITY, |at| cuts[at]),
            cuts.get(bin + 1).copied().unwrap_or(f64::INFINITY),
        );
        let mut pivotal = wrong_without;
        pivotal ^= &wrong_with;
        pivotal &= &evidence.rows;
        pivotal &= &values.select(|number| (floor < number) & (number <= ceiling));
        // What is gained by having the row below the cut.
        let vote = |row| {
            (
                values.number(row),
                evidence.weight(data, row)
                    * if wrong_with.get(row) == holds_above { 1.0 } else { -1.0 },
            )
        };
        if let Some((better, gain)) = better_cut(*cut, pivotal.iter_ones().map(vote).collect()) {
            *cut = better;
            moves.push(Move { column, cut: better, gain });
        }
        covers[place.term] = model.cover(&model.terms[place.term].conditions, &data.inputs);
    }
    moves
}

/// The cut that most votes favour, and their gain, if that is better than `cut`.
fn better_cut(cut: f64, mut votes: Vec<(f64, f64)>) -> Option<(f64, f64)> {
    votes.sort_unstable_by(|left, right| left.0.total_cmp(&right.0));
    let start = votes.partition_point(|vote| vote.0 <= cut);
    let (mut best, mut most) = (start, 0.0);
    let upward = Vec::from_iter((start..votes.len()).map(|row| (row + 1, votes[row].1)));
    let downward = Vec::from_iter((0..start).rev().map(|row| (row, -votes[row].1)));
    for steps in [upward, downward] {
        let mut gain = 0.0;
        for (below, step) in steps {
            gain += step;
            let can_cut = below % votes.len() == 0 || votes[below - 1].0 < votes[below].0;
            if can_cut && gain > most {
                (best, most) = (below, gain);
            }
        }
    }
    let better = || best.checked_sub(1).map_or_else(|| votes[0].0.next_down(), |row| votes[row].0);
    (best != start).then(|| (better(), most)).filter(|found| found.0.is_finite())
}

/// Writes each threshold with the fewest digits that change the class of none of the rows. In a
/// scorecard, which has no `shape`, they change no term.
pub(super) fn shorten(model: &mut Model, shape: Option<&Shape>, data: &Dataset, rows: &Bits) {
    let places = places(model);
    let cover =
        |model: &Model, term: usize| model.cover(&model.terms[term].conditions, &data.inputs);
    let mut covers = Vec::from_iter(
        (0..model.terms.len())
            .filter(|_| shape.is_some() && !places.is_empty())
            .map(|term| cover(model, term)),
    );
    for place in places {
        let column = &data.inputs.columns()[place.column(model, data)];
        let Values::Numbers(numbers) = column.values() else { continue };
        let mut relevant = place.others(model, data);
        relevant &= rows;
        if let Some(shape) = shape {
            let [without, with] = [Bits::zeros(data.rows()), relevant.clone()].map(|cover| {
                covers[place.term] = cover;
                shape.class_rows(&covers, data.rows(), data.label.classes.len())
            });
            relevant &= &mistakes(without, with.iter());
        }
        let cut = *place.of(model).0;
        let neighbours = |rows: &Bits| {
            let nearer = |(low, high): (f64, f64), number: f64| {
                (
                    if number <= cut && number > low { number } else { low },
                    if number > cut && number < high { number } else { high },
                )
            };
            rows.iter_ones()
                .map(|row| numbers.get(row))
                .fold((f64::NEG_INFINITY, f64::INFINITY), nearer)
        };
        let (mut low, mut high) = neighbours(&relevant);
        // With no row on one side there is no middle to aim for, so the other rows give one.
        if !low.is_finite() || !high.is_finite() {
            (low, high) = neighbours(rows);
        }
        let is_taken = |single: f32| {
            numbers.stored().iter().fold(false, |any, &number| any | (number as f32 == single))
        };
        *place.of(model).0 = threshold_between(low, high, &column.field().kind, is_taken);
        if shape.is_some() {
            covers[place.term] = cover(model, place.term);
        }
    }
}
