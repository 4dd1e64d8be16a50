//! Runs a problem's reference on every case, with its generators and checkers, before students do.

use super::copies::without_copy_path;
use gavel_engine::judge::{Judge, JudgeError};
use gavel_model::{CaseInput, Problem};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verification {
    Passed,
    Failed(String),
    /// The machine that took the job lacks a toolchain after all.
    NotRun(String),
}

impl Verification {
    /// Otherwise loading has shown all that there is to show.
    pub(super) fn is_needed(problem: &Problem) -> bool {
        let mut inputs = problem.cases().map(|case| &case.input);
        problem.reference.is_some()
            || problem.checking.is_custom()
            // Only the judge knows whether these name real languages.
            || !problem.language_limits.is_empty()
            || inputs.any(|input| matches!(input, CaseInput::Generated { .. }))
    }

    pub fn of(judge: &Judge, problem: &Problem) -> Verification {
        let judged = judge.judge_with_key(problem, &[], &|_| {});
        match judged.map_err(JudgeError::from).and_then(|(_, key)| key) {
            Ok(key) => (key.reference_skipped).map_or(Verification::Passed, Verification::NotRun),
            Err(JudgeError::NoToolchain(why)) => Verification::NotRun(why),
            // A checker that crashes counts as a fault of the judge, and must not be served either.
            Err(JudgeError::Problem(why) | JudgeError::Judge(why)) => {
                Verification::Failed(without_copy_path(problem, &why))
            }
        }
    }
}
