//! Tries a built solution on inputs that are not among the problem's cases.

mod generator;
mod solution;

pub use generator::Generator;
pub use solution::BuiltSolution;

use super::{
    Judge, JudgeError,
    case_queue::CaseRun,
    cases,
    checking::Checkers,
    evaluate::{CaseToRun, Evaluator},
    runner::{Runner, Start},
    termination,
};
use gavel_language::wire;
use gavel_model::{Answer, CaseOptions, CaseResult, Input, Limits, Problem, Style, Verdict};
use gavel_sandbox::{Run, SandboxError, Termination, Usage};
use std::{borrow::Cow, sync::LazyLock};

/// For what is left of a problem whose cases are all hidden.
static NO_OPTIONS: LazyLock<CaseOptions> = LazyLock::new(CaseOptions::default);

/// An input, and the answer to compare with. Without one, any answer of the right type is accepted.
pub type InputAndAnswer<'a> = (&'a Input, Option<&'a Answer>);

/// How one case of a batch seemed to go. Earlier cases may have left state behind, so this is no
/// verdict.
pub enum BatchResult {
    Accepted(Answer),
    Wrong,
}

/// Keeps its sandbox and its warm runtime from one input to the next.
pub struct CustomRun<'a> {
    judge: &'a Judge,
    checkers: &'a Checkers,
    /// The options to run with. They start as those of the first case that would fit any input.
    pub options: &'a CaseOptions,
    evaluator: Evaluator<'a>,
    runner: Runner<'a>,
    takes_batches: bool,
    code: &'a super::advice::Code,
}

impl<'a> CustomRun<'a> {
    pub fn new(
        judge: &'a Judge,
        problem: &'a Problem,
        solution: &'a BuiltSolution,
        limits: Limits,
    ) -> CustomRun<'a> {
        let program = &*solution.program;
        let evaluator = Evaluator {
            problem,
            program,
            memcheck: None,
            limits,
        };
        CustomRun {
            judge,
            code: &solution.code,
            checkers: &solution.checkers,
            options: problem
                .cases()
                .map(|it| &*it.options)
                .find(|it| it.is_for_any_input())
                .unwrap_or(&NO_OPTIONS),
            evaluator,
            runner: Runner::new(judge, evaluator, &solution.checkers),
            takes_batches: program.style() == Style::Function && !judge.settings.fresh,
        }
    }

    /// Judges the input exactly as a case is judged.
    pub fn run(&mut self, case: InputAndAnswer, start: Start) -> Result<CaseResult, JudgeError> {
        let mut result = self.case_run(case, start)?.result;
        let language = self.evaluator.program.language().map(|it| it.name.as_str());
        super::advice::add(
            &mut result,
            self.evaluator.problem,
            self.options,
            language,
            self.code,
        );
        Ok(result)
    }

    /// The solution's answer to `input`, or the result if it gave none.
    pub fn answer(
        &mut self,
        input: &Input,
        start: Start,
    ) -> Result<Result<Answer, CaseResult>, JudgeError> {
        let CaseRun { result, answer, .. } = self.case_run((input, None), start)?;
        let blank = self.evaluator.problem.blank_answer();
        Ok(answer.map(|own| blank.unwrap_or(own.into())).ok_or(result))
    }

    fn case_run(&mut self, case: InputAndAnswer, start: Start) -> Result<CaseRun, JudgeError> {
        self.checkers.build(self.judge, self.evaluator.problem)?;
        let (bytes, to_run) = (self.bytes_of(case.0), self.to_run(case));
        let run = self
            .runner
            .run_input(&bytes, to_run, start)
            .map_err(could_not_run)?;
        let mut case_run = run.into_case_run(&self.evaluator, to_run, true);
        let result = &mut case_run.result;
        if result.verdict == Verdict::JudgeError {
            let lines = [
                result.reason(),
                result.checker_feedback.judge_message.as_deref(),
            ];
            return Err(JudgeError::Judge(
                Vec::from_iter(lines.into_iter().flatten()).join("\n"),
            ));
        }
        result.input = case.0.clone().into();
        Ok(case_run)
    }

    /// Puts the questions to one process, and says how those went that it got through: the first
    /// few, or all. Only a function can be asked in this way; any other gets through none.
    pub fn run_batch(&mut self, cases: &[InputAndAnswer]) -> Result<Vec<BatchResult>, JudgeError> {
        // A checker costs a process for each answer anyway, and a batch cannot be stopped halfway.
        let is_checked = |(_, expected): &InputAndAnswer| {
            expected.is_some() && self.evaluator.problem.checking.is_custom()
        };
        if !self.takes_batches || cases.len() < 2 || cases.iter().any(is_checked) {
            return Ok(Vec::new());
        }
        let inputs = cases.iter().map(|(input, _)| self.bytes_of(input));
        let batch = inputs.collect::<Vec<_>>().join(&wire::NEXT_CASE);
        let run = self.runner.run_batch(&batch).map_err(could_not_run)?;
        let Evaluator {
            program, limits, ..
        } = self.evaluator;
        let mut results: Vec<_> = run.returned.split(|byte| *byte == b'\n').collect();
        match termination::bad_termination(program, limits, &run) {
            None => {}
            // Memory is only sampled, so any of the cases may have been the one.
            Some((Verdict::MemoryLimit, _)) => results.clear(),
            Some(_) => drop(results.pop()),
        }
        let batch_result = |(result, case): (&[u8], &InputAndAnswer)| {
            let mut alone = Run::quiet(Termination::Exited(0), Usage::default());
            alone.returned = result.to_vec();
            let to_run = self.to_run(*case);
            let answer = self.runner.evaluate(&alone, to_run).answer(&alone);
            answer.map_or(BatchResult::Wrong, BatchResult::Accepted)
        };
        let finished = results.into_iter().take_while(|result| !result.is_empty());
        Ok(finished.zip(cases).map(batch_result).collect())
    }

    fn to_run<'t>(&self, (input, expected): InputAndAnswer<'t>) -> CaseToRun<'t>
    where
        'a: 't,
    {
        CaseToRun {
            input,
            expected,
            options: self.options,
        }
    }

    fn bytes_of<'i>(&self, input: &'i Input) -> Cow<'i, [u8]> {
        let signature = self.evaluator.problem.signature();
        match (input, signature, self.evaluator.program.style()) {
            (Input::Arguments(arguments), Some(signature), Style::Function) => {
                wire::encode(signature, arguments).into()
            }
            _ => cases::text_for_programs(signature, input),
        }
    }
}

fn could_not_run(fault: SandboxError) -> JudgeError {
    JudgeError::Judge(fault.to_string())
}

impl Judge {
    pub fn jobs(&self) -> usize {
        self.settings.jobs
    }
}
