use crate::judge::{
    Judge, JudgeError, SubmissionSpec, advice::Code, checking::Checkers,
    prepared_submission::PreparedSubmission,
};
use gavel_language::{Language, Program, submission};
use gavel_model::{FileSet, Limits, Problem, Style};
use std::sync::Arc;

/// A submission or a reference that has been built.
pub struct BuiltSolution {
    pub(super) program: Arc<Program>,
    /// They are built when a run first needs them.
    pub(super) checkers: Checkers,
    pub(super) code: Code,
    pub limits: Limits,
}

impl BuiltSolution {
    pub fn language(&self) -> Option<&Language> {
        self.program.language()
    }

    pub fn style(&self) -> Style {
        self.program.style()
    }

    /// What was done to make it build.
    pub fn notes(&self) -> &[String] {
        self.program.notes()
    }
}

impl Judge {
    pub fn build(
        &self,
        problem: &Problem,
        spec: &SubmissionSpec,
    ) -> Result<BuiltSolution, JudgeError> {
        let checkers = Checkers::read(self, problem)?;
        let build = || {
            let prepared = PreparedSubmission::admitted(self, problem, spec);
            let prepared = prepared.map_err(|prepare_error| prepare_error.cause)?;
            let prepared = if self.debugs && !spec.is_own {
                prepared.for_debugging()
            } else {
                prepared
            };
            Ok(BuiltSolution {
                program: prepared.program(self)?,
                checkers,
                limits: prepared.limits(problem),
                code: Code::new(prepared.code()),
            })
        };
        build().map_err(|judge_error: JudgeError| judge_error.about(&spec.id))
    }

    pub fn build_reference(&self, problem: &Problem) -> Result<BuiltSolution, JudgeError> {
        self.build(problem, &reference_of(problem)?)
    }

    pub fn read_reference(&self, problem: &Problem) -> Result<FileSet, JudgeError> {
        let unreadable = |why| JudgeError::Problem(format!("the reference cannot be used: {why}"));
        submission::read(&reference_of(problem)?.location).map_err(unreadable)
    }
}

fn reference_of(problem: &Problem) -> Result<SubmissionSpec, JudgeError> {
    let missing = || {
        JudgeError::Problem(format!(
            "{} has no `reference`, so nothing knows the answer to a new input",
            problem.name
        ))
    };
    let location = problem.reference.as_ref().ok_or_else(missing)?;
    Ok(SubmissionSpec::of_the_problem(location))
}
