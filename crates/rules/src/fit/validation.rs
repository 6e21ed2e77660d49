//! Cross-validation: the method that gave a model, run again for each fold.

use oracles::Control;
use rayon::prelude::*;

use crate::data::{Evidence, Split};
use crate::judge::{self, Fold, Tally};
use crate::learn::Trainer;
use crate::model::{Form, Model};
use crate::settings::{FormChoice, Settings};

/// What [`fit`](crate::fit) reports to its [`Control`] when it turns to the folds.
#[derive(Clone, Copy, Debug)]
pub struct Validating;

/// How close an estimate must be. A large table needs only some of its random folds for that.
#[derive(Clone, Copy)]
pub(super) enum Effort {
    /// For a rule without error on its own rows, whose estimate varies little.
    Rough,
    Usual,
    /// To set a threshold by.
    Full,
}

impl Effort {
    /// The rows outside the commonest class that must be tested.
    fn enough_rows(self) -> usize {
        match self {
            Self::Rough => 100,
            Self::Usual => 1000,
            Self::Full => usize::MAX,
        }
    }
}

/// What each fold found.
pub(super) struct Validation {
    results: Vec<FoldResult>,
    /// The share of the rows that is independent evidence.
    independent: f64,
}

struct FoldResult {
    tally: Tally,
    /// For each size that it has, in rising order, the literals and the tally.
    sizes: Vec<(usize, Tally)>,
}

impl Validation {
    /// Runs the folds, unless the rows are too few or `control` stops them. `copies` has a number for
    /// each row, which its copies share.
    pub(super) fn run(
        trainer: &Trainer,
        model: &Model,
        evidence: &Evidence,
        copies: Option<&[u32]>,
        effort: Effort,
        control: &Control,
    ) -> Option<Self> {
        let (data, settings) = (trainer.data, settings_of_folds(trainer.settings, model));
        let trainer = trainer.with_settings(&settings);
        let (folds, independent) =
            judge::folds(data, copies, effort.enough_rows(), trainer.settings.seed);
        control.report(&Validating);
        let test = |fold: &Fold| {
            let part = Some(evidence.within(&fold.fitted))
                .filter(|part| part.rows.count_ones() > 0 && !control.should_stop())?;
            let trained = trainer.train(&part, false, &control.silent()).ok()?;
            let tested = |model: &Model| {
                (
                    model.literals(),
                    Tally::new(&model.predict_aligned(&data.inputs), data, Some(&fold.tested)),
                )
            };
            let mut sizes =
                Vec::from_iter(trained.other_sizes.iter().chain([&trained.model]).map(tested));
            let tally = sizes.last()?.1.clone();
            sizes.sort_by_key(|size| size.0);
            (!control.should_stop()).then_some(FoldResult { tally, sizes })
        };
        let results: Vec<_> = folds.par_iter().map(test).collect::<Option<_>>()?;
        let is_grouped = matches!(data.split, Split::Groups { .. }) && copies.is_none();
        let independent =
            if is_grouped { independent.max(share_by_spread(&results)) } else { independent };
        (!results.is_empty()).then_some(Self { results, independent })
    }

    pub(super) fn folds(&self) -> usize {
        self.results.len()
    }

    /// The tested rows of all folds.
    pub(super) fn pooled(&self) -> Tally {
        Tally::pooled(self.results.iter().map(|fold| fold.tally.clone()), self.independent)
    }

    /// The same, where each fold answers with its largest rule of at most so many literals.
    pub(super) fn within(&self, literals: usize) -> Option<Tally> {
        let largest =
            |fold: &FoldResult| Some(fold.sizes.iter().rfind(|size| size.0 <= literals)?.1.clone());
        Some(Tally::pooled(
            self.results.iter().map(largest).collect::<Option<Vec<_>>>()?,
            self.independent,
        ))
    }
}

/// The folds estimate how this model does, so they skip the dear searches for forms that it lacks.
fn settings_of_folds(settings: &Settings, model: &Model) -> Settings {
    match model.form {
        _ if model.terms.is_empty() => Settings { max_terms: Some(0), ..settings.clone() },
        Form::Scorecard(_) => Settings { form: FormChoice::Scorecard, ..settings.clone() },
        _ => settings.clone(),
    }
}

/// The share of the rows that is independent, by how little the folds' errors differ. The rows of a
/// group may be much alike or not at all, and this is one over that design effect.
fn share_by_spread(results: &[FoldResult]) -> f64 {
    /// A variance from so few folds is rough, so it is doubled, as by Student's t.
    const CAUTION: f64 = 2.0;
    let folds = Vec::from_iter(
        results.iter().map(|fold| fold.tally.metrics(None)).map(|own| (own.rows as f64, own.error)),
    );
    let mean = folds.iter().map(|(rows, error)| rows * error).sum::<f64>()
        / folds.iter().map(|fold| fold.0).sum::<f64>();
    let spread = folds.iter().map(|(rows, error)| rows * (error - mean).powi(2)).sum::<f64>()
        / (folds.len() as f64 - 1.0);
    Some(mean * (1.0 - mean) / (CAUTION * spread))
        .filter(|share| !share.is_nan())
        .map_or(0.0, |share| share.min(1.0))
}
