//! Compares a report with an earlier one. Judges nothing itself: repeats are asked of the caller.

mod earlier;
mod slowdown;
mod verdicts;

pub use earlier::Baseline;

use gavel_model::{Change, Report, SubmissionResult};

impl Baseline {
    /// `judge_again` gives a new result of a submission, on at least the cases that it passed.
    pub fn changes<E>(
        &self,
        report: &Report,
        judge_again: impl Fn(&SubmissionResult) -> Result<Option<SubmissionResult>, E>,
    ) -> Result<Vec<Change>, E> {
        let Some(before) = self.problem(&report.problem) else {
            return Ok(vec![Change::NewProblem]);
        };
        let mut changes = Vec::new();
        for now in &report.submissions {
            if let Some(before) = before.submission(&now.id) {
                changes.extend(verdicts::changed(before, now));
                let slowdowns = slowdown::confirmed(before, now, || judge_again(now))?;
                changes.extend(slowdowns.into_iter().map(Change::Slower));
            }
        }
        changes.extend(verdicts::new_and_gone(before, report));
        Ok(changes)
    }
}
