//! Signals, for the commands that have a best result to give, or child processes to end first.

use oracles::Control;
use signal_hook::consts::TERM_SIGNALS;
use signal_hook::flag;

use crate::failure::{CommandResult, Failure};

/// A control that Ctrl-C, a hang-up or a request to terminate cancels, in place of ending this
/// process. From now on Ctrl-Z suspends its children too.
pub(crate) fn control() -> CommandResult<Control> {
    let control = Control::default();
    for &signal in TERM_SIGNALS {
        flag::register(signal, control.cancel_flag().clone()).map_err(Failure::run)?;
    }
    #[cfg(unix)]
    unix::handle_job_control(&control).map_err(Failure::run)?;
    Ok(control)
}

#[cfg(unix)]
mod unix {
    use std::sync::Arc;
    use std::{fs, io, thread};

    use oracles::Control;
    use oracles::process::while_suspended;
    use signal_hook::consts::{SIGCHLD, SIGHUP, SIGTSTP};
    use signal_hook::iterator::Signals;
    use signal_hook::{flag, low_level};

    pub(super) fn handle_job_control(control: &Control) -> io::Result<()> {
        // If our parent left this signal ignored, the system would discard each child's status.
        flag::register(SIGCHLD, Arc::default())?;
        // A handler would undo `nohup`. Where we cannot tell, a hang-up ends us as `kill -9` does.
        if is_ignored(SIGHUP) == Some(false) {
            flag::register(SIGHUP, control.cancel_flag().clone())?;
        }
        if is_ignored(SIGTSTP) != Some(true) {
            let mut requests = Signals::new([SIGTSTP])?;
            thread::Builder::new().spawn(move || {
                for signal in &mut requests {
                    while_suspended(|| low_level::emulate_default_handler(signal)).ok();
                }
            })?;
        }
        Ok(())
    }

    /// Linux alone tells this without `unsafe` code.
    fn is_ignored(signal: i32) -> Option<bool> {
        let status = fs::read_to_string("/proc/self/status").ok()?;
        let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
        Some(u128::from_str_radix(mask.trim(), 16).ok()? >> (signal - 1) & 1 == 1)
    }
}
