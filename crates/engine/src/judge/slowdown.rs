//! How much more CPU time the same work takes on a core now than when the machine is undisturbed.
//!
//! A fixed piece of work is timed in rounds so short that some escape any load. The quickest that
//! this machine has shown give its undisturbed speed.

use super::{Judge, job::PROCESSOR};
use gavel_model::Key;
use gavel_sandbox::affinity::{self, Pinned};
use rustix::time::{ClockId, clock_gettime};
use std::{
    env,
    fmt::Write,
    fs,
    hint::black_box,
    sync::{LazyLock, mpsc},
    thread,
    time::{Duration, Instant},
};

const PAUSE: Duration = Duration::from_millis(4);
const ROUNDS_OF_A_GLANCE: usize = 16;
const MAX_CORES_TRIED: usize = 8;
/// So many of the quickest rounds are passed over, in case the clock was wrong.
const OUTLIERS: usize = 3;

/// A round's time depends on how this very binary was compiled.
static KEY: LazyLock<Key> = LazyLock::new(|| {
    let binary = env::current_exe().and_then(fs::metadata).ok();
    let binary = binary.map(|it| (it.len(), it.modified().ok()));
    let key = Key::of("quickest round").bytes(env!("GAVEL_BUILD"));
    key.setting(&(binary, &*PROCESSOR)).finish()
});

struct Round {
    wall: Duration,
    cpu: Duration,
}

impl Judge {
    /// Does `work` on the core that is quickest now, and gives that core's slowdown meanwhile.
    /// Cores are slowed one by one, so `work` must start its processes anew.
    pub(super) fn with_slowdown<T>(&self, work: impl FnOnce() -> T) -> (T, f64) {
        let cores = affinity::allowed_cores().into_iter().take(MAX_CORES_TRIED);
        let times =
            cores.filter_map(|core| Pinned::to(core).map(|_pinned| (self.note_speed(), core)));
        let Some(_pinned) = times.min().and_then(|(_, core)| Pinned::to(core)) else {
            return (work(), 1.0);
        };
        let (working, ended) = mpsc::channel::<()>();
        let measure = move || {
            let mut rounds = Vec::new();
            while ended.recv_timeout(PAUSE) == Err(mpsc::RecvTimeoutError::Timeout) {
                // The first only fills the processor's caches.
                timed_round();
                rounds.push(timed_round());
            }
            rounds
        };
        thread::scope(|scope| {
            let measuring = thread::Builder::new().spawn_scoped(scope, measure);
            let outcome = work();
            drop(working);
            let rounds = measuring
                .ok()
                .and_then(|it| it.join().ok())
                .unwrap_or_default();
            let slowdown = self.quickest(&rounds).map(|it| slowdown_of(&rounds, it));
            (outcome, slowdown.unwrap_or(1.0))
        })
    }

    /// Learns the undisturbed speed while there may be no load yet. Gives the time that this took.
    pub(super) fn note_speed(&self) -> Duration {
        let rounds = [(); ROUNDS_OF_A_GLANCE].map(|()| timed_round());
        self.quickest(&rounds);
        rounds.iter().map(|it| it.wall).sum()
    }

    /// The quickest of these rounds and of all earlier ones. `None` if these are too few to go by.
    fn quickest(&self, rounds: &[Round]) -> Option<Duration> {
        let mut times = Vec::from_iter(rounds.iter().map(|it| it.wall));
        times.sort();
        let own = *times.get(OUTLIERS).filter(|it| !it.is_zero())?;
        let known = self.cache.load(*KEY).filter(|known| *known <= own);
        if known.is_none() {
            self.cache.store(*KEY, &own);
        }
        known.or(Some(own))
    }
}

/// The mean is of the speeds, since those add up to the work that was done.
fn slowdown_of(rounds: &[Round], quickest: Duration) -> f64 {
    let speeds = rounds
        .iter()
        .map(|it| quickest.div_duration_f64(it.cpu.max(quickest)));
    rounds.len() as f64 / speeds.sum::<f64>()
}

/// This mix of arithmetic and calls is slowed by a busy neighbour about as much as an interpreter is.
fn timed_round() -> Round {
    let cpu_time = || Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default();
    let (started, earlier) = (Instant::now(), cpu_time());
    let (mut lanes, mut digits) = ([0_u32; 8], String::with_capacity(8));
    for step in 0..12_000 {
        for lane in &mut lanes {
            *lane = black_box(*lane ^ step);
        }
    }
    for number in 1_000_000..1_001_500_u32 {
        digits.clear();
        let _ = write!(digits, "{}", black_box(number));
        black_box(digits.parse::<u32>().is_ok());
    }
    Round {
        cpu: cpu_time().saturating_sub(earlier),
        wall: started.elapsed(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waiting_for_the_core_is_no_slowdown_and_speeds_are_averaged() {
        let round = |cpu| Round {
            wall: Duration::from_secs(9),
            cpu: Duration::from_micros(cpu),
        };
        let of = |times: [u64; 2]| slowdown_of(&times.map(round), Duration::from_micros(60));
        assert_eq!(
            [of([60, 0]), of([120, 120]), of([60, 240])],
            [1.0, 2.0, 1.6]
        );
    }
}
