use std::path::PathBuf;

/// Where a solution is to be found.
#[derive(Clone, Debug, PartialEq)]
pub enum Location {
    /// A file or a folder, not yet read.
    Disk(PathBuf),
    Memory(FileSet),
}

/// A file or a folder exactly as somebody saved it.
#[derive(Clone, Debug, PartialEq)]
pub struct FileSet {
    /// The name of the file or folder.
    pub name: String,
    pub files: Vec<SavedFile>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SavedFile {
    /// Its path within the folder; for a single file, its name.
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub executable: bool,
}

impl FileSet {
    pub fn of_file(name: String, bytes: Vec<u8>) -> FileSet {
        let files = vec![SavedFile {
            path: name.clone().into(),
            bytes,
            executable: false,
        }];
        FileSet { name, files }
    }
}
