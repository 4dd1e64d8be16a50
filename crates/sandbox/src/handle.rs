//! The judge's side of one live sandbox.

use super::{
    Access, Command, INIT_ARGUMENT, Level, Resource, ResourceLimits, Run, SandboxError,
    Termination, Workspace,
    cancel::Cancel,
    channel::{self, InitReply, Request, RunOutcome, Setup},
    cores,
    readable_paths::ReadablePaths,
    streams::{InputFile, Outputs},
};
use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    fs::{OFlags, fcntl_getfl},
};
use std::{
    cell::Cell,
    io::{self, PipeReader, Read},
    net::Shutdown,
    os::{
        fd::{AsFd, BorrowedFd, OwnedFd},
        unix::{net::UnixStream, process::CommandExt},
    },
    path::PathBuf,
    process::{self, Child, Stdio},
    time::{Duration, Instant},
};
use tempfile::TempDir;

const CANCEL_CHECK: Timespec = Timespec {
    tv_sec: 0,
    tv_nsec: 50_000_000,
};
/// A larger input is not kept in memory after its run.
const MAX_KEPT_INPUT: usize = 64 << 10;
/// An init that has not answered this long after the wall limit is broken.
pub(super) const TIMEOUT: Duration = Duration::from_secs(60);

/// Runs one command at a time. Dropping it ends everything inside.
pub struct Sandbox {
    socket: UnixStream,
    init: Child,
    cancel: Cancel,
    /// When we last looked at the pipes, and the longest that they have gone unwatched.
    attention: Cell<(Instant, Duration)>,
    confines: bool,
    /// Emptied by the last run, and as good as new.
    spare_pipes: Option<(Outputs, [OwnedFd; 3])>,
    /// A new one for the next run, and that of the last. Making and closing one wait until a
    /// program runs, when this thread has nothing else to do.
    inputs: [Option<InputFile>; 2],
    _home: TempDir,
}

impl Sandbox {
    pub fn open(workspace: &Workspace, access: &Access) -> Result<Sandbox, SandboxError> {
        let home = workspace.folder()?;
        let abi = std::env::var("GAVEL_LANDLOCK_ABI").ok();
        let setup = Setup {
            level: workspace.level,
            readable_paths: ReadablePaths::new(&access.readable, &workspace.hidden),
            workdir: access.workdir.clone().map(Into::into),
            home: home.path().into(),
            disk: access.disk,
            initial_files: access.initial_files.clone(),
            landlock_abi: abi.and_then(|number| number.parse().ok()),
        };
        let (socket, theirs) = UnixStream::pair()?;
        // With `current_dir`, a static build would copy our whole address space to start it.
        // In a group of its own, a Ctrl-C meant for the judge cannot end it before it cleans up.
        let init = process::Command::new(own_executable()?)
            .arg0("sandbox-init")
            .arg(INIT_ARGUMENT)
            .env_clear()
            .process_group(0)
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let sandbox = Sandbox {
            socket,
            init,
            cancel: workspace.cancel.clone(),
            attention: Cell::new((Instant::now(), Duration::ZERO)),
            confines: workspace.level != Level::None,
            spare_pipes: None,
            inputs: [None, None],
            _home: home,
        };
        channel::send(&sandbox.socket, &setup, &[])?;
        match sandbox.reply()? {
            InitReply::Failed(cause) => Err(SandboxError::Setup(cause)),
            _ => Ok(sandbox),
        }
    }

    pub fn run(
        &mut self,
        command: &Command,
        input: &[u8],
        budget: ResourceLimits,
    ) -> Result<Run, SandboxError> {
        let is_small = input.len() <= MAX_KEPT_INPUT;
        let empty = self.inputs[0].take().map_or_else(InputFile::empty, Ok)?;
        let input = empty.filled(input)?;
        let (mut outputs, writers) = self.spare_pipes.take().map_or_else(Outputs::new, Ok)?;
        let [out, err, returned] = writers.each_ref().map(AsFd::as_fd);
        let fds = [input.as_fd(), out, err, returned];
        self.request(&Request::Run(command.clone(), budget), &fds)?;
        self.inputs = [InputFile::empty().ok(), None];
        // Our copies stay open, which saves being woken for the end of each pipe.
        let outcome = self.pump(&mut outputs, budget, None)?;
        let run = outputs.finish(&outcome, budget.output)?;
        self.inputs[1] = is_small.then_some(input);
        // A program can make its end non-blocking, and one that left the group can still write.
        let is_untouched = |pipe| fcntl_getfl(pipe).is_ok_and(|flags| flags == OFlags::WRONLY);
        if self.confines
            && run.termination == Termination::Exited(0)
            && writers.iter().all(is_untouched)
        {
            self.spare_pipes = Some((outputs, writers));
        }
        Ok(run)
    }

