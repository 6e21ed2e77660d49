//! Finds, signals and ends all that some children have started.

use std::time::Duration;

use nix::sys::signal::{Signal, kill, killpg};
use nix::sys::wait::{WaitPidFlag, waitpid};
use nix::unistd::{Pid, getsid};
use rustc_hash::{FxHashMap, FxHashSet};

use super::proc::{self, Process};
use crate::process::clock::{Stopwatch, pause_after};

/// How long processes get to clean up after `SIGTERM`, and to vanish after `SIGKILL`.
pub(super) const GRACE: Duration = Duration::from_secs(1);

/// A process may fork and exit while we look, so the list is read again, but not for ever.
const MAX_LISTINGS: usize = 4;

/// The members of some process groups, the processes with a mark in their environment, and the
/// children of either. Without `/proc` only the groups are known.
#[derive(Default)]
pub(super) struct Descendants {
    pub(super) groups: Vec<Pid>,
    mark: String,
    /// The processes that have been looked at, or are too old to be ours.
    seen: FxHashSet<Pid>,
    members: FxHashMap<Pid, Process>,
    /// Whether those in another session are left alone.
    pub(super) spares_daemons: bool,
}

impl Descendants {
    /// Those with `mark`, among all processes.
    pub(super) fn marked(mark: String) -> Self {
        Self { mark, ..Self::default() }
    }

    /// The same among the processes that start from now on, which are far fewer to look at.
    pub(super) fn marked_from_now(mark: String) -> Self {
        Self { seen: proc::pids().collect(), ..Self::marked(mark) }
    }

    /// Whether any was alive at the last look.
    pub(super) fn has_members(&self) -> bool {
        !self.members.is_empty()
    }

    fn refresh(&mut self) {
        self.members.retain(|&pid, known| {
            let now = Process::read(pid).filter(|now| now.started == known.started);
            now.map(|now| *known = now).is_some()
        });
        for _ in 0..MAX_LISTINGS {
            let unseen = Vec::from_iter(proc::pids().filter(|&pid| self.seen.insert(pid)));
            if unseen.is_empty() {
                break;
            }
            let mut new = Vec::from_iter(unseen.into_iter().filter_map(Process::read));
            new.sort_by_key(|process| process.started);
            for process in new {
                if self.groups.contains(&process.group)
                    || self.members.contains_key(&process.parent)
                    || process.has_in_environment(&self.mark)
                {
                    self.members.insert(process.pid, process);
                }
            }
        }
    }

    fn targets(&self) -> impl Iterator<Item = &Process> {
        let is_spared =
            |member: &Process| self.spares_daemons && getsid(None) != Ok(member.session);
        self.members.values().filter(move |member| !is_spared(member))
    }

    fn any_alive(&mut self) -> bool {
        self.refresh();
        for (zombie, _) in self.members.extract_if(|_, member| member.is_zombie) {
            reap(zombie);
        }
        for group in &self.groups {
            while reap(Pid::from_raw(-group.as_raw())) {}
        }
        match proc::is_usable() {
            true => self.targets().next().is_some(),
            false => self.groups.iter().any(|&group| killpg(group, None).is_ok()),
        }
    }

    /// Sends each of them `signal`, once. One that has just gone is no error.
    pub(super) fn signal(&mut self, signal: Signal) {
        self.refresh();
        for &group in &self.groups {
            killpg(group, signal).ok();
        }
        for outsider in self.targets().filter(|member| !self.groups.contains(&member.group)) {
            kill(outsider.pid, signal).ok();
        }
    }
}

/// Asks them all to end, and kills those that take too long.
pub(super) fn terminate(families: &mut [Descendants]) {
    let any_alive = |families: &mut [Descendants]| families.iter_mut().any(Descendants::any_alive);
    if !any_alive(families) {
        return;
    }
    // A stopped process hears nothing until it goes on.
    for signal in [Signal::SIGTERM, Signal::SIGCONT] {
        families.iter_mut().for_each(|family| family.signal(signal));
    }
    let stopwatch = Stopwatch::start();
    while any_alive(families) && stopwatch.elapsed() < 2 * GRACE {
        if stopwatch.elapsed() >= GRACE {
            families.iter_mut().for_each(|family| family.signal(Signal::SIGKILL));
        }
        pause_after(8 * stopwatch.elapsed());
    }
}

/// Collects a dead child, if it is ours. As process 1 we are the parent of every orphan.
fn reap(whom: Pid) -> bool {
    waitpid(whom, Some(WaitPidFlag::WNOHANG)).is_ok_and(|status| status.pid().is_some())
}
