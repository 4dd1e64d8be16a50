//! Which grade each student is to have in the LMS, and what has become of it.

use super::identities::second_accounts;
use crate::{
    platform::{launch::link_to, services::Score},
    service::{
        Error, Result, Role, Service, User, attempts::PendingPolicy, grades::Graded, no_such,
        teachers_only,
    },
    store::{
        assignments, comments, identities,
        platforms::{self, CourseRow, PlatformRow},
        scores::{self, LineItem, ScoreRow, ScoreState},
        users,
    },
};
use gavel_model::GradeStatus;
use jiff::Timestamp;
use rusqlite::Connection;
use std::collections::HashMap;

const MAX_COMMENT_LENGTH: usize = 4000;

/// An assignment, with one of its columns if an LMS has named any.
pub struct ColumnSummary {
    pub assignment: String,
    pub title: String,
    pub is_released: bool,
    /// For an LMS that cannot pick an assignment.
    pub link: String,
    /// The column's id, and the title of its course.
    pub column: Option<(i64, String)>,
    pub counts: Vec<(ScoreState, u32)>,
}

pub struct ColumnDetail {
    pub summary: ColumnSummary,
    pub platform: PlatformRow,
    /// Those that need a look come first.
    pub rows: Vec<(User, ScoreRow)>,
}

/// What a teacher has sent again, besides what has failed.
#[derive(Debug, PartialEq, Eq)]
pub enum Resend {
    Nothing,
    /// What was sent is compared with the LMS and sent again.
    Sent,
    /// Replaces each grade that was changed in the LMS.
    AllChanged,
    /// Replaces that of this subject.
    Changed(String),
}

/// What the LMS is to have for a student. Where that is nothing, it has the cause.
enum Wanted {
    Score(Score),
    /// There is work that waits for its grade.
    Ungraded(String),
    Unknown(String),
}

impl Service {
    pub(super) fn place_of(&self, item: &LineItem) -> Result<(CourseRow, PlatformRow)> {
        let course = self
            .store
            .read(platforms::courses)?
            .into_iter()
            .find(|it| it.id == item.course)
            .ok_or_else(|| no_such("course"))?;
        self.registered(course.platform)
            .map(|platform| (course, platform))
    }

    /// Brings the queue into line with the gradebook.
    pub(super) fn queue_scores(&self, item: &LineItem, issuer: &str) -> Result<()> {
        let reader = User {
            role: Role::Teacher,
            ..User::default()
        };
        let graded =
            match self.grade_class(&reader, &item.assignment, PendingPolicy::HoldsTheExport) {
                Err(Error::Conflict(cause)) => Err(cause),
                graded => Ok(graded?),
            };
        let places = HashMap::<_, _>::from_iter(
            graded
                .iter()
                .flat_map(|it| it.users.iter().map(|it| Some(it.id)).zip(0..)),
        );
        let wanted = self.store.read(|db| {
            let doubles =
                HashMap::<_, _>::from_iter(second_accounts(db)?.into_iter().flat_map(|it| {
                    [
                        (Some(it.new.id), it.old.name),
                        (Some(it.old.id), it.new.name),
                    ]
                }));
            let mut wanted = HashMap::new();
            for (subject, user) in platforms::learners(db, item.course, issuer)? {
                wanted.insert(
                    subject,
                    match (&graded, places.get(&user), doubles.get(&user)) {
                        (Err(cause), ..) => Wanted::Unknown(cause.clone()),
                        (_, None, _) => Wanted::Unknown(
                            "They have no student's account here, or it is disabled.".to_owned(),
                        ),
                        (.., Some(other)) => Wanted::Unknown(format!(
                            "The account {other} may be theirs too. Merge the two, or disable it."
                        )),
                        (Ok(graded), Some(at), None) => score_of(db, graded, *at)?,
                    },
                );
            }
            Ok(wanted)
        })?;
        let id = item.id;
        self.store.write(move |db| {
            let (mut wanted, mut rows) = (wanted, scores::list(db, id)?);
            let known =
                std::collections::HashSet::<_>::from_iter(rows.iter().map(|it| it.subject.clone()));
            rows.extend(
                wanted
                    .keys()
                    .filter(|it| !known.contains(*it))
                    .map(|it| ScoreRow {
                        subject: it.clone(),
                        ..ScoreRow::default()
                    }),
            );
            for old in rows {
                let new = updated(
                    &old,
                    wanted
                        .remove(&old.subject)
                        .unwrap_or(Wanted::Unknown("They have left the course.".to_owned())),
                );
                if new != old {
                    scores::save(db, id, &new)?;
                }
            }
            Ok(())
        })
    }

