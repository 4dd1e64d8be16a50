use super::Verdict;
use std::time::Duration;

/// One way in which a report differs from a baseline.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    NewProblem,
    NewSubmission(String),
    GoneSubmission(String),
    NewCase(String),
    GoneCase(String),
    Verdict {
        submission: String,
        /// `None` for the submission's own verdict.
        case: Option<String>,
        /// As the baseline spells it, since a later gavel may have more verdicts.
        before: String,
        now: Verdict,
        /// Something that passed now fails.
        is_regression: bool,
    },
    Slower(Slowdown),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Slowdown {
    pub submission: String,
    /// `None` for the sum of its cases.
    pub case: Option<String>,
    pub before: Duration,
    /// The lowest of several measurements.
    pub now: Duration,
    /// How many times slower it is, with the machine's own change of pace taken out.
    pub factor: f64,
}

impl Change {
    pub fn is_regression(&self) -> bool {
        match self {
            Change::Verdict { is_regression, .. } => *is_regression,
            Change::Slower(_) => true,
            _ => false,
        }
    }
}
