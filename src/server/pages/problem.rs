//! The page where a problem is read, solved and handed in.

use super::{
    assets,
    frame::{Reply, Section, go_to},
    result,
    statement::Task,
    submissions::Rows,
    tries::{self, Tried},
    visit::{Visit, number},
    words,
};
use crate::server::service::{
    self, Assignment, Error, Filter, LanguageInfo, NewSubmission, Paging, ProblemDetail, Service,
    Submission, SubmissionRow, User,
};
use askama::Template;
use axum::extract::Path;

const HISTORY: u32 = 5;
const USUAL_LANGUAGE: &str = "python";

/// All that the page needs from the service.
struct Desk {
    detail: ProblemDetail,
    /// Each with its starter code.
    languages: Vec<(LanguageInfo, String)>,
    assignments: Vec<Assignment>,
    history: Vec<SubmissionRow>,
    /// What the editor starts with, unless that is starter code.
    earlier: Option<Submission>,
}

#[derive(Template)]
#[template(path = "server/pages/templates/problem.html")]
struct Page<'a> {
    visit: &'a Visit,
    desk: &'a Desk,
    task: &'a Task<'a>,
    language: &'a str,
    source: &'a str,
    input: &'a str,
    /// The source was asked for, so no draft may take its place.
    is_chosen: bool,
    tried: Option<Tried>,
}

pub async fn show(visit: Visit, Path(name): Path<String>) -> Reply {
    draw(&visit, name, None, None).await
}

/// The script sends `live`, and is sent on to the result. Without it the page comes back whole.
pub async fn act(visit: Visit, Path(name): Path<String>) -> Reply {
    let (form, is_live) = (&visit.form, visit.form.has("live"));
    let new = solution(&visit, &name).await?;
    let error = match form.text("action") {
        "submit" => match visit.ask(|it, user| it.submit(user, new)).await {
            Ok(id) if is_live => return go_to(&result::url(id)),
            Ok(id) => return go_to(&format!("/submissions/{id}")),
            Err(error) => error,
        },
        action @ ("samples" | "input") => {
            let input = (action == "input").then(|| form.text("input").to_owned());
            match visit.ask(|it, user| it.start_try(user, new, input)).await {
                Ok(id) if is_live => return go_to(&tries::url(&id)),
                Ok(id) => {
                    let tried = tries::awaited(&visit, id).await?;
                    return draw(&visit, name, Some(tried), None).await;
                }
                Err(error) => error,
            }
        }
        "starter" => return draw(&visit, name, None, None).await,
        _ => Error::Invalid("`action` must be submit, samples, input or starter.".to_owned()),
    };
    match is_live {
        true => Err(error.into()),
        false => draw(&visit, name, None, Some(error)).await,
    }
}

/// An uploaded file's own extension says more than the menu of languages.
async fn solution(visit: &Visit, problem: &str) -> service::Result<NewSubmission> {
    let file_name = visit.form.upload.as_ref().map(|file| file.name.clone());
    let mut language = visit.form.text("language").to_owned();
    if let Some((_, extension)) = file_name.as_ref().and_then(|name| name.rsplit_once('.')) {
        let languages = visit.ask(|it, _| Ok(it.languages())).await?;
        let extension = extension.to_lowercase();
        let fitting = (languages.into_iter()).find(|it| it.extensions.contains(&extension));
        language = fitting.map_or(language, |it| it.name);
    }
    Ok(NewSubmission {
        problem: problem.to_owned(),
        language,
        source: visit.form.upload_or("source"),
        file_name,
    })
}

async fn draw(visit: &Visit, name: String, tried: Option<Tried>, error: Option<Error>) -> Reply {
    let (form, from) = (&visit.form, number(&visit.query, "from")?);
    let desk = visit.ask(move |service, user| Desk::of(service, user, &name, from));
    let desk = &desk.await?;
    let task = &Task::of(&desk.detail);
    let earlier = desk.earlier.as_ref();
    let wishes = [
        Some(form.text("language")),
        earlier.map(|it| &*it.row.language),
        visit.user.language.as_deref(),
        Some(USUAL_LANGUAGE),
    ];
    let offered = |wish| desk.languages.iter().find(|(it, _)| it.name == wish);
    let chosen = wishes.into_iter().flatten().find_map(offered);
    let none = || Error::Unavailable("This server has no language for this problem.".to_owned());
    let (language, starter) = chosen.or(desk.languages.first()).ok_or_else(none)?;
    let source = match form.text("action") {
        "" => earlier.map_or(starter, |it| &it.source),
        "starter" => starter,
        _ => form.text("source"),
    };
    let input = match task.samples.first() {
        Some(sample) if !form.has("action") => &sample.shown.input,
        _ => form.text("input"),
    };
    let frame = visit.frame(Section::Course, &desk.detail.summary.title);
    frame.refusing(error).around(Page {
        visit,
        desk,
        task,
        language: &language.name,
        source,
        input,
        is_chosen: from.is_some() || form.has("action"),
        tried,
    })
}

impl Desk {
    fn of(service: &Service, user: &User, name: &str, from: Option<i64>) -> service::Result<Desk> {
        let detail = service.problem(user, name)?;
        let name = &detail.summary.name;
        let languages = service.starters(user, name)?;
        let mut assignments = service.assignments(user)?;
        assignments.retain(|it| it.problems.iter().any(|problem| problem.name == *name));
        let own = Filter {
            user: Some(user.name.clone()),
            problem: Some(name.clone()),
            verdict: None,
        };
        let newest = Paging {
            before: None,
            limit: Some(HISTORY),
        };
        let history = service.submissions(user, &own, newest)?.items;
        let earlier = from.or(history.first().map(|row| row.id));
        let earlier = earlier.map(|id| service.submission(user, id)).transpose()?;
        Ok(Desk {
            detail,
            languages,
            assignments,
            history,
            earlier,
        })
    }

    /// What to ask before late work takes the place of work that may have been on time.
    fn question(&self) -> Option<String> {
        let mut late = self.assignments.iter();
        let late = late.find(|it| it.attempt == "latest" && it.late_percent > 0.0)?;
        let (title, percent) = (&late.title, late.late_percent);
        (!self.history.is_empty()).then(|| {
            format!(
                "This replaces your earlier submission in {title}, and loses {percent}% of its \
                 score for being late. Submit it?"
            )
        })
    }

    fn history_rows(&self) -> Rows<'_> {
        Rows {
            rows: &self.history,
            has_users: false,
            has_problems: false,
        }
    }
}
