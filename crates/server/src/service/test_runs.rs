//! Running a solution without it counting.

use super::{
    Error, InputRun, JobStatus, NewSubmission, Purpose, Result, Service, User, no_such,
    target::conditions,
    upload::{MAX_TEXT_SIZE, check_size},
};
use crate::dispatch::{JobId, JobKind, JobResult};
use gavel_engine::stress;
use gavel_model::StudentView;
use jiff::Timestamp;

#[derive(Clone, Debug)]
pub struct TestRun {
    pub id: i64,
    pub problem: String,
    pub status: JobStatus,
    pub result: Option<TestRunResult>,
}

#[derive(Clone, Debug)]
pub enum TestRunResult {
    Samples(Box<StudentView>),
    Input(Box<InputRun>),
    /// It does not compile, or could not be run.
    Failed(String),
}

impl Service {
    /// Starts a test run on `input`, or without one on the samples.
    pub fn start_test_run(
        &self,
        user: &User,
        new: NewSubmission,
        input: Option<String>,
    ) -> Result<i64> {
        let entry = self.entry(user, &new.problem)?;
        let (now, purpose) = (Timestamp::now(), new.purpose.clone());
        let mut source = self.source_of(&entry, new)?;
        let targets = match purpose {
            Purpose::Unstated => self.likely_targets(user, entry.name(), now)?,
            _ => Vec::from_iter(self.target(user, entry.name(), &purpose, now)?),
        };
        // A test run must not pass where the submission would fail, so the strictest holds.
        let possible = targets
            .iter()
            .map(|target| conditions(&target.policy, user));
        source.conditions = possible
            .min_by_key(|it| it.repairs)
            .unwrap_or(source.conditions);
        let task = match input {
            None if entry.public.groups.is_empty() => {
                return Err(Error::Invalid("This problem has no samples.".to_owned()));
            }
            None => JobKind::Samples,
            Some(_) if entry.public.suite().is_some() => {
                return Err(Error::Invalid(
                    "This problem is a suite of tests, which takes no input of your own."
                        .to_owned(),
                ));
            }
            Some(mut text) => {
                check_size("input", text.as_bytes(), MAX_TEXT_SIZE)?;
                // A program that reads lines may not see one that has no end.
                if !text.is_empty() && !text.ends_with('\n') {
                    text.push('\n');
                }
                let unusable = |why| Error::Invalid(format!("The input cannot be used: {why}"));
                stress::read_input(&entry.public, text.clone().into()).map_err(unusable)?;
                let asks_reference = self.shows_reference_answers(user, entry.name())?;
                JobKind::Input {
                    text,
                    asks_reference,
                }
            }
        };
        self.test_run_rate.spend(user.id, source.bytes.len())?;
        self.dispatch
            .start_test_run(user.id, entry.name(), source, task)
    }

    pub fn test_run(&self, user: &User, id: i64) -> Result<TestRun> {
        let kept = self
            .dispatch
            .test_run(id)
            .filter(|kept| kept.user == user.id);
        let kept = kept.ok_or_else(|| no_such("test run"))?;
        let result = kept.answer.map(|answer| match answer {
            JobResult::Judged(record) => TestRunResult::Samples(Box::new(StudentView::of(&record))),
            JobResult::Ran(ran) => TestRunResult::Input(ran),
            JobResult::Failed(why) => TestRunResult::Failed(why),
            JobResult::Verified(_) | JobResult::Preempted(_) => {
                TestRunResult::Failed("The judge did not run this.".to_owned())
            }
        });
        Ok(TestRun {
            id,
            problem: kept.problem,
            status: match result {
                Some(_) => JobStatus::Done,
                None => self.dispatch.status(JobId::TestRun(id)),
            },
            result,
        })
    }
}
