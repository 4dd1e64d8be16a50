//! How much more CPU time the same work takes now than when this machine is undisturbed.
//!
//! A loop is timed in rounds so short that some escape any load. Those give the undisturbed speed.

use super::{Judge, job::PROCESSOR};
use gavel_model::Key;
use rustix::time::{ClockId, clock_gettime};
use std::{
    env, fs,
    hint::black_box,
    sync::LazyLock,
    time::{Duration, Instant},
};

const MEASURING_TIME: Duration = Duration::from_millis(30);
const GLANCE: Duration = Duration::from_millis(2);
/// So many of the quickest rounds are passed over, in case the clock was wrong.
const OUTLIERS: usize = 3;

/// The loop's speed depends on how this very binary was compiled.
static KEY: LazyLock<Key> = LazyLock::new(|| {
    let binary = env::current_exe().and_then(fs::metadata).ok();
    let binary = binary.map(|it| (it.len(), it.modified().ok()));
    let key = Key::of("quickest round").bytes(env!("GAVEL_BUILD"));
    key.setting(&(binary, &*PROCESSOR)).finish()
});

impl Judge {
    /// 1 on an undisturbed machine.
    pub(super) fn slowdown(&self) -> f64 {
        self.time_rounds(MEASURING_TIME)
    }

    /// Learns the undisturbed speed while there may be no load yet.
    pub(super) fn note_speed(&self) {
        self.time_rounds(GLANCE);
    }

    fn time_rounds(&self, time: Duration) -> f64 {
        let (start, mut rounds) = (cpu_time(), Vec::new());
        while cpu_time() - start < time {
            rounds.extend((0..16).map(|_| timed_round()));
        }
        let mean = (cpu_time() - start).div_f64(rounds.len() as f64);
        let mut quickest = *rounds.select_nth_unstable(OUTLIERS).1;
        match self.cache.load(*KEY) {
            Some(known) if known <= quickest => quickest = known,
            _ if quickest.is_zero() => return 1.0,
            _ => self.cache.store(*KEY, &quickest),
        }
        mean.div_duration_f64(quickest).max(1.0)
    }
}

/// It keeps the whole core busy, as an interpreter does, so it also feels a second thread there.
fn timed_round() -> Duration {
    let (start, mut lanes) = (Instant::now(), [0_u32; 8]);
    for step in 0..6000 {
        for lane in &mut lanes {
            *lane = black_box(*lane ^ step);
        }
    }
    start.elapsed()
}

fn cpu_time() -> Duration {
    Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default()
}
