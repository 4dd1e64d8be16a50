//! A result from a server, as its student may see it.

use super::{
    case,
    style::{self, FAINT, STRONG, fit, paint, style_of, wrap},
};
use crate::format::points;
use gavel_model::{
    CaseRecord, CheckerFeedback, DiffLine, Failure, FailureRecord, GroupRecord, NamedInput,
    StudentCase, StudentView, Verdict, counted,
};

pub fn render(view: &StudentView) -> String {
    let notes = view.notes.iter();
    let notes = notes.flat_map(|note| wrap(&format!("note: {note}"), 0));
    let mut lines = Vec::from_iter(notes.map(|line| paint(FAINT, &line)));
    if view.cases.iter().any(|case| case.cpu_ms().is_some()) {
        let width = style::widest(view.groups.iter().map(|group| &group.name)).min(20);
        let groups = view.groups_with_cases();
        lines.extend(groups.map(|(group, cases)| group_line(group, cases, width)));
        lines.push(String::new());
    }
    let verdict = view.verdict;
    let headline = format!("{verdict}: {}", verdict.in_words());
    let score = view.score.map(|score| {
        let (score, most) = (points(score), points(view.max_score));
        format!(" Score: {score} of {most}.")
    });
    let headline = paint(style_of(verdict), &headline);
    lines.push(format!("{headline}.{}", score.unwrap_or_default()));
    if let Some(message) = &view.message {
        lines.push(String::new());
        lines.extend(case::message(message));
    } else if verdict.is_failure() && view.smallest_failure().is_none() {
        lines.push("It fails only on hidden cases.".to_owned());
    }
    if let Some((case, failure)) = view.smallest_failure() {
        lines.push(String::new());
        lines.extend(failing_case(view, case, failure));
    }
    lines.join("\n") + "\n"
}

fn group_line(group: &GroupRecord, cases: &[StudentCase], width: usize) -> String {
    let verdicts = cases.iter().map(StudentCase::verdict);
    let others = Vec::from_iter(verdicts.filter(|verdict| *verdict != Verdict::Accepted));
    let verdict = others.first().copied().unwrap_or(Verdict::Accepted);
    let earned = group.score.map_or("-".to_owned(), points);
    format!(
        "  {}  {} {:>9}  {} of {} passed",
        fit(&group.name, width),
        paint(style_of(verdict), &format!("{verdict:4}")),
        format!("{earned}/{}", points(group.max_score)),
        cases.len() - others.len(),
        counted(cases.len(), "case"),
    )
}

fn failing_case(view: &StudentView, case: &CaseRecord, failure: &FailureRecord) -> Vec<String> {
    let title = format!("Smallest failing case: {} ({})", case.id, case.verdict);
    let mut lines = Vec::from_iter(wrap(&title, 0).iter().map(|line| paint(STRONG, line)));
    let input = match &failure.input {
        Some(NamedInput::Arguments(named)) => {
            String::from_iter(named.iter().map(|(name, it)| format!("{name} = {it}\n")))
        }
        Some(NamedInput::Text(text)) => text.clone(),
        None if failure.dialogue.is_some() => "(only the interactor reads it)".to_owned(),
        None => "(too large to show)".to_owned(),
    };
    lines.extend(case::labelled("input", case::printed(&input)));
    let mut details = Failure {
        reason: failure.message.clone(),
        dialogue: failure.dialogue.clone(),
        stdout: failure.stdout.clone(),
        stderr: failure.stderr.clone(),
        explanation: failure.explanation.clone(),
        ..Failure::default()
    };
    // It comes from another machine, and `details` takes a diff to be safe already.
    details
        .diff
        .extend(failure.diff.0.iter().map(|line| DiffLine {
            side: line.side,
            text: crate::format::spelled_out(&line.text),
        }));
    let said = CheckerFeedback {
        team_message: case.team_message.clone(),
        ..CheckerFeedback::default()
    };
    lines.extend(case::details(
        &details,
        &said,
        failure.hint.as_deref(),
        view.style,
    ));
    lines
}
