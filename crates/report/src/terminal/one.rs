//! The report on a single submission.

use super::{
    case,
    style::{self, FAINT, STRONG, fit, paint, style_of, wrap},
};
use crate::format::{points, safe};
use gavel_model::{
    CaseResult, GroupScore, PartialScore, Report, SubmissionResult, Verdict, counted,
};
use std::collections::BTreeMap;

pub const ONLY_EXAMPLES: &str = "Only examples were tried, so it may still be wrong or too slow.";

pub fn render(report: &Report, result: &SubmissionResult) -> Vec<String> {
    let facts = result
        .language
        .as_deref()
        .into_iter()
        .chain(result.style.map(|style| style.name()));
    let facts: Vec<_> = facts
        .map(safe)
        .chain([format!("sandbox: {}", report.sandbox)])
        .collect();
    let mut lines = vec![
        paint(
            STRONG,
            &style::cut(
                &safe(&format!("{}: {}", report.title, result.name)),
                style::WIDTH,
            ),
        ),
        paint(FAINT, &facts.join(", ")),
    ];
    lines.extend(notes(result));
    lines.push(String::new());
    if result.cases.iter().any(|case| case.cost.is_some()) {
        let width = style::widest(result.groups.iter().map(|group| &group.name)).min(20);
        lines.extend(
            result
                .groups
                .iter()
                .map(|group| group_line(result, group, width)),
        );
        lines.push(String::new());
    }
    match report.has_only_examples && result.verdict == Verdict::Accepted {
        true => lines.extend(
            wrap(
                &format!(
                    "It passes {}. {ONLY_EXAMPLES}",
                    counted(result.cases.len(), "example")
                ),
                0,
            )
            .iter()
            .map(|it| paint(style::DOUBTFUL, it)),
        ),
        false => lines.push(headline(result)),
    }
    lines.extend(
        result
            .unmet()
            .into_iter()
            .flat_map(|it| wrap(&format!("Not as expected: {it}."), 0)),
    );
    lines.extend(other_failures(result));
    lines.extend(why_not_run(result));
    lines.extend(costs(result));
    lines.extend(details(report, result));
    lines
}

pub fn notes(result: &SubmissionResult) -> Vec<String> {
    let lines = result
        .notes
        .iter()
        .flat_map(|note| wrap(&format!("note: {note}"), 0));
    lines.map(|line| paint(FAINT, &line)).collect()
}

/// Its message, and its smallest failing case.
pub fn details(report: &Report, result: &SubmissionResult) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(message) = &result.message {
        lines.push(String::new());
        lines.extend(case::message(message));
    }
    if let Some(failing) = result.smallest_failure().filter(|case| case.cost.is_some()) {
        lines.push(String::new());
        lines.extend(case::render(report, result, failing));
    } else if let Some(lowest) = lowest_credit(result) {
        lines.push(String::new());
        lines.extend(case::partly_scored(lowest));
    }
    lines
}

fn lowest_credit(result: &SubmissionResult) -> Option<&CaseResult> {
    result.score().filter(|score| *score < result.max_score())?;
    let credited = result
        .cases
        .iter()
        .filter_map(|case| match case.checker_feedback.credit? {
            PartialScore::Points(amount) | PartialScore::Share(amount) => Some((case, amount)),
        });
    Some(credited.min_by(|a, b| a.1.total_cmp(&b.1))?.0)
}

fn tally(cases: &[CaseResult]) -> BTreeMap<Verdict, usize> {
    let mut counts = BTreeMap::new();
    for case in cases {
        *counts.entry(case.verdict).or_default() += 1;
    }
    counts
}

