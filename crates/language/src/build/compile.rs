//! Runs a compiler on one candidate, under limits.

use super::{
    BuildError, BuildOutput, Builder, RuntimeSupport, messages,
    precompiled::{HEADER, Headers},
};
use crate::{BuildCandidate, Prelude, template::Placeholders};
use gavel_model::Bytes;
use gavel_sandbox::{
    Access, Command, ResidentProcess, Resource, ResourceLimits, Run, Sandbox, SandboxError,
    Termination, Workspace,
};
use std::{fs, io, path::Path, sync::PoisonError, time::Duration};
use tempfile::TempDir;

const DEFAULT_TIME: Duration = Duration::from_secs(30);
pub const PREPARE_TIME: Duration = Duration::from_secs(600);
pub const MEMORY: Bytes = Bytes::mib(2048);
const MESSAGES: Bytes = Bytes::mib(8);
pub const FILES: Bytes = Bytes::mib(512);
const STACK: Bytes = Bytes::mib(64);
/// A build that fails with less room than this may have failed for want of it.
const MIN_FREE_DISK: Bytes = Bytes::mib(32);
/// A build that says one of these is tried once more. A part that was killed is reported with the
/// word "signal", and the others are what a busy machine answers when it is asked for more.
const PASSING_TROUBLES: [&str; 4] = [
    "signal",
    "Resource temporarily unavailable",
    "Cannot allocate memory",
    "No space left on device",
];

pub enum Compiled {
    Built(BuildOutput),
    Errors(String),
}

/// What a build's commands printed.
pub enum CompilerOutput {
    Succeeded(String),
    Failed(String),
}

fn budget(time: Duration) -> ResourceLimits {
    ResourceLimits {
        cpu: time,
        wall: time * 2,
        memory: MEMORY.0,
        output: MESSAGES.0,
    }
}

/// A folder of files, and the means to run a toolchain on them.
pub struct Compiler<'a> {
    workspace: &'a Workspace,
    runtime_support: &'a RuntimeSupport,
    folder: TempDir,
    precompiled: Option<&'a Path>,
}

impl<'a> Compiler<'a> {
    pub fn new<'f>(
        workspace: &'a Workspace,
        runtime_support: &'a RuntimeSupport,
        files: impl Iterator<Item = (&'f Path, &'f [u8])>,
    ) -> io::Result<Self> {
        let folder = workspace.folder()?;
        place_all(folder.path(), files)?;
        Ok(Compiler {
            workspace,
            runtime_support,
            folder,
            precompiled: None,
        })
    }

    /// Runs commands of the language's own, whose failure is never a submission's. Gives the folder.
    pub fn set_up<'t>(
        self,
        templates: impl Iterator<Item = &'t Vec<String>>,
        placeholders: Placeholders,
    ) -> Result<TempDir, BuildError> {
        match self.run_all(templates, placeholders, PREPARE_TIME) {
            Ok(CompilerOutput::Succeeded(_)) => Ok(self.folder),
            Ok(CompilerOutput::Failed(errors))
            | Err(
                BuildError::Rejected {
                    message: errors, ..
                }
                | BuildError::TimedOut(errors),
            ) => {
                let title = &self.runtime_support.language.title;
                Err(BuildError::Judge(format!(
                    "{title} could not be set up:\n{errors}"
                )))
            }
            Err(other) => Err(other),
        }
    }

    fn sandbox(&self) -> Result<Sandbox, SandboxError> {
        let access = Access {
            readable: self
                .runtime_support
                .readable()
                .into_iter()
                .chain(self.precompiled.map(Into::into))
                .collect(),
            workdir: Some(self.folder.path().to_owned()),
            disk: FILES.0,
            initial_files: None,
        };
        Sandbox::open(self.workspace, &access)
    }

    fn command(&self, template: &[String], mut placeholders: Placeholders) -> Command {
        placeholders.set("build", self.folder.path().display());
        placeholders.set("memory_mib", MEMORY.0 >> 20);
        self.runtime_support
            .command(template, &placeholders, STACK.0)
    }

    pub fn run_all<'t>(
        &self,
        templates: impl Iterator<Item = &'t Vec<String>>,
        placeholders: Placeholders,
        time: Duration,
    ) -> Result<CompilerOutput, BuildError> {
        let mut said = String::new();
        let mut sandbox = None;
        for template in templates {
            let sandbox = match &mut sandbox {
                Some(open) => open,
                None => sandbox.insert(self.sandbox()?),
            };
            let command = self.command(template, placeholders.clone());
            match run_once(sandbox, &command, time, self.folder.path())? {
                CompilerOutput::Succeeded(more) => said.push_str(&more),
                errors => return Ok(errors),
            }
        }
        Ok(CompilerOutput::Succeeded(said))
    }
}

