//! Runs a suite by the teacher's own command, and reads its report.
//!
//! The command first runs all tests. If that does not finish, each test that has not failed runs alone.

mod formats;
mod framework;
mod go_cache;
mod solution;

pub use solution::has_main;

use crate::{
    Part, Request, Suites,
    prune::{self, Pruning},
    report::{self, RunReport, Status, TestReport},
    teacher::has_word,
};
use framework::{Framework, Selection};
use gavel_language::{BuildError, Languages, Tools, cache::CachedFolder};
use gavel_model::{Bytes, CaseDetails, ListedTest, ReportFormat, SavedFile};
use gavel_sandbox::{Access, ResourceLimits, Run, Sandbox, Termination, Workspace};
use std::{
    collections::HashMap,
    fs, io,
    path::{Path, PathBuf},
    time::Duration,
};
use tempfile::TempDir;
use walkdir::WalkDir;

const BUILD_TIME: Duration = Duration::from_secs(60);
const MAX_TIME: Duration = Duration::from_secs(600);
const BUILD_MEMORY: Bytes = Bytes::mib(2048);
const DISK: Bytes = Bytes::mib(1024);
const GO_CACHE: &str = ".gavel-go";

/// One solution in a folder with the teacher's files, where builds last from run to run.
struct CommandRunner<'a> {
    request: &'a Request<'a>,
    tools: &'a Tools,
    argv: &'a [String],
    format: ReportFormat,
    /// With the name of its planted test.
    framework: Option<(Framework, String)>,
    teacher: Vec<SavedFile>,
    /// Dropped before its folder.
    sandbox: Sandbox,
    folder: TempDir,
    _go_cache: Option<CachedFolder>,
}

/// One run of the command.
struct Attempt {
    run: Run,
    printed: String,
    /// Each test once, with its worst result.
    tests: Vec<TestReport>,
    /// Whether the planted test ran and passed.
    has_finished: bool,
    is_tampered: bool,
}

pub fn run(
    suites: &Suites,
    tools: &Tools,
    request: &Request,
    argv: &[String],
    format: ReportFormat,
) -> Result<RunReport, BuildError> {
    let (solution, notes) = solution::fitted(request, &suites.languages)?;
    let mut runner = CommandRunner::new(suites, tools, request, argv, format, &solution)?;
    let report = match &request.tests {
        None => runner.list(),
        Some(tests) => runner.judge(tests, &suites.languages),
    };
    match report {
        Err(BuildError::Rejected { message, .. }) => Err(BuildError::Rejected { message, notes }),
        other => Ok(RunReport {
            notes,
            solution,
            ..other?
        }),
    }
}

impl<'a> CommandRunner<'a> {
    fn new(
        suites: &Suites,
        tools: &'a Tools,
        request: &'a Request,
        argv: &'a [String],
        format: ReportFormat,
        solution: &[SavedFile],
    ) -> Result<Self, BuildError> {
        let folder = suites.workspace.folder()?;
        solution
            .iter()
            .try_for_each(|it| Workspace::place(folder.path(), &it.path, &it.bytes))?;
        let is_go = request.teacher.iter().any(|it| it.has_extension("go"));
        let go_cache = is_go
            .then(|| go_cache::prepared(suites, tools))
            .transpose()?;
        go_cache
            .iter()
            .try_for_each(|it| go_cache::link(it, folder.path(), GO_CACHE))?;
        let readable = tools
            .readable()
            .into_iter()
            .chain(go_cache.iter().map(|it| it.path().to_owned()));
        let access = Access {
            readable: readable.collect(),
            workdir: Some(folder.path().to_owned()),
            disk: DISK.0,
            initial_files: None,
        };
        let nonce = report::nonce()?;
        let runner = CommandRunner {
            framework: Framework::of(argv, format, &request.teacher)
                .map(|it| (it, it.name(&nonce))),
            teacher: request.teacher.clone(),
            sandbox: Sandbox::open(&suites.workspace, &access)?,
            request,
            tools,
            argv,
            format,
            folder,
            _go_cache: go_cache,
        };
        runner.write_tests()?;
        Ok(runner)
    }

    /// An earlier run may have left a link where a file goes, so nothing is written through one.
    fn write_tests(&self) -> io::Result<()> {
        let planted = self
            .framework
            .as_ref()
            .map(|(it, name)| it.planted(&self.teacher, name));
        for file in planted.as_ref().unwrap_or(&self.teacher) {
            let path = self.folder.path().join(&file.path);
            if Workspace::take(self.folder.path(), &file.path, DISK.0).as_ref() != Some(&file.bytes)
            {
                let links = path
                    .ancestors()
                    .take(file.path.iter().count())
                    .filter(|it| it.is_symlink());
                Vec::from_iter(links)
                    .last()
                    .map_or(Ok(()), fs::remove_file)?;
                let _ = fs::remove_file(&path);
                Workspace::place(self.folder.path(), &file.path, &file.bytes)?;
            }
        }
        Ok(())
    }

