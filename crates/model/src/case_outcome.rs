//! A case's result, as far as scoring needs it.

use super::{PartialScore, Verdict};

/// What scoring needs to know of a case.
#[derive(Clone, Copy, Debug)]
pub struct CaseOutcome {
    pub verdict: Verdict,
    pub credit: Option<PartialScore>,
    pub is_void: bool,
}

impl CaseOutcome {
    pub(super) const VOID: CaseOutcome = CaseOutcome {
        verdict: Verdict::Accepted,
        credit: None,
        is_void: true,
    };

    pub fn new(verdict: Verdict, credit: Option<PartialScore>) -> CaseOutcome {
        CaseOutcome {
            verdict,
            credit,
            is_void: false,
        }
    }
}

/// A checker's score that the problem does not allow.
#[derive(Debug)]
pub struct InvalidScore {
    /// Its place in report order.
    pub case: usize,
    pub reason: String,
}
