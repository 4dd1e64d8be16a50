//! Where a time limit comes from. A package may leave it to be derived from its solutions.

use super::KnownSolution;
use std::{collections::BTreeSet, sync::Arc, time::Duration};

#[derive(Clone, Debug, Default)]
pub enum TimeSource {
    #[default]
    Given,
    /// The problem's limit means nothing until `Judge::make_ready` has settled it.
    Pending(Arc<Derivation>),
    /// The limit was derived. This says how, in words.
    Derived(String),
}

#[derive(Clone, Debug)]
pub struct Derivation {
    pub timing_solutions: Vec<TimingSolution>,
    /// The factor on the slowest case of any of `timing_solutions`.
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

impl Derivation {
    pub fn limit_for(&self, slowest: Duration) -> Duration {
        let steps = slowest.mul_f64(self.factor).as_nanos();
        let steps = steps.div_ceil(self.resolution.as_nanos()).max(1);
        self.resolution * steps as u32
    }
}
