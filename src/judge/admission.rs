//! What a package does to a submission before it is built: it names its language, adds files to
//! it, and may refuse it.

use super::{
    Entrant, Judge,
    contestant::{Cause, Contestant, Obstacle},
};
use crate::{
    language::{BuildError, Language, Languages},
    model::{Bytes, Location, Problem, Saved, SavedFile},
    submission,
};
use std::sync::Arc;

/// The format's code for a language.
fn code_of(language: &Language) -> &str {
    match language.name.as_str() {
        "python" => "python3",
        same => same,
    }
}

/// Whether the problem takes solutions in it.
pub fn takes_language(problem: &Problem, language: &Language) -> bool {
    let codes = problem
        .provisions
        .as_ref()
        .and_then(|it| it.languages.as_ref());
    codes.is_none_or(|codes| codes.iter().any(|code| code == code_of(language)))
}

fn extension(file: &SavedFile) -> String {
    let extension = file.path.extension().unwrap_or_default();
    extension.to_string_lossy().into_owned()
}

/// The language of a package's program, where the format's rules find another than gavel's would.
/// The error names one that this machine lacks.
pub(super) fn language_by_format(
    languages: &Languages,
    saved: &Saved,
    stated: Option<&str>,
) -> Result<Option<Arc<Language>>, String> {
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
        let found = languages.all().iter().find(|it| code_of(it) == code);
        found.cloned().ok_or_else(|| code.to_owned())
    };
    stated.or(implied).map(with_code).transpose()
}

/// The same, but any unknown extension is an error too. A package holds solutions in many
/// languages, and sometimes what a compiler left behind.
pub(super) fn language_of(
    languages: &Languages,
    saved: &Saved,
    stated: Option<&str>,
) -> Result<Option<Arc<Language>>, String> {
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
        false => Err(format!(".{}", extensions.next().unwrap_or_default())),
    }
}

impl Contestant {
    /// A solution to `problem`.
    pub fn admitted(judge: &Judge, problem: &Problem, entrant: &Entrant) -> Result<Self, Obstacle> {
        let read =
            |it: &Entrant| Contestant::new(judge, problem.signature.as_ref(), &problem.include, it);
        let Some(provisions) = &problem.provisions else {
            return read(entrant);
        };
        let Ok(mut saved) = submission::read(&entrant.location) else {
            return read(entrant);
        };
        let mut entrant = entrant.clone();
        if let Some(terms) = entrant
            .terms
            .as_ref()
            .filter(|_| entrant.language.is_none())
        {
            let found = language_of(&judge.languages, &saved, terms.language.as_deref());
            entrant.language = found.map_err(|name| Obstacle {
                cause: Cause::Foreign(name),
                language: None,
                style: None,
            })?;
        }
        let alone = read(&entrant);
        let language = match &alone {
            Ok(contestant) => contestant.language().cloned(),
            Err(Obstacle { language: None, .. }) => return alone,
            Err(obstacle) => obstacle.language.clone(),
        };
        if let Some(message) = refusal(problem, &saved, language.as_deref()) {
            let notes = Vec::new();
            return Err(Obstacle {
                cause: Cause::Build(BuildError::Rejected { message, notes }),
                language,
                style: None,
            });
        }
        let included = language.as_deref().and_then(|language| {
            let folders = [code_of(language), "default"];
            folders
                .iter()
                .find_map(|name| provisions.included.get(*name))
        });
        let Some(included) = included else {
            return alone;
        };
        saved
            .files
            .retain(|own| included.iter().all(|file| file.path != own.path));
        saved.files.extend_from_slice(included);
        read(&Entrant {
            location: Location::Memory(saved),
            language,
            ..entrant
        })
    }
}

fn refusal(problem: &Problem, saved: &Saved, language: Option<&Language>) -> Option<String> {
    let provisions = problem.provisions.as_ref()?;
    let size = Bytes(saved.files.iter().map(|file| file.bytes.len() as u64).sum());
    let is_taken = language.is_some_and(|it| takes_language(problem, it));
    match (&provisions.languages, provisions.code_limit) {
        (Some(codes), _) if !is_taken => Some(format!(
            "This problem takes solutions only in: {}.",
            codes.join(", ")
        )),
        (_, Some(limit)) if size > limit => Some(format!(
            "It is {size} long, and this problem's limit for code is {limit}."
        )),
        _ => None,
    }
}
