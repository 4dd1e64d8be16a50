//! Hands out what waits to be judged, and records what comes back.
//!
//! The database is the record: a judging without a result is waiting, and the queue in memory is
//! made from those at each start. So a crash can repeat work, but never lose or double a result.

mod durations;
mod fair_queue;
mod job;
pub mod local;
mod preemption;
pub mod slot;
mod state;
mod status;
mod test_runs;
mod verifications;

pub use job::{InputRun, JobId, JobKind, JobProgress, JobResult, JudgeJob, ProgressListener};
pub use preemption::Preempted;
pub use status::{JobStatus, QueueState, Worker};

use super::{
    catalogue::{Catalogue, ServedProblem},
    error::{Error, Result},
    lock,
    store::{
        Store,
        judgings::{self, JudgedBy, PendingJudging},
        submissions::{self, SubmittedSource},
    },
};
use fair_queue::QueueOwner;
use state::{DispatchState, JobInput, JobStage, QueuedJob, TakenJob};
use std::{
    collections::HashSet,
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};
use test_runs::StoredTestRun;
use tokio::sync::watch;

/// A job on which so many workers died ends as JE.
pub const MAX_ATTEMPTS: u32 = 5;
/// A job that was begun so often is judged alone, so that it uses up the attempts of no other.
pub const ATTEMPTS_BEFORE_ISOLATION: u32 = 2;
/// Before using the database again after it has failed.
const PAUSE: Duration = Duration::from_secs(1);

pub struct Dispatch {
    store: Arc<Store>,
    catalogue: Arc<Catalogue>,
    state: Mutex<DispatchState>,
    changed: Condvar,
    /// The same news, for a task.
    changes: watch::Sender<()>,
}

pub struct Lease {
    pub job: JudgeJob,
    pub entry: Arc<ServedProblem>,
    /// How often it has been begun before.
    pub attempts: u32,
}

impl Dispatch {
    pub fn resume(store: Arc<Store>, catalogue: Arc<Catalogue>) -> Result<Dispatch> {
        let unfinished = store.read(judgings::unfinished)?;
        let dispatch = Dispatch {
            store,
            catalogue,
            state: Mutex::default(),
            changed: Condvar::new(),
            changes: watch::Sender::new(()),
        };
        dispatch.enqueue(unfinished);
        Ok(dispatch)
    }

