//! The one rule for junk: what editors, builds and systems leave among a person's files.

use std::path::Path;

/// A file manager leaves these in a folder that it has only shown.
const FILE_MANAGER_FILES: [&str; 3] = [".DS_Store", "Thumbs.db", "desktop.ini"];
/// Only a tool gives a folder one of these names.
const TOOL_FOLDERS: [&str; 6] = [
    "__MACOSX",
    "__pycache__",
    "__pypackages__",
    "node_modules",
    "site-packages",
    "CMakeFiles",
];
const TOOL_FOLDER_ENDINGS: [&str; 3] = [".dSYM", ".egg-info", ".dist-info"];
/// A tool puts one of these into a folder that is all its own.
const MARKERS: [&str; 5] = [
    "CACHEDIR.TAG",
    ".rustc_info.json",
    "conda-meta",
    "maven-status",
    "meson-private",
];
const PARTS_OF_A_VIRTUALENV: [&str; 10] = [
    "pyvenv.cfg",
    "bin",
    "Scripts",
    "lib",
    "lib64",
    "Lib",
    "include",
    "Include",
    "share",
    "etc",
];
const WRITTEN_BY_CMAKE: [&str; 5] = [
    "CMakeCache.txt",
    "cmake_install.cmake",
    "Makefile",
    "build.ninja",
    "_deps",
];
const DEFAULT_OUTPUT_FOLDERS: [&str; 10] = [
    "build", "out", "dist", "obj", "bin", "target", "Debug", "Release", "venv", "env",
];
const MAGIC_NUMBERS: [(&[u8], &str); 7] = [
    (b"\0\x05\x16\x07", "macOS's record of another file"),
    (b"\0\0\0\x01Bud1", "macOS's record of a folder"),
    (b"b0VIM ", "an editor's swap file"),
    (b"!<arch>\n", "a compiled library"),
    (b"gpch+0", "a precompiled header"),
    (b"gpchC0", "a precompiled header"),
    (
        b"\xca\xfe\xba\xbe",
        "a compiled Java class or a program for macOS",
    ),
];

pub fn is_left_by_file_manager(name: &str) -> bool {
    FILE_MANAGER_FILES.contains(&name)
}

/// Whether the name alone shows it.
pub fn has_junk_name(name: &str, is_folder: bool) -> bool {
    let is_tools_folder =
        TOOL_FOLDERS.contains(&name) || TOOL_FOLDER_ENDINGS.iter().any(|it| name.ends_with(it));
    name.starts_with('.')
        || name.ends_with('~')
        || name.starts_with('#') && name.ends_with('#')
        || is_left_by_file_manager(name)
        || is_folder && is_tools_folder
}

/// It is junk in a problem. In a student's work it may be the only copy, so it is reported there.
pub fn is_backup(name: &str) -> bool {
    [".bak", ".orig", ".swp"]
        .iter()
        .any(|it| name.ends_with(it))
}

/// Whether the files in or beside `path` show that a tool made it, whatever it is called.
pub fn is_generated(path: &Path, is_folder: bool, exists: impl Fn(&Path) -> bool) -> bool {
    let holds = |name: &str| is_folder && exists(&path.join(name));
    let is_beside = |name: &str| exists(&path.with_file_name(name));
    let is_one_of = |names: &[&str]| names.iter().any(|name| path.ends_with(name));
    // People run venv and CMake in the folder that has their code, so only the tool's part goes.
    is_one_of(&PARTS_OF_A_VIRTUALENV) && is_beside("pyvenv.cfg")
        || is_one_of(&WRITTEN_BY_CMAKE) && is_beside("CMakeCache.txt")
        || holds("CMakeCache.txt") && !holds("CMakeLists.txt")
        || MARKERS.into_iter().any(holds)
}

/// Tells junk by its name, or by the files that `exists` finds in or beside it.
pub fn is_junk(path: &Path, is_folder: bool, exists: impl Fn(&Path) -> bool) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    has_junk_name(&name, is_folder) || is_generated(path, is_folder, exists)
}

/// Whether a file lies in a folder such as `build`. That makes it likely output, but no junk,
/// since people keep their code in such folders too.
pub fn is_in_output_folder(file: &Path) -> bool {
    let mut folders = file.parent().into_iter().flatten();
    folders.any(|name| {
        let name = name.to_string_lossy();
        DEFAULT_OUTPUT_FOLDERS.contains(&&*name) || name.starts_with("cmake-build-")
    })
}

/// What a file is, if its first bytes show that a tool wrote it.
pub fn by_contents(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [0x7f, b'E', b'L', b'F', ..] if bytes.get(16..18) == Some(&[1, 0]) => {
            Some("an object file")
        }
        // Python's version number, a line end, and flags of which only two bits are used.
        [_, 0x0d | 0x0e, b'\r', b'\n', 0..=3, 0, 0, 0, ..] => Some("compiled Python"),
        _ => {
            let known = MAGIC_NUMBERS.iter().find(|it| bytes.starts_with(it.0));
            known.map(|(_, what)| *what)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tools_folder_is_known_by_what_it_holds() {
        let files = [
            "py311/pyvenv.cfg",
            "cache/CACHEDIR.TAG",
            "b/CMakeCache.txt",
            "in_place/CMakeCache.txt",
            "in_place/CMakeLists.txt",
        ];
        let exists = |path: &Path| files.iter().any(|file| path == Path::new(file));
        for (path, is_folder, expected) in [
            ("py311/lib", true, true),
            ("py311/main.py", false, false),
            ("lib", true, false),
            ("cache", true, true),
            ("b", true, true),
            ("in_place", true, false),
            ("in_place/Makefile", false, true),
            ("in_place/main.c", false, false),
            ("build", true, false),
            ("venv", true, false),
        ] {
            let found = is_generated(Path::new(path), is_folder, exists);
            assert_eq!(found, expected, "{path}");
        }
    }

    #[test]
    fn compiled_files_are_known_by_their_first_bytes() {
        let object = b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x01\0";
        let program = b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x03\0";
        assert_eq!(by_contents(object), Some("an object file"));
        assert_eq!(by_contents(program), None);
        assert_eq!(by_contents(b"\xa7\r\r\n\0\0\0\0"), Some("compiled Python"));
        assert_eq!(by_contents(b"\r\n\r\nprint(1)"), None);
        assert_eq!(by_contents(b""), None);
    }
}
