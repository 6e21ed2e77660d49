//! A fit or a review, for a terminal and as JSON.

mod grids;
mod json;
mod text;

pub(crate) use grids::{Figures, confusion_table, frontier_table, support_table};