    pub fn columns(&self, by: &User) -> Result<Vec<ColumnSummary>> {
        teachers_only(by)?;
        self.store.read(|db| {
            let (items, courses, mut all) =
                (scores::line_items(db)?, platforms::courses(db)?, Vec::new());
            for saved in assignments::list(db)? {
                let mut own = Vec::from_iter(
                    items
                        .iter()
                        .filter(|it| it.assignment == saved.name)
                        .map(Some),
                );
                own.resize(own.len().max(1), None);
                for item in own {
                    all.push(ColumnSummary {
                        assignment: saved.name.clone(),
                        title: saved.title.clone(),
                        is_released: saved.is_released,
                        link: link_to(&self.federation.urls.launch, &saved.name),
                        column: item.and_then(|item| {
                            Some((
                                item.id,
                                courses
                                    .iter()
                                    .find(|it| it.id == item.course)?
                                    .title
                                    .clone(),
                            ))
                        }),
                        counts: item.map_or(Ok(Vec::new()), |it| scores::counts(db, it.id))?,
                    });
                }
            }
            Ok(all)
        })
    }

    fn line_item(&self, by: &User, id: i64) -> Result<LineItem> {
        teachers_only(by)?;
        self.store
            .read(scores::line_items)?
            .into_iter()
            .find(|it| it.id == id)
            .ok_or_else(|| no_such("column"))
    }

    pub fn column(&self, by: &User, id: i64) -> Result<ColumnDetail> {
        let (_, platform) = self.place_of(&self.line_item(by, id)?)?;
        let summary = self
            .columns(by)?
            .into_iter()
            .find(|it| it.column.as_ref().is_some_and(|it| it.0 == id))
            .ok_or_else(|| no_such("column"))?;
        let mut rows = self.store.read(|db| {
            let known = identities::list(db)?
                .into_iter()
                .filter(|it| it.issuer == platform.registration.issuer);
            let accounts = HashMap::<_, _>::from_iter(known.map(|it| (it.subject, it.user)));

            let own = scores::list(db, id)?
                .into_iter()
                .filter_map(|it| Some(((*accounts.get(&it.subject)?)?, it)));
            own.map(|(user, row)| Ok((users::with_id(db, user)?, row)))
                .collect::<Result<Vec<_>>>()
        })?;
        rows.sort_by_cached_key(|(user, row)| (row.state, user.shown_name().to_owned()));
        Ok(ColumnDetail {
            summary,
            platform,
            rows,
        })
    }

    /// Tries at once what has failed.
    pub fn send_again(&self, by: &User, id: i64, resend: Resend) -> Result<()> {
        let platform = self.place_of(&self.line_item(by, id)?)?.1.id;
        tracing::info!(
            by = by.name,
            column = id,
            overwrites = matches!(resend, Resend::AllChanged | Resend::Changed(_)),
            "sends grades again"
        );
        self.store.write(move |db| {
            for row in scores::list(db, id)? {
                let overwrites = row.state == ScoreState::ChangedInLms
                    && (resend == Resend::AllChanged
                        || matches!(&resend, Resend::Changed(it) if *it == row.subject));
                let is_repeated =
                    row.state == ScoreState::Sent && row.cause.is_none() && resend == Resend::Sent;
                if overwrites || is_repeated || row.state == ScoreState::Failed {
                    let overwrites = overwrites || row.overwrites;
                    scores::save(
                        db,
                        id,
                        &ScoreRow {
                            state: ScoreState::Waiting,
                            cause: None,
                            attempts: 0,
                            time: Timestamp::UNIX_EPOCH,
                            overwrites,
                            ..row
                        },
                    )?;
                }
            }
            platforms::end_outage(db, platform)
        })
    }

