//! The changes since a baseline in sentences, which every format shares.

use crate::format::time;
use gavel_model::{Change, Report, Slowdown, Verdict, counted};

/// Of cases that changed alike, this many are named.
const MAX_NAMED: usize = 6;

pub struct Sentence<'a> {
    pub label: &'static str,
    pub submission: Option<&'a str>,
    pub text: String,
    pub is_regression: bool,
}

/// Regressions first.
pub fn sentences(report: &Report) -> Vec<Sentence<'_>> {
    let mut alike: Vec<(Sentence, Vec<String>)> = Vec::new();
    for (sentence, item) in report.changes.iter().flatten().map(describe) {
        let is_alike = |other: &Sentence| {
            (other.label, other.submission, &other.text)
                == (sentence.label, sentence.submission, &sentence.text)
        };
        match alike.iter_mut().find(|(other, _)| is_alike(other)) {
            Some((_, items)) => items.extend(item),
            None => alike.push((sentence, Vec::from_iter(item))),
        }
    }
    let whole = alike.into_iter().map(|(mut sentence, items)| {
        if !items.is_empty() {
            sentence.text += &format!(" {}", items[..items.len().min(MAX_NAMED)].join(", "));
        }
        if items.len() > MAX_NAMED {
            sentence.text += &format!(" and {} more", items.len() - MAX_NAMED);
        }
        sentence
    });
    let mut whole: Vec<_> = whole.collect();
    whole.sort_by_key(|sentence| !sentence.is_regression);
    whole
}

pub fn summary(reports: &[&Report]) -> String {
    let changes = reports.iter().flat_map(|report| &report.changes).flatten();
    let regressions = changes.clone().filter(|change| change.is_regression());
    match (changes.count(), regressions.count()) {
        (0, _) => "Nothing has changed since the baseline.".to_owned(),
        (all, 0) => format!(
            "{} since the baseline; no regression.",
            counted(all, "change")
        ),
        (all, regressions) => format!(
            "{} since the baseline, with {}.",
            counted(all, "change"),
            counted(regressions, "regression")
        ),
    }
}

/// The start of a sentence, and this change's item in the list that ends it.
fn describe(change: &Change) -> (Sentence<'_>, Option<String>) {
    let listed = |label, what: &str, id: &String| (label, None, what.to_owned(), Some(id.clone()));
    let (label, submission, text, item) = match change {
        Change::NewProblem => ("new", None, "this problem".to_owned(), None),
        Change::NewSubmission(id) => listed("new", "solutions:", id),
        Change::GoneSubmission(id) => listed("gone", "solutions:", id),
        Change::NewCase(id) => listed("new", "cases:", id),
        Change::GoneCase(id) => listed("gone", "cases:", id),
        Change::Verdict {
            submission,
            case,
            before,
            now,
            is_regression,
        } => {
            let label = match now {
                _ if *is_regression => "broken",
                Verdict::Accepted => "fixed",
                _ => "changed",
            };
            let place = if case.is_some() { "on" } else { "overall" };
            let text = format!("{submission}: {before} → {now} {place}");
            (label, Some(&**submission), text, case.clone())
        }
        Change::Slower(slowdown) => {
            let (submission, item) = (&*slowdown.submission, Some(slower(slowdown)));
            ("slower", Some(submission), format!("{submission}:"), item)
        }
    };
    let sentence = Sentence {
        label,
        submission,
        text,
        is_regression: change.is_regression(),
    };
    (sentence, item)
}

fn slower(slowdown: &Slowdown) -> String {
    let place = slowdown.case.as_deref().unwrap_or("all cases together");
    let (before, now) = (time(slowdown.before), time(slowdown.now));
    format!("{:.1}× on {place} ({before} → {now})", slowdown.factor)
}
