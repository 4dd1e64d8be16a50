//! What there is to tell of the queue.

use super::{Dispatch, DispatchState, JobId, JobProgress, JobStage, QueuedJob};
use crate::catalogue::ProblemSet;
use gavel_model::Verdict;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use utoipa::ToSchema;

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(tag = "status", rename_all = "lowercase")]
pub enum JobStatus {
    Queued {
        /// About how many go before it.
        ahead: usize,
        /// Why it waits, if that is not just its turn.
        reason: Option<String>,
        /// The verdict on the samples, where a long queue has had them run first.
        #[schema(value_type = Option<String>)]
        samples: Option<Verdict>,
    },
    Running(JobProgress),
    Done,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Worker {
    /// Several may have one name.
    #[serde(skip)]
    pub id: String,
    pub name: String,
    /// How many jobs it does at once.
    pub slots: usize,
    pub running: usize,
    pub languages: Vec<String>,
    /// The version of each language's.
    pub toolchains: BTreeMap<String, String>,
    /// Why it takes no jobs.
    #[serde(rename = "excuse")]
    pub unavailable_reason: Option<String>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct QueueState {
    pub queued: usize,
    pub running: usize,
    pub workers: Vec<Worker>,
    /// How many wait for something other than their turn, by the reason.
    pub held_up: BTreeMap<String, usize>,
    /// What is wrong with the broker of `--queue`.
    pub outage: Option<String>,
}

impl Worker {
    pub fn new(id: &str, name: &str, slots: usize, toolchains: BTreeMap<String, String>) -> Worker {
        Worker {
            id: id.to_owned(),
            name: name.to_owned(),
            slots,
            running: 0,
            languages: toolchains.keys().cloned().collect(),
            toolchains,
            unavailable_reason: None,
        }
    }
}

impl DispatchState {
    /// Why it waits, if that is not just its turn.
    fn hindrance(&self, item: &QueuedJob, problem_set: &ProblemSet) -> Option<String> {
        let Some(entry) = problem_set.get(&item.class.problem) else {
            return Some("Its problem is not being served at present.".to_owned());
        };
        let available = || {
            self.workers()
                .filter(|worker| worker.unavailable_reason.is_none())
        };
        let suits = |worker: &Worker| {
            item.languages(entry)
                .all(|it| worker.languages.contains(it))
        };
        Some(if self.cannot_store {
            "The server cannot store results at present.".to_owned()
        } else if self
            .held_problems(problem_set)
            .any(|name| name == item.class.problem)
        {
            "Its problem has changed, and the new version is being verified.".to_owned()
        } else if available().any(suits) {
            return None;
        } else if self.outage.is_some() {
            "The server cannot reach its queue at present.".to_owned()
        } else if let Some(unavailable_reason) = self
            .workers()
            .find(|it| suits(it))
            .and_then(|it| it.unavailable_reason.as_ref())
        {
            format!("The only workers for it take no jobs. {unavailable_reason}")
        } else if self.workers().next().is_none() {
            "No worker is running.".to_owned()
        } else if !self
            .workers()
            .any(|it| it.languages.contains(&item.class.language))
        {
            format!("No worker has a toolchain for {}.", item.class.language)
        } else {
            let all = BTreeSet::from_iter(item.languages(entry).map(String::as_str));
            let all = Vec::from_iter(all).join(" and ");
            format!("No worker has toolchains for {all}, which it needs with this problem.")
        })
    }
}

impl Dispatch {
    /// The status of something that had no result when the caller last looked.
    pub fn status(&self, job_id: JobId) -> JobStatus {
        let state = self.state();
        let Some(item) = state.items.get(&job_id) else {
            return JobStatus::Running(JobProgress::default());
        };
        let expected = |job_id| state.items[&job_id].expected(&state.durations);
        match &item.stage {
            JobStage::Running(_, progress) => JobStatus::Running(progress.clone()),
            JobStage::Queued => JobStatus::Queued {
                ahead: state.queues.ahead_of(item.owner, job_id, expected),
                samples: item.preempted.and_then(|it| it.0.samples),
                reason: state.hindrance(item, &self.catalogue.problem_set()),
            },
        }
    }

    pub fn overview(&self) -> QueueState {
        let (state, problem_set) = (self.state(), self.catalogue.problem_set());
        let mut overview = QueueState {
            queued: 0,
            running: 0,
            workers: state.workers().cloned().collect(),
            held_up: BTreeMap::new(),
            outage: state.outage.clone(),
        };
        for (job_id, item) in &state.items {
            let is_our_own = matches!(job_id, JobId::Verification(_));
            if let JobStage::Running(id, _) = &item.stage {
                overview.running += usize::from(!is_our_own);
                let own = overview.workers.iter_mut().filter(|it| it.id == *id);
                own.for_each(|worker| worker.running += 1);
                continue;
            } else if is_our_own {
                continue;
            }
            overview.queued += 1;
            if let Some(reason) = state.hindrance(item, &problem_set) {
                *overview.held_up.entry(reason).or_default() += 1;
            }
        }
        overview
    }

    pub fn workers(&self) -> Vec<Worker> {
        self.state().workers().cloned().collect()
    }
}
