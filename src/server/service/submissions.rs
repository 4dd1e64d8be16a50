//! Handing in, and who sees what was handed in.

use super::{
    Error, Filter, Judging, NewSubmission, Outcome, Page, Paging, Result, Service, Status, User,
    handed_in::text_of, no_such, teachers_only,
};
use crate::{
    model::StudentView,
    server::{
        dispatch::Ticket,
        store::{
            judgings,
            submissions::{self, Source, Stored},
            users,
        },
    },
};
use jiff::Timestamp;
use rusqlite::Connection;
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct SubmissionRow {
    pub id: i64,
    pub user: String,
    pub full_name: String,
    pub problem: String,
    pub language: String,
    #[schema(value_type = String, format = DateTime)]
    pub submitted: Timestamp,
    #[serde(flatten)]
    pub status: Status,
    /// While it is being rejudged, the one from before.
    pub outcome: Option<Outcome>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Submission {
    #[serde(flatten)]
    pub row: SubmissionRow,
    pub file_name: String,
    pub source: String,
    /// As in `gavel judge --json`, but a hidden case has only its number, verdict and time.
    #[schema(value_type = Option<Object>)]
    pub result: Option<StudentView>,
}

fn seen_by(db: &Connection, user: &User, id: i64) -> Result<Stored> {
    let is_seen = |stored: &Stored| stored.user == user.id || user.is_teacher();
    let stored = submissions::get(db, id)?.filter(is_seen);
    stored.ok_or_else(|| no_such("submission"))
}

impl Service {
    /// Once this gives an id, the submission is on the disk.
    pub fn submit(&self, user: &User, new: NewSubmission) -> Result<i64> {
        let (author, arrived) = (user.id, Timestamp::now());
        let entry = self.entry(user, &new.problem)?;
        let source = self.source_of(&entry, new)?;
        self.submit_rate.spend(author, source.bytes.len())?;
        let judging = self.store.write(move |db| {
            users::set_language(db, author, &source.language)?;
            let id = submissions::add(db, author, entry.name(), &source, arrived)?;
            judgings::add(db, id, None)
        })?;
        let (submission, problem) = (judging.submission, &judging.problem);
        tracing::info!(submission, user = user.name, problem, "submitted");
        self.dispatch.enqueue([judging]);
        Ok(submission)
    }

    pub fn status(&self, user: &User, id: i64) -> Result<Status> {
        let stored = self.store.read(|db| seen_by(db, user, id))?;
        Ok(self.status_of(&stored))
    }

    pub fn submission(&self, user: &User, id: i64) -> Result<Submission> {
        self.store.read(|db| {
            let stored = seen_by(db, user, id)?;
            let source = submissions::source(db, id)?;
            let record = stored.standing.map(|it| judgings::record(db, it));
            let entry = self.catalogue.shelf().get(&stored.problem).cloned();
            let view = |record| match &entry {
                Some(entry) => StudentView::of_stored(&record, &entry.problem),
                None => StudentView::of(&record),
            };
            Ok(Submission {
                row: self.row(db, stored)?,
                file_name: source.file_name,
                source: text_of(&source.bytes).into_owned(),
                result: record.transpose()?.map(view),
            })
        })
    }

    /// Byte for byte as it was handed in.
    pub fn source(&self, user: &User, id: i64) -> Result<Source> {
        self.store
            .read(|db| submissions::source(db, seen_by(db, user, id)?.id))
    }

    /// For a student, their own.
    pub fn submissions(
        &self,
        user: &User,
        filter: &Filter,
        paging: Paging,
    ) -> Result<Page<SubmissionRow>> {
        let mut filter = filter.clone();
        filter.problem = filter.problem.map(|typed| self.full_name(user, &typed));
        if !user.is_teacher() {
            let wanted = filter.user.get_or_insert_with(|| user.name.clone());
            if !wanted.eq_ignore_ascii_case(&user.name) {
                let rule = "Only a teacher may see the submissions of others.";
                return Err(Error::Forbidden(rule.to_owned()));
            }
        }
        self.store.read(|db| {
            let Page { items, next } = submissions::page(db, &filter, paging)?;
            let rows = items.into_iter().map(|stored| self.row(db, stored));
            let items = rows.collect::<Result<_>>()?;
            Ok(Page { items, next })
        })
    }

    pub fn judgings(&self, by: &User, id: i64) -> Result<Vec<Judging>> {
        teachers_only(by)?;
        self.store
            .read(|db| judgings::of_submission(db, seen_by(db, by, id)?.id))
    }

    fn status_of(&self, stored: &Stored) -> Status {
        match stored.is_done() {
            true => Status::Done,
            false => self.dispatch.status(Ticket::Judging(stored.latest)),
        }
    }

    fn row(&self, db: &Connection, stored: Stored) -> Result<SubmissionRow> {
        let (user, full_name) = submissions::author(db, &stored)?;
        Ok(SubmissionRow {
            id: stored.id,
            user,
            full_name,
            status: self.status_of(&stored),
            problem: stored.problem,
            language: stored.language,
            submitted: stored.submitted,
            outcome: stored.outcome,
        })
    }
}
