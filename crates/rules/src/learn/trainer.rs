//! The whole method on some rows of a dataset.

use std::borrow::Cow;

use kterm_learner::binned::{Direction, entropy};
use oracles::{Control, Status};
use tables::{Kind, Values};

use super::candidates::Candidates;
use super::choose::Choice;
use super::rule::{Crisp, Judged, Learned};
use super::schedule::{best_rule, other_sizes};
use super::truth_table::is_truth_table;
use super::{build, thresholds};
use crate::bins::{Binned, Hints};
use crate::data::{Dataset, Evidence};
use crate::error::{Error, Result};
use crate::model::{Model, Profile};
use crate::settings::{FormChoice, Learner, Settings};

/// The most rows that are searched. Thresholds and probabilities still come from all.
const MOST_ROWS: usize = 1 << 17;

pub(crate) struct Trainer<'a> {
    pub(crate) data: &'a Dataset,
    pub(crate) settings: &'a Settings,
    /// The constraint on each input.
    directions: Vec<Option<Direction>>,
    /// Whether the rows list every combination, each with one label.
    pub(crate) is_truth_table: bool,
}

/// A model, and the best of other sizes if those were asked for.
pub(crate) struct Trained {
    pub(crate) model: Model,
    pub(crate) other_sizes: Vec<Model>,
    pub(crate) status: Status,
}

impl<'a> Trainer<'a> {
    /// Checks that the settings suit the data.
    pub(crate) fn new(data: &'a Dataset, settings: &'a Settings) -> Result<Self> {
        let classes = data.label.classes.len();
        let has_directions = !settings.increasing.is_empty() || !settings.decreasing.is_empty();
        let needs_search = [
            (!matches!(settings.form, FormChoice::Auto | FormChoice::Logic), "a choice of form"),
            (settings.max_literals.is_some(), "a limit on literals"),
            (settings.frontier, "a frontier"),
            (has_directions, "a direction for a column"),
        ];
        let is_search = settings.learner == Learner::Search;
        if let Some((_, what)) = needs_search.into_iter().find(|need| need.0 && !is_search) {
            return Err(Error::NeedsSearch(what));
        }
        let needs_two = [
            (settings.form == FormChoice::Causes, "the form `causes`"),
            (settings.form == FormChoice::Logic, "the form `logic`"),
            (!is_search, "Algorithm LEARN"),
            (settings.goal.is_some(), "a threshold, precision or recall"),
            (has_directions, "a direction for a column"),
        ];
        if let Some((_, what)) = needs_two.into_iter().find(|need| need.0 && classes > 2) {
            return Err(Error::NeedsTwoClasses { what, classes });
        }
        let mut directions = vec![None; data.inputs.columns().len()];
        for (names, direction) in [
            (&settings.increasing, Direction::Increasing),
            (&settings.decreasing, Direction::Decreasing),
        ] {
            for name in names {
                let place = data.inputs.find(name)?;
                if matches!(data.inputs.columns()[place].field().kind, Kind::Category(_)) {
                    return Err(Error::DirectionOfCategories(name.clone()));
                }
                if directions[place].replace(direction).is_some_and(|earlier| earlier != direction)
                {
                    return Err(Error::TwoRoles {
                        column: name.clone(),
                        roles: ["increasing", "decreasing"],
                    });
                }
            }
        }
        Ok(Self {
            data,
            settings,
            directions,
            is_truth_table: classes == 2 && data.weights.is_none() && is_truth_table(data),
        })
    }

    /// The same trainer with other settings, which keep the same directions.
    pub(crate) fn with_settings(&self, settings: &'a Settings) -> Self {
        Self { settings, directions: self.directions.clone(), ..*self }
    }

    /// The best model for some rows. Only on all rows is a truth table one.
    pub(crate) fn train(
        &self,
        evidence: &Evidence,
        is_whole: bool,
        control: &Control,
    ) -> Result<Trained> {
        let (settings, is_truth_table) = (self.settings, is_whole && self.is_truth_table);
        if let Learner::Sakai { k, epsilon, delta } = settings.learner {
            let binned = self.binned(&self.searched(evidence, is_truth_table), &Hints::default());
            let (rule, status) = Candidates::new(&binned.examples, settings, control)
                .logic()
                .sakai(k, epsilon, delta)?;
            return Ok(Trained {
                model: self.finished(&Learned::Crisp(rule), &binned, evidence),
                other_sizes: Vec::new(),
                status,
            });
        }
        if !settings.limits().allow(1, 1) {
            let binned = Binned::without_features(self.data, evidence);
            let model = self.finished(
                &Learned::Crisp(Crisp::constant(&binned.examples)),
                &binned,
                evidence,
            );
            return Ok(Trained { model, other_sizes: Vec::new(), status: Status::Fitted });
        }
        let (mut binned, mut choice) = self.search(evidence, is_truth_table, control);
        // An exact rule is the best under any weights, though light rows may be too weak to show it.
        if choice.crisp.is_some() && !choice.is_exact() && !evidence.is_even() {
            let even = self.search(&evidence.evened(self.data), is_truth_table, control);
            if even.1.is_exact() {
                (binned, choice) = even;
            }
        }
        let status = if control.should_stop() { Status::Incomplete } else { Status::Fitted };
        let others = settings
            .frontier
            .then(|| other_sizes(&choice.winner, &binned.examples, settings, control));
        let other_sizes = others
            .iter()
            .flatten()
            .map(|learned| self.finished(learned, &binned, evidence))
            .collect();
        Ok(Trained { model: self.finished(&choice.winner, &binned, evidence), other_sizes, status })
    }

