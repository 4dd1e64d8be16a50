//! The grades that were exported for an LMS.

use super::{Json, all, change, to_json};
use crate::error::Result;
use rusqlite::Connection;
use std::collections::BTreeMap;

/// The exported grades by a user's name, the oldest first.
pub type Grades = BTreeMap<String, Vec<f64>>;

pub fn of_assignment(db: &Connection, assignment: &str) -> Result<Grades> {
    let sql = "SELECT users.name, grades FROM exported_grades
               JOIN users ON users.id = user
               JOIN assignments ON assignments.id = assignment WHERE assignments.name = ?";
    let rows = all(db, sql, [assignment], |row| {
        Ok((row.get(0)?, row.get::<_, Json<_>>(1)?.0))
    });
    Ok(rows?.into_iter().collect())
}

pub fn save(db: &Connection, assignment: &str, grades: &Grades) -> Result<()> {
    let sql = "INSERT OR REPLACE INTO exported_grades (assignment, user, grades)
               SELECT assignments.id, users.id, ?3 FROM assignments, users
               WHERE assignments.name = ?1 AND users.name = ?2";
    for (user, grades) in grades {
        change(db, sql, (assignment, user, to_json(grades)?))?;
    }
    Ok(())
}
