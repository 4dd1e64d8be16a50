//! One failing case in full.

use super::style::{self, BAD, FAINT, GOOD, STRONG, WIDTH, cut, paint, wrap};
use crate::format::{spelled_out, spelled_out_lines};
use gavel_model::{
    Bytes, CaseResult, CheckerFeedback, DiffLine, DiffSide, Failure, Input, PartialScore, Report,
    Style, SubmissionResult, Value, counted, visible,
};

const LABEL: usize = 13;
pub const ROOM: usize = WIDTH - LABEL;
const MAX_LINES: usize = 12;
const MAX_MESSAGE_LINES: usize = 30;
const MAX_EXPLANATION_LINES: usize = 60;

pub fn render(report: &Report, result: &SubmissionResult, case: &CaseResult) -> Vec<String> {
    let hidden = if case.hidden { ", hidden" } else { "" };
    let title = wrap(
        &format!(
            "Smallest failing case: {} ({}{hidden})",
            case.id, case.verdict
        ),
        0,
    );
    let mut lines: Vec<_> = title.iter().map(|line| paint(STRONG, line)).collect();
    lines.extend(body(report, result, case));
    lines
}

/// A failing case without its title and without colour, for other formats.
pub fn plain_case(report: &Report, result: &SubmissionResult, case: &CaseResult) -> String {
    without_colour(&body(report, result, case))
}

pub fn plain_input(names: &[String], given: &Input) -> String {
    without_colour(&input(names, given))
}

fn without_colour(lines: &[String]) -> String {
    anstream::adapter::strip_str(&lines.join("\n")).to_string()
}

fn body(report: &Report, result: &SubmissionResult, case: &CaseResult) -> Vec<String> {
    let mut lines = labelled("input", input(&report.param_names, &case.input));
    if let Some(failure) = &case.failure {
        lines.extend(details(
            failure,
            &case.checker_feedback,
            case.hint.as_deref(),
            result.style,
        ));
    }
    lines
}

pub fn details(
    failure: &Failure,
    said: &CheckerFeedback,
    hint: Option<&str>,
    style: Option<Style>,
) -> Vec<String> {
    let mut lines: Vec<_> = failure.diff.iter().map(diff_line).collect();
    lines.extend(labelled("dialogue", dialogue(failure)));
    lines.extend(
        failure
            .reason
            .iter()
            .flat_map(|reason| labelled("cause", quoting_prose(reason))),
    );
    lines.extend(checker_feedback(said));
    // A program's output is its answer, which the diff has shown.
    if style == Some(Style::Function) || failure.diff.is_empty() {
        lines.extend(labelled("it printed", printed(&failure.stdout)));
    }
    lines.extend(labelled("stderr", printed(&failure.stderr)));
    lines.extend(hint.iter().flat_map(|hint| labelled("hint", prose(hint))));
    lines.extend(
        failure
            .explanation
            .iter()
            .flat_map(|text| explanation(text)),
    );
    lines
}

fn prose(text: &str) -> Vec<String> {
    let lines = wrap(text, LABEL).into_iter();
    lines.map(|line| line.trim_start().to_owned()).collect()
}

/// Wraps text, for sentences that may quote a program's output.
fn quoting_prose(text: &str) -> Vec<String> {
    prose(&spelled_out_lines(text).join("\n"))
}

fn dialogue(failure: &Failure) -> Vec<String> {
    match failure.dialogue.as_deref() {
        None => Vec::new(),
        Some("") => vec![paint(FAINT, "(neither said anything)")],
        Some(text) => [
            vec![paint(FAINT, "(< the interactor, > the solution)")],
            printed(text),
        ]
        .concat(),
    }
}

/// What a checker or an interactor said.
fn checker_feedback(checker_feedback: &CheckerFeedback) -> Vec<String> {
    let credit = checker_feedback.credit.map(|credit| match credit {
        PartialScore::Points(points) => format!("{points} points"),
        PartialScore::Share(share) => format!("{share} of the case's points"),
    });
    let parts = [
        ("score", &credit),
        ("checker", &checker_feedback.team_message),
        ("for judges", &checker_feedback.judge_message),
    ];
    let parts = parts
        .into_iter()
        .filter_map(|(label, text)| Some((label, text.as_ref()?)));
    parts
        .flat_map(|(label, text)| labelled(label, shortened(quoting_prose(text))))
        .collect()
}

/// A case that passed with a checker's score, for a submission that lacks nothing else.
pub fn partly_scored(case: &CaseResult) -> Vec<String> {
    let title = wrap(&format!("Lowest score from the checker: {}", case.id), 0);
    let title = title.iter().map(|line| paint(STRONG, line));
    title
        .chain(checker_feedback(&case.checker_feedback))
        .collect()
}

