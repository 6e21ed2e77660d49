//! A shell that ends our children if we are killed before we can.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use nix::unistd::Pid;

use super::descendants::GRACE;
use super::proc;

/// Each line of its input has the number of our children and their groups. The input ends when we
/// do, for whatever reason. `$1` is the mark in their environments, and `$2` the seconds of grace.
const SCRIPT: &str = r#"
while read -r line; do last=$line; done
set -- "$1" "$2" ${last:-0}
[ "$3" != 0 ] || exit
mark=$1 grace=$2; shift 3
for signal in TERM CONT KILL; do
    [ $signal != KILL ] || sleep "$grace"
    marked=$([ -z "$mark" ] || grep -ls "$mark" /proc/[0-9]*/environ | cut -d/ -f3)
    kill -s $signal -- "$@" $marked
done
"#;

pub(super) struct Watchdog(Child);

impl Watchdog {
    pub(super) fn start(mark: &str) -> io::Result<Self> {
        let mark = if proc::is_usable() { mark } else { "" };
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", SCRIPT, "watchdog", mark, &GRACE.as_secs().to_string()]);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        // In a group of its own, it outlives a signal to ours.
        shell.current_dir("/").process_group(0).spawn().map(Self)
    }

    /// Says that there are `children`, of which those that have started lead `groups`.
    pub(super) fn tell(&mut self, children: usize, groups: &[Pid]) {
        let line = groups.iter().fold(children.to_string(), |line, id| line + &format!(" -{id}"));
        if let Some(input) = &mut self.0.stdin {
            // If it has been killed, we still end our children on every other way out.
            input.write_all((line + "\n").as_bytes()).ok();
        }
    }
}
