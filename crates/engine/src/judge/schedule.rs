//! Shares jobs among workers, so that one builds while another runs.
//!
//! A worker keeps to one job for as long as it has cases, since each new worker costs a sandbox
//! and perhaps a runtime. Workers join each other's jobs only when none is left to start.

use std::{
    collections::VecDeque,
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
    thread,
};

/// Built jobs that may wait for their turn, for each worker.
const BACKLOG: usize = 8;
/// How far down the list a worker looks for a job that can be built at once.
const LOOKAHEAD: usize = 64;

pub trait Jobs: Sync {
    /// Whether preparing `job` now would only wait for the preparation of `other`.
    fn would_wait_for(&self, job: usize, other: usize) -> bool;
    fn prepare(&self, job: usize);
    fn may_run(&self, job: usize) -> bool;
    /// Runs cases until none is left to take. Several workers may do so at once.
    fn run(&self, job: usize);
    fn has_cases_to_share(&self, job: usize) -> bool;
    /// Called once, when the last worker has left it.
    fn finish(&self, job: usize);
}

#[derive(Default)]
struct JobStates {
    unstarted: VecDeque<usize>,
    preparing: Vec<usize>,
    prepared: VecDeque<usize>,
    /// A job is here once for each worker on it.
    running: Vec<usize>,
    finishing: usize,
    abandoned: bool,
}

struct WorkerPool<'a, J> {
    jobs: &'a J,
    workers: usize,
    board: Mutex<JobStates>,
    changed: Condvar,
}

pub fn run_all(jobs: &impl Jobs, count: usize, workers: usize) {
    let pool = WorkerPool {
        jobs,
        workers,
        board: Mutex::new(JobStates {
            unstarted: (0..count).collect(),
            ..JobStates::default()
        }),
        changed: Condvar::new(),
    };
    thread::scope(|scope| {
        for _ in 1..workers {
            scope.spawn(|| pool.work());
        }
        pool.work();
    });
}

/// Keeps the other workers from waiting for ever on one that panicked.
struct ExitGuard<'p, 'a, J>(&'p WorkerPool<'a, J>);

impl<J> Drop for ExitGuard<'_, '_, J> {
    fn drop(&mut self) {
        self.0.lock().abandoned |= thread::panicking();
        self.0.changed.notify_all();
    }
}

impl<J> WorkerPool<'_, J> {
    fn lock(&self) -> MutexGuard<'_, JobStates> {
        self.board.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<J: Jobs> WorkerPool<'_, J> {
    fn work(&self) {
        let _leaving = ExitGuard(self);
        let mut board = self.lock();
        while !board.abandoned {
            let runnable = board
                .prepared
                .iter()
                .position(|job| self.jobs.may_run(*job));
            if let Some(job) = runnable.and_then(|place| board.prepared.remove(place)) {
                board = self.run(board, job);
            } else if let Some(job) = self.next_to_prepare(&mut board) {
                board.preparing.push(job);
                drop(board);
                self.jobs.prepare(job);
                board = self.lock();
                board.preparing.retain(|other| *other != job);
                board.prepared.push_back(job);
            } else if let Some(&job) = board
                .running
                .iter()
                .find(|job| self.jobs.has_cases_to_share(**job))
            {
                board = self.run(board, job);
            } else if board.preparing.len() + board.running.len() + board.finishing == 0 {
                return;
            } else {
                board = self
                    .changed
                    .wait(board)
                    .unwrap_or_else(PoisonError::into_inner);
            }
        }
    }

    fn next_to_prepare(&self, board: &mut JobStates) -> Option<usize> {
        if board.prepared.len() >= BACKLOG * self.workers {
            return None;
        }
        let is_free = |job: &usize| {
            !board
                .preparing
                .iter()
                .any(|other| self.jobs.would_wait_for(*job, *other))
        };
        let place = board.unstarted.iter().take(LOOKAHEAD).position(is_free)?;
        board.unstarted.remove(place)
    }

    fn run<'s>(
        &'s self,
        mut board: MutexGuard<'s, JobStates>,
        job: usize,
    ) -> MutexGuard<'s, JobStates> {
        board.running.push(job);
        drop(board);
        self.changed.notify_all();
        self.jobs.run(job);
        board = self.lock();
        if let Some(place) = board.running.iter().position(|other| *other == job) {
            board.running.remove(place);
        }
        if !board.running.contains(&job) {
            board.finishing += 1;
            drop(board);
            self.jobs.finish(job);
            board = self.lock();
            board.finishing -= 1;
        }
        self.changed.notify_all();
        board
    }
}
