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

/// What confirming needs of a machine.
pub trait Machine {
    fn shared<T>(&self, work: impl FnOnce() -> T) -> T;
    fn alone<T>(&self, work: impl FnOnce() -> T) -> T;
    fn slowdown(&self) -> f64;
}

impl Machine for Judge {
    fn shared<T>(&self, work: impl FnOnce() -> T) -> T {
        let _sharing = self.share_machine();
        work()
    }

    fn alone<T>(&self, work: impl FnOnce() -> T) -> T {
        let _alone = self.take_machine();
        work()
    }

    fn slowdown(&self) -> f64 {
        Judge::slowdown(self)
    }
}

/// The first run that keeps to `limit`, with the time that it would take on the undisturbed machine.
/// `run` gets the time that it may take.
pub fn run_in_time<T, E>(
    machine: &impl Machine,
    limit: Duration,
    mut run: impl FnMut(Duration) -> Result<Timed<T>, E>,
) -> Result<Timed<T>, E> {
    let is_in_time = |(_, cpu): &(T, Duration)| *cpu <= limit;
    for _ in 0..SHARED_RUNS {
        if let Some(timed) = machine.shared(|| run(limit))?.filter(is_in_time) {
            return Ok(Some(timed));
        }
    }
    let slowdown = || match machine.slowdown() {
        ..MIN_SLOWDOWN => 1.0,
        factor => factor.min(HOPELESS.into()),
    };
    for _ in 0..MAX_RUNS_ALONE {
        let (before, timed, after) = machine.alone(|| {
            let before = slowdown();
            (before, run(limit.mul_f64(before)), slowdown())
        });
        let factor = before.midpoint(after);
        let timed = timed?.map(|(outcome, cpu)| (outcome, cpu.div_f64(factor)));
        let timed = timed.filter(is_in_time);
        if timed.is_some() || factor == 1.0 {
            return Ok(timed);
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::cell::RefCell;

    struct Slowed(f64, RefCell<String>);

    impl Machine for Slowed {
        fn shared<T>(&self, work: impl FnOnce() -> T) -> T {
            self.1.borrow_mut().push('s');
            work()
        }

        fn alone<T>(&self, work: impl FnOnce() -> T) -> T {
            self.1.borrow_mut().push('A');
            work()
        }

        fn slowdown(&self) -> f64 {
            self.0
        }
    }

    /// Under a limit of a second, with runs that take these times, of which the last repeats.
    fn confirmed(slowdown: f64, times: &[u64]) -> (Option<u128>, String) {
        let (machine, mut rest) = (Slowed(slowdown, RefCell::default()), times.iter());
        let run = |allowed| {
            let cpu = Duration::from_millis(*rest.next().or(times.last()).unwrap());
            Ok::<_, ()>((cpu <= allowed).then_some(((), cpu)))
        };
        let timed = run_in_time(&machine, Duration::from_secs(1), run).unwrap();
        (timed.map(|it| it.1.as_millis()), machine.1.into_inner())
    }

    #[test]
    fn the_first_run_in_time_counts_and_only_the_last_holds_up_others() {
        assert_eq!(confirmed(1.0, &[1200, 900]), (Some(900), "ss".into()));
        assert_eq!(
            confirmed(1.0, &[1200, 1200, 900]),
            (Some(900), "ssA".into())
        );
        assert_eq!(confirmed(1.09, &[1050]), (None, "ssA".into()));
    }

    #[test]
    fn a_slowed_machine_is_allowed_for_but_no_further() {
        assert_eq!(confirmed(1.5, &[1200]), (Some(800), "ssA".into()));
        assert_eq!(confirmed(1.5, &[1600]), (None, "ssAAA".into()));
        assert_eq!(confirmed(9.0, &[2100]), (None, "ssAAA".into()));
    }
}
