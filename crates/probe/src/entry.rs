//! The two ways to start a probe from Rust.

use boolcore::Point;
use oracles::{Control, Error, MembershipOracle, Result};

use crate::outcome::Outcome;
use crate::queue::Batches;
use crate::report::Report;
use crate::session::{self, Subject};
use crate::settings::Settings;
use crate::space::{Configuration, Space};

/// Learns under which configurations of `space` the closure `program` fails.
///
/// The closure gives an [`Outcome`], or just `true` for a failure. An error of its own ends the
/// probe, and comes back as [`Error::Caller`]. When `control` or the budget stops the probe, the
/// report has what was found so far. `control` is told of each [`Event`](crate::Event).
///
/// The runs depend only on the settings and on the outcomes so far.
pub fn probe<O, E>(
    space: &Space,
    mut program: impl FnMut(&Configuration) -> Result<O, E>,
    settings: &Settings,
    control: &Control,
) -> Result<Report>
where
    O: Into<Outcome>,
    E: Into<Box<dyn std::error::Error + Send + Sync>>,
{
    let mut run = |point: &Point| {
        control.check()?;
        let configuration = space.at(point).expect("a probe asks only about configurations");
        program(&configuration).map(O::into).map_err(Error::caller)
    };
    probe_oracle(space, &mut Closure(&mut run), settings, control)
}

/// As [`probe`], for an oracle, which can make the runs of a batch at the same time.
/// [`Space::at`] reads its points.
pub fn probe_oracle(
    space: &Space,
    oracle: &mut dyn MembershipOracle<Outcome>,
    settings: &Settings,
    control: &Control,
) -> Result<Report> {
    let command = &|configuration: &Configuration| configuration.to_string();
    let subject = Subject { earlier: Vec::new(), on_change: &|| Ok(()), command };
    session::run(space, &mut Batches::new(oracle), subject, settings, control)
}

struct Closure<'a>(&'a mut dyn FnMut(&Point) -> Result<Outcome>);

impl MembershipOracle<Outcome> for Closure<'_> {
    fn membership(&mut self, point: &Point) -> Result<Outcome> {
        self.0(point)
    }
}