/// It may hold a drawing, so only a line that is too long is broken.
fn explanation(text: &str) -> Vec<String> {
    let mut lines = wrap(text, 2);
    if lines.len() > MAX_EXPLANATION_LINES {
        lines.truncate(MAX_EXPLANATION_LINES);
        lines.push(paint(FAINT, "  … (--json has more)"));
    }
    lines.insert(0, String::new());
    lines
}

/// A compiler's own lines stay whole, since its marks point into them.
pub fn message(text: &str) -> Vec<String> {
    let is_sentence = |line: &str| line.ends_with(['.', ':']) || !text.contains('\n');
    let lines = text
        .lines()
        .flat_map(|line| match is_sentence(line) && !line.starts_with(' ') {
            true => wrap(&spelled_out_lines(line).concat(), 2),
            false => vec![format!(
                "  {}",
                cut(&spelled_out_lines(line).concat(), 3 * WIDTH)
            )],
        });
    let mut lines: Vec<_> = lines.take(MAX_MESSAGE_LINES + 1).collect();
    if let Some(last) = lines.get_mut(MAX_MESSAGE_LINES) {
        *last = paint(FAINT, "  … (--json has more)");
    }
    lines
}

pub fn labelled(label: &str, lines: Vec<String>) -> Vec<String> {
    let labels = std::iter::once(label).chain(std::iter::repeat(""));
    labels
        .zip(lines)
        .map(|(label, line)| format!("  {label:<0$}{line}", LABEL - 2))
        .collect()
}

fn diff_line(line: &DiffLine) -> String {
    let (label, style) = match line.side {
        DiffSide::Expected => ("expected", GOOD),
        DiffSide::Actual => ("got", BAD),
        DiffSide::Both => ("right", anstyle::Style::new()),
        DiffSide::Position => ("output", FAINT),
        DiffSide::Pointer => ("", BAD),
    };
    let text = if line.text.is_empty() {
        "(blank line)"
    } else {
        &line.text
    };
    format!("  {label:<0$}{1}", LABEL - 2, paint(style, text))
}

pub fn printed(text: &str) -> Vec<String> {
    let lines = spelled_out_lines(text.trim_start_matches('\n').trim_end()).into_iter();
    shortened(lines.map(|line| cut(&line, ROOM)).collect())
}

fn shortened(mut lines: Vec<String>) -> Vec<String> {
    if lines.len() > MAX_LINES + 1 {
        let gap = MAX_LINES / 2..lines.len() - MAX_LINES / 2;
        lines.splice(gap, [paint(FAINT, "…")]);
    }
    lines
}

pub fn input(names: &[String], input: &Input) -> Vec<String> {
    match input {
        Input::Arguments(values) => names
            .iter()
            .zip(values)
            .flat_map(|(name, value)| argument(name, value))
            .collect(),
        Input::Stored(stored) => {
            let mut lines = self::input(names, &Input::Text(stored.opening.clone()));
            lines.truncate(MAX_LINES);
            lines.push(paint(
                FAINT,
                &format!("… {} in all", Bytes(stored.size as u64)),
            ));
            lines
        }
        Input::Text(text) if text.is_empty() => vec![paint(FAINT, "(nothing)")],
        Input::Text(text) => {
            let all = text.trim_ascii_end().split(|byte| *byte == b'\n');
            let shown = |line: &[u8]| cut(&visible(&line[..line.len().min(4 * ROOM)]), ROOM);
            let mut lines: Vec<_> = all.clone().take(MAX_LINES).map(shown).collect();
            if all.clone().count() > MAX_LINES {
                lines.push(paint(
                    FAINT,
                    &format!("… {} in all", counted(all.count(), "line")),
                ));
            }
            lines
        }
    }
}

/// Shows an argument on one line if it fits; a grid otherwise with a line for each row.
fn argument(name: &str, value: &Value) -> Vec<String> {
    let start =
        |value: &Value| spelled_out(&value.to_string().chars().take(4 * ROOM).collect::<String>());
    let line = format!("{name} = {}", start(value));
    let rows = value.items();
    if style::cut(&line, ROOM) == line {
        return vec![line];
    }
    let Some(Value::List(first)) = rows.first() else {
        let length = if rows.is_empty() {
            counted(value.size(), "byte")
        } else {
            counted(rows.len(), "element")
        };
        return vec![cut(&line, ROOM), paint(FAINT, &format!("({length})"))];
    };
    let shown = if value.size() > Failure::MAX_VALUE_SIZE {
        3
    } else {
        MAX_LINES
    };
    let mut lines = vec![format!("{name} =")];
    lines.extend(
        rows.iter()
            .take(shown)
            .map(|row| cut(&format!("  {}", start(row)), ROOM)),
    );
    if rows.len() > shown || lines.iter().any(|line| line.ends_with('…')) {
        let (count, length) = (counted(rows.len(), "row"), counted(first.len(), "element"));
        let which = if value.is_jagged() { ", the first" } else { "" };
        lines.push(paint(FAINT, &format!("  ({count}{which} of {length})")));
    }
    lines
}
