//! Decides, case by case, whether a judging should let shorter ones go first.

use super::job::is_sample;
use gavel_model::{CaseInput, CaseResult, Group, Problem, Verdict};
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// Resuming starts the sandbox and the runtime again, so it pays only if the rest of a judging takes
/// this many times as long as its beginning did.
const MIN_RATIO: u32 = 4;
/// What the usual time of a judging says of one of them is too rough to act on below this.
const MIN_USUAL_REST: Duration = Duration::from_secs(1);
/// Each holds the inputs of up to four times the size of those in the one before.
const SIZE_CLASSES: usize = 16;

/// A judging that stopped between cases, to be queued again.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Preempted {
    /// The verdict on the samples, if the problem has any.
    pub samples: Option<Verdict>,
    /// How long its other cases are expected to take.
    pub rest: Duration,
}

impl Preempted {
    /// `results` has the samples, which may have come from the cache.
    pub fn new(problem: &Problem, results: &[CaseResult], rest: Duration) -> Preempted {
        let samples = results.iter().zip(sample_flags(problem)).filter(|it| it.1);
        let first_failure = |so_far: Verdict, next| if so_far.is_failure() { so_far } else { next };
        Preempted {
            samples: samples.map(|it| it.0.verdict).reduce(first_failure),
            rest,
        }
    }
}

/// For each case, whether it is a sample.
fn sample_flags(problem: &Problem) -> impl Iterator<Item = bool> {
    let of_group =
        |group: &Group| std::iter::repeat_n(is_sample(problem, group), group.cases.len());
    problem.groups.iter().flat_map(of_group)
}

#[derive(Clone, Copy, Default)]
struct SizeClass {
    cases_left: u32,
    /// The least, since a busy machine delays some.
    quickest: Option<Duration>,
}

/// Estimates the rest of a judging from the cases of like size that it has run.
pub struct Preemption {
    /// The size class of each case, and whether the judging may stop after it.
    cases: Vec<(usize, bool)>,
    classes: [SizeClass; SIZE_CLASSES],
    /// How long a whole judging of this kind usually takes.
    usual: Duration,
    may_stop: bool,
    /// When the latest case ended, counted from the start.
    elapsed: Option<Duration>,
}

impl Preemption {
    pub fn of(problem: &Problem, usual: Duration) -> Preemption {
        let last_sample = sample_flags(problem)
            .enumerate()
            .filter(|it| it.1)
            .last()
            .map(|it| it.0);
        let cases = problem
            .groups
            .iter()
            .flat_map(|group| group.cases.iter().map(move |case| (group, case)));
        let cases = cases.enumerate().map(|(at, (group, case))| {
            // One run gives all of a suite's hidden results, and the visible ones tell nothing of it.
            if group.hidden && problem.suite().is_some() {
                return (usize::MAX, false);
            }
            let size = match &case.input {
                CaseInput::Given(input) => input.size(),
                CaseInput::Generated { .. } => usize::MAX,
            };
            // Except in a package, the samples run first wherever they stand.
            let follows_samples = problem.group_tree.is_none() && !is_sample(problem, group);
            (size, follows_samples || Some(at) >= last_sample)
        });
        Preemption::new(cases, usual)
    }

    /// Each case is its size, and whether the judging may stop after it.
    fn new(cases: impl Iterator<Item = (usize, bool)>, usual: Duration) -> Preemption {
        let class = |size: usize| (size.max(1).ilog(4) as usize).min(SIZE_CLASSES - 1);
        let cases = Vec::from_iter(cases.map(|(size, may_stop)| (class(size), may_stop)));
        let mut classes = [SizeClass::default(); SIZE_CLASSES];
        cases.iter().for_each(|it| classes[it.0].cases_left += 1);
        Preemption {
            cases,
            classes,
            usual,
            may_stop: false,
            elapsed: None,
        }
    }

    pub fn add(&mut self, case: usize, elapsed: Duration) {
        let Some(&(class, may_stop)) = self.cases.get(case) else {
            return;
        };
        let class = &mut self.classes[class];
        class.cases_left = class.cases_left.saturating_sub(1);
        // The time of the first includes the build.
        if let Some(earlier) = self.elapsed.replace(elapsed) {
            let took = elapsed.saturating_sub(earlier);
            class.quickest = Some(class.quickest.map_or(took, |it| it.min(took)));
        }
        self.may_stop = may_stop;
    }

    /// If it should stop now, the time that its other cases are expected to take.
    pub fn decision(&self) -> Option<Duration> {
        let elapsed = self.elapsed.filter(|_| self.may_stop)?;
        // A size that has not been run is taken to be no slower than the next smaller one.
        let (mut each, mut rest) = (Duration::ZERO, Duration::ZERO);
        for class in &self.classes {
            each = class.quickest.unwrap_or(each);
            rest += each * class.cases_left;
        }
        let mut unfinished = self.classes.iter().filter(|it| it.cases_left > 0);
        let usual_rest = self.usual.saturating_sub(elapsed);
        if unfinished.next_back()?.quickest.is_none() && usual_rest >= MIN_USUAL_REST {
            rest = rest.max(usual_rest);
        }
        (rest > elapsed * MIN_RATIO).then_some(rest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two samples, two small cases and ten large ones, after a build of 50 ms.
    /// Gives how many have run when it stops, and the milliseconds that it expects for the rest.
    fn stops_after(small: u64, large: u64, usual: u64) -> Option<(usize, u128)> {
        let sizes = || (0..14).map(|case| if case < 4 { 9 } else { 40_000 });
        let cases = sizes().enumerate().map(|(case, size)| (size, case >= 1));
        let mut preemption = Preemption::new(cases, Duration::from_millis(usual));
        let mut elapsed = Duration::from_millis(50);
        sizes().enumerate().find_map(|(case, size)| {
            elapsed += Duration::from_millis(if size == 9 { small } else { large });
            preemption.add(case, elapsed);
            Some((case + 1, preemption.decision()?.as_millis()))
        })
    }

    #[test]
    fn it_stops_once_the_rest_proves_long_but_never_before_the_samples_are_done() {
        assert_eq!(stops_after(2, 20, 0), None);
        assert_eq!(stops_after(2, 100, 0), Some((5, 900)));
        assert_eq!(stops_after(1000, 1000, 0), Some((2, 12_000)));
    }

    #[test]
    fn where_such_judgings_are_long_it_stops_before_its_first_large_case() {
        assert_eq!(stops_after(2, 20, 2000), Some((2, 1946)));
        assert_eq!(stops_after(2, 20, 900), None);
    }
}
