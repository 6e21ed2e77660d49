//! Proper learning of any function of k terms from examples.
//!
//! A function of k terms is g(t1..tk): any Boolean function g of k conjunctions. To fit a
//! whole table, and have the learner chosen for you, use the crate `rules`.
//!
//! | You have | Use | It gives |
//! |---|---|---|
//! | Noisy rows of any number of classes | [`scorecard`] | whole points for a few terms |
//! | Rows that priorities or separate causes explain | [`list`] | a decision list |
//! | A table that a formula explains | [`search`] | that formula, with k found for you |
//! | POS and NEG oracles | [`certificate`] | the search, with an (ε, δ) guarantee |
//! | The paper open beside you | [`sakai`] | Algorithm LEARN and the objects of its analysis |
//!
//! ```
//! use boolcore::{Bits, Columns, Formula};
//! use kterm_learner::search::{self, Options, Sample};
//!
//! // 2,000 random rows of 100 columns, labelled by a formula on five of them.
//! let target: Formula = "(x3 & !x17) ^ (x40 & x41 & x99)".parse()?;
//! let mut rng = oracles::stream(1, &["rows"]);
//! let columns = Columns::new((0..100).map(|_| Bits::random(2000, &mut rng)).collect(), 2000);
//! let labels = target.eval_columns(&columns);
//!
//! let found = search::fit(&Sample::new(&columns, &labels), &Options::default());
//! assert_eq!(found.formula.k(), 2);
//! assert_eq!(found.formula.to_formula().difference(&target, 100), None);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod binned;
pub mod certificate;
mod claims;
mod fresh_test;
pub mod list;
pub mod sakai;
pub mod scorecard;
pub mod search;
mod threads;

pub use claims::claims;
