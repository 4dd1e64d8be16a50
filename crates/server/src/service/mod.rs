//! Everything that a user can do, with the rules on who may. The pages and the API only translate.

pub mod accounts;
mod assignments;
mod attempts;
mod credit;
mod decisions;
mod downloads;
mod drafts;
mod exports;
mod federation;
mod grade_cache;
mod grades;
mod history;
mod issued;
mod marking;
mod marks;
mod people;
mod problem_states;
mod problem_uploads;
mod problems;
mod regrades;
mod rejudges;
mod roster;
mod rows;
mod rubric;
mod saving;
mod scoreboard;
mod submissions;
mod target;
mod term;
mod test_runs;
#[cfg(test)]
mod tests;
mod upload;

pub use super::{
    dispatch::{InputRun, JobStatus, QueueState},
    error::{Error, Result},
    resources::{
        Account, Comment, Filter, Judging, NewComment, NewUser, Page, Paging, Regrade, Rejudge,
        Rejudged, Role, RubricItem, ScoreSummary,
    },
    store::{drafts::Draft, users::User},
};
pub use accounts::{Credentials, Session};
pub use assignments::AssignmentDetail;
pub use credit::Credit;
pub use decisions::{StudentChange, StudentDetail};
pub use downloads::LoadedDownload;
pub use drafts::NewDraft;
pub use exports::XLSX;
pub use federation::{
    Admission, ColumnDetail, ColumnSummary, Launched, LmsOverview, LoginRequest, Resend,
    SignOnOverview,
};
pub use grades::{GradeRow, Gradebook};
pub use history::{GradeMove, HistoryEntry};
pub use issued::{PasswordList, SentForm, new_form_id};
pub use marking::{MarkedWork, Marking};
pub use marks::{MarkDetail, NewMark};
pub use people::UserChange;
pub use problem_states::{ProblemReport, ProblemState};
pub use problem_uploads::UploadedProblem;
pub use problems::{LanguageInfo, ProblemDetail, ProblemSummary};
pub use rejudges::{RejudgeDetail, Selection};
pub use roster::{Enrolment, RosterPlan, SkippedRow};
pub use saving::{AssignmentDraft, DroppedProblem};
pub use scoreboard::Scoreboard;
pub use submissions::{SubmissionDetail, SubmissionSummary};
pub use target::Purpose;
pub use term::{TermDetail, TermSettings};
pub use test_runs::{TestRun, TestRunResult};
pub use upload::{NewSubmission, files_in_text, packed, text_of};

use super::{
    Config,
    catalogue::Catalogue,
    dispatch::{
        Dispatch,
        local::{LocalWorker, SharedJudge},
    },
    store::{Store, users},
    throttle::RateLimit,
};
use gavel_engine::judge::Judge;
use jiff::tz::TimeZone;
use std::{
    path::PathBuf,
    sync::{Arc, Mutex},
};

/// Its methods block.
pub struct Service {
    pub(super) store: Arc<Store>,
    pub(super) catalogue: Arc<Catalogue>,
    pub(super) dispatch: Arc<Dispatch>,
    pub(super) shared_judge: SharedJudge,
    /// Whether the local judge is all that there will be, so that what it lacks is best refused.
    judges_alone: bool,
    submit_rate: RateLimit,
    test_run_rate: RateLimit,
    rescored: attempts::RescoreCache,
    scoreboards: scoreboard::Scoreboards,
    grade_cache: grade_cache::GradeCache,
    mistakes: marking::MistakeCache,
    federation: federation::Federation,
    zone: Mutex<TimeZone>,
    data: PathBuf,
    pub(super) issued: issued::IssuedPasswords,
}

impl Service {
    pub(super) fn new(store: Store, judge: &Judge, config: &Config) -> Result<Service> {
        let (store, shared_judge) = (Arc::new(store), SharedJudge::new(judge, config.workers));
        let catalogue = Arc::new(Catalogue::new(store.clone(), config)?);
        let service = Service {
            dispatch: Arc::new(Dispatch::resume(store.clone(), catalogue.clone())?),
            store,
            catalogue,
            shared_judge,
            judges_alone: config.workers > 0 && config.queue.is_none(),
            submit_rate: RateLimit::new("submissions", config.submit_rate),
            test_run_rate: RateLimit::new("test runs", config.submit_rate),
            rescored: Default::default(),
            scoreboards: Default::default(),
            grade_cache: Default::default(),
            mistakes: Default::default(),
            federation: federation::Federation::new(&config.url)?,
            zone: Mutex::new(TimeZone::system()),
            data: config.data.clone(),
            issued: Default::default(),
        };
        LocalWorker::announce(&service.dispatch, &service.shared_judge, config.workers);
        service.read_problems()?;
        Ok(service)
    }

    /// The zone in which pages show every time: that of the newest assignment which has one.
    pub fn zone(&self) -> TimeZone {
        crate::lock(&self.zone).clone()
    }

    pub fn health(&self) -> Result<()> {
        self.store.read(users::any_teacher).map(drop)
    }

    pub fn queue(&self, by: &User) -> Result<QueueState> {
        teachers_only(by)?;
        Ok(self.dispatch.overview())
    }
}

fn teachers_only(user: &User) -> Result<()> {
    match user.role {
        Role::Teacher => Ok(()),
        Role::Student | Role::Ta => Err(Error::Forbidden("Only a teacher may do this.".to_owned())),
    }
}

fn staff_only(user: &User) -> Result<()> {
    match user.is_staff() {
        true => Ok(()),
        false => Err(Error::Forbidden(
            "Only a teacher or an assistant may do this.".to_owned(),
        )),
    }
}

/// The same words for what does not exist and for what is not this user's to see.
fn no_such(kind: &str) -> Error {
    Error::NotFound(format!("There is no such {kind}."))
}

/// Checks a name that will stand in a URL or a file's name.
fn check_name(name: &str) -> Result<()> {
    let is_allowed = |letter: char| letter.is_alphanumeric() || "._-@+".contains(letter);
    let starts_well = name.starts_with(char::is_alphanumeric);
    if starts_well && name.chars().all(is_allowed) && name.chars().count() <= 64 {
        return Ok(());
    }
    Err(Error::Invalid(format!(
        "{name:.80?} cannot be a name. A name has up to 64 letters, digits and any of . _ - @ +, \
         and starts with a letter or a digit."
    )))
}

fn check_line(what: &str, text: &str) -> Result<()> {
    if text.chars().count() <= 200 && !text.contains(char::is_control) {
        return Ok(());
    }
    let rule = format!("{what} must be one line of up to 200 characters.");
    Err(Error::Invalid(rule))
}

/// Checks what a person wrote for another to read.
fn check_text(what: &str, text: &str) -> Result<()> {
    const MAX_LENGTH: usize = 5000;
    let is_unprintable = |letter: char| letter.is_control() && !"\n\r\t".contains(letter);
    if text.chars().count() <= MAX_LENGTH && !text.contains(is_unprintable) {
        return Ok(());
    }
    Err(Error::Invalid(format!(
        "{what} must be text of up to {MAX_LENGTH} characters."
    )))
}
