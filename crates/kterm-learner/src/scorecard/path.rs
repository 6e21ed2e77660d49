//! The whole method: screen the features, test for structure, distil, and search.

use std::f64::consts::LN_2;

use oracles::Control;

use super::distil::distilled;
use super::points::Scorecard;
use super::rows::{Atoms, Rows};
use super::screen::screened;
use super::search::{self, Goal, Model, Models};
use super::settings::Settings;
use crate::binned::{Conjunction, Examples, Limits, entropy};

/// The most literals that are chosen automatically. More are not read.
const MOST_LITERALS: usize = 60;

/// The scorecards of every size for some examples.
pub struct Path<'a> {
    atoms: Atoms<'a>,
    /// Those that were fitted to the examples as they are.
    direct: Models,
    /// Those that were fitted to a small table after distillation.
    distilled: Option<Models>,
}

impl<'a> Path<'a> {
    /// Searches until the limits or the last penalty are reached, or `control` stops it.
    pub fn fit(examples: &'a Examples, settings: &Settings, control: &Control) -> Self {
        let tuning = &settings.tuning;
        let atoms = Atoms::new(examples, screened(examples, tuning.most_features));
        let mut rng = oracles::stream(settings.seed, &["scorecard"]);
        let rows = Rows::of_examples(examples, &atoms);
        let automatic = Limits { literals: MOST_LITERALS, ..Limits::NONE };
        let limits = match settings.limits {
            Limits { terms, literals: usize::MAX } if !settings.fills_limits => {
                Limits { terms, ..automatic }
            }
            limits => limits,
        };
        let reading =
            if settings.fills_limits { 0.0 } else { Self::reading_penalty(examples, settings) };
        // The best of more features is luckier.
        let luck = tuning.luck
            + tuning.width_luck
                * (2.0 * examples.features().len() as f64 / tuning.most_features as f64)
                    .ln()
                    .max(0.0);
        let goal = |copies: f64| Goal {
            last_penalty: luck / copies + reading,
            least_penalty: (luck / copies + reading).min(examples.literal_nats(0)),
            join: tuning.join / copies,
            limits,
            focuses: true,
        };
        let mass: f64 = examples.totals().iter().sum();
        let copies = (tuning.distilled_rows as f64 / mass.max(examples.rows() as f64))
            .round()
            .min(tuning.most_copies);
        let is_small = copies > 1.0 && examples.rows() > 1;

        let teacher = Goal {
            last_penalty: tuning.teacher_penalty * luck,
            least_penalty: f64::MAX,
            join: 2.0 * tuning.join,
            limits: automatic,
            focuses: false,
        };
        let direct = search::run(
            &rows,
            &if is_small { teacher } else { goal(1.0) },
            tuning,
            &mut rng,
            control,
        );
        let distilled = is_small.then(|| {
            let rows = distilled(&rows, direct.best(), copies as usize, tuning, &mut rng);
            search::run(&rows, &goal(copies), tuning, &mut rng, control)
        });
        drop(rows);
        Self { atoms, direct, distilled }
    }

    /// The nats that a literal must save to be worth reading.
    fn reading_penalty(examples: &Examples, settings: &Settings) -> f64 {
        // Many classes make a literal dearer than two do, but less than in proportion.
        let totals = examples.totals();
        let (loss, of_a_coin) = (entropy(&totals), LN_2 * totals.iter().sum::<f64>());
        settings.tuning.reading * loss.min((loss * of_a_coin).sqrt())
    }

    /// The scorecard that best trades its loss against its size.
    pub fn best(&self) -> Scorecard {
        Scorecard::rounded(self.models().best(), &self.atoms)
    }

    /// A scorecard of each size that the search passed, from the constant up.
    pub fn all(&self) -> Vec<Scorecard> {
        self.models().all().map(|model| Scorecard::rounded(model, &self.atoms)).collect()
    }

    /// By how much its best model shortens the description of the labels, where `nats` writes down one
    /// term with its points. It is 0 if none does better than the constant.
    pub fn nats_saved(&self, nats: impl Fn(&Conjunction) -> f64) -> f64 {
        let of_terms = |model: &Model| -> f64 {
            model.terms[1..].iter().map(|term| nats(&self.atoms.conjunction(term))).sum()
        };
        let constant = self.direct.all().next().expect("there is a constant").loss;
        constant
            - self.direct.all().map(|model| model.loss + of_terms(model)).fold(constant, f64::min)
    }

    /// The share of what its best model knows that is kept if only the likeliest class is given. It
    /// is near 1 where the labels follow a logical rule, with or without noise.
    pub fn crispness(&self, examples: &Examples) -> f64 {
        let (totals, Model { loss, errors, .. }) = (examples.totals(), self.direct.best());
        let (constant, right) = (entropy(&totals), totals.iter().sum::<f64>() - errors);
        let of_errors =
            entropy(&[right, *errors]) + errors * ((examples.classes() - 1) as f64).ln();
        (constant - of_errors) / (constant - loss)
    }

    fn models(&self) -> &Models {
        self.distilled.as_ref().unwrap_or(&self.direct)
    }
}
