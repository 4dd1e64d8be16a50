//! One student's grade.

use super::{Attempt, Doubt, Entry, Outcome};
use crate::{
    grading::{
        assignment::{Assignment, Counts, LatePolicy, Override},
        rounded,
    },
    model::{ClassProblem, GradedStudent, GradedWork, Standing, Verdict},
    problem::counted,
};
use jiff::{Timestamp, ZonedDateTime, tz::TimeZone};

/// The assignment as it holds for one student.
pub struct Terms<'a> {
    assignment: &'a Assignment,
    problems: &'a [ClassProblem],
    decided: Override,
    late: LatePolicy,
}

impl<'a> Terms<'a> {
    pub fn new(
        assignment: &'a Assignment,
        problems: &'a [ClassProblem],
        decided: Option<&Override>,
    ) -> Self {
        Terms {
            assignment,
            problems,
            decided: decided.cloned().unwrap_or_default(),
            late: assignment.late.unwrap_or_default(),
        }
    }

    pub fn grade(&self, entry: &Entry) -> (GradedStudent, Vec<Doubt>) {
        let mut doubts = entry.doubts.clone();
        let work: Vec<_> = (0..self.problems.len())
            .map(|problem| self.work(problem, &entry.attempts, &mut doubts))
            .collect();
        let score = work.iter().map(|work| work.score).sum::<Option<f64>>();
        let score = score.map(rounded);
        let penalty = rounded(work.iter().map(|work| self.penalty(work)).sum());
        let adjust = rounded(self.decided.adjust);
        let earned = score.map(|score| (score - penalty + adjust).max(0.0));
        let is_held = doubts.iter().any(|doubt| doubt.holds_grade);
        let final_score = self.decided.score.or(earned.filter(|_| !is_held));
        let final_score = final_score.map(rounded);

        let mut said: Vec<Doubt> = Vec::new();
        for doubt in doubts.into_iter().filter(|_| self.decided.score.is_none()) {
            if !said.contains(&doubt) {
                said.push(doubt);
            }
        }
        let max = rounded(self.problems.iter().map(|problem| problem.max).sum());
        if let Some(points) = final_score.filter(|points| *points > max) {
            said.push(Doubt::passing(format!(
                "{points} is above the maximum of {max}"
            )));
        }
        let graded = GradedStudent {
            student: entry.student.clone(),
            standing: overall(&work),
            score,
            late_days: work.iter().map(|work| work.late_days).max().unwrap_or(0),
            penalty,
            adjust,
            is_overridden: self.decided.score.is_some(),
            final_score,
            note: self.decided.note.clone(),
            feedback_file: String::new(),
            work,
        };
        (graded, said)
    }

    fn work(&self, problem: usize, attempts: &[Attempt], doubts: &mut Vec<Doubt>) -> GradedWork {
        let own = attempts
            .iter()
            .enumerate()
            .filter(|(_, it)| it.problem == problem);
        let own: Vec<_> = own.map(|(at, attempt)| self.weigh(at, attempt)).collect();
        let Some(chosen) = self.choose(&own, self.problems[problem].max) else {
            return GradedWork {
                standing: Standing::Missing,
                attempt: None,
                source: String::new(),
                submitted: None,
                late_days: 0,
                score: Some(0.0),
                record: None,
            };
        };
        let about = match self.problems {
            [_] => String::new(),
            several => format!("{}: ", several[problem].name),
        };
        if let Some(attempt) = chosen.attempt.map(|at| &attempts[at]) {
            doubts.extend(match &attempt.outcome {
                Outcome::Scored { .. } => None,
                Outcome::JudgeFailed(cause) => {
                    Some(Doubt::holding(format!("{about}the judge failed: {cause}")))
                }
                Outcome::Unsettled(cause) if self.unsettles_all(cause, attempts) => {
                    Some(Doubt::holding(cause.clone()))
                }
                Outcome::Unsettled(cause) => Some(Doubt::holding(format!("{about}{cause}"))),
            });
            doubts.extend(self.disagreement(attempt, chosen).map(Doubt::passing));
        }
        let is_in_time = |work: &GradedWork| !self.late.is_past_last_day(work.late_days);
        if !is_in_time(chosen)
            && own
                .iter()
                .any(|work| is_in_time(work) && self.kept(work) > 0.0)
        {
            doubts.push(Doubt::passing(format!(
                "{about}the latest attempt is too late to score, and an earlier one would"
            )));
        }
        chosen.clone()
    }

