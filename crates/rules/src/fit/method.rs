//! Learn a model from all rows, cross-validate the method, and then set the model's threshold.

use std::time::Instant;

use oracles::{Control, Status, StopReason};

use super::frontier::frontier;
use super::result::{Fit, Judgement, Size, Unseen};
use super::validation::{Effort, Validation};
use crate::data::{Dataset, Evidence};
use crate::error::{Error, Result};
use crate::judge::{self, Tally};
use crate::learn::{Trained, Trainer};
use crate::model::Model;
use crate::note::Note;
use crate::settings::{FormChoice, Goal, Learner, Settings};

/// Fits a short rule to a dataset, and estimates its error on unseen rows.
pub fn fit(data: &Dataset, settings: &Settings) -> Result<Fit> {
    fit_with(data, settings, &Control::default())
}

/// As [`fit`]. When `control` stops it, it gives the best rule so far. Threads come from the current
/// rayon pool.
pub fn fit_with(data: &Dataset, settings: &Settings, control: &Control) -> Result<Fit> {
    settings.goal.map_or(Ok(()), Goal::check)?;
    let weights = data.weights_field.clone();
    let spelt_out = data.spelt_out();
    let data = spelt_out.as_ref().unwrap_or(data);
    let mut fit = fit_form(data, settings, control);
    // A logical rule has few probabilities, so a scorecard may meet a goal that it cannot.
    let is_coarse = match &fit {
        Ok(fit) => fit.is_overruled,
        Err(error) => matches!(error, Error::PrecisionOutOfReach { .. }),
    };
    if is_coarse
        && settings.form == FormChoice::Auto
        && settings.learner == Learner::Search
        && !control.should_stop()
    {
        let graded =
            fit_form(data, &Settings { form: FormChoice::Scorecard, ..settings.clone() }, control);
        fit = if merit(&graded) >= merit(&fit) { graded } else { fit };
    }
    let mut fit = fit?;
    fit.notes.extend(spelt_out.map(|_| Note::Counts));
    (fit.settings, fit.weights) = (settings.clone(), weights);
    Ok(fit)
}

/// How well a result serves its goal. Any rule that meets it is better than none.
fn merit(fit: &Result<Fit>) -> f64 {
    match fit {
        Ok(fit) => match fit.settings.goal {
            Some(Goal::MinRecall(_)) => 1.0 + fit.train.metrics.precision.unwrap_or(0.0),
            Some(Goal::MinPrecision(_)) => 1.0 + fit.train.metrics.recall.unwrap_or(0.0),
            _ => 1.0,
        },
        Err(Error::PrecisionOutOfReach { precision, .. }) => *precision,
        Err(_) => 0.0,
    }
}

fn fit_form(data: &Dataset, settings: &Settings, control: &Control) -> Result<Fit> {
    let start = Instant::now();
    let trainer = Trainer::new(data, settings)?;
    let (evidence, copies) = Evidence::of(data, settings.balanced);
    let Trained { mut model, other_sizes, status } = trainer.train(&evidence, true, control)?;
    let fit_seconds = start.elapsed().as_secs_f64();
    trainer.describe(&mut model);
    let fitted = |model: &Model| Tally::new(&model.predict_aligned(&data.inputs), data, None);
    let train = fitted(&model);

    let is_exact = train.metrics(None).error == 0.0;
    let has_unseen_rows = !(trainer.is_truth_table && (is_exact || data.is_specification));
    let effort = match settings.goal {
        _ if !has_unseen_rows => None,
        Some(Goal::MinPrecision(_) | Goal::MinRecall(_)) => Some(Effort::Full),
        _ => settings.validates.then_some(if is_exact { Effort::Rough } else { Effort::Usual }),
    };
    let validation = effort.and_then(|effort| {
        Validation::run(&trainer, &model, &evidence, copies.as_deref(), effort, control)
    });
    let unseen = validation.as_ref().map(Validation::pooled);

    // A search that was stopped has no folds, and its rule is still worth having.
    let judged = unseen.as_ref().or((!has_unseen_rows || control.should_stop()).then_some(&train));
    let threshold = settings.goal.map(|goal| judge::threshold(goal, &train, judged)).transpose()?;
    let mut notes =
        Vec::from_iter(copies.as_deref().map(copied_rows).map(|rows| Note::Copies { rows }));
    let is_goal_unchecked = matches!(effort, Some(Effort::Full)) && unseen.is_none();
    notes.extend(is_goal_unchecked.then_some(Note::ThresholdOnFittedRows));
    let status = if is_goal_unchecked { Status::Incomplete } else { status };
    let (unruled, model) = (model.clone(), model.with_threshold(threshold));
    let is_overruled = !model.terms.is_empty() && model.form.outcomes() != unruled.form.outcomes();
    notes.extend(is_overruled.then_some(Note::ThresholdOverrules));
    notes.extend(
        (!has_unseen_rows && !data.is_specification && trainer.memorises(&model))
            .then_some(Note::Memorised),
    );
    let train = Judgement::new(train.with_threshold(threshold), None);
    let constant = Some(train.metrics.commonest());
    let judged = |tally: Tally| Judgement::new(tally.with_threshold(threshold), constant);
    let unseen = match validation.as_ref().zip(unseen) {
        Some((validation, tally)) => Unseen::Folds {
            judgement: judged(tally),
            folds: validation.folds(),
            by: data.split.column().map(str::to_owned),
        },
        None if has_unseen_rows => Unseen::Unknown,
        None => Unseen::NoSuchRows,
    };

    let size = |model: Model| {
        let unseen = validation.as_ref().and_then(|validation| validation.within(model.literals()));
        let (train, unseen) =
            (judged(fitted(&model)).metrics, unseen.map(|tally| judged(tally).metrics));
        Size { model: model.with_threshold(threshold), train, unseen }
    };
    let frontier = settings.frontier.then(|| {
        let unseen = unseen.judgement().map(|judgement| judgement.metrics.clone());
        frontier(
            Size { model: model.clone(), train: train.metrics.clone(), unseen },
            other_sizes.into_iter().map(size).collect(),
        )
    });
    Ok(Fit {
        model,
        status,
        stop: control.stop_reason().unwrap_or(StopReason::Done),
        train,
        unseen,
        frontier,
        notes,
        left_out: data.left_out.clone(),
        settings: settings.clone(),
        fit_seconds,
        weights: None,
        is_overruled,
    })
}

/// The rows that are not the first of their group, where groups are numbered from 0.
fn copied_rows(groups: &[u32]) -> usize {
    groups.len() - groups.iter().max().map_or(0, |&last| last as usize + 1)
}
