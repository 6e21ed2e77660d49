//! Typed columns, from a file or from memory.
//!
//! A [`Table`] has [`Column`]s of flags, numbers, dates or categories, any of which may have missing
//! values. It comes from CSV, TSV, xlsx, ARFF, PLA or Parquet, or from values that you hold.
//!
//! ```
//! use tables::{Column, Kind, Table};
//!
//! let file = Table::from_text("price;day;city\n4,50 €;31.01.2024;Oslo\n12,00 €;?;Rome\n")?;
//! assert!(matches!(file.columns()[0].field().kind, Kind::Number(_)));
//! assert_eq!(file.columns()[1].text(0).as_deref(), Some("31.01.2024"));
//!
//! // A `Field` says what a column was, so that other data can be read in the same way.
//! let memory = Table::new(vec![Column::categories("Price", [Some("7,25 €"), None])])?;
//! let aligned = memory.aligned([file.columns()[0].field()])?;
//! assert_eq!(aligned.columns()[0].values().number(0), 7.25);
//! # Ok::<(), tables::Error>(())
//! ```
//!
//! The feature `arrow` reads Arrow's record batches and arrays, and `parquet` reads Parquet files.

mod column;
mod error;
mod field;
pub mod limits;
mod names;
mod notation;
mod note;
mod options;
mod read;
mod table;
mod typing;
pub mod wording;

pub use column::{Categories, Codes, Column, Numbers, Texts, Values};
pub use error::{Cause, Error, Remedy};
pub use field::{Case, Field, Kind};
pub use names::Finder;
pub use notation::{
    DateOrder, Decimal, MissingWords, NumberFormat, TRUTH_WORDS, TimeFormat, plain_number, truth_of,
};
pub use note::Note;
pub use options::{Format, ReadOptions, Word};
#[cfg(feature = "arrow")]
pub use read::{ArrowColumn, Strings};
pub use read::{Output, RawTable, Selection, Unheaded, decoded, with_file};
pub use table::Table;