    /// For a column that the LMS no longer has. A launch of its link would bring it back.
    pub fn forget_column(&self, by: &User, id: i64) -> Result<()> {
        self.line_item(by, id)?;
        self.store.write(move |db| scores::remove_line_item(db, id))
    }
}

fn updated(old: &ScoreRow, wanted: Wanted) -> ScoreRow {
    let afresh = ScoreRow {
        subject: old.subject.clone(),
        tried: old.tried.clone(),
        ..ScoreRow::default()
    };
    let held = |cause: String| ScoreRow {
        cause: Some(cause),
        ..afresh.clone()
    };
    // The zero for missing work must not stay once there is work that waits for its grade.
    let wanted = match (wanted, &old.score) {
        (Wanted::Ungraded(_), Some(sent))
            if sent.submitted.is_none() && sent.given.is_none_or(|it| it == 0.0) =>
        {
            Wanted::Score(Score {
                given: None,
                comment: "They have no grade yet.".to_owned(),
                ..sent.clone()
            })
        }
        (wanted, _) => wanted,
    };
    match wanted {
        Wanted::Score(score) if score.given.is_none() && old.tried.is_empty() => {
            held(score.comment)
        }
        Wanted::Score(score) if old.score.as_ref() == Some(&score) => ScoreRow {
            cause: old.cause.clone().filter(|_| old.state != ScoreState::Sent),
            ..old.clone()
        },
        Wanted::Score(score) => ScoreRow {
            score: Some(score),
            state: ScoreState::Waiting,
            ..afresh
        },
        // A doubt mostly passes, as when work is being judged, so the LMS keeps what it has.
        Wanted::Ungraded(cause) | Wanted::Unknown(cause) if old.state == ScoreState::Sent => {
            ScoreRow {
                cause: Some(cause),
                ..old.clone()
            }
        }
        Wanted::Ungraded(cause) | Wanted::Unknown(cause) => held(cause),
    }
}

fn score_of(db: &Connection, graded: &Graded, at: usize) -> Result<Wanted> {
    let (class, student) = (&graded.class, &graded.class.students[at]);
    let emptied = |why: &str| {
        Wanted::Score(Score {
            given: None,
            max: class.max,
            comment: why.to_owned(),
            submitted: None,
        })
    };
    let Some(given) = student.final_score.filter(|_| class.max > 0.0) else {
        let hold = class
            .flags
            .iter()
            .find(|it| it.holds_grade && it.student.as_ref() == Some(&student.student.id));
        // A zero that was sent before an extension or an excuse must not stay.
        return Ok(match student.status {
            _ if student.is_excused => emptied("They are excused."),
            GradeStatus::Missing => emptied("They have no grade yet."),
            _ => Wanted::Ungraded(format!(
                "They have no grade for now{}.",
                hold.map_or(String::new(), |it| format!(": {}", it.message))
            )),
        });
    };
    let mut lines = vec![gavel_grading::export::sentences(class, student).join(" ")];
    for (name, mark) in class.components.iter().filter_map(|it| {
        Some((
            &it.name,
            graded.marks.get(&graded.users[at].id)?.get(&it.name)?,
        ))
    }) {
        lines.extend(
            mark.items
                .iter()
                .map(|it| format!("{name}: {} (-{})", it.text, it.deduction)),
        );
        lines.extend((!mark.comment.is_empty()).then(|| format!("{name}: {}", mark.comment)));
    }
    for submission in graded.counting(at) {
        let own = comments::on(db, submission, true)?;
        lines.extend(own.into_iter().map(|it| match it.file.zip(it.line) {
            Some((file, line)) => format!("{file}, line {line}: {}", it.text),
            None => it.text,
        }));
    }
    let mut comment = lines.join("\n");
    if let Some((end, _)) = comment.char_indices().nth(MAX_COMMENT_LENGTH) {
        comment.replace_range(end.., "… The rest is in gavel.");
    }
    let handed_in = student
        .work
        .iter()
        .filter_map(|it| it.submitted.as_ref())
        .max();
    let submitted = handed_in.map(|time| {
        class
            .due
            .as_ref()
            .map_or(time, |due| time.min(due))
            .timestamp()
    });
    Ok(Wanted::Score(Score {
        given: Some(given),
        max: class.max,
        comment,
        submitted,
    }))
}
