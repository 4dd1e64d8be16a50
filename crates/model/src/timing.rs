//! Where a time limit comes from. A package may leave it to be derived from its solutions.

use super::{KnownSolution, Problem};
use std::{collections::BTreeSet, sync::Arc, time::Duration};

#[derive(Clone, Debug, Default)]
pub enum TimeSource {
    #[default]
    Given,
    /// The problem's limit means nothing until `Judge::make_ready` has settled it.
    Pending(Arc<Derivation>),
    /// With how, in words.
    Derived(String),
}

#[derive(Clone, Debug)]
pub struct Derivation {
    pub timing_solutions: Vec<TimingSolution>,
    /// On the slowest case of any pacer.
    pub factor: f64,
    /// The limit is a multiple of this.
    pub resolution: Duration,
}

/// A solution that must have time enough.
#[derive(Clone, Debug)]
pub struct TimingSolution {
    pub solution: KnownSolution,
    /// The ids of those that it must finish.
    pub cases: BTreeSet<String>,
    /// Its time counts even where it is wrong or crashes.
    pub may_fail: bool,
}

impl Problem {
    /// What a user should be told of a derived limit.
    pub fn time_note(&self) -> Option<String> {
        let TimeSource::Derived(basis) = &self.time_source else {
            return None;
        };
        let seconds = self.limits.time.as_secs_f64();
        Some(format!("the time limit of {seconds} s is derived: {basis}"))
    }
}

impl Derivation {
    pub fn limit_for(&self, slowest: Duration) -> Duration {
        let steps = slowest.mul_f64(self.factor).as_nanos();
        let steps = steps.div_ceil(self.resolution.as_nanos()).max(1);
        self.resolution * steps as u32
    }
}
