//! The [search](crate::search), with an (ε, δ) certificate.
//!
//! [`CertifiedSearch`] fits a growing sample until a formula passes a [`FreshTest`]. The
//! certificate holds under any distribution and for any target, whatever the search does.
//!
//! ```
//! use kterm_learner::certificate::CertifiedSearch;
//! use oracles::sampling::{Counted, Examples, OuterKind, Product, Shape};
//! use oracles::{PacLearner, PacProblem, Status, stream};
//!
//! let target = Shape::new(100, [3; 4], OuterKind::Xor)?.plant(&mut stream(1, &["target"]));
//! let uniform = Product::uniform(100);
//! let examples = Examples::new(&target, &uniform, stream(1, &["examples"]))?;
//! let mut oracle = Counted::new(examples, 100_000);
//!
//! let problem = PacProblem::new(100, 4, 0.01, 0.05)?;
//! let outcome = CertifiedSearch::default().learn(&problem, &mut oracle, &mut stream(1, &[]))?;
//! assert_eq!(outcome.status, Status::Certified);
//! assert!(oracle.inner().errors(&outcome.formula)?.worst() < 0.01);
//! # Ok::<(), oracles::Error>(())
//! ```

mod learner;
mod rounds;

pub use learner::CertifiedSearch;
pub use rounds::certify;

pub use crate::fresh_test::FreshTest;
