//! Ctrl-C, for the commands that have child processes to end first.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::TERM_SIGNALS;
use signal_hook::flag;

use crate::failure::{CommandResult, Failure};

/// A flag that Ctrl-C or a request to terminate raises, in place of ending this process.
pub(crate) fn flag() -> CommandResult<Arc<AtomicBool>> {
    let raised = Arc::new(AtomicBool::new(false));
    // `nohup` takes the output off the terminal and ignores a hang-up, which a handler would undo.
    #[cfg(unix)]
    if io::stdout().is_terminal() || io::stderr().is_terminal() {
        flag::register(signal_hook::consts::SIGHUP, raised.clone()).map_err(Failure::run)?;
    }
    for &signal in TERM_SIGNALS {
        flag::register(signal, raised.clone()).map_err(Failure::run)?;
    }
    Ok(raised)
}
