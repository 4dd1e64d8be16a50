//! Whether a time limit has a margin on both sides.
//!
//! Times from the cache only pick what is worth measuring. Every time that a warning or a
//! suggestion rests on is measured in this run, with nothing else of ours running.

use super::ResolvedCase;
use crate::judge::{Judge, SubmissionSpec};
use gavel_model::{
    Answer, Case, CaseInput, CaseResult, Finding, Group, Limits, Margins, Problem, Scoring,
    Severity, SubmissionResult, TimeSource, Topic, Verdict,
};
use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

/// The factor by which the limit should be above the accepted, and below the too slow.
const MARGIN: u32 = 2;
/// A suggestion has more than the margin, so that noise does not bring the warning back.
const SUGGESTED_MARGIN: u32 = 3;
/// An accepted solution is timed up to this many times its limit.
const TIMEOUT: u32 = 4;
/// Other programs only ever add time, so the least of several rounds counts.
const ROUNDS: usize = 3;
const CASES_TIMED: usize = 3;

type TimedSolution<'a> = (&'a SubmissionSpec, &'a SubmissionResult);

#[derive(Clone, Copy)]
struct CaseTime<'a> {
    id: &'a str,
    /// The time of its slowest case.
    time: Duration,
}

pub(super) struct TimingCheck<'a> {
    pub judge: &'a Judge,
    pub problem: &'a Problem,
    pub resolved_cases: &'a [ResolvedCase<'a>],
    pub answers: &'a [Answer],
}

impl TimingCheck<'_> {
    /// A package has its own. A derived limit has the lower one by its making, but for noise.
    fn margins(&self) -> Margins {
        let usual = f64::from(MARGIN);
        match (&self.problem.kattis_extras, &self.problem.time_source) {
            (None, _) => Margins {
                below: usual,
                above: usual,
            },
            (Some(own), TimeSource::Given) => Margins {
                below: own.margins.below.min(usual),
                ..own.margins
            },
            (Some(own), _) => Margins {
                below: 1.0,
                ..own.margins
            },
        }
    }

    /// Languages with a limit of their own are looked at apart.
    pub fn advice(&self, solutions: &[TimedSolution]) -> Vec<Finding> {
        let limits: BTreeSet<_> = solutions.iter().map(|(_, it)| it.limits.time).collect();
        let advice_on = |limit| {
            let is_timed = |it: &SubmissionSpec| {
                it.expectations
                    .as_ref()
                    .is_none_or(|expectations| expectations.is_timed)
            };
            let bound = solutions
                .iter()
                .filter(|(spec, it)| it.limits.time == limit && is_timed(spec));
            self.advice_on(limit, &bound.copied().collect::<Vec<_>>())
        };
        limits.into_iter().filter_map(advice_on).collect()
    }

    fn advice_on(&self, limit: Duration, solutions: &[TimedSolution]) -> Option<Finding> {
        let is_right = |(_, it): &TimedSolution| {
            it.expected_verdict == Verdict::Accepted
                && matches!(it.verdict, Verdict::Accepted | Verdict::TimeLimit)
        };
        let mut accepted: Vec<_> = solutions.iter().copied().filter(is_right).collect();
        accepted.sort_by_key(|(_, it)| Reverse(slowest(it)));
        let Margins { below, above } = self.margins();
        let is_tight = |time: Duration| time.mul_f64(below) > limit;
        let mut suspects = accepted.iter().filter(|(_, it)| is_tight(slowest(it)));
        let tight =
            suspects.find_map(|it| self.time_accepted(*it).filter(|timed| is_tight(timed.time)));

        // Far enough to see whether the limit that we would suggest is safe.
        let horizon = tight
            .map_or(limit, |timed| rounded(timed.time * SUGGESTED_MARGIN))
            .mul_f64(above);
        let too_slow = solutions
            .iter()
            .filter_map(|it| self.time_too_slow(*it, horizon));
        let too_slow = too_slow.min_by_key(|timed| timed.time);
        let loose = too_slow.filter(|timed| timed.time < limit.mul_f64(above));

        let mut complaints = Vec::new();
        complaints.extend(tight.map(|CaseTime { id, time }| {
            let times = match below {
                1.0 => String::new(),
                2.0 => "twice ".to_owned(),
                _ => format!("{below} times "),
            };
            format!(
                "is under {times}the {} of the slowest accepted solution, {id}",
                shown(time)
            )
        }));
        complaints.extend(loose.map(|CaseTime { id, time }| {
            format!(
                "is close to the {} of the fastest too-slow solution, {id}",
                shown(time)
            )
        }));
        if complaints.is_empty() {
            return None;
        }
        let needed = tight.or_else(|| self.time_accepted(*accepted.first()?));
        let needed = needed.map_or(Duration::ZERO, |timed| timed.time);
        let (suggested_time, advice) = suggestion(
            needed,
            too_slow.map(|timed| timed.time),
            self.problem.kattis_extras.is_some(),
        );
        let whose = match limit == self.problem.limits.time {
            true => String::new(),
            false => format!(
                " for {}",
                solutions[0].1.language.as_deref().unwrap_or_default()
            ),
        };
        let message = format!(
            "the time limit of {}{whose} {}. {advice}",
            shown(limit),
            complaints.join(", and ")
        );
        Some(Finding {
            suggested_time,
            ..Finding::new(Severity::Warning, Topic::TimeLimit, message)
        })
    }

    fn time_accepted<'s>(&self, solution: TimedSolution<'s>) -> Option<CaseTime<'s>> {
        let (id, limit) = (&solution.1.id, solution.1.limits.time);
        let mut cases: Vec<_> = (0..solution.1.cases.len()).collect();
        cases.sort_by_key(|position| Reverse(cpu(&solution.1.cases[*position])));
        cases.truncate(CASES_TIMED);
        let mut time = Duration::MAX;
        for _ in 0..ROUNDS {
            time = time.min(slowest(&self.run(
                solution,
                &cases,
                limit * TIMEOUT,
                false,
            )?));
            if time.mul_f64(self.margins().below) <= limit {
                break;
            }
        }
        Some(CaseTime { id, time })
    }

    /// It was stopped at the limit, so it gets until `horizon`. `None` if that is not enough.
    fn time_too_slow<'s>(
        &self,
        solution: TimedSolution<'s>,
        horizon: Duration,
    ) -> Option<CaseTime<'s>> {
        let result = solution.1;
        let has_slept = |case: &CaseResult| {
            case.verdict == Verdict::TimeLimit && cpu(case) < result.limits.time
        };
        if result.expected_verdict != Verdict::TimeLimit
            || !result.as_expected()
            || result.cases.iter().any(has_slept)
        {
            return None;
        }
        let verdict = |position: &usize| result.cases[*position].verdict;
        let mut cases: Vec<_> = (0..result.cases.len()).collect();
        cases.retain(|position| matches!(verdict(position), Verdict::TimeLimit | Verdict::Skipped));
        cases.sort_by_key(|position| {
            (
                verdict(position),
                Reverse(self.resolved_cases[*position].input.size()),
            )
        });
        let mut longer = self.run(solution, &cases, horizon, true)?;
        if longer.cases.iter().any(|case| case.cached) {
            longer = self.run(solution, &cases, horizon, false)?;
        }
        Some(CaseTime {
            id: &result.id,
            time: slowest(&longer),
        })
    }

    /// Judges some cases under another limit. `None` at the first that fails.
    fn run(
        &self,
        (spec, result): TimedSolution,
        cases: &[usize],
        time: Duration,
        may_reuse: bool,
    ) -> Option<SubmissionResult> {
        let case = |position: &usize| Case {
            input: CaseInput::Given(self.resolved_cases[*position].input.clone()),
            expected: Some(self.answers[*position].clone()),
            ..self.resolved_cases[*position].case.clone()
        };
        let mut problem = Problem {
            reference: None,
            explain: None,
            pins: None,
            limits: Limits {
                time,
                ..result.limits
            },
            language_limits: BTreeMap::new(),
            groups: vec![Group {
                name: String::new(),
                points: 0.0,
                scoring: Scoring::All,
                hidden: false,
                cases: cases.iter().map(case).collect(),
            }],
            ..self.problem.clone()
        };
        problem.stop_at_first_failure();
        let spec = &SubmissionSpec {
            expectations: None,
            ..spec.clone()
        };
        let judge = self.judge.adjusted(|settings| {
            (settings.jobs, settings.runs_all) = (1, false);
            settings.reuses_results &= may_reuse;
        });
        let report = judge
            .judge(&problem, std::slice::from_ref(spec), &|_| {})
            .ok()?;
        report
            .submissions
            .into_iter()
            .find(|it| it.verdict == Verdict::Accepted)
    }
}

