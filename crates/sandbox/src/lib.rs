//! Starts processes under limits, and says how each ended and what it cost.
//!
//! Three kinds of process take part. The judge holds a [`Sandbox`] and reads the pipes. The
//! init (`init/`) is this binary, executed again so that it is small and has one thread; it
//! confines, starts, measures and kills. The init's children are the untrusted programs. When the
//! judge goes away, for whatever reason, the init's socket closes and it kills them all.
//!
//! A [`SandboxError`] is always ours. Whatever the program does comes back as an [`Termination`].
#![allow(unsafe_code)]

pub mod affinity;
pub mod c_library;
mod cancel;
mod channel;
pub mod cores;
mod handle;
mod inherited;
mod init;
mod interactive;
mod readable_paths;
mod relay;
mod streams;
mod terminal;
mod warm;
mod workspace;

pub use cancel::Cancel;
pub use handle::Sandbox;
pub use inherited::binding_limit;
pub use init::{INIT_ARGUMENT, run_init};
pub use interactive::{InteractiveRun, Peer, converse};
pub use terminal::TerminalRead;
pub use warm::{ForkServer, ResidentProcess};
pub use workspace::Workspace;

use serde::{Deserialize, Serialize};
use std::{ffi::OsString, io, path::PathBuf, time::Duration};

/// Threads and processes that may exist at once in one sandbox.
pub const MAX_TASKS: u64 = 256;
/// Files and folders that may exist in the scratch folder.
const MAX_FILES: u64 = 8192;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Level {
    Namespaces,
    Landlock,
    None,
}

impl Level {
    pub fn name(self) -> &'static str {
        match self {
            Level::Namespaces => "namespaces",
            Level::Landlock => "landlock",
            Level::None => "none",
        }
    }
}

/// What a sandbox can reach, beyond the system's programs and libraries.
#[derive(Clone, Debug, Default)]
pub struct Access {
    pub readable: Vec<PathBuf>,
    /// Where commands start and what they may change. Without it they start in the scratch folder.
    pub workdir: Option<PathBuf>,
    /// Bytes that the scratch folder, and the `workdir`, may hold.
    pub disk: u64,
    pub initial_files: Option<InitialFiles>,
}

/// What the scratch folder holds when a command starts. Each command gets a new copy.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct InitialFiles {
    /// A readable folder that has them.
    pub folder: OsString,
    /// The folder among them in which commands start. It has a link to whatever lies in the
    /// folders around it, so that a path from any of those works too.
    pub start: OsString,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Command {
    /// The first is the program, as an absolute path.
    pub argv: Vec<OsString>,
    pub env: Vec<(OsString, OsString)>,
    pub stack: u64,
}

/// The point at which a process tree is killed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ResourceLimits {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
    /// Bytes on each stream.
    pub output: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Termination {
    Exited(i32),
    Signaled(i32),
    Exceeded(Resource),
}

/// Why a starved run has no verdict.
pub const STARVED: &str = "the machine was too busy to give it its time";

impl Termination {
    pub fn is_starved(self) -> bool {
        self == Termination::Exceeded(Resource::Wall { starved: true })
    }

    /// Whether it looks as if an administrator, a service manager or earlyoom had ended it. A
    /// program can also do that to itself, but then it does so each time.
    pub fn suggests_a_kill(self) -> bool {
        let signal = match self {
            Termination::Signaled(signal) => signal,
            // How a JVM or a shell passes a signal on.
            Termination::Exited(code) => code - 128,
            Termination::Exceeded(_) => return false,
        };
        [libc::SIGHUP, libc::SIGINT, libc::SIGKILL, libc::SIGTERM].contains(&signal)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Resource {
    Cpu,
    /// `starved`: it spent much of that time waiting for a core, or for the judge.
    Wall {
        starved: bool,
    },
    Memory,
    Output,
    Disk,
    Tasks,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    /// Peak resident bytes.
    pub memory: u64,
    /// Bytes on standard output and standard error together.
    pub printed: u64,
}

#[derive(Clone, Debug)]
pub struct Run {
    pub termination: Termination,
    pub usage: Usage,
    pub stdout: Vec<u8>,
    /// The standard error. Where it is long, only its start and its end are kept.
    pub stderr: Vec<u8>,
    /// What was written to descriptor 3.
    pub returned: Vec<u8>,
}

impl Run {
    /// A run that wrote nothing.
    pub fn quiet(termination: Termination, usage: Usage) -> Run {
        Run {
            termination,
            usage,
            stdout: Vec::new(),
            stderr: Vec::new(),
            returned: Vec::new(),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum SandboxError {
    #[error("the sandbox could not be set up: {0}")]
    Setup(String),
    #[error("{0}")]
    Start(String),
    #[error("the sandbox failed: {0}")]
    Io(#[from] io::Error),
    #[error("interrupted")]
    Cancelled,
}

impl From<rustix::io::Errno> for SandboxError {
    fn from(errno: rustix::io::Errno) -> Self {
        SandboxError::Io(errno.into())
    }
}
