//! Weighted examples of any number of classes, whose features are small sets of bins.
//!
//! A table's column becomes a [`Feature`] by cutting its numbers into ranges or numbering its
//! categories. A [`Condition`] allows some bins of one feature, and a [`Conjunction`] is a term.
//! [`scorecard`](crate::scorecard) and [`list`](crate::list) learn from such [`Examples`].

mod bin_set;
mod conjunction;
mod examples;
mod feature;

pub use bin_set::BinSet;
pub use conjunction::{Condition, Conjunction};
pub(crate) use examples::TOLERANCE;
pub use examples::{Examples, Limits, Weights, commonest, entropy};
pub use feature::{Bins, Comparison, Direction, Feature, MISSING, Scale};
