//! The small process that sits between the judge and the programs of one sandbox.

mod hidden_children;
mod kernel_memory;
#[cfg(target_os = "linux")]
mod linux;
mod meter;
mod scratch;
mod spawn;
mod starvation;
mod tree;
mod watch;

use super::{
    Level,
    channel::{self, InitReply, MAX_DESCRIPTORS, Request, Setup},
};
use anyhow::{Context, Result, bail};
use scratch::Scratch;
use std::{
    fs::{self, File},
    os::{
        fd::{AsFd, IntoRawFd, OwnedFd},
        unix::net::UnixStream,
    },
    process::ExitCode,
};
use tree::Tree;
use watch::WatchedProcess;

/// The only argument with which the binary becomes an init.
pub const INIT_ARGUMENT: &str = "--sandbox-init";

/// What a level does to each process between fork and exec.
trait Confine {
    fn confine_this_process(&self) -> Result<()>;

    /// Whether a child may be confined while it still shares the init's memory.
    fn only_makes_system_calls(&self) -> bool {
        false
    }
}

struct Init {
    socket: UnixStream,
    /// Readable when a child has ended.
    wakeups: UnixStream,
    /// A child that cannot exec writes its errno here. No program inherits either end.
    failures: (UnixStream, UnixStream),
    confinement: Option<Box<dyn Confine>>,
    scratch: Scratch,
    tree: Tree,
    /// The machine's count of kills for lack of memory when this sandbox opened.
    earlier_kills: u64,
}

pub fn run_init() -> ExitCode {
    let socket = reserve_low_descriptors().and_then(|()| {
        let socket = std::io::stdin().as_fd().try_clone_to_owned()?;
        Ok(UnixStream::from(socket))
    });
    let Ok(socket) = socket else {
        return ExitCode::FAILURE;
    };
    match Init::new(&socket).and_then(Init::serve) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = channel::send(&socket, &InitReply::Failed(format!("{error:#}")), &[]);
            ExitCode::FAILURE
        }
    }
}

/// Closes whatever the judge's own parent left open, and fills the numbers that children are
/// given, so that no descriptor of ours is ever in their way.
fn reserve_low_descriptors() -> Result<()> {
    let open = fs::read_dir("/dev/fd")?.flatten();
    let open = open.filter_map(|entry| entry.file_name().to_str()?.parse::<i32>().ok());
    for fd in open.filter(|fd| *fd > 2).collect::<Vec<_>>() {
        // SAFETY: this runs first in the process, so nothing owns a descriptor above 2.
        unsafe { libc::close(fd) };
    }
    for _ in 3..MAX_DESCRIPTORS {
        let _ = File::open("/dev/null")?.into_raw_fd();
    }
    Ok(())
}

impl Init {
    fn new(socket: &UnixStream) -> Result<Init> {
        let (setup, _) = channel::receive::<Setup>(socket)?;
        std::env::set_current_dir("/")?;
        // Without a controlling terminal, no program can read or type on the user's.
        spawn::leave_terminal();
        rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o022));
        // If the machine runs out of memory, the sandbox goes before anything else.
        let _ = fs::write("/proc/self/oom_score_adj", "1000");
        let (confinement, scratch) = match setup.level {
            Level::None => (None, Scratch::on_disk(&setup)),
            #[cfg(target_os = "linux")]
            Level::Landlock => linux::landlock(&setup).map(|(c, s)| (Some(c), s))?,
            #[cfg(target_os = "linux")]
            Level::Namespaces => linux::namespaces(&setup).map(|(c, s)| (Some(c), s))?,
            #[cfg(not(target_os = "linux"))]
            _ => bail!("this level needs Linux"),
        };
        #[cfg(target_os = "linux")]
        rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
        let (wakeups, waker) = UnixStream::pair()?;
        wakeups.set_nonblocking(true)?;
        let failures = UnixStream::pair()?;
        failures.0.set_nonblocking(true)?;
        signal_hook::low_level::pipe::register(libc::SIGCHLD, waker)?;
        Ok(Init {
            socket: socket.try_clone()?,
            wakeups,
            failures,
            confinement,
            scratch,
            tree: Tree::new(setup.level),
            earlier_kills: meter::kills_for_memory(),
        })
    }

    fn serve(mut self) -> Result<()> {
        channel::send(&self.socket, &InitReply::Ready, &[])?;
        let served = loop {
            let Ok((request, fds)) = channel::receive(&self.socket) else {
                break Ok(());
            };
            if let Err(error) = self.answer(request, fds) {
                break Err(error);
            }
        };
        self.tree.kill_all();
        self.scratch.empty()?;
        served
    }

    fn answer(&mut self, request: Request, fds: Vec<OwnedFd>) -> Result<()> {
        let (target, budget) = match &request {
            Request::Run(command, budget) => {
                self.scratch.fill()?;
                let watch = self.spawn(command, Some(budget.cpu), budget.memory, fds)?;
                (watch, budget)
            }
            Request::StartResident(command, budget) => {
                let started = self.spawn(command, None, budget.memory, fds)?;
                self.tree.make_resident(started.pid);
                (started.resident(), budget)
            }
            Request::Resume(budget) => {
                let pid = self.tree.resident().context("no runtime is started")?;
                (WatchedProcess::new(pid).resident(), budget)
            }
            Request::Adopt(pid, budget) => {
                let Some(pid) = self.tree.member(*pid) else {
                    bail!("a runtime named a process that it did not start");
                };
                self.tree.set_spares_beside(pid);
                (WatchedProcess::new(pid), budget)
            }
            // Sent for a process that had ended in the meantime.
            Request::Pause(_)
            | Request::Flooded
            | Request::Extend(_)
            | Request::ReportActivity
            | Request::ReportSleep => {
                return Ok(());
            }
        };
        let outcome = self.watch(target, *budget)?;
        if let Request::Run(command, _) | Request::StartResident(command, _) = &request {
            self.confirm_start(command, outcome.termination)?;
        }
        Ok(channel::send(
            &self.socket,
            &InitReply::Ended(outcome),
            &[],
        )?)
    }
}
