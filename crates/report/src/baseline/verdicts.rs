//! Verdicts that changed, and submissions and cases that are new or gone.

use super::earlier::{EarlierProblem, EarlierSubmission};
use gavel_model::{Change, Report, SubmissionResult, Verdict};
use std::collections::HashSet;

const PASSED: &str = "AC";
const NOT_RUN: &str = "SKIP";

pub fn changed(before: &EarlierSubmission, now: &SubmissionResult) -> Vec<Change> {
    let change = |case: Option<&str>, before: &str, verdict, is_regression| Change::Verdict {
        submission: now.id.clone(),
        case: case.map(String::from),
        before: before.to_owned(),
        now: verdict,
        is_regression,
    };
    let earlier = before.cases_by_id();
    let pairs = now.cases.iter().filter_map(|case| {
        let before = earlier.get(&*case.id)?;
        Some((before.verdict.as_str(), case))
    });
    let mut changes = Vec::new();
    if before.verdict != now.verdict.code() {
        // Its cases are not run, so none of them shows that it no longer passes.
        let has_broken = now.verdict == Verdict::CompileError
            && pairs.clone().any(|(before, _)| before == PASSED);
        changes.push(change(None, &before.verdict, now.verdict, has_broken));
    }
    for (before, case) in pairs {
        // That a case was skipped, then or now, follows from a change that is listed.
        if before != case.verdict.code() && before != NOT_RUN && case.verdict != Verdict::Skipped {
            let has_broken = before == PASSED && case.verdict != Verdict::JudgeError;
            changes.push(change(Some(&case.id), before, case.verdict, has_broken));
        }
    }
    changes
}

pub fn new_and_gone(before: &EarlierProblem, now: &Report) -> Vec<Change> {
    let mut changes = Vec::new();
    for result in &now.submissions {
        if before.submission(&result.id).is_none() {
            changes.push(Change::NewSubmission(result.id.clone()));
        }
    }
    for earlier in &before.submissions {
        let mut results = now.submissions.iter();
        if !results.any(|result| earlier.has_id(&result.id)) {
            changes.push(Change::GoneSubmission(earlier.id.clone()));
        }
    }

    // Every submission lists every case, unless the cases could not be had.
    let earlier = before.submissions.iter().map(|one| &one.cases);
    let earlier = earlier.max_by_key(|cases| cases.len());
    let earlier: Vec<_> = earlier.into_iter().flatten().map(|case| &case.id).collect();
    let current = now.submissions.iter().take(1).flat_map(|one| &one.cases);
    let current: Vec<_> = current.map(|case| &case.id).collect();
    if !earlier.is_empty() && !current.is_empty() {
        changes.extend(missing_from(&earlier, &current).map(Change::NewCase));
        changes.extend(missing_from(&current, &earlier).map(Change::GoneCase));
    }
    changes
}

fn missing_from(others: &[&String], ids: &[&String]) -> impl Iterator<Item = String> {
    let others: HashSet<_> = others.iter().collect();
    let missing = ids.iter().filter(move |id| !others.contains(id));
    missing.map(|id| (*id).clone())
}
