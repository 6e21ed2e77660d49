//! Scorecards: sparse logistic models whose terms have whole points, for any number of classes.
//!
//! One local search minimises log-loss + ridge + a penalty for each literal, while that penalty
//! falls. It thus passes a model of every size, which is a regularisation path. A small table is
//! first enlarged by distillation, so that its cuts owe less to luck.
//!
//! ```
//! use boolcore::Bits;
//! use kterm_learner::binned::{Examples, Feature, Weights};
//! use kterm_learner::scorecard::{Path, Settings};
//!
//! // The label is the majority of the first three of ten coins.
//! let mut rng = oracles::stream(1, &["coins"]);
//! let coins = Vec::from_iter((0..10).map(|_| Bits::random(3000, &mut rng)));
//! let label = |row| u8::from(coins[..3].iter().filter(|coin| coin.get(row)).count() >= 2);
//! let labels = (0..3000).map(label).collect();
//! let features = coins.into_iter().map(Feature::flags).collect();
//! let examples = Examples::new(features, labels, 2, Weights::ByClass(vec![1.0; 2]));
//!
//! let card = Path::fit(&examples, &Settings::default(), &oracles::Control::default()).best();
//! assert_eq!(card.terms.len(), 3);
//! ```

mod cells;
mod distil;
mod forest;
mod kernels;
mod logistic;
mod matrix;
mod newton;
mod path;
mod points;
mod propose;
mod rows;
mod screen;
mod search;
mod settings;

pub use path::Path;
pub use points::{MOST_POINTS, Scorecard};
pub use settings::{Settings, Tuning};
