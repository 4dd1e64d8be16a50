//! An assignment as its students see it, and its scoreboard.

use super::{
    frame::{Reply, Section},
    teach,
    visit::Visit,
    words,
};
use crate::server::service::{Assignment, GradeRow, Scoreboard};
use askama::Template;
use axum::extract::Path;

/// Its title, dates and rules.
#[derive(Template)]
#[template(path = "server/pages/templates/assignment_head.html")]
pub struct Head<'a> {
    assignment: &'a Assignment,
}

pub fn head(assignment: &Assignment) -> Head<'_> {
    Head { assignment }
}

#[derive(Template)]
#[template(path = "server/pages/templates/assignment.html")]
struct Own<'a> {
    assignment: &'a Assignment,
    grade: GradeRow,
}

#[derive(Template)]
#[template(path = "server/pages/templates/scoreboard.html")]
struct Standings<'a> {
    board: &'a Scoreboard,
}

pub async fn show(visit: Visit, Path(name): Path<String>) -> Reply {
    if visit.user.is_teacher() {
        return teach::gradebook::show(&visit, name, None).await;
    }
    let asked =
        visit.ask(move |it, user| Ok((it.assignment(user, &name)?, it.own_grade(user, &name)?)));
    let (assignment, grade) = asked.await?;
    let frame = visit.frame(Section::Course, &assignment.title);
    frame.around(Own {
        assignment: &assignment,
        grade,
    })
}

pub async fn scoreboard(visit: Visit, Path(name): Path<String>) -> Reply {
    let board = &visit.ask(move |it, by| it.scoreboard(by, &name)).await?;
    let title = format!("Scoreboard of {}", board.assignment.title);
    (visit.frame(Section::Course, &title)).around(Standings { board })
}
