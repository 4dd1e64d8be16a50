//! Which group or case catches which solution, apart from how that is drawn.

use gavel_model::{CaseResult, GroupScore, Report, SubmissionResult, Verdict};

/// The submissions that ran. Each has the same groups and cases.
pub fn rows(report: &Report) -> Vec<&SubmissionResult> {
    let all = report.submissions.iter();
    all.filter(|result| has_run(result)).collect()
}

pub fn has_run(result: &SubmissionResult) -> bool {
    result.cases.iter().any(|case| case.cost.is_some())
}

/// A group's first verdict other than `AC`, and that with the number of cases that failed.
pub fn group_cell(result: &SubmissionResult, group: &GroupScore) -> (Verdict, String) {
    let mut verdicts = result.cases[group.cases.clone()].iter().map(|c| c.verdict);
    let failures = verdicts.clone().filter(|verdict| verdict.is_failure());
    let verdict = verdicts.find(|verdict| *verdict != Verdict::Accepted);
    let verdict = verdict.unwrap_or(Verdict::Accepted);
    match failures.count() {
        0 => (verdict, verdict.to_string()),
        count => (verdict, format!("{verdict} {count}")),
    }
}

pub fn mark(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Accepted => "·",
        Verdict::Skipped => "-",
        failure => &failure.code()[..1],
    }
}

/// What the symbols of these rows stand for.
pub fn legend(rows: &[&SubmissionResult]) -> String {
    let cases = rows.iter().flat_map(|result| &result.cases);
    let verdicts: std::collections::BTreeSet<_> = cases.map(|case| case.verdict).collect();
    let meaning = |verdict: Verdict| format!("{} {}", mark(verdict), verdict.in_words());
    Vec::from_iter(verdicts.into_iter().map(meaning)).join(", ")
}

/// The one case without which this solution would pass, if it is known to be the only one.
pub fn only_catch(result: &SubmissionResult) -> Option<&CaseResult> {
    let mut not_passed = result.cases.iter();
    let mut next = || not_passed.find(|case| case.verdict != Verdict::Accepted);
    let (first, second) = (next()?, next());
    (second.is_none() && result.score().is_some()).then_some(first)
}
