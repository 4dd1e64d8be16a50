//! Asks a problem's `validator`, or one of a package's input validators, whether inputs are valid.

use super::{
    Judge, JudgeError, admission, cases,
    checking::Checkers,
    jury_program::{JuryCall, JuryProgram},
    prepared_submission::PrepareErrorKind,
};
use gavel_language::submission;
use gavel_model::{Case, Input, InputValidator, Key, Problem, Verdict};
use gavel_sandbox::{Sandbox, Termination};
use std::sync::Arc;

/// A package's validators say yes only with this exit code; all others also with 0.
const KATTIS_VALID: i32 = 42;
const MAX_LINES_SHOWN: usize = 6;
const MAX_LINE_SHOWN_LENGTH: usize = 300;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Validity {
    Valid,
    /// The input is not valid. This holds what the validator said.
    Invalid(String),
}

/// Keeps its sandbox from one input to the next.
pub struct Validator<'a> {
    judge: &'a Judge,
    problem: &'a Problem,
    program: JuryProgram,
    /// `None` for the `validator` of gavel's own format.
    of_package: Option<&'a InputValidator>,
    sandbox: Option<Sandbox>,
}

impl Judge {
    /// `None` if the problem has no `validator`.
    pub fn validator<'a>(
        &'a self,
        problem: &'a Problem,
    ) -> Result<Option<Validator<'a>>, JudgeError> {
        let Some(location) = &problem.validator else {
            return Ok(None);
        };
        let program = JuryProgram::read(self, problem, location);
        Ok(Some(Validator {
            judge: self,
            problem,
            program: program.map_err(|judge_error| blame(problem, None, judge_error))?,
            of_package: None,
            sandbox: None,
        }))
    }

    /// The validator, the checkers and the interactor. The error may quote their source.
    pub fn build_own_programs(&self, problem: &Problem) -> Result<(), JudgeError> {
        if let Some(validator) = self.validator(problem)? {
            let built = validator.program.program(self);
            built.map_err(|judge_error| blame(problem, None, judge_error))?;
        }
        Checkers::read(self, problem)?.build(self, problem)
    }

    pub fn input_validator<'a>(
        &'a self,
        problem: &'a Problem,
        own: &'a InputValidator,
    ) -> Result<Validator<'a>, JudgeError> {
        let blame = |judge_error| blame(problem, Some(own), judge_error);
        if let Ok(saved) = submission::read(&own.location)
            && !saved
                .files
                .iter()
                .any(|file| file.path == *"build" || file.path == *"run")
            && let Err(name) = admission::language_of(&self.languages, &saved, None)
        {
            return Err(blame(PrepareErrorKind::Foreign(name.0).into()));
        }
        Ok(Validator {
            judge: self,
            problem,
            program: JuryProgram::read(self, problem, &own.location).map_err(blame)?,
            of_package: Some(own),
            sandbox: None,
        })
    }
}

impl Validator<'_> {
    /// The validator reads the input as a solution that is a program does.
    pub fn validate(&mut self, input: &Input) -> Result<Validity, JudgeError> {
        self.validate_with(input, &[])
    }

    fn validate_with(&mut self, input: &Input, args: &[String]) -> Result<Validity, JudgeError> {
        let input =
            gavel_problem::in_memory(input).map_err(|why| JudgeError::Judge(why.to_string()))?;
        let text = cases::text_for_programs(self.problem.signature(), &input);
        self.run(&text, args)
            .map_err(|judge_error| blame(self.problem, self.of_package, judge_error))
    }

    /// The validator's arguments for each case, in report order.
    fn arguments(&self) -> Vec<Vec<String>> {
        let of_case = |case: &Case| {
            let all = self
                .problem
                .kattis_extras
                .as_ref()?
                .validator_args
                .get(&case.id)?;
            Some([all.of(self.of_package?), &case.options.args].concat())
        };
        self.problem
            .cases()
            .map(|case| of_case(case).unwrap_or_default())
            .collect()
    }

    /// `inputs` are those of all cases. Gives the position of each invalid one, with what was said
    /// of it. That all are valid is remembered.
    pub fn invalid_among(
        &mut self,
        inputs: &[Arc<Input>],
    ) -> Result<Vec<(usize, String)>, JudgeError> {
        let (judge, signature) = (self.judge, self.problem.signature());
        let arguments = self.arguments();
        let key = Key::of("valid inputs")
            .key(self.program.key())
            .setting(&(self.of_package.is_some(), &arguments));
        let key = inputs.iter().fold(key, |key, input| match &**input {
            Input::Stored(stored) => key.bytes(&stored.fingerprint),
            input => key.bytes(cases::text_for_programs(signature, input)),
        });
        let key = key.finish();
        let mut invalid = Vec::new();
        if judge.settings.reuses_results && judge.cache.read(key).is_some() {
            return Ok(invalid);
        }
        for (position, input) in inputs.iter().enumerate() {
            if let Validity::Invalid(said) = self.validate_with(input, &arguments[position])? {
                invalid.push((position, said));
            }
        }
        if invalid.is_empty() {
            judge.cache.write(key, &[]);
        }
        Ok(invalid)
    }

    fn run(&mut self, text: &[u8], args: &[String]) -> Result<Validity, JudgeError> {
        let call = JuryCall {
            args: args.iter().map(Into::into).collect(),
            stdin: text,
            limits: cases::HELPER_LIMITS,
        };
        let ended = self.program.run(self.judge, call, &mut self.sandbox)?;
        match ended.trouble(|code| code == 0 || code == KATTIS_VALID) {
            None if self.of_package.is_some()
                && ended.run.termination == Termination::Exited(0) =>
            {
                Ok(Validity::Invalid(format!(
                    "it exited with code 0, and only {KATTIS_VALID} means valid"
                )))
            }
            None => Ok(Validity::Valid),
            Some((Verdict::RuntimeError, reason)) => {
                let said = ended.text(&[&ended.run.stdout[..], &ended.run.stderr].concat());
                Ok(Validity::Invalid(last_lines(&said).unwrap_or(reason)))
            }
            Some((Verdict::JudgeError, reason)) => {
                Err(JudgeError::Judge(format!("failed: {reason}")))
            }
            Some((_, reason)) => Err(JudgeError::Problem(format!("failed: {reason}"))),
        }
    }
}

fn blame(
    problem: &Problem,
    of_package: Option<&InputValidator>,
    judge_error: JudgeError,
) -> JudgeError {
    match of_package {
        Some(own) => judge_error.about(&own.shown),
        None => judge_error.about(&format!("{}: the validator", problem.name)),
    }
}

fn last_lines(said: &str) -> Option<String> {
    let cut = |line: &str| line.chars().take(MAX_LINE_SHOWN_LENGTH).collect();
    let mut lines: Vec<String> = said
        .trim()
        .lines()
        .rev()
        .take(MAX_LINES_SHOWN)
        .map(cut)
        .collect();
    lines.reverse();
    (!lines.is_empty()).then(|| lines.join("\n"))
}
