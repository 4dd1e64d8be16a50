//! Who is in the class: from a plain list, an LMS's gradebook or Moodle's grading worksheet.

mod columns;
mod error;
mod moodle_layout;
mod moodle_status;
pub(crate) mod table;
#[cfg(test)]
mod tests;
mod workbook;

use super::{
    names,
    parsed_time::{ParsedTime, TimeError},
};
use columns::Columns;
use error::{RosterError, RowError};
use gavel_model::Student;
use jiff::{SignedDuration, Timestamp, tz::TimeZone};
use moodle_status::{LateBy, MoodleStatus};
use std::collections::HashMap;
use table::{CsvRow, CsvTable};

const CANVAS_MAXIMA: &str = "Points Possible";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Platform {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
}

#[derive(Clone, Debug)]
pub struct Roster {
    /// There is at least one, and no two have the same id.
    pub members: Vec<RosterEntry>,
    /// The ids of Canvas's test student, who is no member.
    pub(super) test_students: Vec<String>,
    pub(super) columns: Columns,
    pub(super) header: Vec<String>,
    /// Canvas's row of the points possible.
    pub(super) maxima: Option<CsvRow>,
}

#[derive(Clone, Debug)]
pub struct RosterEntry {
    pub student: Student,
    pub submitted: Option<Timestamp>,
    /// The deadline that the LMS has granted them.
    pub extension: Option<Timestamp>,
    /// The extension as written, where Moodle gives such a deadline in a form that we cannot read.
    pub(super) unread_extension: Option<String>,
    /// Moodle's own figure.
    pub(super) late_by: Option<LateBy>,
    /// Moodle would not take a grade for this student.
    pub(super) is_locked: bool,
    /// What Moodle says; `None` on any other roster.
    pub marked_late: Option<bool>,
    /// Moodle has files that the student has not submitted for grading.
    pub is_draft: bool,
    pub team: Option<String>,
    pub(super) row: CsvRow,
}

impl Roster {
    /// `zone` is that of times without an offset.
    pub fn parse(bytes: &[u8], zone: Option<&TimeZone>) -> Result<Roster, RosterError> {
        let by_names = CsvTable::find(bytes, |row| Columns::of(row).is_some())?;
        let by_names = by_names.and_then(|table| Some((Columns::of(&table.header)?, table)));
        let is_known = by_names
            .as_ref()
            .is_some_and(|(it, _)| it.platform.is_some());
        let by_layout = (!is_known).then(|| moodle_layout::find(bytes)).flatten();
        let (columns, CsvTable { header, rows }) =
            by_layout.or(by_names).ok_or(RosterError::NoHeader)?;
        if let Some(name) = columns.repeated(&header) {
            return Err(RosterError::RepeatedColumn(name.to_owned()));
        }
        let is_canvas = columns.platform == Some(Platform::Canvas);
        let has_id = |row: &CsvRow| row.text(Some(columns.id)).is_some();
        let is_maxima = |row: &CsvRow| {
            let is_label = |cell: &String| cell.trim().eq_ignore_ascii_case(CANVAS_MAXIMA);
            !has_id(row) && row.cells.iter().any(is_label)
        };
        if !is_canvas && rows.iter().any(is_maxima) {
            return Err(RosterError::Rearranged);
        }
        let (mut members, mut maxima, mut lines) = (Vec::new(), None, HashMap::new());
        for row in rows {
            let line = row.line;
            if is_maxima(&row) {
                maxima = Some(row);
                continue;
            }
            if is_canvas && !has_id(&row) {
                // The other such row, with no name either, says how grades are posted.
                let Some(name) = columns.name.iter().find_map(|at| row.text(Some(*at))) else {
                    continue;
                };
                return Err(RosterError::Row(
                    line,
                    RowError::NoCanvasId(name.to_owned()),
                ));
            }
            let member =
                member(row, &columns, zone).map_err(|cause| RosterError::Row(line, cause))?;
            if let Some(first) = lines.insert(member.student.id.clone(), line) {
                let (second, id) = (line, member.student.id);
                return Err(RosterError::RepeatedId { first, second, id });
            }
            members.push(member);
        }
        let test_students = match is_canvas {
            true => remove_test_students(&mut members, &columns),
            false => Vec::new(),
        };
        if members.is_empty() {
            return Err(RosterError::Empty);
        }
        Ok(Roster {
            members,
            test_students,
            columns,
            header,
            maxima,
        })
    }

    pub fn has_teams(&self) -> bool {
        self.columns.team.is_some()
    }

    /// The LMS whose own export this is.
    pub fn platform(&self) -> Option<Platform> {
        self.columns.platform
    }
}

/// Canvas lists the account behind its Student View last, with no SIS id and a hash for a login.
/// Its name is in the language of whoever first used it.
fn remove_test_students(members: &mut Vec<RosterEntry>, columns: &Columns) -> Vec<String> {
    let has_hashed_login = |member: &&RosterEntry| {
        let login = member.row.text(columns.sis_login).unwrap_or_default();
        login.len() == 40 && login.bytes().all(|it| it.is_ascii_hexdigit())
    };
    // Some schools give everyone such a login.
    let is_telling = members.len() > 1 && members.iter().filter(has_hashed_login).count() == 1;
    let last = members
        .last()
        .filter(|it| is_telling && has_hashed_login(it));
    let last = last.map(|member| member.student.id.clone());
    let is_test_student = |member: &mut RosterEntry| {
        let name = names::squashed(&member.student.name);
        member.row.text(columns.sis_id).is_none()
            && (["studenttest", "teststudent"].contains(&&*name)
                || last.as_ref() == Some(&member.student.id))
    };
    let removed = members.extract_if(.., is_test_student);
    removed.map(|member| member.student.id).collect()
}

