//! Learns one output: it tests a diagram, repairs it where it is wrong, and sifts its order.

mod bandit;
mod drawing;
mod hypothesis;
mod lies;
mod matching;
mod ordering;
mod pruning;
mod repair;
mod replay;
mod search;
mod state;
mod testing;

pub(crate) use state::{Learner, Mode, State};
