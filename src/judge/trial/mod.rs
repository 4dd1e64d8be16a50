//! Tries a built solution on inputs that are not among the problem's cases.

mod generator;
mod solution;

pub use generator::Generator;
pub use solution::Solution;

use super::{
    Judge, Setback,
    assess::{self, Assessment, Assessor, Given, Task},
    cases,
    checking::Panel,
    failure,
    runner::{Runner, Start},
};
use crate::{
    language::wire,
    model::{Answer, Bytes, CaseOptions, Cost, Input, Limits, Problem, Style, Tried, Verdict},
    sandbox::{Ending, Fault, Run, Usage},
};
use std::{borrow::Cow, sync::LazyLock};

/// For what is left of a problem whose cases are all hidden.
static NO_OPTIONS: LazyLock<CaseOptions> = LazyLock::new(CaseOptions::default);

/// An input, and the answer to compare with. Without one, any answer of the right type is accepted.
pub type Question<'a> = (&'a Input, Option<&'a Answer>);

/// How one case of a batch seemed to go. Earlier cases may have left state behind, so this is no
/// verdict.
pub enum Glimpse {
    Accepted(Answer),
    Wrong,
}

pub struct Reply {
    pub tried: Tried,
    /// Whole, and only where it is accepted.
    pub answer: Option<Answer>,
}

/// Keeps its sandbox and its warm runtime from one input to the next.
pub struct Trial<'a> {
    judge: &'a Judge,
    panel: &'a Panel,
    /// At first, those of the problem's first case.
    pub options: &'a CaseOptions,
    assessor: Assessor<'a>,
    runner: Runner<'a>,
    takes_batches: bool,
}

impl<'a> Trial<'a> {
    pub fn new(
        judge: &'a Judge,
        problem: &'a Problem,
        solution: &'a Solution,
        limits: Limits,
    ) -> Trial<'a> {
        let program = &*solution.program;
        let assessor = Assessor {
            problem,
            program,
            limits,
        };
        Trial {
            judge,
            panel: &solution.panel,
            options: problem
                .cases()
                .next()
                .map_or(&*NO_OPTIONS, |it| &it.options),
            assessor,
            runner: Runner::new(judge, assessor, &solution.panel),
            takes_batches: program.style() == Style::Function && !judge.settings.fresh,
        }
    }

    /// Exactly as a case is judged.
    pub fn ask(&mut self, (input, expected): Question, start: Start) -> Result<Reply, Setback> {
        self.panel.build(self.judge, self.assessor.problem)?;
        let (bytes, task) = (self.bytes_of(input), self.task((input, expected)));
        let attempt = self.runner.run_input(&bytes, task, start);
        let attempt = attempt.map_err(could_not_run)?;
        let (run, assessment) = (&attempt.run, &attempt.assessment);
        let verdict = assessment.verdict;
        if verdict == Verdict::JudgeError {
            let lines = assessment
                .reason
                .iter()
                .chain(&assessment.remarks.judge_message);
            return Err(Setback::Judge(Vec::from_iter(lines.cloned()).join("\n")));
        }
        let answer = answer_in(run, assessment);
        let answer = answer.map(|own| self.assessor.problem.blank_answer().unwrap_or(own));
        let tried = Tried {
            input: input.clone(),
            verdict,
            cost: Cost {
                cpu: run.usage.cpu,
                wall: run.usage.wall,
                memory: Bytes(run.usage.memory),
            },
            remarks: assessment.remarks.clone(),
            details: failure::describe(&self.assessor, attempt, task),
        };
        Ok(Reply { tried, answer })
    }

    /// Puts the questions to one process, and says how those went that it got through: the first
    /// few, or all. Only a function can be asked in this way; any other gets through none.
    pub fn skim(&mut self, questions: &[Question]) -> Result<Vec<Glimpse>, Setback> {
        // A checker costs a process for each answer anyway, and a batch cannot be stopped halfway.
        let is_checked = |(_, expected): &Question| {
            expected.is_some() && self.assessor.problem.checking.is_custom()
        };
        if !self.takes_batches || questions.len() < 2 || questions.iter().any(is_checked) {
            return Ok(Vec::new());
        }
        let inputs = questions.iter().map(|(input, _)| self.bytes_of(input));
        let batch = inputs.collect::<Vec<_>>().join(&wire::NEXT_CASE);
        let run = self.runner.run_batch(&batch).map_err(could_not_run)?;
        let Assessor {
            program, limits, ..
        } = self.assessor;
        let mut results: Vec<_> = run.returned.split(|byte| *byte == b'\n').collect();
        match assess::bad_ending(program, limits, &run) {
            None => {}
            // Memory is only sampled, so any of the cases may have been the one.
            Some((Verdict::MemoryLimit, _)) => results.clear(),
            Some(_) => drop(results.pop()),
        }
        let glimpse = |(result, question): (&[u8], &Question)| {
            let mut alone = Run::quiet(Ending::Exited(0), Usage::default());
            alone.returned = result.to_vec();
            let task = self.task(*question);
            let answer = answer_in(&alone, &self.runner.assess(&alone, task));
            answer.map_or(Glimpse::Wrong, Glimpse::Accepted)
        };
        let finished = results.into_iter().take_while(|result| !result.is_empty());
        Ok(finished.zip(questions).map(glimpse).collect())
    }

    fn task<'t>(&self, (input, expected): Question<'t>) -> Task<'t>
    where
        'a: 't,
    {
        Task {
            input,
            expected,
            options: self.options,
        }
    }

    fn bytes_of<'i>(&self, input: &'i Input) -> Cow<'i, [u8]> {
        let signature = self.assessor.problem.signature.as_ref();
        match (input, signature, self.assessor.program.style()) {
            (Input::Arguments(arguments), Some(signature), Style::Function) => {
                wire::encode(signature, arguments).into()
            }
            _ => cases::text_for_programs(signature, input),
        }
    }
}

fn answer_in(run: &Run, assessment: &Assessment) -> Option<Answer> {
    (assessment.verdict == Verdict::Accepted).then(|| match &assessment.given {
        Some(Given::Returned(value) | Given::Printed(Some(value))) => Answer::Value(value.clone()),
        _ => Answer::Text(run.stdout.clone()),
    })
}

fn could_not_run(fault: Fault) -> Setback {
    Setback::Judge(fault.to_string())
}

impl Judge {
    pub fn jobs(&self) -> usize {
        self.settings.jobs
    }
}
