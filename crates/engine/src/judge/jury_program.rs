//! Reads, builds and runs a program of the problem's own: a generator, a validator, a checker, an
//! interactor or `explain`.

use super::{
    Judge, JudgeError, SubmissionSpec,
    admission::{self, UnknownLanguage},
    headers,
    prepared_submission::{PrepareErrorKind, PreparedSubmission},
    runner, termination,
};
use gavel_language::{BuildError, Program, RepairRules, ScriptedBuild, submission};
use gavel_model::{FileSet, Key, Limits, Location, Problem, Verdict};
use gavel_sandbox::{Command, Run, Sandbox, SandboxError, Termination};
use std::{
    ffi::OsString,
    io,
    path::PathBuf,
    sync::{Arc, OnceLock},
};

/// It is built when first needed.
pub struct JuryProgram(JurySource);

enum JurySource {
    Source(Box<PreparedSubmission>),
    Scripts(ScriptedBuild, OnceLock<Result<Arc<Program>, BuildError>>),
}

pub struct JuryCall<'a> {
    pub args: Vec<OsString>,
    pub stdin: &'a [u8],
    pub limits: Limits,
}

/// A call that has ended, for better or worse.
pub struct JuryRun {
    pub run: Run,
    pub program: Arc<Program>,
    pub limits: Limits,
}

impl JuryProgram {
    pub fn read(judge: &Judge, problem: &Problem, location: &Location) -> Result<Self, JudgeError> {
        let mut spec = SubmissionSpec::of_the_problem(location);
        if let Ok(saved) = submission::read(location) {
            if let Some(scripted) =
                ScriptedBuild::recognise(&saved, &judge.languages, &judge.builder)
            {
                return Ok(JuryProgram(JurySource::Scripts(scripted, OnceLock::new())));
            } else if problem.kattis_extras.is_some() {
                let language = admission::language_by_format(&judge.languages, &saved, None);
                spec.language =
                    language.map_err(|UnknownLanguage(name)| PrepareErrorKind::Foreign(name))?;
            }
        }
        let include = header_folders(problem, location);
        match PreparedSubmission::new(judge, None, &include, &spec, RepairRules::LENIENT) {
            Ok(prepared) => Ok(JuryProgram(JurySource::Source(Box::new(prepared)))),
            Err(prepare_error) => Err(prepare_error.cause.into()),
        }
    }

    /// The hash of all that decides what it is built into.
    pub fn key(&self) -> Key {
        match &self.0 {
            JurySource::Source(prepared) => prepared.key,
            JurySource::Scripts(scripted, _) => scripted.key,
        }
    }

    pub fn program(&self, judge: &Judge) -> Result<Arc<Program>, JudgeError> {
        Ok(match &self.0 {
            JurySource::Source(prepared) => prepared.program(judge)?,
            JurySource::Scripts(scripted, built) => {
                let build = || {
                    let _sharing = judge.share_machine();
                    scripted.build(&judge.builder).map(Arc::new)
                };
                built.get_or_init(build).clone()?
            }
        })
    }

    /// `kept` holds its sandbox from one call to the next. A plain one is opened if there is none.
    pub fn run(
        &self,
        judge: &Judge,
        call: JuryCall,
        kept: &mut Option<Sandbox>,
    ) -> Result<JuryRun, JudgeError> {
        let (program, limits) = (self.program(judge)?, call.limits);
        let command = call.command(&program);
        let budget = runner::budget(&program, limits);
        let _sharing = judge.share_machine();
        // After a fault it is not put back.
        let open = || runner::open_sandbox(judge, &program);
        let mut sandbox = kept.take().map_or_else(open, Ok)?;
        let was_killed = |run: &Run| run.termination.suggests_a_kill();
        let run = sandbox.run_with_retry(&command, call.stdin, budget, was_killed)?;
        *kept = Some(sandbox);
        Ok(JuryRun {
            run,
            program,
            limits,
        })
    }

    /// What a call that must end well prints. It is made once for its arguments and its input.
    pub fn output_once(&self, judge: &Judge, call: JuryCall) -> Result<Vec<u8>, JudgeError> {
        let key = Key::of("printed").key(self.key()).setting(&call.args);
        let key = key.bytes(call.stdin).finish();
        if let Some(printed) = judge.cache.read(key) {
            return Ok(printed);
        }
        let printed = self.run(judge, call, &mut None)?.into_output()?;
        judge.cache.write(key, &printed);
        Ok(printed)
    }
}

/// A program's files, with the headers that it includes from outside them.
pub fn with_headers(problem: &Problem, location: &Location) -> io::Result<FileSet> {
    let mut saved = submission::read(location)?;
    headers::add_shared(&mut saved, location, &header_folders(problem, location))?;
    Ok(saved)
}

/// The folders to search beside the repository's: the program's own and the problem's, where
/// `testlib.h` usually lies.
fn header_folders(problem: &Problem, location: &Location) -> Vec<PathBuf> {
    let beside = match location {
        Location::Disk(path) => path.parent(),
        Location::Memory(_) => None,
    };
    let near = beside.into_iter().chain(problem.folder.as_deref());
    let near = near.filter_map(|folder| folder.canonicalize().ok());
    problem.include.iter().cloned().chain(near).collect()
}

impl JuryCall<'_> {
    pub fn command(&self, program: &Program) -> Command {
        let mut command = program.command(self.limits.memory, false);
        command.argv.extend_from_slice(&self.args);
        command
    }
}

impl JuryRun {
    /// What went wrong, where `is_answer` says which exit codes are a way to answer. With one of
    /// those, nothing is read into what it printed, which may quote anybody.
    pub fn trouble(&self, is_answer: impl Fn(i32) -> bool) -> Option<(Verdict, String)> {
        match self.run.termination {
            Termination::Exited(code) if is_answer(code) => {
                let run = Run::quiet(Termination::Exited(0), self.run.usage);
                termination::bad_termination(&self.program, self.limits, &run)
            }
            _ => termination::bad_termination(&self.program, self.limits, &self.run),
        }
    }

    /// Something that it printed, as it would read had its author run it.
    pub fn text(&self, printed: &[u8]) -> String {
        self.program
            .with_original_names(&String::from_utf8_lossy(printed))
    }

    pub fn into_output(self) -> Result<Vec<u8>, JudgeError> {
        match self.trouble(|code| code == 0) {
            None => Ok(self.run.stdout),
            Some((Verdict::JudgeError, reason)) => {
                Err(JudgeError::Judge(format!("failed: {reason}")))
            }
            Some((_, reason)) => {
                let said = self.text(&self.run.stderr);
                Err(JudgeError::Problem(format!("failed: {reason}\n{said}")))
            }
        }
    }
}

impl From<SandboxError> for JudgeError {
    fn from(fault: SandboxError) -> JudgeError {
        JudgeError::Judge(format!("could not run: {fault}"))
    }
}
