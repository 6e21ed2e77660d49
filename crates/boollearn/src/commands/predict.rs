//! `boollearn predict`.

use crate::failure::{CommandResult, Failure};

#[derive(clap::Args)]
pub(crate) struct Args {}

pub(super) fn run(_: Args) -> CommandResult {
    Err(Failure::run(anyhow::anyhow!("`predict` is not built yet")))
}
