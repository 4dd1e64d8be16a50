//! The one path by which anything is judged: resolve the cases, build, run, compare, score.

mod admission;
mod advice;
mod case_files;
mod case_queue;
mod cases;
mod checking;
mod compare;
mod custom_run;
mod details;
mod diff;
pub mod doubts;
mod evaluate;
mod explain;
pub mod fingerprint;
mod headers;
mod io_format;
mod job;
mod jury_program;
mod level;
mod memcheck;
mod prepared_submission;
mod project;
mod reference;
mod runner;
mod schedule;
mod score;
mod session;
mod slowdown;
mod suite;
mod termination;
mod time_limit;
mod time_outs;
mod toolchains;
mod validator;

pub use admission::{given_files, narrowed_languages, only_taken_language, takes_language};
pub use cases::{answer_for_programs, text_for_programs};
pub use checking::fingerprint as checker_fingerprint;
pub use custom_run::{BatchResult, BuiltSolution, CustomRun, Generator};
pub use headers::is_header;
pub use io_format::IoFormat;
pub use jury_program::with_headers;
pub use level::probe_level;
pub use memcheck::valgrind;
pub use project::work_in;
pub use reference::{AnswerKey, is_excused};
pub use runner::Start;
pub use time_limit::recall_time_limit;
pub use toolchains::RequiredToolchains;
pub use validator::{Validator, Validity};

use gavel_language::{Builder, Language, Languages, cache::Cache};
use gavel_model::{
    Event, Expectations, Input, Location, Problem, Report, Style, TimeSource, Verdict,
};
use gavel_sandbox::{Workspace, cores};
use gavel_suite::Suites;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard, atomic::AtomicBool};

#[derive(Clone, Copy, Debug)]
pub struct JudgeSettings {
    pub jobs: usize,
    /// Whether a result from the cache may stand in for running a case.
    pub reuses_results: bool,
    /// A newly started runtime for every case.
    pub fresh: bool,
    /// Whether to run even the cases that an all-or-nothing group would skip.
    pub runs_all: bool,
    /// Whether a submission may be repaired, as by supplying an import. If not, it runs as written.
    /// A problem's own programs and known solutions always may be.
    pub repairs: bool,
}

/// Something to judge.
#[derive(Clone, Debug)]
pub struct SubmissionSpec {
    pub id: String,
    pub location: Location,
    pub expected: Verdict,
    /// A package's rules, which replace `expected`.
    pub expectations: Option<Arc<Expectations>>,
    /// Whether it is one of the problem's own solutions, which a missing toolchain only skips.
    pub is_known: bool,
    /// The reference or another program that the problem runs for itself.
    pub is_own: bool,
    pub language: Option<Arc<Language>>,
    pub style: Option<Style>,
}

/// Why nobody got a verdict.
#[derive(Debug, thiserror::Error)]
pub enum SessionError {
    #[error("{0}")]
    Problem(String),
    #[error("interrupted")]
    Cancelled,
}

/// Why the cases or their answers could not be had.
#[derive(Clone, Debug, thiserror::Error)]
pub enum JudgeError {
    #[error("{0}")]
    Problem(String),
    #[error("{0}")]
    Judge(String),
    /// This machine cannot build one of the problem's own programs.
    #[error("{0}")]
    NoToolchain(String),
}

impl From<SessionError> for JudgeError {
    fn from(error: SessionError) -> JudgeError {
        match error {
            SessionError::Problem(fault) => JudgeError::Problem(fault),
            other => JudgeError::Judge(other.to_string()),
        }
    }
}

pub type EventListener<'a> = &'a (dyn Fn(Event) + Sync);

#[derive(Clone)]
pub struct Judge {
    languages: Arc<Languages>,
    builder: Arc<Builder>,
    suites: Arc<Suites>,
    cache: Arc<Cache>,
    settings: JudgeSettings,
    /// Whether submissions, but never the problem's own programs, are built with sanitizers.
    pub debugs: bool,
    /// Shared by all that builds or runs; held alone to measure a time again.
    machine: Arc<RwLock<()>>,
    workspace: Arc<Workspace>,
    is_preempted: Arc<AtomicBool>,
}

impl Judge {
    pub fn new(
        languages: Languages,
        workspace: Workspace,
        cache: Arc<Cache>,
        settings: JudgeSettings,
    ) -> Judge {
        let workspace = Arc::new(workspace);
        let builder = Arc::new(Builder::new(&languages, workspace.clone(), cache.clone()));
        let languages = Arc::new(languages);
        Judge {
            suites: Arc::new(Suites::new(
                builder.clone(),
                languages.clone(),
                cache.clone(),
                workspace.clone(),
            )),
            builder,
            languages,
            cache,
            settings,
            debugs: false,
            machine: Arc::default(),
            is_preempted: Arc::default(),
            workspace,
        }
    }

