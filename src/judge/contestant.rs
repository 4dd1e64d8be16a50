//! A submission, reference or generator that has been read, and is built when first needed.

use super::{Entrant, Judge, Setback, headers};
use crate::{
    cache::Key,
    language::{BuildError, Language, Program, RepairRules, Toolchain},
    model::{
        KnownSolution, Limits, Location, Problem, Saved, SavedFile, Signature, Style, Verdict,
    },
    submission::{self, Context, Refusal, Submission},
};
use std::{
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

pub struct Contestant {
    pub submission: Submission,
    /// Of all that decides what it is built into.
    pub key: Key,
    toolchain: Option<Arc<Toolchain>>,
    program: OnceLock<Result<Arc<Program>, BuildError>>,
}

/// Why something cannot be run, with as much as is known of it.
#[derive(Clone, Debug)]
pub struct Obstacle {
    pub cause: Cause,
    pub language: Option<Arc<Language>>,
    pub style: Option<Style>,
}

#[derive(Clone, Debug)]
pub enum Cause {
    Unreadable(String),
    /// A package's own program is in this language, or has this extension, which gavel lacks.
    Foreign(String),
    Build(BuildError),
}

impl Entrant {
    pub fn of_the_problem(location: &Location) -> Entrant {
        Entrant {
            is_own: true,
            ..Entrant::new("the reference".to_owned(), location.clone())
        }
    }

    pub fn known(solution: KnownSolution) -> Entrant {
        Entrant {
            expected: solution.expected,
            terms: solution.terms,
            is_known: true,
            ..Entrant::new(solution.id, solution.location)
        }
    }

    /// Its files, and where their paths start. From a folder they are chosen as `grade` chooses.
    /// What is in memory has been chosen already, and a problem's own programs are taken whole.
    pub(super) fn read(
        &self,
        judge: &Judge,
        signature: Option<&Signature>,
        given: &[&SavedFile],
    ) -> Result<(Saved, Location), String> {
        let saved = submission::read(&self.location)?;
        match &self.location {
            Location::Disk(folder) if folder.is_dir() && !self.is_own && !self.is_known => {
                let context = Context {
                    languages: &judge.languages,
                    signature,
                    language: self.language.as_ref(),
                    style: self.style,
                };
                let (saved, root) = submission::solution_in(saved, given, context)?;
                Ok((saved, Location::Disk(folder.join(root))))
            }
            whole => Ok((saved, whole.clone())),
        }
    }

    /// Expected to pass every case.
    pub fn new(id: String, location: Location) -> Entrant {
        Entrant {
            id,
            location,
            expected: Verdict::Accepted,
            terms: None,
            is_known: false,
            is_own: false,
            language: None,
            style: None,
        }
    }
}

impl Contestant {
    /// `include` are the folders of shared headers.
    pub fn new(
        judge: &Judge,
        signature: Option<&Signature>,
        include: &[PathBuf],
        entrant: &Entrant,
        rules: RepairRules,
    ) -> Result<Contestant, Obstacle> {
        let unknown = |cause| Obstacle {
            cause,
            language: None,
            style: None,
        };
        let unreadable = |why| unknown(Cause::Unreadable(why));
        let (mut saved, location) = entrant.read(judge, signature, &[]).map_err(unreadable)?;
        // Alone it is read as C++, and the headers that it brings in must not change that.
        let is_header = matches!(&saved.files[..], [only] if headers::is_header(&only.path));
        let implied = judge.languages.named("cpp").filter(|_| is_header);
        headers::add_shared(&mut saved, &location, include).map_err(unreadable)?;
        let context = Context {
            languages: &judge.languages,
            signature,
            language: entrant.language.as_ref().or(implied),
            style: entrant.style,
        };
        let submission = Submission::new(&saved, context).and_then(|found| match found {
            Submission::Source(source) => source.under(rules).map(Submission::Source),
            executable => Ok(executable),
        });
        let submission = submission.map_err(|refusal| match refusal {
            Refusal::Unreadable(why) => unknown(Cause::Unreadable(why)),
            Refusal::NoSolution { language, message } => {
                let cause = Cause::Build(BuildError::Rejected {
                    message,
                    notes: Vec::new(),
                });
                Obstacle {
                    language,
                    ..unknown(cause)
                }
            }
        })?;
        let mut contestant = Contestant {
            submission,
            key: Key::of("").finish(),
            toolchain: None,
            program: OnceLock::new(),
        };
        let language = match &contestant.submission {
            Submission::Source(source) => Some(&source.language),
            Submission::Executable(script) => language_of_interpreter(judge, &script.interpreter),
        };
        let toolchain = language
            .map(|language| judge.builder.toolchain(language))
            .transpose();
        let key = Key::of("build")
            .bytes(concat!(env!("CARGO_PKG_VERSION"), "+", env!("GAVEL_BUILD")))
            .setting(&(judge.workspace.level(), signature, entrant.style, language))
            .setting(&rules);
        contestant.toolchain = toolchain.map_err(|error| contestant.obstacle(error))?;
        let key = contestant
            .toolchain
            .iter()
            .fold(key, |key, toolchain| key.key(toolchain.identity));
        let files = saved.files.iter();
        contestant.key = files
            .fold(key, |key, file| key.setting(&file.path).bytes(&file.bytes))
            .finish();
        Ok(contestant)
    }

    pub fn language(&self) -> Option<&Arc<Language>> {
        match &self.submission {
            Submission::Source(source) => Some(&source.language),
            Submission::Executable(_) => None,
        }
    }

    /// To be built as its language's `debug` table says, if there is one.
    pub fn for_debugging(mut self) -> Contestant {
        if let Submission::Source(source) = &mut self.submission
            && let Some(debug) = source.language.debug.clone()
        {
            source.language = debug;
            self.key = Key::of("debug build").key(self.key).finish();
        }
        self
    }

    pub fn limits(&self, problem: &Problem) -> Limits {
        match self.language() {
            Some(language) => language.stretch(problem.limits_for(Some(&language.name))),
            None => problem.limits,
        }
    }

    pub fn style(&self) -> Style {
        match &self.submission {
            Submission::Source(source) => source.style(),
            Submission::Executable(_) => Style::Binary,
        }
    }

    pub fn obstacle(&self, error: BuildError) -> Obstacle {
        Obstacle {
            cause: Cause::Build(error),
            language: self.language().cloned(),
            style: Some(self.style()),
        }
    }

    pub fn program(&self, judge: &Judge) -> Result<Arc<Program>, BuildError> {
        self.program
            .get_or_init(|| self.build(judge).map(Arc::new))
            .clone()
    }

    /// `None` if nothing has needed its program.
    pub fn built(&self) -> Option<Result<Arc<Program>, BuildError>> {
        self.program.get().cloned()
    }

    fn build(&self, judge: &Judge) -> Result<Program, BuildError> {
        let source = match &self.submission {
            Submission::Source(source) => source,
            Submission::Executable(file) => {
                let interpreter = self.interpreter(&file.interpreter)?;
                return Ok(Program::executable(
                    &judge.workspace,
                    &file.bytes,
                    interpreter,
                    self.toolchain.clone(),
                )?);
            }
        };
        let rejection = Key::of("rejection").key(self.key).finish();
        if judge.settings.reuses_results
            && let Some((message, notes)) = judge.cache.load(rejection)
        {
            return Err(BuildError::Rejected { message, notes });
        }
        let _sharing = judge.share_machine();
        let built = judge.builder.build(&source.language, self.key, source);
        if let Err(BuildError::Rejected { message, notes }) = &built {
            judge.cache.store(rejection, &(message, notes));
        }
        let data = source.data_files();
        Ok(built?.with_data(&data.files, &data.start)?)
    }

    /// A `#!` line as a command that works in the sandbox, where `env` would miss a version
    /// manager's interpreter, and fail in a way that looks like the script's fault.
    fn interpreter(&self, line: &[String]) -> Result<Vec<String>, BuildError> {
        let Some((name, options)) = without_env(line).split_first() else {
            return Ok(Vec::new());
        };
        let found = match &self.toolchain {
            Some(toolchain) => Some(toolchain.tool().to_owned()),
            None => which::which_in(name, Some(Toolchain::search_path(None)), "/").ok(),
        };
        let missing = || {
            BuildError::NoToolchain(format!(
                "its #! line names {name}, which is not installed system-wide"
            ))
        };
        let found = found.ok_or_else(missing)?.display().to_string();
        Ok([&[found], options].concat())
    }
}

fn without_env(line: &[String]) -> &[String] {
    match line {
        [env, split, rest @ ..] if env.ends_with("/env") && split == "-S" => rest,
        [env, rest @ ..] if env.ends_with("/env") => rest,
        _ => line,
    }
}

fn language_of_interpreter<'a>(judge: &'a Judge, line: &[String]) -> Option<&'a Arc<Language>> {
    let name = Path::new(without_env(line).first()?).file_name()?;
    let mut languages = judge.languages.all().iter();
    languages.find(|language| *name == *language.tool || *name == *language.name)
}

