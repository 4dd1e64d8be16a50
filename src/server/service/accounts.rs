//! Accounts, and how their owners prove who they are.

use super::{
    Error, NewUser, Result, Role, Service, User, check_line, check_name, no_such, teachers_only,
};
use crate::{
    grading::Roster,
    model::Student,
    server::{
        secrets::{self, NewPassword},
        store::{Store, users},
    },
};
use jiff::{SignedDuration, Timestamp};
use rusqlite::Connection;
use serde::Serialize;
use std::ops::RangeInclusive;
use utoipa::ToSchema;

const FIRST_TEACHER: &str = "admin";
const SESSION_LIFETIME: SignedDuration = SignedDuration::from_hours(14 * 24);
const PASSWORD_LENGTH: RangeInclusive<usize> = 10..=200;
/// Each costs a password hash, which is slow on purpose.
const MOST_PASSWORDS_AT_ONCE: usize = 2000;

#[derive(Clone, Debug)]
pub struct Session {
    pub secret: String,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Credentials {
    pub user: User,
    /// It cannot be shown again.
    pub password: String,
}

#[derive(Clone, Debug, Default, Serialize, ToSchema)]
pub struct Enrolment {
    pub added: Vec<Credentials>,
    /// Students who had an account, where new passwords were asked for.
    pub reset: Vec<Credentials>,
    /// Left as they were.
    pub existing: Vec<User>,
}

/// A password that was right when it was checked.
pub struct Proof {
    name: String,
    hash: String,
}

impl Proof {
    /// Fails if the password was reset meanwhile, so that no session outlives a reset.
    fn user(&self, db: &Connection) -> Result<User> {
        let still_holds = users::password_hash(db, &self.name)?.as_ref() == Some(&self.hash);
        let user = users::named(db, &self.name)?.filter(|_| still_holds);
        user.ok_or_else(wrong_password)
    }
}

fn wrong_password() -> Error {
    Error::SignedOut("The name or the password is wrong.".to_owned())
}

// The command line calls these too, since whoever can open the data folder may do anything.

pub fn add(store: &Store, new: NewUser) -> Result<Credentials> {
    check(&new)?;
    let password = NewPassword::draw()?;
    let taken = Error::Conflict(format!("There is an account {} already.", new.name));
    let user = store.write(move |db| users::add(db, &new, &password.hash)?.ok_or(taken))?;
    let password = password.text;
    Ok(Credentials { user, password })
}

/// Ends the account's sessions, and its token.
pub fn reset(store: &Store, name: &str) -> Result<Credentials> {
    let (user, password) = (named(store, name)?, NewPassword::draw()?);
    store.write(move |db| users::set_password(db, user.id, &password.hash))?;
    let password = password.text;
    Ok(Credentials { user, password })
}

/// Replaces the one that the user had.
pub fn new_token(store: &Store, user: &User) -> Result<String> {
    let (id, token) = (user.id, secrets::new_secret()?);
    store.write(move |db| users::set_token(db, id, secrets::digest(&token)).map(|()| token))
}

fn named(store: &Store, name: &str) -> Result<User> {
    let user = store.read(|db| users::named(db, name))?;
    user.ok_or_else(|| no_such("account"))
}

fn check(new: &NewUser) -> Result<()> {
    check_name(&new.name)?;
    check_line("A full name", &new.full_name)?;
    check_line("An email address", new.email.as_deref().unwrap_or_default())
}

/// Moodle gives a student another id in each assignment's worksheet.
fn account_of<'a>(student: &Student, accounts: &'a [User]) -> Option<&'a User> {
    let has_id = |user: &&User| user.name.eq_ignore_ascii_case(&student.id);
    let has_name_and_email = |user: &&User| {
        let emails = user.email.as_ref().zip(student.email.as_ref());
        user.full_name == student.name && emails.is_some_and(|(a, b)| a.eq_ignore_ascii_case(b))
    };
    let by_id = accounts.iter().find(has_id);
    by_id.or_else(|| accounts.iter().find(has_name_and_email))
}

fn open_session(db: &Connection, user: User) -> Result<Session> {
    let (secret, expires) = (secrets::new_secret()?, Timestamp::now() + SESSION_LIFETIME);
    users::add_session(db, user.id, secrets::digest(&secret), expires)?;
    Ok(Session { secret })
}

impl Service {
    /// `None` if there is a teacher already.
    pub(in crate::server) fn add_first_teacher(&self) -> Result<Option<Credentials>> {
        let new = NewUser {
            name: FIRST_TEACHER.to_owned(),
            role: Role::Teacher,
            ..NewUser::default()
        };
        let is_needed = self.store.read(users::any_teacher)?.is_none()
            && named(&self.store, FIRST_TEACHER).is_err();
        is_needed.then(|| add(&self.store, new)).transpose()
    }

    /// Only for `App`, which limits how often.
    pub(in crate::server) fn prove(&self, name: String, password: &str) -> Result<Proof> {
        let hash = self.store.read(|db| users::password_hash(db, &name))?;
        let is_right = secrets::is_password(password, hash.as_deref())?;
        let hash = hash.filter(|_| is_right).ok_or_else(wrong_password)?;
        Ok(Proof { name, hash })
    }

    pub fn session_for(&self, proof: Proof) -> Result<Session> {
        self.store
            .write(move |db| open_session(db, proof.user(db)?))
    }

    /// Replaces the one that the user had.
    pub fn token_for(&self, proof: Proof) -> Result<String> {
        let token = secrets::new_secret()?;
        self.store.write(move |db| {
            users::set_token(db, proof.user(db)?.id, secrets::digest(&token)).map(|()| token)
        })
    }

