//! From what a run gave, to a verdict.

use super::{
    checking::{self, CheckerResult, CheckerRunner, Interaction},
    compare,
    io_format::IoFormat,
    termination::bad_termination,
};
use gavel_language::{
    Exception, Program,
    wire::{self, Returned},
};
use gavel_model::{
    Answer, CaseOptions, CheckerFeedback, Compare, DiffLine, Ignore, Input, Limits, Mode, Problem,
    Style, Value, Verdict, quoted,
};
use gavel_sandbox::{Resource, Run, Termination};

const FLUSH_ADVICE: &str = "and the interactor was waiting for it. End each line with a newline, and flush the output before reading the reply";

/// One input to run a solution on.
#[derive(Clone, Copy)]
pub struct CaseToRun<'a> {
    pub input: &'a Input,
    /// Without it, any answer of the right type is accepted.
    pub expected: Option<&'a Answer>,
    pub options: &'a CaseOptions,
}

/// What a solution that ended well gave as its answer.
pub enum ActualOutput {
    /// A program's output, with the value that it reads as in a typed problem.
    Printed(Option<Value>),
    Returned(Value),
    WrongType {
        value: Value,
        shown: String,
    },
}

pub struct Evaluation {
    pub verdict: Verdict,
    pub reason: Option<String>,
    pub given: Option<ActualOutput>,
    /// The function's types are not the problem's.
    pub wrong_signature: bool,
    pub checker_feedback: CheckerFeedback,
    /// A checker or the interactor ran out of time.
    pub checker_has_hung: bool,
    /// How a file that it wrote differs from the expected one.
    pub diff: Vec<DiffLine>,
}

impl Evaluation {
    pub fn new(
        verdict: Verdict,
        reason: Option<String>,
        given: Option<ActualOutput>,
    ) -> Evaluation {
        Evaluation {
            verdict,
            reason,
            given,
            wrong_signature: false,
            checker_feedback: CheckerFeedback::default(),
            checker_has_hung: false,
            diff: Vec::new(),
        }
    }

    /// The answer that `run` gave, if it was accepted.
    pub fn answer(&self, run: &Run) -> Option<Answer> {
        (self.verdict == Verdict::Accepted).then(|| match &self.given {
            Some(ActualOutput::Returned(value) | ActualOutput::Printed(Some(value))) => {
                Answer::Value(value.clone())
            }
            _ => Answer::Text(run.stdout.clone()),
        })
    }

    fn overruled(self, checker_result: CheckerResult) -> Evaluation {
        Evaluation {
            verdict: checker_result.verdict,
            reason: checker_result.reason,
            checker_feedback: checking::joined(
                self.checker_feedback,
                checker_result.checker_feedback,
            ),
            checker_has_hung: checker_result.has_hung,
            ..self
        }
    }
}

#[derive(Clone, Copy)]
pub struct Evaluator<'a> {
    pub problem: &'a Problem,
    pub program: &'a Program,
    /// The build that valgrind runs, where that is another than `program`.
    pub memcheck: Option<&'a Program>,
    pub limits: Limits,
}

