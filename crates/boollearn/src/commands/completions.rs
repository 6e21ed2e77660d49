//! `boollearn completions`.

use std::process::ExitCode;

use clap::CommandFactory;

use crate::failure::CommandResult;
use crate::output;

/// Print the script that completes this command in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:
  source <(boollearn completions bash)")]
pub(crate) struct Args {
    /// The shell that will read the script
    shell: clap_complete::Shell,
}

pub(super) fn run(args: Args) -> CommandResult {
    // The generator panics when a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut super::Command::command(), "boollearn", &mut script);
    output::print(|out| out.write_all(&script))?;
    Ok(ExitCode::SUCCESS)
}
