//! A problem's own programs that decide verdicts, and what they say.

use super::{Bytes, Compare, Limits, Location};
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// Without any program, answers are compared as [`Compare`] says.
#[derive(Clone, Debug, Default)]
pub struct Checking {
    pub interactor: Option<Checker>,
    /// All must accept. After a testlib interactor, they judge the file that it wrote.
    pub checkers: Vec<Checker>,
}

impl Checking {
    pub fn is_interactive(&self) -> bool {
        self.interactor.is_some()
    }

    pub fn has_only_an_interactor(&self) -> bool {
        self.is_interactive() && self.checkers.is_empty()
    }

    /// Whether a program decides, so that the expected answer may be only one of many.
    pub fn is_custom(&self) -> bool {
        self.is_interactive() || !self.checkers.is_empty()
    }
}

/// A checker or an interactor.
#[derive(Clone, Debug)]
pub struct Checker {
    /// A file, or a folder: of sources, or with a `build` or a `run` script.
    pub location: Location,
    pub protocol: Protocol,
    /// The limits for one case.
    pub limits: Limits,
}

impl Checker {
    pub const DEFAULT_LIMITS: Limits = Limits {
        time: Duration::from_secs(10),
        memory: Bytes::mib(2048),
        output: Bytes::mib(8),
    };
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Protocol {
    #[default]
    Kattis,
    Testlib,
}

/// What can differ from case to case, beside the input and the answer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CaseOptions {
    /// Arguments for the solution's command line.
    pub args: Vec<String>,
    /// Arguments for the checkers and the interactor, after the arguments of their protocol.
    pub checker_args: Vec<String>,
    /// Replaces the problem's.
    pub compare: Option<Compare>,
}

/// What a checker or an interactor gave beside its verdict. It is empty where there is none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CheckerFeedback {
    pub credit: Option<PartialScore>,
    /// It may give away the answer, so no student sees it.
    pub judge_message: Option<String>,
    pub team_message: Option<String>,
}

/// A partial score, as the checker gave it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum PartialScore {
    /// The case's score. It is finite, but may be negative or more than the case is worth.
    Points(f64),
    /// From 0 to 1, of what the case is worth.
    Share(f64),
}
