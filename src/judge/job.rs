//! One contestant being judged: its cached record, its sheet, and the running of its cases.

use super::{
    Judge,
    assess::{Assessor, Given, Task},
    cases::ReadyCase,
    checking::Panel,
    contestant::Contestant,
    failure,
    runner::{Attempt, Runner},
    sheet::{KeptAnswer, Mark, Record, Sheet},
};
use crate::{
    cache::Key,
    language::BuildError,
    model::{Answer, Bytes, Cost, Failure, Limits, Problem, Remarks, Style, Verdict},
    sandbox::Fault,
};
use std::{
    fs,
    sync::{LazyLock, Mutex, MutexGuard, PoisonError},
};

/// Marks of cases that the problem no longer has are dropped once there are this many.
const MOST_SPARE_MARKS: usize = 20_000;

pub static PROCESSOR: LazyLock<String> = LazyLock::new(|| {
    let info = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let mut lines = info.lines();
    let model = lines.find(|line| line.starts_with("model name") || line.starts_with("CPU part"));
    model.unwrap_or(std::env::consts::ARCH).to_owned()
});

/// For each case, the answer to compare with, if there is one yet, and the key of the two.
pub type Targets<'a> = Vec<(Option<&'a Answer>, Key)>;

pub struct Finished {
    pub marks: Vec<Option<Mark>>,
    pub style: Option<Style>,
    pub notes: Vec<String>,
    pub repairs: Vec<String>,
}

pub struct Job<'a> {
    judge: &'a Judge,
    problem: &'a Problem,
    cases: &'a [ReadyCase<'a>],
    panel: &'a Panel,
    pub contestant: Contestant,
    targets: Targets<'a>,
    limits: Limits,
    is_reference: bool,
    record_key: Key,
    record: Record,
    sheet: Mutex<Sheet<'a>>,
}

