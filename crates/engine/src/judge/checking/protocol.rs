//! What a checker or an interactor means by how it ended and by what it wrote.

use super::{CheckerProgram, CheckerResult, sandbox::CheckerSandbox};
use crate::judge::{jury_program::JuryRun, termination::bad_termination};
use gavel_model::{CaseDetails, CheckerFeedback, PartialScore, Protocol, Verdict};
use gavel_sandbox::{Run, Termination};

const MAX_FEEDBACK_LENGTH: u64 = 1 << 20;
/// How the lines start with which `testlib.h` ends.
const TESTLIB_WORDS: [&str; 7] = [
    "ok",
    "wrong answer",
    "wrong output format",
    "unexpected eof",
    "FAIL",
    "points ",
    "partially correct (",
];

/// What Python, Java, Node, Go and Rust print as they die of an exception, and shells of a typo.
const CRASH_SIGNS: [&str; 7] = [
    "Traceback (most recent call last):",
    "Exception in thread \"",
    "\nNode.js v",
    "\ngoroutine ",
    " panicked at ",
    ": Syntax error: ",
    ": syntax error near unexpected token ",
];

#[derive(Debug, PartialEq)]
enum Meaning {
    Accepts(Option<PartialScore>),
    Rejects,
    /// It ended by the protocol, and yet gave no verdict. The words follow its title.
    Fails(String),
    Unknown,
}

pub fn accepts(protocol: Protocol, run: &Run) -> bool {
    matches!(meaning(protocol, run, &[]), Meaning::Accepts(_))
}

/// `heard` is what the solution gave it.
pub fn checker_result(
    checker_program: &CheckerProgram,
    ended: &JuryRun,
    checker_sandbox: &CheckerSandbox,
    heard: &[u8],
) -> CheckerResult {
    let (protocol, title) = (checker_program.checker.protocol, checker_program.title);
    let file = |name| checker_sandbox.feedback(name, MAX_FEEDBACK_LENGTH);
    let message = |parts: &[&[u8]]| {
        let texts = parts
            .iter()
            .map(|part| CaseDetails::both_ends(part.trim_ascii()));
        let texts: Vec<_> = texts.filter(|text| !text.is_empty()).collect();
        (!texts.is_empty()).then(|| ended.text(texts.join("\n").as_bytes()))
    };
    let [for_judges, error, for_team] = ["judgemessage.txt", "judgeerror.txt", "teammessage.txt"]
        .map(|name| file(name).unwrap_or_default());
    let mut checker_feedback = CheckerFeedback {
        credit: None,
        judge_message: message(&[&for_judges, &error, &ended.run.stdout, &ended.run.stderr]),
        team_message: message(&[&for_team]),
    };
    let mut meaning = meaning(protocol, &ended.run, heard);
    // Students read the reason, so it must not quote what the program printed.
    let termination = match meaning {
        Meaning::Unknown => ended.run.termination,
        _ => Termination::Exited(0),
    };
    let trouble = bad_termination(
        &ended.program,
        ended.limits,
        &Run::quiet(termination, ended.run.usage),
    );
    if protocol == Protocol::Kattis && matches!(meaning, Meaning::Accepts(_) | Meaning::Rejects) {
        match kattis_credit(file) {
            Ok(credit) => checker_feedback.credit = credit,
            Err(why) => meaning = Meaning::Fails(why.to_string()),
        }
    }
    let has_hung = matches!(trouble, Some((Verdict::TimeLimit, _)));
    let failed = |why: String| (Verdict::JudgeError, Some(format!("{title} {why}")));
    let (verdict, reason) = match (trouble, meaning, ended.run.termination) {
        (None | Some((Verdict::RuntimeError, _)), Meaning::Unknown, Termination::Exited(code)) => {
            failed(match has_crashed(&ended.run, heard) {
                true => format!("crashed, with exit code {code}"),
                false => format!("exited with code {code}; {}", codes_of(protocol)),
            })
        }
        (Some((_, why)), ..) => failed(format!("failed: {why}")),
        (None, Meaning::Accepts(credit), _) => {
            checker_feedback.credit = checker_feedback.credit.or(credit);
            (Verdict::Accepted, None)
        }
        (None, Meaning::Rejects, _) => {
            let reason = format!("{title} rejects this answer");
            (Verdict::WrongAnswer, Some(reason))
        }
        (None, Meaning::Fails(why), _) => failed(why),
        (None, Meaning::Unknown, _) => failed("crashed".to_owned()),
    };
    CheckerResult {
        verdict,
        reason,
        checker_feedback,
        has_hung,
    }
}

fn codes_of(protocol: Protocol) -> &'static str {
    match protocol {
        Protocol::Kattis => "in the Kattis protocol, 42 accepts and 43 rejects",
        Protocol::Testlib => {
            "in the testlib protocol, 0 accepts, 1 and 2 reject, and 7 gives points"
        }
    }
}

fn meaning(protocol: Protocol, run: &Run, heard: &[u8]) -> Meaning {
    match (protocol, run.termination) {
        (Protocol::Kattis, Termination::Exited(42)) => Meaning::Accepts(None),
        (Protocol::Kattis, Termination::Exited(43)) => Meaning::Rejects,
        (Protocol::Testlib, Termination::Exited(code)) => testlib_meaning(code, run, heard),
        _ => Meaning::Unknown,
    }
}

/// A sign that it may only be quoting does not count.
pub fn has_crashed(run: &Run, heard: &[u8]) -> bool {
    let has = |text, sign| String::from_utf8_lossy(text).contains::<&str>(sign);
    CRASH_SIGNS
        .iter()
        .any(|sign| has(&run.stderr, sign) && !has(heard, sign.trim()))
}

