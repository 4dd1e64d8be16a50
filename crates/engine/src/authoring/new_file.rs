//! Writes a file where there is none yet.

use gavel_model::SavedFile;
use std::{
    fs::{self, OpenOptions},
    io::{self, Write},
    os::unix::fs::OpenOptionsExt,
    path::Path,
};

/// Fails rather than replace a file.
pub fn write_new(folder: &Path, file: &SavedFile) -> io::Result<()> {
    let path = folder.join(&file.path);
    fs::create_dir_all(path.parent().unwrap_or(folder))?;
    let mode = if file.executable { 0o777 } else { 0o666 };
    let mut options = OpenOptions::new();
    let mut created = options
        .write(true)
        .create_new(true)
        .mode(mode)
        .open(&path)?;
    let written = created.write_all(&file.bytes);
    written.inspect_err(|_| drop(fs::remove_file(&path)))
}
