//! Notes on what may be wrong with a fitted rule.

use tables::{Column, Values};

use super::metrics::Metrics;
use super::tally::Tally;
use crate::data::{Dataset, looks_like_code};
use crate::model::{Condition, Form, Input, Model, Outcome, Term, Test};
use crate::note::Note;

/// One column nearly gives the label if its error is below this share of a constant's.
const LEAK_SHARE: f64 = 0.15;

pub(crate) fn advice(model: &Model, train: &Metrics, data: &Dataset) -> Vec<Note> {
    let columns = data.inputs.columns();
    let leaks = model.inputs.iter().filter(|_| columns.len() > 1).filter_map(|input| {
        let error = error_alone(model, input, data);
        (error < LEAK_SHARE * train.constant_error)
            .then(|| Note::Leak { column: input.name().into(), error })
    });
    let mut notes = Vec::from_iter(leaks);
    notes.extend(
        columns
            .iter()
            .filter(|column| looks_like_code(column))
            .map(|column| Note::LooksLikeCode { column: column.name().into() }),
    );
    notes.extend(
        model
            .inputs
            .iter()
            .filter_map(|input| special_code(model, data.inputs.column(input.name())?)),
    );
    if let [negatives, positives] = &train.confusion[..] {
        let rare = 1 - train.commonest();
        let is_rare = 5 * train.confusion[rare].iter().sum::<usize>() < train.rows
            && train.recall_of(rare).is_some();
        if model.threshold.is_some() && negatives[0] + positives[0] == 0 {
            notes.push(Note::EveryRowIsPositive);
        } else if model.threshold.is_some() && negatives[1] + positives[1] == 0 {
            notes.push(Note::NoRowIsPositive);
        } else if model.threshold.is_none()
            && !model.is_balanced
            && is_rare
            && train.precision_of(rare).is_none()
        {
            notes.push(Note::ClassNeverPredicted { class: model.label.classes[rare].clone() });
        }
    }
    notes
}

/// The least error of any function of the model's conditions on one column.
fn error_alone(model: &Model, input: &Input, data: &Dataset) -> f64 {
    let conditions = model.conditions_on(input.name());
    let terms = Vec::from_iter(
        conditions
            .map(|condition| Term { conditions: vec![condition.clone()], support: Vec::new() }),
    );
    // Any form will do that tells the rows apart by every term.
    let form =
        Form::Logic { outer: boolcore::Outer::AnyOf, outcomes: [0, 1].map(Outcome::of_class) };
    let mut alone = model.clone();
    (alone.terms, alone.form) = (terms, form);
    let tally = Tally::new(&alone.predict_aligned(&data.inputs), data, None);
    let weights = || tally.groups.iter().map(|group| &group.weights);
    let right: f64 = weights().map(|weights| weights.iter().copied().fold(0.0, f64::max)).sum();
    (1.0 - right / weights().flatten().sum::<f64>()).max(0.0)
}

/// A note if the rule cuts among a few whole negative numbers, in a column of many that are not.
fn special_code(model: &Model, column: &Column) -> Option<Note> {
    const MOST_CODES: usize = 4;
    let cuts_below_zero = |condition: &Condition| matches!(condition.test, Test::AtMost(cut) | Test::Above(cut) if cut < 0.0);
    let Values::Numbers(numbers) = column.values() else { return None };
    model.conditions_on(column.name()).find(|condition| cuts_below_zero(condition))?;
    let mut distinct = numbers.stored().to_vec();
    distinct.retain(|number| !number.is_nan());
    distinct.sort_unstable_by(f64::total_cmp);
    distinct.dedup();
    let (codes, others) = distinct.split_at(distinct.partition_point(|&number| number < 0.0));
    let example =
        codes.first().filter(|&&least| least < -(codes.len() as f64) || codes.len() == 1)?;
    let are_codes = codes.len() <= MOST_CODES
        && others.len() > 3 * MOST_CODES
        && codes.iter().all(|code| code.fract() == 0.0);
    are_codes
        .then(|| Note::SpecialCodes { column: column.name().into(), example: example.to_string() })
}
