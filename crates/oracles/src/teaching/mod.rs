//! Teachers for exact learning: an honest one, decorators that lie and count, and planted targets.

mod circuit_box;
mod closures;
mod counted;
mod families;
mod honest;
mod liars;
mod lying;
mod noisy;
mod planted;
mod worst_case;

pub use crate::decorators::Counts;
pub use circuit_box::CircuitBox;
pub use closures::{Paired, from_fn, try_from_batch_fn, try_from_fn, try_from_outputs_fn};
pub use counted::Counted;
pub use families::TargetFamily;
pub use honest::{Counterexamples, Honest};
pub use liars::Strategy;
pub use lying::{Liar, Lying, Query};
pub use noisy::{Noisy, require_noise};
pub use planted::Shape;
pub use worst_case::{LieSearch, WorstCase, lying_at};
