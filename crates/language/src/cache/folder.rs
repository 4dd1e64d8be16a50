//! Entries that are whole folders, used in place: too large to copy for each use.

use super::{Cache, FOLDERS};
use gavel_model::Key;
use serde::{Deserialize, Serialize};
use std::{
    fs::{self, File, Permissions},
    io,
    os::unix::fs::{MetadataExt, PermissionsExt},
    path::{Path, PathBuf},
    time::SystemTime,
};
use walkdir::WalkDir;

pub(super) const CONTENTS: &str = "contents";
const MANIFEST: &str = "manifest";
/// Held shared by everyone who uses the entry, so that trimming leaves it alone.
pub(super) const IN_USE: &str = "in-use";
const FILLING: &str = "filling";

#[derive(Debug)]
pub struct CachedFolder {
    path: PathBuf,
    _in_use: File,
}

impl CachedFolder {
    pub fn path(&self) -> &Path {
        &self.path
    }
}

#[derive(Serialize, Deserialize)]
struct CachedFile {
    name: PathBuf,
    hash: String,
    /// Size and change time. Nobody can set the latter, so while both hold the hash does too.
    stamp: (u64, i64, i64),
}

impl Cache {
    /// The folder for `key`. If it is missing or damaged, `make` gives one to copy; a second
    /// gavel that wants it meanwhile waits.
    pub fn folder<F: AsRef<Path>, E: From<io::Error>>(
        &self,
        key: Key,
        make: impl FnOnce() -> Result<F, E>,
    ) -> Result<CachedFolder, E> {
        let entry = self.root.join(FOLDERS).join(key.to_string());
        let named = |error: io::Error| {
            let root = self.root.display();
            io::Error::new(
                error.kind(),
                format!(
                    "the cache in {root} cannot be written ({error}); free some space there, or set GAVEL_CACHE_DIR"
                ),
            )
        };
        let in_use = hold(&entry).map_err(named)?;
        let filling = File::create(entry.join(FILLING)).map_err(named)?;
        filling.lock()?;
        if is_whole(&entry).is_none() {
            self.fill(&entry, make()?.as_ref()).map_err(named)?;
        }
        Ok(CachedFolder {
            path: entry.join(CONTENTS),
            _in_use: in_use,
        })
    }

    /// As `folder`, for what can be done without. It never waits for another maker, and makes a
    /// missing one only if `pays` says so.
    pub fn folder_if<F: AsRef<Path>, E>(
        &self,
        key: Key,
        pays: impl FnOnce() -> bool,
        make: impl FnOnce() -> Result<F, E>,
    ) -> Option<CachedFolder> {
        let entry = self.root.join(FOLDERS).join(key.to_string());
        let in_use = hold(&entry).ok()?;
        if is_whole(&entry).is_none() {
            let filling = pays().then(|| File::create(entry.join(FILLING)))?.ok()?;
            filling.try_lock().ok()?;
            if is_whole(&entry).is_none() {
                self.fill(&entry, make().ok()?.as_ref()).ok()?;
            }
        }
        Some(CachedFolder {
            path: entry.join(CONTENTS),
            _in_use: in_use,
        })
    }

    fn fill(&self, entry: &Path, made: &Path) -> io::Result<()> {
        let _ = fs::remove_file(entry.join(MANIFEST));
        let _ = fs::remove_dir_all(entry.join(CONTENTS));
        let files = copy(made, &entry.join(CONTENTS))?;
        let manifest = serde_json::to_vec(&files)?;
        let size = files.iter().map(|it| it.stamp.0).sum::<u64>() + manifest.len() as u64;
        self.added.fetch_add(size, super::Ordering::Relaxed);
        fs::write(entry.join(MANIFEST), manifest)
    }
}

fn hold(entry: &Path) -> io::Result<File> {
    loop {
        fs::create_dir_all(entry)?;
        let in_use = File::create(entry.join(IN_USE))?;
        in_use.lock_shared()?;
        // Otherwise it was trimmed while we waited.
        if in_use.metadata()?.nlink() > 0 {
            in_use.set_modified(SystemTime::now())?;
            return Ok(in_use);
        }
    }
}

fn is_whole(entry: &Path) -> Option<()> {
    let manifest = fs::read(entry.join(MANIFEST)).ok()?;
    let manifest: Vec<CachedFile> = serde_json::from_slice(&manifest).ok()?;
    let is_unchanged = |listed: &CachedFile| {
        let path = entry.join(CONTENTS).join(&listed.name);
        stamp(&path).is_ok_and(|stamp| stamp == listed.stamp)
            || hash(&path).is_ok_and(|hash| hash == listed.hash)
    };
    (entry.join(CONTENTS).is_dir() && manifest.iter().all(is_unchanged)).then_some(())
}

fn copy(from: &Path, to: &Path) -> io::Result<Vec<CachedFile>> {
    let mut manifest = Vec::new();
    for found in WalkDir::new(from) {
        let found = found?;
        let name = found.path().strip_prefix(from).map_err(io::Error::other)?;
        let target = to.join(name);
        if found.file_type().is_dir() {
            fs::create_dir_all(&target)?;
            fs::set_permissions(&target, Permissions::from_mode(0o755))?;
        } else if found.file_type().is_file() {
            fs::copy(found.path(), &target)?;
            fs::set_permissions(&target, Permissions::from_mode(0o644))?;
            manifest.push(CachedFile {
                name: name.to_owned(),
                hash: hash(&target)?,
                stamp: stamp(&target)?,
            });
        }
    }
    Ok(manifest)
}

fn hash(path: &Path) -> io::Result<String> {
    let mut hasher = blake3::Hasher::new();
    Ok(hasher
        .update_reader(File::open(path)?)?
        .finalize()
        .to_string())
}

fn stamp(path: &Path) -> io::Result<(u64, i64, i64)> {
    let file = path.metadata()?;
    Ok((file.len(), file.ctime(), file.ctime_nsec()))
}
