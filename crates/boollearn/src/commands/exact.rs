//! `boollearn exact`.

use crate::failure::{CommandResult, Failure};

#[derive(clap::Args)]
pub(crate) struct Args {}

pub(super) fn run(_: Args) -> CommandResult {
    Err(Failure::run(anyhow::anyhow!("`exact` is not built yet")))
}
