//! One child with its descendants, and the list of all such children.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::mem;
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use nix::sys::signal::Signal;
use nix::unistd::Pid;

use super::descendants::{Descendants, terminate};
use super::watchdog::Watchdog;
use crate::process::clock;

/// The children of this process.
struct Children {
    /// The variable that marks their descendants. Its name is ours alone, so that a child which
    /// runs children of its own adds a mark and does not replace ours.
    variable: String,
    started: u64,
    /// The group of each child that has not been ended yet.
    groups: Vec<Pid>,
    /// What children that have exited left for the others to use.
    daemons: Vec<Descendants>,
    /// There is none on a system without a shell.
    watchdog: Option<Watchdog>,
}

impl Children {
    fn lock() -> MutexGuard<'static, Self> {
        static ALL: LazyLock<Mutex<Children>> = LazyLock::new(|| {
            let variable = format!("BOOLLEARN_RUN_{:016X}", RandomState::new().hash_one(()));
            let (watchdog, groups, daemons) = (Watchdog::start(&variable).ok(), vec![], vec![]);
            Mutex::new(Children { variable, started: 0, groups, daemons, watchdog })
        });
        ALL.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Brings the watchdog up to date. `starting` children have no group yet.
    fn tell_watchdog(&mut self, starting: usize) {
        if let Some(watchdog) = &mut self.watchdog {
            watchdog.tell(self.groups.len() + starting, &self.groups);
        }
    }
}

/// Stops every [`ProcessGroup`](crate::process::ProcessGroup) and its time-out while `pause` runs.
/// Children are out of the terminal's reach, so a handler of Ctrl-Z must call this.
pub fn while_suspended<T>(pause: impl FnOnce() -> T) -> T {
    let children = Children::lock();
    let mut all = Descendants::marked(children.variable.clone());
    all.groups.clone_from(&children.groups);
    clock::uncounted(|| {
        all.signal(Signal::SIGSTOP);
        let result = pause();
        all.signal(Signal::SIGCONT);
        result
    })
}

pub(in crate::process) struct Tree {
    leader: Child,
    descendants: Descendants,
}

impl Tree {
    pub(in crate::process) fn spawn(mut command: Command) -> io::Result<Self> {
        let mut children = Children::lock();
        children.started += 1;
        // The dot keeps the mark of child 1 from being the start of that of child 10.
        let number = format!("{}.", children.started);
        let mut descendants =
            Descendants::marked_from_now(format!("{}={number}", children.variable));
        children.tell_watchdog(1);
        let leader = command.env(&children.variable, number).process_group(0).spawn();
        descendants.groups.extend(leader.iter().map(|child| Pid::from_raw(child.id() as i32)));
        children.groups.extend(&descendants.groups);
        children.tell_watchdog(0);
        Ok(Self { leader: leader?, descendants })
    }

    pub(in crate::process) fn take_stdin(&mut self) -> Option<ChildStdin> {
        self.leader.stdin.take()
    }

    pub(in crate::process) fn take_stdout(&mut self) -> Option<ChildStdout> {
        self.leader.stdout.take()
    }

    pub(in crate::process) fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        self.leader.try_wait()
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        self.descendants.spares_daemons = matches!(self.leader.try_wait(), Ok(Some(_)));
        terminate(std::slice::from_mut(&mut self.descendants));

        let mut left = mem::take(&mut self.descendants);
        let mut children = Children::lock();
        children.groups.retain(|group| !left.groups.contains(group));
        if left.has_members() {
            // The group's number is free again, and may soon be another's.
            (left.groups, left.spares_daemons) = (Vec::new(), false);
            children.daemons.push(left);
        }
        // The lock keeps a new child from meeting a daemon that is on its way out.
        if children.groups.is_empty() {
            terminate(&mut mem::take(&mut children.daemons));
        }
        children.tell_watchdog(0);
    }
}