    /// Runs it once more if it was starved of a core, or if `was_killed` says so.
    pub fn run_with_retry(
        &mut self,
        command: &Command,
        input: &[u8],
        mut budget: ResourceLimits,
        was_killed: impl Fn(&Run) -> bool,
    ) -> Result<Run, SandboxError> {
        let run = self.run(command, input, budget)?;
        if run.termination.is_starved() {
            budget.wall *= 10;
        } else if !was_killed(&run) {
            return Ok(run);
        }
        self.run(command, input, budget)
    }

    pub(super) fn request(
        &self,
        request: &Request,
        fds: &[BorrowedFd],
    ) -> Result<(), SandboxError> {
        if self.cancel.is_cancelled() {
            return Err(SandboxError::Cancelled);
        }
        Ok(channel::send(&self.socket, request, fds)?)
    }

    /// Has the init say when the program sleeps, if another job could have its core then.
    pub(super) fn follow_sleep(&self) -> Result<(), SandboxError> {
        match cores::has_turn() {
            true => self.request(&Request::ReportSleep, &[]),
            false => Ok(()),
        }
    }

    /// Collects output until the init reports. A byte on `statuses` pauses a resident.
    pub(super) fn pump(
        &self,
        outputs: &mut Outputs,
        budget: ResourceLimits,
        mut statuses: Option<&PipeReader>,
    ) -> Result<RunOutcome, SandboxError> {
        let deadline = Instant::now() + budget.wall + TIMEOUT;
        let mut flooded = false;
        self.attention.set((Instant::now(), Duration::ZERO));
        self.follow_sleep()?;
        loop {
            let mut fds = vec![self.socket.as_fd()];
            fds.extend(statuses.map(AsFd::as_fd));
            if !flooded {
                fds.extend(outputs.open_pipes());
            }
            let ready = self.wait_for(&fds, deadline)?;
            if ready[0] {
                return match self.reply()? {
                    InitReply::Ended(outcome) => Ok(self.allowing_for_our_absence(outcome, budget)),
                    InitReply::Failed(cause) => Err(SandboxError::Start(cause)),
                    InitReply::Asleep(is_asleep) => {
                        cores::set_asleep(is_asleep);
                        continue;
                    }
                    InitReply::Ready | InitReply::Activity(_) => {
                        Err(io::Error::other("its init answered out of turn").into())
                    }
                };
            }
            if let Some(mut pipe) = statuses.take_if(|_| ready[1]) {
                let mut status = [0];
                if pipe.read(&mut status)? == 1 {
                    self.request(&Request::Pause(status[0]), &[])?;
                }
            }
            outputs.drain(budget.output)?;
            if !flooded && outputs.flooded(budget.output) {
                flooded = true;
                self.request(&Request::Flooded, &[])?;
            }
        }
    }

    /// While the judge is suspended, as by Ctrl-Z, a program waits on its full pipe.
    fn allowing_for_our_absence(
        &self,
        mut outcome: RunOutcome,
        budget: ResourceLimits,
    ) -> RunOutcome {
        if let Termination::Exceeded(Resource::Wall { starved }) = &mut outcome.termination {
            *starved |= self.attention.get().1 > budget.wall / 4;
        }
        outcome
    }

    /// Blocks until one of `fds` can be read, and says which.
    pub(super) fn wait_for(
        &self,
        fds: &[BorrowedFd],
        until: Instant,
    ) -> Result<Vec<bool>, SandboxError> {
        let polled = fds.iter().map(|fd| PollFd::new(fd, PollFlags::IN));
        let mut polled: Vec<_> = polled.collect();
        loop {
            if self.cancel.is_cancelled() {
                return Err(SandboxError::Cancelled);
            }
            let ready = poll(&mut polled, Some(&CANCEL_CHECK));
            let (last_look, longest_gap) = self.attention.get();
            let now = Instant::now();
            self.attention.set((now, longest_gap.max(now - last_look)));
            match ready {
                Ok(0) if now > until => {
                    return Err(io::Error::other("it stopped answering").into());
                }
                Ok(0) | Err(rustix::io::Errno::INTR) => {}
                Ok(_) => return Ok(polled.iter().map(|fd| !fd.revents().is_empty()).collect()),
                Err(errno) => return Err(errno.into()),
            }
        }
    }

    pub(super) fn socket(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }

    pub(super) fn is_cancelled(&self) -> bool {
        self.cancel.is_cancelled()
    }

    pub(super) fn reply(&self) -> io::Result<InitReply> {
        match channel::receive(&self.socket) {
            Ok((reply, _)) => Ok(reply),
            Err(error) => Err(io::Error::other(format!("its init went away ({error})"))),
        }
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(Shutdown::Both);
        let _ = self.init.wait();
    }
}

fn own_executable() -> io::Result<PathBuf> {
    // The link still works after an upgrade has replaced the file.
    if cfg!(target_os = "linux") {
        Ok("/proc/self/exe".into())
    } else {
        std::env::current_exe()
    }
}
