//! Learn a model from all rows, cross-validate the method, and then set the model's threshold.

use std::time::Instant;

use oracles::{Control, StopReason};

use super::frontier::frontier;
use super::result::{Fit, Judgement, Size, Unseen};
use super::validation::{Precision, Validation};
use crate::data::{Dataset, Evidence};
use crate::error::Result;
use crate::judge::{self, Tally};
use crate::learn::{Trained, Trainer};
use crate::model::Model;
use crate::note::Note;
use crate::settings::{Goal, Settings};

/// Fits a short rule to a dataset, and estimates its error on unseen rows.
pub fn fit(data: &Dataset, settings: &Settings) -> Result<Fit> {
    fit_with(data, settings, &Control::default())
}

/// As [`fit`]. When `control` stops it, it gives the best rule so far. Threads come from the current
/// rayon pool.
pub fn fit_with(data: &Dataset, settings: &Settings, control: &Control) -> Result<Fit> {
    let start = Instant::now();
    settings.goal.map_or(Ok(()), Goal::check)?;
    let trainer = Trainer::new(data, settings)?;
    let (evidence, copies) = Evidence::of(data, settings.balanced);
    let Trained { mut model, other_sizes, status } = trainer.train(&evidence, true, control)?;
    let fit_seconds = start.elapsed().as_secs_f64();
    trainer.describe(&mut model);
    let fitted = |model: &Model| Tally::new(&model.predict_aligned(&data.inputs), data, None);
    let train = fitted(&model);

    let is_exact = train.metrics(None).error == 0.0;
    let has_unseen_rows = !(trainer.is_truth_table && (is_exact || data.is_specification));
    let precision = match settings.goal {
        _ if !has_unseen_rows => None,
        Some(Goal::MinPrecision(_) | Goal::MinRecall(_)) => Some(Precision::Full),
        _ => {
            settings.validates.then_some(if is_exact { Precision::Rough } else { Precision::Usual })
        }
    };
    let validation = precision.and_then(|precision| {
        Validation::run(&trainer, &model, &evidence, copies.as_deref(), precision, control)
    });
    let unseen = validation.as_ref().map(Validation::pooled);

    // A search that was stopped has no folds, and its rule is still worth having.
    let judged = unseen.as_ref().or((!has_unseen_rows || control.should_stop()).then_some(&train));
    let threshold = settings.goal.map(|goal| judge::threshold(goal, &train, judged)).transpose()?;
    let model = model.with_threshold(threshold);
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
    let distinct_rows =
        copies.and_then(|groups| groups.into_iter().max()).map(|last| last as usize + 1);
    Ok(Fit {
        model,
        status,
        stop: control.stop_reason().unwrap_or(StopReason::Done),
        train,
        unseen,
        frontier,
        notes: Vec::from_iter(distinct_rows.map(|rows| Note::Copies { rows: data.rows() - rows })),
        left_out: data.left_out.clone(),
        settings: settings.clone(),
        fit_seconds,
    })
}
