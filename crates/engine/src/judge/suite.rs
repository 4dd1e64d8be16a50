//! Lists a suite's tests, and runs its parts for a job.

use super::{
    EventListener, Judge, JudgeError, SubmissionSpec,
    prepared_submission::PreparedSubmission,
    time_outs::{HOPELESS, Machine, Rerun, TimeOuts, run_in_time},
};
use gavel_language::BuildError;
use gavel_model::{
    Case, CaseResult, Event, Key, Limits, Problem, Suite, SuiteRunner, TestList, Verdict, counted,
    encoding::Encode,
};
use gavel_sandbox::STARVED;
use gavel_suite::{ListError, Part, PartResult};
use std::cell::Cell;

impl Judge {
    /// The list is kept in the cache, and stands even where results are not reused.
    pub(super) fn list_tests(
        &self,
        problem: &Problem,
        suite: &Suite,
        listener: EventListener,
    ) -> Result<TestList, JudgeError> {
        let name = &problem.name;
        let blame = |error: JudgeError| match error {
            JudgeError::NoToolchain(why) => JudgeError::NoToolchain(format!(
                "{name} cannot be judged here: {}",
                why.trim_start_matches("could not be built: ")
            )),
            other => other.about(&format!("{name}: with its tests, the reference")),
        };
        let missing = || JudgeError::Problem(format!("{name} has no reference"));
        let spec = SubmissionSpec::of_the_problem(problem.reference.as_ref().ok_or_else(missing)?);
        let reference = PreparedSubmission::of_project(self, problem, &suite.layout, &spec)
            .map_err(|it| blame(it.cause.into()))?;
        let (limits, files) = (
            reference.limits(problem),
            reference.project().map_or(&[][..], |it| &it.files),
        );
        let key = Key::of("tests")
            .key(reference.key)
            .bytes(suite.encode())
            .setting(&limits)
            .finish();
        let list = match self.cache.load(key) {
            Some(list) => list,
            None => {
                listener(Event::Building {
                    name: format!("the tests of {name}"),
                });
                let _sharing = self.share_machine();
                let (list, skipped) =
                    self.suites
                        .list(suite, files, limits)
                        .map_err(|error| match error {
                            ListError::Problem(fault) => {
                                JudgeError::Problem(format!("{name}: {fault}"))
                            }
                            ListError::Build(error) => blame(error.into()),
                        })?;
                if let Some(first) = skipped.first() {
                    let count = counted(skipped.len(), "test");
                    listener(Event::Warning(format!(
                        "{name}: the reference skips {count}, such as {first}, and what it skips is no case"
                    )));
                }
                self.cache.store(key, &list);
                list
            }
        };
        gavel_suite::with_rules(suite, list).map_err(|fault| JudgeError::Problem(fault.to_string()))
    }
}

/// The results of one solution. Each part is run when the first of its tests is asked for.
pub struct SuiteRun<'a> {
    judge: &'a Judge,
    visible: Part<'a>,
    /// The visible part, and then the hidden one.
    parts: [Option<PartResult>; 2],
    /// For each part, the tests since its last time-out, which one process has run.
    earlier: [Vec<String>; 2],
    time_outs: TimeOuts,
}

