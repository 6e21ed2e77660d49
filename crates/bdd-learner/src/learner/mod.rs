//! Learns one output: it tests a diagram, repairs it where it is wrong, and sifts its order.

mod doubt;
mod hypothesis;
mod matching;
mod repair;
mod replay;
mod search;
mod state;
mod testing;

pub(crate) use state::{Learner, Mode, State};
