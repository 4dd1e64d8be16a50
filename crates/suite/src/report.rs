//! What a framework said of each test, in terms that fit them all.

use gavel_language::BuildError;
use gavel_model::{Bytes, Cost, Limits, SavedFile};
use gavel_sandbox::{Resource, ResourceLimits, Run, Termination};
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Pass,
    Skip,
    /// An assertion does not hold.
    Fail,
    /// It ended in any other way than its author meant.
    #[default]
    Error,
    Time,
    Memory,
    Output,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct TestReport {
    /// What the framework calls the test, or a file or class that failed as a whole.
    pub key: String,
    /// The names that it may go by, from the shortest to one that is unique in its file.
    pub names: Vec<String>,
    pub function: String,
    pub file: String,
    pub status: Status,
    pub message: String,
    /// The files and lines where it failed, outermost first.
    pub frames: Vec<(String, usize)>,
    pub cpu_seconds: f64,
    pub wall_seconds: f64,
    /// What an annotation says that it is worth.
    pub weight: Option<f64>,
    /// An annotation hides it.
    pub is_hidden: bool,
    /// The share of its points that the test gave itself.
    pub share: Option<f64>,
    #[serde(skip)]
    pub output: String,
    #[serde(skip)]
    pub memory: u64,
    #[serde(skip)]
    pub is_guarded: bool,
}

#[derive(Default)]
pub struct RunReport {
    pub tests: Vec<TestReport>,
    /// Stands for each test that has no report.
    pub unreported: Option<TestReport>,
    pub notes: Vec<String>,
    /// What the first run cost.
    pub cost: Cost,
    /// The solution's files as they were run, in which `frames` count lines.
    pub solution: Vec<SavedFile>,
    /// The package of each of the solution's Java types.
    pub types: BTreeMap<String, String>,
}

impl TestReport {
    pub fn failed(key: &str, status: Status, message: impl Into<String>) -> TestReport {
        TestReport {
            key: key.to_owned(),
            status,
            message: message.into(),
            ..TestReport::default()
        }
    }

    /// The report for a test during which `run` ended.
    pub fn of_end(key: &str, run: &Run, limits: Limits) -> TestReport {
        let Limits {
            time,
            memory,
            output,
        } = limits;
        let (status, message) = match run.termination {
            Termination::Exceeded(Resource::Cpu) => (Status::Time, too_slow(limits)),
            Termination::Exceeded(Resource::Wall { .. }) => (
                Status::Time,
                format!("it was still sleeping or waiting, well past the limit of {time:?}"),
            ),
            Termination::Exceeded(Resource::Memory) => (
                Status::Memory,
                format!("it needed more than {memory} of memory"),
            ),
            Termination::Exceeded(Resource::Output) => {
                (Status::Output, format!("it printed more than {output}"))
            }
            Termination::Exceeded(Resource::Disk) => (
                Status::Output,
                "it wrote more files than its folder holds".to_owned(),
            ),
            Termination::Exceeded(Resource::Tasks) => (
                Status::Error,
                "it started too many threads and processes".to_owned(),
            ),
            Termination::Signaled(signal) => {
                (Status::Error, format!("it crashed, with signal {signal}"))
            }
            Termination::Exited(code) => (
                Status::Error,
                format!("it ended with exit code {code} before the test had finished"),
            ),
        };
        TestReport {
            cpu_seconds: if run.termination == Termination::Exceeded(Resource::Cpu) {
                time.as_secs_f64() * 1.1
            } else {
                0.0
            },
            wall_seconds: run.usage.wall.as_secs_f64(),
            memory: run.usage.memory,
            ..TestReport::failed(key, status, message)
        }
    }
}

pub fn too_slow(limits: Limits) -> String {
    format!("it used more than {:?} of CPU time", limits.time)
}

pub fn cost_of(run: &Run) -> Cost {
    Cost {
        cpu: run.usage.cpu,
        wall: run.usage.wall,
        memory: Bytes(run.usage.memory),
    }
}

/// Runs once more if the machine, and not the code, may have ended the run.
pub fn run_undisturbed(
    mut budget: ResourceLimits,
    mut run: impl FnMut(ResourceLimits) -> Result<Run, BuildError>,
) -> Result<Run, BuildError> {
    let first = run(budget)?;
    if first.termination.is_starved() {
        budget.wall *= 10;
    } else if !first.termination.suggests_a_kill() {
        return Ok(first);
    }
    let second = run(budget)?;
    match second.termination.is_starved() {
        true => Err(BuildError::Judge(gavel_sandbox::STARVED.to_owned())),
        false => Ok(second),
    }
}

/// A word that no solution can have been written to print.
pub fn nonce() -> Result<String, BuildError> {
    let number = getrandom::u64().map_err(|cause| BuildError::Judge(cause.to_string()))?;
    Ok(format!("{number:016x}"))
}
