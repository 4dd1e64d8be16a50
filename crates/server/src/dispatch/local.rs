//! Judging on the server's own machine.

use super::{
    ATTEMPTS_BEFORE_ISOLATION, Dispatch, JobId, JobProgress, JobResult, JudgeJob, Lease,
    MAX_ATTEMPTS, PAUSE, ProgressListener, Worker,
    slot::{SlowSignal, fill_slot},
};
use crate::{lock, store::judgings::JudgedBy};
use gavel_engine::judge::Judge;
use gavel_model::Problem;
use gavel_sandbox::cores::Cores;
use std::{
    collections::BTreeMap,
    iter,
    sync::{Arc, Mutex},
    thread,
};

const NAME: &str = "local";

/// A judge for a process that runs for months.
pub struct SharedJudge {
    judge: Mutex<Judge>,
    cores: Arc<Cores>,
}

impl SharedJudge {
    pub fn new(judge: &Judge, slots: usize) -> SharedJudge {
        SharedJudge {
            judge: Mutex::new(judge.renewed()),
            cores: Cores::new(slots),
        }
    }

    pub fn judge(&self) -> Judge {
        lock(&self.judge).clone()
    }

    /// Lets go of warm compilers and support files, and forgets what could not be set up.
    pub fn renew(&self) {
        let mut judge = lock(&self.judge);
        *judge = judge.renewed();
    }

    /// Runs a job on one core, which it shares once it is slow. `None` if the judge was cancelled.
    pub fn perform(
        &self,
        job: &JudgeJob,
        problem: &Problem,
        watcher: ProgressListener,
        on_slow: impl FnOnce() + 'static,
    ) -> Option<JobResult> {
        let _turn = self.cores.take_turn(job.owner.number(), on_slow);
        let answer = job.perform(&self.judge().adjusted(|it| it.jobs = 1), problem, watcher)?;
        if answer.is_judge_error() {
            self.renew();
        }
        Some(answer)
    }

    /// The version of the language's toolchain.
    pub fn toolchain(&self, language: &str) -> Option<String> {
        let judge = self.judge();
        judge.toolchain(judge.languages().named(language)?)
    }

    /// The version of each language's toolchain, for those that have one here.
    pub fn toolchains(&self) -> BTreeMap<String, String> {
        let judge = &self.judge();
        thread::scope(|scope| {
            let languages = judge.languages().all().iter();
            let searches = languages.map(|language| {
                scope.spawn(|| Some((language.name.clone(), judge.toolchain(language)?)))
            });
            let searches = Vec::from_iter(searches).into_iter();
            searches.filter_map(|it| it.join().ok()?).collect()
        })
    }
}

pub struct LocalWorker<'a> {
    dispatch: &'a Arc<Dispatch>,
    shared_judge: &'a SharedJudge,
    languages: Vec<String>,
    /// Held for a job that has twice been running when the server died, so that one which kills the
    /// server does not use up the attempts of another beside it.
    suspect: Mutex<()>,
}

impl<'a> LocalWorker<'a> {
    /// Tells the dispatch which languages this machine judges, if it judges at all.
    pub fn announce(dispatch: &Dispatch, shared_judge: &SharedJudge, slots: usize) {
        if slots > 0 {
            dispatch.set_local_worker(Worker::new(NAME, NAME, slots, shared_judge.toolchains()));
        }
    }

    /// It must have been announced.
    pub fn join(dispatch: &'a Arc<Dispatch>, shared_judge: &'a SharedJudge) -> LocalWorker<'a> {
        let worker = dispatch.state().local.clone();
        let languages = worker.map(|it| it.languages).unwrap_or_default();
        LocalWorker {
            dispatch,
            shared_judge,
            languages,
            suspect: Mutex::default(),
        }
    }

    /// Fills one slot, until the server stops.
    pub fn work(&self) {
        let is_cancelled = || self.shared_judge.judge().is_cancelled();
        let leases =
            iter::from_fn(|| (!is_cancelled()).then(|| self.dispatch.take(&self.languages))?);
        fill_slot(leases, |lease, slot| {
            if self.carry_out(&lease, slot).is_none() {
                // Stopping on purpose is not the job's fault.
                let _ = self
                    .dispatch
                    .count_attempts(lease.job.job_id, lease.attempts);
            }
        });
    }

    /// `None` if the server is stopping.
    fn carry_out(
        &self,
        Lease {
            job,
            entry,
            attempts,
        }: &Lease,
        slot: SlowSignal,
    ) -> Option<()> {
        let _alone = (*attempts >= ATTEMPTS_BEFORE_ISOLATION).then(|| lock(&self.suspect));
        let origin = JudgedBy {
            worker: NAME.to_owned(),
            toolchain: self.shared_judge.toolchain(&job.language),
            attempts: MAX_ATTEMPTS.min(attempts + 1),
        };
        if self
            .dispatch
            .count_attempts(job.job_id, origin.attempts)
            .is_err()
        {
            return self.put_off(job.job_id, *attempts);
        }
        let answer = if *attempts >= MAX_ATTEMPTS {
            let cause = format!("the server died {attempts} times while it was judging this");
            job.fault(&entry.problem, cause)
        } else {
            let watcher =
                |progress: &JobProgress| _ = self.dispatch.report(job.job_id, NAME, progress);
            watcher(&JobProgress::default());
            let (dispatch, job_id, slot) = (self.dispatch.clone(), job.job_id, slot.clone());
            let on_slow = move || {
                dispatch.mark_slow(job_id);
                slot.send();
            };
            self.shared_judge
                .perform(job, &entry.problem, &watcher, on_slow)?
        };
        // The core need not wait for the disk.
        slot.send();
        self.record(job.job_id, *attempts, origin, answer)
    }

    fn record(
        &self,
        job_id: JobId,
        attempts: u32,
        origin: JudgedBy,
        answer: JobResult,
    ) -> Option<()> {
        let finish = || self.dispatch.finish(job_id, origin.clone(), answer.clone());
        while finish().is_err() {
            // What keeps the database from writing is most likely its cause as well.
            if answer.is_judge_error() {
                return self.put_off(job_id, attempts);
            }
            self.dispatch.pause(PAUSE).then_some(())?;
        }
        self.dispatch.set_can_store(true);
        Some(())
    }

    fn put_off(&self, job_id: JobId, attempts: u32) -> Option<()> {
        self.dispatch.set_can_store(false);
        self.dispatch.give_back(job_id, attempts);
        self.dispatch.pause(PAUSE).then_some(())
    }
}