/// One command of a build in `folder`.
pub fn run_once(
    sandbox: &mut Sandbox,
    command: &Command,
    time: Duration,
    folder: &Path,
) -> Result<CompilerOutput, BuildError> {
    // A driver outlives a part that was killed, and exits as for any error.
    let was_killed = |run: &Run| {
        let has_failed = matches!(run.termination, Termination::Exited(1..));
        let says_so = |said: String| PASSING_TROUBLES.iter().any(|words| said.contains(words));
        run.termination.suggests_a_kill() || has_failed && says_so(said_by(run))
    };
    let run = sandbox.run_with_retry(command, &[], budget(time), was_killed)?;
    interpret(&run, time, folder)
}

fn place_all<'f>(
    folder: &Path,
    mut files: impl Iterator<Item = (&'f Path, &'f [u8])>,
) -> io::Result<()> {
    files.try_for_each(|(name, bytes)| Workspace::place(folder, name, bytes))
}

fn time_limit(runtime_support: &RuntimeSupport) -> Duration {
    runtime_support
        .language
        .compile_time
        .unwrap_or(DEFAULT_TIME)
}

/// It asks the disk, since a source file can make a compiler print any words.
fn is_disk_full(folder: &Path) -> bool {
    rustix::fs::statvfs(folder).is_ok_and(|disk| {
        let lacks_inodes = disk.f_files > 0 && disk.f_favail < 16;
        lacks_inodes || disk.f_bavail.saturating_mul(disk.f_frsize) < MIN_FREE_DISK.0
    })
}

/// Whether GCC reports a compiler or linker that was killed, and no error besides. A source file
/// can make a compiler print the same words, but has to cause an error for the build to fail.
fn lost_a_part(said: &str) -> bool {
    let is_report = |line: &str| {
        let Some((speaker, what)) = line.split_once(": fatal error: ") else {
            return false;
        };
        !speaker.contains([':', ' '])
            && !what.contains(':')
            && (what.contains(" signal terminated program ")
                || what.starts_with("ld terminated with signal "))
    };
    let is_error = |line: &str| {
        let marks = ["error:", "Error:", "error[", "error TS", ".go:"];
        marks.iter().any(|mark| line.contains(mark))
    };
    let mut errors = said.lines().filter(|line| is_error(line)).peekable();
    errors.peek().is_some() && errors.all(is_report)
}

fn said_by(run: &Run) -> String {
    String::from_utf8_lossy(&[&run.stdout[..], &run.stderr].concat()).into_owned()
}

fn interpret(run: &Run, time: Duration, folder: &Path) -> Result<CompilerOutput, BuildError> {
    let said = said_by(run);
    let over = |limit: String| format!("The compiler was stopped: it passed its limit of {limit}.");
    let too_large = || {
        over(format!("{FILES} of output files"))
            + " A large global array with a first value is stored whole in the program: leave the value out, and set it in main."
    };
    let rejected = |message| BuildError::Rejected {
        message,
        notes: Vec::new(),
    };
    Err(match run.termination {
        Termination::Exited(0) => return Ok(CompilerOutput::Succeeded(said)),
        Termination::Exited(_) if is_disk_full(folder) => BuildError::Judge(format!(
            "the disk filled up while compiling; free some space, or set TMPDIR:\n{said}"
        )),
        Termination::Exited(_) if said.contains("File size limit exceeded") => {
            rejected(too_large())
        }
        Termination::Exited(_) if run.termination.suggests_a_kill() || lost_a_part(&said) => {
            BuildError::Judge(format!("the compiler was killed from outside:\n{said}"))
        }
        Termination::Exited(_) => return Ok(CompilerOutput::Failed(said)),
        Termination::Signaled(signal) => BuildError::Judge(format!(
            "the compiler was killed by signal {signal}\n{said}"
        )),
        Termination::Exceeded(Resource::Wall { starved: true }) => {
            BuildError::Judge("the machine was too busy to finish compiling".to_owned())
        }
        Termination::Exceeded(Resource::Cpu | Resource::Wall { .. }) => {
            BuildError::TimedOut(over(format!("{} s of time", time.as_secs_f64())))
        }
        Termination::Exceeded(Resource::Memory) => rejected(over(format!("{MEMORY} of memory"))),
        Termination::Exceeded(Resource::Disk) => rejected(too_large()),
        Termination::Exceeded(Resource::Tasks) => {
            BuildError::TimedOut(over("threads and processes".to_owned()))
        }
        Termination::Exceeded(Resource::Output) => {
            let start: Vec<_> = said.lines().take(20).collect();
            let limit = over(format!("{MESSAGES} of output"));
            rejected(format!(
                "{limit}\n{}",
                messages::shortened(&start.join("\n"))
            ))
        }
    })
}

/// A compiler that stays started. Its folder holds one submission's files at a time.
pub struct WarmCompiler {
    resident: ResidentProcess,
    folder: TempDir,
}

