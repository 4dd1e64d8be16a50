//! The order of work, by weighted fair queueing. Each user has a queue, as have each rejudge and the
//! catalogue. The next job is the one after which its queue would have had least time.

use super::JobId;
use serde::{Deserialize, Serialize};
use std::{
    collections::{HashMap, VecDeque},
    time::Duration,
};

/// A longer job lets short ones overtake it for this many times as long as equal shares would.
const PATIENCE: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum QueueOwner {
    User(i64),
    Rejudge(i64),
    /// Runs of the problems' references.
    Catalogue,
}

impl QueueOwner {
    /// It differs for any two owners.
    pub fn number(self) -> u64 {
        match self {
            QueueOwner::User(id) => 2 * id.cast_unsigned() + 1,
            QueueOwner::Rejudge(id) => 2 * id.cast_unsigned() + 2,
            QueueOwner::Catalogue => 0,
        }
    }
}

struct OwnerQueue {
    /// The clock when it began to wait, and all the time that it has had since.
    had: Duration,
    /// Among equals, the lowest goes first.
    turn: u64,
    /// The jobs that wait, in order.
    waiting: VecDeque<JobId>,
    /// The jobs that are taken, with the time that `had` already counts for each.
    taken: HashMap<JobId, Duration>,
    /// Those of them that have proved slow.
    slow: Vec<JobId>,
}

#[derive(Default)]
pub struct FairQueue {
    queues: HashMap<QueueOwner, OwnerQueue>,
    /// A part of the time that each queue would have had with equal shares. A new queue starts from
    /// it, so that a long job is not overtaken for ever.
    clock: Duration,
    last_turn: u64,
}

impl FairQueue {
    pub fn add(&mut self, owner: QueueOwner, job_id: JobId) {
        self.last_turn += 1;
        let queue = self.queues.entry(owner).or_insert_with(|| OwnerQueue {
            had: self.clock,
            turn: self.last_turn,
            waiting: VecDeque::new(),
            taken: HashMap::new(),
            slow: Vec::new(),
        });
        let place = queue.waiting.partition_point(|it| *it < job_id);
        queue.waiting.insert(place, job_id);
    }

    pub fn owner_count(&self) -> usize {
        self.queues.len()
    }

    /// No queue gets all of several `slots`. One with a slow job may begin one more, which is
    /// often its correction.
    pub fn take(
        &mut self,
        slots: usize,
        suits: impl Fn(JobId) -> bool,
        expected: impl Fn(JobId) -> Duration,
    ) -> Option<JobId> {
        let share = slots.saturating_sub(1).max(1);
        let offer = |(owner, queue): (&QueueOwner, &OwnerQueue)| {
            (queue.taken.len() < share + queue.slow.len().min(1)).then_some(())?;
            let place = queue.waiting.iter().position(|it| suits(*it))?;
            let rank = (queue.had + expected(queue.waiting[place]), queue.turn);
            Some((rank, *owner, place))
        };
        let (_, owner, place) = self.queues.iter().filter_map(offer).min_by_key(|it| it.0)?;
        let queue = self.queues.get_mut(&owner)?;
        let job_id = queue.waiting.remove(place)?;
        queue.had += expected(job_id);
        queue.taken.insert(job_id, expected(job_id));
        Some(job_id)
    }

    pub fn mark_slow(&mut self, owner: QueueOwner, job_id: JobId) {
        let queue = self.queues.get_mut(&owner);
        if let Some(queue) = queue.filter(|it| it.taken.contains_key(&job_id)) {
            queue.slow.push(job_id);
        }
    }

    /// Has a job that was taken wait again. Its queue keeps the time that it has had.
    pub fn put_back(&mut self, owner: QueueOwner, job_id: JobId, took: Duration) {
        self.release(owner, job_id, took);
        self.add(owner, job_id);
    }

    /// Removes a job, whether it was waiting or taken.
    pub fn remove(&mut self, owner: QueueOwner, job_id: JobId, took: Duration) {
        self.release(owner, job_id, took);
        let is_empty = |queue: &OwnerQueue| queue.taken.is_empty() && queue.waiting.is_empty();
        if self.queues.get(&owner).is_some_and(is_empty) {
            self.queues.remove(&owner);
        }
    }

