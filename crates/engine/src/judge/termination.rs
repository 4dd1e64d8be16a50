//! The verdict on a run that ended badly, and its cause in words.

use gavel_language::{Exception, Program};
use gavel_model::{Bytes, Limits, Verdict};
use gavel_sandbox::{MAX_TASKS, Resource, Run, STARVED, Termination};

/// Limits come before signals and exit codes, which passing a limit may have caused.
pub fn bad_termination(program: &Program, limits: Limits, run: &Run) -> Option<(Verdict, String)> {
    let Limits {
        time,
        memory,
        output,
    } = limits;
    let too_slow = || {
        (
            Verdict::TimeLimit,
            format!("it used more than {time:?} of CPU time"),
        )
    };
    let too_large = |how: String| {
        (
            Verdict::MemoryLimit,
            format!("it needed more than {memory} of memory{how}"),
        )
    };
    Some(match run.termination {
        Termination::Exceeded(Resource::Output) => (
            Verdict::OutputLimit,
            format!("it printed more than {output}"),
        ),
        Termination::Exceeded(Resource::Disk) => (
            Verdict::OutputLimit,
            "it wrote more files than its scratch folder holds".to_owned(),
        ),
        _ if run.usage.memory > memory.0 + program.memory_allowance().0 => {
            too_large(" (endless recursion also ends this way)".to_owned())
        }
        Termination::Exceeded(Resource::Memory) => too_large(String::new()),
        // A runtime whose heap is full spends its time collecting garbage before it gives up.
        Termination::Exceeded(Resource::Cpu)
            if run.usage.memory > memory.0 + program.memory_allowance().0 / 2 =>
        {
            too_large(", and ran out of time with its heap full".to_owned())
        }
        Termination::Exceeded(Resource::Cpu) | Termination::Signaled(libc::SIGXCPU) => too_slow(),
        _ if run.usage.cpu > time => too_slow(),
        Termination::Exceeded(Resource::Wall { starved: true }) => {
            (Verdict::JudgeError, STARVED.to_owned())
        }
        Termination::Exceeded(Resource::Wall { .. }) => (
            Verdict::TimeLimit,
            format!("it was still sleeping or waiting after {:?}", limits.wall()),
        ),
        Termination::Exceeded(Resource::Tasks) => (
            Verdict::RuntimeError,
            format!("it started more than {MAX_TASKS} threads and processes"),
        ),
        Termination::Exited(0) => return None,
        Termination::Exited(_) | Termination::Signaled(_) => {
            let stderr = String::from_utf8_lossy(&run.stderr);
            if let Some(finding) = program.finding(&stderr) {
                let reason = program.with_original_names(&finding.reason());
                return Some(match finding.is_out_of_memory() {
                    true => too_large(format!(": {reason}")),
                    false => (Verdict::RuntimeError, reason),
                });
            }
            let globals = || {
                program
                    .static_memory()
                    .filter(|size| *size > memory && !can_reserve(*size))
            };
            match (
                Exception::find(&stderr),
                program.missing_library(&stderr),
                run.termination,
            ) {
                (_, Some(advice), _) => (Verdict::JudgeError, advice),
                (Some(exception), ..) if program.ran_out_of_memory(&exception) => {
                    too_large(format!(": {exception}"))
                }
                (Some(exception), ..) => (Verdict::RuntimeError, exception.to_string()),
                (.., Termination::Signaled(libc::SIGSEGV)) if globals().is_some() => {
                    too_large(format!(
                        ": its global variables take {}",
                        globals().unwrap_or(Bytes(0))
                    ))
                }
                (.., termination) => (Verdict::RuntimeError, in_words(termination)),
            }
        }
    })
}

/// The kernel loads a program only if it could grant this much. Untouched, it costs nothing.
fn can_reserve(size: Bytes) -> bool {
    let mut room = Vec::<u8>::new();
    let granted = room.try_reserve_exact(size.0 as usize).is_ok();
    std::hint::black_box(room);
    granted
}

fn in_words(termination: Termination) -> String {
    let signal = match termination {
        Termination::Signaled(signal) => signal,
        Termination::Exited(code) => return format!("it exited with code {code}, not 0"),
        Termination::Exceeded(resource) => return format!("it passed a limit ({resource:?})"),
    };
    let meaning = match signal {
        libc::SIGSEGV => {
            "segmentation fault: it used memory that is not its own, often by an index out of range"
        }
        libc::SIGBUS => "bus error: it used memory that is not its own",
        libc::SIGFPE => "arithmetic error: usually a division by zero",
        libc::SIGABRT => "it aborted, as a failed assertion or damaged memory makes it do",
        libc::SIGILL | libc::SIGTRAP => {
            "illegal instruction: often a function that ends without returning a value"
        }
        _ => "it was killed by a signal",
    };
    let name = signal_hook::low_level::signal_name(signal).map_or(signal.to_string(), String::from);
    format!("{meaning} ({name})")
}
