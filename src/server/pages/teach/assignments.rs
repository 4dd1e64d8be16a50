//! Making, changing and removing assignments.

use crate::server::{
    pages::{
        frame::{Reply, Section, go_to},
        visit::Visit,
        words,
    },
    service::{self, Assignment, AssignmentDraft, Error, ProblemSummary},
};
use askama::Template;
use axum::extract::Path;
use jiff::{ToSpan, ZonedDateTime};

/// The form's values.
#[derive(Default)]
struct Entry {
    name: String,
    title: String,
    opens: String,
    file: String,
    scoreboard: bool,
}

#[derive(Template)]
#[template(path = "server/pages/templates/teach/assignment_form.html")]
struct Form<'a> {
    visit: &'a Visit,
    entry: Entry,
    is_new: bool,
    problems: Vec<ProblemSummary>,
}

pub async fn new(visit: Visit) -> Reply {
    let now = ZonedDateTime::now();
    let zone = now.time_zone().iana_name().unwrap_or("UTC");
    let due = now.date().saturating_add(7.days());
    let file = format!(
        "format = 1\nproblems = []\ntimezone = \"{zone}\"\ndue = {due}T23:59:00\n\
         attempt = \"latest\"\n\n[late]\ngrace = \"15m\"\npercent_per_day = 10\nmax_days = 5\n"
    );
    let entry = Entry {
        file,
        ..Entry::default()
    };
    draw(&visit, entry, true, None).await
}

pub async fn edit(visit: Visit, Path(name): Path<String>) -> Reply {
    mend(&visit, name, None).await
}

/// Its form, with what keeps it from being graded.
pub async fn mend(visit: &Visit, name: String, fault: Option<Error>) -> Reply {
    let found = visit.ask(move |it, by| it.assignment(by, &name)).await?;
    let file = found.file.unwrap_or_default();
    // What the file says is left to it, or the form would overrule a change to the file.
    let keys: toml::Table = file.parse().unwrap_or_default();
    let title = Some(found.title).filter(|_| !keys.contains_key("title"));
    let opens = found.opens.filter(|_| !keys.contains_key("opens"));
    let opens = opens.map(|time| found.timezone.to_datetime(time));
    let entry = Entry {
        name: found.name,
        title: title.unwrap_or_default(),
        opens: opens.map(|time| format!("{time:.0}")).unwrap_or_default(),
        file,
        scoreboard: found.scoreboard,
    };
    draw(visit, entry, false, fault).await
}

pub async fn add(visit: Visit) -> Reply {
    save(&visit, visit.form.word("name").unwrap_or_default(), true).await
}

pub async fn replace(visit: Visit, Path(name): Path<String>) -> Reply {
    save(&visit, name, false).await
}

async fn save(visit: &Visit, name: String, is_new: bool) -> Reply {
    let form = &visit.form;
    let draft = AssignmentDraft {
        file: form.upload_or("file"),
        title: form.word("title"),
        opens: form.word("opens"),
        scoreboard: form.has("scoreboard"),
    };
    let entry = Entry {
        name: name.clone(),
        title: form.text("title").to_owned(),
        opens: form.text("opens").to_owned(),
        file: service::text_of(&draft.file).into_owned(),
        scoreboard: draft.scoreboard,
    };
    let saved = visit.ask(move |service, by| -> service::Result<Assignment> {
        if is_new && service.assignment(by, &name).is_ok() {
            let taken = format!("There is already an assignment named `{name}`.");
            return Err(Error::Conflict(taken));
        }
        service.save_assignment(by, &name, draft)
    });
    match saved.await {
        Ok(saved) => go_to(&words::assignment_url(&saved.name)),
        Err(error) => draw(visit, entry, is_new, Some(error)).await,
    }
}

pub async fn set_scoreboard(visit: Visit, Path(name): Path<String>) -> Reply {
    let (url, on) = (words::assignment_url(&name), visit.form.has("on"));
    (visit.ask(move |it, by| it.set_scoreboard(by, &name, on))).await?;
    go_to(&url)
}

pub async fn delete(visit: Visit, Path(name): Path<String>) -> Reply {
    (visit.ask(move |it, by| it.delete_assignment(by, &name))).await?;
    go_to("/")
}

async fn draw(visit: &Visit, entry: Entry, is_new: bool, error: Option<Error>) -> Reply {
    let problems = visit.ask(|it, by| it.problems(by)).await?;
    let title = match is_new {
        true => "New assignment",
        false => "Edit assignment",
    };
    let frame = visit.frame(Section::Course, title).refusing(error);
    frame.around(Form {
        visit,
        entry,
        is_new,
        problems,
    })
}
