//! From a file to cells under names.

mod arff;
#[cfg(feature = "arrow")]
mod arrow;
mod blocks;
mod csv;
mod formats;
mod grid;
mod header;
#[cfg(feature = "parquet")]
mod parquet;
mod pla;
mod raw;
mod request;
mod totals;
mod xlsx;

#[cfg(feature = "arrow")]
pub use arrow::{ArrowColumn, Strings};
pub use formats::{decoded, with_file};
pub use raw::RawTable;
pub use request::{Output, Selection, Unheaded};
