//! Each case's time against the reference and the limit. The scale is logarithmic, since a
//! reference may be a thousand times quicker than the limit. Places are percentages, so that the
//! chart fits any screen without scaling its text.

use super::tone_of;
use crate::format::{safe, time};
use askama::Template;
use gavel_model::{CaseResult, SubmissionResult};
use std::time::Duration;

/// No process is quicker, and a time of zero has no logarithm.
const MIN_LENGTH: Duration = Duration::from_micros(100);
/// The room above the limit, for its label and for the cases that passed it.
const HEADROOM: f64 = 2.5;

#[derive(Template)]
#[template(path = "html/templates/chart.html")]
pub struct Chart<'a> {
    result: &'a SubmissionResult,
    /// Powers of ten, in seconds.
    bottom: f64,
    top: f64,
}

struct Column {
    left: f64,
    tone: &'static str,
    height: Option<f64>,
    reference: Option<f64>,
    title: String,
}

impl<'a> Chart<'a> {
    pub fn of(result: &'a SubmissionResult) -> Chart<'a> {
        let cases = result.cases.iter();
        let times = cases.flat_map(|case| [case.cost.map(|cost| cost.cpu), case.reference_cpu]);
        let times = times
            .flatten()
            .chain([result.limits.time])
            .map(power_of_ten);
        Chart {
            result,
            // Low enough that the shortest bar still shows.
            bottom: (times.clone().fold(f64::MAX, f64::min) - 0.1).floor(),
            top: times.fold(f64::MIN, f64::max) + HEADROOM.log10(),
        }
    }

    fn height(&self, time: Duration) -> f64 {
        percent((power_of_ten(time) - self.bottom) / (self.top - self.bottom))
    }

    fn limit(&self) -> f64 {
        self.height(self.result.limits.time)
    }

    fn across(&self, cases: usize) -> f64 {
        percent(cases as f64 / self.result.cases.len() as f64)
    }

    fn ticks(&self) -> Vec<(f64, String)> {
        let powers = self.bottom as i32..=self.top.floor() as i32;
        let times = powers.map(|power| Duration::from_secs_f64(10f64.powi(power)));
        let times = times.filter(|tick| *tick >= MIN_LENGTH);
        let tick = |tick| (self.height(tick), time(tick).replace(".0 ", " "));
        times.map(tick).collect()
    }

    /// Each group's start, width and name.
    fn groups(&self) -> Vec<(f64, f64, String)> {
        let groups = self.result.groups.iter().map(|group| {
            let (start, count) = (group.cases.start, group.cases.len());
            (self.across(start), self.across(count), safe(&group.name))
        });
        groups.collect()
    }

    fn has_reference(&self) -> bool {
        let mut cases = self.result.cases.iter();
        cases.any(|case| case.reference_cpu.is_some())
    }

    fn columns(&self) -> Vec<Column> {
        let column = |(place, case): (usize, &CaseResult)| {
            let cpu = case.cost.map(|cost| cost.cpu);
            let mut title = format!("{}: {}", safe(&case.id), case.verdict);
            title.extend(cpu.map(|cpu| format!(", {}", time(cpu))));
            title.extend(
                case.reference_cpu
                    .map(|cpu| format!(" (reference: {})", time(cpu))),
            );
            Column {
                left: self.across(place),
                tone: tone_of(&case.verdict),
                height: cpu.map(|cpu| self.height(cpu)),
                reference: case.reference_cpu.map(|cpu| self.height(cpu)),
                title,
            }
        };
        self.result.cases.iter().enumerate().map(column).collect()
    }
}

fn power_of_ten(time: Duration) -> f64 {
    time.max(MIN_LENGTH).as_secs_f64().log10()
}

fn percent(share: f64) -> f64 {
    (share * 100_000.0).round() / 1000.0
}
