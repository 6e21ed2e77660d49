//! Learns any Boolean function from membership queries alone, through noise and lies.
//!
//! [`DiagramLearner`] finds the inputs that matter, an order of them and a decision diagram. It
//! returns the function as a readable formula, with a certificate of its accuracy.
//!
//! ```
//! use bdd_learner::DiagramLearner;
//! use oracles::blackbox::{Settings, infer};
//! use oracles::teaching::from_fn;
//! use oracles::{Control, Status};
//!
//! let mut black_box = from_fn(|x| x.get(3) ^ (x.get(7) && !x.get(20)));
//! let learner = DiagramLearner::default();
//! let report = infer(&learner, &Settings::new(40), &mut black_box, &Control::default())?;
//!
//! assert_eq!(report.status, Status::Certified);
//! assert_eq!(report.outputs[0].formula.difference(&"x4 ^ (x8 & !x21)".parse()?, 40), None);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! It is also an [`ExactLearner`](oracles::ExactLearner), which uses a teacher's counterexamples.
//! [`Cdnf`] is the baseline to compare it with.

mod asker;
mod cdnf;
mod claims;
mod diagram;
mod exact;
mod fixed_order;
mod infer;
mod learner;
mod log;
mod tuning;

pub use cdnf::Cdnf;
pub use claims::claims;
pub use diagram::DiagramLearner;
