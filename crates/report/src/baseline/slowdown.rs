//! Tells a solution that became slower from a machine that did.
//!
//! Noise only ever adds CPU time, so each time of this run is the lowest of its repeats. The
//! reference, run beside the solution both then and now, says how the machine's pace has changed.

use super::earlier::{EarlierCase, EarlierSubmission};
use gavel_model::{CaseResult, Slowdown, SubmissionResult, Verdict};
use std::{collections::HashMap, time::Duration};

/// This factor lies between the most that a busy machine adds and the threefold that must always be
/// caught.
const SLOWER: f64 = 1.8;
/// A smaller loss can come from a cold runtime alone.
const MIN_LOSS_MS: f64 = 25.0;
/// Allowed to a case that had a warm runtime in the baseline and now starts its own.
const START_UP_MS: f64 = 100.0;
const MAX_RUNS: usize = 5;
/// A quicker reference measures the start of a process more than the machine's pace.
const STEADY_REFERENCE_MS: f64 = 10.0;
/// How far the pace that a reference shows may be off.
const DOUBT: f64 = 1.25;
/// A quick reference that slows by this much has met another machine, not noise.
const BEYOND_NOISE: f64 = 2.0;

/// CPU times in milliseconds.
#[derive(Clone, Copy)]
struct TimePair {
    before: f64,
    now: f64,
}

/// A case that passed both times.
struct CaseTiming<'a> {
    id: &'a str,
    own: TimePair,
    reference: Option<TimePair>,
    has_lost_warmth: bool,
}

pub fn confirmed<E>(
    before: &EarlierSubmission,
    now: &SubmissionResult,
    judge_again: impl Fn() -> Result<Option<SubmissionResult>, E>,
) -> Result<Vec<Slowdown>, E> {
    let earlier = before.cases_by_id();
    let timings = now.cases.iter();
    let timings = timings.filter_map(|case| CaseTiming::of(earlier.get(&*case.id)?, case));
    let mut timings: Vec<_> = timings.collect();
    for _ in 1..MAX_RUNS {
        // The machine's pace is left out here, since one noisy run of the reference could hide
        // a slowdown from the repeats that would steady it.
        let lenient = pace(&timings).min(1.0);
        if slower(&now.id, &timings, lenient).is_empty() {
            return Ok(Vec::new());
        }
        let again = judge_again()?.map(|result| result.cases);
        let again = again.iter().flatten().map(|case| (&*case.id, case));
        let again: HashMap<_, _> = again.collect();
        for timing in &mut timings {
            if let Some(case) = again.get(timing.id) {
                timing.keep_lowest(case);
            }
        }
    }
    Ok(slower(&now.id, &timings, pace(&timings)))
}

