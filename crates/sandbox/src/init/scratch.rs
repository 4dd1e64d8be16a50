//! The folders that a sandbox may write to: capped, and emptied after each piece of work.

use crate::{InitialFiles, MAX_FILES, channel::Setup};
use anyhow::{Context, Result};
use rustix::{fs::statvfs, process::Pid};
use std::{
    collections::HashMap,
    fs::{self, Permissions},
    io,
    os::unix::fs::{MetadataExt, PermissionsExt, symlink},
    path::{Path, PathBuf},
};
use walkdir::WalkDir;

pub struct Scratch {
    path: PathBuf,
    workdir: Option<PathBuf>,
    initial_files: Option<InitialFiles>,
    cap: u64,
    mounted: Option<Mounted>,
}

/// A file system of its own, which the kernel caps.
struct Mounted {
    /// Further folders on it, such as `/tmp`.
    others: Vec<PathBuf>,
    /// Mount points within them, which stay.
    fixtures: Vec<PathBuf>,
    free_files_when_empty: u64,
}

impl Scratch {
    pub fn on_disk(setup: &Setup) -> Scratch {
        Scratch {
            path: setup.home.clone().into(),
            workdir: setup.workdir.clone().map(PathBuf::from),
            initial_files: setup.initial_files.clone(),
            cap: setup.disk,
            mounted: None,
        }
    }

