//! Confirms a time-out before it costs points. On a busy machine, the same work takes more CPU time.

use super::Judge;
use std::time::Duration;

/// No load makes a run this many times slower than a limit that it would have met.
pub const HOPELESS: u32 = 2;
/// The further runs beside other work, before any has the machine to itself.
const SHARED_RUNS: usize = 2;
/// Only on a machine that something else slows down is there more than one.
const MAX_RUNS_ALONE: usize = 3;
/// A smaller slowdown may be an error of measurement.
const MIN_SLOWDOWN: f64 = 1.1;
/// A run that is further over the limit than this is too slow on any machine.
const MAX_SLOWDOWN: f64 = 1.5;
/// After so many confirmed time-outs in a row, the next ones are believed at once.
const MAX_CONFIRMED: u32 = 2;

/// How many of a solution's latest cases in a row were too slow.
#[derive(Default)]
pub struct TimeOuts(u32);

impl TimeOuts {
    pub fn are_believed(&self) -> bool {
        self.0 >= MAX_CONFIRMED
    }

    pub fn count(&mut self, is_time_out: bool) {
        self.0 = if is_time_out { self.0 + 1 } else { 0 };
    }
}

/// What a run gave and the CPU time that it took, or `None` if it was stopped.
pub type Timed<T> = Option<(T, Duration)>;

#[derive(Debug, PartialEq, Eq)]
pub enum Rerun<T> {
    InTime(T),
    TooSlow,
    /// The machine's slowdown could explain it. Not all code is slowed alike, so it earns no verdict.
    Undecided,
}

/// What confirming needs of a machine.
pub trait Machine {
    fn shared<T>(&self, work: impl FnOnce() -> T) -> T;
    /// Also gives how many times slower than undisturbed it was meanwhile.
    fn alone<T>(&self, work: impl FnOnce() -> T) -> (T, f64);
}

impl Machine for Judge {
    fn shared<T>(&self, work: impl FnOnce() -> T) -> T {
        let _sharing = self.share_machine();
        work()
    }

    fn alone<T>(&self, work: impl FnOnce() -> T) -> (T, f64) {
        let _alone = self.take_machine();
        self.with_slowdown(work)
    }
}

/// Looks for a run that keeps to `limit`.
/// `run` gets the time that it may take, and starts its sandbox anew.
pub fn run_in_time<T, E>(
    machine: &impl Machine,
    limit: Duration,
    mut run: impl FnMut(Duration) -> Result<Timed<T>, E>,
) -> Result<Rerun<T>, E> {
    for _ in 0..SHARED_RUNS {
        if let Some((outcome, cpu)) = machine.shared(|| run(limit))?
            && cpu <= limit
        {
            return Ok(Rerun::InTime(outcome));
        }
    }
    let mut runs = Vec::new();
    for _ in 0..MAX_RUNS_ALONE {
        let (timed, slowdown) = machine.alone(|| run(limit.mul_f64(MAX_SLOWDOWN)));
        match timed? {
            Some((outcome, cpu)) if cpu <= limit => return Ok(Rerun::InTime(outcome)),
            _ if slowdown < MIN_SLOWDOWN => return Ok(Rerun::TooSlow),
            timed => runs.push((slowdown, timed.map(|it| it.1))),
        }
    }
    // The least slowed run decides, since it needs the least allowance.
    let least = runs.into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
    Ok(match least {
        Some((slowdown, Some(cpu))) if cpu <= limit.mul_f64(slowdown.min(MAX_SLOWDOWN)) => {
            Rerun::Undecided
        }
        _ => Rerun::TooSlow,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::cell::RefCell;

    /// The slowdown of each run alone, and a letter for each run so far.
    struct Slowed([f64; MAX_RUNS_ALONE], RefCell<String>);

    impl Machine for Slowed {
        fn shared<T>(&self, work: impl FnOnce() -> T) -> T {
            self.1.borrow_mut().push('s');
            work()
        }

        fn alone<T>(&self, work: impl FnOnce() -> T) -> (T, f64) {
            self.1.borrow_mut().push('A');
            (work(), self.0[self.1.borrow().matches('A').count() - 1])
        }
    }

    /// Under a limit of a second, with runs that take these times, of which the last repeats.
    fn confirmed(slowdown: [f64; MAX_RUNS_ALONE], times: &[u64]) -> (Rerun<u128>, String) {
        let (machine, mut rest) = (Slowed(slowdown, RefCell::default()), times.iter());
        let run = |allowed| {
            let cpu = Duration::from_millis(*rest.next().or(times.last()).unwrap());
            Ok::<_, ()>((cpu <= allowed).then_some((cpu.as_millis(), cpu)))
        };
        let timed = run_in_time(&machine, Duration::from_secs(1), run).unwrap();
        (timed, machine.1.into_inner())
    }

    #[test]
    fn the_first_run_in_time_counts_and_only_the_last_holds_up_others() {
        assert_eq!(
            confirmed([1.0; 3], &[1200, 900]),
            (Rerun::InTime(900), "ss".into())
        );
        assert_eq!(
            confirmed([1.0; 3], &[1200, 1200, 900]),
            (Rerun::InTime(900), "ssA".into())
        );
        assert_eq!(
            confirmed([1.09; 3], &[1050]),
            (Rerun::TooSlow, "ssA".into())
        );
    }

    #[test]
    fn only_a_time_out_that_the_slowdown_could_explain_is_undecided() {
        assert_eq!(
            confirmed([1.5; 3], &[1200]),
            (Rerun::Undecided, "ssAAA".into())
        );
        assert_eq!(
            confirmed([1.5, 1.15, 1.5], &[1200]),
            (Rerun::TooSlow, "ssAAA".into())
        );
        assert_eq!(
            confirmed([1.5, 1.0, 1.5], &[1200]),
            (Rerun::TooSlow, "ssAA".into())
        );
        assert_eq!(
            confirmed([1.2; 3], &[1300]),
            (Rerun::TooSlow, "ssAAA".into())
        );
        assert_eq!(
            confirmed([9.0; 3], &[1600]),
            (Rerun::TooSlow, "ssAAA".into())
        );
    }
}
