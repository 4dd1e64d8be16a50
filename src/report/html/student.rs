//! One result as its student may see it.

use super::{ABSENT, block, failure::FailingCase, tone_of};
use crate::{
    model::{GroupRecord, SeenCase, StudentView, Verdict},
    report::terminal::{counted, points, safe, time},
};
use askama::Template;
use std::time::Duration;

const MOST_VISIBLE_FAILURES: usize = 10;
const MOST_REVEALED_FAILURES: usize = 50;

/// A part of a page, with no inline style. It needs `BASE_STYLE` and `RESULT_STYLE`.
#[derive(Template)]
#[template(path = "report/html/templates/student.html")]
pub struct StudentResult<'a> {
    view: &'a StudentView,
}

impl<'a> StudentResult<'a> {
    pub fn of(view: &'a StudentView) -> Self {
        StudentResult { view }
    }

    fn has_run(&self) -> bool {
        let mut cases = self.view.cases.iter();
        cases.any(|case| case.verdict() != Verdict::Skipped)
    }

    /// The smallest first, and then the others in their order.
    fn failures(&self) -> Vec<FailingCase> {
        let smallest = self.view.smallest_failure().map(|(case, _)| case);
        let failing = |hidden: bool| {
            let open = self.view.cases.iter().filter_map(SeenCase::open);
            open.filter(move |case| {
                case.hidden == hidden && case.failure.is_some() && Some(*case) != smallest
            })
        };
        let others = failing(false).take(MOST_VISIBLE_FAILURES - 1);
        let others = others.chain(failing(true).take(MOST_REVEALED_FAILURES));
        let cases = smallest.into_iter().chain(others);
        cases
            .filter_map(|case| FailingCase::recorded(self.view.style, case))
            .collect()
    }

    fn hidden_failures(&self) -> usize {
        let hidden = self.view.cases.iter().filter(|case| case.open().is_none());
        hidden.filter(|case| case.verdict().is_failure()).count()
    }
}

fn group_tone(group: &GroupRecord, cases: &[SeenCase]) -> &'static str {
    let mut verdicts = cases.iter().map(SeenCase::verdict);
    match verdicts.find(|verdict| *verdict != Verdict::Accepted) {
        Some(verdict) => tone_of(&verdict),
        None if group.score.is_some_and(|score| score < group.max_score) => "limit",
        None => "good",
    }
}

fn group_score(group: &GroupRecord) -> String {
    let earned = group.score.map_or(ABSENT.to_owned(), points);
    format!("{earned} / {}", points(group.max_score))
}

fn passed(group: &GroupRecord, cases: &[SeenCase]) -> String {
    let verdicts = cases.iter().map(SeenCase::verdict);
    let passed = verdicts.filter(|it| *it == Verdict::Accepted).count();
    let earns_nothing = group.score == Some(0.0) && group.max_score > 0.0;
    match earns_nothing && (1..cases.len()).contains(&passed) {
        true => format!("{passed} of {} passed, and all must", cases.len()),
        false => format!("{passed} of {} passed", cases.len()),
    }
}

fn name_of(case: &SeenCase) -> String {
    case.open()
        .map_or("hidden".to_owned(), |open| safe(&open.id))
}

/// What a checker said of a case that passed, perhaps for part of its points.
fn remark(case: &SeenCase) -> Option<String> {
    let passed = case.open().filter(|open| open.failure.is_none())?;
    passed.team_message.as_deref().map(block)
}

fn milliseconds(count: Option<f64>) -> String {
    let duration = count.and_then(|count| Duration::try_from_secs_f64(count / 1000.0).ok());
    duration.map_or(ABSENT.to_owned(), time)
}
