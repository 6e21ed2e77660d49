//! Wrappers that each add one thing to an oracle, and keep its interface.
//!
//! They chain, and a wrapper's place decides what it sees. Here the budget counts the calls that
//! reach the closure, the sampled ones among them:
//!
//! ```
//! use oracles::decorators::Decorate;
//! use oracles::teaching::from_fn;
//! use oracles::{Control, EquivalenceOracle, Status, stream};
//!
//! let mut counted = from_fn(|x| x.get(0) && !x.get(2)).budgeted(10_000);
//! let mut teacher = (&mut counted)
//!     .cached()
//!     .cancellable(&Control::default())
//!     .with_sampled_equivalence(4, 0.01, 0.05, stream(1, &["sample"]))?;
//!
//! assert!(teacher.equivalence(&"x1".parse()?)?.is_some());
//! assert_eq!(teacher.equivalence(&"x1 & !x3".parse()?)?, None);
//! assert_eq!(teacher.status_of_yes(), Status::Certified);
//! assert_eq!(counted.counts().membership, 16);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod budgeted;
mod cached;
mod cancellable;
mod sampled;
mod traced;

pub use budgeted::{Budgeted, Counts};
pub use cached::Cached;
pub use cancellable::Cancellable;
pub use sampled::SampledEquivalence;
pub(crate) use sampled::batch_after;
pub use traced::Traced;

use crate::{Control, MembershipOracle, Result, Rng};

/// The wrappers of this module, as methods of every membership oracle. One that is a teacher stays
/// a teacher.
pub trait Decorate<A>: MembershipOracle<A> + Sized {
    /// Asks about each point once, and repeats the first answer.
    fn cached(self) -> Cached<Self, A> {
        Cached::new(self)
    }

    /// Counts the queries, and allows `budget` of them.
    fn budgeted(self, budget: u64) -> Budgeted<Self> {
        Budgeted::new(self, budget)
    }

    /// Refuses every query once `control` says to stop.
    fn cancellable(self, control: &Control) -> Cancellable<Self> {
        Cancellable::new(self, control)
    }

    /// Makes each query a `tracing` event.
    fn traced(self) -> Traced<Self> {
        Traced::new(self)
    }

    /// A teacher that tests a formula on uniform points of `vars` variables.
    fn with_sampled_equivalence(
        self,
        vars: usize,
        epsilon: f64,
        delta: f64,
        rng: Rng,
    ) -> Result<SampledEquivalence<Self>> {
        SampledEquivalence::new(self, vars, epsilon, delta, rng)
    }
}

impl<A, T: MembershipOracle<A>> Decorate<A> for T {}
