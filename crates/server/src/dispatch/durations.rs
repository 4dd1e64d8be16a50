//! How long jobs of each kind have lately taken.

use gavel_sandbox::cores::SLOW;
use std::{
    collections::{HashMap, VecDeque},
    time::Duration,
};

const KEPT: usize = 32;
/// The longest is left out of the mean, since it may also have prepared its language.
const NEEDED: usize = 3;
/// What a kind of job is taken to need until more is known. It is little, so that some go early.
const UNKNOWN: Duration = Duration::from_millis(50);

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct JobClass {
    pub problem: String,
    pub language: String,
    pub extent: Extent,
}

impl JobClass {
    pub fn with(&self, extent: Extent) -> JobClass {
        JobClass {
            extent,
            ..self.clone()
        }
    }
}

/// Which cases a job runs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Extent {
    /// The samples, or one input of a student's.
    Few,
    All,
    /// Those before a judging ends or is preempted.
    FirstPass,
}

#[derive(Default)]
pub struct Durations(HashMap<JobClass, (VecDeque<Duration>, Option<Duration>)>);

impl Durations {
    pub fn add(&mut self, class: JobClass, took: Duration) {
        let (latest, mean) = self.0.entry(class).or_default();
        latest.truncate(KEPT - 1);
        // After that, a job no longer keeps the next from starting.
        latest.push_front(took.min(SLOW));
        let longest = latest.iter().max().copied().unwrap_or_default();
        let rest = latest.iter().sum::<Duration>() - longest;
        *mean = (latest.len() >= NEEDED).then(|| rest / (latest.len() as u32 - 1));
    }

    pub fn expected(&self, class: &JobClass) -> Duration {
        let known = self.0.get(class).and_then(|it| it.1);
        known.unwrap_or_default().max(UNKNOWN)
    }

    /// The median, which a few long jobs do not move.
    pub fn usual(&self, class: &JobClass) -> Duration {
        let mut latest = self
            .0
            .get(class)
            .map_or(Vec::new(), |it| it.0.clone().into());
        latest.sort();
        let middle = latest
            .get(latest.len() / 2)
            .filter(|_| latest.len() >= NEEDED);
        middle.copied().unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mean_leaves_out_the_longest_and_counts_an_endless_job_as_merely_slow() {
        let class = |extent| JobClass {
            problem: "p".to_owned(),
            language: "c".to_owned(),
            extent,
        };
        let mut durations = Durations::default();
        let mut after = |milliseconds| {
            durations.add(class(Extent::All), Duration::from_millis(milliseconds));
            durations.expected(&class(Extent::All)).as_millis()
        };
        assert_eq!([9000, 100, 300, 60_000].map(&mut after), [50, 50, 200, 800]);
        assert_eq!(durations.expected(&class(Extent::Few)), UNKNOWN);
        durations.add(class(Extent::All), Duration::from_millis(200));
        assert_eq!(durations.usual(&class(Extent::All)).as_millis(), 300);
    }
}
