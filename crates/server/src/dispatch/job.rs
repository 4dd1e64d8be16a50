//! One piece of work, and the doing of it. There is no database here, so any machine can.

use super::{
    fair_queue::QueueOwner,
    preemption::{Preempted, Preemption},
};
use crate::{
    catalogue::{Verification, copies::without_copy_path},
    store::submissions::Conditions,
};
use encoding_rs::Encoding;
use gavel_engine::{
    judge::{Judge, JudgeError, SubmissionSpec, work_in},
    stress,
};
use gavel_language::submission;
use gavel_model::{
    CaseRecord, Event, FileSet, Group, Location, Problem, Record, SkipReason, Style, Verdict,
};
use serde::{Deserialize, Serialize};
use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc, Mutex, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};
use utoipa::ToSchema;

/// The true cause may quote the problem's own programs.
const NOT_RUN: &str = "The judge could not run this. The server's log has the cause.";

/// Test runs sort first, since somebody is waiting for them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum JobId {
    TestRun(i64),
    Judging(i64),
    /// A run of the reference, with the edition of the problem.
    Verification(i64),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct JudgeJob {
    pub job_id: JobId,
    pub owner: QueueOwner,
    pub task: JobKind,
    pub language: String,
    pub file_name: String,
    pub source: Vec<u8>,
    pub conditions: Conditions,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum JobKind {
    Judge {
        /// In a rejudge, no result comes from the cache.
        is_rejudge: bool,
        /// Also what a failure would skip, since the failing case may be void.
        runs_all: bool,
        /// `Some` if it may be preempted: how long such a judging usually takes.
        usual_time: Option<Duration>,
    },
    Samples,
    Input {
        /// As it was typed.
        text: String,
        /// Whether the reference may give the right answer. Otherwise only a visible case with this
        /// input gives it.
        asks_reference: bool,
    },
    /// Runs only the problem's own programs. Such a job has no source.
    Verify,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum JobResult {
    Judged(Box<Record>),
    Preempted(Preempted),
    Ran(Box<InputRun>),
    /// Why an input could not be run, in words for the student.
    Failed(String),
    Verified(Verification),
}

/// What a solution made of an input of the student's own.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct InputRun {
    /// Whether the right answer is known. Otherwise AC says only that it ran.
    pub compared: bool,
    pub style: Style,
    pub case: CaseRecord,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct JobProgress {
    pub done: usize,
    /// The number of cases; 0 while it is being built.
    pub total: usize,
    /// The verdicts by case, as they arrive. The result has the last word.
    #[schema(value_type = Vec<Option<String>>)]
    pub verdicts: Vec<Option<Verdict>>,
}

pub type ProgressListener<'a> = &'a (dyn Fn(&JobProgress) + Sync);

impl JobResult {
    pub fn is_judge_error(&self) -> bool {
        match self {
            JobResult::Judged(record) => record.verdict == Verdict::JudgeError,
            JobResult::Preempted(_) | JobResult::Ran(_) | JobResult::Verified(_) => false,
            JobResult::Failed(why) => why == NOT_RUN,
        }
    }
}

impl JudgeJob {
    /// `None` if the judge was cancelled. Whatever else goes wrong is an answer.
    pub fn perform(
        &self,
        judge: &Judge,
        problem: &Problem,
        watcher: ProgressListener,
    ) -> Option<JobResult> {
        let judge = &judge.adjusted(|settings| settings.repairs = self.conditions.repairs);
        let attempt = || match &self.task {
            &JobKind::Judge {
                is_rejudge,
                runs_all,
                usual_time,
            } => {
                let judge = judge.adjusted(|settings| {
                    settings.reuses_results &= !is_rejudge;
                    settings.runs_all = runs_all;
                });
                let preemption = usual_time.map(|it| Preemption::of(problem, it));
                self.judge(&judge, problem, watcher, preemption)
            }
            JobKind::Samples => self.judge(judge, &samples_of(problem), watcher, None),
            JobKind::Input {
                text,
                asks_reference,
            } => self.run(
                judge,
                &problem.without_hidden_cases(),
                text,
                *asks_reference,
            ),
            JobKind::Verify => Ok(JobResult::Verified(Verification::of(judge, problem))),
        };
        let bug = |_| {
            Err(JudgeError::Judge(
                "gavel has a bug; its log says where".to_owned(),
            ))
        };
        let outcome = catch_unwind(AssertUnwindSafe(attempt)).unwrap_or_else(bug);
        (!judge.is_cancelled())
            .then(|| outcome.unwrap_or_else(|why| self.fault(problem, why.to_string())))
    }

    /// The answer for a fault of ours, which is never a score.
    pub fn fault(&self, problem: &Problem, cause: String) -> JobResult {
        let cause = without_copy_path(problem, &cause);
        tracing::error!(job_id = ?self.job_id, problem = problem.name, cause, "the judge failed");
        if let JobKind::Input { .. } = self.task {
            return JobResult::Failed(NOT_RUN.to_owned());
        }
        if let JobKind::Verify = self.task {
            return JobResult::Verified(Verification::Failed(cause));
        }
        let (language, max_score) = (Some(self.language.clone()), problem.max_score());
        let record = Record::of_fault(&self.file_name, language, max_score, cause);
        JobResult::Judged(Box::new(record))
    }

    /// In UTF-8, if the assignment says which encoding it is in.
    fn files(&self, judge: &Judge, problem: &Problem) -> FileSet {
        let saved = FileSet::of_file(self.file_name.clone(), self.source.clone());
        // The server took it only because it could be unpacked.
        let saved = work_in(judge.languages(), problem, saved.clone()).unwrap_or(saved);
        let label = self.conditions.encoding.as_deref().map(str::as_bytes);
        match label.and_then(Encoding::for_label) {
            Some(encoding) => submission::decode(saved, encoding, judge.languages()),
            None => saved,
        }
    }

    /// Takes the score from a result whose lost points may be the judge's doing.
    fn hold_if_unsure(&self, judge: &Judge, problem: &Problem, record: &mut Record) {
        let cause = match record.compiler_stopped {
            true => Some(
                "the machine may have been too busy. Submit it again, or have it rejudged"
                    .to_owned(),
            ),
            false => submission::why_held(
                problem,
                &self.files(judge, problem),
                record,
                judge.languages(),
            ),
        };
        if let Some(cause) = cause {
            let said = record.message.take().unwrap_or_default();
            record.message = Some(
                format!("It has no score yet: {cause}.\n\n{said}")
                    .trim_end()
                    .to_owned(),
            );
            record.score = None;
        }
    }

    fn spec(&self, judge: &Judge, files: &FileSet) -> Result<SubmissionSpec, JudgeError> {
        let language = judge.languages().named(&self.language);
        let unknown =
            || JudgeError::NoToolchain(format!("there is no language {} here", self.language));
        let files = submission::without_originals(files).into_owned();
        Ok(SubmissionSpec {
            language: Some(language.ok_or_else(unknown)?.clone()),
            ..SubmissionSpec::new(self.file_name.clone(), Location::Memory(files))
        })
    }

    fn judge(
        &self,
        judge: &Judge,
        problem: &Problem,
        watcher: ProgressListener,
        preemption: Option<Preemption>,
    ) -> Result<JobResult, JudgeError> {
        let files = self.files(judge, problem);
        let mut record = match self.judge_files(judge, problem, &files, watcher, preemption)? {
            JobResult::Judged(record) => record,
            preempted => return Ok(preempted),
        };
        if record.score < Some(record.max_score)
            && let Some(original) = submission::undecoded(&files)
            && let JobResult::Judged(other) =
                self.judge_files(judge, problem, &original, watcher, None)?
            && submission::undecoded_counts(&other, &record)
        {
            record = other;
        }
        self.hold_if_unsure(judge, problem, &mut record);
        Ok(JobResult::Judged(record))
    }

    fn judge_files(
        &self,
        judge: &Judge,
        problem: &Problem,
        files: &FileSet,
        watcher: ProgressListener,
        preemption: Option<Preemption>,
    ) -> Result<JobResult, JudgeError> {
        let (progress, preemption) = (
            Mutex::new(JobProgress::default()),
            preemption.map(Mutex::new),
        );
        let (started, preempted) = (Instant::now(), OnceLock::new());
        let stop = Arc::new(AtomicBool::new(false));
        let judge = &judge.preempted_by(stop.clone());
        let cases = problem.cases().count();
        let listener = |event| match event {
            // The reference comes first.
            Event::CaseJudged {
                submission: 1,
                case,
                verdict,
            } => {
                let mut progress = crate::lock(&progress);
                progress.verdicts.resize(cases, None);
                progress.verdicts[case] = Some(verdict);
                (progress.done, progress.total) = (progress.done + 1, cases);
                watcher(&progress);
                if let Some(preemption) = &preemption {
                    crate::lock(preemption).add(case, started.elapsed());
                }
            }
            Event::Progress {
                submission: 1,
                cases_left: 1..,
            } => {
                if let Some(decision) = preemption
                    .as_ref()
                    .and_then(|it| crate::lock(it).decision())
                {
                    preempted.get_or_init(|| decision);
                    stop.store(true, Ordering::Relaxed);
                }
            }
            Event::Warning(text) => tracing::warn!(problem = problem.name, "{text}"),
            _ => {}
        };
        let mut report = judge.judge(problem, &[self.spec(judge, files)?], &listener)?;
        if let Some((rest, result)) = preempted.get().zip(report.submissions.last()) {
            return Ok(JobResult::Preempted(Preempted::new(
                problem,
                &result.cases,
                *rest,
            )));
        }
        judge.explain_failures(problem, &mut report, &listener);
        let not_run = || JudgeError::Judge("it was not run".to_owned());
        let mut result = report.submissions.pop().ok_or_else(not_run)?;
        // There is nobody to ask what was meant, and the student can simply submit again.
        if result.skip == Some(SkipReason::Unreadable) {
            (result.skip, result.verdict) = (None, Verdict::CompileError);
        }
        Ok(JobResult::Judged(Box::new(Record::of(
            &report.param_names,
            &result,
        ))))
    }

    fn run(
        &self,
        judge: &Judge,
        problem: &Problem,
        typed: &str,
        asks_reference: bool,
    ) -> Result<JobResult, JudgeError> {
        let input = stress::read_input(problem, typed.into());
        let input = input.map_err(|cause| JudgeError::Judge(cause.to_string()))?;
        // Built first, so that a `JudgeError::Problem` below can only be about the student's own
        // text.
        judge.build_own_programs(problem)?;
        let spec = self.spec(judge, &self.files(judge, problem))?;
        let ran = judge.build(problem, &spec).and_then(|solution| {
            let reference = match asks_reference {
                true => judge.build_reference(problem),
                false => Err(JudgeError::Problem(
                    "the assignment does not allow it".to_owned(),
                )),
            };
            let run = stress::run_one(judge, problem, reference, &solution, &input)?;
            Ok((run, solution.style()))
        });
        let (mut run, style) = match ran {
            Ok(ran) => ran,
            Err(JudgeError::Problem(why)) => return Ok(JobResult::Failed(why)),
            Err(ours) => return Err(ours),
        };
        // A failing `explain` program is the teacher's concern, and a submission's log reports it.
        let _ = judge.explain(problem, &mut run.result);
        Ok(JobResult::Ran(Box::new(InputRun {
            compared: run.unanswered.is_none(),
            style,
            case: CaseRecord {
                judge_message: None,
                ..CaseRecord::of(&problem.param_names(), &run.result)
            },
        })))
    }
}

/// The samples are the first group that is not hidden, as a statement shows it. For a suite, they are
/// all that are not.
pub fn is_sample(problem: &Problem, group: &Group) -> bool {
    let first = || problem.groups.iter().find(|it| !it.hidden);
    !group.hidden && (problem.suite().is_some() || first().is_some_and(|it| it.name == group.name))
}

fn samples_of(problem: &Problem) -> Problem {
    let mut samples = problem.clone();
    samples.keep_cases(|group, _| is_sample(problem, group));
    samples
}
