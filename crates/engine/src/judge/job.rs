//! Judges one submission: takes what the cache has, and runs the remaining cases.

use super::{
    Judge,
    case_queue::{CachedResults, CaseQueue, CaseRun},
    cases::ReadyCase,
    checking::Checkers,
    evaluate::Evaluator,
    prepared_submission::PreparedSubmission,
    runner::Runner,
};
use crate::judge::suite::SuiteRun;
use gavel_language::BuildError;
use gavel_model::{Answer, CaseResult, Key, Limits, Problem, Style, Verdict};
use std::{
    fs,
    sync::{LazyLock, Mutex, MutexGuard, OnceLock, PoisonError, atomic::Ordering},
};

/// Cached results of cases that the problem no longer has are dropped once there are this many.
const MAX_SPARE_RESULTS: usize = 20_000;

pub static PROCESSOR: LazyLock<String> = LazyLock::new(|| {
    let info = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let mut lines = info.lines();
    let model = lines.find(|line| line.starts_with("model name") || line.starts_with("CPU part"));
    model.unwrap_or(std::env::consts::ARCH).to_owned()
});

/// For each case, the answer to compare with, if there is one yet, and the key of the two.
pub type Targets<'a> = Vec<(Option<&'a Answer>, Key)>;

pub struct FinishedJob {
    pub case_runs: Vec<Option<CaseRun>>,
    pub style: Option<Style>,
    pub notes: Vec<String>,
    pub repairs: Vec<String>,
}

pub struct Job<'a> {
    judge: &'a Judge,
    problem: &'a Problem,
    cases: &'a [ReadyCase<'a>],
    checkers: &'a Checkers,
    pub prepared: PreparedSubmission,
    targets: Targets<'a>,
    limits: Limits,
    is_reference: bool,
    record_key: Key,
    record: CachedResults,
    queue: Mutex<CaseQueue<'a>>,
    /// The notes or the error of a build that only running calls for: a suite's, or valgrind's.
    late_build: OnceLock<Result<Vec<String>, BuildError>>,
}

