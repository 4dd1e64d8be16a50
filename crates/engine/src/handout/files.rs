//! A handout's files before they are written.

use gavel_model::SavedFile;
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

/// A later file replaces an earlier one of the same path.
#[derive(Default)]
pub struct HandoutFiles(BTreeMap<PathBuf, SavedFile>);

impl HandoutFiles {
    pub fn add(&mut self, path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) {
        let file = SavedFile {
            path: path.into(),
            bytes: bytes.into(),
            executable: false,
        };
        self.add_folder("", [file]);
    }

    pub fn add_folder(&mut self, folder: &str, files: impl IntoIterator<Item = SavedFile>) {
        for file in files {
            let path = Path::new(folder).join(&file.path);
            self.0.insert(path.clone(), SavedFile { path, ..file });
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &SavedFile> {
        self.0.values()
    }

    pub fn into_vec(self) -> Vec<SavedFile> {
        self.0.into_values().collect()
    }
}