impl<'a> SuiteRun<'a> {
    /// `None` unless the problem is a suite.
    pub fn new(
        judge: &'a Judge,
        problem: &'a Problem,
        prepared: &'a PreparedSubmission,
    ) -> Option<SuiteRun<'a>> {
        let visible = Part {
            suite: problem.suite()?,
            list: problem.tests.as_ref()?,
            is_hidden: false,
            only: None,
            solution: &prepared.project()?.files,
            limits: prepared.limits(problem),
            is_fresh: judge.settings.fresh,
            before_run: &|| {},
            stops_at_failure: problem.group_tree.as_ref().is_some_and(|it| it.stops)
                && !judge.settings.runs_all,
        };
        Some(SuiteRun {
            judge,
            visible,
            parts: [None, None],
            earlier: Default::default(),
            time_outs: TimeOuts::default(),
        })
    }

    pub fn result(&mut self, case: &Case) -> Result<CaseResult, BuildError> {
        let key = case.options.test.as_deref().unwrap_or_default();
        let is_hidden = self
            .visible
            .list
            .tests
            .iter()
            .any(|it| it.key == key && it.is_hidden);
        let result = self.part(is_hidden)?.results.remove(key);
        let Some(mut result) = result else {
            return Ok(CaseResult::of_fault(format!("the suite has no test {key}")));
        };
        let mut keys = std::mem::take(&mut self.earlier[usize::from(is_hidden)]);
        keys.push(key.to_owned());
        // A command's test has timed out in a run of its own, or of all.
        let is_command = matches!(self.visible.suite.runner, SuiteRunner::Command { .. });
        if result.verdict != Verdict::TimeLimit && !is_command {
            self.earlier[usize::from(is_hidden)] = keys;
        } else if self.used_its_time(&result)
            && !self.time_outs.are_believed()
            && let Some(in_time) = self.in_time(key, &keys, is_hidden)?
        {
            result = in_time;
            if self.visible.stops_at_failure {
                self.run_the_rest(is_hidden)?;
            }
        }
        self.time_outs.count(self.used_its_time(&result));
        Ok(result)
    }

    /// A test that only slept is not for the machine to answer for.
    fn used_its_time(&self, result: &CaseResult) -> bool {
        result.verdict == Verdict::TimeLimit
            && result
                .cost
                .is_some_and(|it| it.cpu > self.visible.limits.time)
    }

    /// What replaces a test's time-out: a pass within the limit, or a fault if the machine is too slowed to tell.
    /// `keys` are the test and those before it, since what they leave behind may be what slows it.
    fn in_time(
        &self,
        key: &str,
        keys: &[String],
        is_hidden: bool,
    ) -> Result<Option<CaseResult>, BuildError> {
        let limits = self.visible.limits;
        let run = |time| -> Result<_, BuildError> {
            let part = Part {
                is_hidden,
                only: Some(keys),
                is_fresh: true,
                limits: Limits { time, ..limits },
                ..self.visible
            };
            let result = self.judge.suites.run(part)?.results.remove(key);
            // Another failure would be no truer than the time-out.
            let result = result.filter(|it| it.verdict == Verdict::Accepted);
            // A command's report has no times, so all that is known is the limit that it kept to.
            let cpu = result.as_ref().and_then(|it| it.cost).map(|it| it.cpu);
            Ok(result.map(|it| (it, cpu.filter(|it| !it.is_zero()).unwrap_or(time))))
        };
        let rerun = match self.judge.shared(|| run(limits.time * HOPELESS))? {
            None => Rerun::TooSlow,
            Some((result, cpu)) if cpu <= limits.time => Rerun::InTime(result),
            Some(_) => run_in_time(self.judge, limits.time, run)?,
        };
        Ok(match rerun {
            Rerun::InTime(result) => Some(result),
            Rerun::TooSlow => None,
            Rerun::Undecided => Some(CaseResult::of_fault(STARVED.to_owned())),
        })
    }

    /// For the tests that were left out after what proved to be no failure.
    fn run_the_rest(&mut self, is_hidden: bool) -> Result<(), BuildError> {
        let keys = Vec::from_iter(self.part(is_hidden)?.results.keys().cloned());
        if !keys.is_empty() {
            self.part(is_hidden)?.results = self.run(is_hidden, Some(&keys))?.results;
        }
        Ok(())
    }

    /// Only the visible part's, since a note on the other could tell of hidden tests.
    pub fn notes(&self) -> Option<&[String]> {
        Some(&self.parts[0].as_ref()?.notes)
    }

    fn part(&mut self, is_hidden: bool) -> Result<&mut PartResult, BuildError> {
        let part = match self.parts[usize::from(is_hidden)].take() {
            Some(part) => part,
            None => self.run(is_hidden, None)?,
        };
        Ok(self.parts[usize::from(is_hidden)].insert(part))
    }

    fn run(&mut self, is_hidden: bool, only: Option<&[String]>) -> Result<PartResult, BuildError> {
        gavel_sandbox::cores::set_hidden(is_hidden);
        let sharing = Cell::new(Some(self.judge.share_machine()));
        let before_run = || {
            drop(sharing.take());
            sharing.set(Some(self.judge.share_machine()));
        };
        let outcome = self.judge.suites.run(Part {
            is_hidden,
            only,
            before_run: &before_run,
            ..self.visible
        });
        drop(sharing);
        let message = match outcome {
            Err(BuildError::Rejected { message, .. }) if is_hidden => message,
            other => return other,
        };
        // That message may quote a hidden test, so only the visible part can give the submission its own.
        self.part(false)?;
        let mut failed = CaseResult::default();
        failed.overrule(
            Verdict::RuntimeError,
            format!("the hidden tests do not compile against this solution:\n{message}"),
        );
        let results = self
            .visible
            .list
            .tests
            .iter()
            .map(|test| (test.key.clone(), failed.clone()));
        Ok(PartResult {
            results: results.collect(),
            notes: Vec::new(),
        })
    }
}
