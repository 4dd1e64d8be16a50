//! The grades that gavel has exported, by which it tells its own from those entered in the LMS.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The grades that the LMS may have from us, by a student's id and the oldest first. There can be
/// several, since nothing says which of our files were uploaded. Every later release must read
/// this.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct History {
    pub grades: BTreeMap<String, Vec<f64>>,
}

impl History {
    /// Whether `found`, the student's grade in the LMS, is one of ours. If so, that file was
    /// uploaded, and an older grade can only come back by hand, so the older ones are forgotten.
    pub(super) fn confirm(&mut self, student: &str, found: f64, max: f64) -> bool {
        let Some(grades) = self.grades.get_mut(student) else {
            return false;
        };
        // Moodle gets no more than the maximum.
        let is_found = |grade: &f64| *grade == found || grade.min(max) == found;
        let position = grades.iter().position(is_found);
        grades.drain(..position.unwrap_or(0));
        position.is_some()
    }

    pub(super) fn add(&mut self, student: &str, grade: f64) {
        let grades = self.grades.entry(student.to_owned()).or_default();
        grades.retain(|older| *older != grade);
        grades.push(grade);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_old_grade_is_ours_until_a_newer_one_has_reached_the_lms() {
        let mut history = History::default();
        for grade in [70.0, 80.0, 90.0] {
            history.add("ada", grade);
        }
        let mut is_ours = |found| history.confirm("ada", found, 100.0);
        let found = [95.0, 70.0, 80.0, 70.0, 90.0].map(&mut is_ours);
        assert_eq!(found, [false, true, true, false, true]);
        assert!(!history.confirm("bo", 90.0, 100.0));
    }
}
