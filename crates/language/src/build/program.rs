//! What a build leaves, and how it is run.

use super::{
    RuntimeSupport,
    messages::{self, DisplayNames},
    runtime_support::bare_command,
    script,
};
use crate::{
    BuildCandidate, Exception, Language, SanitizerReport, Toolchain, Warm, cache::Cache,
    candidate::notes_with_repairs, submission::project::Project,
};
use gavel_model::{Bytes, Key, SavedFile, Style};
use gavel_sandbox::{Command, InitialFiles, Level, Workspace};
use globset::{Glob, GlobSet};
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeSet,
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
};
use tempfile::TempDir;
use walkdir::WalkDir;

const EXECUTABLE: &str = "gavel_main";
const DATA: &str = "gavel_data";

pub struct BuildOutput {
    manifest: BuildManifest,
    contents: Vec<Vec<u8>>,
}

#[derive(Serialize, Deserialize)]
struct BuildManifest {
    style: Style,
    main: String,
    entry: Vec<String>,
    notes: Vec<String>,
    repairs: Vec<String>,
    /// The libraries and modules whose absence would be no fault of its own.
    uses: BTreeSet<String>,
    names: DisplayNames,
    files: Vec<(PathBuf, Key)>,
}

impl BuildOutput {
    pub fn collect(
        language: &Language,
        candidate: &BuildCandidate,
        folder: &Path,
        said: &str,
    ) -> io::Result<BuildOutput> {
        let globs = language.keep.iter().map(|pattern| Glob::new(pattern));
        let globs = globs.collect::<Result<Vec<_>, _>>().and_then(GlobSet::new);
        let keep = globs.map_err(io::Error::other)?;
        let (mut files, mut contents) = (Vec::new(), Vec::new());
        for entry in WalkDir::new(folder) {
            let entry = entry?;
            let name = entry
                .path()
                .strip_prefix(folder)
                .map_err(io::Error::other)?;
            if entry.file_type().is_file() && (keep.is_empty() || keep.is_match(name)) {
                let bytes = fs::read(entry.path())?;
                files.push((
                    name.to_owned(),
                    Key::of("built file").bytes(&bytes).finish(),
                ));
                contents.push(bytes);
            }
        }
        let with_said = |own: &[String], mark: &str| {
            let said = said.lines().filter_map(|line| line.strip_prefix(mark));
            Vec::from_iter(own.iter().cloned().chain(said.map(String::from)))
        };
        let repairs = with_said(&candidate.repairs, "gavel-repair: ");
        let manifest = BuildManifest {
            style: candidate.style,
            main: candidate.main.clone(),
            entry: candidate.entry.clone(),
            notes: notes_with_repairs(&with_said(&candidate.notes, "gavel-note: "), &repairs),
            repairs,
            uses: BTreeSet::new(),
            names: messages::names_of(candidate),
            files,
        };
        Ok(BuildOutput { manifest, contents })
    }

    pub fn using(mut self, uses: BTreeSet<String>) -> BuildOutput {
        self.manifest.uses = uses;
        self
    }

    pub fn into_files(self) -> Vec<SavedFile> {
        let paths = self.manifest.files.into_iter().map(|(path, _)| path);
        paths
            .zip(self.contents)
            .map(|(path, bytes)| SavedFile::new(path, bytes))
            .collect()
    }

    pub fn load(cache: &Cache, key: Key) -> Option<BuildOutput> {
        let manifest: BuildManifest = cache.load(key)?;
        let contents = manifest.files.iter().map(|(_, key)| cache.read(*key));
        let contents = contents.collect::<Option<_>>()?;
        Some(BuildOutput { manifest, contents })
    }

    pub fn store(&self, cache: &Cache, key: Key) {
        for ((_, key), bytes) in self.manifest.files.iter().zip(&self.contents) {
            cache.write(*key, bytes);
        }
        cache.store(key, &self.manifest);
    }
}

