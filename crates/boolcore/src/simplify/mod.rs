//! The same function in a shorter or plainer form.
//!
//! | You have | Use | It gives |
//! |---|---|---|
//! | A function of k terms | [`plainest`] | the form that reads best |
//! | Its g alone | [`named_outer`] | g as "any of", a parity or a count, where it is one |
//! | A formula | [`negation_normal_form`], [`to_dnf`] | that normal form |
//! | A DNF | [`irredundant`] | prime terms, none of which can be dropped |
//! | A decision diagram | [`decompose`] | a tree of blocks, with definitions for what does not split |
//! | A truth table | [`table_formula`] | a short formula |
//! | One with "don't care" entries | [`cover`], [`exact_forms`], [`complete`] | a DNF; a DNF and a negated one; values for those entries |
//! | Labelled rows | [`cover_rows`], [`symmetric_form`] | a DNF, or a count, that fits them exactly |
//!
//! A truth table of k variables has 2^k bits, and bit `i` of an index is the value of variable `i`.
//! Finding the very shortest form is intractable, so all of these are heuristics; each is exact in
//! what its result computes.
//!
//! ```
//! use boolcore::{Formula, simplify};
//!
//! let formula: Formula = "!(x1 | !x2 & !x3)".parse()?;
//! assert_eq!(simplify::negation_normal_form(&formula).to_string(), "!x1 & (x2 | x3)");
//! assert_eq!(simplify::to_dnf(&formula, 10, 100).map(|dnf| dnf.terms.len()), Some(2));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cover;
mod decompose;
mod factor;
mod irredundant;
mod normal_form;
mod outer;
mod plain;
mod rows;
mod symmetry;

pub use cover::{complete, cover, exact_forms};
pub use decompose::decompose;
pub use factor::table_formula;
pub use irredundant::irredundant;
pub use normal_form::{negation_normal_form, to_dnf};
pub use outer::{named_outer, reading_effort};
pub use plain::plainest;
pub use rows::cover_rows;
pub use symmetry::symmetric_form;
