//! Loads a Kattis/ICPC package, in the legacy or the current format, with DOMjudge's additions.

mod cases;
mod data;
mod expectations;
mod files;
mod flags;
mod generators;
mod grading;
mod group_settings;
pub mod latex;
mod metadata;
mod programs;
mod statement;
mod submissions;
mod unpack;

use super::error::{Diagnostics, LoadError};
use data::DataGroup;
use files::PackageFiles;
use gavel_model::{
    CaseOutcome, Derivation, Diagnostic, KattisExtras, KnownSolution, Problem, ProblemKind,
    TimeSource, Verdict,
};
use metadata::Metadata;
use std::{
    io,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};
use submissions::Submissions;

const MARKERS: [&str; 2] = [metadata::FILE_NAME, metadata::DOMJUDGE_FILE_NAME];

/// A package that has been found. A zip is unpacked when first needed, and once.
#[derive(Debug)]
pub struct KattisPackage {
    pub name: String,
    /// The folder or the zip.
    pub path: PathBuf,
    files: OnceLock<Result<PackageFiles, Diagnostic>>,
}

/// The package, which is all but the contents of the test files.
struct PackageOutline<'a> {
    files: PackageFiles,
    metadata: Metadata,
    data: DataGroup,
    submissions: Submissions,
    /// Faults in the example submissions, which judging another does not need.
    side: Diagnostics,
    name: &'a str,
}

pub fn is_zip_name(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    extension.eq_ignore_ascii_case("zip") || extension.eq_ignore_ascii_case("kpp")
}

/// Why a file with the name of a zip is not a package.
pub fn fault_of_zip(path: &Path) -> Option<Diagnostic> {
    unpack::open(path).err()
}

pub fn is_marker(path: &Path) -> bool {
    MARKERS.iter().any(|marker| path.ends_with(marker))
}

impl KattisPackage {
    /// `name` is that of the folder or the file.
    pub fn at(path: &Path, name: &str) -> Option<KattisPackage> {
        let name = if MARKERS.iter().any(|marker| path.join(marker).is_file()) {
            name
        } else if is_zip_name(path) && path.is_file() && fault_of_zip(path).is_none() {
            name.rsplit_once('.')?.0
        } else {
            return None;
        };
        Some(KattisPackage {
            name: name.to_owned(),
            path: path.to_owned(),
            files: OnceLock::new(),
        })
    }

    fn files(&self) -> Result<&PackageFiles, LoadError> {
        let files = self.files.get_or_init(|| PackageFiles::open(&self.path));
        files.as_ref().map_err(|cause| self.fault(cause))
    }

    fn fault(&self, cause: &Diagnostic) -> LoadError {
        let mut diagnostics = Diagnostics::default();
        diagnostics.add_fault(|| cause.to_string());
        diagnostics.into_error(&self.name)
    }

    /// The package's folder. For a zip, that is where it is unpacked.
    pub fn folder(&self) -> &Path {
        match self.path.is_dir() {
            true => &self.path,
            false => self.files().map_or(&self.path, |files| &files.root),
        }
    }

    /// The files, with the package's constants.
    fn described(&self) -> Result<(PackageFiles, Metadata), LoadError> {
        let mut files = self.files()?.clone();
        let metadata = Metadata::read(&files).map_err(|cause| self.fault(&cause))?;
        files.constants = metadata.constants.clone();
        Ok((files, metadata))
    }

    fn outline(&self, diagnostics: &mut Diagnostics) -> Result<PackageOutline<'_>, LoadError> {
        let (files, metadata) = self.described()?;
        let data = data::read(&files, &metadata, diagnostics);
        let mut side = Diagnostics::default();
        // A derived time limit rests on them.
        let submissions = submissions::read(
            &files,
            &metadata,
            &data,
            if metadata.states_time {
                &mut side
            } else {
                diagnostics
            },
        );
        Ok(PackageOutline {
            submissions,
            side,
            name: &self.name,
            files,
            metadata,
            data,
        })
    }

    pub fn load(&self) -> Result<Problem, LoadError> {
        let mut diagnostics = Diagnostics::default();
        let problem = self
            .outline(&mut diagnostics)?
            .into_problem(&mut diagnostics);
        if !diagnostics.has_faults() {
            review_scores(&problem, &mut diagnostics);
        }
        match diagnostics.has_faults() {
            true => Err(diagnostics.into_error(&self.name)),
            false => Ok(Problem {
                warnings: diagnostics.warnings,
                missing_cases: diagnostics.missing_cases,
                ..problem
            }),
        }
    }

    pub fn known_solutions(&self) -> Result<Vec<KnownSolution>, LoadError> {
        let mut diagnostics = Diagnostics::default();
        let outline = self.outline(&mut diagnostics)?;
        if outline.side.has_faults() {
            return Err(outline.side.into_error(&self.name));
        }
        match diagnostics.has_faults() {
            true => Err(diagnostics.into_error(&self.name)),
            false => Ok(outline.submissions.solutions),
        }
    }

    /// The statement, in Markdown.
    pub fn statement(&self) -> io::Result<Option<String>> {
        let (files, _) = self.described().map_err(io::Error::other)?;
        statement::read(&files).map_err(io::Error::other)
    }

    /// Whether the link at `path`, within the package, is one to shared source that loading follows.
    pub fn follows_link(&self, path: &Path) -> bool {
        self.files().is_ok_and(|files| {
            path.strip_prefix(&files.root)
                .is_ok_and(|it| files.real(&it.to_string_lossy()).is_ok())
        })
    }

    /// The files that solvers may have, each with its name.
    pub fn attachments(&self) -> Vec<(String, PathBuf)> {
        self.files().map(statement::attachments).unwrap_or_default()
    }
}

