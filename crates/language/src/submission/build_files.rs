//! A Makefile and its like. gavel does not run them, but reads the files and settings
//! that they name.

use super::extension;
use gavel_model::SavedFile;
use std::{collections::HashSet, path::Path};

/// The names of build files, in lower case.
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
/// Options and keywords that can change what a program does, in lower case.
const SETTINGS: &str = "-include -imacros -m32 -ofast -ansi -trigraphs --wrap -ea -enableassertions \
    -tags -ldflags --cfg --features [features] overflow-checks debug-assertions defines \
    preprocessordefinitions add_compile_definitions target_compile_definitions compile_definitions";
/// How the compiler's `-f` options start that can do so.
const F_OPTIONS: &str = "wrapv trapv signed- unsigned- no-signed- no-unsigned- short- pack-struct \
    openmp fast-math fp-contract float-store single-precision no-strict- no-builtin no-elide- \
    exec-charset input-charset trivial-auto-var-init";
/// CMake defines `NDEBUG` in these build types.
const RELEASE_TYPES: [&str; 3] = ["release", "relwithdebinfo", "minsizerel"];

/// The first setting in a build file that can change what the code does. A macro counts only if
/// the code `has` its name.
pub fn setting_in(file: &SavedFile, has: impl Fn(&str) -> bool) -> Option<String> {
    let text = String::from_utf8_lossy(&file.bytes);
    let minds = |name: &str| {
        // The C library's headers read the names that start with an underscore.
        has(name) || name.starts_with('_') || name == "NDEBUG" && has("assert")
    };
    let is_gap = |letter: char| letter.is_whitespace() || "\"'()<>=,;:".contains(letter);
    let mut code = text.lines().filter_map(|line| line.split('#').next());
    code.find_map(|line| {
        let words = Vec::from_iter(line.split(is_gap).filter(|it| !it.is_empty()));
        words.iter().enumerate().find_map(|(at, word)| {
            let (lower, next) = (word.to_lowercase(), *words.get(at + 1).unwrap_or(&""));
            if *word == "CMAKE_BUILD_TYPE" || *word == "-DCMAKE_BUILD_TYPE" {
                let is_release = RELEASE_TYPES.contains(&&*next.to_lowercase());
                return (is_release && minds("NDEBUG")).then(|| format!("{word} {next}"));
            }
            if let Some(name) = word.strip_prefix("-D").or(word.strip_prefix("-U")) {
                let name = if name.is_empty() { next } else { name };
                return (name.contains('$') || minds(name))
                    .then(|| format!("{}{name}", &word[..2]));
            }
            let is_option = |rest: &str| F_OPTIONS.split(' ').any(|it| rest.starts_with(it));
            // At the start of a line, `-include` is Make's own.
            let is_setting = SETTINGS.split(' ').any(|it| it == lower)
                && (lower != "-include" || at > 0 && !word.starts_with("-I"));
            (is_setting || word.strip_prefix("-f").is_some_and(is_option)).then(|| word.to_string())
        })
    })
}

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

    /// Whether the build file names a source, by its own name, or by that of its object file.
    pub fn has(&self, source: &Path) -> bool {
        [source.to_owned(), source.with_extension("o")]
            .iter()
            .filter_map(|path| path.file_name())
            .any(|name| self.0.contains(&name.to_string_lossy().to_lowercase()))
    }
}
