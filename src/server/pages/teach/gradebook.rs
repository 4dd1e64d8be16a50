//! An assignment as its teachers see it: everyone's grades, the export and the class report.

use super::assignments;
use crate::{
    grading::export::Export,
    report::html::{class::Hosting, tone_of},
    server::{
        pages::{
            assets,
            assignment::head,
            frame::{self, Reply, Section},
            visit::Visit,
            words,
        },
        service::{Error, Gradebook, XLSX},
    },
};
use askama::Template;
use axum::{
    extract::Path,
    response::{Html, IntoResponse},
};

const CSV: &str = "text/csv; charset=utf-8";

#[derive(Template)]
#[template(path = "server/pages/templates/teach/gradebook.html")]
struct Grades<'a> {
    visit: &'a Visit,
    book: &'a Gradebook,
}

#[derive(Template)]
#[template(path = "server/pages/templates/teach/export.html")]
struct Filled<'a> {
    name: &'a str,
    export: Export,
}

pub async fn show(visit: &Visit, name: String, error: Option<Error>) -> Reply {
    let asked = name.clone();
    let book = &match visit.ask(move |it, by| it.gradebook(by, &asked)).await {
        Err(fault @ Error::Conflict(_)) => {
            return assignments::mend(visit, name, Some(fault)).await;
        }
        book => book?,
    };
    let frame = visit.frame(Section::Course, &book.assignment.title);
    frame.refusing(error).around(Grades { visit, book })
}

impl Grades<'_> {
    fn handed_in(&self) -> usize {
        let rows = self.book.rows.iter();
        rows.filter(|row| !row.is_unstarted()).count()
    }

    fn unsettled(&self) -> usize {
        let rows = self.book.rows.iter();
        rows.filter(|row| row.final_score.is_none() && !row.is_unstarted())
            .count()
    }
}

pub async fn csv(visit: Visit, Path(name): Path<String>) -> Reply {
    let file_name = format!("{name}-grades.csv");
    let file = visit.ask(move |it, by| it.grades_csv(by, &name)).await?;
    Ok(frame::download(&file_name, CSV, file))
}

pub async fn xlsx(visit: Visit, Path(name): Path<String>) -> Reply {
    let file_name = format!("{name}-grades.xlsx");
    let file = visit.ask(move |it, by| it.grades_xlsx(by, &name)).await?;
    Ok(frame::download(&file_name, XLSX, file))
}

pub async fn for_lms(visit: Visit, Path(name): Path<String>) -> Reply {
    let (assignment, sheet) = (name.clone(), visit.form.upload_or("sheet"));
    let column = visit.form.word("column");
    let filled = visit.ask(move |it, by| it.lms_csv(by, &assignment, &sheet, column.as_deref()));
    match filled.await {
        Ok(export) => {
            let frame = visit.frame(Section::Course, "Grades to import");
            frame.around(Filled {
                name: &name,
                export,
            })
        }
        Err(error) => show(&visit, name, Some(error)).await,
    }
}

pub async fn report(visit: Visit, Path(name): Path<String>) -> Reply {
    let page = visit.ask(move |service, by| {
        let hosting = Hosting {
            style_url: &assets::url("report.css"),
            script_url: &assets::url("report.js"),
            home_url: &words::assignment_url(&name),
            link: &|student| format!("/submissions?user={}", words::in_url(student)),
        };
        service.class_report(by, &name, hosting)
    });
    Ok(Html(page.await?).into_response())
}
