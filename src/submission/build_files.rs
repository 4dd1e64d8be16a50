//! A Makefile and its like. gavel does not run them, but reads which files they name.

use super::extension;
use crate::model::SavedFile;
use std::{collections::HashSet, path::Path};

/// In lower case.
const NAMES: [&str; 21] = [
    "makefile",
    "gnumakefile",
    "makefile.am",
    "makefile.win",
    "cmakelists.txt",
    "meson.build",
    "build.ninja",
    "build.bazel",
    "sconstruct",
    "pom.xml",
    "build.xml",
    "build.gradle",
    "build.gradle.kts",
    "cargo.toml",
    "go.mod",
    "package.json",
    "tsconfig.json",
    "build.sh",
    "compile.sh",
    "build.bat",
    "compile.bat",
];
const EXTENSIONS: [&str; 5] = ["mk", "vcxproj", "sln", "cbp", "pro"];

pub fn is_build_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    NAMES.contains(&&*name.to_lowercase()) || EXTENSIONS.contains(&&*extension(path))
}

/// The file names that one build file has outside its comments.
pub struct NamedFiles(HashSet<String>);

impl NamedFiles {
    pub fn of(file: &SavedFile) -> NamedFiles {
        let text = String::from_utf8_lossy(&file.bytes).to_lowercase();
        let code = text.lines().filter_map(|line| line.split('#').next());
        let is_gap = |letter: char| !letter.is_alphanumeric() && !"_-.+".contains(letter);
        let words = code.flat_map(|line| line.split(is_gap));
        NamedFiles(words.map(String::from).collect())
    }

    /// By its own name, or by that of its object file.
    pub fn has(&self, source: &Path) -> bool {
        [source.to_owned(), source.with_extension("o")]
            .iter()
            .filter_map(|path| path.file_name())
            .any(|name| self.0.contains(&name.to_string_lossy().to_lowercase()))
    }
}
