//! Holds a grade where Moodle's worksheet points to a deadline that we do not know.

use crate::{Assignment, ReviewFlag, assignment::StudentOverride, roster::RosterEntry};
use gavel_model::quoted;
use jiff::{SignedDuration, Timestamp};

/// The worksheet's times have no seconds.
const MINUTE: SignedDuration = SignedDuration::from_mins(1);
const SECOND: SignedDuration = SignedDuration::from_secs(1);

/// `None` where the teacher has settled the matter, or where it cannot change the grade.
pub fn check_deadline(
    assignment: &Assignment,
    member: &RosterEntry,
    decided: Option<&StudentOverride>,
) -> Option<ReviewFlag> {
    if decided.is_some_and(|it| it.due.is_some()) {
        return None;
    }
    let usual = assignment.due.as_ref()?.timestamp();
    let due = member.extension.map_or(usual, |own| own.max(usual));
    let lost = |due: Timestamp| {
        let late = assignment.late.unwrap_or_default();
        let days = late.days(&assignment.on_the_clock(due), member.submitted?);
        Some(late.share_lost(days))
    };
    let cause = match &member.unread_extension {
        Some(text) if lost(due) != Some(0.0) => format!(
            "Moodle gives them a deadline that gavel cannot read, {}",
            quoted(text)
        ),
        _ if decided.is_some_and(|it| !it.submitted.is_empty()) => return None,
        _ => {
            // Moodle's own deadline lies between these two.
            let late_by = member.late_by.as_ref()?;
            let last = member.submitted?.checked_sub(late_by.at_least).ok()?;
            let first = last.checked_sub(late_by.precision - SECOND).ok()?;
            let is_ours = first.duration_since(due) <= SECOND && due.duration_since(last) <= MINUTE;
            if is_ours || [first, last].iter().all(|it| lost(*it) == lost(due)) {
                return None;
            }
            format!(
                "Moodle calls the work {}, which does not fit the deadline {}",
                quoted(&late_by.text),
                assignment.on_the_clock(due).strftime("%F %R %Z")
            )
        }
    };
    Some(ReviewFlag::holding(format!(
        "{cause}. Set this student's `due` to their deadline"
    )))
}