fn cpu(case: &CaseResult) -> Duration {
    case.cost.unwrap_or_default().cpu
}

fn slowest(result: &SubmissionResult) -> Duration {
    result.cases.iter().map(cpu).max().unwrap_or_default()
}

fn suggestion(
    needed: Duration,
    too_slow: Option<Duration>,
    is_package: bool,
) -> (Option<Duration>, String) {
    let time = match too_slow {
        None => needed * SUGGESTED_MARGIN,
        Some(too_slow) => {
            let midway = (needed.as_secs_f64() * too_slow.as_secs_f64()).sqrt();
            Duration::from_secs_f64(midway).max(too_slow / SUGGESTED_MARGIN)
        }
    };
    let time = rounded(time);
    let setting = match is_package {
        true => format!("a stated limit of {}", shown(time)),
        false => format!("time = \"{}\"", shown(time).replace(' ', "")),
    };
    let larger = "Larger cases would set them further apart";
    match too_slow {
        Some(too_slow) if too_slow <= needed => (
            None,
            format!("No limit tells the accepted from the too slow. {larger}"),
        ),
        Some(too_slow) if too_slow < needed * MARGIN * MARGIN => (
            Some(time),
            format!("Suggested: {setting}, though no limit has a margin on both sides. {larger}"),
        ),
        _ => (Some(time), format!("Suggested: {setting}")),
    }
}

/// Rounds to two digits, and at least a millisecond.
fn rounded(time: Duration) -> Duration {
    let millis = (time.as_millis() as u64).max(1);
    let step = 10_u64.pow(millis.ilog10().saturating_sub(1));
    Duration::from_millis((millis + step / 2) / step * step)
}

fn shown(time: Duration) -> String {
    match time.as_millis() {
        millis @ ..1000 => format!("{millis} ms"),
        millis => format!("{} s", (millis / 10) as f64 / 100.0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_suggestion_keeps_its_distance_from_both_sides_if_it_can() {
        let ms = Duration::from_millis;
        for (needed, too_slow, time, words) in [
            (617, None, Some(1900), "time = \"1.9s\""),
            (2, Some(1300), Some(430), "time = \"430ms\""),
            (600, Some(3000), Some(1300), "time = \"1.3s\""),
            (600, Some(1500), Some(950), "no limit has a margin"),
            (1600, Some(1500), None, "No limit tells"),
        ] {
            let (suggested, advice) = suggestion(ms(needed), too_slow.map(ms), false);
            assert_eq!(suggested, time.map(ms));
            assert!(advice.contains(words), "{advice}");
        }
    }
}
