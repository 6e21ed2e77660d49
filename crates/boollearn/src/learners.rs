//! The one table of learners.

use harness::Registry;

use crate::claims;

/// The built-in learners, liars, distributions and claims.
pub fn registry() -> Registry {
    Registry::default()
        // Learners from queries.
        .exact::<mmq_learner::adaptive::Adaptive>("adaptive")
        .exact::<mmq_learner::general::General>("general")
        .exact::<mmq_learner::angluin::Angluin>("angluin")
        .exact::<mmq_learner::warm_up::WarmUp>("warm-up")
        // Learners from examples.
        // `cargo xtask new-learner` adds its line above this one.
        .claims(claims::angluin::all)
        .claims(claims::sakai::all)
}
