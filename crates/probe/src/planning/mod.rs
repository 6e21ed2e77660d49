//! Which run to make next.

mod agenda;
mod audit;
mod cells;
mod checks;
mod committee;
mod coverage;
mod doubts;
mod guess;
mod neighbourhood;
mod planner;
mod repeats;
mod reproducers;
mod window;

pub(crate) use agenda::Request;
pub(crate) use coverage::share_of_tuples;
pub(crate) use guess::Guess;
pub(crate) use neighbourhood::passes_lie_apart;
pub(crate) use planner::Planner;
pub(crate) use window::Window;
