//! An assignment: its problems, and the policy by which work on them becomes a grade.

mod lateness;
mod read;
pub mod schema;

pub use lateness::LatePolicy;
pub use read::{MAX_POINTS, written};

use super::{rounded, student_index::StudentIndex};
use encoding_rs::Encoding;
use gavel_model::Diagnostic;
use gavel_model::{ClassProblem, Component, Problem, Student, closest, quoted};
use gavel_problem::{LoadError, answers_to, reader::read_toml_bytes};
use jiff::{Timestamp, ZonedDateTime, tz::TimeZone};

#[derive(Clone, Debug, Default)]
pub struct Assignment {
    pub title: Option<String>,
    /// There is at least one.
    pub problems: Vec<ListedProblem>,
    pub roster: Option<SpannedText>,
    pub zone: Option<TimeZone>,
    pub opens: Option<ZonedDateTime>,
    pub due: Option<ZonedDateTime>,
    pub counts: AttemptPolicy,
    /// Each is `PROBLEM/CASE-ID`.
    pub void: Vec<SpannedText>,
    pub allows_binaries: bool,
    pub repairs: Repairs,
    /// The allowed languages. The list is empty where all that the problems take are allowed.
    pub languages: Vec<SpannedText>,
    /// The encoding of source files that are not UTF-8.
    pub encoding: Option<&'static Encoding>,
    /// Whether the server shows the reference's answer to a student's own input.
    pub shows_reference_answers: bool,
    pub late: Option<LatePolicy>,
    pub manual: Vec<ManualComponent>,
    /// Whether a submission to the server counts for its author's whole team.
    pub has_teams: bool,
    pub overrides: Vec<StudentOverride>,
}

/// A name in the file, which can be checked only once what it names is at hand.
#[derive(Clone, Debug, Default)]
pub struct SpannedText {
    pub text: String,
    /// `file:line`
    pub origin: String,
}

#[derive(Clone, Debug)]
pub struct ListedProblem {
    pub problem: SpannedText,
    /// What its full score is scaled to.
    pub points: Option<f64>,
}

#[derive(Clone, Debug)]
pub struct ManualComponent {
    pub component: Component,
    /// A path, whose last part may be a pattern.
    pub marks: Option<SpannedText>,
    pub markers: Vec<String>,
}

/// Which attempt at a problem counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AttemptPolicy {
    #[default]
    Latest,
    Best,
}

/// What becomes of work that scores more once it is repaired, as by supplying an import.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Repairs {
    /// Its grade stays empty until the teacher decides.
    #[default]
    Review,
    Accept,
    Refuse,
}

/// What the teacher has decided for one student.
#[derive(Clone, Debug, Default)]
pub struct StudentOverride {
    /// An id or an email.
    pub student: SpannedText,
    pub due: Option<ZonedDateTime>,
    pub submitted: Vec<AttemptTime>,
    pub repairs: Option<Repairs>,
    pub encoding: Option<&'static Encoding>,
    pub adjust: f64,
    pub score: Option<f64>,
    pub files: Vec<ChosenFile>,
    pub note: Option<String>,
    pub is_excused: bool,
}

/// When one attempt was handed in.
#[derive(Clone, Debug)]
pub struct AttemptTime {
    /// A file's id in Canvas, a download, or a submission's number. `None` for the newest attempt.
    pub attempt: Option<String>,
    pub time: Timestamp,
    /// `file:line`
    pub origin: String,
}

#[derive(Clone, Debug)]
pub struct ChosenFile {
    pub problem: Option<String>,
    pub path: SpannedText,
}

impl SpannedText {
    pub fn fault(&self, message: impl ToString) -> Diagnostic {
        Diagnostic::new(message).at(&self.origin)
    }
}

impl Assignment {
    /// Opens nothing that the file names. `name` is what messages call it.
    pub fn parse(name: &str, bytes: Vec<u8>) -> Result<Assignment, LoadError> {
        read_toml_bytes(name, bytes, read::assignment)
    }

    pub fn components(&self) -> Vec<Component> {
        self.manual.iter().map(|it| it.component.clone()).collect()
    }

    /// What the components are worth together.
    pub fn manual_max(&self) -> f64 {
        self.manual.iter().map(|it| it.component.max).sum()
    }

    /// One problem, with no deadline.
    pub fn of_problem(name: &str) -> Assignment {
        let problem = SpannedText {
            text: name.to_owned(),
            origin: name.to_owned(),
        };
        let points = None;
        Assignment {
            problems: vec![ListedProblem { problem, points }],
            ..Assignment::default()
        }
    }

    /// What each problem counts, and its voided cases. `problems` are those of the tasks, in order.
    pub fn class_problems(&self, problems: &[&Problem]) -> Result<Vec<ClassProblem>, Diagnostic> {
        let mut listed: Vec<ClassProblem> = Vec::new();
        for (task, problem) in self.problems.iter().zip(problems) {
            let name = &problem.name;
            let own = problem.max_score();
            if listed.iter().any(|other| other.name == *name) {
                return Err(task.problem.fault(format!("{name} is listed twice")));
            }
            if own == 0.0 {
                return Err(task
                    .problem
                    .fault(format!("{name} has no maximum score to grade by")));
            }
            listed.push(ClassProblem {
                name: name.clone(),
                title: problem.title.clone(),
                max: rounded(task.points.unwrap_or(own)),
                ..ClassProblem::default()
            });
        }
        for void in &self.void {
            let mut splits = void.text.match_indices('/').map(|(at, _)| {
                let position = self.position_of(&void.text[..at], &listed)?;
                Some((position, &void.text[at + 1..]))
            });
            let (position, id) = splits.find_map(|split| split).ok_or_else(|| {
                let (text, first) = (quoted(&void.text), &self.problems[0].problem.text);
                void.fault(format!(
                    "{text} must start with one of the problems, as in \"{first}/GROUP/CASE\""
                ))
            })?;
            let cases = problems[position].cases();
            let ids: Vec<_> = cases.map(|case| case.id.as_str()).collect();
            if !ids.contains(&id) {
                let (name, advice) = (&listed[position].name, suggestion(id, &ids));
                return Err(void.fault(format!("{name} has no case {}{advice}", quoted(id))));
            }
            if problems[position].has_open_score(id) {
                let (name, id) = (&listed[position].name, quoted(id));
                return Err(void.fault(format!(
                    "{id} has no points to give everyone: the validator of {name} sets them. \
                     Take the case out of the package instead"
                )));
            }
            if !listed[position].void.iter().any(|known| known == id) {
                listed[position].void.push(id.to_owned());
            }
        }
        Ok(listed)
    }