impl<'a> Job<'a> {
    pub fn new(
        judge: &'a Judge,
        problem: &'a Problem,
        cases: &'a [ReadyCase<'a>],
        checkers: &'a Checkers,
        prepared: PreparedSubmission,
        targets: Targets<'a>,
        is_reference: bool,
    ) -> Job<'a> {
        let settings = judge.settings;
        let limits = prepared.limits(problem);
        // Unlike a stored grade, a cached time is valid only on the machine that measured it.
        let conditions = (limits, settings.fresh, is_reference, &*PROCESSOR);
        let record_key = Key::of("results")
            .key(prepared.key)
            .setting(&checkers.rules())
            .setting(&conditions)
            .finish();
        let record = settings
            .reuses_results
            .then(|| judge.cache.load(record_key));
        let record: CachedResults = record.flatten().unwrap_or_default();
        let known = |(_, key): &(_, Key)| {
            let mut case_run = record.case_runs.get(key)?.clone();
            case_run.result.cached = true;
            Some(case_run)
        };
        let case_runs = targets.iter().map(known).collect();
        let mut queue = CaseQueue::new(problem, case_runs, !settings.runs_all && !is_reference);
        if !is_reference {
            queue.put_visible_first(cases);
        }
        Job {
            judge,
            problem,
            cases,
            checkers,
            prepared,
            targets,
            limits,
            is_reference,
            record_key,
            record,
            queue: Mutex::new(queue),
            late_build: OnceLock::new(),
        }
    }

    fn queue(&self) -> MutexGuard<'_, CaseQueue<'a>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The number of cases still to run, without those at the front of the queue that the cache or
    /// a failure has settled.
    pub fn cases_left(&self) -> usize {
        let mut queue = self.queue();
        queue.peek(self.cases);
        queue.cases_left()
    }

    fn next_case(&self) -> Option<usize> {
        let mut queue = self.queue();
        if self.judge.is_preempted.load(Ordering::Relaxed) && !self.is_reference {
            queue.give_up();
        }
        queue.take(self.cases)
    }

    /// Runs cases until none is left to take, and calls `after_each` with its place and verdict.
    pub fn run(&self, after_each: impl Fn(usize, Verdict)) {
        if self.cases_left() == 0 {
            return;
        }
        if let Some(suite_run) = SuiteRun::new(self.judge, self.problem, &self.prepared) {
            return self.run_suite(suite_run, after_each);
        }
        let program = self.prepared.program(self.judge);
        let (Ok(program), Ok(())) = (program, self.checkers.build(self.judge, self.problem)) else {
            return self.queue().give_up();
        };
        let has_memcheck = self.cases.iter().any(|it| it.case.options.memcheck);
        let memcheck = has_memcheck
            .then(|| self.prepared.memcheck_program(self.judge))
            .flatten();
        let memcheck = match memcheck.transpose() {
            Ok(memcheck) => memcheck,
            // It has built once already, so the fault is ours.
            Err(error) => {
                return self.fail(BuildError::Judge(format!(
                    "for the memory check, it {}",
                    super::JudgeError::from(error)
                )));
            }
        };
        let evaluator = Evaluator {
            problem: self.problem,
            program: &program,
            memcheck: memcheck.as_deref(),
            limits: self.limits,
        };
        let mut runner = Runner::new(self.judge, evaluator, self.checkers);
        while let Some(position) = self.next_case() {
            let (case, expected) = (&self.cases[position], self.targets[position].0);
            let (case_run, is_hopeless) = match runner.run(case, expected) {
                Ok(attempt) => {
                    let has_hung = attempt.evaluation.checker_has_hung;
                    (
                        attempt.into_case_run(&evaluator, case.to_run(expected), false),
                        has_hung,
                    )
                }
                Err(fault) => {
                    let result = CaseResult::of_fault(fault.to_string());
                    (
                        CaseRun {
                            result,
                            ..CaseRun::default()
                        },
                        true,
                    )
                }
            };
            let mut queue = self.queue();
            // Nothing that later cases show could change the outcome.
            let is_excused = super::is_excused(self.problem, expected.is_some(), &case_run.result);
            if is_hopeless
                || self.is_reference && case_run.result.verdict.is_failure() && !is_excused
            {
                queue.give_up();
            }
            let verdict = case_run.result.verdict;
            queue.enter(self.cases, position, case_run);
            drop(queue);
            after_each(position, verdict);
        }
    }

    fn run_suite(&self, mut suite_run: SuiteRun, after_each: impl Fn(usize, Verdict)) {
        while let Some(position) = self.next_case() {
            let result = match suite_run.result(self.cases[position].case) {
                Ok(result) => result,
                Err(error) => return self.fail(error),
            };
            let verdict = result.verdict;
            self.queue().enter(
                self.cases,
                position,
                CaseRun {
                    result,
                    ..CaseRun::default()
                },
            );
            after_each(position, verdict);
        }
        let placing = self.prepared.project().map_or(&[][..], |it| &it.notes);
        let notes = suite_run
            .notes()
            .map_or(self.record.notes.clone(), |own| [placing, own].concat());
        self.late_build.get_or_init(|| Ok(notes));
    }

    fn fail(&self, error: BuildError) {
        self.late_build.get_or_init(|| Err(error));
        self.queue().give_up();
    }

    /// Stores what is new, and gives each case's result with what is known of the build.
    pub fn finish(self) -> (PreparedSubmission, Result<FinishedJob, BuildError>) {
        let case_runs = self
            .queue
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
            .case_runs;
        let mut record = self.record;
        match self.late_build.into_inner() {
            None => {}
            Some(Err(error)) => return (self.prepared, Err(error)),
            Some(Ok(notes)) => (record.style, record.notes) = (Some(Style::Suite), notes),
        }
        match self.prepared.built() {
            None => {}
            Some(Err(error)) => return (self.prepared, Err(error)),
            Some(Ok(program)) => {
                (record.style, record.notes) = (Some(program.style()), program.notes().to_vec());
                record.repairs = program.repairs().to_vec();
            }
        }
        if record.case_runs.len() > case_runs.len() + MAX_SPARE_RESULTS {
            record
                .case_runs
                .retain(|key, _| self.targets.iter().any(|(_, wanted)| wanted == key));
        }
        // A failing reference stops everybody, so it gets another chance each time.
        let lasts = |case_run: &CaseRun, has_answer| {
            case_run.result.verdict != Verdict::JudgeError
                && !(self.is_reference
                    && case_run.result.verdict.is_failure()
                    && !super::is_excused(self.problem, has_answer, &case_run.result))
        };
        let new = case_runs
            .iter()
            .zip(&self.targets)
            .filter_map(|(case_run, (answer, key))| {
                case_run
                    .as_ref()
                    .filter(|case_run| !case_run.result.cached && lasts(case_run, answer.is_some()))
                    .map(|case_run| (*key, case_run.clone()))
            });
        let new: Vec<_> = new.collect();
        if !new.is_empty() {
            record.case_runs.extend(new);
            self.judge.cache.store(self.record_key, &record);
        }
        (
            self.prepared,
            Ok(FinishedJob {
                case_runs,
                style: record.style,
                notes: record.notes,
                repairs: record.repairs,
            }),
        )
    }
}
