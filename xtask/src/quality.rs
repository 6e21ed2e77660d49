//! `cargo xtask quality`. It is a package of its own, so that an experiment does not compile it.

use std::process::{Command, ExitCode};

use anyhow::Result;

/// Runs that package with this task's arguments.
pub(crate) fn run() -> Result<ExitCode> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--quiet", "--release", "--package", "quality", "--"]);
    let status = cargo.args(std::env::args_os().skip(2)).status()?;
    Ok(status.code().map_or(ExitCode::FAILURE, |code| ExitCode::from(code as u8)))
}
