//! From a table to a short rule that is validated, explained and exported.
//!
//! ```
//! # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/examples"))?;
//! let data = rules::Dataset::read("pumps.csv", &Default::default(), &Default::default())?;
//! let fit = rules::fit(&data, &rules::Settings::default())?;
//! println!("{fit}");
//!
//! // A model finds its columns by name, in a file or in memory.
//! let pumps = tables::Table::from_text("hours,seal,vibration,inspected\n7000,rubber,3.1,yes\n")?;
//! let predictions = fit.model.predict(&pumps)?;
//! let first = predictions.iter().next().expect("there is a row");
//! assert_eq!(fit.model.label().classes[first.class], "yes");
//! assert_eq!(fit.model.explain(&pumps)?.distinct[0], "hours > 6000 and seal = rubber");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A table flows one way. A [`Dataset`] gives its columns their [`Roles`]. [`fit`] bins them, learns
//! each [`Form`], chooses one by minimum description length, and cross-validates its search.
//! The [`Model`] then predicts, and is saved or exported.

mod bins;
mod data;
mod error;
mod export;
mod fit;
mod judge;
mod label;
pub mod layout;
mod learn;
mod model;
mod note;
mod report;
mod review;
mod sampling;
mod settings;
mod summary;

pub use data::{Dataset, Roles};
pub use error::Error;
pub use export::{Dialect, Listing, SqlOptions};
pub use fit::{Fit, Judgement, Size, Unseen, Validating, fit, fit_with};
pub use judge::{CurvePoint, Metrics, Tally};
pub use label::Label;
pub use model::{
    ByRow, Card, Condition, Drift, Form, Input, Model, Outcome, Prediction, Predictions, Profile,
    Scorecard, Term, Test, Variables,
};
pub use note::Note;
pub use report::Report;
pub use review::Review;
pub use settings::{FormChoice, Goal, Learner, Settings, Tuning};