impl PackageOutline<'_> {
    fn into_problem(self, diagnostics: &mut Diagnostics) -> Problem {
        let PackageOutline {
            files,
            metadata,
            data,
            submissions,
            name,
            ..
        } = self;
        let mut side = Diagnostics::default();
        let checking = programs::checking(&files, &metadata, &mut diagnostics.warnings);
        let checking = diagnostics.note(checking);
        let checking = checking.unwrap_or_default();
        let mut unchecked_parts = submissions.unchecked_parts;
        unchecked_parts.extend(data::unchecked(&files));
        let groups = cases::groups(&files, &metadata, &data, &checking, diagnostics);
        let kattis_extras = KattisExtras {
            samples: diagnostics
                .note(statement::samples(&files, &groups))
                .unwrap_or_default(),
            input_validators: side
                .note(programs::input_validators(&files, &mut unchecked_parts))
                .unwrap_or_default(),
            validator_args: data.validator_args(),
            included: diagnostics
                .note(programs::included(&files))
                .unwrap_or_default(),
            code_limit: metadata.code_limit,
            sums_output: metadata.version != metadata::Version::Legacy,
            side_faults: side.into_faults(),
            margins: metadata.margins,
            unchecked_parts,
            _unpacked: files.unpacked.clone().map(|folder| folder as _),
        };
        // DOMjudge reads a score whether or not the package announces one.
        let metadata = Metadata {
            validator_scores: metadata.validator_scores
                || metadata.is_scoring && programs::writes_score(&files),
            ..metadata
        };
        let group_tree = grading::group_tree(&data, &metadata, checking.is_custom(), diagnostics);
        let title = metadata.title.clone().or_else(|| statement::title(&files));
        Problem {
            name: name.to_owned(),
            title: title.unwrap_or_else(|| name.to_owned()),
            folder: Some(files.root.clone()),
            kind: ProblemKind::StandardInput,
            build: None,
            tests: None,
            environment: Default::default(),
            languages: metadata.languages.clone().unwrap_or_default(),
            reference: None,
            validator: None,
            explain: None,
            limits: metadata.limits,
            time_source: match metadata.states_time {
                true => TimeSource::Given,
                false => TimeSource::Pending(Arc::new(Derivation {
                    timing_solutions: submissions.timing_solutions,
                    factor: metadata.margins.below,
                    resolution: metadata.time_resolution,
                })),
            },
            language_limits: Default::default(),
            compare: flags::PLAIN,
            groups,
            checking,
            group_tree: Some(group_tree),
            kattis_extras: Some(Arc::new(kattis_extras)),
            pins: None,
            adopted: Vec::new(),
            include: Vec::new(),
            warnings: Vec::new(),
            missing_cases: Vec::new(),
        }
    }
}

/// What would otherwise show only once somebody has solved the problem.
fn review_scores(problem: &Problem, diagnostics: &mut Diagnostics) {
    if problem
        .group_tree
        .as_ref()
        .is_some_and(|it| it.has_open_scores())
    {
        if problem.max_score() == 0.0 {
            let name = &problem.name;
            let warning = format!("{name} states no highest score, so its maximum is shown as 0");
            diagnostics.warnings.push(warning);
        }
        return;
    }
    let passed = problem
        .cases()
        .map(|_| CaseOutcome::new(Verdict::Accepted, None));
    if let Some(fault) = problem.score(&Vec::from_iter(passed)).fault {
        diagnostics.add_fault(|| format!("if every case is passed, {}", fault.reason));
    }
}
