//! Decision lists: the first rule whose term holds gives the class.
//!
//! Sequential covering makes a first list, growing each term by FOIL's gain. A local search then
//! shortens the description of the list and of its errors. A list whose rules all give one class is
//! a DNF, whose terms read as causes.
//!
//! ```
//! use boolcore::Bits;
//! use kterm_learner::binned::{Examples, Feature, Weights};
//! use kterm_learner::list::{self, Settings};
//!
//! // The class is the place of the first of three coins that shows heads.
//! let mut rng = oracles::stream(1, &["coins"]);
//! let coins = Vec::from_iter((0..3).map(|_| Bits::random(500, &mut rng)));
//! let labels = (0..500).map(|row| coins.iter().take_while(|coin| !coin.get(row)).count() as u8).collect();
//! let features = coins.into_iter().map(Feature::flags).collect();
//! let examples = Examples::new(features, labels, 4, Weights::ByClass(vec![1.0; 4]));
//!
//! let found = list::fit(&examples, &Settings::default(), &oracles::Control::default());
//! assert_eq!((found.rules.len(), found.rules[0].class, found.rules[1].class), (3, 0, 1));
//! ```

mod cover;
mod draft;
mod fit;
mod grow;
mod polish;
mod sample;
mod settings;

pub use draft::{DecisionList, Rule, class_nats, label_nats};
pub use fit::{fit, shortenings, sketch};
pub use settings::{Settings, Tuning};
