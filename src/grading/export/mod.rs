//! A graded class as CSV: our own gradebook, and the files that Canvas and Moodle import.

mod canvas;
mod moodle;

pub use canvas::canvas;
pub use moodle::{moodle, moodle_feedback};

use super::{Roster, directory::Directory, names, roster::Member, rounded};
use crate::model::{GradedClass, GradedStudent, Standing};
use std::{borrow::Cow, collections::HashMap};

const COLUMNS: [&str; 12] = [
    "id",
    "name",
    "verdict",
    "score",
    "max",
    "late_days",
    "adjust",
    "final",
    "note",
    "penalty",
    "submitted",
    "email",
];

/// A file for the LMS, and what the teacher should know before uploading it.
pub struct Export {
    pub csv: String,
    pub warnings: Vec<String>,
}

pub fn grades_csv(class: &GradedClass) -> String {
    let has_several = class.problems.len() > 1;
    let mut header = Vec::from(COLUMNS.map(String::from));
    for problem in class.problems.iter().filter(|_| has_several) {
        header.extend(["verdict", "score"].map(|what| format!("{}_{what}", problem.name)));
    }
    let mut doubts: HashMap<_, Vec<_>> = HashMap::new();
    for item in &class.attention {
        let first_line = item.message.lines().next().unwrap_or_default();
        doubts
            .entry(item.student.as_ref())
            .or_default()
            .push(first_line);
    }
    let row = |graded: &GradedStudent| {
        let student = &graded.student;
        let mut notes = Vec::from_iter(graded.note.as_deref());
        notes.extend(graded.is_overridden.then_some("final set by the teacher"));
        notes.extend(doubts.get(&Some(&student.id)).into_iter().flatten());
        let times = graded
            .work
            .iter()
            .filter_map(|work| work.submitted.as_ref());
        let submitted = times
            .max()
            .map(|time| time.strftime("%FT%T%:z").to_string());
        let mut row = vec![
            student.id.clone(),
            student.name.clone(),
            graded.standing.to_string(),
            cell(graded.score),
            class.max.to_string(),
            graded.late_days.to_string(),
            graded.adjust.to_string(),
            cell(graded.final_score),
            notes.join("; "),
            graded.penalty.to_string(),
            submitted.unwrap_or_default(),
            student.email.clone().unwrap_or_default(),
        ];
        for work in graded.work.iter().filter(|_| has_several) {
            row.extend([work.standing.to_string(), cell(work.score)]);
        }
        row
    };
    to_csv([header].into_iter().chain(class.students.iter().map(row)))
}

fn cell(points: Option<f64>) -> String {
    points.map(|points| points.to_string()).unwrap_or_default()
}

/// No cell of it is a formula to a spreadsheet.
pub fn to_csv(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut writer = csv::WriterBuilder::new()
        .flexible(true)
        .from_writer(Vec::new());
    for row in rows {
        let cells = row.iter().map(|text| inert(text).into_owned());
        writer.write_record(cells).expect("memory takes any write");
    }
    let bytes = writer.into_inner().expect("memory takes any write");
    String::from_utf8_lossy(&bytes).into_owned()
}

fn inert(text: &str) -> Cow<'_, str> {
    let is_harmless = |rest: &str| rest.chars().all(|it| it.is_ascii_digit() || it == '.');
    let could_run =
        text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    match could_run && !text.strip_prefix('-').is_some_and(is_harmless) {
        true => format!("'{text}").into(),
        false => text.into(),
    }
}

/// The student of each of the gradebook's members. It is `None`, with a warning, where the
/// member's cell in the column of `grades` should stay as it is.
fn students_in<'a>(
    class: &'a GradedClass,
    gradebook: &Roster,
    grades: Option<usize>,
    warnings: &mut Vec<String>,
) -> Result<Vec<Option<&'a GradedStudent>>, String> {
    let directory = Directory::of(gradebook.members.iter().map(|member| &member.student));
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
    if claims.iter().all(Vec::is_empty) {
        return Err("none of its students is in this class".to_owned());
    }
    let only = |(claims, member): (Vec<&'a GradedStudent>, &Member)| {
        let (name, id) = (&member.student.name, &member.student.id);
        let only = claims.first().copied().filter(|_| claims.len() == 1);
        let cell = member.row.text(grades).unwrap_or_default();
        let has_grade = cell.contains(|letter| !"0.,".contains(letter));
        let cause = match only {
            _ if cell.eq_ignore_ascii_case("EX") => "is excused",
            // The download may be of another section, or the work may have come by other means.
            Some(graded) if has_grade && is_zero_for_missing(graded) => {
                "is in no download but has a grade"
            }
            Some(graded) if graded.final_score.is_some() => return only,
            Some(_) => "has no grade yet",
            None if claims.is_empty() => "is not in this class",
            None => "could be several students of this class",
        };
        warnings.push(format!(
            "{name} ({id}) {cause}, so that row is left as it was"
        ));
        None
    };
    Ok(claims
        .into_iter()
        .zip(&gradebook.members)
        .map(only)
        .collect())
}

fn is_zero_for_missing(graded: &GradedStudent) -> bool {
    graded.standing == Standing::Missing && !graded.is_overridden && graded.adjust == 0.0
}

/// `written` has a decimal point or comma, and perhaps the other between its thousands.
fn check_maximum(written: &str, ours: f64) -> Result<(), String> {
    let (whole, part) = written.rsplit_once(['.', ',']).unwrap_or((written, "0"));
    let whole = whole.replace(['.', ',', ' ', '\u{a0}', '\u{202f}'], "");
    match format!("{whole}.{part}").parse().map(rounded) == Ok(ours) {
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
    fn a_formula_stays_text_and_a_number_stays_a_number() {
        let row = ["=1+1", " @x", "-2+3", "+1", "\tx", "-2.5", "-", "a=b"];
        let csv = to_csv([row.map(String::from).into()]);
        assert_eq!(csv, "'=1+1,' @x,'-2+3,'+1,'\tx,-2.5,-,a=b\n");
    }

    #[test]
    fn a_maximum_is_read_in_any_locale() {
        for written in ["1000", "1000.00", "1,000.00", "1.000,00"] {
            assert_eq!(check_maximum(written, 1000.0), Ok(()), "{written}");
        }
        assert!(check_maximum("10,00", 1000.0).is_err());
    }
}
