//! The files of the output folder.

use super::{Arguments, Inputs, Lms};
use crate::{
    cli::Stop,
    grading::{
        Gathered, RESULTS, Results,
        export::{self, Export},
    },
    model::{GradedClass, GradedStudent},
    report::html,
};

type Files = Vec<(String, Vec<u8>)>;

/// With the export's warnings.
pub fn render(
    arguments: &Arguments,
    inputs: &Inputs,
    class: &GradedClass,
    gathered: &Gathered,
    results: &Results,
) -> Result<(Files, Vec<String>), Stop> {
    let page =
        |graded: &GradedStudent| html::feedback::page(&class.feedback(graded, arguments.reveal));
    let pages = class
        .students
        .iter()
        .map(page)
        .collect::<Result<Vec<_>, _>>()
        .map_err(Stop::failed)?;
    let mut files: Files = Vec::new();
    let mut add = |name: &str, bytes: Vec<u8>| files.push((name.to_owned(), bytes));
    add(RESULTS, serde_json::to_vec(results).map_err(Stop::failed)?);
    add("grades.csv", export::grades_csv(class).into());
    add(
        "index.html",
        html::class::page(class).map_err(Stop::failed)?.into(),
    );
    let mut warnings = Vec::new();
    if let Some((name, export)) = export(arguments, inputs, class)? {
        warnings.extend(
            export
                .warnings
                .iter()
                .map(|warning| format!("{name}: {warning}")),
        );
        add(name, export.csv.into());
    }
    if let (Some(Lms::Moodle), Some((worksheet, _))) = (arguments.export, &inputs.gradebook) {
        let zip = export::moodle_feedback(class, &pages, worksheet, &gathered.moodle_folders);
        add("moodle-feedback.zip", zip.map_err(Stop::failed)?);
    }
    for (graded, page) in class.students.iter().zip(pages) {
        add(&format!("feedback/{}", graded.feedback_file), page.into());
    }
    Ok((files, warnings))
}

/// With the name of its file.
pub fn export(
    arguments: &Arguments,
    inputs: &Inputs,
    class: &GradedClass,
) -> Result<Option<(&'static str, Export)>, Stop> {
    let Some(lms) = arguments.export else {
        return Ok(None);
    };
    let (gradebook, path) = inputs.gradebook.as_ref().ok_or_else(|| {
        Stop::refused(
            "--export fills in Canvas's gradebook export or Moodle's grading worksheet. \
             Name that as the assignment's `roster`, or with --gradebook",
        )
    })?;
    let (name, export) = match lms {
        Lms::Canvas => (
            "canvas.csv",
            export::canvas(class, gradebook, arguments.column.as_deref()),
        ),
        Lms::Moodle => ("moodle.csv", export::moodle(class, gradebook)),
    };
    let refusal = |cause| {
        Stop::refused(format!(
            "--export cannot fill in {}: {cause}",
            path.display()
        ))
    };
    Ok(Some((name, export.map_err(refusal)?)))
}
