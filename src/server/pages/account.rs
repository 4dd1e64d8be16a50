//! One's own password and API token.

use super::{
    frame::{Reply, Section},
    guard::with_cookie,
    visit::Visit,
};
use crate::server::service::{Error, SentForm, new_form_id};
use askama::Template;
use axum::response::Redirect;

#[derive(Template)]
#[template(path = "server/pages/templates/account.html")]
struct Account<'a> {
    visit: &'a Visit,
    /// Only just after it was made.
    token: Option<String>,
    form_id: String,
}

pub async fn show(visit: Visit) -> Reply {
    draw(&visit, None, None)
}

pub async fn change_password(visit: Visit) -> Reply {
    let [old, new, again] = ["old", "new", "again"].map(|name| visit.form.text(name).to_owned());
    let changed = match new == again {
        true => (visit.app.change_password(visit.user.clone(), old, new)).await,
        false => Err(Error::Invalid("The two new passwords differ.".to_owned())),
    };
    match changed {
        Ok(session) => {
            let done = Redirect::to("/account?changed=1");
            Ok(with_cookie(&visit.app, Some(&session.secret), done))
        }
        Err(error) => draw(&visit, None, Some(error)),
    }
}

pub async fn new_token(visit: Visit) -> Reply {
    let session = visit.secret.as_deref().unwrap_or_default();
    let sent = SentForm::new(session, visit.form.text("form_id"), "token", &[]);
    match visit
        .ask(move |it, user| it.token_of_form(&sent, user))
        .await
    {
        Ok(token) => draw(&visit, Some(token), None),
        Err(error) => draw(&visit, None, Some(error)),
    }
}

fn draw(visit: &Visit, token: Option<String>, error: Option<Error>) -> Reply {
    let frame = visit.frame(Section::Account, "Account").refusing(error);
    let form_id = new_form_id()?;
    frame.around(Account {
        visit,
        token,
        form_id,
    })
}
