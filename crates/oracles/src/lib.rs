//! Oracles, teachers, liars and smooth distributions for learning Boolean formulas.
//!
//! A learner sees only the traits here, never the target. Lies, counts and budgets are
//! [decorators] around a teacher:
//!
//! ```
//! use oracles::teaching::{Counterexamples, Counted, Honest, Lying, Strategy};
//! use oracles::{Answer, MembershipOracle, stream};
//!
//! let target = "x1 & x2 | !x3".parse()?;
//! let honest = Honest::new(&target, 3, Counterexamples::Random, stream(1, &["teacher"]))?;
//! let liar = Strategy::First.liar(&target);
//! let mut teacher = Counted::new(Lying::new(honest, 1, liar, stream(1, &["liar"])), 100);
//!
//! assert_eq!(teacher.membership(&"111".parse()?)?, Answer::False); // the one lie
//! assert_eq!(teacher.membership(&"110".parse()?)?, Answer::True);
//! assert_eq!(teacher.counts().membership, 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`supervise`] runs any exact learner on a teacher, and [`audit`] also names the teacher's lies.
//! [`blackbox::infer`] runs one on a membership oracle alone. A [`Control`] stops or watches long work of any kind.

mod audit;
pub mod blackbox;
mod claim;
pub mod conformance;
mod control;
pub mod decorators;
mod error;
mod examples;
mod inference;
mod learner;
mod outcome;
mod problem;
#[cfg(feature = "process")]
pub mod process;
mod queries;
mod random;
pub mod sampling;
mod supervise;
pub mod teaching;

pub use audit::{Audit, audit};
pub use claim::{Bound, Claim, Statement};
pub use control::{Control, StopReason};
pub use error::{CallerError, Error, Result};
pub use examples::ExampleOracle;
pub use learner::{BoxLearner, ExactLearner, PacLearner};
pub use outcome::{Note, Outcome, Status};
pub use problem::{ExactProblem, PacProblem, require_open_unit, require_smoothness, require_vars};
pub use queries::{Answer, EquivalenceOracle, MembershipOracle, Teacher};
pub use random::{Rng, stream};
pub use supervise::{FailedRun, supervise};
