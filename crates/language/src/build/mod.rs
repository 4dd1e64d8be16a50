//! Turns a submission's candidates into a program: in a sandbox, and once for each content.

mod compile;
mod precompiled;
mod program;
mod runtime_support;
mod script;
mod tools;

use crate::Variant;
use crate::limits::{self, Stopped};
pub use program::Program;
pub use script::ScriptedBuild;
pub use tools::{CompiledFiles, Tools};

use super::{
    BuildCandidate, BuildCandidates, Language, Languages, SourceFile, Toolchain,
    candidate::notes_with_repairs, toolchain::ToolchainError,
};
use crate::{cache::Cache, messages};
use compile::{Compiled, WarmCompiler};
use gavel_model::Key;
use gavel_sandbox::{SandboxError, Workspace};
use program::BuildOutput;
use runtime_support::RuntimeSupport;
use std::{
    collections::{BTreeMap, BTreeSet},
    io,
    sync::{Arc, Mutex, OnceLock},
};

/// Each costs a round of compiling.
const MAX_MISSING_HEADERS: usize = 24;

#[derive(Clone, Debug)]
pub enum BuildError {
    /// The submission's own fault.
    Rejected {
        message: String,
        notes: Vec<String>,
    },
    /// It took too long or started too many threads, which on another day or machine it might not.
    TimedOut(String),
    NoToolchain(String),
    Judge(String),
}

impl From<SandboxError> for BuildError {
    fn from(fault: SandboxError) -> Self {
        BuildError::Judge(fault.to_string())
    }
}

impl From<Stopped> for BuildError {
    fn from(why: Stopped) -> Self {
        match why {
            Stopped::OutOfTime => BuildError::TimedOut(format!("The build was stopped: {why}.")),
            Stopped::Interrupted => BuildError::Judge(why.to_string()),
        }
    }
}

impl From<io::Error> for BuildError {
    fn from(error: io::Error) -> Self {
        BuildError::Judge(format!(
            "the judge could not read or write its own files: {error}"
        ))
    }
}

pub struct Builder {
    workspace: Arc<Workspace>,
    cache: Arc<Cache>,
    language_states: BTreeMap<String, BTreeMap<Variant, LanguageState>>,
}

/// What is set up at most once for a language, when first needed.
#[derive(Default)]
struct LanguageState {
    toolchain: OnceLock<Result<Arc<Toolchain>, ToolchainError>>,
    runtime_support: OnceLock<Result<Arc<RuntimeSupport>, BuildError>>,
    health: OnceLock<Result<(), BuildError>>,
    warm_compiler: Mutex<Option<WarmCompiler>>,
}

impl Builder {
    pub fn new(languages: &Languages, workspace: Arc<Workspace>, cache: Arc<Cache>) -> Builder {
        let states = |language: &Arc<Language>| {
            let fallbacks = std::iter::successors(Some(language), |it| it.fallback.as_ref());
            let variants = fallbacks.chain(&language.debug).chain(&language.memcheck);
            let own = variants.map(|it| (it.variant, LanguageState::default()));
            (language.name.clone(), own.collect())
        };
        Builder {
            workspace,
            cache,
            language_states: languages.all().iter().map(states).collect(),
        }
    }

    fn language_state(&self, language: &Language) -> &LanguageState {
        &self.language_states[&language.name][&language.variant]
    }

    pub fn toolchain(&self, language: &Language) -> Result<Arc<Toolchain>, BuildError> {
        let find = || Toolchain::find(language, Some(&self.cache)).map(Arc::new);
        let found = self.language_state(language).toolchain.get_or_init(find);
        found
            .clone()
            .map_err(|cause| BuildError::NoToolchain(cause.to_string()))
    }

    fn runtime_support(&self, language: &Arc<Language>) -> Result<Arc<RuntimeSupport>, BuildError> {
        let make = || {
            let toolchain = self.toolchain(language)?;
            RuntimeSupport::get(language.clone(), toolchain, &self.workspace, &self.cache)
                .map(Arc::new)
        };
        self.language_state(language)
            .runtime_support
            .get_or_init(make)
            .clone()
    }

    /// Makes now what would otherwise be made when a build first needs it.
    pub fn prepare(&self, language: &Arc<Language>) -> Result<(), BuildError> {
        self.precompiled(
            &*self.runtime_support(language)?,
            precompiled::Headers::Prelude,
            true,
        );
        self.prelude_names(&*self.runtime_support(language)?)?;
        let mut fallback = language.fallback.iter();
        fallback.try_for_each(|it| self.runtime_support(it).map(drop))
    }

    /// Whether this was the language's first use, and `prepare` has more to do.
    pub fn is_half_prepared(&self, language: &Language) -> bool {
        let support = self.language_state(language).runtime_support.get();
        support.is_some_and(|it| it.as_ref().is_ok_and(|it| it.is_new))
            && (language.prelude_header.is_some() || language.fallback.is_some())
    }

    /// Whether a second build would only wait: for the support files, or for the warm compiler.
    pub fn builds_one_at_a_time(&self, language: &Language) -> bool {
        let is_unprepared = !language.prepare.is_empty()
            && self
                .language_state(language)
                .runtime_support
                .get()
                .is_none();
        is_unprepared || language.warm_compiler.is_some()
    }

