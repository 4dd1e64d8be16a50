//! Canvas's gradebook export, filled in.

use super::{Export, check_maximum, students_in, to_csv};
use crate::{
    grading::{Roster, roster::Platform},
    model::GradedClass,
    problem::quoted,
};

/// Other assignments' columns are left out: importing them would undo what was graded since the
/// export. `column` is a title or an id; without it, the class's title or the only assignment.
pub fn canvas(
    class: &GradedClass,
    gradebook: &Roster,
    column: Option<&str>,
) -> Result<Export, String> {
    let section = gradebook
        .columns
        .section
        .filter(|_| gradebook.platform() == Some(Platform::Canvas));
    let section = section.ok_or("it is not Canvas's gradebook export (Grades, Export)")?;
    let position = find_column(&gradebook.header, section + 1, column, &class.title)?;
    let maxima = gradebook.maxima.as_ref();
    let (maxima, maximum) = maxima
        .and_then(|row| Some((row, row.text(Some(position))?)))
        .ok_or(
            "it has no Points Possible for the assignment to check ours against; export it again",
        )?;
    check_maximum(maximum, class.max)?;

    // Canvas knows the columns before the grades by their places.
    let added = [gradebook.columns.submitted, gradebook.columns.team];
    let kept = (0..=section).filter(|at| !added.contains(&Some(*at)));
    let kept: Vec<_> = kept.chain([position]).collect();
    let narrowed = |cells: &[String]| Vec::from_iter(kept.iter().map(|at| cells[*at].clone()));
    let mut rows = vec![narrowed(&gradebook.header), narrowed(&maxima.cells)];
    let mut warnings = Vec::new();
    let students = students_in(class, gradebook, Some(position), &mut warnings)?;
    for (member, graded) in gradebook.members.iter().zip(students) {
        let mut row = narrowed(&member.row.cells);
        if let Some(points) = graded.and_then(|graded| graded.final_score) {
            row[kept.len() - 1] = points.to_string();
        }
        rows.push(row);
    }
    let csv = to_csv(rows);
    Ok(Export { csv, warnings })
}

/// An assignment's column is called `TITLE (ID)`.
fn title_and_id(name: &str) -> Option<(&str, &str)> {
    let (title, id) = name.trim().strip_suffix(')')?.rsplit_once(" (")?;
    id.parse::<u64>().is_ok().then_some((title, id))
}

fn find_column(
    header: &[String],
    first: usize,
    named: Option<&str>,
    title: &str,
) -> Result<usize, String> {
    let wanted = named.unwrap_or(title).trim().to_lowercase();
    let is_wanted = |at: &usize| {
        let name = header[*at].trim().to_lowercase();
        name == wanted
            || title_and_id(&name).is_some_and(|(title, id)| [title, id].contains(&&*wanted))
    };
    let found: Vec<_> = (first..header.len()).filter(is_wanted).collect();
    let all: Vec<_> = (first..header.len())
        .filter(|at| title_and_id(&header[*at]).is_some())
        .collect();
    let listed = Vec::from_iter(all.iter().map(|at| quoted(&header[*at]))).join(", ");
    match (&found[..], &all[..], named) {
        ([only], ..) | ([], [only], None) => Ok(*only),
        (_, [], _) => {
            Err("it has no assignment's column; publish the assignment and export again".to_owned())
        }
        _ => Err(format!(
            "it has no single column called {}. Name one as the assignment's `title`, or with --column: {listed}",
            quoted(named.unwrap_or(title))
        )),
    }
}
