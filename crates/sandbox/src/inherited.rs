//! Limits of gavel's own process, which solutions inherit and no sandbox can lift.

use rustix::process::{Resource, getrlimit};

const GIB: u64 = 1 << 30;

/// An inherited limit that is low enough to make a sound solution fail, in words.
pub fn binding_limit() -> Option<String> {
    // The stack and the CPU time are set for each case, up to the hard limit. Runtimes reserve
    // gigabytes of addresses that they never use.
    let limits = [
        (getrlimit(Resource::Stack).maximum, 2 * GIB, "stack", "-s"),
        (getrlimit(Resource::Cpu).maximum, 600, "CPU time", "-t"),
        (
            getrlimit(Resource::As).current,
            16 * GIB,
            "address space",
            "-v",
        ),
        (getrlimit(Resource::Data).current, 16 * GIB, "data", "-d"),
    ];
    let (.., what, flag) = limits
        .into_iter()
        .find(|(limit, needed, ..)| limit.is_some_and(|limit| limit < *needed))?;
    Some(format!(
        "gavel was started with a low limit on its {what} (ulimit {flag}), \
         which can make a sound solution fail"
    ))
}
