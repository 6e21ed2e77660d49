//! Angluin's section 4: random walks to the boundary, and a vote over disjoint supports.
//!
//! | Section | Here |
//! |---|---|
//! | 4.1 | [`neighbourhood`], [`support`] |
//! | 4.2 | [`popular_value`], [`R`] |
//! | 4.3 | [`StartingPoints`] |
//! | 4.4 | [`Walk`], [`L`] |
//! | 4.5 | [`candidate_term`] |
//! | 4.6 | [`Votes`] |
//! | 4.7 | [`Walk::distance`], [`p`] |
//! | 4.8 | [`M`], [`bounds`], and the outer loop in [`Angluin`] |

pub mod bounds;
mod claims;
mod constants;
mod learner;
mod local;
mod starts;
mod votes;
mod walk;

pub use claims::claims;
pub use constants::{L, M, R, p};
pub use learner::Angluin;
pub use local::{popular_value, support};
pub use starts::{Start, StartingPoints};
pub use votes::{Candidate, Votes};
pub use walk::{Step, Walk, candidate_term};

pub use crate::warm_up::neighbourhood;