/// A submission that is ready to run, in a folder of its own.
pub struct Program {
    folder: TempDir,
    origin: ProgramSource,
    level: Level,
    /// Its data files, and the room that they take.
    data: Option<(InitialFiles, Bytes)>,
}

enum ProgramSource {
    Built(Arc<RuntimeSupport>, BuildManifest),
    /// Handed in as it is. A script's `interpreter` may belong to a toolchain.
    Executable {
        interpreter: Vec<String>,
        toolchain: Option<Arc<Toolchain>>,
    },
    /// A folder with a `run` script, which may use these.
    Scripted(Vec<Arc<Toolchain>>),
    /// Made by the student's own build.
    Project {
        tools: super::Tools,
        sources: Vec<String>,
        notes: Vec<String>,
    },
}

impl Program {
    pub(super) fn built(
        workspace: &Workspace,
        runtime_support: Arc<RuntimeSupport>,
        built: BuildOutput,
    ) -> io::Result<Program> {
        let folder = workspace.folder()?;
        for ((name, _), bytes) in built.manifest.files.iter().zip(&built.contents) {
            Workspace::place(folder.path(), name, bytes)?;
        }
        let origin = ProgramSource::Built(runtime_support, built.manifest);
        Ok(Program {
            folder,
            origin,
            level: workspace.level(),
            data: None,
        })
    }

    pub fn executable(
        workspace: &Workspace,
        bytes: &[u8],
        interpreter: Vec<String>,
        toolchain: Option<Arc<Toolchain>>,
    ) -> io::Result<Program> {
        let folder = workspace.folder()?;
        Workspace::place(folder.path(), Path::new(EXECUTABLE), bytes)?;
        let origin = ProgramSource::Executable {
            interpreter,
            toolchain,
        };
        Ok(Program {
            folder,
            origin,
            level: workspace.level(),
            data: None,
        })
    }

    pub(super) fn of_project(
        workspace: &Workspace,
        bytes: &[u8],
        project: &Project,
        tools: super::Tools,
    ) -> io::Result<Program> {
        let sources = project
            .files
            .iter()
            .map(|file| file.name().into_owned())
            .collect();
        let origin = ProgramSource::Project {
            tools,
            sources,
            notes: project.notes.clone(),
        };
        Ok(Program {
            origin,
            ..Program::executable(workspace, bytes, Vec::new(), None)?
        })
    }

    pub(super) fn scripted(
        workspace: &Workspace,
        folder: TempDir,
        toolchains: Vec<Arc<Toolchain>>,
    ) -> Program {
        let origin = ProgramSource::Scripted(toolchains);
        Program {
            folder,
            origin,
            level: workspace.level(),
            data: None,
        }
    }

    /// Each run then starts in the folder `start`, within a copy of `files`.
    pub fn with_data(mut self, files: &[(PathBuf, &[u8])], start: &Path) -> io::Result<Program> {
        const PAGE: u64 = 1 << 16;
        let mut size = 0;
        for (path, bytes) in files {
            Workspace::place(self.folder.path(), &Path::new(DATA).join(path), bytes)?;
            size += bytes.len() as u64 + PAGE;
        }
        let initial = InitialFiles {
            folder: self.folder.path().join(DATA).into(),
            start: start.into(),
        };
        self.data = (!files.is_empty()).then_some((initial, Bytes(size)));
        Ok(self)
    }

    pub fn initial_files(&self) -> Option<InitialFiles> {
        self.data.as_ref().map(|(files, _)| files.clone())
    }

    pub fn data_size(&self) -> Bytes {
        self.data.as_ref().map_or(Bytes(0), |(_, size)| *size)
    }

    fn source(&self) -> Option<(&RuntimeSupport, &BuildManifest)> {
        match &self.origin {
            ProgramSource::Built(runtime_support, manifest) => Some((runtime_support, manifest)),
            _ => None,
        }
    }

    pub fn language(&self) -> Option<&Language> {
        self.source()
            .map(|(runtime_support, _)| &*runtime_support.language)
    }

