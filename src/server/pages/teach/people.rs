//! Accounts: from a roster or one at a time, with the passwords to hand out.

use crate::{
    grading::export::to_csv,
    report::terminal::counted,
    server::{
        pages::{
            frame::{Reply, Section, go_to},
            visit::Visit,
            words,
        },
        service::{Credentials, Error, NewUser, Role, User},
    },
};
use askama::Template;

#[derive(Template)]
#[template(path = "server/pages/templates/teach/people.html")]
struct People<'a> {
    visit: &'a Visit,
    users: Vec<User>,
}

#[derive(Template)]
#[template(path = "server/pages/templates/teach/passwords.html")]
struct Passwords {
    issued: Vec<Credentials>,
    /// How many of the roster had an account already.
    unchanged: usize,
}

pub async fn list(visit: Visit) -> Reply {
    draw(&visit, None).await
}

pub async fn add(visit: Visit) -> Reply {
    let form = &visit.form;
    let new = NewUser {
        name: form.word("name").unwrap_or_default(),
        full_name: form.word("full_name").unwrap_or_default(),
        email: form.word("email"),
        role: match form.text("role") {
            "teacher" => Role::Teacher,
            _ => Role::Student,
        },
    };
    match visit.ask(|it, by| it.add_user(by, new)).await {
        Ok(added) => hand_out(&visit, vec![added], 0),
        Err(error) => draw(&visit, Some(error)).await,
    }
}

pub async fn enrol(visit: Visit) -> Reply {
    let (roster, resets) = (visit.form.upload_or("roster"), visit.form.has("reset"));
    match visit.ask(move |it, by| it.enrol(by, &roster, resets)).await {
        Ok(it) => hand_out(&visit, [it.added, it.reset].concat(), it.existing.len()),
        Err(error) => draw(&visit, Some(error)).await,
    }
}

pub async fn reset(visit: Visit) -> Reply {
    let name = visit.form.text("user").to_owned();
    let reset = visit.ask(move |it, by| it.reset_password(by, &name));
    hand_out(&visit, vec![reset.await?], 0)
}

pub async fn set_access(visit: Visit) -> Reply {
    let name = visit.form.text("user").to_owned();
    let disabled = visit.form.has("disabled");
    let set = visit.ask(move |it, by| it.set_disabled(by, &name, disabled));
    go_to(&format!("/teach/people#user-{}", set.await?.id))
}

async fn draw(visit: &Visit, error: Option<Error>) -> Reply {
    let users = visit.ask(|it, by| it.users(by)).await?;
    let frame = visit.frame(Section::People, "People").refusing(error);
    frame.around(People { visit, users })
}

fn hand_out(visit: &Visit, issued: Vec<Credentials>, unchanged: usize) -> Reply {
    let frame = visit.frame(Section::People, "Passwords");
    frame.around(Passwords { issued, unchanged })
}

impl Passwords {
    fn file(&self) -> String {
        let head = ["user", "name", "email", "password"].map(String::from);
        let rows = self.issued.iter().map(|Credentials { user, password }| {
            let email = user.email.as_deref().unwrap_or_default();
            [&user.name, &user.full_name, email, password].map(String::from)
        });
        to_csv(std::iter::once(head).chain(rows).map(Vec::from))
    }
}