fn testlib_meaning(code: i32, run: &Run, heard: &[u8]) -> Meaning {
    let said = String::from_utf8_lossy(&run.stderr);
    // The first, since the lines of the message that follows may be the solution's.
    let is_verdict = |line: &&str| TESTLIB_WORDS.iter().any(|word| line.starts_with(word));
    let line = said.lines().find(is_verdict).unwrap_or_default();
    let scored = |amount: f64, credit| match amount > 0.0 {
        true => Meaning::Accepts(Some(credit)),
        false => Meaning::Rejects,
    };
    // Its exit code is that number, or 50 more, and so may look like any other.
    if let Some(percent) = partial_result(line).filter(|it| [*it, it + 50].contains(&code)) {
        return match percent {
            0..=100 => scored(
                percent.into(),
                PartialScore::Share(f64::from(percent) / 100.0),
            ),
            _ => Meaning::Fails(format!("gave _pc({percent}), which is over 100 percent")),
        };
    }
    let is_rejection = line.starts_with("wrong") || line.starts_with("unexpected");
    match code {
        0 => Meaning::Accepts(None),
        // These are also how Python, Java, Node and Go die of an exception.
        1 | 2 if is_rejection || !has_crashed(run, heard) => Meaning::Rejects,
        8 if is_rejection => Meaning::Rejects,
        3 => Meaning::Fails("says that it, the input or the expected answer is faulty".to_owned()),
        7 => {
            let words = line.strip_prefix("points ").unwrap_or_default();
            match words.split_whitespace().next().and_then(finite) {
                Some(points) if points >= 0.0 => scored(points, PartialScore::Points(points)),
                _ => Meaning::Fails("exited with code 7, but printed no `points N`".to_owned()),
            }
        }
        _ => Meaning::Unknown,
    }
}

fn partial_result(line: &str) -> Option<i32> {
    let (number, _) = line.strip_prefix("partially correct (")?.split_once(')')?;
    number.parse::<u8>().ok().map(i32::from)
}

fn finite(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

/// What is wrong with a Kattis checker's feedback files. The words follow the checker's title.
#[derive(Debug, thiserror::Error)]
enum ScoreFileError {
    #[error("wrote a {0} that is not one number")]
    NotANumber(&'static str),

    #[error("wrote both score.txt and score_multiplier.txt")]
    BothFiles,
    #[error("gave a multiplier of {0}, outside 0 to 1")]
    Multiplier(f64),
}

fn kattis_credit(
    file: impl Fn(&'static str) -> Option<Vec<u8>>,
) -> Result<Option<PartialScore>, ScoreFileError> {
    let number = |name| {
        let read = |bytes: Vec<u8>| finite(String::from_utf8_lossy(&bytes).trim());
        let number = file(name).map(read);
        let number = number.map(|it| it.ok_or(ScoreFileError::NotANumber(name)));
        number.transpose()
    };

    match (number("score.txt")?, number("score_multiplier.txt")?) {
        (Some(_), Some(_)) => Err(ScoreFileError::BothFiles),
        (_, Some(share @ 0.0..=1.0)) => Ok(Some(PartialScore::Share(share))),
        (_, Some(share)) => Err(ScoreFileError::Multiplier(share)),
        (points, None) => Ok(points.map(PartialScore::Points)),
    }
}

#[cfg(test)]
mod tests {
    use super::{Meaning::*, *};
    use gavel_sandbox::Usage;

    #[test]
    fn testlib_endings_mean_what_their_code_and_first_words_say() {
        let crash = "Traceback (most recent call last):\n  File \"c.py\"\nValueError: x";
        let share = |share| Some(Accepts(Some(PartialScore::Share(share))));
        let quoted = format!("wrong answer found {crash}\npartially correct (1) ");
        let table = [
            (0, "ok 3 numbers", Some(Accepts(None))),
            (1, "", Some(Rejects)),
            (2, "wrong output format Extra", Some(Rejects)),
            (8, "unexpected eof ", Some(Rejects)),
            (8, "", Some(Unknown)),
            (1, crash, Some(Unknown)),
            (2, "panic: x\n\ngoroutine 1 [running]:", Some(Unknown)),
            (2, "c: 3: Syntax error: \"fi\" unexpected", Some(Unknown)),
            (1, "FormatError: two numbers", Some(Rejects)),
            (1, "got Exception in thread \"a\"", Some(Rejects)),
            (1, &quoted, Some(Rejects)),
            (5, "", Some(Unknown)),
            (
                7,
                "points 2.5 near",
                Some(Accepts(Some(PartialScore::Points(2.5)))),
            ),
            (7, "points 0", Some(Rejects)),
            (0, "partially correct (0) ", Some(Rejects)),
            (3, "partially correct (3) ", share(0.03)),
            (90, "partially correct (40) ", share(0.4)),
            (3, "FAIL no jury answer", None),
            (7, "points points_info=a", None),
            (7, "points nan", None),
            (150, "partially correct (150) ", None),
        ];
        for (code, said, wanted) in table {
            let mut run = Run::quiet(Termination::Exited(code), Usage::default());
            run.stderr = said.into();
            let found = Some(meaning(
                Protocol::Testlib,
                &run,
                b"Exception in thread \"a\"",
            ));
            let found = found.filter(|it| !matches!(it, Fails(_)));
            assert_eq!(found, wanted, "{code} {said}");
        }
    }
}
