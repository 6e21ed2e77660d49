//! Learns a black box, which tells its outputs at a point and cannot judge a formula.
//!
//! [`infer`] takes any exact learner. One with a [method of its own](ExactLearner::box_learner)
//! for a box uses that; for any other, equivalence queries are answered by sampling.

mod certificate;
mod draws;
mod examples;
mod report;
#[cfg(feature = "process")]
mod retest;
mod sampled;
mod supervised;
mod voted;

pub use self::certificate::{Certifier, Sample};
pub use self::draws::draw;
pub use self::examples::{ExamplesError, parse_examples};
pub use self::report::{Note, Report};
#[cfg(feature = "process")]
pub(crate) use self::retest::passes_again;
use self::sampled::Sampled;
use self::supervised::Supervised;
pub use self::voted::vote_lead;
pub use crate::inference::{Inference, Obstacle, Output, Settings, Test};
use crate::{Answer, Control, ExactLearner, MembershipOracle, Result};

/// Refuses what [`infer`] would refuse, without asking anything.
pub fn check(learner: &dyn ExactLearner, settings: &Settings) -> Result<()> {
    settings.check()?;
    learner.box_learner().unwrap_or(&Sampled(learner)).check(settings)
}

/// Learns each output of `oracle`, whose reply is an [`Answer`] or a vector of them. Put no cache
/// around it: noise is found by asking about a point again.
///
/// The only error is for settings that [`check`] refuses. If the box fails, the report has its
/// [`error`](Report::error) and the best formulas so far. `control` is told the
/// [`Counts`](crate::decorators::Counts) before each call of the box.
pub fn infer<A: Into<Vec<Answer>>>(
    learner: &dyn ExactLearner,
    settings: &Settings,
    oracle: &mut dyn MembershipOracle<A>,
    control: &Control,
) -> Result<Report> {
    check(learner, settings)?;
    let mut supervised = Supervised::new(oracle, settings.max_queries, control);
    let sampled = Sampled(learner);
    let result =
        learner.box_learner().unwrap_or(&sampled).infer(settings, &mut supervised, control);
    Ok(Report::new(settings, result, supervised.into_transcript()))
}
