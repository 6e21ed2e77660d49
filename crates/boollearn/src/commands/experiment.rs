//! `boollearn experiment`.

use crate::failure::{CommandResult, Failure};

#[derive(clap::Args)]
pub(crate) struct Args {}

pub(super) fn run(_: Args, _: &harness::Registry) -> CommandResult {
    Err(Failure::run(anyhow::anyhow!("`experiment` is not built yet")))
}