fn member(
    row: CsvRow,
    columns: &Columns,
    zone: Option<&TimeZone>,
) -> Result<RosterEntry, RowError> {
    let mut short = columns
        .name
        .iter()
        .chain([&columns.id])
        .chain(&columns.email);
    // A name may hold a line break, but not the rows below it.
    let has_swallowed = |cell: &str| {
        cell.trim()
            .split(['\n', '\r'])
            .skip(1)
            .any(|line| line.contains([',', ';', '\t']))
    };
    let is_open = |at: &usize| has_swallowed(&row.cells[*at]);
    if short.any(is_open)
        || columns.platform.is_none()
            && (0..row.cells.len()).any(|at| is_open(&at) && row.cells[at].ends_with(['\n', '\r']))
    {
        return Err(RowError::OpenQuote);
    }
    let key = |at: &usize| {
        let text = row.text(Some(*at))?;
        Some(if columns.platform == Some(Platform::Brightspace) {
            text.trim_start_matches('#')
        } else {
            text
        })
        .filter(|it| !it.is_empty())
    };
    // These two list people whom the registrar has given no id.
    let spare = columns.aliases.iter().filter(|_| {
        matches!(
            columns.platform,
            Some(Platform::Blackboard | Platform::Brightspace)
        )
    });
    let id = id(
        [&columns.id]
            .into_iter()
            .chain(spare)
            .find_map(key)
            .ok_or(RowError::NoId)?,
        columns,
    )?;
    let parts = columns.name.iter().filter_map(|at| row.text(Some(*at)));
    // A full-width space is how a Chinese or Japanese name is written.
    let words =
        parts.flat_map(|part| part.split(|it: char| it.is_whitespace() && it != '\u{3000}'));
    let name = Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ");
    let has_only_id = row
        .cells
        .iter()
        .filter(|cell| !cell.trim().is_empty())
        .count()
        == 1;
    if has_only_id && !columns.name.is_empty() && !columns.may_have_only_id {
        return Err(RowError::NoName(id));
    }
    let aliases = columns.aliases.iter().filter_map(key);
    let aliases: Vec<_> = aliases.map(String::from).collect();
    let login = || aliases.iter().find(|alias| alias.contains('@')).cloned();
    let time = |text: &str| {
        let parsed = match columns.is_by_layout {
            true => ParsedTime::parse(&moodle_layout::time_in_english(text)),
            false => ParsedTime::parse(text),
        };
        let parsed = parsed.and_then(|parsed| parsed.in_zone(zone));
        parsed.map_err(|cause| RowError::Time {
            text: text.to_owned(),
            cause,
        })
    };
    let submitted = match row.text(columns.submitted).map(time) {
        // The grade is then held wherever the time matters.
        Some(Err(RowError::Time { cause, .. }))
            if columns.is_by_layout && cause != TimeError::NoZone =>
        {
            None
        }
        found => found.transpose()?,
    };
    let status = row
        .text(columns.status)
        .filter(|_| !columns.is_by_layout)
        .map(MoodleStatus::parse);
    let late_by = status.as_ref().and_then(|it| it.late_by.clone());
    // Moodle's times have no seconds and its deadlines are whole minutes, so its figure supplies them.
    let seconds = late_by.as_ref().map_or(0, |it| it.at_least.as_secs() % 60);
    let to_the_second = |time: Timestamp| match time.as_second() % 60 {
        0 => (time.checked_add(SignedDuration::from_secs(seconds))).unwrap_or(time),
        _ => time,
    };
    // To Moodle, an extension comes before an override.
    let deadline = status.as_ref().and_then(|it| it.extension);
    let deadline = deadline.or(row.text(columns.due));
    let unread = moodle_layout::possible_deadline(&row, columns);
    let extension = deadline.and_then(|text| time(text).ok());
    let changeable = row.text(columns.changeable).map(str::to_lowercase);
    // A row without a time is from before the work came, and does not say that it was on time.
    let knows_of_work = submitted.is_some() || columns.submitted.is_none();
    Ok(RosterEntry {
        submitted: submitted.map(|time| to_the_second(time.timestamp())),
        marked_late: status
            .as_ref()
            .map(|it| it.is_late)
            .filter(|is_late| *is_late || knows_of_work),
        unread_extension: deadline
            .filter(|_| extension.is_none())
            .or(unread)
            .map(String::from),
        extension: extension.map(|time| time.timestamp()),
        late_by,
        is_locked: matches!(changeable.as_deref(), Some("no" | "nein")),
        is_draft: status.is_some_and(|it| it.is_draft),
        team: row.text(columns.team).map(String::from),
        student: Student {
            name: if name.is_empty() { id.clone() } else { name },
            id,
            email: row.text(columns.email).map(String::from).or_else(login),
            aliases,
        },
        row,
    })
}

fn id(text: &str, columns: &Columns) -> Result<String, RowError> {
    if columns.platform == Some(Platform::Moodle) {
        let digits = &text[text
            .trim_end_matches(|letter: char| letter.is_ascii_digit())
            .len()..];
        return match digits {
            "" => Err(RowError::NoMoodleId(text.to_owned())),
            _ => Ok(digits.to_owned()),
        };
    }
    let number = text.replace(',', ".");
    let is_mangled = number.contains("E+") || number.ends_with(".0") || number.ends_with(".00");
    match is_mangled && number.parse::<f64>().is_ok() {
        true => Err(RowError::IdAsNumber(text.to_owned())),
        false => Ok(text.to_owned()),
    }
}
