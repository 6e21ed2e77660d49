//! A model as a program for other tools. Names and values from a table stay text in each.

mod listing;
mod pla;
mod python;
mod sql;
mod totals;

pub use listing::Listing;
pub use sql::{Dialect, SqlOptions};
