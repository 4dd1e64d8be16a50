//! Two ways to keep a runtime started between pieces of work.
//!
//! Either kind of process says that it is ready by writing a zero byte to descriptor 5, and takes
//! requests on descriptor 4. It is never trusted to say what its work cost.

use super::{
    Command, ResourceLimits, Run, Sandbox, SandboxError, Termination,
    channel::{self, Request},
    streams::{InputFile, Outputs, shared_pipe},
};
use std::{
    io::{self, PipeReader, PipeWriter, Read, Write},
    os::{
        fd::{AsFd, BorrowedFd},
        unix::net::UnixStream,
    },
    time::{Duration, Instant},
};

const START_TIME: Duration = Duration::from_secs(30);

/// A process that does each piece of work itself: on each request it reads its standard input, and
/// writes one status byte when it is done.
pub struct ResidentProcess {
    sandbox: Sandbox,
    input: InputFile,
    outputs: Outputs,
    requests: PipeWriter,
    statuses: PipeReader,
    alive: bool,
}

impl ResidentProcess {
    pub fn start(
        sandbox: Sandbox,
        command: &Command,
        budget: ResourceLimits,
    ) -> Result<ResidentProcess, SandboxError> {
        Self::start_on(sandbox, command, budget, None)
    }

    fn start_on(
        sandbox: Sandbox,
        command: &Command,
        budget: ResourceLimits,
        stdin: Option<BorrowedFd>,
    ) -> Result<ResidentProcess, SandboxError> {
        let budget = ResourceLimits {
            cpu: START_TIME,
            wall: START_TIME,
            ..budget
        };
        let input = InputFile::new(&[])?;
        let (mut outputs, [out, err, returned]) = Outputs::new()?;
        let (their_requests, requests) = shared_pipe()?;
        let (statuses, their_statuses) = shared_pipe()?;
        let fds = [
            stdin.unwrap_or(input.as_fd()),
            out.as_fd(),
            err.as_fd(),
            returned.as_fd(),
            their_requests.as_fd(),
            their_statuses.as_fd(),
        ];
        sandbox.request(&Request::StartResident(command.clone(), budget), &fds)?;
        let outcome = sandbox.pump(&mut outputs, budget, Some(&statuses))?;
        let run = outputs.finish(&outcome, budget.output)?;
        if !outcome.resident_alive || run.termination != Termination::Exited(0) {
            let said = String::from_utf8_lossy(&run.stderr);
            return Err(SandboxError::Start(format!(
                "a runtime did not start: {said}"
            )));
        }
        Ok(ResidentProcess {
            sandbox,
            input,
            outputs,
            requests,
            statuses,
            alive: true,
        })
    }

    pub fn is_alive(&self) -> bool {
        self.alive
    }

    /// The status byte comes back as an exit code.
    pub fn run(&mut self, input: &[u8], budget: ResourceLimits) -> Result<Run, SandboxError> {
        self.alive = false;
        self.input.replace(input)?;
        self.sandbox.request(&Request::Resume(budget), &[])?;
        self.requests.write_all(b"\n")?;
        let statuses = Some(&self.statuses);
        let outcome = self.sandbox.pump(&mut self.outputs, budget, statuses)?;
        let run = self.outputs.finish(&outcome, budget.output)?;
        self.alive = outcome.resident_alive && matches!(run.termination, Termination::Exited(_));
        Ok(run)
    }
}

/// A process that answers each request with the id of a copy of itself, which has fallen to the init.
/// That copy receives its descriptors on the socket that is descriptor 0. Others may wait beside it.
pub struct ForkServer {
    server: ResidentProcess,
    handover: UnixStream,
}

impl ForkServer {
    pub fn start(
        sandbox: Sandbox,
        command: &Command,
        budget: ResourceLimits,
    ) -> Result<Self, SandboxError> {
        let (handover, theirs) = UnixStream::pair()?;
        let server = ResidentProcess::start_on(sandbox, command, budget, Some(theirs.as_fd()))?;
        Ok(ForkServer { server, handover })
    }

    pub fn is_alive(&self) -> bool {
        self.server.alive
    }

    pub fn run(&mut self, input: &[u8], budget: ResourceLimits) -> Result<Run, SandboxError> {
        let server = &mut self.server;
        server.alive = false;
        server.requests.write_all(b"\n")?;
        let input = InputFile::new(input)?;
        let (mut outputs, [out, err, returned]) = Outputs::new()?;

        let until = Instant::now() + Duration::from_secs(5);
        server.sandbox.wait_for(&[server.statuses.as_fd()], until)?;
        let mut child = [0; 4];
        if server.statuses.read(&mut child)? != child.len() {
            return Err(io::Error::other("a runtime stopped forking").into());
        }
        let adopt = Request::Adopt(i32::from_le_bytes(child), budget);
        server.sandbox.request(&adopt, &[])?;
        let fds = [input.as_fd(), out.as_fd(), err.as_fd(), returned.as_fd()];
        channel::send_bytes(&self.handover, &[0], &fds)?;
        let outcome = server.sandbox.pump(&mut outputs, budget, None)?;
        server.alive = outcome.resident_alive;
        Ok(outputs.finish(&outcome, budget.output)?)
    }
}