    /// The same judge, with all that it has built and started, under other settings.
    pub fn adjusted(&self, change: impl FnOnce(&mut JudgeSettings)) -> Judge {
        let mut judge = self.clone();
        change(&mut judge.settings);
        judge
    }

    /// The same judge, which begins no further case of a submission once the flag is set. The
    /// report then holds only for the cases that ran. Those are cached, so judging again resumes.
    pub fn preempted_by(&self, flag: Arc<AtomicBool>) -> Judge {
        Judge {
            is_preempted: flag,
            ..self.clone()
        }
    }

    /// One thread must never take this lock twice, or it could wait for ever behind a thread that
    /// wants the machine alone. On a server, this is also where a slow job gives way.
    fn share_machine(&self) -> RwLockReadGuard<'_, ()> {
        cores::give_way();
        self.machine.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// While it is held, this gavel runs nothing else.
    fn take_machine(&self) -> RwLockWriteGuard<'_, ()> {
        cores::give_way();
        self.machine.write().unwrap_or_else(PoisonError::into_inner)
    }

    /// The same judge, with none of what it has set up for languages or failed to.
    pub fn renewed(&self) -> Judge {
        let builder = Builder::new(&self.languages, self.workspace.clone(), self.cache.clone());
        let builder = Arc::new(builder);
        let suites = Suites::new(
            builder.clone(),
            self.languages.clone(),
            self.cache.clone(),
            self.workspace.clone(),
        );
        Judge {
            builder,
            suites: Arc::new(suites),
            ..self.clone()
        }
    }

    pub fn languages(&self) -> &Languages {
        &self.languages
    }

    /// The version of the language's toolchain, or `None` if this machine has none.
    pub fn toolchain(&self, language: &Language) -> Option<String> {
        Some(self.builder.toolchain(language).ok()?.version.clone())
    }

    /// Makes the support files of a language ahead of their use.
    pub fn prepare(&self, language: &Arc<Language>) -> Result<(), JudgeError> {
        Ok(self.builder.prepare(language)?)
    }

    /// The languages that this judge was the first to use, and that have more to prepare.
    pub fn half_prepared(&self) -> Vec<&str> {
        let all = self.languages.all().iter();
        all.filter(|it| self.builder.is_half_prepared(it))
            .map(|it| &*it.name)
            .collect()
    }

    pub fn sandbox(&self) -> &'static str {
        self.workspace.level().name()
    }

    pub fn is_cancelled(&self) -> bool {
        self.workspace.cancel().is_cancelled()
    }

    /// The inputs of all cases, in report order. Generator programs are run for them.
    pub fn inputs(&self, problem: &Problem) -> Result<Vec<Arc<Input>>, JudgeError> {
        cases::inputs(self, problem)
    }

    /// The report lists `specs` in their order, whichever finished first.
    pub fn judge(
        &self,
        problem: &Problem,
        specs: &[SubmissionSpec],
        listener: EventListener,
    ) -> Result<Report, SessionError> {
        let (report, key) = self.judge_with_key(problem, specs, listener)?;
        let mut styles = report.submissions.iter().filter_map(|result| result.style);
        match key {
            Err(JudgeError::Problem(fault)) => Err(SessionError::Problem(fault)),
            Ok(AnswerKey {
                unfit_for_programs: Some(fault),
                ..
            }) if styles.any(|style| style != Style::Function) => Err(SessionError::Problem(fault)),
            _ => Ok(report),
        }
    }

    /// Judges, and also gives the answers that it judged by. Where they show a fault of the
    /// problem, it is for the caller to withhold the report.
    pub fn judge_with_key(
        &self,
        problem: &Problem,
        specs: &[SubmissionSpec],
        listener: EventListener,
    ) -> Result<(Report, Result<AnswerKey, JudgeError>), SessionError> {
        if let TimeSource::Pending(_) = problem.time_source {
            let name = &problem.name;
            return Err(SessionError::Problem(format!(
                "{name} has no time limit yet"
            )));
        }
        if problem.awaits_tests() {
            return Err(SessionError::Problem(format!(
                "the tests of {} are not listed yet",
                problem.name
            )));
        }
        let mut limited = problem.language_limits.keys();
        if let Some(name) = limited.find(|name| {
            self.languages
                .all()
                .iter()
                .all(|known| known.name != **name)
        }) {
            let (problem, known) = (&problem.name, self.languages.names());
            return Err(SessionError::Problem(format!(
                "{problem}: [limits.{name}] names no language. There are: {known}"
            )));
        }
        admission::check_languages(&self.languages, problem)
            .map_err(|fault| SessionError::Problem(fault.to_string()))?;
        let (submissions, key) = session::judge_all(self, problem, specs, listener);
        if self.is_cancelled() {
            return Err(SessionError::Cancelled);
        }

        let report = Report {
            problem: problem.name.clone(),
            title: problem.title.clone(),
            param_names: problem.param_names(),
            sandbox: self.sandbox(),
            submissions,
            changes: None,
            has_only_examples: problem.has_only_examples(),
        };
        Ok((report, key))
    }
}
