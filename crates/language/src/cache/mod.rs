//! Files by content key. The cache only ever saves time: an entry that is missing, damaged or
//! cannot be written is a miss, and every entry appears whole or not at all.

mod folder;
mod trim;

pub use folder::CachedFolder;

use gavel_model::Key;
use serde::{Serialize, de::DeserializeOwned};
use std::{
    fs::{self, DirBuilder, File},
    io::{self, Read, Write},
    os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt},
    path::{Path, PathBuf},
    sync::atomic::{AtomicU64, Ordering},
    time::SystemTime,
};

/// The only names that we create, and so the only ones that we ever remove.
const FILES: &str = "gavel-files";
const FOLDERS: &str = "gavel-folders";

#[derive(Debug)]
pub struct Cache {
    root: PathBuf,
    /// The bytes that this process has added since it last trimmed.
    added: AtomicU64,
}

impl Cache {
    pub fn open(root: &Path) -> io::Result<Cache> {
        for part in [FILES, FOLDERS].map(|name| root.join(name)) {
            DirBuilder::new()
                .recursive(true)
                .mode(0o700)
                .create(&part)?;
            // It holds answers, and programs that we will run.
            let found = part.metadata()?;
            if found.uid() != rustix::process::geteuid().as_raw() {
                return Err(io::Error::other("it belongs to another user"));
            } else if found.mode() & 0o777 != 0o700 {
                fs::set_permissions(&part, fs::Permissions::from_mode(0o700))?;
            }
            rustix::fs::access(&part, rustix::fs::Access::WRITE_OK)?;
        }
        Ok(Cache {
            root: root.canonicalize()?,
            added: AtomicU64::new(0),
        })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn read(&self, key: Key) -> Option<Vec<u8>> {
        let mut file = File::open(self.root.join(FILES).join(key.to_string())).ok()?;
        let (mut seal, mut bytes) = ([0; blake3::OUT_LEN], Vec::new());
        file.read_exact(&mut seal).ok()?;
        file.read_to_end(&mut bytes).ok()?;
        let _ = file.set_modified(SystemTime::now());
        (key.seal(&bytes) == seal).then_some(bytes)
    }

    pub fn write(&self, key: Key, bytes: &[u8]) {
        let folder = self.root.join(FILES);
        let _ = tempfile::NamedTempFile::new_in(&folder).and_then(|mut file| {
            file.write_all(key.seal(bytes).as_bytes())?;
            file.write_all(bytes)?;
            Ok(file.persist(folder.join(key.to_string()))?)
        });
        self.added
            .fetch_add((blake3::OUT_LEN + bytes.len()) as u64, Ordering::Relaxed);
    }

    pub fn load<T: DeserializeOwned>(&self, key: Key) -> Option<T> {
        serde_json::from_slice(&self.read(key)?).ok()
    }

    pub fn store(&self, key: Key, value: &impl Serialize) {
        if let Ok(bytes) = serde_json::to_vec(value) {
            self.write(key, &bytes);
        }
    }
}
