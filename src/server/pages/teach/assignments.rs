//! Making, changing and removing assignments.

use crate::server::{
    pages::{
        frame::{Reply, Section, go_to},
        visit::{Visit, number},
        words,
    },
    service::{self, AssignmentDraft, DroppedProblem, Error, ProblemSummary},
};
use askama::Template;
use axum::extract::Path;
use jiff::{ToSpan, ZonedDateTime};
use similar::TextDiff;

/// The form's values.
#[derive(Default)]
struct Entry {
    name: String,
    title: String,
    opens: String,
    file: String,
    scoreboard: bool,
    /// Of the saved assignment that these values were made from.
    version: i64,
    /// Where somebody saved it meanwhile: how the typed file differs from theirs.
    conflict: Option<String>,
    dropped: Vec<DroppedProblem>,
}

/// In the menu of what becomes of a dropped problem's work. No problem's name is a path.
const NO_SUCCESSOR: &str = "/";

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
    let own_title = keys
        .get("title")
        .and_then(|it| it.as_str())
        .unwrap_or(&found.name);
    let title = Some(found.title.clone()).filter(|title| title != own_title);
    let opens = found.opens.filter(|_| !keys.contains_key("opens"));
    let opens = opens.map(|time| found.timezone.to_datetime(time));
    let entry = Entry {
        name: found.name,
        title: title.unwrap_or_default(),
        opens: opens.map(|time| format!("{time:.0}")).unwrap_or_default(),
        file,
        scoreboard: found.scoreboard,
        version: found.version,
        ..Entry::default()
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
    let answers = form
        .with_prefix("replaced.")
        .filter(|(_, new)| !new.is_empty());
    let successor = |new: &str| (new != NO_SUCCESSOR).then(|| new.to_owned());
    let mut draft = AssignmentDraft {
        file: form.upload_or("file"),
        title: Some(form.text("title").trim().to_owned()),
        opens: Some(form.text("opens").to_owned()),
        scoreboard: Some(form.has("scoreboard")),
        version: if is_new {
            Some(0)
        } else {
            number(form, "version")?
        },
        replaced: answers
            .map(|(old, new)| (old.to_owned(), successor(new)))
            .collect(),
    };
    let mut entry = Entry {
        name: name.clone(),
        title: form.text("title").to_owned(),
        opens: form.text("opens").to_owned(),
        file: service::text_of(&draft.file).into_owned(),
        scoreboard: form.has("scoreboard"),
        version: draft.version.unwrap_or_default(),
        ..Entry::default()
    };
    let outcome = visit.ask(move |service, by| {
        let current = service.assignment(by, &name).ok().filter(|_| !is_new);
        // A title that was only left in its field must not overrule a new one in the file.
        draft
            .title
            .take_if(|title| current.as_ref().is_some_and(|it| it.title == *title));
        let error = match service.save_assignment(by, &name, draft.clone()) {
            Ok(_) => return Ok((entry, None)),
            Err(error) => error,
        };
        if matches!(error, Error::Conflict(_)) && !is_new {
            entry.dropped = service
                .dropped_problems(by, &name, &draft)
                .unwrap_or_default();
            let version = current.as_ref().map_or(0, |it| it.version);
            if let Some(theirs) = current.filter(|_| version != entry.version) {
                let diff =
                    TextDiff::from_lines(theirs.file.as_deref().unwrap_or_default(), &entry.file);
                entry.conflict = Some(diff.unified_diff().missing_newline_hint(false).to_string());
            }
            entry.version = version;
        }
        Ok((entry, Some(error)))
    });
    match outcome.await? {
        (entry, None) => go_to(&words::assignment_url(&entry.name)),
        (entry, error) => draw(visit, entry, is_new, error).await,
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