impl Evaluator<'_> {
    pub fn rules(&self, to_run: CaseToRun) -> Compare {
        to_run.options.compare.unwrap_or(self.problem.compare)
    }

    /// The checkers get an answer only if it is of the right type, and then in its plainest form.
    pub fn evaluate(
        &self,
        run: &Run,
        to_run: CaseToRun,
        checker_runner: &mut CheckerRunner,
    ) -> Evaluation {
        if self.problem.checking.checkers.is_empty()
            || to_run.expected.is_none()
            || to_run.options.ignores_stdout
        {
            return self.by_comparing(run, to_run);
        }
        let expected = None;
        let well_formed = self.by_comparing(run, CaseToRun { expected, ..to_run });
        let checker_result = match (&well_formed.given, self.problem.signature()) {
            _ if well_formed.verdict != Verdict::Accepted => None,
            (
                Some(ActualOutput::Returned(value) | ActualOutput::Printed(Some(value))),
                Some(signature),
            ) => checker_runner.check(
                to_run,
                &IoFormat::of(signature).answer(signature.answer_type(), value),
            ),
            _ => checker_runner.check(to_run, &run.stdout),
        };
        match checker_result {
            Some(checker_result) => well_formed.overruled(checker_result),
            None => well_formed,
        }
    }

    /// The verdict comes from the first of these that applies: the interactor failed; it rejected
    /// before the solution ended; the solution ended badly; the interactor's own result; the
    /// checkers' result on the file that it wrote.
    pub fn evaluate_interaction(
        &self,
        run: &Run,
        interaction: Interaction,
        to_run: CaseToRun,
        checker_runner: &mut CheckerRunner,
    ) -> Evaluation {
        let Interaction {
            checker_result,
            left_first,
            ..
        } = interaction;
        let came_first = match checker_result.verdict {
            Verdict::Accepted => false,
            Verdict::WrongAnswer => left_first,
            _ => true,
        };
        let termination = bad_termination(self.program, self.limits, run).filter(|_| !came_first);
        if let Some((verdict, mut reason)) = termination {
            if run.termination == Termination::Exceeded(Resource::Wall { starved: false })
                && verdict == Verdict::TimeLimit
                && !left_first
            {
                reason = format!("{reason}, {FLUSH_ADVICE}");
            }
            let mut evaluation = Evaluation::new(verdict, Some(reason), None);
            evaluation.checker_feedback.judge_message =
                checker_result.checker_feedback.judge_message;
            return evaluation;
        }
        let is_accepted = checker_result.verdict == Verdict::Accepted;
        let ruled = Evaluation::new(checker_result.verdict, None, None).overruled(checker_result);
        let is_blank = |text: &[u8]| text.trim_ascii().is_empty();
        let has_nothing_to_compare = is_blank(&run.stdout)
            || matches!(to_run.expected, Some(Answer::Text(text)) if is_blank(text));
        if !is_accepted || self.problem.checking.checkers.is_empty() && has_nothing_to_compare {
            return ruled;
        }
        let checked = self.evaluate(run, to_run, checker_runner);
        Evaluation {
            checker_feedback: checking::joined(ruled.checker_feedback, checked.checker_feedback),
            ..checked
        }
    }

    /// What is wrong with how it ended: a limit, a crash, its exit code or its standard error.
    fn bad_end(&self, run: &Run, options: &CaseOptions) -> Option<(Verdict, String)> {
        if self
            .problem
            .kattis_extras
            .as_ref()
            .is_some_and(|it| it.sums_output)
            && run.usage.printed > self.limits.output.0
        {
            return Some((
                Verdict::OutputLimit,
                format!(
                    "it printed more than {}, counting standard error",
                    self.limits.output
                ),
            ));
        }
        let wanted = i32::from(options.exit);
        // An uncaught exception exits with 1 too.
        let code = match run.termination {
            Termination::Exited(code) if wanted != 0 && !checking::has_crashed(run, &[]) => code,
            _ => {
                return bad_termination(self.program, self.limits, run)
                    .or_else(|| bad_stderr(run, options));
            }
        };
        let within_limits = Run::quiet(Termination::Exited(0), run.usage);
        let wrong_code = (code != wanted).then(|| {
            (
                Verdict::WrongAnswer,
                format!("it exited with code {code}, not {wanted}"),
            )
        });
        bad_termination(self.program, self.limits, &within_limits)
            .or(wrong_code)
            .or_else(|| bad_stderr(run, options))
    }

    /// Why a failure may come from how gavel runs the solution, and not from the solution.
    pub fn unfair_failure(&self, verdict: Verdict, run: &Run, to_run: CaseToRun) -> Option<String> {
        fn is_too_long(value: &Value) -> bool {
            matches!(value, Value::Int(it) if it.unsigned_abs() > 1 << 53)
                || value.items().iter().any(is_too_long)
        }
        let syntax = self.program.language().and_then(|it| it.syntax);
        let rounds = self.program.style() == Style::Function
            && syntax.is_some_and(|it| it.conventions().has_only_doubles);
        let is_rounded =
            matches!(to_run.input, Input::Arguments(it) if rounds && it.iter().any(is_too_long));
        let said = String::from_utf8_lossy(&run.stderr);
        let has_other_cause = Exception::find(&said).is_some()
            && !["denied", "Denied", "/tmp'"]
                .iter()
                .any(|it| said.contains(it));
        let reason = if self.program.lacks_tmp() && !has_other_cause {
            "it names a file in /tmp, which only the sandbox level `namespaces` has. Use the folder that it starts in"
        } else if is_rounded {
            "the input has an integer above 2^53, which a JavaScript function gets only rounded. Write a program that reads it as a BigInt"
        } else {
            return None;
        };
        matches!(verdict, Verdict::WrongAnswer | Verdict::RuntimeError).then(|| reason.to_owned())
    }

    /// `None` if the files in `written` are the expected ones.
    pub fn wrong_file(&self, written: &[Option<Vec<u8>>], to_run: CaseToRun) -> Option<Evaluation> {
        let rules = self.rules(to_run);
        to_run
            .options
            .expected_files
            .iter()
            .zip(written)
            .find_map(|(wanted, own)| {
                let name = wanted.path.display();
                let failed = |verdict, reason| Evaluation::new(verdict, Some(reason), None);
                let Some(own) = own else {
                    return Some(failed(
                        Verdict::WrongAnswer,
                        format!("it did not write the file {name}"),
                    ));
                };
                // In a picture or a sound, a byte that looks like white space is none.
                let rules = if str::from_utf8(&wanted.bytes).is_ok() && !wanted.bytes.contains(&0) {
                    rules
                } else {
                    Compare {
                        mode: Mode::Exact,
                        ..Compare::default()
                    }
                };
                match compare::texts_match(&wanted.bytes, own, rules) {
                    Ok(true) => None,
                    Ok(false) => Some(Evaluation {
                        diff: super::diff::of_texts(&wanted.bytes, own, rules),
                        ..failed(
                            Verdict::WrongAnswer,
                            format!("the file {name} is not as expected"),
                        )
                    }),
                    Err(undecided) => Some(failed(Verdict::JudgeError, undecided.to_string())),
                }
            })
    }

    fn by_comparing(&self, run: &Run, to_run: CaseToRun) -> Evaluation {
        let failed = |verdict, reason: String, wrong_signature| Evaluation {
            wrong_signature,
            ..Evaluation::new(verdict, Some(reason), None)
        };
        if let Some((verdict, reason)) = self.bad_end(run, to_run.options) {
            return failed(verdict, reason, false);
        }
        if to_run.options.ignores_stdout {
            return Evaluation::new(Verdict::Accepted, None, None);
        }
        let Some(signature) = self.problem.signature() else {
            return self.compared(ActualOutput::Printed(None), run, to_run);
        };
        let ty = signature.answer_type();
        if self.program.style() != Style::Function {
            let io_format = IoFormat::of(signature);
            let value = io_format.read_answer(ty, &run.stdout).and_then(|value| {
                match (signature.class(), to_run.input) {
                    (Some(class), Input::Arguments(steps)) => {
                        gavel_problem::typed_results(class, &steps[0], &value)
                    }
                    _ => Some(value),
                }
            });
            let is_unreadable = value.is_none();
            let mut evaluation = self.compared(ActualOutput::Printed(value), run, to_run);
            if is_unreadable && evaluation.verdict.is_failure() {
                let notation = if io_format == IoFormat::Json {
                    " in JSON"
                } else {
                    ""
                };
                evaluation.reason = Some(format!(
                    "it must print one {ty}{notation}, and nothing else"
                ));
            }
            return evaluation;
        }
        let arguments = if let Input::Arguments(values) = to_run.input {
            &values[..]
        } else {
            &[]
        };
        match wire::decode_answer(signature, arguments, &run.returned) {
            Returned::Invalid(reason) => failed(Verdict::WrongAnswer, reason, false),
            Returned::Value(value) => self.compared(ActualOutput::Returned(value), run, to_run),
            Returned::WrongType { value, shown }
                if ["null", "None", "undefined"].contains(&&*shown) =>
            {
                Evaluation {
                    given: Some(ActualOutput::WrongType { value, shown }),
                    ..failed(
                        Verdict::WrongAnswer,
                        format!("it returned nothing, where the answer is of the type {ty}"),
                        // With declared types, the cause is a `void`.
                        self.declares_types(),
                    )
                }
            }
            Returned::WrongType { value, shown } => Evaluation {
                given: Some(ActualOutput::WrongType { value, shown }),
                ..failed(
                    Verdict::WrongAnswer,
                    format!("its answer is not of the type {ty}"),
                    // A script declares no types, so none of them is at fault.
                    self.declares_types(),
                )
            },
            Returned::WrongParameters => failed(
                Verdict::RuntimeError,
                "the function's types are not the problem's".to_owned(),
                true,
            ),
            Returned::Nothing => failed(
                Verdict::RuntimeError,
                "it exited before the function returned".to_owned(),
                false,
            ),
        }
    }

    fn declares_types(&self) -> bool {
        let syntax = self.program.language().and_then(|it| it.syntax);
        syntax.is_some_and(|it| !it.is_script())
    }

    fn compared(&self, given: ActualOutput, run: &Run, to_run: CaseToRun) -> Evaluation {
        let rules = self.rules(to_run);
        let printed_is = |wanted: &[u8]| compare::texts_match(wanted, &run.stdout, rules);
        let value = match &given {
            ActualOutput::Printed(value) => value.as_ref(),
            ActualOutput::Returned(value) | ActualOutput::WrongType { value, .. } => Some(value),
        };
        let is_right = match (to_run.expected, self.problem.signature()) {
            (Some(Answer::Text(wanted)), _) => printed_is(wanted),
            (Some(Answer::Value(wanted)), Some(signature)) => match self.as_contest_text(wanted) {
                Some(text) => printed_is(&text),
                None => value.map_or(Ok(false), |value| {
                    compare::values_match(signature.answer_type(), wanted, value, rules)
                }),
            },
            (_, signature) => Ok(signature.is_none() || value.is_some()),
        };
        let (verdict, reason, given) = match is_right {
            Ok(true) => (Verdict::Accepted, None, Some(given)),
            Ok(false) => {
                let wanted = match to_run.expected {
                    Some(Answer::Text(text)) => &text[..],
                    _ => &[],
                };
                (
                    Verdict::WrongAnswer,
                    missing_word(wanted, &run.stdout, rules),
                    Some(given),
                )
            }
            Err(undecided) => (Verdict::JudgeError, Some(undecided.to_string()), None),
        };
        Evaluation::new(verdict, reason, given)
    }

    /// A typed answer as this program should print it, where the two are compared as text.
    pub fn as_contest_text(&self, answer: &Value) -> Option<Vec<u8>> {
        let signature = self.problem.signature()?;
        let is_text = self.program.style() != Style::Function
            && IoFormat::of(signature) == IoFormat::Contest
            && !matches!(self.problem.compare.mode, Mode::Unordered(_));
        is_text.then(|| IoFormat::Contest.answer(signature.answer_type(), answer))
    }
}

fn bad_stderr(run: &Run, options: &CaseOptions) -> Option<(Verdict, String)> {
    let wanted = options.expected_stderr.as_ref()?;
    let ignore = Ignore {
        case: true,
        ..Ignore::default()
    };
    missing_word(
        wanted.as_bytes(),
        &run.stderr,
        Compare {
            mode: Mode::Contains,
            tolerance: None,
            ignore,
        },
    )?;
    Some((
        Verdict::WrongAnswer,
        format!("its standard error must contain {}", quoted(wanted.trim())),
    ))
}

/// With `contains`, says which word is not there.
fn missing_word(expected: &[u8], actual: &[u8], rules: Compare) -> Option<String> {
    let word = (rules.mode == Mode::Contains)
        .then(|| compare::missing_word(expected, actual, rules))??;
    Some(format!("{} is missing, or out of order", quoted(&word)))
}
