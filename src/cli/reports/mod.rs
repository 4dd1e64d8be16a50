//! What `judge` and `check` give besides their own report: a page, JUnit, a matrix, and the
//! changes since a baseline. Call `open` before judging, `compare` after each problem, and
//! `deliver` after printing the command's own report.

mod destination;

use super::{CliError, ExitStatus, Output};
use clap::{Args, ValueEnum};
use destination::Destination;
use gavel_engine::judge::{self, Judge, SubmissionSpec};
use gavel_model::{Change, Finding, Problem, Report, Severity, SubmissionResult, Topic, Verdict};
use gavel_report::{Batch, ProblemFault, baseline::Baseline, html, junit, terminal};
use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

#[derive(Args)]
#[group(id = "reports")]
pub struct Arguments {
    /// Also write the report as one self-contained web page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also write the report as JUnit XML, for CI
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// List what changed since this --json report; exit 1 if a case broke or became slower
    #[arg(long, value_name = "REPORT.json")]
    baseline: Option<PathBuf>,
    /// Show which group or case catches which solution
    #[arg(long, value_name = "BY", num_args = 0..=1, default_missing_value = "groups")]
    matrix: Option<MatrixBy>,
}

#[derive(Clone, Copy, ValueEnum)]
enum MatrixBy {
    Groups,
    Cases,
}

pub struct Reports {
    html: Option<Destination>,
    junit: Option<Destination>,
    baseline: Option<Baseline>,
    matrix: Option<MatrixBy>,
}

impl Arguments {
    /// Refuses what would otherwise fail only after all the judging.
    pub fn open(&self) -> Result<Reports, CliError> {
        let open = |flag, path: &Option<PathBuf>| {
            let destination = path.as_deref().map(|path| Destination::open(flag, path));
            destination.transpose()
        };
        let reports = Reports {
            baseline: self.baseline.as_deref().map(read_baseline).transpose()?,
            html: open("--html", &self.html)?,
            junit: open("--junit", &self.junit)?,
            matrix: self.matrix,
        };
        match (&reports.html, &reports.junit) {
            (Some(html), Some(junit)) if html.is_same_file_as(junit) => {
                Err(CliError::refused("--html and --junit name the same file"))
            }
            _ => Ok(reports),
        }
    }

    /// Opens the reports for a command that judges one problem, which a baseline of others says
    /// nothing about.
    pub fn open_for(&self, problem: &str) -> Result<Reports, CliError> {
        let reports = self.open()?;
        match &reports.baseline {
            Some(baseline) if baseline.problem(problem).is_none() => Err(CliError::refused(
                format!("the baseline has no results for {problem}"),
            )),
            _ => Ok(reports),
        }
    }
}

fn read_baseline(path: &Path) -> Result<Baseline, CliError> {
    let refused = |cause: String| {
        let path = path.display();
        CliError::refused(format!("the baseline {path} cannot be used: {cause}"))
    };
    let bytes = fs::read(path).map_err(|error| refused(error.to_string()))?;
    Baseline::parse(&bytes).map_err(|error| refused(error.to_string()))
}

impl Reports {
    /// If so, the judge must not reuse results: see `JudgeOptions::uncached_if`.
    pub fn has_baseline(&self) -> bool {
        self.baseline.is_some()
    }

    /// Fills in the report's `changes`, judging again whatever seems to have become slower.
    pub fn compare(
        &self,
        judge: &Judge,
        problem: &Problem,
        specs: &[SubmissionSpec],
        mut report: Report,
    ) -> Result<Report, judge::SessionError> {
        let Some(baseline) = &self.baseline else {
            return Ok(report);
        };
        let judge_again = |result: &SubmissionResult| {
            // Not the slow cases alone: a warm runtime is slower on its first ones.
            let cases = result.cases.iter();
            let passed = cases.filter(|case| case.verdict == Verdict::Accepted);
            let passed: HashSet<_> = passed.map(|case| &case.id).collect();
            let mut problem = problem.clone();
            problem.keep_cases(|_, case| passed.contains(&case.id));
            let spec = specs.iter().filter(|spec| spec.id == result.id);
            let again = judge.judge(&problem, &Vec::from_iter(spec.cloned()), &|_| {});
            again.map(|mut again| again.submissions.pop())
        };
        report.changes = Some(baseline.changes(&report, judge_again)?);
        Ok(report)
    }

    /// A note on each of the baseline's problems that is not among `names`.
    pub fn gone_problems(&self, names: &[&str]) -> Vec<Finding> {
        let earlier = self.baseline.iter().flat_map(|baseline| &baseline.problems);
        let gone = earlier.filter(|problem| !names.contains(&&*problem.name));
        let messages = gone.map(|problem| format!("{} is gone since the baseline", problem.name));
        let note = |message| Finding::new(Severity::Note, Topic::NoProblem, message);
        messages.map(note).collect()
    }

    /// `faults` are what is wrong apart from verdicts. The exit is the baseline's alone.
    pub fn deliver(
        &self,
        reports: &[&Report],
        faults: &[ProblemFault],
        output: Output,
    ) -> Result<ExitStatus, CliError> {
        let batch = Batch { reports, faults };
        if !output.json {
            output.text(&self.for_the_terminal(reports))?;
        }
        let junit = self.junit.as_ref().map(|file| {
            let text = junit::render(batch).map_err(CliError::failed)?;
            file.write(&text)
        });
        let html = self.html.as_ref().map(|file| {
            let text = html::render(batch).map_err(CliError::failed)?;
            file.write(&text)
        });
        if let Some(stop) = [junit, html].into_iter().flatten().find_map(Result::err) {
            // As a `CliError` it would put a second JSON object after the report.
            terminal::error(&stop.message);
            return Ok(stop.exit);
        }
        let mut changes = reports.iter().flat_map(|report| &report.changes).flatten();
        Ok(match changes.any(Change::is_regression) {
            true => ExitStatus::Unexpected,
            false => ExitStatus::AsExpected,
        })
    }

    fn for_the_terminal(&self, reports: &[&Report]) -> String {
        let matrices = reports.iter().flat_map(|report| match self.matrix {
            Some(MatrixBy::Groups) => terminal::matrix::by_groups(report),
            Some(MatrixBy::Cases) => terminal::matrix::by_cases(report),
            None => Vec::new(),
        });
        let changes = self
            .has_baseline()
            .then(|| terminal::changes::render(reports));
        let lines = matrices.chain(changes.into_iter().flatten());
        lines.map(|line| line + "\n").collect()
    }
}
