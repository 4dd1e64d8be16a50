use gavel_sandbox::{
    Access, Cancel, Command, Level, ResourceLimits, Sandbox, SandboxError, Termination, Workspace,
};
use std::time::Duration;

/// Whether a sandbox of this level can run anything here. The error says why not.
pub fn probe_level(level: Level) -> Result<(), String> {
    const ROOM: u64 = 64 << 20;
    let run = || {
        let workspace = Workspace::new(level, &[], Cancel::default())?;
        let access = Access {
            disk: ROOM,
            ..Access::default()
        };
        let command = Command {
            argv: ["/bin/sh", "-c", ":"].map(Into::into).to_vec(),
            env: Vec::new(),
            stack: ROOM,
        };
        let budget = ResourceLimits {
            cpu: Duration::from_secs(5),
            wall: Duration::from_secs(60),
            memory: ROOM,
            output: ROOM,
        };
        Sandbox::open(&workspace, &access)?.run(&command, &[], budget)
    };
    match run() {
        Ok(run) if run.termination == Termination::Exited(0) => Ok(()),
        Ok(run) => Err(format!("a shell did not run in it: {:?}", run.termination)),
        Err(SandboxError::Setup(cause)) => Err(cause),
        Err(fault) => Err(fault.to_string()),
    }
}
