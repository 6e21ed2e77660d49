//! Bayesian inference: from the runs so far to a committee of theories, and the best guess.

mod beliefs;
mod chain;
mod evidence;
mod fit;
mod gibbs;
mod likelihood;
mod prior;
mod run_set;
mod sweep;
mod theory;
mod vocabulary;

pub(crate) use beliefs::{Beliefs, Member, relaxed};
pub(crate) use evidence::{Evidence, Purpose, Run};
pub(crate) use fit::Fit;
pub(crate) use likelihood::{Penalty, Rates};
pub(crate) use prior::Model;
pub(crate) use run_set::RunSet;
pub(crate) use theory::{Shown, Theory};
