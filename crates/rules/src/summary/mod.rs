//! A fit or a review, for a terminal and as JSON.

mod json;
mod tables;
mod text;

pub(crate) use self::tables::{Figures, confusion_table, frontier_table, support_table};
