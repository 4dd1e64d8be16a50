//! One version of a problem, loaded from its copy.

use super::bundle::ProblemBundle;
use super::copies::{self, without_copy_path};
use gavel_engine::judge::{Judge, RequiredToolchains};
use gavel_model::{Key, Problem};
use gavel_problem::Package;
use std::{
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

pub struct ServedProblem {
    /// It lies in the copy.
    pub package: Package,
    /// Ready to judge.
    pub problem: Arc<Problem>,
    /// The problem without its hidden cases.
    pub public: Arc<Problem>,
    pub statement: Option<String>,
    pub attachments: Vec<String>,
    /// Changes with whatever in it can change a score.
    pub fingerprint: Key,
    /// No two entries of one server process have the same.
    pub edition: u64,
    pub needs: RequiredToolchains,
    /// With `--queue`, what workers fetch.
    pub bundle: Option<ProblemBundle>,
    /// The name of its copy.
    pub(super) copy: String,
    was_used: AtomicBool,
}

impl ServedProblem {
    /// `folder` is that of a copy.
    pub(super) fn load(
        folder: &Path,
        judge: &Judge,
        edition: u64,
    ) -> Result<ServedProblem, String> {
        let package = copies::package_in(folder).map_err(|why| why.to_string())?;
        let mut problem = package.load().map_err(|fault| fault.to_string())?;
        let ready = judge.make_ready(&mut problem, &|_| {});
        ready.map_err(|judge_error| without_copy_path(&problem, &judge_error.to_string()))?;
        for warning in &problem.warnings {
            let warning = without_copy_path(&problem, warning);
            tracing::warn!(problem = problem.name, "{warning}");
        }
        let unreadable = |why| format!("{}: the statement cannot be read: {why}", problem.name);
        Ok(ServedProblem {
            statement: package.statement().map_err(unreadable)?,
            attachments: package.attachments(),
            fingerprint: gavel_grading::scoring_key(&problem),
            needs: RequiredToolchains::of(judge, &problem),
            public: Arc::new(problem.without_hidden_cases()),
            problem: Arc::new(problem),
            package,
            edition,
            bundle: None,
            copy: (folder.file_name().unwrap_or_default().to_string_lossy()).into_owned(),
            was_used: AtomicBool::new(false),
        })
    }

    pub(super) fn with_bundle(mut self, folder: &Path) -> Result<ServedProblem, String> {
        let packed = ProblemBundle::pack(folder, &self.problem);
        let unfit = |why| format!("{} cannot be sent to workers: {why}", self.name());
        self.bundle = Some(packed.map_err(unfit)?);
        Ok(self)
    }

    pub fn name(&self) -> &str {
        &self.problem.name
    }

    pub fn can_be_verified_with(&self, languages: &[String]) -> bool {
        self.needs.to_verify().all(|it| languages.contains(it))
    }

    /// To be called before a submission is judged by this version.
    pub fn note_use(&self) {
        self.was_used.store(true, Ordering::Relaxed);
    }

    pub(super) fn was_used(&self) -> bool {
        self.was_used.load(Ordering::Relaxed)
    }
}