    /// `key` must stand for all that the candidates, the language and the toolchain hold.
    pub fn build(
        &self,
        language: &Arc<Language>,
        key: Key,
        submission: &dyn BuildCandidates,
    ) -> Result<Program, BuildError> {
        let Some(fallback) = &language.fallback else {
            return self.build_in(language, key, submission);
        };
        let other_key = Key::of("fallback build").key(key).finish();
        if let Some(built) = BuildOutput::load(&self.cache, other_key) {
            return Ok(Program::built(
                &self.workspace,
                self.runtime_support(fallback)?,
                built,
            )?);
        }
        let usual = self.build_in(language, key, submission);
        match (&usual, &fallback.when) {
            (Err(BuildError::Rejected { .. }), None) => {
                self.build(fallback, other_key, submission).or(usual)
            }
            (Err(BuildError::Rejected { message, .. }), Some(when))
                if when.is_found_in(message) =>
            {
                self.build(fallback, other_key, submission)
            }
            _ => usual,
        }
    }

    fn build_in(
        &self,
        language: &Arc<Language>,
        key: Key,
        submission: &dyn BuildCandidates,
    ) -> Result<Program, BuildError> {
        let runtime_support = self.runtime_support(language)?;
        let built = match BuildOutput::load(&self.cache, key) {
            Some(built) => built,
            None => {
                let built = self.first_that_builds(&runtime_support, submission)?;
                let built = built.using(limits::within(|| submission.uses())?);
                built.store(&self.cache, key);
                built
            }
        };
        Ok(Program::built(&self.workspace, runtime_support, built)?)
    }

    fn first_that_builds(
        &self,
        runtime_support: &RuntimeSupport,
        submission: &dyn BuildCandidates,
    ) -> Result<BuildOutput, BuildError> {
        let syntax = runtime_support.language.syntax;
        let fallback = runtime_support.language.fallback.as_ref();
        let fallback_sign = fallback.and_then(|it| it.when.as_ref());
        let mut missing_headers = BTreeSet::new();
        let (errors, candidate) = 'rounds: loop {
            let mut explanation = None;
            for candidate in limits::within(|| submission.candidates(&missing_headers))? {
                if self.prelude_has_any(runtime_support, &candidate.must_not_be_in_prelude)? {
                    continue;
                }
                let errors = match self.compile(runtime_support, &candidate)? {
                    Compiled::Built(built) => return Ok(built),
                    Compiled::Errors(errors) => errors,
                };
                // The fallback's own errors are shown in place of these.
                if fallback_sign.is_some_and(|it| it.is_found_in(&errors)) {
                    return Err(BuildError::Rejected {
                        message: errors,
                        notes: Vec::new(),
                    });
                }
                if let Some(header) = syntax.and_then(|it| it.frontend().missing_name(&errors))
                    && candidate.finds_missing
                    && missing_headers.len() < MAX_MISSING_HEADERS
                    && missing_headers.insert(header.to_owned())
                {
                    continue 'rounds;
                }
                if candidate.explains_failure || explanation.is_none() {
                    explanation = Some((errors, candidate));
                }
            }
            let none = || BuildError::Judge("there was nothing to compile".to_owned());
            break explanation.ok_or_else(none)?;
        };

        self.check_health(runtime_support)?;
        // The import of a missing library may have been left out, which the notes then say.
        let notes = notes_with_repairs(&candidate.notes, &candidate.repairs);
        let (uses, evidence) = (
            limits::within(|| submission.uses())?,
            [&errors, &*notes.join("\n")].join("\n"),
        );
        if let Some(advice) =
            (runtime_support.language).missing_library(&runtime_support.toolchain, &uses, &evidence)
        {
            return Err(BuildError::NoToolchain(advice));
        }
        let mut message = match messages::blames_driver(&errors) {
            true => submission.wrong_signature(),
            false => {
                messages::with_original_names(&errors, &messages::names_of(&candidate), syntax)
            }
        };
        let warning = runtime_support
            .toolchain
            .age_warning(&runtime_support.language);
        for sentence in submission.advice(&errors).into_iter().chain(warning) {
            message = format!("{message}\n{sentence}");
        }
        Err(BuildError::Rejected { message, notes })
    }

    /// A compiler that rejects even the simplest program is broken, and its errors are ours.
    fn check_health(&self, runtime_support: &RuntimeSupport) -> Result<(), BuildError> {
        let title = &runtime_support.language.title;
        let check = || {
            let (Some(example), [extension, ..]) = (
                &runtime_support.language.example,
                &runtime_support.language.extensions[..],
            ) else {
                return Ok(());
            };
            let main = format!("Main.{extension}");
            let files = vec![SourceFile::generated(&main, example.as_str())];
            match self.compile(runtime_support, &BuildCandidate::program(files, &main)) {
                Ok(Compiled::Built(_)) => Ok(()),
                Ok(Compiled::Errors(errors))
                | Err(
                    BuildError::Rejected {
                        message: errors, ..
                    }
                    | BuildError::TimedOut(errors),
                ) => {
                    let cause = format!("the {title} toolchain cannot build even an empty program");
                    Err(BuildError::Judge(format!("{cause}:\n{errors}")))
                }
                Err(other) => Err(other),
            }
        };
        self.language_state(&runtime_support.language)
            .health
            .get_or_init(check)
            .clone()
    }
}