    #[cfg(target_os = "linux")]
    pub fn mounted(setup: &Setup, path: &str, others: &[&str]) -> Result<Scratch> {
        let mut fixtures = Vec::new();
        for folder in others {
            fixtures.extend(fs::read_dir(folder)?.flatten().map(|entry| entry.path()));
        }
        Ok(Scratch {
            path: path.into(),
            mounted: Some(Mounted {
                others: others.iter().map(PathBuf::from).collect(),
                fixtures,
                free_files_when_empty: statvfs(path)?.f_ffree,
            }),
            ..Scratch::on_disk(setup)
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn workdir(&self) -> PathBuf {
        match (&self.workdir, &self.initial_files) {
            (Some(workdir), _) => workdir.clone(),
            (None, Some(initial)) => self.path.join(&initial.start),
            (None, None) => self.path.clone(),
        }
    }

    /// Puts the initial files into the empty folder. No untrusted code may be running.
    pub fn fill(&self) -> Result<()> {
        let Some(InitialFiles { folder, start }) = &self.initial_files else {
            return Ok(());
        };
        copy_in(Path::new(folder), &self.path, Path::new(start))
            .context("copying the data files into the scratch folder")
    }

    pub fn cap(&self) -> u64 {
        self.cap
    }

    /// A folder that is exactly full counts, since whatever came next was refused.
    pub fn is_full(&self, members: &[Pid]) -> bool {
        let scratch_is_full = match self.mounted {
            Some(_) => statvfs(&self.path).is_ok_and(|fs| fs.f_bavail == 0 || fs.f_ffree == 0),
            None => self.has_reached_cap(&self.path, members),
        };
        let mut workdir = self.workdir.iter();
        scratch_is_full || workdir.any(|folder| self.has_reached_cap(folder, members))
    }

    /// Counts also the files that `members` have deleted but hold open.
    fn has_reached_cap(&self, folder: &Path, members: &[Pid]) -> bool {
        let mut sizes = HashMap::new();
        let size = |file: &fs::Metadata| u64::from(file.is_file()) * file.blocks() * 512;
        for (count, entry) in (0..).zip(WalkDir::new(folder)) {
            match entry.map(|entry| entry.path().symlink_metadata()) {
                Ok(Ok(file)) => drop(sizes.insert(file.ino(), size(&file))),
                Ok(Err(error)) if error.kind() != io::ErrorKind::NotFound => return true,
                Err(error) if may_hide_files(&error) => return true,
                _ => {}
            }
            if count > MAX_FILES {
                return true;
            }
        }
        let device = || fs::metadata(folder).map_or(0, |folder| folder.dev());
        let open = members.iter().flat_map(|pid| open_files(*pid));
        let deleted = open.filter(|file| file.nlink() == 0 && file.dev() == device());
        sizes.extend(deleted.map(|file| (file.ino(), size(&file))));
        sizes.values().sum::<u64>() >= self.cap
    }

    /// Whether the machine's disk, not the cap, is what a write would run into.
    pub fn disk_has_run_out(&self) -> bool {
        const NEXT_TO_NOTHING: u64 = 1 << 20;
        self.mounted.is_none()
            && statvfs(&self.path).is_ok_and(|fs| fs.f_bavail * fs.f_frsize < NEXT_TO_NOTHING)
    }

    pub fn is_empty(&self) -> bool {
        match &self.mounted {
            None => fs::read_dir(&self.path).is_ok_and(|mut entries| entries.next().is_none()),
            Some(mounted) => {
                statvfs(&self.path).is_ok_and(|fs| fs.f_ffree == mounted.free_files_when_empty)
            }
        }
    }

    /// No untrusted code may be running: by swapping a folder for a link at the right moment, it
    /// could turn this on files outside.
    pub fn empty(&self) -> Result<()> {
        let emptied = match &self.mounted {
            None => remove_contents(&self.path, &[]),
            Some(mounted) => {
                let mut folders = mounted.others.iter().chain([&self.path]);
                folders.try_for_each(|folder| remove_contents(folder, &mounted.fixtures))
            }
        };
        emptied.context("emptying the scratch folder")
    }
}

fn copy_in(from: &Path, to: &Path, start: &Path) -> Result<()> {
    // The program may run as another user, and may write over its own files.
    let open_to_all = |path: &Path| fs::set_permissions(path, Permissions::from_mode(0o777));
    for entry in WalkDir::new(from).min_depth(1) {
        let entry = entry?;
        let copy = to.join(entry.path().strip_prefix(from)?);
        match entry.file_type().is_dir() {
            true => fs::create_dir(&copy)?,
            false => fs::write(&copy, fs::read(entry.path())?)?,
        }
        open_to_all(&copy)?;
    }
    fs::create_dir_all(to.join(start))?;
    open_to_all(&to.join(start))?;
    for around in start.ancestors().skip(1) {
        for entry in fs::read_dir(to.join(around))? {
            let entry = entry?;
            match symlink(entry.path(), to.join(start).join(entry.file_name())) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                linked => linked?,
            }
        }
    }
    Ok(())
}

/// True of a folder that can be filled but not listed, or that lies too deep to be named.
fn may_hide_files(error: &walkdir::Error) -> bool {
    const WRITE_AND_SEARCH: u32 = 0o300;
    match error.io_error().map(io::Error::kind) {
        Some(io::ErrorKind::PermissionDenied) => {
            let folder = error.path().and_then(|path| path.symlink_metadata().ok());
            folder.is_none_or(|folder| folder.mode() & WRITE_AND_SEARCH == WRITE_AND_SEARCH)
        }
        kind => kind == Some(io::ErrorKind::InvalidFilename),
    }
}

fn open_files(pid: Pid) -> impl Iterator<Item = fs::Metadata> {
    let fds = fs::read_dir(format!("/proc/{pid}/fd")).into_iter();
    fds.flatten()
        .flatten()
        .filter_map(|fd| fs::metadata(fd.path()).ok())
}

/// Lifts each inner folder to the top before emptying it, so that no depth of nesting can
/// exhaust the stack, the descriptors or the length of a path.
fn remove_contents(top: &Path, fixtures: &[PathBuf]) -> io::Result<()> {
    let unlock = |folder: &Path| fs::set_permissions(folder, Permissions::from_mode(0o777));
    unlock(top)?;
    let mut pending = vec![top.to_owned()];
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(&folder)?.collect::<io::Result<Vec<_>>>()? {
            let mut path = entry.path();
            if fixtures.contains(&path) {
                continue;
            } else if !entry.file_type()?.is_dir() {
                fs::remove_file(path)?;
                continue;
            }
            unlock(&path)?;
            if folder != top {
                let lifted = tempfile::tempdir_in(top)?.keep();
                fs::rename(&path, &lifted)?;
                path = lifted;
            }
            pending.push(path);
        }
        if folder != top {
            fs::remove_dir(folder)?;
        }
    }
    Ok(())
}
