//! `cargo xtask bench`. The cases are in `tests/benches/breadth`.

use std::process::Command;

use anyhow::{Result, ensure};

/// Times every feature at three sizes, through the crates, the command and Python (Linux only)
#[derive(clap::Args)]
#[command(after_help = "Example:
  cargo xtask bench 'command: fit'")]
pub(crate) struct Args {
    /// Run only the cases whose name has this text
    word: Option<String>,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["bench", "--quiet", "--package", "workspace-tests", "--bench", "breadth", "--"]);
    ensure!(cargo.args(&args.word).status()?.success(), "the benchmark failed");
    Ok(())
}
