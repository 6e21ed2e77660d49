//! A model as one SQL query.

mod cells;
mod dialect;
mod numbers;
mod query;
mod rule;
mod times;

pub use dialect::Dialect;
pub use query::SqlOptions;
