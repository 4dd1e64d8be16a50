//! What a problem expects of one of its own solutions, beyond a single verdict.

use super::{Location, Verdict};
use std::{collections::BTreeSet, sync::Arc};

#[derive(Clone, Debug, Default)]
pub struct Expectations {
    /// The format's code, where the package names the language.
    pub language: Option<String>,
    /// Whether the time limit should keep its distance from it.
    pub is_timed: bool,
    /// The legacy format's tools never see the cases after a rejection, so real packages have
    /// solutions that get other verdicts there.
    pub forgives_unreached: bool,
    pub expectations: Vec<Expectation>,
}

#[derive(Clone, Debug)]
pub struct Expectation {
    /// The folder, file or key that says so.
    pub source: String,
    /// Ids. `None` is all.
    pub cases: Option<BTreeSet<String>>,
    pub kind: ExpectationKind,
}

#[derive(Clone, Debug)]
pub enum ExpectationKind {
    /// Only these verdicts may occur on every case.
    Permitted(Vec<Verdict>),
    /// One of these verdicts must occur on some case.
    Required(Vec<Verdict>),
    /// One of these is needed as the submission's verdict.
    Final(Vec<Verdict>),
    /// The range for the score of a group or, where `group` is `None`, of the submission.
    Score {
        group: Option<String>,
        least: f64,
        most: f64,
    },
    /// Short of the best score, and either accepted by the package's rules or above nothing.
    Partial { must_pass: bool },
    /// This text must be within the judge's message on some case.
    Message(String),
}

impl Expectations {
    pub const PARTIAL_FOLDER: &str = "partially_accepted";

    /// The expectations for the one folder of gavel's own format that is not named after a verdict.
    pub fn of_own_folder(name: &str) -> Option<Arc<Expectations>> {
        let expectation = Expectation {
            source: format!("{name}/"),
            cases: None,
            kind: ExpectationKind::Partial { must_pass: false },
        };
        (name == Expectations::PARTIAL_FOLDER).then(|| {
            Arc::new(Expectations {
                expectations: vec![expectation],
                ..Expectations::default()
            })
        })
    }

    /// Whether a failure leaves open if they are met.
    pub fn need_every_case(&self) -> bool {
        !self
            .expectations
            .iter()
            .all(|expectation| match &expectation.kind {
                ExpectationKind::Permitted(only) => {
                    expectation.cases.is_none() && *only == [Verdict::Accepted]
                }
                ExpectationKind::Partial { .. } | ExpectationKind::Score { .. } => true,
                _ => false,
            })
    }
}

/// A solution in one of a problem's verdict folders.
#[derive(Clone, Debug)]
pub struct KnownSolution {
    /// Its path, such as `wrong_answer/greedy.py`.
    pub id: String,
    pub expected: Verdict,
    /// A package's rules, which replace `expected`.
    pub expectations: Option<Arc<Expectations>>,
    pub location: Location,
}