    pub fn style(&self) -> Style {
        match &self.origin {
            ProgramSource::Built(_, manifest) => manifest.style,
            ProgramSource::Project { .. } => Style::Program,
            _ => Style::Binary,
        }
    }

    pub fn notes(&self) -> &[String] {
        match &self.origin {
            ProgramSource::Built(_, BuildManifest { notes, .. })
            | ProgramSource::Project { notes, .. } => notes,
            _ => &[],
        }
    }

    /// What its author calls the source file that a debugger calls `name`. `None` if it is not theirs.
    pub fn authors_file(&self, name: &str) -> Option<String> {
        match &self.origin {
            ProgramSource::Built(_, manifest) => {
                let mut own = manifest
                    .names
                    .iter()
                    .filter(|(path, _)| messages::is_authors(path, &manifest.names));
                own.find(|(path, _)| Path::new(path).ends_with(name))
                    .map(|(_, shown)| shown.clone())
            }
            ProgramSource::Project { sources, .. } => {
                sources.iter().find(|it| *it == name).cloned()
            }
            _ => None,
        }
    }

    /// Whether it runs by itself as machine code, so that its use of memory can be checked.
    pub fn is_unmanaged(&self) -> bool {
        match &self.origin {
            ProgramSource::Built(support, _) => {
                support.language.variant == crate::Variant::Memcheck
            }
            ProgramSource::Executable { interpreter, .. } => interpreter.is_empty(),
            ProgramSource::Project { sources, .. } => sources.iter().any(|it| {
                [".c", ".cpp", ".cc", ".cxx"]
                    .iter()
                    .any(|end| it.ends_with(end))
            }),
            ProgramSource::Scripted(_) => false,
        }
    }

    pub fn repairs(&self) -> &[String] {
        self.source().map_or(&[], |(_, manifest)| &manifest.repairs)
    }

    pub fn warm(&self) -> Warm {
        self.language()
            .and_then(|language| language.warm)
            // A warm runtime outlives the copy of the data files that each case gets.
            .filter(|_| self.data.is_none())
            .unwrap_or(Warm::Off)
    }

    /// What its runtime needs before the solution has used anything.
    pub fn memory_allowance(&self) -> Bytes {
        Bytes::mib(
            self.language()
                .map_or(0, |language| language.memory_allowance_mib.into()),
        )
    }

    pub fn readable(&self) -> Vec<PathBuf> {
        let mut readable = match &self.origin {
            ProgramSource::Built(runtime_support, _) => runtime_support.readable(),
            ProgramSource::Scripted(toolchains) => script::readable(toolchains),
            ProgramSource::Project { tools, .. } => tools.readable(),
            ProgramSource::Executable { toolchain, .. } => toolchain
                .iter()
                .flat_map(|toolchain| toolchain.readable.clone())
                .collect(),
        };
        readable.push(self.folder.path().to_owned());
        readable
    }

    /// With `serves`, the command that starts its warm runtime.
    pub fn command(&self, memory: Bytes, serves: bool) -> Command {
        let folder = self.folder.path();
        // Past the limit, so that endless recursion always ends the same way: as too much memory.
        let stack = memory.0 + self.memory_allowance().0 + Bytes::mib(8).0;
        let (runtime_support, manifest) = match &self.origin {
            ProgramSource::Built(runtime_support, manifest) => (runtime_support, manifest),
            ProgramSource::Project { .. } => {
                return bare_command(
                    vec![folder.join(EXECUTABLE).display().to_string()],
                    None,
                    stack,
                );
            }
            ProgramSource::Scripted(toolchains) => {
                return script::command(&folder.join(script::RUN), toolchains, stack);
            }
            ProgramSource::Executable {
                interpreter,
                toolchain,
            } => {
                let argv = interpreter
                    .iter()
                    .cloned()
                    .chain([folder.join(EXECUTABLE).display().to_string()]);
                return bare_command(argv.collect(), toolchain.as_deref(), stack);
            }
        };
        let mut placeholders = runtime_support.placeholders();
        let is_function = manifest.style == Style::Function;
        let launcher = placeholders.fill(if is_function {
            &runtime_support.language.launcher
        } else {
            &[]
        });
        let memory_mib = memory.0.div_ceil(1 << 20);
        placeholders
            .set("build", folder.display())
            .set("main", &manifest.main)
            .set(
                "stem",
                Path::new(&manifest.main).with_extension("").display(),
            )
            .set("mode", if serves { "serve" } else { "once" })
            .set("style", manifest.style.name())
            .set("memory_mib", memory_mib)
            .set("heap_mib", memory_mib + 24)
            .set("stack_kib", (memory_mib << 9).clamp(1 << 10, 1 << 20))
            .set_words("launcher", launcher)
            .set_words(
                "warm_flags",
                if serves {
                    runtime_support.language.warm_flags.clone()
                } else {
                    Vec::new()
                },
            )
            .set_words("entry", manifest.entry.clone());
        runtime_support.command(&runtime_support.language.run, &placeholders, stack)
    }