impl From<BuildError> for Setback {
    fn from(error: BuildError) -> Setback {
        match error {
            BuildError::Rejected { message, .. } | BuildError::TimedOut(message) => {
                Setback::Problem(format!("does not compile:\n{message}"))
            }
            BuildError::NoToolchain(cause) => {
                Setback::NoToolchain(format!("could not be built: {cause}"))
            }
            BuildError::Judge(cause) => Setback::Judge(format!("could not be built: {cause}")),
        }
    }
}

impl From<Cause> for Setback {
    fn from(cause: Cause) -> Setback {
        match cause {
            Cause::Unreadable(why) => Setback::Problem(format!("cannot be used: {why}")),
            Cause::Foreign(name) => {
                Setback::NoToolchain(format!("is not run: gavel has no language for {name}"))
            }
            Cause::Build(error) => error.into(),
        }
    }
}

impl Setback {
    /// Puts `subject` in front of the message.
    pub(super) fn about(self, subject: &str) -> Setback {
        match self {
            Setback::Problem(message) => Setback::Problem(format!("{subject} {message}")),
            Setback::Judge(message) => Setback::Judge(format!("{subject} {message}")),
            Setback::NoToolchain(message) => Setback::NoToolchain(format!("{subject} {message}")),
        }
    }
}
