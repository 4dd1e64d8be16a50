//! A problem as one file, to be judged elsewhere exactly as the server loaded it.

use super::Result;
use crate::{
    archive::{Archive, Limits},
    cache::Key,
    judge::{self, Judge, Needs},
    model::{Bytes, CaseInput, Problem},
    problem::{self, Package},
};
use serde::{Deserialize, Serialize};
use std::{
    fs::{self, File, Permissions},
    io::{self, BufWriter, Seek, Write},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    time::Duration,
};
use zip::{CompressionMethod, DateTime, ZipWriter, write::SimpleFileOptions};

const INDEX: &str = "index.json";
const FILES: &str = "files";
const LIMITS: Limits = Limits {
    entries: 250_000,
    depth: 128,
    file: Bytes::mib(1024),
    total: Bytes::mib(8192),
};

pub struct Shipment {
    pub(super) label: Label,
    pub needs: Needs,
    /// A zip without a name. It is a copy, since the teacher may be editing the folder.
    zip: File,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Label {
    pub name: String,
    /// Of the zip.
    pub hash: String,
    /// Where it is derived, the server's, so that it does not depend on the worker.
    derived_limit: Option<Duration>,
    /// Of the cases, by which a worker proves that it has loaded the same.
    cases: Key,
}

/// Its paths start in `FILES`.
#[derive(Serialize, Deserialize)]
struct Index {
    folder: PathBuf,
    include: Vec<PathBuf>,
    /// The cache keeps no modes.
    executables: Vec<PathBuf>,
}

impl Shipment {
    /// `problem` is ready to judge.
    pub fn pack(package: &Package, problem: &Problem, judge: &Judge) -> Result<Shipment> {
        let mut zip = write_zip(package, problem)?;
        zip.rewind()?;
        let label = Label {
            name: problem.name.clone(),
            hash: hash_of(&zip)?,
            derived_limit: problem.time_note().map(|_| problem.limits.time),
            cases: key_of_cases(problem),
        };
        let needs = Needs::of(judge, problem);
        Ok(Shipment { label, needs, zip })
    }

    /// For one reader at a time.
    pub(super) fn open(&self) -> io::Result<File> {
        let mut zip = self.zip.try_clone()?;
        zip.rewind()?;
        Ok(zip)
    }
}

/// The same files give the same bytes.
fn write_zip(package: &Package, problem: &Problem) -> Result<File> {
    let export = package.export(problem, judge::is_header)?;
    if export.files.len() >= LIMITS.entries {
        return Err(format!("it has more than {} files", LIMITS.entries).into());
    }
    let options = SimpleFileOptions::default().last_modified_time(DateTime::default());
    let options = options.compression_method(CompressionMethod::Stored);
    let mut zip = ZipWriter::new(BufWriter::new(tempfile::tempfile()?));
    let (mut executables, mut total) = (Vec::new(), 0);
    for (path, file) in export.files {
        let about = |why: io::Error| format!("{}: {why}", path.display());
        let (contents, is_executable) = file.open().map_err(about)?;
        zip.start_file(Path::new(FILES).join(&path).display(), options)?;
        let mut contents = io::Read::take(contents, LIMITS.file.0 + 1);
        let size = io::copy(&mut contents, &mut zip).map_err(about)?;
        total += size;
        if size > LIMITS.file.0 || total > LIMITS.total.0 {
            let (Limits { file, total, .. }, path) = (LIMITS, path.display());
            return Err(
                format!("{path} is past the limit of {file} a file or {total} in all").into(),
            );
        }
        executables.extend(is_executable.then_some(path));
    }
    let index = Index {
        folder: export.folder,
        include: export.include,
        executables,
    };
    zip.start_file(INDEX, options)?;
    zip.write_all(&serde_json::to_vec(&index)?)?;
    Ok(zip.finish()?.into_inner().map_err(|it| it.into_error())?)
}

fn hash_of(zip: &File) -> io::Result<String> {
    let mut hasher = blake3::Hasher::new();
    Ok(hasher.update_reader(zip)?.finalize().to_string())
}

fn key_of_cases(problem: &Problem) -> Key {
    let mut key = Key::of("shipped cases");
    for group in &problem.groups {
        key = key.setting(&(&group.name, group.points, group.hidden));
        for case in &group.cases {
            key = key.bytes(&case.id);
            if let CaseInput::Given(input) = &case.input {
                key = key.bytes(input.size().to_le_bytes());
            }
        }
    }
    key.finish()
}

impl Label {
    pub fn unpack(&self, mut zip: File, into: &Path) -> Result<()> {
        zip.rewind()?;
        if hash_of(&zip)? != self.hash {
            return Err("it arrived damaged".into());
        }
        let mut archive = Archive::open(zip, LIMITS)?;
        for entry in archive.entries() {
            let path = into.join(entry.path.clone()?);
            fs::create_dir_all(path.parent().unwrap_or(into))?;
            fs::write(path, archive.read(&entry)?)?;
        }
        // So that none of this machine's is found above it.
        Ok(fs::write(into.join("gavel.toml"), "format = 1\n")?)
    }

    /// From where it was unpacked. It is ready to judge.
    pub fn load(&self, unpacked: &Path) -> Result<Problem> {
        let index: Index = serde_json::from_slice(&fs::read(unpacked.join(INDEX))?)?;
        let files = unpacked.join(FILES);
        for path in &index.executables {
            fs::set_permissions(files.join(path), Permissions::from_mode(0o755))?;
        }
        let mut problem = problem::find(files.join(index.folder).as_os_str())?.load()?;
        problem.name.clone_from(&self.name);
        problem.include = index.include.iter().map(|it| files.join(it)).collect();
        if let Some(limit) = self.derived_limit {
            problem.set_time_limit(limit);
        }
        match key_of_cases(&problem) == self.cases {
            true => Ok(problem),
            false => Err("its cases are not those that the server has; reload the problems".into()),
        }
    }
}
