//! The right answer to each case, from the reference or from the case itself.

use super::{
    Setback,
    cases::{self, ReadyCase},
    layout::Layout,
    sheet::Mark,
};
use crate::{
    cache::Key,
    model::{Answer, Failure, Problem, Remarks, Side, Verdict},
};
use std::time::Duration;

pub struct Expected {
    pub answer: Answer,
    /// Of the input and this answer.
    pub key: Key,
    pub reference_cpu: Option<Duration>,
}

/// The answers that a problem's cases were judged by.
pub struct AnswerKey {
    /// In report order.
    pub answers: Vec<Answer>,
    /// Why they all had to come from the problem's files.
    pub reference_skipped: Option<String>,
    /// A fault of the problem that harms only solutions that print their answer.
    pub unfit_for_programs: Option<String>,
}

impl AnswerKey {
    pub(super) fn new(
        problem: &Problem,
        cases: &[ReadyCase],
        expected: Vec<Expected>,
        reference_skipped: Option<String>,
    ) -> AnswerKey {
        let answers: Vec<_> = expected.into_iter().map(|it| it.answer).collect();
        AnswerKey {
            unfit_for_programs: undeclared_jagged_answer(problem, cases, &answers),
            answers,
            reference_skipped,
        }
    }
}

/// Contest text cannot tell such rows apart. Changing to JSON unasked is no cure: what a program is
/// given would then depend on which cases are chosen.
fn undeclared_jagged_answer(
    problem: &Problem,
    cases: &[ReadyCase],
    answers: &[Answer],
) -> Option<String> {
    problem
        .signature
        .as_ref()
        .filter(|signature| Layout::of(signature) == Layout::Contest)?;
    let is_jagged = |answer: &Answer| matches!(answer, Answer::Value(value) if value.is_jagged());
    let case = cases[answers.iter().position(is_jagged)?].case;
    Some(format!(
        "{}: the reference's answer to {} has an empty row or rows of different lengths, which a \
         program cannot print as contest text. Write such an answer as a case's `expected`, or make \
         the type list<list<...>>; programs then read and print JSON",
        case.origin, case.id
    ))
}

/// Says so if a case's input is no longer the one whose answer was pinned.
pub fn stale_pin(problem: &Problem, cases: &[ReadyCase]) -> Option<String> {
    let mut unpinned = cases.iter().filter(|case| case.pin.is_none());
    let (case, pin) = unpinned.find_map(|case| Some((case, cases::pin_of(problem, case.case)?)))?;
    Some(format!(
        "{}: the input of {} has changed since its answer was pinned, so the pin is not used; run gavel check --record",
        pin.origin, case.case.id
    ))
}

pub fn key_of(case: &ReadyCase, answer: Option<&Answer>) -> Key {
    let key = Key::of("case").key(case.key);
    match answer {
        Some(Answer::Value(value)) => key.bytes(value.to_string()),
        Some(Answer::Text(text)) => key.bytes(text),
        None => key,
    }
    .finish()
}

/// `marks` are the reference's, or all `None` where there is none to run.
pub fn expected_answers(
    cases: &[ReadyCase],
    marks: Vec<Option<Mark>>,
) -> Result<Vec<Expected>, Setback> {
    for (case, mark) in cases.iter().zip(&marks) {
        if let Some(Mark {
            verdict,
            failure: Some(failure),
            remarks,
            ..
        }) = mark
        {
            return Err(blame(case, *verdict, failure, remarks));
        }
    }
    let expected = |(case, mark): (&ReadyCase, Option<Mark>)| {
        let reference_cpu = mark
            .as_ref()
            .and_then(|mark| mark.cost)
            .map(|cost| cost.cpu);
        let answer = case
            .written_answer()
            .cloned()
            .or_else(|| Some(mark?.answer?.into()));
        let answer =
            answer.ok_or_else(|| Setback::Judge(format!("{} has no answer", case.case.id)))?;
        let key = key_of(case, Some(&answer));
        Ok(Expected {
            answer,
            key,
            reference_cpu,
        })
    };
    cases.iter().zip(marks).map(expected).collect()
}

fn blame(case: &ReadyCase, verdict: Verdict, failure: &Failure, remarks: &Remarks) -> Setback {
    let (origin, id) = (&case.case.origin, &case.case.id);
    let mut message = match (&failure.reason, case.pin) {
        (None, Some(pin)) => format!(
            "{}: the reference disagrees with the pinned answer on {id}. If the change is meant, run gavel check --record",
            pin.origin
        ),
        (Some(reason), Some(pin)) if verdict == Verdict::WrongAnswer => format!(
            "{}: the reference gets WA against the pinned answer on {id}: {reason}. If the change is meant, run gavel check --record",
            pin.origin
        ),
        (Some(reason), _) => format!("{origin}: the reference gets {verdict} on {id}: {reason}"),
        (None, None) => format!("{origin}: the reference disagrees with `expected` on {id}"),
    };
    for line in &failure.diff {
        let label = match line.side {
            Side::Expected => "expected: ",
            Side::Actual => "reference:",
            Side::Both | Side::Position | Side::Pointer => "          ",
        };
        message += &format!("\n  {label} {}", line.text);
    }
    for text in [
        &failure.dialogue,
        &remarks.team_message,
        &remarks.judge_message,
    ]
    .into_iter()
    .flatten()
    {
        message.extend(text.lines().map(|line| format!("\n  {line}")));
    }
    let message = format!("{message}\n{}", failure.stderr)
        .trim_end()
        .to_owned();
    match verdict {
        Verdict::JudgeError => Setback::Judge(message),
        _ => Setback::Problem(message),
    }
}
