//! What a problem does to a submission before it is built: it names its language, adds files to
//! it, and may refuse it.

use super::{
    Judge, SubmissionSpec,
    prepared_submission::{PrepareError, PrepareErrorKind, PreparedSubmission},
};
use gavel_language::{BuildError, Language, Languages, RepairRules, submission};
use gavel_model::{Bytes, Diagnostic, FileSet, Location, Problem, SavedFile, quoted};
use std::sync::Arc;

/// The code or the extension of a language that gavel lacks.
pub(super) struct UnknownLanguage(pub String);

/// The format's code for a language.
fn code_of(language: &Language) -> &str {
    match language.name.as_str() {
        "python" => "python3",
        same => same,
    }
}

/// Whether the problem takes solutions in it.
pub fn takes_language(problem: &Problem, language: &Language) -> bool {
    let words = &problem.languages;
    let is_its = |path: &std::path::PathBuf| {
        language.extensions.iter().any(|own| {
            path.extension()
                .is_some_and(|it| it == own.trim_start_matches('.'))
        })
    };
    let fits_suite = problem
        .suite()
        .is_none_or(|suite| suite.layout.wanted.iter().any(is_its));
    fits_suite && (words.is_empty() || words.iter().any(|word| names_language(word, language)))
}

/// Whether a word in a list of `languages` stands for it. Python 2 is a language of its own there,
/// which gavel lacks.
fn names_language(word: &str, language: &Language) -> bool {
    let word = if word == "python3numpy" {
        "python3"
    } else {
        word
    };
    let others = language.aliases.iter().chain(&language.extensions);
    let mut words = others.chain([&language.name]);
    words.any(|own| own != "python2" && own.eq_ignore_ascii_case(word))
}

/// The error says that `word` names none of `languages`.
fn check_language(languages: &Languages, word: &str) -> Result<(), Diagnostic> {
    match languages.all().iter().any(|it| names_language(word, it)) {
        true => Ok(()),
        false => Err(Diagnostic::new(format!(
            "`languages` has {}, which names no language. There are: {}",
            quoted(word),
            languages.names()
        ))),
    }
}

/// The names of the languages that both `problem` and an assignment's `words` allow, to be put in
/// the place of the problem's own list. The error says what is wrong with the words.
pub fn narrowed_languages(
    languages: &Languages,
    problem: &Problem,
    words: &[&str],
) -> Result<Vec<String>, Diagnostic> {
    (words.iter()).try_for_each(|word| check_language(languages, word))?;
    let is_allowed = |language: &&Arc<Language>| {
        takes_language(problem, language) && words.iter().any(|it| names_language(it, language))
    };
    let allowed = languages.all().iter().filter(is_allowed);
    let names = Vec::from_iter(allowed.map(|language| language.name.clone()));
    if names.is_empty() {
        let (name, taken) = (&problem.name, problem.languages.join(", "));
        return Err(Diagnostic::new(format!(
            "`languages` allows none of those that {name} takes, which are: {taken}"
        )));
    }
    Ok(names)
}

/// A Kattis package may list languages that gavel lacks; any other problem may not.
pub(super) fn check_languages(languages: &Languages, problem: &Problem) -> Result<(), Diagnostic> {
    let mut words = (problem.languages.iter()).filter(|_| problem.kattis_extras.is_none());
    let checked = words.try_for_each(|word| check_language(languages, word));
    checked.map_err(|fault| fault.at(&problem.name))
}

fn extension(file: &SavedFile) -> String {
    let extension = file.path.extension().unwrap_or_default();
    extension.to_string_lossy().into_owned()
}

/// The language of a package's program, where the format's rules find another than gavel's would.
pub(super) fn language_by_format(
    languages: &Languages,
    saved: &FileSet,
    stated: Option<&str>,
) -> Result<Option<Arc<Language>>, UnknownLanguage> {
    let implied = saved.files.iter().find_map(|file| {
        let first = file.bytes.split(|byte| *byte == b'\n').next()?;
        let is_old = first.starts_with(b"#!") && first.windows(7).any(|it| it == b"python2");
        match extension(file).as_str() {
            "C" => Some("cpp"),
            "py" if is_old => Some("python2"),
            _ => None,
        }
    });
    let with_code = |code: &str| {
        let found = languages
            .all()
            .iter()
            .find(|it| code_of(it) == code.trim_end_matches("numpy"));
        found
            .cloned()
            .ok_or_else(|| UnknownLanguage(code.to_owned()))
    };
    stated.or(implied).map(with_code).transpose()
}

/// The same, but any unknown extension is an error too. A package holds solutions in many
/// languages, and sometimes what a compiler left behind.
pub(super) fn language_of(
    languages: &Languages,
    saved: &FileSet,
    stated: Option<&str>,
) -> Result<Option<Arc<Language>>, UnknownLanguage> {
    if let Some(language) = language_by_format(languages, saved, stated)? {
        return Ok(Some(language));
    }
    let mut extensions = saved.files.iter().map(extension);
    let is_script = matches!(&saved.files[..], [only] if only.bytes.starts_with(b"#!"));
    match is_script
        || extensions
            .clone()
            .any(|it| languages.with_extension(&it).is_some())
    {
        true => Ok(None),
        false => Err(UnknownLanguage(format!(
            ".{}",
            extensions.next().unwrap_or_default()
        ))),
    }
}

