//! The report for scripts. Fields may be added here, never renamed or removed.

use gavel_model::{Change, Record, Report, Verdict, milliseconds};
use schemars::JsonSchema;
use serde::Serialize;

pub const FORMAT: u32 = 1;

/// What `gavel judge --json` prints. Readers must accept new fields.
#[derive(Serialize, JsonSchema)]
pub struct JsonReport<'a> {
    format: u32,
    problem: &'a str,
    sandbox: &'a str,
    submissions: Vec<Record>,
    #[serde(skip_serializing_if = "Option::is_none")]
    changes: Option<Vec<JsonChange<'a>>>,
}

#[derive(Serialize, JsonSchema)]
struct JsonChange<'a> {
    kind: &'static str,
    regression: bool,
    submission: Option<&'a str>,
    case: Option<&'a str>,
    #[serde(flatten)]
    detail: Option<JsonChangeDetail<'a>>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
enum JsonChangeDetail<'a> {
    Verdicts {
        before: &'a str,
        now: Verdict,
    },
    Times {
        before_ms: f64,
        now_ms: f64,
        factor: f64,
    },
}

impl<'a> From<&'a Report> for JsonReport<'a> {
    fn from(report: &'a Report) -> Self {
        JsonReport {
            format: FORMAT,
            problem: &report.problem,
            sandbox: report.sandbox,
            submissions: report
                .submissions
                .iter()
                .map(|result| Record::of(&report.param_names, result))
                .collect(),
            changes: report
                .changes
                .as_ref()
                .map(|all| all.iter().map(change).collect()),
        }
    }
}

fn change(change: &Change) -> JsonChange<'_> {
    let (kind, submission, case, detail) = match change {
        Change::NewProblem => ("new_problem", None, None, None),
        Change::NewSubmission(id) => ("new_submission", Some(id), None, None),
        Change::GoneSubmission(id) => ("gone_submission", Some(id), None, None),
        Change::NewCase(id) => ("new_case", None, Some(id), None),
        Change::GoneCase(id) => ("gone_case", None, Some(id), None),
        Change::Verdict {
            submission,
            case,
            before,
            now,
            ..
        } => {
            let detail = JsonChangeDetail::Verdicts { before, now: *now };
            ("verdict", Some(submission), case.as_ref(), Some(detail))
        }
        Change::Slower(slower) => {
            let detail = JsonChangeDetail::Times {
                before_ms: milliseconds(slower.before),
                now_ms: milliseconds(slower.now),
                factor: slower.factor,
            };
            (
                "slowdown",
                Some(&slower.submission),
                slower.case.as_ref(),
                Some(detail),
            )
        }
    };
    JsonChange {
        kind,
        regression: change.is_regression(),
        submission: submission.map(String::as_str),
        case: case.map(String::as_str),
        detail,
    }
}
