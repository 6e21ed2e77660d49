//! What to fit, and the constants that were tuned.

use serde::{Deserialize, Serialize};

use crate::binned::Limits;

/// What to fit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The largest scorecard.
    pub limits: Limits,
    /// Whether a literal need only be more than luck. Otherwise it must be worth reading too.
    pub fills_limits: bool,
    /// Fixes every random choice.
    pub seed: u64,
    /// The method's constants.
    pub tuning: Tuning,
}

impl Default for Settings {
    fn default() -> Self {
        Self { limits: Limits::NONE, fills_limits: false, seed: 1, tuning: Tuning::default() }
    }
}

/// The constants of the search. Penalties are in nats.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Tuning {
    /// The precision of the Gaussian prior on a weight.
    pub ridge: f64,
    /// The factor on curvatures with many classes, for the Hessian's blocks that are left out.
    pub stiffness: f64,
    /// What a literal must save to be more than luck.
    pub luck: f64,
    /// What it must save besides in a wide table, for each factor of e in the width.
    pub width_luck: f64,
    /// What each literal of a term but the first must save besides.
    pub join: f64,
    /// What a literal must save to be worth reading, as a share of the loss of a constant.
    pub reading: f64,
    /// The factor by which the penalty falls in each round.
    pub decay: f64,
    /// The rounds at the last penalty.
    pub last_rounds: usize,
    /// The least profit of a move, as a share of the penalty.
    pub least_profit: f64,
    /// The penalty over the noise that subsampling may add to an estimated gain.
    pub sampling: f64,
    /// The proposals of a round that are judged exactly, beside one for every two literals.
    pub offers: usize,
    /// The most literals in a term.
    pub term_length: usize,
    /// The weight of a row far from the boundary. One on it weighs 1 more.
    pub focus_floor: f64,
    /// A small table is enlarged to about this many rows.
    pub distilled_rows: usize,
    /// The random trees that label the added rows.
    pub trees: usize,
    /// The share of a long scorecard in those labels.
    pub teacher_share: f64,
    /// That scorecard's penalties, as a share of the usual ones.
    pub teacher_penalty: f64,
    /// The first penalty, as a share of the loss of a constant.
    pub first_penalty: f64,
    /// A node of a tree is a leaf if it has fewer rows.
    pub leaf_rows: usize,
    /// The most features that are searched. Of more, those that say most alone are kept.
    pub most_features: usize,
    /// The most rows that distillation makes of one.
    pub most_copies: f64,
    /// A row's focus falls off with this power of 4p(1 - p), where p is its likeliest class's chance.
    pub focus_power: i32,
    /// The ridge of the intercept.
    pub intercept_ridge: f64,
    /// The most steps with one Hessian, and the most Hessians, in one fit of the weights.
    pub newton_steps: usize,
    /// No step changes a weight by more than this.
    pub longest_step: f64,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            ridge: 0.5,
            stiffness: 1.75,
            luck: 2.0,
            width_luck: 3.0,
            join: 3.0,
            reading: 0.0015,
            decay: 0.6,
            last_rounds: 4,
            least_profit: 0.03,
            sampling: 16.0,
            offers: 12,
            term_length: 3,
            focus_floor: 0.4,
            distilled_rows: 2000,
            trees: 12,
            teacher_share: 0.4,
            teacher_penalty: 0.4,
            first_penalty: 0.1,
            leaf_rows: 6,
            most_features: 512,
            most_copies: 16.0,
            focus_power: 8,
            intercept_ridge: 0.01,
            newton_steps: 4,
            longest_step: 3.0,
        }
    }
}
