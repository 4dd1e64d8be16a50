//! What students have typed and not submitted.

use super::{Time, all, change, first, insert};
use crate::error::Result;
use jiff::Timestamp;
use rusqlite::{Connection, Row};

const COLUMNS: &str = "id, language, begun, typed, source";

/// One version of a user's text for a problem.
#[derive(Clone, Debug)]
pub struct Draft {
    pub id: i64,
    pub language: String,
    /// When this version was first saved.
    pub begun: Timestamp,
    pub typed: Timestamp,
    pub source: String,
}

impl Draft {
    fn of(row: &Row) -> rusqlite::Result<Draft> {
        Ok(Draft {
            id: row.get(0)?,
            language: row.get(1)?,
            begun: row.get::<_, Time>(2)?.0,
            typed: row.get::<_, Time>(3)?.0,
            source: row.get(4)?,
        })
    }
}

/// The newest first.
pub fn list(db: &Connection, user: i64, problem: &str) -> Result<Vec<Draft>> {
    let sql = format!(
        "SELECT {COLUMNS} FROM drafts WHERE user = ? AND problem = ? ORDER BY typed DESC, id DESC"
    );
    all(db, &sql, (user, problem), Draft::of)
}

pub fn get(db: &Connection, user: i64, problem: &str, id: i64) -> Result<Option<Draft>> {
    let sql = format!("SELECT {COLUMNS} FROM drafts WHERE id = ? AND user = ? AND problem = ?");
    first(db, &sql, (id, user, problem), Draft::of)
}

/// The version that has the language and the text of `draft`.
pub fn with_text(
    db: &Connection,
    user: i64,
    problem: &str,
    draft: &Draft,
) -> Result<Option<Draft>> {
    let sql = format!(
        "SELECT {COLUMNS} FROM drafts WHERE user = ? AND problem = ? AND language = ? AND source = ?"
    );
    first(
        db,
        &sql,
        (user, problem, &draft.language, &draft.source),
        Draft::of,
    )
}

/// The user keeps `most` for each language.
pub fn add(db: &Connection, user: i64, problem: &str, draft: &Draft, most: u32) -> Result<i64> {
    let own = "FROM drafts WHERE user = ?1 AND problem = ?2 AND language = ?3";
    let (language, source, typed) = (&draft.language, &draft.source, Time(draft.typed));
    let sql = format!(
        "DELETE FROM drafts WHERE id IN (SELECT id {own} ORDER BY typed DESC LIMIT -1 OFFSET ?4)"
    );
    change(db, &sql, (user, problem, language, most - 1))?;
    let sql = "INSERT INTO drafts (user, problem, language, begun, typed, source)
               VALUES (?, ?, ?, ?, ?, ?)";
    insert(
        db,
        sql,
        (user, problem, language, Time(draft.begun), typed, source),
    )
}

pub fn update(db: &Connection, draft: &Draft) -> Result<()> {
    let sql = "UPDATE drafts SET begun = ?, typed = ?, source = ? WHERE id = ?";
    let values = (
        Time(draft.begun),
        Time(draft.typed),
        &draft.source,
        draft.id,
    );
    change(db, sql, values).map(drop)
}
