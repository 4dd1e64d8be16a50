//! Assignments, from the same files as `gavel grade` takes.

use super::{
    Error, Result, Service, User, check_line, check_name,
    handed_in::{LARGEST_TEXT, check_size, text_of},
    no_such, teachers_only,
};
use crate::{
    grading::{self, Counts, Moment},
    model::{ClassProblem, Student},
    problem::counted,
    server::{
        catalogue::{Entry, Shelf, meant_by},
        store::{
            assignments::{self, Saved},
            problems, users,
        },
    },
};
use jiff::{Timestamp, ZonedDateTime, tz::TimeZone};
use rusqlite::Connection;
use serde::{Serialize, Serializer};
use std::{collections::HashSet, path::Path, sync::Arc};
use utoipa::ToSchema;

#[derive(Clone, Debug)]
pub struct AssignmentDraft {
    pub file: Vec<u8>,
    /// Instead of the file's.
    pub title: Option<String>,
    /// With an offset, or in the file's time zone. For a file that has no `opens`.
    pub opens: Option<String>,
    pub scoreboard: bool,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Assignment {
    pub name: String,
    pub title: String,
    #[serde(serialize_with = "zone_name")]
    #[schema(value_type = Option<String>, example = "Europe/Berlin")]
    pub timezone: TimeZone,
    #[schema(value_type = Option<String>, format = DateTime)]
    pub opens: Option<Timestamp>,
    pub open: bool,
    /// With the user's own extension.
    #[schema(value_type = Option<String>, format = DateTime)]
    pub due: Option<Timestamp>,
    /// Which attempt counts and what lateness costs, in words.
    pub policy: String,
    /// Which submission to each problem counts: `latest` or `best`.
    pub attempt: &'static str,
    /// How much of its score a submission made now would lose.
    pub late_percent: f64,
    pub problems: Vec<AssignedProblem>,
    pub scoreboard: bool,
    /// Null for a student, since it may name other students.
    pub file: Option<String>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct AssignedProblem {
    pub name: String,
    pub title: String,
    pub points: f64,
}

fn zone_name<S: Serializer>(zone: &TimeZone, out: S) -> std::result::Result<S::Ok, S::Error> {
    zone.iana_name().serialize(out)
}

/// An assignment with its problems at hand, by which work can be graded.
pub(super) struct Plan {
    pub saved: Saved,
    pub terms: grading::Assignment,
    pub entries: Vec<Arc<Entry>>,
    pub problems: Vec<ClassProblem>,
}

impl Plan {
    /// Fails where a problem or a void case has gone since it was saved.
    pub fn of(saved: Saved, shelf: &Shelf) -> std::result::Result<Plan, String> {
        let terms = terms_of(&saved)?;
        let entry = |name: &String| {
            let missing = || format!("the problem {name} is no longer served");
            shelf.get(name).cloned().ok_or_else(missing)
        };
        let entries = saved.problems.iter().map(entry);
        let entries = entries.collect::<std::result::Result<Vec<_>, _>>()?;
        let problems = Vec::from_iter(entries.iter().map(|entry| &*entry.problem));
        Ok(Plan {
            problems: terms.class_problems(&problems)?,
            saved,
            terms,
            entries,
        })
    }
}

fn terms_of(saved: &Saved) -> std::result::Result<grading::Assignment, String> {
    let name = format!("{}.toml", saved.name);
    let terms = grading::Assignment::parse(&name, saved.file.clone().into())?;
    let title = Some(saved.title.clone());
    Ok(grading::Assignment { title, ..terms })
}

pub(super) fn as_student(user: &User) -> Student {
    Student {
        id: user.name.clone(),
        name: user.shown_name().to_owned(),
        email: user.email.clone(),
        aliases: Vec::new(),
    }
}

fn policy_in_words(terms: &grading::Assignment) -> String {
    match terms.void.len() {
        0 => terms.rules(),
        count => {
            let (rules, cases) = (terms.rules(), counted(count, "void case"));
            format!("{rules} The grade counts {cases} as passed.")
        }
    }
}

/// The file may name a problem by its path, of which only the end means something here.
fn problem_named(written: &str, shelf: &Shelf) -> std::result::Result<String, String> {
    let path = Path::new(written.trim_end_matches("problem.toml"));
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    match &meant_by(name.trim_end_matches(".zip"), &shelf.entries)[..] {
        [only] => Ok(only.name().to_owned()),
        [] => Err(format!(
            "the server has no problem {name:?}. If it is new, choose \"Read the folder again\""
        )),
        _ => Err(format!("{name:?} could mean several problems")),
    }
}

fn opening(typed: Option<&str>, terms: &grading::Assignment) -> Result<Option<Timestamp>> {
    let in_file = terms.opens.as_ref().map(ZonedDateTime::timestamp);
    let Some(typed) = typed.map(str::trim).filter(|typed| !typed.is_empty()) else {
        return Ok(in_file);
    };
    let refused = |why| Error::Invalid(format!("The opening time {typed:.40?} {why}."));
    let time = Moment::parse(typed).and_then(|moment| moment.in_zone(terms.clock()));
    match time.map_err(refused)?.timestamp() {
        time if in_file.is_some_and(|in_file| in_file != time) => {
            Err(refused("is not the file's `opens`; leave one of them out"))
        }
        time if terms.due.as_ref().is_some_and(|due| due.timestamp() < time) => {
            Err(refused("is after the deadline"))
        }
        time => Ok(Some(time)),
    }
}

/// Hides the problems that leave an assignment before it opens, which students would otherwise see.
fn keep_secret(db: &Connection, assignment: &str, staying: &[String]) -> Result<()> {
    let is_it = |old: &Saved| old.name == assignment && !old.is_open_at(Timestamp::now());
    let unopened = assignments::list(db)?.into_iter().filter(is_it);
    let problems = unopened.flat_map(|old| old.problems);
    let mut leaving = problems.filter(|problem| !staying.contains(problem));
    leaving.try_for_each(|problem| problems::set_hidden(db, &problem, true))
}

impl Service {
    fn all_saved(&self, user: &User) -> Result<Vec<Saved>> {
        let (mut all, now) = (self.store.read(assignments::list)?, Timestamp::now());
        all.retain(|saved| user.is_teacher() || saved.is_open_at(now));
        Ok(all)
    }

    pub(super) fn saved(&self, user: &User, name: &str) -> Result<Saved> {
        let found = self.all_saved(user)?.into_iter().find(|it| it.name == name);
        found.ok_or_else(|| no_such("assignment"))
    }

    /// Disabled ones too.
    pub(super) fn students(&self) -> Result<Vec<User>> {
        let mut accounts = self.store.read(users::by_name)?;
        accounts.retain(|user| !user.is_teacher());
        Ok(accounts)
    }

    /// Drops the overrides of all others. Whom one names is settled among all students, since `7`
    /// means `007` only where there is no `7`.
    pub(super) fn narrow(&self, terms: &mut grading::Assignment, to: &[User]) -> Result<()> {
        terms.keep_overrides_of(&Vec::from_iter(to.iter().map(as_student)));
        if terms.overrides.is_empty() {
            return Ok(());
        }
        let everyone = Vec::from_iter(self.students()?.iter().map(as_student));
        let wanted: HashSet<_> = to.iter().map(|user| &user.name).collect();
        terms.keep_overrides_of(&everyone);
        let found = terms.overrides_for(&Vec::from_iter(&everyone));
        let found = everyone.iter().zip(found.map_err(Error::Conflict)?);
        let own = found.filter(|(student, _)| wanted.contains(&student.id));
        terms.overrides = own.filter_map(|(_, it)| it.cloned()).collect();
        Ok(())
    }

    pub(super) fn describe(&self, user: &User, saved: Saved) -> Result<Assignment> {
        let mut terms = terms_of(&saved).map_err(Error::internal)?;
        match self.narrow(&mut terms, std::slice::from_ref(user)) {
            // It is still listed, and its grades say what is wrong.
            Err(Error::Conflict(_)) => terms.overrides.clear(),
            outcome => outcome?,
        }
        let shelf = self.catalogue.shelf();
        let tasks = saved.problems.iter().zip(&terms.tasks);
        let problems = tasks.map(|(name, task)| {
            let problem = shelf.get(name).map(|entry| &entry.problem);
            let own_points = || Some(problem?.max_score());
            AssignedProblem {
                name: name.clone(),
                title: problem.map_or(name, |problem| &problem.title).clone(),
                points: task.points.or_else(own_points).unwrap_or_default(),
            }
        });
        let due = terms.due_for(&as_student(user));
        let (late, now) = (terms.late.unwrap_or_default(), Timestamp::now());
        let lost = due.map_or(0.0, |due| late.share_lost(late.days(due, now)));
        Ok(Assignment {
            attempt: match terms.counts {
                Counts::Latest => "latest",
                Counts::Best => "best",
            },
            late_percent: grading::rounded(100.0 * lost),
            problems: problems.collect(),
            timezone: terms.clock().cloned().unwrap_or(TimeZone::UTC),
            open: saved.is_open_at(now),
            due: due.map(ZonedDateTime::timestamp),
            policy: policy_in_words(&terms),
            name: saved.name,
            title: saved.title,
            opens: saved.opens,
            scoreboard: saved.scoreboard,
            file: user.is_teacher().then_some(saved.file),
        })
    }

    /// For a student, those that have opened.
    pub fn assignments(&self, user: &User) -> Result<Vec<Assignment>> {
        let all = self.all_saved(user)?.into_iter();
        all.map(|saved| self.describe(user, saved)).collect()
    }

    pub fn assignment(&self, user: &User, name: &str) -> Result<Assignment> {
        self.describe(user, self.saved(user, name)?)
    }

    /// Adds it, or replaces the one of that name.
    pub fn save_assignment(
        &self,
        by: &User,
        name: &str,
        draft: AssignmentDraft,
    ) -> Result<Assignment> {
        teachers_only(by)?;
        check_name(name)?;
        check_size("assignment file", &draft.file, LARGEST_TEXT)?;
        let plan = self.plan_of_draft(name, draft)?;
        let saved = plan.saved.clone();
        self.store.write(move |db| {
            keep_secret(db, &saved.name, &saved.problems)?;
            assignments::save(db, &saved)
        })?;
        tracing::info!(by = by.name, assignment = name, "saved an assignment");
        self.note_changes()?;
        let lacking = self.lacking_cases(&plan)?;
        if !lacking.is_empty() {
            self.start_rejudge(by, format!("the void cases of {name}"), lacking)?;
        }
        self.describe(by, plan.saved)
    }

    fn plan_of_draft(&self, name: &str, draft: AssignmentDraft) -> Result<Plan> {
        let (file, shelf) = (text_of(&draft.file).into_owned(), self.catalogue.shelf());
        let terms = grading::Assignment::parse(&format!("{name}.toml"), draft.file);
        let terms = terms.map_err(Error::Invalid)?;
        let problems = terms.tasks.iter().map(|task| {
            let name = problem_named(&task.problem.text, &shelf);
            name.map_err(|why| Error::Invalid(task.problem.fault(why)))
        });
        if let Some(chosen) = terms.overrides.iter().flat_map(|it| &it.files).next() {
            let why = "`file` chooses among downloads, and the server has none; remove it";
            return Err(Error::Invalid(chosen.path.fault(why)));
        }
        let students = Vec::from_iter(self.students()?.iter().map(as_student));
        let overrides = terms.overrides_for(&Vec::from_iter(&students));
        overrides.map_err(Error::Invalid)?;

        let title = draft.title.filter(|title| !title.trim().is_empty());
        let title = title.or(terms.title.clone());
        let saved = Saved {
            name: name.to_owned(),
            title: title.unwrap_or_else(|| name.to_owned()),
            file,
            problems: problems.collect::<Result<_>>()?,
            opens: opening(draft.opens.as_deref(), &terms)?,
            scoreboard: draft.scoreboard,
        };
        check_line("A title", &saved.title)?;
        Plan::of(saved, &shelf).map_err(Error::Invalid)
    }

    pub fn set_scoreboard(&self, by: &User, name: &str, is_on: bool) -> Result<()> {
        teachers_only(by)?;
        let saved = self.saved(by, name)?;
        self.store
            .write(move |db| assignments::set_scoreboard(db, &saved.name, is_on))
    }

    /// Its submissions stay.
    pub fn delete_assignment(&self, by: &User, name: &str) -> Result<()> {
        teachers_only(by)?;
        let saved = self.saved(by, name)?;
        self.store.write(move |db| {
            keep_secret(db, &saved.name, &[])?;
            assignments::remove(db, &saved.name)
        })?;
        tracing::info!(by = by.name, assignment = name, "deleted an assignment");
        self.note_changes()
    }

    /// To be called when an assignment or a problem has changed.
    pub(super) fn note_changes(&self) -> Result<()> {
        let (shelf, mut with_void_cases) = (self.catalogue.shelf(), HashSet::new());
        for saved in self.store.read(assignments::list)? {
            let problems = Plan::of(saved, &shelf).into_iter();
            let problems = problems.flat_map(|plan| plan.problems);
            with_void_cases.extend(problems.filter(|it| !it.void.is_empty()).map(|it| it.name));
        }
        self.dispatch.set_problems_with_void_cases(with_void_cases);
        self.rescored.forget();
        self.scoreboards.forget();
        Ok(())
    }
}
