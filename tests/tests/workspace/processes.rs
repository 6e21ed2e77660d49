//! What becomes of child processes, journals and the exit status in unkind surroundings.

#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use nix::sys::signal::{Signal, kill, killpg};
use nix::unistd::Pid;
use tempfile::TempDir;

use crate::support::{BOOLLEARN, installed};

/// Starts three sleepers: in the group, in a group of its own, and an orphan in another session.
const FAMILY: &str = r#"
sleeper='echo $$ >>pids; exec sleep 60'
sh -c "$sleeper" &
timeout 60 sh -c "$sleeper" &
(setsid sh -c "$sleeper" &)
until [ "$(cat pids | wc -l)" = 3 ]; do sleep 0.01; done
"#;

/// A folder with the file `options`, in which `boollearn` runs the file `script`.
struct Folder(TempDir);

impl Folder {
    fn with_script(script: &str) -> Self {
        let folder = TempDir::new().unwrap();
        for (name, text) in [("script", script), ("options", "a\nb\n"), ("pids", "")] {
            fs::write(folder.path().join(name), text).unwrap();
        }
        Self(folder)
    }

    /// A line of shell, in which `$B` is the command.
    fn shell(&self, line: &str) -> Command {
        let mut shell = Command::new("sh");
        shell.args(["-c", line]).env("B", BOOLLEARN).current_dir(&self.0).process_group(0);
        shell
    }

    fn start(&self, line: &str) -> Child {
        self.shell(line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    }

    /// The formula that a line prints as JSON.
    fn formula(&self, line: &str) -> String {
        let output = self.shell(line).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        let result: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        result["formula"].as_str().unwrap().into()
    }

    fn has(&self, name: &str) -> bool {
        self.0.path().join(name).exists()
    }

    /// The state of each process in the file `pids` that is alive.
    fn states(&self) -> String {
        fs::read_to_string(self.0.path().join("pids")).unwrap().lines().filter_map(state).collect()
    }
}

fn state(pid: &str) -> Option<char> {
    let line = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    line.rsplit_once(") ")?.1.chars().next().filter(|&state| state != 'Z')
}

fn pid(child: &Child) -> Pid {
    Pid::from_raw(child.id() as i32)
}

fn eventually(holds: impl Fn() -> bool) -> bool {
    (0..3000).any(|_| {
        sleep(Duration::from_millis(10));
        holds()
    })
}

#[test]
fn a_signal_leaves_no_descendant_and_lets_traps_run() {
    for signal in [Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP, Signal::SIGKILL] {
        let folder =
            Folder::with_script(&format!("{FAMILY} trap ':>cleaned; exit' TERM; :>ready; wait"));
        let mut exact = folder.start("exec env --default-signal $B exact --vars 3 -- sh script");
        assert!(eventually(|| folder.has("ready")));
        killpg(pid(&exact), signal).unwrap();
        let status = exact.wait().unwrap();
        let is_clean = || folder.states().is_empty() && folder.has("cleaned");
        match signal {
            Signal::SIGKILL => assert!(eventually(is_clean)),
            _ => assert!(status.code() == Some(1) && is_clean(), "{signal}"),
        }
    }
}

#[test]
fn a_teacher_that_ends_or_ignores_sigterm_leaves_no_descendant() {
    for last in ["exec $B teach x1", "trap '' TERM; echo $$ >>pids; echo nonsense; exec sleep 60"] {
        let folder = Folder::with_script(&format!("{FAMILY} {last}"));
        folder.start("$B exact --vars 3 -- sh script").wait().unwrap();
        assert!(!fs::read(folder.0.path().join("pids")).unwrap().is_empty());
        assert_eq!(folder.states(), "", "{last}");
    }
}

#[test]
fn ctrl_z_suspends_the_descendants_and_the_time_out() {
    let script =
        format!("{FAMILY} :>ready; until [ -e go ]; do sleep 0.01; done; exec $B teach x1");
    let folder = Folder::with_script(&script);
    let mut exact =
        folder.start("exec env --default-signal $B exact --vars 3 --timeout 3 -- sh script");
    assert!(eventually(|| folder.has("ready")));
    kill(pid(&exact), Signal::SIGTSTP).unwrap();
    assert!(eventually(|| folder.states() == "TTT" && state(&exact.id().to_string()) == Some('T')));
    sleep(Duration::from_secs(3));
    kill(pid(&exact), Signal::SIGCONT).unwrap();
    assert!(eventually(|| !folder.states().contains('T')));
    sleep(Duration::from_millis(100));
    fs::write(folder.0.path().join("go"), "").unwrap();
    assert!(exact.wait().unwrap().success());
}

#[test]
fn statuses_are_kept_as_process_1_and_with_sigchld_ignored() {
    let folder = Folder::with_script(r#"sleep 60 & case "$*" in *a*b*) exit 1; esac"#);
    let probe = "$B probe --json --options options --timeout 20 -- sh script {}";
    // A namespace of one's own takes a privilege that not every machine gives.
    for prefix in ["env --ignore-signal=CHLD", "unshare -pf", "unshare -pf --mount-proc"] {
        if folder.start(&format!("{prefix} true")).wait().unwrap().success() {
            assert_eq!(folder.formula(&format!("{prefix} {probe}")), "a & b", "{prefix}");
        }
    }
}

#[test]
fn a_closed_pipe_leaves_the_exit_status_as_it_is() {
    let folder = Folder::with_script("exec $B teach 'x1 & x2'");
    for (line, status) in [
        ("$B exact --vars 3 --max-queries 1 -- sh script", 1),
        ("$B exact --vars 3 --json -- sh script", 0),
        ("$B probe --options options --max-runs 1 -- true {}", 1),
        ("yes 'mq 1' | $B teach x1", 0),
    ] {
        let closed = std::io::pipe().unwrap().1;
        let output = folder.shell(line).stdout(closed).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{line}");
        assert!(!String::from_utf8_lossy(&output.stderr).contains("error"), "{output:?}");
    }
}

#[test]
fn a_file_system_without_locks_takes_journals_and_reports_side_by_side() {
    if !installed("cc") {
        return;
    }
    let folder = Folder::with_script("exec $B teach 'x1 & x2'");
    let steps = r#"set -e
        echo '#include <errno.h>
              int flock(int file, int how) { errno = ENOSYS; return -1; }' >no-locks.c
        cc -shared -fPIC no-locks.c -o no-locks.so
        export LD_PRELOAD=$PWD/no-locks.so
        printf 'trials = 300\n[[exact]]\nlearners = "adaptive"\nvars = 8\nterms = 2\nterm_size = 2' >s.toml
        $B experiment s.toml --out out >&2
        cp out/trials.csv whole.csv
        for round in 1 2 3 4 5; do
            $B report out >&2 &
            $B report out >&2
            wait $!
            cmp out/trials.csv whole.csv
        done
        $B exact --json --vars 3 --journal journal -- sh script"#;
    assert_eq!(folder.formula(steps), "x1 & x2");
}