impl<'a> CaseTiming<'a> {
    fn of(before: &EarlierCase, now: &'a CaseResult) -> Option<CaseTiming<'a>> {
        let pair = |before: Option<f64>, now: Option<Duration>| {
            Some(TimePair {
                before: before.filter(|ms| *ms > 0.0)?,
                now: milliseconds(now?),
            })
        };
        let timing = CaseTiming {
            id: &now.id,
            own: pair(before.cpu_ms, now.cost.map(|cost| cost.cpu))?,
            reference: pair(before.reference_cpu_ms, now.reference_cpu),
            has_lost_warmth: before.warm && !now.warm,
        };
        (now.verdict == Verdict::Accepted && before.verdict == now.verdict.code()).then_some(timing)
    }

    fn keep_lowest(&mut self, again: &CaseResult) {
        if let (Verdict::Accepted, Some(cost)) = (again.verdict, again.cost) {
            self.own.now = self.own.now.min(milliseconds(cost.cpu));
            self.has_lost_warmth &= !again.warm;
        }
        if let (Some(reference), Some(cpu)) = (&mut self.reference, again.reference_cpu) {
            reference.now = reference.now.min(milliseconds(cpu));
        }
    }

    fn start_up(&self) -> f64 {
        f64::from(u8::from(self.has_lost_warmth)) * START_UP_MS
    }
}

/// How many times longer the same work takes now than it did for the baseline.
fn pace(timings: &[CaseTiming]) -> f64 {
    let references = timings.iter().filter_map(|timing| timing.reference);
    let steady = references
        .clone()
        .filter(|pair| pair.before.min(pair.now) >= STEADY_REFERENCE_MS);
    match (median_ratio(steady), median_ratio(references)) {
        (Some(ratio), _) if ratio < 1.0 => (ratio * DOUBT).min(1.0),
        (Some(ratio), _) => ratio,
        (None, Some(ratio)) if ratio >= BEYOND_NOISE => ratio,
        (None, Some(ratio)) => ratio.clamp(1.0, DOUBT),
        (None, None) => 1.0,
    }
}

fn median_ratio(pairs: impl Iterator<Item = TimePair>) -> Option<f64> {
    let mut ratios: Vec<_> = pairs.map(|pair| pair.now / pair.before).collect();
    ratios.sort_by(f64::total_cmp);
    ratios.get(ratios.len() / 2).copied()
}

/// The cases that are slower, or failing those their sum, to which many small losses add up.
fn slower(submission: &str, timings: &[CaseTiming], pace: f64) -> Vec<Slowdown> {
    let slowdown = |case: Option<&str>, timings: &[CaseTiming]| {
        let sum = |part: fn(&CaseTiming) -> f64| timings.iter().map(part).sum::<f64>();
        let (before, now) = (sum(|one| one.own.before), sum(|one| one.own.now));
        let at_the_old_pace = now / pace - sum(|one| one.start_up());
        let is_slower = at_the_old_pace > (before * SLOWER).max(before + MIN_LOSS_MS);
        is_slower.then(|| Slowdown {
            submission: submission.to_owned(),
            case: case.map(String::from),
            before: Duration::try_from_secs_f64(before / 1000.0).unwrap_or_default(),
            now: Duration::from_secs_f64(now / 1000.0),
            factor: now / pace / before,
        })
    };
    let singly = timings.chunks(1);
    let singly: Vec<_> = singly
        .filter_map(|one| slowdown(Some(one[0].id), one))
        .collect();
    match singly.is_empty() {
        true => Vec::from_iter(slowdown(None, timings)),
        false => singly,
    }
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn alarms(count: usize, own: [f64; 2], reference: [f64; 2], has_lost_warmth: bool) -> usize {
        let pair = |[before, now]: [f64; 2]| TimePair { before, now };
        let timing = |_| CaseTiming {
            id: "case",
            own: pair(own),
            reference: Some(pair(reference)),
            has_lost_warmth,
        };
        let timings: Vec<_> = (0..count).map(timing).collect();
        slower("solution", &timings, pace(&timings)).len()
    }

    #[test]
    fn the_solution_is_told_from_the_machine() {
        #[rustfmt::skip]
        let table = [
            ("three times slower", [100.0, 300.0], [50.0, 50.0], 1),
            ("a noisy quick reference hides nothing", [100.0, 300.0], [0.4, 0.78], 1),
            ("nor does it raise an alarm", [100.0, 130.0], [0.9, 0.3], 0),
            ("a busy machine", [100.0, 170.0], [0.5, 0.6], 0),
            ("a slower machine", [100.0, 300.0], [20.0, 60.0], 0),
            ("a slower machine and a quick reference", [100.0, 300.0], [0.5, 1.5], 0),
            ("slower on a slower machine", [100.0, 600.0], [20.0, 40.0], 1),
            ("slower on a faster machine", [100.0, 150.0], [40.0, 20.0], 1),
            ("too little to tell", [2.0, 20.0], [0.5, 0.5], 0),
        ];
        for (what, own, reference, wanted) in table {
            assert_eq!(alarms(1, own, reference, false), wanted, "{what}");
        }
    }

    #[test]
    fn small_losses_add_up_to_one_alarm() {
        assert_eq!(alarms(50, [2.0, 6.0], [0.5, 0.5], false), 1);
    }

    #[test]
    fn starting_a_runtime_is_no_slowdown() {
        assert_eq!(alarms(50, [7.0, 95.0], [0.5, 0.5], true), 0);
        assert_eq!(alarms(1, [100.0, 380.0], [0.5, 0.5], true), 1);
    }
}
