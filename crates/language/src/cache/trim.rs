//! Keeps the cache within its size.

use super::{Cache, FILES, FOLDERS, Ordering, folder::IN_USE};
use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    time::SystemTime,
};
use walkdir::WalkDir;

struct CacheEntry {
    path: PathBuf,
    last_used: SystemTime,
    size: u64,
}

impl Cache {
    /// If this process has added anything since it last trimmed, removes what was used longest ago
    /// until `cap` bytes remain.
    pub fn trim(&self, cap: u64) {
        if self.has_grown.swap(false, Ordering::Relaxed) {
            self.shrink_to(cap);
        }
    }

    /// Removes all that no other gavel is using, and says how many bytes that freed.
    pub fn clear(&self) -> u64 {
        self.shrink_to(0)
    }

    pub fn size(&self) -> u64 {
        self.entries().iter().map(|entry| entry.size).sum()
    }

    fn shrink_to(&self, cap: u64) -> u64 {
        let mut entries = self.entries();
        entries.sort_by_key(|entry| entry.last_used);
        let total: u64 = entries.iter().map(|entry| entry.size).sum();
        let mut freed = 0;
        for entry in entries {
            if (cap == 0 || total - freed > cap) && remove(&entry.path).is_ok() {
                freed += entry.size;
            }
        }
        freed
    }

    fn entries(&self) -> Vec<CacheEntry> {
        let listings = [FILES, FOLDERS].map(|part| fs::read_dir(self.root.join(part)));
        let found = listings.into_iter().flatten().flatten().flatten();
        found.map(|entry| measure(entry.path())).collect()
    }
}

fn measure(path: PathBuf) -> CacheEntry {
    let files = WalkDir::new(&path).into_iter().flatten();
    let files = files.filter_map(|file| file.path().symlink_metadata().ok());
    let (mut size, mut last_used) = (0, SystemTime::UNIX_EPOCH);
    for file in files.filter(fs::Metadata::is_file) {
        size += file.len();
        last_used = file
            .modified()
            .map_or(last_used, |time| time.max(last_used));
    }
    CacheEntry {
        path,
        last_used,
        size,
    }
}

fn remove(entry: &Path) -> io::Result<()> {
    if !entry.is_dir() {
        return fs::remove_file(entry);
    }
    let in_use = File::create(entry.join(IN_USE))?;
    in_use.try_lock()?;
    // Moved aside first, so that nobody finds it half removed.
    let aside = tempfile::tempdir_in(entry.parent().unwrap_or(entry))?;
    fs::rename(entry, aside.path())?;
    aside.close()
}