    /// The position of the one problem that `typed` names: as `problems` has it, or by its name or
    /// number.
    pub fn position_of(&self, typed: &str, problems: &[ClassProblem]) -> Option<usize> {
        let is_exact = |at: &usize| {
            [&self.problems[*at].problem.text, &problems[*at].name].contains(&&typed.to_owned())
        };
        let mut near = (0..problems.len()).filter(|at| answers_to(&problems[*at].name, typed));
        let only_near = near.next().filter(|_| near.next().is_none());
        (0..problems.len()).find(is_exact).or(only_near)
    }

    /// The override of each of `students`. One that names nobody, or several, is an error.
    pub fn overrides_for(
        &self,
        students: &[&Student],
    ) -> Result<Vec<Option<&StudentOverride>>, Diagnostic> {
        let index = StudentIndex::of(students.iter().copied());
        let mut found = vec![None; students.len()];
        for decided in &self.overrides {
            let (written, key) = (&decided.student, quoted(&decided.student.text));
            let complaint = match index.find(&written.text) {
                [only] => match found[*only].replace(decided) {
                    None => continue,
                    Some(other) => format!(
                        "{key} names the same student as {}; put both tables' keys in one",
                        other.student.origin
                    ),
                },
                [] => {
                    let keys = students.iter().flat_map(|student| student.keys());
                    let keys: Vec<_> = keys.map(String::as_str).collect();
                    format!(
                        "no student has the id or email {key}{}",
                        suggestion(&written.text, &keys)
                    )
                }
                _ => format!("{key} names several students; use the id of one"),
            };
            return Err(written.fault(complaint));
        }
        Ok(found)
    }

    /// Drops the overrides of everyone else, for grading only a part of the class.
    pub fn keep_overrides_of(&mut self, students: &[Student]) {
        let index = StudentIndex::of(students);
        self.overrides
            .retain(|it| !index.find(&it.student.text).is_empty());
    }

    fn override_for(&self, student: &Student) -> Option<&StudentOverride> {
        let index = StudentIndex::of([student]);
        let mut overrides = self.overrides.iter();
        overrides.find(|it| !index.find(&it.student.text).is_empty())
    }

    /// With the student's extension, if there is one.
    pub fn due_for(&self, student: &Student) -> Option<&ZonedDateTime> {
        let own = self.override_for(student).and_then(|it| it.due.as_ref());
        own.or(self.due.as_ref())
    }

    pub fn repairs_for(&self, student: &Student) -> Repairs {
        let own = self.override_for(student).and_then(|it| it.repairs);
        own.unwrap_or(self.repairs)
    }

    pub fn encoding_for(&self, student: &Student) -> Option<&'static Encoding> {
        let own = self.override_for(student).and_then(|it| it.encoding);
        own.or(self.encoding)
    }

    /// Refuses an extension that shortens a student's time, which is most likely a slip.
    pub fn check_extensions(&self) -> Result<(), Diagnostic> {
        for decided in &self.overrides {
            if let Some((own, usual)) = decided.due.as_ref().zip(self.due.as_ref())
                && own.timestamp() < usual.timestamp()
            {
                return Err(decided.student.fault(format!(
                    "the extension to {} is before the deadline, {}; correct it or remove it",
                    own.strftime("%F %R"),
                    usual.strftime("%F %R")
                )));
            }
        }
        Ok(())
    }

    /// The time zone in which its times are shown.
    pub fn clock(&self) -> Option<&TimeZone> {
        let time = self.due.as_ref().or(self.opens.as_ref());
        self.zone.as_ref().or(time.map(ZonedDateTime::time_zone))
    }

    pub fn on_the_clock(&self, time: Timestamp) -> ZonedDateTime {
        ZonedDateTime::new(time, self.clock().cloned().unwrap_or(TimeZone::UTC))
    }

    /// As the assignment's file would have it.
    pub fn written(&self, time: Timestamp) -> String {
        self.on_the_clock(time).strftime("%FT%T%:z").to_string()
    }

    /// Which attempt counts and what lateness costs, in sentences for students.
    pub fn rules(&self) -> String {
        let counts = match (self.counts, &self.due) {
            (AttemptPolicy::Best, _) => "The best submission to each problem counts.",
            (AttemptPolicy::Latest, None) => "The latest submission to each problem counts.",
            (AttemptPolicy::Latest, Some(_)) => {
                "For each problem, the latest submission before the deadline counts. \
                 A later one counts only if it earns more."
            }
        };
        let mut sentences = vec![counts.to_owned()];
        if self.due.is_some() {
            sentences.extend(self.late.unwrap_or_default().in_words());
        }
        sentences.join(" ")
    }
}

fn suggestion(typed: &str, words: &[&str]) -> String {
    let advice = closest(typed, words).map(|word| format!("; did you mean {}?", quoted(word)));
    advice.unwrap_or_default()
}
