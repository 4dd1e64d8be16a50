//! Which rows of the LMS's list get a grade. The others stay out of our file: an empty cell would
//! erase a grade in Canvas, and an old value would undo what was entered since the download.

use super::{Export, History, comment};
use crate::{
    Roster, names,
    roster::{Platform, RosterEntry},
    rounded,
    student_index::StudentIndex,
};
use gavel_model::{ClassFlag, GradeStatus, GradedClass, GradedStudent, quoted};

/// A row that gets a grade.
pub struct GradedRow<'a> {
    pub member: &'a RosterEntry,
    pub graded: &'a GradedStudent,
    pub points: f64,
}

/// `column` holds the LMS's grades. The export lacks only its text.
pub fn graded_rows<'a>(
    class: &'a GradedClass,
    gradebook: &'a Roster,
    column: usize,
    history: &History,
) -> Result<(Vec<GradedRow<'a>>, Export), String> {
    let mut export = Export {
        csv: String::new(),
        warnings: Vec::new(),
        history: history.clone(),
        students: Default::default(),
    };
    let claims = students_in(class, gradebook, &mut export.warnings);
    if claims.iter().all(Vec::is_empty) {
        return Err("none of its students is in this class".to_owned());
    }
    let mut rows = Vec::new();
    for (member, claims) in gradebook.members.iter().zip(claims) {
        let who = format!("{} ({})", member.student.name, member.student.id);
        let decided = match claims[..] {
            [] => Err(left_out("is not in this class")),
            [graded] => {
                let cell = member.row.text(Some(column));
                let is_ours = cell.and_then(number).is_some_and(|found| {
                    let comment = member.row.text(gradebook.columns.feedback);
                    let stated = comment.and_then(comment::stated_grade);
                    export.history.confirm(&graded.student.id, found, class.max)
                        || stated.is_some_and(|it| it.min(class.max) == found)
                });
                let cap = (gradebook.platform() == Some(Platform::Moodle)).then_some(class.max);
                let points = points_for(member, graded, cell, is_ours, cap);
                let points = points.map_err(|cause| cause + &why_held(class, graded));
                points.map(|points| (graded, points))
            }
            _ => Err(left_out("could be several students of this class")),
        };
        match decided {
            Ok((graded, points)) => {
                if let Some(full) = graded.final_score.filter(|full| *full > points) {
                    let warning = format!("{who} gets {points}, since Moodle would skip {full}");
                    export.warnings.push(warning);
                }
                export.history.add(&graded.student.id, points);
                export.students.insert(graded.student.id.clone());
                rows.push(GradedRow {
                    member,
                    graded,
                    points,
                });
            }
            Err(cause) => export.warnings.push(format!("{who} {cause}")),
        }
    }
    Ok((rows, export))
}

/// Empty for a student who has a grade.
fn why_held(class: &GradedClass, graded: &GradedStudent) -> String {
    let own = |it: &&ClassFlag| it.student.as_ref() == Some(&graded.student.id);
    let first = class.attention.iter().find(own);
    let first = first.filter(|_| graded.final_score.is_none());
    first.map_or(String::new(), |it| format!(" ({})", it.message))
}

fn left_out(cause: &str) -> String {
    format!("{cause}, so that row is left out")
}

/// `cell` is the grade in the LMS, and `is_ours` says whether gavel put it there. The error follows
/// the student's name in a sentence.
fn points_for(
    member: &RosterEntry,
    graded: &GradedStudent,
    cell: Option<&str>,
    is_ours: bool,
    cap: Option<f64>,
) -> Result<f64, String> {
    let says = |word: &str| cell.is_some_and(|cell| cell.eq_ignore_ascii_case(word));
    if says("EX") {
        return Err(left_out("is excused"));
    } else if says("N/A") {
        let cause = "has N/A, as Canvas shows while work is not assigned or is anonymous";
        return Err(left_out(cause));
    } else if member.is_locked {
        let cause = left_out("has a grade that is locked or overridden in Moodle's gradebook");
        return Err(format!("{cause}. To replace it, release it there"));
    }
    let points = graded.final_score.map(|it| it.min(cap.unwrap_or(it)));
    let Some(cell) = cell.filter(|cell| points.is_none() || number(cell) != points) else {
        return points.ok_or_else(|| left_out("has no grade yet"));
    };
    let shown = quoted(cell);
    let cause = match points {
        None => return Err(format!("{}, at {shown}", left_out("has no grade yet"))),
        // The download may be of another section, or the work may have come by other means.
        Some(_) if is_zero_for_missing(graded) => {
            format!("is in no download but has a grade, {shown}")
        }
        Some(points) if is_ours => return Ok(points),
        Some(points) => {
            format!("has {points} here and {shown} in the LMS, which gavel did not export")
        }
    };
    Err(format!(
        "{}. To keep that grade, set it as their `score`; to replace it, empty its cell in the \
         LMS's file and export again",
        left_out(&cause)
    ))
}

fn is_zero_for_missing(graded: &GradedStudent) -> bool {
    graded.status == GradeStatus::Missing && !graded.is_overridden && graded.adjust == 0.0
}

/// For each of the gradebook's members, the students of the class who could be that member.
pub fn students_in<'a>(
    class: &'a GradedClass,
    gradebook: &Roster,
    warnings: &mut Vec<String>,
) -> Vec<Vec<&'a GradedStudent>> {
    let directory = StudentIndex::of(gradebook.members.iter().map(|member| &member.student));
    let mut claims = vec![Vec::new(); gradebook.members.len()];
    for graded in &class.students {
        let own = &graded.student;
        // Our ids need not be the LMS's, so a bare number alone does not make the match.
        let fits = |at: &usize| {
            let theirs = &gradebook.members[*at].student;
            let emails = theirs.email.as_ref().zip(own.email.as_ref());
            emails.is_some_and(|(theirs, own)| theirs.eq_ignore_ascii_case(own))
                || names::could_be_one(&theirs.name, &own.name)
                || [theirs, own]
                    .iter()
                    .any(|student| student.name == student.id)
        };
        let mut keys = own.email.iter().chain(own.keys());
        let found = keys.find_map(|key| match directory.find(key) {
            [only] => Some(*only).filter(fits),
            _ => None,
        });
        match found {
            Some(at) => claims[at].push(graded),
            None => warnings.push(format!("{} ({}) has no row in it", own.name, own.id)),
        }
    }
    claims
}

/// `written` has a decimal point or comma, and perhaps the other between its thousands.
fn number(written: &str) -> Option<f64> {
    let (whole, part) = written.rsplit_once(['.', ',']).unwrap_or((written, "0"));
    let whole = whole.replace(['.', ',', ' ', '\u{a0}', '\u{202f}'], "");
    format!("{whole}.{part}").parse().ok().map(rounded)
}

pub fn check_maximum(written: &str, ours: f64) -> Result<(), String> {
    match number(written) == Some(ours) {
        true => Ok(()),
        false => Err(format!(
            "its maximum is {written} and ours is {ours}. Change the maximum in the LMS and export \
             again, or scale ours, as in problems = [{{ problem = \"NAME\", points = 100 }}]"
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_maximum_is_read_in_any_locale() {
        for written in ["1000", "1000.00", "1,000.00", "1.000,00"] {
            assert_eq!(check_maximum(written, 1000.0), Ok(()), "{written}");
        }
        assert!(check_maximum("10,00", 1000.0).is_err());
    }
}
