//! Names a habit that gives a failure like this one, and its remedy. It never changes a verdict.

mod answer;
mod code;

use gavel_model::{CaseDetails, CaseOptions, CaseResult, Input, Problem, Verdict};
use std::sync::OnceLock;

/// A solution's source, and what is found in it once for all of its cases.
pub struct Code {
    text: String,
    missing_return: OnceLock<Option<String>>,
}

impl Code {
    pub fn new(text: String) -> Code {
        Code {
            text,
            missing_return: OnceLock::new(),
        }
    }

    fn missing_return(&self, problem: &Problem) -> Option<String> {
        let entry = problem.signature().map(|it| &*it.name);
        let find = || code::missing_return(&self.text, entry);
        self.missing_return.get_or_init(find).clone()
    }
}

pub fn add(
    case: &mut CaseResult,
    problem: &Problem,
    options: &CaseOptions,
    language: Option<&str>,
    code: &Code,
) {
    if language == Some("cpp")
        && case.verdict.is_failure()
        && case.verdict != Verdict::JudgeError
        && let Some(details) = case.details.as_deref_mut()
        && let Some(advice) = code.missing_return(problem)
    {
        details.advice = Some(advice);
        return;
    }
    let is_plain = matches!(case.verdict, Verdict::WrongAnswer | Verdict::RuntimeError);
    let Some(details) = case.details.as_deref_mut().filter(|_| is_plain) else {
        return;
    };
    // Where a program or a test decides, the expected answer says little.
    let is_compared = case.verdict == Verdict::WrongAnswer
        && !problem.checking.is_custom()
        && problem.suite().is_none();
    if let Some(step) = first_wrong_step(&case.input, details) {
        details.advice = Some(step);
        return;
    }
    let failure = answer::Failure {
        details,
        input: &case.input,
        compare: options.compare.unwrap_or(problem.compare),
    };
    let by_answer = is_compared.then(|| failure.habit()).flatten();
    let by_code = || {
        code::habit(
            case.verdict,
            details,
            language.unwrap_or_default(),
            &code.text,
        )
    };
    details.advice = by_answer.or_else(by_code).map(String::from);
}

/// Among many results, says which call gave the first wrong one.
fn first_wrong_step(input: &Input, details: &CaseDetails) -> Option<String> {
    let Input::Arguments(arguments) = input else {
        return None;
    };
    let (expected, actual) = (
        details.expected.as_ref()?.items(),
        details.actual.as_ref()?.items(),
    );
    let at = expected
        .iter()
        .zip(actual)
        .position(|(wanted, own)| wanted != own)?;
    let step = arguments.first()?.items().get(at)?;
    Some(format!(
        "Call {at}, {}, gave {} where {} is expected.",
        step.as_call("")?,
        actual[at],
        expected[at]
    ))
}
