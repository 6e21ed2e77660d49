//! From the columns of a table to the binned features of a learner, and from its conditions back.

mod binned;
mod binner;
mod digits;
mod levels;
mod quantiles;
mod zoom;

pub(crate) use binned::Binned;
pub(crate) use binner::Hints;
pub(crate) use digits::threshold_between;
