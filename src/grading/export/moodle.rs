//! Moodle's grading worksheet, filled in.

use super::{Export, check_maximum, students_in, to_csv};
use crate::{
    grading::{
        Roster,
        download::Owner,
        names,
        roster::{Member, Platform},
    },
    model::{GradedClass, GradedStudent, Standing},
    problem::counted,
};
use std::{
    collections::HashMap,
    io::{Cursor, Write},
};
use zip::{ZipWriter, write::SimpleFileOptions};

/// Starts our part of a comment, so that a later export replaces it and keeps the teacher's own.
const MARK: &str = "Automatic grading:";

pub fn moodle(class: &GradedClass, worksheet: &Roster) -> Result<Export, String> {
    let columns = &worksheet.columns;
    if worksheet.platform() != Some(Platform::Moodle) {
        return Err("it is not Moodle's grading worksheet (Download grading worksheet)".to_owned());
    }
    let grade = columns.grade.filter(|_| columns.graded.is_some());
    let grade = grade
        .ok_or("Moodle needs its columns Grade and Last modified (grade); download it again")?;
    let maxima = worksheet
        .members
        .iter()
        .filter_map(|member| member.row.text(columns.maximum));
    let maxima: Vec<_> = maxima.collect();
    if maxima.is_empty() {
        return Err(
            "it has no Maximum grade to check ours against. Grade by points, not by a scale"
                .to_owned(),
        );
    }
    maxima
        .iter()
        .try_for_each(|maximum| check_maximum(maximum, class.max))?;

    let mut warnings = Vec::new();
    if columns.feedback.is_none() {
        warnings.push(
            "it has no Feedback comments, which the assignment's settings turn on".to_owned(),
        );
    }
    let students = students_in(class, worksheet, Some(grade), &mut warnings)?;
    let mut rows = vec![worksheet.header.clone()];
    for (member, graded) in worksheet.members.iter().zip(students) {
        let mut row = member.row.cells.clone();
        if let Some((graded, points)) = graded.and_then(|it| Some((it, it.final_score?))) {
            let (name, id, max) = (&member.student.name, &member.student.id, class.max);
            if points > max {
                warnings.push(format!(
                    "{name} ({id}) gets {max}, since Moodle would skip {points}"
                ));
            }
            row[grade] = points.min(max).to_string();
            if let Some(cell) = columns.feedback.map(|at| &mut row[at]) {
                let own = cell.split(MARK).next().unwrap_or_default().trim();
                let ours = comment(class, graded, points);
                // Moodle shows a comment as HTML.
                *cell = format!("{own} {MARK} {}", html_escape::encode_text(&ours))
                    .trim()
                    .to_owned();
            }
        }
        rows.push(row);
    }
    let csv = to_csv(rows);
    Ok(Export { csv, warnings })
}

fn comment(class: &GradedClass, graded: &GradedStudent, points: f64) -> String {
    let feedback = class.feedback(graded, false);
    let mut parts = vec![format!("{points} of {}.", feedback.max)];
    if feedback.is_overridden {
        parts.push("Your teacher set this score.".to_owned());
    } else {
        for problem in &feedback.problems {
            let (title, words) = (&problem.title, problem.standing.in_words());
            parts.extend(
                problem
                    .score
                    .map(|score| format!("{title}: {score} of {}, {words}.", problem.max)),
            );
        }
        if feedback.penalty > 0.0 {
            let days = counted(feedback.late_days as usize, "day");
            parts.push(format!("{days} late: -{}.", feedback.penalty));
        }
        if feedback.adjust != 0.0 {
            parts.push(format!("Adjusted: {:+}.", feedback.adjust));
        }
    }
    parts.extend(feedback.note);
    parts.join(" ")
}

/// For "Upload multiple feedback files in a zip". `pages` are those of the class's students, and
/// `folders` the download's. Moodle goes by the id in a folder's name, so a team's is never used.
pub fn moodle_feedback(
    class: &GradedClass,
    pages: &[String],
    worksheet: &Roster,
    folders: &[(Owner, String)],
) -> anyhow::Result<Vec<u8>> {
    let ids = class.students.iter().map(|graded| &graded.student.id);
    let pages: HashMap<_, _> = ids.zip(pages).collect();
    let students =
        students_in(class, worksheet, None, &mut Vec::new()).map_err(anyhow::Error::msg)?;
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (Member { student, .. }, graded) in worksheet.members.iter().zip(students) {
        let Some(graded) = graded.filter(|it| it.standing != Standing::Missing) else {
            continue;
        };
        let is_theirs = |(owner, _): &&(Owner, String)| {
            owner.id == student.id
                && (student.name == student.id || names::could_be_one(&owner.name, &student.name))
        };
        let folder = folders.iter().rfind(is_theirs).map_or_else(
            || {
                format!(
                    "{}_{}_assignsubmission_file",
                    names::words(&student.name).join(" "),
                    student.id
                )
            },
            |(_, folder)| folder.clone(),
        );
        // With a fixed date, the same grades give the same file.
        zip.start_file(
            format!("{folder}/feedback.html"),
            SimpleFileOptions::DEFAULT,
        )?;
        zip.write_all(pages[&graded.student.id].as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}
