//! Reads CSV, TSV, xlsx, ARFF and PLA as named Boolean columns, and saves fitted rules.
//!
//! A [`Dataset`] is a [`Table`] with a label. A [`Condition`] turns a column into a Boolean
//! variable, and a [`Model`] is a rule over conditions, which can be saved, applied and exported.
//!
//! ```
//! use boolcore::{KTerm, Literal, Outer};
//! use tables::{Condition, Dataset, Model, ReadOptions, Test};
//!
//! let data = Dataset::from_text("age;smoker;risk\n61;yes;high\n35;yes;low\n70;no;low\n")?;
//! let conditions = [
//!     Condition::new("age", Test::AtMost(50.0)),
//!     Condition::new("smoker", Test::Is("yes".into())),
//! ];
//! let term = vec![Literal::new(0, false), Literal::new(1, true)].into();
//! let model = Model::new(&data, &conditions, &KTerm::new(vec![term], Outer::AnyOf)?)?;
//! assert_eq!(model.predict(&data.inputs)?, data.labels);
//!
//! let patients = model.read_from("Smoker,Age\nYes,58\n".as_bytes(), &ReadOptions::default())?;
//! assert_eq!(model.label().class(model.predict(&patients)?.get(0)), "high");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod condition;
mod dataset;
pub mod encode;
mod error;
mod export;
mod label;
pub mod limits;
mod model;
mod read;
mod table;

pub use condition::{Condition, Test};
pub use dataset::Dataset;
pub use error::Error;
pub use label::{Label, LabelOptions};
pub use model::Model;
pub use read::{Decimal, Format, ReadOptions};
pub use table::{Categories, Codes, Column, Numbers, Table, Values};
