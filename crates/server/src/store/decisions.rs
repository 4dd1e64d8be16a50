//! A teacher's decisions about one student's work.

use super::{Json, Time, all, change, submissions::SubmissionRow, to_json};
use crate::error::Result;
use jiff::Timestamp;
use rusqlite::Connection;
use std::collections::HashMap;

/// The times that teachers gave to submissions, by the submission.
pub fn submission_times(db: &Connection, assignment: &str) -> Result<HashMap<i64, Timestamp>> {
    let sql = "SELECT submission, value FROM decisions
               WHERE assignment = (SELECT id FROM assignments WHERE name = ?) AND kind = 'submitted'
               ORDER BY id";
    let rows: Vec<(i64, Option<Json<_>>)> = all(db, sql, [assignment], |row| row.try_into())?;
    let newest = HashMap::<_, _>::from_iter(rows).into_iter();
    Ok(newest
        .filter_map(|(id, time)| Some((id, time?.0)))
        .collect())
}

/// `None` gives the submission its own time again.
pub fn set_submission_time(
    db: &Connection,
    assignment: &str,
    submission: &SubmissionRow,
    time: Option<Timestamp>,
    author: i64,
) -> Result<()> {
    let sql = "INSERT INTO decisions (assignment, user, kind, submission, value, author, decided)
               SELECT id, ?, 'submitted', ?, ?, ?, ? FROM assignments WHERE name = ?";
    let (value, now) = (
        time.as_ref().map(to_json).transpose()?,
        Time(Timestamp::now()),
    );
    let values = (
        submission.user,
        submission.id,
        value,
        author,
        now,
        assignment,
    );
    change(db, sql, values).map(drop)
}
