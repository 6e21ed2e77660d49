//! The one table of learners.

use harness::Registry;

/// The learner of a black box, unless another is named.
pub const DEFAULT_BOX_LEARNER: &str = "diagram";

/// The built-in learners, liars, distributions and claims.
pub fn registry() -> Registry {
    Registry::default()
        // Learners from queries.
        .exact::<mmq_learner::adaptive::Adaptive>("adaptive")
        .exact::<mmq_learner::general::General>("general")
        .exact::<bdd_learner::DiagramLearner>("diagram")
        .exact::<bdd_learner::Cdnf>("cdnf")
        .exact::<mmq_learner::angluin::Angluin>("angluin")
        .exact::<mmq_learner::warm_up::WarmUp>("warm-up")
        // Learners from examples.
        .pac::<kterm_learner::certificate::CertifiedSearch>("search")
        .pac::<kterm_learner::sakai::Learn>("sakai")
        .example_bound("2m, as printed", |problem| 2.0 * kterm_learner::sakai::m(problem))
        // `cargo xtask new-learner` adds its line above this one.
        .claims(mmq_learner::angluin::claims)
        .claims(kterm_learner::claims)
        .claims(bdd_learner::claims)
}
