//! Exact learning of DNF from equivalence queries and a membership oracle that lies.
//!
//! | Learner | Target | Lies |
//! |---|---|---|
//! | [`adaptive`] | A read-once DNF, with or without exceptions | Any number, not told |
//! | [`general`] | Any DNF | Any number, not told |
//! | [`angluin`] | A read-once DNF, by section 4 of Angluin (1994) | Up to a bound that it is told |
//! | [`warm_up`] | A read-once DNF, by section 3 | None |
//!
//! ```
//! use mmq_learner::adaptive::Adaptive;
//! use oracles::teaching::{Counterexamples, Honest, Lying, Strategy};
//! use oracles::{ExactProblem, Status, stream};
//!
//! let target = "x1 & !x7 | x20 & x31 & x45".parse()?;
//! let honest = Honest::new(&target, 50, Counterexamples::Random, stream(1, &["teacher"]))?;
//! let mut teacher = Lying::new(honest, 5, Strategy::Hide.liar(&target), stream(1, &["liar"]));
//!
//! let (problem, mut rng) = (ExactProblem::new(50)?, stream(1, &["learner"]));
//! let outcome = Adaptive::default().learn_read_once(&problem, &mut teacher, &mut rng)?;
//! assert_eq!(outcome.status, Status::Exact);
//! assert_eq!(outcome.formula.to_formula(), target);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod adaptive;
pub mod angluin;
pub mod general;
mod rounds;
pub mod warm_up;
