//! What Linux's `/proc` says of other processes.

use std::fs;
use std::sync::LazyLock;
use std::thread;
use std::time::Duration;

use nix::unistd::Pid;

/// A process has no environment while it starts another program, so that is read a few times.
const ENVIRONMENT_TRIES: usize = 8;
const BETWEEN_TRIES: Duration = Duration::from_micros(500);

/// Whether `/proc` is there, with our numbers. A new namespace may still have that of its host.
pub(super) fn is_usable() -> bool {
    static USABLE: LazyLock<bool> = LazyLock::new(|| {
        fs::read_link("/proc/self").is_ok_and(|us| us == *Pid::this().to_string())
    });
    *USABLE
}

/// Every process.
pub(super) fn pids() -> impl Iterator<Item = Pid> {
    let entries = is_usable().then(|| fs::read_dir("/proc").ok()).flatten().into_iter().flatten();
    entries.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok()).map(Pid::from_raw)
}

/// The fields of `/proc/PID/stat` that tell whose a process is.
pub(super) struct Process {
    pub(super) pid: Pid,
    pub(super) is_zombie: bool,
    pub(super) parent: Pid,
    pub(super) group: Pid,
    pub(super) session: Pid,
    /// Tells it from a later process with the same number.
    pub(super) started: u64,
}

impl Process {
    /// Nothing if it has gone.
    pub(super) fn read(pid: Pid) -> Option<Self> {
        let line = fs::read(format!("/proc/{pid}/stat")).ok()?;
        // The name comes first, in brackets, and may hold any bytes.
        let after_name = line.rsplit(|&byte| byte == b')').next()?;
        let fields = Vec::from_iter(str::from_utf8(after_name).ok()?.split_whitespace());
        let pid_at = |index: usize| fields.get(index)?.parse().ok().map(Pid::from_raw);
        Some(Self {
            pid,
            is_zombie: matches!(*fields.first()?, "Z" | "X"),
            parent: pid_at(1)?,
            group: pid_at(2)?,
            session: pid_at(3)?,
            started: fields.get(19)?.parse().ok()?,
        })
    }

    /// Whether an entry of its environment starts with `prefix`.
    pub(super) fn has_in_environment(&self, prefix: &str) -> bool {
        // The kernel's own threads, which have no group, never get one.
        let may_have_one = !self.is_zombie && self.group.as_raw() != 0;
        for _ in 0..if may_have_one { ENVIRONMENT_TRIES } else { 1 } {
            let Ok(entries) = fs::read(format!("/proc/{}/environ", self.pid)) else { break };
            if !entries.is_empty() {
                let mut entries = entries.split(|&byte| byte == 0);
                return entries.any(|entry| entry.starts_with(prefix.as_bytes()));
            }
            thread::sleep(if may_have_one { BETWEEN_TRIES } else { Duration::ZERO });
        }
        false
    }
}
