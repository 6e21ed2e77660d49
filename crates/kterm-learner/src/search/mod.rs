//! A local search for g(t1..tk) that finds k by itself.
//!
//! It goes by minimum description length (MDL): the bits that write down the terms, plus the bits
//! that write down the labels given the terms. So it needs neither k nor a noise rate. A portfolio
//! has one iterated local search for each [`OuterFamily`]. Its members add, refit and drop
//! terms, and share what they find.
//! The search is a heuristic; [`certificate`](crate::certificate) gives it a guarantee.
//!
//! ```
//! use boolcore::{Columns, Formula};
//! use kterm_learner::search::{self, Options, Sample};
//!
//! let target: Formula = "(x1 & x2) ^ (x3 & !x4 & x5)".parse()?;
//! let columns = Columns::all_points(8);
//! let labels = target.eval_columns(&columns);
//!
//! let found = search::fit(&Sample::new(&columns, &labels), &Options::default());
//! assert_eq!((found.errors, found.formula.k()), (0, 2));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`fit_with`] takes a [`Control`](oracles::Control) as well, to stop the search or to watch it.
//! Large fits use the current rayon pool. The result is the same on any number of threads.

mod best;
mod climber;
mod code;
mod compact;

mod family;
mod finish;
mod grow;
mod judged;
mod kernels;
mod local_search;
mod moves;
mod options;
mod outer;
mod pairs;
mod parity;
mod portfolio;
mod rebuild;
mod sample;
mod stage;
mod stages;
mod stopping;
mod tuning;
mod view;

pub use code::label_bits;
pub use family::OuterFamily;
pub use options::{Found, Options, Progress};
pub use sample::Sample;
pub use stages::{fit, fit_with, resume};
pub use tuning::Tuning;