impl Builder {
    pub(super) fn compile(
        &self,
        runtime_support: &RuntimeSupport,
        candidate: &BuildCandidate,
    ) -> Result<Compiled, BuildError> {
        let (usual, full) = (
            &runtime_support.language.prelude,
            &runtime_support.language.full_prelude,
        );
        let headers = match candidate.prelude {
            Prelude::Without => Headers::Standard(&candidate.standard_headers),
            Prelude::Needed | Prelude::ShortCut => Headers::Prelude,
        };
        let precompiled = self.precompiled(runtime_support, headers, false);
        let precompiled = precompiled.as_ref().map(|it| it.path());
        let with = |prelude: &[String], precompiled| {
            self.compile_with(runtime_support, candidate, prelude, precompiled)
        };
        let first = with(
            if candidate.prelude == Prelude::Without {
                &[]
            } else {
                usual
            },
            precompiled,
        )?;
        match (&first, candidate.prelude) {
            // The messages must not depend on what the cache happens to hold.
            (Compiled::Errors(_), Prelude::Without) if precompiled.is_some() => with(&[], None),
            (Compiled::Errors(_), Prelude::Needed) if !full.is_empty() => with(full, precompiled),
            _ => Ok(first),
        }
    }

    fn compile_with(
        &self,
        runtime_support: &RuntimeSupport,
        candidate: &BuildCandidate,
        prelude: &[String],
        precompiled: Option<&Path>,
    ) -> Result<Compiled, BuildError> {
        let mut placeholders = runtime_support.placeholders();
        let include = |folder: &Path| {
            [
                "-include".to_owned(),
                folder.join(HEADER).display().to_string(),
            ]
        };
        let prelude = Vec::from_iter(
            precompiled
                .into_iter()
                .flat_map(include)
                .chain(placeholders.fill(prelude)),
        );
        placeholders
            .set_words("prelude", prelude)
            .set_words("sources", candidate.sources.clone())
            .set("main", &candidate.main)
            .set("style", candidate.style.name());
        if let Some(compiled) = self.compile_warm(runtime_support, candidate, &placeholders) {
            return Ok(compiled);
        }
        let compiler = Compiler {
            precompiled,
            ..Compiler::new(&self.workspace, runtime_support, files_of(candidate))?
        };
        let said = compiler.run_all(
            runtime_support.language.compile.iter(),
            placeholders,
            time_limit(runtime_support),
        )?;
        Ok(collect(
            runtime_support,
            candidate,
            compiler.folder.path(),
            said,
        )?)
    }

    /// `None` for anything but a plain success or a plain list of errors: then the ordinary
    /// compiler decides.
    fn compile_warm(
        &self,
        runtime_support: &RuntimeSupport,
        candidate: &BuildCandidate,
        placeholders: &Placeholders,
    ) -> Option<Compiled> {
        let (Some(start), [template]) = (
            &runtime_support.language.warm_compiler,
            &runtime_support.language.compile[..],
        ) else {
            return None;
        };
        let slot = &self.language_state(&runtime_support.language).warm_compiler;
        let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
        let mut warm = slot.take().or_else(|| {
            let compiler =
                Compiler::new(&self.workspace, runtime_support, std::iter::empty()).ok()?;
            let command = compiler.command(start, runtime_support.placeholders());
            let resident = ResidentProcess::start(
                compiler.sandbox().ok()?,
                &command,
                budget(time_limit(runtime_support)),
            )
            .ok()?;
            let folder = compiler.folder;
            Some(WarmCompiler { resident, folder })
        })?;
        let folder = warm.folder.path();
        place_all(folder, files_of(candidate)).ok()?;
        // `-J` options are for starting the compiler's JVM.
        let mut arguments = placeholders.fill(template.get(1..)?);
        arguments.retain(|argument| !argument.starts_with("-J"));
        let run = warm
            .resident
            .run(
                arguments.join("\0").as_bytes(),
                budget(time_limit(runtime_support)),
            )
            .ok()?;
        if !warm.resident.is_alive() || !matches!(run.termination, Termination::Exited(0 | 1)) {
            return None;
        }
        let compiled = collect(
            runtime_support,
            candidate,
            folder,
            interpret(&run, time_limit(runtime_support), folder).ok()?,
        )
        .ok()?;
        for entry in fs::read_dir(folder).ok()? {
            let path = entry.ok()?.path();
            fs::remove_file(&path)
                .or_else(|_| fs::remove_dir_all(&path))
                .ok()?;
        }
        *slot = Some(warm);
        Some(compiled)
    }
}

fn files_of(candidate: &BuildCandidate) -> impl Iterator<Item = (&Path, &[u8])> {
    candidate
        .files
        .iter()
        .map(|file| (Path::new(&file.path), &file.bytes[..]))
}

fn collect(
    runtime_support: &RuntimeSupport,
    candidate: &BuildCandidate,
    folder: &Path,
    said: CompilerOutput,
) -> io::Result<Compiled> {
    let lacks_header = |said: &str| {
        let own = candidate.may_be_undeclared.as_ref();
        let mut called = messages::undeclared_functions(said);
        own.is_some_and(|own| called.any(|name| own.iter().all(|it| it != name)))
    };
    Ok(match said {
        CompilerOutput::Succeeded(warnings) if lacks_header(&warnings) => {
            Compiled::Errors(warnings)
        }
        CompilerOutput::Succeeded(said) => Compiled::Built(BuildOutput::collect(
            &runtime_support.language,
            candidate,
            folder,
            &said,
        )?),
        CompilerOutput::Failed(errors) => Compiled::Errors(errors),
    })
}