    fn list(&mut self) -> Result<RunReport, BuildError> {
        let attempt = self.attempt(None, MAX_TIME, BUILD_MEMORY)?;
        let is_whole =
            matches!(attempt.run.termination, Termination::Exited(0)) && !attempt.tests.is_empty();
        let has_failure = attempt.tests.iter().any(|it| it.status > Status::Skip);
        let unreported = (!is_whole && !has_failure).then(|| {
            let (command, format) = (self.argv.join(" "), self.format.word());
            let end = self.end_of("", &attempt);
            match attempt.run.termination {
                Termination::Exited(0) => TestReport {
                    message: format!("`{command}` wrote no report in the format {format}"),
                    ..end
                },
                _ => TestReport {
                    message: format!("`{command}` failed: {}", end.message),
                    ..end
                },
            }
        });
        let with_file = |mut test: TestReport| {
            let sources = self.teacher.iter().filter(|it| it.bytes.len() < 1 << 20);
            let is_named = |file: &&SavedFile| Path::new(&test.file).ends_with(&file.path);
            let holder = sources.clone().find(is_named).or(sources
                .clone()
                .find(|it| has_word(&it.text(), &test.function)));
            test.file = holder
                .map(|it| it.path.to_string_lossy().into_owned())
                .unwrap_or_default();
            test
        };
        Ok(RunReport {
            cost: report::cost_of(&attempt.run),
            tests: attempt.tests.into_iter().map(with_file).collect(),
            unreported,
            ..RunReport::default()
        })
    }

    fn judge(
        &mut self,
        tests: &[&ListedTest],
        languages: &Languages,
    ) -> Result<RunReport, BuildError> {
        let Part {
            limits,
            list,
            stops_at_failure,
            ..
        } = self.request.part;
        // The reference's run shows what the build and the framework cost.
        let (time, memory) = (
            limits.time + 2 * list.cost.cpu,
            Bytes(limits.memory.0 + list.cost.memory.0),
        );
        let can_select = self.framework.is_some();
        let for_all = if can_select {
            time
        } else {
            MAX_TIME.min(BUILD_TIME + limits.time * tests.len() as u32)
        };
        let mut pruning = Pruning::default();
        let chosen = self.request.part.only.and(Some(tests));
        let mut attempt = self.attempt(chosen, for_all, memory)?;
        // A slow build must not pass for slow tests.
        if can_select
            && attempt.tests.is_empty()
            && matches!(attempt.run.termination, Termination::Exceeded(_))
        {
            self.attempt(Some(&[]), BUILD_TIME, BUILD_MEMORY)?;
        }
        let first_output = attempt.printed.clone();
        while tests
            .iter()
            .any(|test| pruning.report_of(test).is_none() && attempt.report_of(test).is_none())
        {
            let errors = prune::errors_in(&attempt.printed);
            let is_own = |error: &prune::CompileError| {
                self.request
                    .part
                    .solution
                    .iter()
                    .any(|it| Path::new(&error.file).ends_with(&it.path))
            };
            if errors.iter().any(is_own)
                || !pruning.prune(&mut self.teacher, &attempt.printed, tests, languages)
            {
                break;
            }
            self.write_tests()?;
            attempt = self.attempt(chosen, for_all + BUILD_TIME / 4, memory)?;
        }
        if attempt.is_build_failure() {
            return Err(BuildError::Rejected {
                message: self.for_people(&first_output),
                notes: Vec::new(),
            });
        }
        let mut reports: Vec<TestReport> = Vec::new();
        for test in tests {
            let has_failed = reports.iter().any(|it| it.status != Status::Pass);
            reports.push(match pruning.report_of(test).or(attempt.report_of(test)) {
                _ if attempt.is_tampered => {
                    TestReport::failed(&test.key, Status::Fail, crate::driver::TAMPERED)
                }
                Some(report) => report,
                None if !can_select || stops_at_failure && has_failed => {
                    self.end_of(&test.key, &attempt)
                }
                None => {
                    let alone = self.attempt(Some(&[test]), time, memory)?;
                    alone
                        .report_of(test)
                        .unwrap_or_else(|| self.end_of(&test.key, &alone))
                }
            });
        }
        Ok(RunReport {
            tests: reports,
            ..RunReport::default()
        })
    }

