//! `--frontier`: error against size.

use boolcore::Bits;
use kterm_learner::fit::Options;
use tables::Model;

use super::confusion::Confusion;
use super::findings::Size;
use super::train::Trainer;
use super::{Judge, folds, test_confusion};
use crate::failure::{CommandResult, Failure};

pub(super) fn sizes(
    trainer: &Trainer,
    judge: &Judge,
    options: &Options,
) -> CommandResult<Vec<Size>> {
    let all = Bits::ones(trainer.dataset.labels.len());
    let rules = trainer.frontier(&all, options);
    let by_fold = folds::run(&judge.folds, |fitted, held| {
        let rules = trainer.frontier(fitted, options);
        let judged =
            rules.iter().map(|rule| (rule.formula.literal_count(), trainer.confusion(rule, held)));
        (!options.is_late()).then(|| Vec::from_iter(judged))
    });
    let size = |rule: &tables::encode::Rule| {
        let model =
            Model::new(trainer.dataset, &rule.conditions, &rule.formula).map_err(Failure::run)?;
        // Each fold answers with its largest rule that is no larger.
        let within = |fold: &Vec<(usize, Confusion)>| {
            fold.iter()
                .rfind(|(literals, _)| *literals <= rule.formula.literal_count())
                .map(|own| own.1)
        };
        let unseen = match judge.test {
            Some(path) => Some(test_confusion(&model, path, &judge.reading)?),
            None => by_fold.as_ref().and_then(|folds| folds.iter().map(within).sum()),
        };
        Ok(Size { model, train: trainer.confusion(rule, &all), unseen })
    };
    rules.iter().map(size).collect()
}
