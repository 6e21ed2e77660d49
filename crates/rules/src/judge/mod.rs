//! How well a model does: on its own rows, on folds that it did not see, or on another table.

mod advice;
mod folds;
mod metrics;
mod tally;
mod threshold;

pub(crate) use advice::advice;
pub(crate) use folds::{Fold, folds};
pub use metrics::Metrics;
pub use tally::{CurvePoint, Tally};
pub(crate) use threshold::threshold;