    /// Ends the user's other sessions, and their token.
    pub(in crate::server) fn set_password(&self, proof: Proof, password: &str) -> Result<Session> {
        if !PASSWORD_LENGTH.contains(&password.chars().count()) {
            let (least, most) = PASSWORD_LENGTH.into_inner();
            let rule = format!("A password has from {least} to {most} characters.");
            return Err(Error::Invalid(rule));
        }
        let hash = secrets::hash_password(password)?;
        self.store.write(move |db| {
            let user = proof.user(db)?;
            users::set_password(db, user.id, &hash)?;
            open_session(db, user)
        })
    }

    pub fn user_of_session(&self, secret: &str) -> Result<User> {
        let hash = secrets::digest(secret);
        let user = self.store.read(|db| users::with_session(db, hash))?;
        user.ok_or_else(|| Error::SignedOut("You are not signed in.".to_owned()))
    }

    pub fn user_of_token(&self, token: &str) -> Result<User> {
        let hash = secrets::digest(token);
        let user = self.store.read(|db| users::with_token(db, hash))?;
        let advice = "The token is not valid. Your account page gives a new one.";
        user.ok_or_else(|| Error::SignedOut(advice.to_owned()))
    }

    pub fn sign_out(&self, secret: &str) -> Result<()> {
        let hash = secrets::digest(secret);
        self.store.write(move |db| users::end_session(db, hash))
    }

    pub fn new_token(&self, user: &User) -> Result<String> {
        new_token(&self.store, user)
    }

    pub fn users(&self, by: &User) -> Result<Vec<User>> {
        teachers_only(by)?;
        self.store.read(users::by_name)
    }

    pub fn user(&self, by: &User, name: &str) -> Result<User> {
        teachers_only(by)?;
        named(&self.store, name)
    }

    pub fn add_user(&self, by: &User, new: NewUser) -> Result<Credentials> {
        teachers_only(by)?;
        let added = add(&self.store, new)?;
        tracing::info!(by = by.name, user = added.user.name, "added an account");
        Ok(added)
    }

    pub fn reset_password(&self, by: &User, name: &str) -> Result<Credentials> {
        teachers_only(by)?;
        let reset = reset(&self.store, name)?;
        tracing::info!(by = by.name, user = reset.user.name, "reset a password");
        Ok(reset)
    }

    /// A disabled account keeps its submissions, and is left out of gradebooks and scoreboards.
    pub fn set_disabled(&self, by: &User, name: &str, disabled: bool) -> Result<User> {
        let user = self.user(by, name)?;
        if user.id == by.id && disabled {
            let rule = "You cannot disable your own account.";
            return Err(Error::Conflict(rule.to_owned()));
        }
        self.store.write(move |db| {
            if disabled {
                users::end_sessions(db, user.id)?;
            }
            users::set_disabled(db, user.id, disabled)
        })?;
        tracing::info!(by = by.name, user = user.name, disabled, "set an account");
        Ok(User { disabled, ..user })
    }

    /// Gives everybody on the roster an account, or on an error nobody. With `resets`, the students
    /// who have one get a new password.
    pub fn enrol(&self, by: &User, roster: &[u8], resets: bool) -> Result<Enrolment> {
        let known = self.users(by)?;
        let (mut enrolment, mut new, mut old) = (Enrolment::default(), Vec::new(), Vec::new());
        for member in read_roster(roster)?.members {
            let student = member.student;
            match account_of(&student, &known) {
                Some(user) if old.iter().any(|it: &User| it.id == user.id) => {}
                Some(user) if resets && !user.is_teacher() => old.push(user.clone()),
                Some(user) => enrolment.existing.push(user.clone()),
                None => new.push(NewUser {
                    name: student.id,
                    full_name: student.name,
                    email: student.email,
                    role: Role::Student,
                }),
            }
            if new.len() + old.len() > MOST_PASSWORDS_AT_ONCE {
                return Err(Error::TooLarge(format!(
                    "The limit is {MOST_PASSWORDS_AT_ONCE} new passwords at once. Upload it in parts."
                )));
            }
        }
        for user in &new {
            let about = |why| Error::Invalid(format!("In the row of {:.80?}: {why}", user.name));
            check(user).map_err(about)?;
        }
        let passwords = (0..new.len() + old.len()).map(|_| NewPassword::draw());
        let mut passwords = passwords.collect::<Result<Vec<_>>>()?.into_iter();
        let enrolment = self.store.write(move |db| {
            for (user, password) in old.into_iter().zip(&mut passwords) {
                users::set_password(db, user.id, &password.hash)?;
                let password = password.text;
                enrolment.reset.push(Credentials { user, password });
            }
            for (new, NewPassword { text, hash }) in new.iter().zip(passwords) {
                match users::add(db, new, &hash)? {
                    Some(user) => enrolment.added.push(Credentials {
                        user,
                        password: text,
                    }),
                    None => enrolment.existing.extend(users::named(db, &new.name)?),
                }
            }
            Ok(enrolment)
        })?;
        let (added, reset) = (enrolment.added.len(), enrolment.reset.len());
        tracing::info!(by = by.name, added, reset, "read a roster");
        Ok(enrolment)
    }
}

pub(super) fn read_roster(bytes: &[u8]) -> Result<Roster> {
    let unusable = |why| Error::Invalid(format!("The roster cannot be used: {why}"));
    Roster::parse(bytes, Some(&jiff::tz::TimeZone::UTC)).map_err(unusable)
}
