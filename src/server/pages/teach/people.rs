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
        service::{
            self, Credentials, Enrolment, Error, NewUser, Role, SentForm, Service, Slips, User,
            new_form_id,
        },
    },
};
use askama::Template;

#[derive(Template)]
#[template(path = "server/pages/templates/teach/people.html")]
struct People<'a> {
    visit: &'a Visit,
    users: Vec<User>,
    form_id: String,
}

#[derive(Template)]
#[template(path = "server/pages/templates/teach/passwords.html")]
struct Passwords {
    slips: Slips,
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
    let typed = ["name", "full_name", "email", "role"].map(|name| form.text(name).as_bytes());
    let sent = sent_form(&visit, "add", &typed);
    hand_out(&visit, sent, |it, by| {
        let added = vec![it.add_user(by, new)?];
        Ok(Enrolment {
            added,
            ..Enrolment::default()
        })
    })
    .await
}

pub async fn enrol(visit: Visit) -> Reply {
    let (roster, resets) = (visit.form.upload_or("roster"), visit.form.has("reset"));
    let sent = sent_form(&visit, "roster", &[&roster, &[resets.into()]]);
    hand_out(&visit, sent, move |it, by| it.enrol(by, &roster, resets)).await
}

pub async fn reset(visit: Visit) -> Reply {
    let name = visit.form.text("user").to_owned();
    let sent = sent_form(&visit, "reset", &[name.as_bytes()]);
    hand_out(&visit, sent, move |it, by| {
        let reset = vec![it.reset_password(by, &name)?];
        Ok(Enrolment {
            reset,
            ..Enrolment::default()
        })
    })
    .await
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
    let form_id = new_form_id()?;
    frame.around(People {
        visit,
        users,
        form_id,
    })
}

fn sent_form(visit: &Visit, action: &str, typed: &[&[u8]]) -> SentForm {
    let session = visit.secret.as_deref().unwrap_or_default();
    SentForm::new(session, visit.form.text("form_id"), action, typed)
}

async fn hand_out(
    visit: &Visit,
    sent: SentForm,
    issue: impl FnOnce(&Service, &User) -> service::Result<Enrolment> + Send + 'static,
) -> Reply {
    match visit
        .ask(move |it, by| it.slips_for(&sent, || issue(it, by)))
        .await
    {
        Ok(slips) => visit
            .frame(Section::People, "Passwords")
            .around(Passwords { slips }),
        Err(error) => draw(visit, Some(error)).await,
    }
}

impl Passwords {
    fn file(&self) -> String {
        let head = ["user", "name", "email", "password"].map(String::from);
        let rows = self
            .slips
            .issued
            .iter()
            .map(|Credentials { user, password, .. }| {
                let email = user.email.as_deref().unwrap_or_default();
                [&user.name, &user.full_name, email, password].map(String::from)
            });
        to_csv(std::iter::once(head).chain(rows).map(Vec::from))
    }
}