    /// Standard error, as it would read had its author run the file.
    pub fn with_original_names(&self, stderr: &str) -> String {
        let folder = format!("{}/", self.folder.path().display());
        let stderr = stderr
            .replace(&format!("file://{folder}"), "")
            .replace(&folder, "");
        match self.source() {
            Some((support, manifest)) => {
                messages::with_original_names(&stderr, &manifest.names, support.language.syntax)
            }
            None => stderr,
        }
    }

    /// What a sanitizer found, in a `--debug` build.
    pub fn finding<'a>(&self, stderr: &'a str) -> Option<SanitizerReport<'a>> {
        let (runtime_support, manifest) = self.source()?;
        let is_authors = |file: &str| messages::is_authors(file, &manifest.names);
        (runtime_support.language.variant == crate::Variant::Debug)
            .then(|| SanitizerReport::find(stderr, is_authors))?
    }

    /// What this machine lacks, if the program uses it and failed with `stderr` for want of it.
    pub fn missing_library(&self, stderr: &str) -> Option<String> {
        let (runtime_support, BuildManifest { uses, .. }) = self.source()?;
        if self.level == Level::Landlock
            && runtime_support.language.needs_shared_memory(uses, stderr)
        {
            let advice = "It needs /dev/shm, which only the sandbox level `namespaces` gives";
            return Some(advice.to_owned());
        }
        runtime_support
            .language
            .missing_library(&runtime_support.toolchain, uses, stderr)
    }

    /// Whether its code names a file in /tmp, and its sandbox has no such folder.
    pub fn lacks_tmp(&self) -> bool {
        self.level == Level::Landlock
            && self
                .source()
                .is_some_and(|(_, it)| it.uses.contains(crate::libraries::TMP))
    }

    pub fn ran_out_of_memory(&self, exception: &Exception) -> bool {
        match self.language() {
            Some(language) => exception.mentions(&language.out_of_memory),
            None => exception.mentions(&["std::bad_alloc", "memory allocation of", "MemoryError"]),
        }
    }

    /// The size of an executable's global variables. The kernel may refuse to load too many.
    pub fn static_memory(&self) -> Option<Bytes> {
        const LOADED: u32 = 1;
        let elf = fs::read(self.folder.path().join(EXECUTABLE)).ok()?;
        let word = |at: usize| Some(u64::from_le_bytes(*elf.get(at..)?.first_chunk()?));
        let (table, entry_size, count) = (word(32)? as u32, word(54)? as u16, word(56)? as u16);
        let segments =
            (0..usize::from(count)).map(|n| table as usize + n * usize::from(entry_size));
        let sizes = segments.filter_map(|at| {
            word(at + 40).filter(|_| word(at).map(|kind| kind as u32) == Some(LOADED))
        });
        sizes
            .max()
            .filter(|_| elf.starts_with(b"\x7fELF"))
            .map(Bytes)
    }
}
