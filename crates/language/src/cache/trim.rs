//! Keeps the cache within its size.

use super::{Cache, FILES, FOLDERS, Ordering, folder::IN_USE};
use serde::{Deserialize, Serialize};
use std::{
    fs::{self, File},
    io::{self, Seek},
    os::unix::fs::OpenOptionsExt,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};
use walkdir::WalkDir;

/// Holds the `Estimate`.
const SIZE: &str = "gavel-size";
/// A gavel that is killed does not say what it added, so the cache is measured again this often.
const ESTIMATE_LIFETIME: Duration = Duration::from_secs(600);

/// Spares most runs from measuring a large cache, which can take longer than judging does.
#[derive(Serialize, Deserialize)]
struct Estimate {
    /// What was measured, and all that has been added since.
    size: u64,
    measured: SystemTime,
}

struct CacheEntry {
    path: PathBuf,
    last_used: SystemTime,
    size: u64,
}

impl Cache {
    /// If this process has added anything since it last trimmed, removes what was used longest ago
    /// until `cap` bytes remain.
    pub fn trim(&self, cap: u64) {
        let added = self.added.swap(0, Ordering::Relaxed);
        if added > 0 && self.add_to_estimate(added, cap).is_err() {
            self.shrink_to(cap);
        }
    }

    /// Where the estimate no longer shows that the cache is within `cap`, it trims and measures.
    fn add_to_estimate(&self, added: u64, cap: u64) -> io::Result<()> {
        let mut options = File::options();
        let mut file = options
            .read(true)
            .write(true)
            .create(true)
            .mode(0o600)
            .open(self.root.join(SIZE))?;
        file.lock()?;
        let known = serde_json::from_reader(io::BufReader::new(&file))
            .ok()
            .map(|it: Estimate| Estimate {
                size: it.size.saturating_add(added),
                ..it
            });
        let holds = |it: &Estimate| {
            it.size <= cap
                && it
                    .measured
                    .elapsed()
                    .is_ok_and(|age| age < ESTIMATE_LIFETIME)
        };
        let estimate = known.filter(holds).unwrap_or_else(|| Estimate {
            size: self.shrink_to(cap).1,
            measured: SystemTime::now(),
        });
        file.set_len(0)?;
        file.rewind()?;
        io::Write::write_all(&mut file, &serde_json::to_vec(&estimate)?)
    }

    /// Removes all that no other gavel is using, and says how many bytes that freed.
    pub fn clear(&self) -> u64 {
        let _ = fs::remove_file(self.root.join(SIZE));
        self.shrink_to(0).0
    }

    pub fn size(&self) -> u64 {
        self.entries().iter().map(|entry| entry.size).sum()
    }

    /// Gives the bytes that it freed, and those that are left.
    fn shrink_to(&self, cap: u64) -> (u64, u64) {
        let mut entries = self.entries();
        entries.sort_by_key(|entry| entry.last_used);
        let total: u64 = entries.iter().map(|entry| entry.size).sum();
        let mut freed = 0;
        for entry in entries {
            if (cap == 0 || total - freed > cap) && remove(&entry.path).is_ok() {
                freed += entry.size;
            }
        }
        (freed, total - freed)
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

#[cfg(test)]
mod tests {
    use super::*;
    use gavel_model::Key;

    #[test]
    fn what_several_gavels_add_is_summed_and_kept_within_the_cap() {
        let folder = tempfile::tempdir().unwrap();
        let sizes = [0, 1, 2, 3, 4].map(|number| {
            let cache = Cache::open(folder.path()).unwrap();
            cache.write(Key::of("test").bytes([number]).finish(), &[0; 968]);
            cache.trim(3500);
            cache.size()
        });
        assert_eq!(sizes, [1000, 2000, 3000, 3000, 3000]);
    }
}
