//! The processes of a sandbox: listing, reaping and killing them.

use crate::{Level, Termination};
use rustix::process::{Pid, Signal, getpid, kill_process_group};
use std::{fs, io, mem::MaybeUninit, time::Duration};

pub struct Tree {
    level: Level,
    /// Below the namespace level, the process group is what marks a process as ours.
    group: Option<Pid>,
    resident: Option<Pid>,
    /// The copies of a fork server that wait for later cases.
    spares: Vec<Pid>,
    /// The resident's CPU time when it last paused.
    pub resident_cpu: Duration,
}

/// A process that has ended, with the descendants that it waited for.
pub struct Reaped {
    pub pid: Pid,
    pub termination: Termination,
    pub cpu: Duration,
    pub memory: u64,
}

impl Tree {
    pub fn new(level: Level) -> Tree {
        Tree {
            level,
            group: None,
            resident: None,
            spares: Vec::new(),
            resident_cpu: Duration::ZERO,
        }
    }

    pub fn lead_with(&mut self, pid: Pid) {
        self.group = Some(pid);
    }

    pub fn make_resident(&mut self, pid: Pid) {
        self.resident = Some(pid);
        self.resident_cpu = Duration::ZERO;
    }

    pub fn resident(&self) -> Option<Pid> {
        self.resident
    }

    /// No untrusted code runs as a case is about to begin, so whatever else lives is the runtime's.
    pub fn set_spares_beside(&mut self, case: Pid) {
        if !self.spares.contains(&case) {
            self.spares = self.members();
        }
        self.spares
            .retain(|pid| *pid != case && Some(*pid) != self.resident);
    }

    /// The resident and its spares.
    pub fn runtime(&self) -> Vec<Pid> {
        self.spares.iter().copied().chain(self.resident).collect()
    }

    pub fn member(&self, pid: i32) -> Option<Pid> {
        let pid = Pid::from_raw(pid.max(0))?;
        let is_member = match self.level {
            Level::Namespaces => pid != getpid(),
            _ => self.group.is_some() && group_of(pid) == self.group,
        };
        is_member.then_some(pid)
    }

    /// The list is empty on a system without `/proc`.
    pub fn members(&self) -> Vec<Pid> {
        let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
        entries
            .filter_map(|entry| self.member(entry.file_name().to_str()?.parse().ok()?))
            .collect()
    }

    /// A child that has ended, if there is one.
    pub fn reap(&mut self) -> Option<Reaped> {
        let reaped = wait(-1, libc::WNOHANG)?;
        self.resident.take_if(|resident| *resident == reaped.pid);
        self.spares.retain(|spare| *spare != reaped.pid);
        Some(reaped)
    }

    /// One signal reaches them all at once, so that no fork can outrun it.
    pub fn kill_all(&mut self) -> Vec<Reaped> {
        self.resident = None;
        self.spares.clear();
        let Some(group) = self.group.take() else {
            return Vec::new();
        };
        let ours = if self.level == Level::Namespaces {
            // Signalling everyone walks the whole machine's process list; skip it when alone.
            if has_children() {
                // SAFETY: no memory is involved, and from the init of a pid namespace -1 means
                // only that namespace.
                unsafe { libc::kill(-1, libc::SIGKILL) };
            }
            -1
        } else {
            let _ = kill_process_group(group, Signal::KILL);
            -group.as_raw_pid()
        };
        std::iter::from_fn(|| wait(ours, 0)).collect()
    }
}

/// An init that fails in any way takes its processes with it.
impl Drop for Tree {
    fn drop(&mut self) {
        self.kill_all();
    }
}

/// Not rustix's `getpgid`, which takes it that no group is 0, as that of kernel threads is.
fn group_of(pid: Pid) -> Option<Pid> {
    // SAFETY: no memory is involved.
    Pid::from_raw(unsafe { libc::getpgid(pid.as_raw_pid()) }.max(0))
}

fn has_children() -> bool {
    use rustix::process::{WaitId, WaitIdOptions as Options, waitid};
    waitid(
        WaitId::All,
        Options::EXITED | Options::NOHANG | Options::NOWAIT,
    )
    .is_ok()
}

fn wait(selector: i32, options: i32) -> Option<Reaped> {
    let mut status = 0;
    let mut usage = MaybeUninit::<libc::rusage>::zeroed();
    let pid = loop {
        // SAFETY: both pointers are to live values of the right types.
        let pid = unsafe { libc::wait4(selector, &mut status, options, usage.as_mut_ptr()) };
        if pid >= 0 || io::Error::last_os_error().kind() != io::ErrorKind::Interrupted {
            break Pid::from_raw(pid.max(0))?;
        }
    };
    // SAFETY: it holds only integers, and began as zeros.
    let usage = unsafe { usage.assume_init() };
    let time = |t: libc::timeval| Duration::new(t.tv_sec as u64, t.tv_usec as u32 * 1000);
    let memory_unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    Some(Reaped {
        pid,
        termination: if libc::WIFSIGNALED(status) {
            Termination::Signaled(libc::WTERMSIG(status))
        } else {
            Termination::Exited(libc::WEXITSTATUS(status))
        },
        cpu: time(usage.ru_utime) + time(usage.ru_stime),
        memory: usage.ru_maxrss as u64 * memory_unit,
    })
}
