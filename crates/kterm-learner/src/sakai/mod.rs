//! Sakai, Takimoto and Maruoka, *Proper learning algorithm for functions of k terms under smooth
//! distributions* (1995), to be read beside the paper.
//!
//! [`Learn`] is Algorithm LEARN of Figure 1. Its stages are [`Samples`], [`Candidates`] and
//! [`Candidates::first_h`], and [`analysis`] has the objects of the proofs.
//!
//! ```
//! use kterm_learner::sakai::Learn;
//! use oracles::sampling::{Examples, OuterKind, Product, Shape};
//! use oracles::{PacLearner, PacProblem, Status, stream};
//!
//! let target = Shape::new(6, [2, 3], OuterKind::Xor)?.plant(&mut stream(1, &["target"]));
//! let uniform = Product::uniform(6);
//! let mut examples = Examples::new(&target, &uniform, stream(1, &["examples"]))?;
//!
//! let problem = PacProblem::new(6, 2, 0.1, 0.1)?;
//! let outcome = Learn::default().learn(&problem, &mut examples, &mut stream(1, &["learner"]))?;
//! assert_eq!(outcome.status, Status::Certified);
//! assert!(examples.errors(&outcome.formula)?.worst() < 0.1);
//! # Ok::<(), oracles::Error>(())
//! ```

pub mod analysis;
mod candidates;
mod constants;
mod hypotheses;
mod learn;
mod samples;
mod work;

pub use candidates::Candidates;
pub use constants::{beta, gamma, lemma_7_log10, m};
pub use hypotheses::Selection;
pub use learn::Learn;
pub use samples::Samples;
pub use work::Work;