    fn attempt(
        &mut self,
        tests: Option<&[&ListedTest]>,
        time: Duration,
        memory: Bytes,
    ) -> Result<Attempt, BuildError> {
        let Selection { argv, env } = match &self.framework {
            Some((framework, planted)) => framework.select(self.argv, tests, planted),
            None => Selection {
                argv: self.argv.to_vec(),
                env: Vec::new(),
            },
        };
        let mut command = self.tools.command(&argv, memory)?;
        // Cargo names each file on one stream, and its tests on the other.
        command.argv.splice(
            ..0,
            ["/bin/sh", "-c", "exec \"$@\" 2>&1", "sh"].map(Into::into),
        );
        command.env.extend(
            env.into_iter()
                .map(|(name, value)| (name.into(), value.into())),
        );
        command
            .env
            .push(("GOCACHE".into(), self.folder.path().join(GO_CACHE).into()));
        command.env.push(("CARGO_INCREMENTAL".into(), "0".into()));
        let output = self.request.part.limits.output.0;
        let budget = ResourceLimits {
            cpu: time,
            wall: time * 2 + Duration::from_secs(1),
            memory: memory.0,
            output,
        };
        (self.request.part.before_run)();
        let run = report::run_undisturbed(budget, |budget| {
            Ok(self.sandbox.run(&command, &[], budget)?)
        })?;
        let mut printed = formats::without_colour(&String::from_utf8_lossy(&run.stdout));
        if self.format == ReportFormat::GoTest {
            printed = formats::plain_go_output(&printed);
        }
        let printed = printed
            .replace(&format!("{}/", self.folder.path().display()), "")
            .replace("file://", "");
        let mut reports = self.take_xml_files();
        reports.extend(reports.is_empty().then(|| printed.clone()));
        let mut attempt = Attempt {
            run,
            printed,
            tests: Vec::new(),
            has_finished: false,
            is_tampered: false,
        };
        let planted = self.framework.as_ref().map(|(_, name)| name.as_str());
        reports
            .iter()
            .for_each(|text| attempt.add(formats::read(self.format, text), planted));
        Ok(attempt)
    }

    /// The reports that the last run wrote. They are removed, so that none counts for the next.
    fn take_xml_files(&self) -> Vec<String> {
        let root = self.folder.path();
        let entries = WalkDir::new(root)
            .sort_by_file_name()
            .into_iter()
            .flatten()
            .filter(|it| it.file_type().is_file());
        let is_report = |path: &PathBuf| {
            path.extension().is_some_and(|it| it == "xml")
                && !self.teacher.iter().any(|it| root.join(&it.path) == *path)
        };
        let take = |path: PathBuf| {
            let bytes = Workspace::take(root, &path, self.request.part.limits.output.0)?;
            fs::remove_file(path).ok()?;
            Some(String::from_utf8_lossy(&bytes).into_owned())
                .filter(|it| it.contains("<testsuite"))
        };
        match self.format {
            ReportFormat::Junit => entries
                .map(walkdir::DirEntry::into_path)
                .filter(is_report)
                .filter_map(take)
                .collect(),
            _ => Vec::new(),
        }
    }

    fn end_of(&self, key: &str, attempt: &Attempt) -> TestReport {
        let end = TestReport::of_end(key, &attempt.run, self.request.part.limits);
        let crash = [
            "Segmentation fault",
            "Aborted",
            "Floating point exception",
            "stack overflow",
        ]
        .into_iter()
        .find(|it| attempt.printed.contains(it));
        let message = crash
            .filter(|_| end.status == Status::Error)
            .map(|it| format!("it crashed: {}", it.to_lowercase()));
        TestReport {
            output: self.for_people(&attempt.printed),
            message: message.unwrap_or(end.message),
            ..end
        }
    }

    /// What the command printed, without the lines about the planted test.
    fn for_people(&self, printed: &str) -> String {
        let is_ours = |line: &str| {
            self.framework
                .as_ref()
                .is_some_and(|(_, name)| line.contains(name))
        };
        CaseDetails::both_ends(
            Vec::from_iter(printed.lines().filter(|it| !is_ours(it)))
                .join("\n")
                .as_bytes(),
        )
    }
}

impl Attempt {
    fn add(&mut self, tests: Vec<TestReport>, planted: Option<&str>) {
        let is_planted = |test: &TestReport| Some(&*test.function) == planted;
        let last = tests
            .iter()
            .rposition(|it| is_planted(it) && it.status == Status::Pass);
        self.has_finished |= last.is_some();
        self.is_tampered |= tests
            .iter()
            .any(|it| is_planted(it) && it.status > Status::Skip && !it.message.contains("hook"));
        let mut places: HashMap<_, _> = self
            .tests
            .iter()
            .map(|it| it.key.clone())
            .zip(0..)
            .collect();
        for (at, test) in tests
            .into_iter()
            .enumerate()
            .filter(|(_, it)| !is_planted(it))
        {
            let test = TestReport {
                is_guarded: Some(at) < last,
                memory: self.run.usage.memory,
                ..test
            };
            match places.get(&test.key).map(|at: &usize| &mut self.tests[*at]) {
                Some(known) if test.status > known.status => *known = test,
                Some(_) => {}
                None => {
                    places.insert(test.key.clone(), self.tests.len());
                    self.tests.push(test);
                }
            }
        }
    }

    /// `None` unless the test reported, and what it reported can be believed.
    fn report_of(&self, test: &ListedTest) -> Option<TestReport> {
        let own = self.tests.iter().find(|it| it.key == test.key)?;
        (own.status != Status::Pass || own.is_guarded || !test.is_guarded).then(|| own.clone())
    }

    fn is_build_failure(&self) -> bool {
        let has_error = !prune::errors_in(&self.printed).is_empty()
            || ["ld returned", "SyntaxError"]
                .iter()
                .any(|it| self.printed.contains(it));
        has_error && !self.has_finished && self.tests.iter().all(|it| it.status != Status::Pass)
    }
}