    /// The rows to search: all, or a sample of too many.
    fn searched<'e>(&self, evidence: &'e Evidence, is_truth_table: bool) -> Cow<'e, Evidence> {
        let are_flags = self
            .data
            .inputs
            .columns()
            .iter()
            .all(|column| matches!(column.values(), Values::Flags(_)));
        // A flag takes a bit, where a bin takes a byte.
        let most_rows = if are_flags { MOST_ROWS * u8::BITS as usize } else { MOST_ROWS };
        match evidence.rows.count_ones() > most_rows && !is_truth_table {
            true => Cow::Owned(evidence.sample(self.data, most_rows, self.settings.seed)),
            false => Cow::Borrowed(evidence),
        }
    }

    fn binned(&self, evidence: &Evidence, hints: &Hints) -> Binned<'a> {
        Binned::new(self.data, evidence, &self.directions, hints, &self.settings.tuning)
    }

    /// The best rule, and the bins that it is over.
    fn search(
        &self,
        evidence: &Evidence,
        is_truth_table: bool,
        control: &Control,
    ) -> (Binned<'a>, Choice) {
        let (searched, mut hints) = (self.searched(evidence, is_truth_table), Hints::default());
        let choose =
            |binned: &Binned| best_rule(&binned.examples, self.settings, is_truth_table, control);
        let mut binned = self.binned(&searched, &hints);
        let mut choice = choose(&binned);
        // A logical rule needs exact thresholds, and with those a search may see a shorter one.
        while let Some((crisp, behind)) = &choice.crisp
            && crisp.errors > 0.0
            && !control.should_stop()
        {
            if self.refine(crisp, &binned, &searched, &mut hints) <= *behind {
                break;
            }
            let finer = self.binned(&searched, &hints);
            let next = choose(&finer);
            if !is_better((&next, &finer), (&choice, &binned)) {
                break;
            }
            (binned, choice) = (finer, next);
        }
        (binned, choice)
    }

    /// Adds hints from the thresholds and the mistakes of a rule. It gives the nats that they may save.
    fn refine(
        &self,
        crisp: &Judged,
        binned: &Binned,
        evidence: &Evidence,
        hints: &mut Hints,
    ) -> f64 {
        let mut model = build::model(&Learned::Crisp(crisp.rule.clone()), binned, self.data, true);
        let moves = thresholds::sharpen(&mut model, &crisp.rule.shape, binned, self.data, evidence);
        moves.iter().for_each(|moved| hints.cuts.entry(moved.column).or_default().push(moved.cut));
        let mass: f64 = binned.examples.totals().iter().sum();
        let error_nats = ((mass - crisp.errors) / crisp.errors).ln().max(0.0);
        error_nats * moves.iter().map(|moved| moved.gain).sum::<f64>()
            + binned.look_closer(&crisp.mistakes, hints, &self.settings.tuning)
    }

    fn finished(&self, learned: &Learned, binned: &Binned, evidence: &Evidence) -> Model {
        let mut model =
            build::model(learned, binned, self.data, self.settings.form == FormChoice::List);
        let shape = if let Learned::Crisp(rule) = learned { Some(&rule.shape) } else { None };
        if let Some(shape) = shape {
            thresholds::sharpen(&mut model, shape, binned, self.data, evidence);
        }
        thresholds::shorten(&mut model, shape, self.data, &evidence.rows);
        build::sort_causes(&mut model, self.data, &evidence.rows);
        build::calibrate(
            &mut model,
            self.data,
            evidence,
            self.directions.iter().any(Option::is_some),
            self.settings.tuning.shrinkage,
        );
        (model.is_balanced, model.unheaded_width) =
            (self.settings.balanced, self.data.unheaded_width);
        model
    }

    /// Whether a model takes more to write down than the labels themselves, as one of noise would.
    pub(crate) fn memorises(&self, model: &Model) -> bool {
        /// A smaller table is read whole anyway.
        const LEAST_ROWS: usize = 16;
        let sizes = Vec::from_iter(self.data.class_sizes().iter().map(|&rows| rows as f64));
        let literal_nats = (2.0 * self.data.inputs.columns().len() as f64).ln();
        self.data.rows() >= LEAST_ROWS && model.literals() as f64 * literal_nats > entropy(&sizes)
    }

    /// Records in a model what people want to know of its training rows.
    pub(crate) fn describe(&self, model: &mut Model) {
        build::count_support(model, self.data);
        for input in &mut model.inputs {
            input.profile = self.data.inputs.column(input.name()).map(Profile::of);
        }
    }
}

/// Whether a choice on finer bins has a logical rule that wins, with a shorter description.
fn is_better((new, new_bins): (&Choice, &Binned), (old, old_bins): (&Choice, &Binned)) -> bool {
    let nats = |choice: &Choice, binned: &Binned| {
        choice.crisp.as_ref().map(|crisp| crisp.0.nats(&binned.examples))
    };
    let stays_logical =
        matches!(new.winner, Learned::Crisp(_)) || matches!(old.winner, Learned::Scorecard(_));
    stays_logical
        && nats(new, new_bins).zip(nats(old, old_bins)).is_some_and(|(new, old)| new < old)
}