    fn release(&mut self, owner: QueueOwner, job_id: JobId, took: Duration) {
        self.clock += took / (PATIENCE * self.queues.len().max(1) as u32);
        let Some(queue) = self.queues.get_mut(&owner) else {
            return;
        };
        if let Ok(place) = queue.waiting.binary_search(&job_id) {
            queue.waiting.remove(place);
        }
        queue.slow.retain(|it| *it != job_id);
        queue.had = queue.had + took - queue.taken.remove(&job_id).unwrap_or_default();
    }

    /// How many would be taken before it if nothing else arrived, and each queue's jobs were alike.
    pub fn ahead_of(
        &self,
        owner: QueueOwner,
        job_id: JobId,
        expected: impl Fn(JobId) -> Duration,
    ) -> usize {
        let ahead = |own: &OwnerQueue| {
            let place = own.waiting.binary_search(&job_id).ok()?;
            let end = own.had + expected(job_id) * (place as u32 + 1);
            let before = |queue: &OwnerQueue| {
                let tie = u128::from(queue.turn > own.turn);
                let room = end.saturating_sub(queue.had).as_nanos().saturating_sub(tie);
                let count = room / expected(*queue.waiting.front()?).as_nanos().max(1);
                Some(queue.waiting.len().min(count as usize))
            };
            let others = self.queues.values().filter(|it| it.turn != own.turn);
            Some(place + others.filter_map(before).sum::<usize>())
        };
        self.queues.get(&owner).and_then(ahead).unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The tens of a judging's number are its user.
    fn job(number: i64) -> (QueueOwner, JobId) {
        (QueueOwner::User(number / 10), JobId::Judging(number))
    }

    fn second(_: JobId) -> Duration {
        Duration::from_secs(1)
    }

    fn queues_of(numbers: &[i64]) -> FairQueue {
        let mut queues = FairQueue::default();
        for (owner, job_id) in numbers.iter().copied().map(job) {
            queues.add(owner, job_id);
        }
        queues
    }

    #[test]
    fn users_take_turns_as_was_foretold_and_leave_nothing_behind() {
        let mut queues = queues_of(&[11, 12, 13, 14, 21, 31, 32]);
        let order = [11, 21, 31, 12, 32, 13, 14].map(job);
        for (place, (owner, job_id)) in order.into_iter().enumerate() {
            assert_eq!(queues.ahead_of(owner, job_id, second), place);
        }
        for (owner, job_id) in order {
            assert_eq!(queues.take(1, |_| true, second), Some(job_id));
            queues.remove(owner, job_id, second(job_id));
        }
        assert!(queues.queues.is_empty());
    }

    #[test]
    fn a_newcomer_goes_before_whoever_was_just_served() {
        let mut queues = queues_of(&[11, 12]);
        let first = queues.take(1, |_| true, second).unwrap();
        queues.add(job(21).0, job(21).1);
        queues.remove(job(11).0, first, second(first));
        assert_eq!(queues.take(1, |_| true, second), Some(job(21).1));
    }

    #[test]
    fn one_user_leaves_a_slot_free() {
        let mut queues = queues_of(&[11, 12, 13]);
        let taken = std::iter::from_fn(|| queues.take(3, |_| true, second));
        assert_eq!(taken.count(), 2);
        queues.mark_slow(job(11).0, job(11).1);
        assert_eq!(queues.take(3, |_| true, second), Some(job(13).1));
    }

    #[test]
    fn short_jobs_overtake_a_long_one_but_not_for_ever() {
        let long = job(11).1;
        let expected = |it| second(it) * if it == long { 5 } else { 1 };
        let mut queues = queues_of(&[11]);
        let overtakes = |user: &i64| {
            let (owner, job_id) = job(10 * user);
            queues.add(owner, job_id);
            let taken = queues.take(1, |_| true, expected);
            queues.remove(owner, job_id, second(job_id));
            taken != Some(long)
        };
        assert_eq!((2..99).take_while(overtakes).count(), 32);
    }

    #[test]
    fn a_try_goes_first_and_what_does_not_suit_blocks_nothing() {
        let mut queues = queues_of(&[11, 12]);
        queues.add(QueueOwner::User(1), JobId::TestRun(99));
        let taken = std::iter::from_fn(|| queues.take(9, |it| it != job(11).1, second));
        assert_eq!(Vec::from_iter(taken), [JobId::TestRun(99), job(12).1]);
    }
}