    /// As a refused archive does.
    fn unsettles_all(&self, cause: &str, attempts: &[Attempt]) -> bool {
        let has_it = |it: &&Attempt| matches!(&it.outcome, Outcome::Unsettled(own) if own == cause);
        let unsettled = attempts.iter().filter(has_it);
        (0..self.problems.len()).all(|problem| unsettled.clone().any(|it| it.problem == problem))
    }

    fn choose<'w>(&self, own: &'w [GradedWork], max: f64) -> Option<&'w GradedWork> {
        if self.assignment.counts == Counts::Latest {
            return own.last();
        }
        let scored = own.iter().filter(|work| work.score.is_some());
        // Of equals the least late, and then the last.
        let best = scored.max_by(|a, b| {
            self.kept(a)
                .total_cmp(&self.kept(b))
                .then(b.late_days.cmp(&a.late_days))
        });
        let could_beat_it = |work: &&GradedWork| {
            let at_most = rounded(max * (1.0 - self.late.share_lost(work.late_days)));
            work.score.is_none() && best.is_none_or(|best| at_most > self.kept(best))
        };
        own.iter().rfind(could_beat_it).or(best)
    }

    fn weigh(&self, position: usize, attempt: &Attempt) -> GradedWork {
        let (standing, score) = match attempt.outcome {
            Outcome::Scored {
                verdict,
                score,
                max,
            } => {
                let share = if max > 0.0 { score / max } else { 0.0 };
                let points = rounded(share * self.problems[attempt.problem].max);
                (Standing::Judged(verdict), Some(points))
            }
            Outcome::JudgeFailed(_) => (Standing::Judged(Verdict::JudgeError), None),
            Outcome::Unsettled(_) => (Standing::Unsettled, None),
        };
        let due = self.decided.due.as_ref().or(self.assignment.due.as_ref());
        let decided = self
            .decided
            .submitted
            .as_ref()
            .map(ZonedDateTime::timestamp);
        let submitted = decided.or(attempt.submitted);
        let zone = self
            .assignment
            .zone
            .as_ref()
            .or(due.map(ZonedDateTime::time_zone));
        let on_the_clock =
            |time: Timestamp| ZonedDateTime::new(time, zone.cloned().unwrap_or(TimeZone::UTC));
        GradedWork {
            standing,
            attempt: Some(position),
            source: attempt.source.clone(),
            submitted: submitted.map(on_the_clock),
            late_days: due
                .zip(submitted)
                .map_or(0, |(due, at)| self.late.days(due, at)),
            score,
            record: None,
        }
    }

    fn penalty(&self, work: &GradedWork) -> f64 {
        work.score.unwrap_or(0.0) * self.late.share_lost(work.late_days)
    }

    fn kept(&self, work: &GradedWork) -> f64 {
        rounded(work.score.unwrap_or(0.0) - self.penalty(work))
    }

    /// Where we and the LMS differ, a time zone or an extension is likely to be wrong.
    fn disagreement(&self, attempt: &Attempt, work: &GradedWork) -> Option<String> {
        if self.assignment.late.is_none() || self.decided.submitted.is_some() {
            return None;
        }
        let is_before_due = work.submitted < self.assignment.due && self.decided.due.is_none();
        match (attempt.marked_late?, &work.submitted) {
            (true, None) => Some(
                "the LMS marks the work late, and its time is not known, so it has no penalty. \
                 Set `submitted`"
                    .to_owned(),
            ),
            (true, Some(_)) if is_before_due => Some(
                "the LMS marks the work late, and by its time it is not. Check `due` and `timezone`"
                    .to_owned(),
            ),
            (false, _) if work.late_days > 0 => Some(format!(
                "the work is {} late by its time, and the LMS does not mark it late. If it has an \
                 extension there, set `due`",
                counted(work.late_days as usize, "day")
            )),
            _ => None,
        }
    }
}

fn overall(work: &[GradedWork]) -> Standing {
    let accepted = Standing::Judged(Verdict::Accepted);
    let rank = |standing: &Standing| match standing {
        Standing::Judged(Verdict::JudgeError) => 0,
        Standing::Unsettled => 1,
        Standing::Judged(verdict) if verdict.is_failure() => 2,
        Standing::Judged(_) => 3,
        Standing::Missing | Standing::Partial => 4,
    };
    let mut standings = work.iter().map(|work| work.standing);
    match standings.clone().min_by_key(rank) {
        Some(worst) if worst == accepted && standings.any(|it| it != accepted) => Standing::Partial,
        worst => worst.unwrap_or(Standing::Missing),
    }
}
