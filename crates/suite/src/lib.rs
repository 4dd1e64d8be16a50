//! Runs a teacher's own tests on a solution, in the sandbox, and gives a result for each test.
//!
//! It knows test frameworks. It does not know how cases are scored, cached or shown.

mod command;
mod details;
mod driver;
mod junit;
mod listing;
mod prune;
mod python;
mod report;
mod teacher;

pub use listing::{ListError, with_rules};
pub use teacher::visible_files;

use gavel_language::{BuildError, Builder, Language, Languages, Tools, cache::Cache};
use gavel_model::{CaseResult, Key, Limits, ListedTest, SavedFile, Suite, SuiteRunner, TestList};
use gavel_sandbox::Workspace;
use report::RunReport;
use std::{collections::HashMap, sync::Arc};

/// What one judge has found, built and started in order to run suites.
pub struct Suites {
    python: python::Runtime,
    junit: junit::Runtime,
    builder: Arc<Builder>,
    languages: Arc<Languages>,
    cache: Arc<Cache>,
    /// Dropped last, since it holds the folders of the others.
    workspace: Arc<Workspace>,
}

/// The visible tests of a suite, or the hidden ones, to be run on one solution.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub suite: &'a Suite,
    pub list: &'a TestList,
    pub is_hidden: bool,
    /// The keys of the tests to run, if not all of the part.
    pub only: Option<&'a [String]>,
    /// The solution's files, where the suite's layout wants them.
    pub solution: &'a [SavedFile],
    pub limits: Limits,
    /// Whether every run gets a newly started runtime.
    pub is_fresh: bool,
    /// Whether one failure says enough, so that no time goes into the tests after it.
    pub stops_at_failure: bool,
    /// Called before each start of the framework, with no lock held. It may wait.
    pub before_run: &'a dyn Fn(),
}

pub struct PartResult {
    /// By the key of each test.
    pub results: HashMap<String, CaseResult>,
    /// What was left out of the solution, or changed, so that it could be tested.
    pub notes: Vec<String>,
}

/// One run of a framework.
struct Request<'a> {
    part: Part<'a>,
    /// The teacher's files that this run may have.
    teacher: Vec<SavedFile>,
    /// `None` runs all that there are, in order to list them.
    tests: Option<Vec<&'a ListedTest>>,
}

/// A test framework that a suite may need.
pub struct Framework {
    pub name: &'static str,
    /// Where it is, or why it cannot be used and how to get it.
    pub found: Result<String, String>,
}

impl Suites {
    pub fn new(
        builder: Arc<Builder>,
        languages: Arc<Languages>,
        cache: Arc<Cache>,
        workspace: Arc<Workspace>,
    ) -> Suites {
        Suites {
            python: python::Runtime::default(),
            junit: junit::Runtime::default(),
            builder,
            languages,
            cache,
            workspace,
        }
    }

    /// The hash of all that this machine adds to the suite. The error says what it lacks.
    pub fn identity(&self, suite: &Suite) -> Result<Key, BuildError> {
        let tools = self.tools(suite)?;
        let key = Key::of("suite tools").key(tools.identity());
        Ok(match &suite.runner {
            SuiteRunner::Pytest => key.setting(&self.python.pytest_for(suite, &tools)?),
            SuiteRunner::Junit => {
                key.key(junit::jars::identity(&junit::jars::installed_for(suite)?))
            }
            SuiteRunner::Command { argv, .. } => {
                key.setting(&tools.command(argv, Suite::DEFAULT_LIMITS.memory)?.argv)
            }
        }
        .finish())
    }

    /// `BuildError::Rejected` says that the solution does not compile. For the hidden part, its
    /// message may quote hidden tests.
    pub fn run(&self, part: Part) -> Result<PartResult, BuildError> {
        let tests = Vec::from_iter(
            part.list
                .tests
                .iter()
                .filter(|it| it.is_hidden == part.is_hidden)
                .filter(|it| part.only.is_none_or(|keys| keys.contains(&it.key))),
        );
        let teacher = match part.is_hidden {
            true => teacher::all_files(part.suite, &self.languages),
            false => visible_files(part.suite, part.list, &self.languages),
        };
        let request = Request {
            part,
            teacher,
            tests: Some(tests.clone()),
        };
        let report = self.report(&request)?;
        Ok(PartResult {
            results: details::results(&request, &tests, &report, &self.languages),
            notes: report.notes,
        })
    }

    fn report(&self, request: &Request) -> Result<RunReport, BuildError> {
        let tools = self.tools(request.part.suite)?;
        match &request.part.suite.runner {
            SuiteRunner::Pytest => python::run(self, &tools, request),
            SuiteRunner::Junit => junit::run(self, &tools, request),
            SuiteRunner::Command { argv, report } => {
                command::run(self, &tools, request, argv, *report)
            }
        }
    }

    fn tools(&self, suite: &Suite) -> Result<Tools, BuildError> {
        self.builder.tools(&languages_of(suite, &self.languages))
    }

    fn language(&self, name: &str) -> Result<&Arc<Language>, BuildError> {
        self.languages
            .named(name)
            .ok_or_else(|| BuildError::NoToolchain(format!("there is no language {name}")))
    }
}

/// The languages whose toolchains a suite needs.
pub fn languages_of(suite: &Suite, languages: &Languages) -> Vec<Arc<Language>> {
    let paths = suite
        .layout
        .given
        .iter()
        .chain(&suite.hidden)
        .map(|file| &file.path);
    let extensions = suite
        .layout
        .wanted
        .iter()
        .chain(paths)
        .filter_map(|path| path.extension()?.to_str());
    let mut found = Vec::from_iter(
        match suite.runner {
            SuiteRunner::Pytest => vec!["py"],
            SuiteRunner::Junit => vec!["java"],
            SuiteRunner::Command { .. } => extensions.collect(),
        }
        .into_iter()
        .filter_map(|it| languages.with_extension(it))
        .cloned(),
    );
    found.sort_by(|a, b| a.name.cmp(&b.name));
    found.dedup_by(|a, b| a.name == b.name);
    found
}

/// What this machine has of the frameworks that come with no toolchain. `python` is its interpreter.
pub fn frameworks(python: Option<&std::path::Path>) -> Vec<Framework> {
    let pytest = python.and_then(python::find_pytest);
    let found = pytest
        .map(|it| it.folder.display().to_string())
        .ok_or(python::NO_PYTEST.to_owned());
    [Framework {
        name: "pytest",
        found,
    }]
    .into_iter()
    .chain(junit::jars::frameworks())
    .collect()
}
