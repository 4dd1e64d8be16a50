//! How late a time is, and what that costs.

use crate::rounded;
use gavel_model::counted;
use jiff::{SignedDuration, Span, Timestamp, ZonedDateTime};

/// By default, lateness costs nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct LatePolicy {
    pub grace: SignedDuration,
    pub percent_per_day: f64,
    pub max_days: Option<u32>,
}

impl LatePolicy {
    pub fn forgives_until(&self, due: &ZonedDateTime) -> Timestamp {
        let until = due.timestamp().checked_add(self.grace);
        until.unwrap_or(Timestamp::MAX)
    }

    /// The day in which `submitted` falls, from 1; 0 if it is on time.
    pub fn days(&self, due: &ZonedDateTime, submitted: Timestamp) -> u32 {
        if submitted <= self.forgives_until(due) {
            return 0;
        }
        // A day is rarely 24 hours exactly across a change of the clocks, so this starts below.
        let whole = submitted.duration_since(due.timestamp()).as_hours() / 24;
        let mut days = u32::try_from(whole - 1).unwrap_or(0).max(1);
        while submitted > end_of_day(due, days) {
            days += 1;
        }
        days
    }

    /// The time after which work with this deadline scores 0. `None` where lateness never costs
    /// everything.
    pub fn closes(&self, due: &ZonedDateTime) -> Option<Timestamp> {
        let to_nothing = (self.percent_per_day > 0.0)
            .then(|| ((100.0 / self.percent_per_day).ceil() - 1.0) as u32);
        let days = self.max_days.into_iter().chain(to_nothing).min()?;
        Some(end_of_day(due, days).max(self.forgives_until(due)))
    }

    pub(super) fn in_words(&self) -> Vec<String> {
        if self.percent_per_day == 0.0 && self.max_days.is_none() {
            return vec!["Lateness costs nothing.".to_owned()];
        }
        let mut sentences = Vec::new();
        if !self.grace.is_zero() {
            sentences.push(format!("Up to {:#} late is forgiven.", self.grace));
        }
        if self.percent_per_day > 0.0 {
            let percent = self.percent_per_day;
            sentences.push(format!("Each day late costs {percent}% of the score."));
        }
        sentences.extend(self.max_days.map(|days| match days as usize {
            0 => "Late work scores 0.".to_owned(),
            days => format!("Work over {} late scores 0.", counted(days, "day")),
        }));
        sentences
    }

    fn is_past_last_day(&self, days: u32) -> bool {
        self.max_days.is_some_and(|most| days > most)
    }

    /// What is left of `points` that are so many days late.
    pub fn keeps(&self, points: f64, days: u32) -> f64 {
        rounded(points * (1.0 - self.share_lost(days)))
    }

    /// The share of the score that so many late days cost, from 0 to 1.
    pub fn share_lost(&self, days: u32) -> f64 {
        match self.is_past_last_day(days) {
            true => 1.0,
            false => (self.percent_per_day * f64::from(days) / 100.0).min(1.0),
        }
    }
}

/// A late day ends at the clock time of `due`.
fn end_of_day(due: &ZonedDateTime, day: u32) -> Timestamp {
    let end = Span::new()
        .try_days(day)
        .and_then(|days| due.checked_add(days));
    end.map_or(Timestamp::MAX, |end| end.timestamp())
}
