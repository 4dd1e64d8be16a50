//! The queue in memory: which jobs wait or run, and which goes next. It has no database.

use super::{
    JobId, JobKind, JobProgress, Preempted, Worker,
    durations::{Durations, Extent, JobClass},
    fair_queue::{FairQueue, QueueOwner},
    test_runs::TestRuns,
};
use crate::{
    catalogue::{ProblemSet, ServedProblem, Verification},
    store::submissions::SubmittedSource,
};
use gavel_sandbox::cores::SLOW;
use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::{Duration, Instant},
};

/// With so many users waiting for each slot, a long judging is preempted.
const LONG_QUEUE: usize = 8;

#[derive(Default)]
pub struct DispatchState {
    pub items: HashMap<JobId, QueuedJob>,
    pub queues: FairQueue,
    pub durations: Durations,
    pub test_runs: TestRuns,
    pub local: Option<Worker>,
    pub remote: Vec<Worker>,
    /// Why there are no remote workers. It names the broker, so it is for teachers only.
    pub outage: Option<String>,
    pub cannot_store: bool,
    pub with_void_cases: HashSet<String>,
    pub is_stopping: bool,
    /// The verifications that have been run and that the catalogue has yet to hear of, by edition.
    pub verified: HashMap<i64, Verification>,
}

#[derive(Clone)]
pub struct QueuedJob {
    pub owner: QueueOwner,
    pub class: JobClass,
    pub attempts: u32,
    pub work: JobInput,
    pub stage: JobStage,
    pub taken_at: Option<Instant>,
    /// With the time that it had had by then.
    pub preempted: Option<(Preempted, Duration)>,
}

#[derive(Clone)]
pub enum JobInput {
    Submission(i64),
    TestRun(Box<(SubmittedSource, JobKind)>),
    Verification(Arc<ServedProblem>),
}

#[derive(Clone)]
pub enum JobStage {
    /// Also once it is taken, until its worker reports.
    Queued,
    /// The job is running, with its worker's id.
    Running(String, JobProgress),
}

pub type TakenJob = (JobId, QueuedJob, Arc<ServedProblem>);

impl QueuedJob {
    pub fn new(owner: QueueOwner, problem: &str, language: &str, work: JobInput) -> QueuedJob {
        let class = JobClass {
            problem: problem.to_owned(),
            language: language.to_owned(),
            extent: match work {
                JobInput::TestRun(_) => Extent::Few,
                _ => Extent::FirstPass,
            },
        };
        QueuedJob {
            owner,
            class,
            attempts: 0,
            work,
            stage: JobStage::Queued,
            taken_at: None,
            preempted: None,
        }
    }

    fn took(&self) -> Duration {
        self.taken_at.map(|it| it.elapsed()).unwrap_or_default()
    }

    pub fn expected(&self, durations: &Durations) -> Duration {
        match self.preempted {
            Some((preempted, _)) => preempted.rest.min(SLOW),
            None => durations.expected(&self.class),
        }
    }

    /// The job's own language, and those of the programs that its problem is judged with.
    pub fn languages<'a>(&'a self, entry: &'a ServedProblem) -> impl Iterator<Item = &'a String> {
        let has_input =
            matches!(&self.work, JobInput::TestRun(it) if matches!(it.1, JobKind::Input { .. }));
        let needs = entry.needs.languages(has_input);
        [&self.class.language].into_iter().chain(needs)
    }

    pub fn entry<'a>(&'a self, problem_set: &'a ProblemSet) -> Option<&'a Arc<ServedProblem>> {
        match &self.work {
            JobInput::Verification(entry) => Some(entry),
            _ => problem_set.get(&self.class.problem),
        }
    }
}

impl DispatchState {
    pub fn workers(&self) -> impl Iterator<Item = &Worker> + Clone {
        self.local.iter().chain(&self.remote)
    }

    pub fn slots(&self) -> usize {
        let available = self
            .workers()
            .filter(|worker| worker.unavailable_reason.is_none());
        available.map(|worker| worker.slots).sum()
    }

    pub fn take(&mut self, problem_set: &ProblemSet, languages: &[String]) -> Option<TakenJob> {
        let slots = self.slots();
        let held = HashSet::<&str>::from_iter(self.held_problems(problem_set));
        let suits = |job_id| {
            let item = &self.items[&job_id];
            match &item.work {
                JobInput::Verification(entry) => entry.can_be_verified_with(languages),
                _ if held.contains(&*item.class.problem) => false,
                _ => (item.entry(problem_set))
                    .is_some_and(|entry| item.languages(entry).all(|it| languages.contains(it))),
            }
        };
        let expected = |job_id| self.items[&job_id].expected(&self.durations);
        let job_id = self.queues.take(slots, suits, expected)?;
        self.items.get_mut(&job_id)?.taken_at = Some(Instant::now());
        let item = self.items[&job_id].clone();
        let entry = item.entry(problem_set)?.clone();
        if let JobInput::Submission(_) = item.work {
            entry.note_use();
        }
        Some((job_id, item, entry))
    }

    pub fn add(&mut self, job_id: JobId, item: QueuedJob) {
        self.queues.add(item.owner, job_id);
        self.items.insert(job_id, item);
    }

    pub fn remove(&mut self, job_id: JobId) -> Option<QueuedJob> {
        let item = self.items.remove(&job_id)?;
        self.queues.remove(item.owner, job_id, item.took());
        Some(item)
    }

    /// `None` unless the judging may be preempted, which happens once at most.
    pub fn usual_time(&self, item: &QueuedJob) -> Option<Duration> {
        let may = matches!(item.owner, QueueOwner::User(_))
            && item.attempts == 0
            && item.preempted.is_none()
            && self.queues.owner_count() >= LONG_QUEUE * self.slots();
        may.then(|| self.durations.usual(&item.class.with(Extent::All)))
    }

    /// A worker may report it twice.
    pub fn preempt(&mut self, job_id: JobId, preempted: Preempted) {
        let is_new = self
            .items
            .get(&job_id)
            .is_some_and(|it| it.preempted.is_none());
        if let Some(mut item) = is_new.then(|| self.items.remove(&job_id)).flatten() {
            let took = item.took();
            self.durations.add(item.class.clone(), took);
            self.queues.put_back(item.owner, job_id, took);
            (item.stage, item.taken_at) = (JobStage::Queued, None);
            item.preempted = Some((preempted, took));
            self.items.insert(job_id, item);
        }
    }

    pub fn complete(&mut self, job_id: JobId, has_run_cases: bool) {
        let Some(item) = self.remove(job_id).filter(|_| has_run_cases) else {
            return;
        };
        let (took, earlier) = (item.took(), item.preempted.map(|it| it.1));
        if item.class.extent == Extent::FirstPass {
            let whole = earlier.unwrap_or_default() + took;
            self.durations.add(item.class.with(Extent::All), whole);
        }
        if earlier.is_none() {
            self.durations.add(item.class, took);
        }
    }
}
