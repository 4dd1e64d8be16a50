//! Prepares work that is a whole project: for a suite, or for its own build.

use super::{
    Judge, SubmissionSpec, admission,
    prepared_submission::{PrepareError, PrepareErrorKind, PreparedSubmission},
};
use gavel_language::{
    BuildError, Language, Languages, Program, Tools, submission,
    submission::{
        ReadContext, Submission,
        project::{Naming, Project, as_tools_read_it},
    },
};
use gavel_model::{FileSet, Key, Layout, OwnBuild, Problem, encoding::Encode};
use gavel_problem::archive;
use std::{collections::BTreeMap, io, sync::Arc};

/// The files to judge, of work that may be an archive. Those of an archive are chosen as a folder's are.
pub fn work_in(languages: &Languages, problem: &Problem, saved: FileSet) -> io::Result<FileSet> {
    let was_packed =
        matches!(&saved.files[..], [only] if archive::archive_stem(&only.name()).is_some());
    let saved = archive::unpacked(saved)?;
    if !was_packed || problem.layout().is_some() {
        return Ok(saved);
    }
    let language = admission::only_taken_language(languages, problem, &saved.files)
        .filter(|_| !problem.languages.is_empty());
    let given = admission::given_files(languages, problem, &saved.files);
    let context = ReadContext {
        languages,
        signature: problem.signature(),
        language: language.as_ref(),
        style: None,
    };
    Ok(submission::solution_in(saved, &given, context)
        .map_err(io::Error::other)?
        .0)
}

impl PreparedSubmission {
    pub fn of_project(
        judge: &Judge,
        problem: &Problem,
        layout: &Layout,
        spec: &SubmissionSpec,
    ) -> Result<PreparedSubmission, PrepareError> {
        let failed = |cause, language| PrepareError {
            cause,
            language,
            style: None,
        };
        let unreadable = |why: String| failed(PrepareErrorKind::Unreadable(why), None);
        let saved = submission::read(&spec.location).map_err(|why| unreadable(why.to_string()))?;
        let project = match spec.is_own {
            true => Project::as_it_is(saved.files, &judge.languages),
            false => Project::placed(&saved, layout, Naming::of(problem), &judge.languages)
                .map_err(|why| unreadable(why.to_string()))?,
        };
        let language = project.language.clone();
        let not_built = |error| failed(PrepareErrorKind::Build(error), language.clone());
        if let Some(message) = admission::wrong_language(problem, language.as_deref())
            .filter(|_| problem.build.is_some() && !problem.languages.is_empty() && !spec.is_own)
        {
            return Err(not_built(BuildError::Rejected {
                message,
                notes: Vec::new(),
            }));
        }
        let tools = match problem.suite() {
            Some(suite) => judge.suites.identity(suite),
            None => tools_for(judge, &project, layout).map(|it| it.identity()),
        };
        let key = Key::of("project")
            .bytes(env!("GAVEL_BUILD"))
            .key(tools.map_err(not_built)?);
        let key = key
            .setting(&(judge.workspace.level(), &project.notes))
            .bytes(project.files.encode());
        let key = key.bytes(
            problem
                .build
                .as_ref()
                .map(|it| it.encode())
                .unwrap_or_default(),
        );
        Ok(PreparedSubmission::of(
            Submission::Project(project),
            key.finish(),
            problem.build.clone(),
        ))
    }
}

/// The toolchains of the languages that the project has a file in.
fn tools_for(judge: &Judge, project: &Project, layout: &Layout) -> Result<Tools, BuildError> {
    let extensions = project
        .files
        .iter()
        .chain(&layout.given)
        .filter_map(|it| it.path.extension()?.to_str());
    let languages = BTreeMap::from_iter(
        extensions
            .filter_map(|it| judge.languages.with_extension(it))
            .map(|it| (&it.name, it)),
    );
    // A script that only lies beside the sources needs no toolchain here.
    let is_needed = |language: &&Arc<Language>| {
        judge.builder.toolchain(language).is_ok()
            || project
                .language
                .as_ref()
                .is_some_and(|it| it.name == language.name)
    };
    judge.builder.tools(&Vec::from_iter(
        languages.into_values().filter(is_needed).cloned(),
    ))
}

pub fn build(
    judge: &Judge,
    key: Key,
    project: &Project,
    build: &OwnBuild,
) -> Result<Program, BuildError> {
    let given = Vec::from_iter(
        build
            .layout
            .given
            .iter()
            .map(|it| as_tools_read_it(it, &judge.languages)),
    );
    let _sharing = judge.share_machine();
    judge.builder.build_project(
        key,
        project,
        &given,
        build,
        tools_for(judge, project, &build.layout)?,
    )
}
