//! What is kept of each problem that was ever served. The problem itself stays in its folder.

use super::{all, change};
use crate::server::error::Result;
use rusqlite::Connection;
use std::collections::HashMap;

pub struct Known {
    pub is_hidden: bool,
    /// The newest judging that was queued before the problem last changed, or 0.
    pub changed_after: i64,
}

/// By name.
pub fn list(db: &Connection) -> Result<HashMap<String, Known>> {
    let sql = "SELECT name, hidden, changed_after FROM problems";
    let rows = all(db, sql, [], |row| {
        let (name, is_hidden, changed_after) = row.try_into()?;
        let known = Known {
            is_hidden,
            changed_after,
        };
        Ok((name, known))
    });
    rows.map(HashMap::from_iter)
}

/// For each problem whenever the folder has been read.
pub fn note(db: &Connection, name: &str, fingerprint: &str, hides_new: bool) -> Result<()> {
    let sql = "INSERT INTO problems (name, fingerprint, hidden) VALUES (?1, ?2, ?3)
               ON CONFLICT (name) DO UPDATE
               SET fingerprint = ?2, changed_after = (SELECT coalesce(max(id), 0) FROM judgings)
               WHERE fingerprint != ?2";
    change(db, sql, (name, fingerprint, hides_new)).map(drop)
}

pub fn set_hidden(db: &Connection, name: &str, is_hidden: bool) -> Result<()> {
    let sql = "UPDATE problems SET hidden = ? WHERE name = ?";
    change(db, sql, (is_hidden, name)).map(drop)
}
