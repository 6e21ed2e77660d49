//! A fitted rule, with all that is needed to apply it to another table.

mod apply;
mod condition;
mod explain;
mod file;
mod form;
mod formula;
mod input;
mod parts;
mod predict;
mod profile;
mod text;
mod version_1;

pub use condition::{Condition, Test};
pub(crate) use form::are_causes;
pub use form::{Form, Outcome, Scorecard};
pub use formula::Variables;
pub(crate) use formula::distinct;
pub use input::Input;
pub use parts::{Model, Term};
pub use predict::{ByRow, Prediction, Predictions};
pub(crate) use predict::{false_and_true, first_to_hold};
pub use profile::{Drift, Profile};
pub use text::Card;
