//! Shares a machine's cores among the jobs of several users, between one run and the next.
//!
//! A job is a thread with a [`Turn`]. It keeps its core until it has proved slow, so that ordinary
//! jobs run straight through. After that it gives way to whoever has had less time. A thread with
//! no turn is never held up.

use std::{
    cell::RefCell,
    collections::HashMap,
    marker::PhantomData,
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

/// A job is slow once it has had a core for so long, or has slept.
pub const SLOW: Duration = Duration::from_secs(2);
/// A slow job keeps a core at least this long, so that quick cases do not each wait for one.
const TIME_SLICE: Duration = Duration::from_millis(500);
/// Hidden cases rank as if their user had had so much more.
const HIDDEN_DELAY: Duration = Duration::from_secs(2);
/// Waiting so many seconds makes up for one that was had, so that no job waits for ever.
const AGING: u32 = 10;

thread_local! {
    static CURRENT: RefCell<Option<Holder>> = const { RefCell::new(None) };
}

pub struct Cores {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    /// It is below zero while a program that slept has woken, and no core has come free.
    free: isize,
    jobs: HashMap<u64, JobState>,
    last_job: u64,
}

struct JobState {
    user: u64,
    had: Duration,
    is_hidden: bool,
    waits_since: Option<Instant>,
}

impl State {
    /// The waiting job that is owed most. A user's quick job goes before that user's slow one.
    fn next(&self, now: Instant) -> Option<u64> {
        let rank = |(id, job): (&u64, &JobState)| {
            let waited = now.saturating_duration_since(job.waits_since?);
            let of_user = self.jobs.values().filter(|it| it.user == job.user);
            let had = of_user.map(|it| it.had).sum::<Duration>() + job.had;
            let had = had + HIDDEN_DELAY * u32::from(job.is_hidden);
            Some((had.saturating_sub(waited * 2 / AGING), *id))
        };
        self.jobs.iter().filter_map(rank).min().map(|it| it.1)
    }

    /// Gives each free core to a waiting job.
    fn hand_out(&mut self, now: Instant) {
        while self.free > 0
            && let Some(job) = self.next(now).and_then(|id| self.jobs.get_mut(&id))
        {
            job.waits_since = None;
            self.free -= 1;
        }
    }
}

/// The calling thread's place among the jobs, until it is dropped.
pub struct Turn(PhantomData<*const ()>);

struct Holder {
    cores: Arc<Cores>,
    id: u64,
    /// `None` while it has no core.
    held_since: Option<Instant>,
    had: Duration,
    /// `None` once it has been called.
    on_slow: Option<Box<dyn FnOnce()>>,
}

impl Cores {
    pub fn new(count: usize) -> Arc<Cores> {
        Arc::new(Cores {
            state: Mutex::new(State {
                free: count.max(1).cast_signed(),
                ..State::default()
            }),
            changed: Condvar::new(),
        })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for a core. `on_slow` is called when the job turns out slow.
    pub fn take_turn(self: &Arc<Self>, user: u64, on_slow: impl FnOnce() + 'static) -> Turn {
        let mut state = self.state();
        state.last_job += 1;
        let id = state.last_job;
        let job = JobState {
            user,
            had: Duration::ZERO,
            is_hidden: false,
            waits_since: None,
        };
        state.jobs.insert(id, job);
        drop(state);
        let mut holder = Holder {
            cores: self.clone(),
            id,
            held_since: None,
            had: Duration::ZERO,
            on_slow: Some(Box::new(on_slow)),
        };
        holder.change(true);
        CURRENT.set(Some(holder));
        Turn(PhantomData)
    }
}

impl Holder {
    /// Gives up the core, if it has one. Both happen at once, so it may get the same core back.
    fn change(&mut self, wants_a_core: bool) {
        let (mut state, now) = (self.cores.state(), Instant::now());
        if let Some(since) = self.held_since.take() {
            self.had += now - since;
            state.free += 1;
        }
        if let Some(job) = state.jobs.get_mut(&self.id) {
            (job.had, job.waits_since) = (self.had, wants_a_core.then_some(now));
        }
        state.hand_out(now);
        self.cores.changed.notify_all();
        let waits = |state: &mut State| state.jobs[&self.id].waits_since.is_some();
        drop(self.cores.changed.wait_while(state, waits));
        self.held_since = wants_a_core.then(Instant::now);
    }

    fn mark_slow(&mut self) {
        if let Some(on_slow) = self.on_slow.take() {
            on_slow();
        }
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        if let Some(mut holder) = CURRENT.take() {
            holder.change(false);
            holder.cores.state().jobs.remove(&holder.id);
        }
    }
}

fn with_holder(action: impl FnOnce(&mut Holder)) {
    CURRENT.with_borrow_mut(|holder| holder.as_mut().map(action));
}

/// Lets a job that is owed more go first. The caller must hold no lock that other jobs need.
pub fn give_way() {
    with_holder(|holder| {
        let held = holder.held_since.map(|since| since.elapsed());
        if holder.had + held.unwrap_or_default() >= SLOW {
            holder.mark_slow();
        }
        if held.is_none_or(|held| holder.on_slow.is_none() && held >= TIME_SLICE) {
            holder.change(true);
        }
    });
}

/// Says whether the calling thread's next runs are of hidden cases.
pub fn set_hidden(is_hidden: bool) {
    with_holder(|holder| {
        if let Some(job) = holder.cores.state().jobs.get_mut(&holder.id) {
            job.is_hidden = is_hidden;
        }
    });
}

pub(crate) fn has_turn() -> bool {
    CURRENT.with_borrow(Option::is_some)
}

/// Says what the calling thread's program is doing. It never waits, since the program's clock runs.
pub(crate) fn set_asleep(is_asleep: bool) {
    with_holder(|holder| match (is_asleep, holder.held_since) {
        (true, Some(_)) => {
            holder.change(false);
            holder.mark_slow();
        }
        (false, None) => {
            holder.cores.state().free -= 1;
            holder.held_since = Some(Instant::now());
        }
        _ => {}
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::{sync::mpsc, thread};

    /// Each job is its user, the seconds that it has had, whether it is hidden, and its wait.
    fn next_of(jobs: &[(u64, u64, bool, Option<u64>)]) -> Option<u64> {
        let now = Instant::now() + Duration::from_secs(1000);
        let job = |&(user, had, is_hidden, waited): &(_, _, _, Option<u64>)| JobState {
            user,
            had: Duration::from_secs(had),
            is_hidden,
            waits_since: waited.map(|it| now - Duration::from_secs(it)),
        };
        let state = State {
            jobs: (0..).zip(jobs.iter().map(job)).collect(),
            ..State::default()
        };
        state.next(now)
    }

    #[test]
    fn the_core_goes_to_whoever_has_had_least() {
        let now = Some(0);
        assert_eq!(next_of(&[(1, 9, false, now), (2, 3, false, now)]), Some(1));
        assert_eq!(next_of(&[(1, 3, true, now), (2, 3, false, now)]), Some(1));
        assert_eq!(next_of(&[(1, 9, false, now), (1, 0, false, now)]), Some(1));
        let with_another = [(1, 2, false, now), (2, 3, false, now), (1, 9, false, None)];
        assert_eq!(next_of(&with_another), Some(1));
        assert_eq!(next_of(&[(1, 0, false, None)]), None);
    }

    #[test]
    fn a_long_wait_makes_up_for_time_that_was_had() {
        let newcomer = (2, 0, false, Some(0));
        assert_eq!(next_of(&[(1, 5, false, Some(40)), newcomer]), Some(1));
        assert_eq!(next_of(&[(1, 5, false, Some(50)), newcomer]), Some(0));
    }

    #[test]
    fn a_sleeping_job_lends_its_core_and_waits_for_it_afterwards() {
        let (cores, (events, seen)) = (Cores::new(1), mpsc::channel());
        let slow = events.clone();
        let turn = cores.take_turn(1, move || slow.send("slow").unwrap());
        let (started, has_started) = mpsc::channel();
        thread::scope(|scope| {
            set_asleep(true);
            scope.spawn(|| {
                let _turn = cores.take_turn(2, || {});
                started.send(()).unwrap();
                while cores.state().next(Instant::now()).is_none() {
                    thread::yield_now();
                }
                events.send("other ends").unwrap();
            });
            has_started.recv().unwrap();
            give_way();
            events.send("goes on").unwrap();
        });
        drop(turn);
        assert_eq!(
            Vec::from_iter(seen.try_iter()),
            ["slow", "other ends", "goes on"]
        );
        let state = cores.state();
        assert_eq!((state.free, state.jobs.len()), (1, 0));
    }
}