impl<'a> Job<'a> {
    pub fn new(
        judge: &'a Judge,
        problem: &'a Problem,
        cases: &'a [ReadyCase<'a>],
        panel: &'a Panel,
        contestant: Contestant,
        targets: Targets<'a>,
        is_reference: bool,
    ) -> Job<'a> {
        let settings = judge.settings;
        let limits = contestant.limits(problem);
        let rules = (
            limits,
            problem.compare,
            settings.fresh,
            is_reference,
            &*PROCESSOR,
        );
        let record_key = Key::of("results")
            .key(contestant.key)
            .key(panel.key())
            .setting(&rules)
            .finish();
        let record = settings
            .reuses_results
            .then(|| judge.cache.load(record_key));
        let record: Record = record.flatten().unwrap_or_default();
        let known = |(_, key): &(_, Key)| {
            record.marks.get(key).map(|mark| Mark {
                cached: true,
                ..mark.clone()
            })
        };
        let marks = targets.iter().map(known).collect();
        let sheet = Sheet::new(problem, marks, !settings.runs_all);
        Job {
            judge,
            problem,
            cases,
            panel,
            contestant,
            targets,
            limits,
            is_reference,
            record_key,
            record,
            sheet: Mutex::new(sheet),
        }
    }

    fn sheet(&self) -> MutexGuard<'_, Sheet<'a>> {
        self.sheet.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Without those that the cache or a failure has settled at the front of the queue.
    pub fn cases_left(&self) -> usize {
        let mut sheet = self.sheet();
        sheet.peek(self.cases);
        sheet.cases_left()
    }

    /// Runs cases until none is left to take, and calls `after_each` with its place and verdict.
    pub fn run(&self, after_each: impl Fn(usize, Verdict)) {
        if self.cases_left() == 0 {
            return;
        }
        let program = self.contestant.program(self.judge);
        let (Ok(program), Ok(())) = (program, self.panel.build(self.judge, self.problem)) else {
            return self.sheet().give_up();
        };
        let assessor = Assessor {
            problem: self.problem,
            program: &program,
            limits: self.limits,
        };
        let mut runner = Runner::new(self.judge, assessor, self.panel);
        while let Some(position) = { self.sheet().take(self.cases) } {
            let (case, expected) = (&self.cases[position], self.targets[position].0);
            let (mark, is_hopeless) = match runner.run(case, expected) {
                Ok(attempt) => {
                    let has_hung = attempt.assessment.checker_has_hung;
                    (self.mark(&assessor, attempt, case.task(expected)), has_hung)
                }
                Err(fault) => (of_fault(&fault), true),
            };
            let mut sheet = self.sheet();
            // Nothing that later cases show could change the outcome.
            if is_hopeless || self.is_reference && mark.verdict.is_failure() {
                sheet.give_up();
            }
            let verdict = mark.verdict;
            sheet.enter(self.cases, position, mark);
            drop(sheet);
            after_each(position, verdict);
        }
    }

    fn mark(&self, assessor: &Assessor, attempt: Attempt, task: Task) -> Mark {
        let (run, assessment) = (&attempt.run, &attempt.assessment);
        let mut mark = Mark {
            verdict: assessment.verdict,
            cost: Some(Cost {
                cpu: run.usage.cpu,
                wall: run.usage.wall,
                memory: Bytes(run.usage.memory),
            }),
            warm: attempt.warm,
            failure: None,
            remarks: assessment.remarks.clone(),
            wrong_signature: assessment.wrong_signature,
            answer: None,
            cached: false,
        };
        if mark.verdict.is_failure() {
            mark.failure = Some(Box::new(failure::describe(assessor, attempt, task)));
        } else if task.expected.is_none() {
            mark.answer = Some(match attempt.assessment.given {
                Some(Given::Returned(value) | Given::Printed(Some(value))) => {
                    KeptAnswer::Value(value)
                }
                _ => String::from_utf8(attempt.run.stdout)
                    .map_or_else(|not| KeptAnswer::Bytes(not.into_bytes()), KeptAnswer::Text),
            });
        }
        mark
    }

    /// Stores what is new, and gives the marks with what is known of the build.
    pub fn finish(self) -> (Contestant, Result<Finished, BuildError>) {
        let marks = self
            .sheet
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
            .marks;
        let mut record = self.record;
        match self.contestant.built() {
            None => {}
            Some(Err(error)) => return (self.contestant, Err(error)),
            Some(Ok(program)) => {
                (record.style, record.notes) = (Some(program.style()), program.notes().to_vec());
                record.repairs = program.repairs().to_vec();
            }
        }
        if record.marks.len() > marks.len() + MOST_SPARE_MARKS {
            record
                .marks
                .retain(|key, _| self.targets.iter().any(|(_, wanted)| wanted == key));
        }
        // A failing reference stops everybody, so it gets another chance each time.
        let lasts = |mark: &Mark| {
            mark.verdict != Verdict::JudgeError && !(self.is_reference && mark.verdict.is_failure())
        };
        let new = marks
            .iter()
            .zip(&self.targets)
            .filter_map(|(mark, (_, key))| {
                mark.as_ref()
                    .filter(|mark| !mark.cached && lasts(mark))
                    .map(|mark| (*key, mark.clone()))
            });
        let new: Vec<_> = new.collect();
        if !new.is_empty() {
            record.marks.extend(new);
            self.judge.cache.store(self.record_key, &record);
        }
        (
            self.contestant,
            Ok(Finished {
                marks,
                style: record.style,
                notes: record.notes,
                repairs: record.repairs,
            }),
        )
    }
}

fn of_fault(fault: &Fault) -> Mark {
    Mark {
        verdict: Verdict::JudgeError,
        cost: None,
        warm: false,
        failure: Some(Box::new(Failure {
            reason: Some(fault.to_string()),
            ..Failure::default()
        })),
        remarks: Remarks::default(),
        wrong_signature: false,
        answer: None,
        cached: false,
    }
}