fn group_line(result: &SubmissionResult, group: &GroupScore, width: usize) -> String {
    let cases = &result.cases[group.cases.clone()];
    let mut verdicts = cases.iter().map(|case| case.verdict);
    let verdict = verdicts
        .find(|verdict| *verdict != Verdict::Accepted)
        .unwrap_or(Verdict::Accepted);
    let counts = tally(cases)
        .into_iter()
        .map(|(verdict, count)| match verdict {
            Verdict::Accepted => format!("{count} passed"),
            Verdict::WrongAnswer => format!("{count} wrong"),
            Verdict::Unsure => format!("{count} unsure"),
            other => format!("{count} {}", other.in_words()),
        });
    let earned = result
        .score()
        .map_or("-".to_owned(), |_| points(group.score));
    let score = format!("{earned}/{}", points(group.max_score));
    let counts = style::cut(
        &counts.collect::<Vec<_>>().join(", "),
        style::WIDTH - width - 20,
    );
    let (name, verdict) = (
        fit(&group.name, width),
        paint(style_of(verdict), &format!("{verdict:4}")),
    );
    format!("  {name}  {verdict} {score:>9}  {counts}")
}

fn headline(result: &SubmissionResult) -> String {
    let verdict = result.verdict;
    let mut line = paint(
        style_of(verdict),
        &format!("{verdict}: {}", verdict.in_words()),
    );
    if result.expected_verdict != Verdict::Accepted && result.unmet().is_none() {
        line += &match result.as_expected() {
            true => " (expected)".to_owned(),
            false => format!(" (expected {})", result.expected_verdict),
        };
    }
    match result.score() {
        Some(score) => format!(
            "{line}. Score: {} of {}.",
            points(score),
            points(result.max_score())
        ),
        None if result.is_judged() => format!("{line}."),
        None => format!("{line}. There is no score; this says nothing about the solution."),
    }
}

fn other_failures(result: &SubmissionResult) -> Vec<String> {
    let others = tally(&result.cases).into_iter();
    let others = others.filter(|(verdict, _)| verdict.is_failure() && *verdict != result.verdict);
    let sentence = |(verdict, count): (Verdict, usize)| {
        let first = result.cases.iter().find(|case| case.verdict == verdict);
        let (words, first) = (verdict.in_words(), first.map_or("", |case| &case.id));
        wrap(
            &format!(
                "Also {verdict} ({words}) on {}, such as {first}.",
                counted(count, "case")
            ),
            0,
        )
    };
    others.flat_map(sentence).collect()
}

fn why_not_run(result: &SubmissionResult) -> Option<String> {
    let is_cut_short = result.score().is_some()
        && result.verdict != Verdict::CompileError
        && tally(&result.cases).contains_key(&Verdict::Skipped);
    let words = "An all-or-nothing group stops at its first failure; --all runs the rest.";
    is_cut_short.then(|| paint(FAINT, words))
}

fn costs(result: &SubmissionResult) -> Vec<String> {
    let (Some((case, cost)), Some(memory)) = (result.slowest_case(), result.peak_memory()) else {
        return Vec::new();
    };
    let (used, limit) = (
        crate::format::time(cost.cpu),
        crate::format::time(result.limits.time),
    );
    let reference = case
        .reference_cpu
        .map(|cpu| format!(" (reference: {})", crate::format::time(cpu)));
    let reference = reference.unwrap_or_default();
    let time = match case.verdict {
        Verdict::TimeLimit if cost.cpu < result.limits.time => {
            format!("stopped after waiting {}", crate::format::time(cost.wall))
        }
        Verdict::TimeLimit => format!("over the limit of {limit}"),
        _ => format!("{used} of {limit}"),
    };
    // A suite's command does not time its tests.
    let mut text = match cost.cpu.is_zero() && cost.wall.is_zero() {
        true => String::new(),
        false => format!("Slowest case: {time}{reference}, {}.\n", case.id),
    };
    text += &format!("Peak memory: {memory} of {}.", result.limits.memory);
    let cached = result.cases.iter().filter(|case| case.cached).count();
    if cached > 0 {
        text += &format!(" {} from the cache.", counted(cached, "result"));
    }
    wrap(&text, 0)
}