impl PreparedSubmission {
    /// A solution to `problem`.
    pub fn admitted(
        judge: &Judge,
        problem: &Problem,
        spec: &SubmissionSpec,
    ) -> Result<Self, PrepareError> {
        let unpacked = unpacked(judge, problem, spec).map_err(|why| PrepareError {
            cause: PrepareErrorKind::Unreadable(why.to_string()),
            language: None,
            style: None,
        })?;
        let spec = unpacked.as_ref().unwrap_or(spec);
        if let Some(layout) = problem.layout() {
            return PreparedSubmission::of_project(judge, problem, layout, spec);
        }
        let rules = match spec.is_own {
            true => RepairRules::LENIENT,
            false => RepairRules {
                environment: problem.environment,
                repairs: judge.settings.repairs || spec.is_known,
            },
        };
        let signature = problem.signature();
        let read = |it: &SubmissionSpec| {
            PreparedSubmission::new(judge, signature, &problem.include, it, rules)
        };
        // A package's example submissions must keep to its list, as its format demands.
        let is_exempt = spec.is_own || spec.is_known && spec.expectations.is_none();
        let is_restricted = !problem.languages.is_empty() && !is_exempt;
        if problem.kattis_extras.is_none() && !is_restricted {
            return read(spec);
        }
        let Ok(mut saved) = submission::read(&spec.location) else {
            return read(spec);
        };
        let mut spec = spec.clone();
        if let Some(expectations) = spec
            .expectations
            .as_ref()
            .filter(|_| spec.language.is_none())
        {
            let found = language_of(&judge.languages, &saved, expectations.language.as_deref());
            spec.language = found.map_err(|UnknownLanguage(name)| PrepareError {
                cause: PrepareErrorKind::Foreign(name),
                language: None,
                style: None,
            })?;
        }
        if is_restricted && spec.language.is_none() && saved.files.len() > 1 {
            spec.language = only_taken_language(&judge.languages, problem, &saved.files);
        }
        let given = given_files(&judge.languages, problem, &saved.files);
        if let Ok((chosen, _)) = spec.read(judge, signature, &given) {
            saved = chosen;
            if !given.is_empty() {
                spec.location = Location::Memory(saved.clone());
            }
        }
        let alone = read(&spec);
        let language = match &alone {
            Ok(prepared) => prepared.language().cloned(),
            Err(PrepareError { language: None, .. }) => return alone,
            Err(prepare_error) => prepare_error.language.clone(),
        };
        let refusal = wrong_language(problem, language.as_deref()).filter(|_| is_restricted);
        if let Some(message) = refusal.or_else(|| too_long(problem, &saved)) {
            let notes = Vec::new();
            return Err(PrepareError {
                cause: PrepareErrorKind::Build(BuildError::Rejected { message, notes }),
                language,
                style: None,
            });
        }
        let included = language.as_deref().and_then(|it| included_for(problem, it));
        let Some(included) = included else {
            return alone;
        };
        saved
            .files
            .retain(|own| included.iter().all(|file| file.path != own.path));
        saved.files.extend_from_slice(included);
        read(&SubmissionSpec {
            location: Location::Memory(saved),
            language,
            ..spec
        })
    }
}

/// `None` unless it is an archive on disk.
fn unpacked(
    judge: &Judge,
    problem: &Problem,
    spec: &SubmissionSpec,
) -> std::io::Result<Option<SubmissionSpec>> {
    let is_archive = matches!(&spec.location, Location::Disk(path) if path.is_file() && gavel_problem::archive::archive_stem(&path.to_string_lossy()).is_some());
    if !is_archive {
        return Ok(None);
    }
    let files = super::work_in(&judge.languages, problem, submission::read(&spec.location)?)?;
    Ok(Some(SubmissionSpec {
        location: Location::Memory(files),
        ..spec.clone()
    }))
}

fn included_for<'p>(problem: &'p Problem, language: &Language) -> Option<&'p Vec<SavedFile>> {
    let included = &problem.kattis_extras.as_ref()?.included;
    let folders = [
        code_of(language),
        if language.name == "python" {
            "python3numpy"
        } else {
            "default"
        },
        "default",
    ];
    folders.iter().find_map(|name| included.get(*name))
}

/// What a package lays over a solution in any of the languages of `files`.
pub fn given_files<'p, 'f>(
    languages: &Languages,
    problem: &'p Problem,
    files: impl IntoIterator<Item = &'f SavedFile>,
) -> Vec<&'p SavedFile> {
    let own = files
        .into_iter()
        .filter_map(|file| languages.with_extension(&extension(file)));
    let own: std::collections::BTreeMap<_, _> = own.map(|it| (&it.name, it)).collect();
    let folders = own.values().filter_map(|it| included_for(problem, it));
    folders.flatten().collect()
}

/// In a folder of several languages, the one that the problem takes is the solution's.
pub fn only_taken_language<'a>(
    languages: &Languages,
    problem: &Problem,
    files: impl IntoIterator<Item = &'a SavedFile>,
) -> Option<Arc<Language>> {
    let languages = files
        .into_iter()
        .filter_map(|file| languages.with_extension(&extension(file)));
    let mut taken = languages.filter(|language| takes_language(problem, language));
    let first = taken.next()?;
    taken.all(|it| it.name == first.name).then(|| first.clone())
}

/// An executable has no language, and so is in none of those that the problem takes.
pub(super) fn wrong_language(problem: &Problem, language: Option<&Language>) -> Option<String> {
    let what = match language {
        Some(language) if takes_language(problem, language) => return None,
        Some(language) => format!("is in {}", language.title),
        None => "is an executable".to_owned(),
    };
    let taken = problem.languages.join(", ");
    Some(format!(
        "This problem takes solutions only in: {taken}. This one {what}, so it was not run."
    ))
}

fn too_long(problem: &Problem, saved: &FileSet) -> Option<String> {
    let limit = problem.kattis_extras.as_ref()?.code_limit?;
    let size = Bytes(saved.files.iter().map(|file| file.bytes.len() as u64).sum());
    (size > limit)
        .then(|| format!("It is {size} long, and this problem's limit for code is {limit}."))
}