    fn state(&self) -> MutexGuard<'_, DispatchState> {
        lock(&self.state)
    }

    fn change<T>(&self, change: impl FnOnce(&mut DispatchState) -> T) -> T {
        let outcome = change(&mut self.state());
        self.changed.notify_all();
        self.changes.send_replace(());
        outcome
    }

    /// They must be in the database already.
    pub fn enqueue(&self, judgings: impl IntoIterator<Item = PendingJudging>) {
        self.change(|state| {
            for it in judgings {
                let owner = it
                    .rejudge
                    .map_or(QueueOwner::User(it.user), QueueOwner::Rejudge);
                let work = JobInput::Submission(it.submission);
                let item = QueuedJob {
                    attempts: it.attempts,
                    ..QueuedJob::new(owner, &it.problem, &it.language, work)
                };
                state.add(JobId::Judging(it.id), item);
            }
        });
    }

    pub fn start_test_run(
        &self,
        user: i64,
        problem: &str,
        source: SubmittedSource,
        task: JobKind,
    ) -> Result<i64> {
        self.change(|state| {
            let id = state.test_runs.add(user, problem)?;
            let language = source.language.clone();
            let work = JobInput::TestRun(Box::new((source, task)));
            let item = QueuedJob::new(QueueOwner::User(user), problem, &language, work);

            state.add(JobId::TestRun(id), item);
            Ok(id)
        })
    }

    pub fn test_run(&self, id: i64) -> Option<StoredTestRun> {
        self.state().test_runs.get(id).cloned()
    }

    pub fn expire_test_runs(&self) {
        self.change(|state| {
            for id in state.test_runs.expire(Instant::now()) {
                state.remove(JobId::TestRun(id));
            }
        });
    }

    pub fn set_local_worker(&self, worker: Worker) {
        self.change(|state| state.local = Some(worker));
    }

    pub fn set_remote_workers(&self, workers: Vec<Worker>) {
        self.change(|state| (state.remote, state.outage) = (workers, None));
    }

    /// No remote worker can be reached, for this cause.
    pub fn set_outage(&self, cause: String) {
        self.change(|state| {
            (state.remote, state.outage) = (Vec::new(), Some(cause));
        });
    }

    /// Every queued submission says so if results cannot be stored.
    pub fn set_can_store(&self, can_store: bool) {
        self.state().cannot_store = !can_store;
    }

    pub fn set_problems_with_void_cases(&self, problems: HashSet<String>) {
        self.state().with_void_cases = problems;
    }

    /// Wakes the workers, since a job that had to wait may now be taken.
    pub fn look_again(&self) {
        self.change(|_| {});
    }

    /// Says when `try_take` may have something new.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.changes.subscribe()
    }

    /// Waits for the next job that needs only these languages; `None` once the server stops.
    /// It is the taker's until `finish` or `give_back`.
    pub fn take(&self, languages: &[String]) -> Option<Lease> {
        loop {
            if let Some(lease) = self.lease(self.next(languages)?) {
                return Some(lease);
            }
        }
    }

    /// As `take`, but it does not wait for one to arrive.
    pub fn try_take(&self, languages: &[String]) -> Option<Lease> {
        let taken = self
            .state()
            .take(&self.catalogue.problem_set(), languages)?;
        self.lease(taken)
    }

    fn next(&self, languages: &[String]) -> Option<TakenJob> {
        let mut state = self.state();
        while !state.is_stopping {
            if let Some(taken) = state.take(&self.catalogue.problem_set(), languages) {
                return Some(taken);
            }
            let woken = self.changed.wait(state);
            state = woken.unwrap_or_else(PoisonError::into_inner);
        }
        None
    }

    fn lease(&self, (job_id, item, entry): TakenJob) -> Option<Lease> {
        let attempts = item.attempts;
        let Ok(job) = self.job(job_id, item) else {
            self.give_back(job_id, attempts);
            self.pause(PAUSE);
            return None;
        };
        Some(Lease {
            job,
            entry,
            attempts,
        })
    }

    fn job(&self, job_id: JobId, item: QueuedJob) -> Result<JudgeJob> {
        let (source, task) = match &item.work {
            JobInput::TestRun(given) => (**given).clone(),
            JobInput::Verification(_) => return Ok(verifications::job(job_id)),
            &JobInput::Submission(id) => {
                let state = self.state();
                let task = JobKind::Judge {
                    is_rejudge: matches!(item.owner, QueueOwner::Rejudge(_)),
                    runs_all: state.with_void_cases.contains(&item.class.problem),
                    usual_time: state.usual_time(&item),
                };
                drop(state);
                (self.store.read(|db| submissions::source(db, id))?, task)
            }
        };
        Ok(JudgeJob {
            job_id,
            owner: item.owner,
            task,
            language: source.language,
            file_name: source.file_name,
            source: source.bytes,
            conditions: source.conditions,
        })
    }

    /// Says whether it is still wanted. `worker` is an id.
    pub fn report(&self, job_id: JobId, worker: &str, progress: &JobProgress) -> bool {
        let stage = JobStage::Running(worker.to_owned(), progress.clone());
        let mut state = self.state();
        let item = state.items.get_mut(&job_id);
        item.map(|item| item.stage = stage).is_some()
    }

    pub fn mark_slow(&self, job_id: JobId) {
        self.change(|state| {
            if let Some(item) = state.items.get(&job_id) {
                state.queues.mark_slow(item.owner, job_id);
            }
        });
    }

    /// Stores how often a judging has been begun, for the next server if this one dies of it.
    pub fn count_attempts(&self, job_id: JobId, attempts: u32) -> Result<()> {
        let JobId::Judging(id) = job_id else {
            return Ok(());
        };
        self.store
            .write(move |db| judgings::set_attempts(db, id, attempts))
    }

    pub fn give_back(&self, job_id: JobId, attempts: u32) {
        self.change(|state| {
            if let Some(mut item) = state.remove(job_id) {
                (item.stage, item.attempts, item.taken_at) = (JobStage::Queued, attempts, None);
                state.add(job_id, item);
            }
        });
    }

    /// The answer is on the disk when this returns, and calls made at once share a commit. One that
    /// is repeated, or for a job id that is unknown, changes nothing. After an error, call it
    /// again.
    pub fn finish(&self, job_id: JobId, origin: JudgedBy, answer: JobResult) -> Result<()> {
        let has_run_cases = matches!(answer, JobResult::Judged(_)) && !answer.is_judge_error();
        match (job_id, answer) {
            (JobId::Judging(_), JobResult::Preempted(preempted)) => {
                // It is no attempt that a later server should count.
                self.count_attempts(job_id, origin.attempts.saturating_sub(1))?;
                self.change(|state| state.preempt(job_id, preempted));
                return Ok(());
            }

            (JobId::TestRun(id), answer) => self.state().test_runs.finish(id, answer),
            (JobId::Judging(id), JobResult::Judged(record)) => {
                let (worker, verdict) = (origin.worker.clone(), record.verdict.code());
                let write = move |db: &_| judgings::finish(db, id, &origin, &record);
                if let Some(submission) = self.store.write(write)? {
                    tracing::info!(submission, judging = id, verdict, worker, "judged");
                }
            }
            (JobId::Verification(edition), JobResult::Verified(outcome)) => {
                self.finish_verification(edition, outcome);
                return Ok(());
            }
            (JobId::Verification(_), _) => return Err(Error::internal("it verified nothing")),
            (JobId::Judging(_), _) => return Err(Error::internal("a judging needs a record")),
        }
        self.change(|state| state.complete(job_id, has_run_cases));
        Ok(())
    }

    pub fn stop(&self) {
        self.change(|state| state.is_stopping = true);
    }

    pub fn is_stopping(&self) -> bool {
        self.state().is_stopping
    }

    /// Whether the server is still running after it.
    pub fn pause(&self, time: Duration) -> bool {
        let goes_on = |state: &mut DispatchState| !state.is_stopping;
        let waited = self.changed.wait_timeout_while(self.state(), time, goes_on);
        waited.unwrap_or_else(PoisonError::into_inner).1.timed_out()
    }
}
