//! Finds the handed-in file that an `#include` or a `require` means, in whichever folder it lies
//! and whatever the case of its letters. An IDE, Windows and macOS would have found it.

use super::{ReadError, text::Text};
use crate::{
    SourceFile,
    syntax::{ItemKind, Syntax},
};
use std::{collections::HashMap, ops::Range};

/// A student's `String.h` or `Time.h` must not take the place of one of these.
const STANDARD_HEADERS: &str = "assert complex ctype dirent errno fcntl fenv float getopt inttypes \
    iso646 limits locale malloc math memory poll pthread regex sched semaphore setjmp signal \
    stdalign stdarg stdatomic stdbool stddef stdint stdio stdlib string strings termios tgmath \
    threads time uchar unistd wchar wctype";
const SYSTEM_FOLDERS: [&str; 7] = ["sys", "bits", "ext", "linux", "arpa", "net", "netinet"];
const NODE_ENDINGS: [&str; 8] = [
    "",
    ".js",
    ".ts",
    ".json",
    ".cjs",
    ".mjs",
    "/index.js",
    "/index.ts",
];

pub struct Include {
    /// The range of the name, with its quotes or angle brackets.
    range: Range<usize>,
    written: String,
    is_quoted: bool,
}

impl Include {
    pub fn all_in(text: &Text) -> Vec<Include> {
        if !text.syntax.is_some_and(Syntax::is_c_family) {
            return Vec::new();
        }
        let include = |chain: Vec<&crate::syntax::Item>| {
            let item = chain.last()?;
            let ItemKind::Import(written) = &item.kind else {
                return None;
            };
            let line = &text.file.bytes[item.range.clone()];
            let at = line.iter().position(|byte| b"\"<".contains(byte))?;
            let start = item.range.start + at;
            let is_whole = line[at + 1..].starts_with(written.as_bytes())
                && line.len() >= at + written.len() + 2;
            is_whole.then(|| Include {
                range: start..start + written.len() + 2,
                written: written.clone(),
                is_quoted: line[at] == b'"',
            })
        };
        text.outline
            .walk()
            .into_iter()
            .filter_map(include)
            .collect()
    }

    /// The files that it may mean, as positions in `files`. Several are equally likely.
    pub fn find(&self, includer: &str, files: &Paths) -> Vec<usize> {
        let ranked = self.ranked(includer, files);
        let best = ranked.iter().map(|it| it.0).min();
        let best = ranked.into_iter().filter(|it| Some(it.0) == best);
        best.map(|it| it.1).collect()
    }

    /// The files that it could mean under some include path. One beside the includer always wins.
    pub fn candidates(&self, includer: &str, files: &Paths) -> Vec<usize> {
        let ranked = self.ranked(includer, files);
        let worst = match ranked.iter().map(|it| it.0.0).min() {
            Some(1) => 2,
            best => best.unwrap_or(0),
        };
        let possible = ranked.into_iter().filter(|it| it.0.0 <= worst);
        possible.map(|it| it.1).collect()
    }

    /// Each file that fits, after how well it fits and how far away it is.
    fn ranked(&self, includer: &str, files: &Paths) -> Vec<((u8, usize), usize)> {
        let wanted = self.written.replace('\\', "/");
        let steps = wanted.split('/').filter(|it| !["", ".", ".."].contains(it));
        let steps: Vec<_> = steps.collect();
        let Some(name) = steps.last() else {
            return Vec::new();
        };
        let is_standard = match (&steps[..], name.strip_suffix(".h")) {
            ([_], Some(stem)) => STANDARD_HEADERS.split(' ').any(|it| it == stem),
            _ => !name.contains('.') || steps.len() > 1 && SYSTEM_FOLDERS.contains(&steps[0]),
        };
        let (beside, tail) = (joined(includer, &wanted), format!("/{}", steps.join("/")));
        // The lower, the surer. The first two are where the compiler itself looks.
        let rank = |path: &str| match format!("/{path}") {
            _ if is_standard && !self.is_quoted => None,
            _ if self.is_quoted && path == beside => Some(0),
            _ if self.is_quoted && path == wanted => Some(1),
            whole if whole.ends_with(&tail) => Some(2),
            _ if is_standard => None,
            whole if whole.to_lowercase().ends_with(&tail.to_lowercase()) => Some(3),
            _ => self.is_quoted.then_some(4),
        };
        let ranked = files.named(name).iter().filter_map(|at| {
            let path = &files.paths[*at];
            let distance = usize::MAX - shared_folders(includer, path);
            Some(((rank(path).filter(|_| path != includer)?, distance), *at))
        });
        ranked.collect()
    }
}

/// The cause and the remedy, if an include could mean two different files of `texts`.
pub fn doubt_in(texts: &[Text]) -> Option<String> {
    let files = Paths::new(texts.iter().map(|text| text.file.path.clone()));
    texts.iter().find_map(|text| {
        Include::all_in(text).iter().find_map(|include| {
            let found = include.candidates(&text.file.path, &files);
            let mut found = found.into_iter().map(|at| &texts[at].file);
            let one = found.next()?;
            let other = found.find(|it| it.bytes != one.bytes)?;
            Some(two_meanings(text, include, &one.path, &other.path))
        })
    })
}

fn two_meanings(text: &Text, include: &Include, one: &str, other: &str) -> String {
    format!(
        "{} includes {}, which could be {one} or {other}. Remove the leftover from a copy of the \
         work. In an assignment, name the copy with `file`, or set `score`",
        text.file.shown_as, include.written
    )
}

/// Paths, which can be looked up by their last name in any letter case.
pub struct Paths {
    paths: Vec<String>,
    by_name: HashMap<String, Vec<usize>>,
}

impl Paths {
    pub fn new(paths: impl Iterator<Item = String>) -> Paths {
        let paths: Vec<_> = paths.collect();
        let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
        for (at, path) in paths.iter().enumerate() {
            let name = last_name(path).to_lowercase();
            by_name.entry(name).or_default().push(at);
        }
        Paths { paths, by_name }
    }

    pub fn named(&self, name: &str) -> &[usize] {
        let found = self.by_name.get(&name.to_lowercase());
        found.map_or(&[], Vec::as_slice)
    }
}

/// Rewrites each name that the compiler would not find as it is written.
pub fn resolve(texts: &mut [Text], extras: &[SourceFile]) -> Result<(), ReadError> {
    let all = || texts.iter().map(|text| &text.file).chain(extras);
    let files = Paths::new(all().map(|file| file.path.clone()));
    let contents: Vec<_> = all().map(|file| blake3::hash(&file.bytes)).collect();
    for text in texts {
        let (own, mut edits) = (text.file.path.clone(), Vec::new());
        for include in Include::all_in(text) {
            let (found, written) = (include.find(&own, &files), &include.written);
            let Some(path) = found.first().map(|at| &files.paths[*at]) else {
                continue;
            };
            if let Some(other) = found.iter().find(|at| contents[**at] != contents[found[0]]) {
                let message = two_meanings(text, &include, path, &files.paths[*other]);
                return Err(ReadError::Unreadable(message));
            }
            if !include.is_quoted || *path != joined(&own, written) && path != written {
                text.notes.push(format!("found {written} as {path}"));
                edits.push((include.range, format!("\"{}\"", relative(&own, path))));
            }
        }
        if text.conventions().imports_by_path {
            for range in relative_names(text) {
                let written = text.slice(&range).into_owned();
                if let Some(path) = respelled(&joined(&own, &written), &files) {
                    text.notes.push(format!("found {written} as {path}"));
                    edits.push((range, format!("./{}", relative(&own, path))));
                }
            }
        }
        text.edit(edits);
    }
    Ok(())
}

/// What stands between the quotes of `require('./a')` and `from './a'`.
fn relative_names(text: &Text) -> Vec<Range<usize>> {
    let bytes = &text.file.bytes;
    let mut names: Vec<_> = (text.outline.prose.iter())
        .filter(|range| {
            let before = bytes[..range.start].trim_ascii_end();
            let openers: [&[u8]; 4] = [b"require(", b"import(", b"import", b"from"];
            matches!(bytes[(*range).clone()], [b'"' | b'\'', b'.', .., _])
                && openers.iter().any(|it| before.ends_with(it))
        })
        .map(|range| range.start + 1..range.end - 1)
        .collect();
    names.dedup();
    names
}

/// A module's path as the files spell it, if `wanted` differs from that only in letter case.
fn respelled<'a>(wanted: &str, files: &'a Paths) -> Option<&'a str> {
    let mut found = None;
    for ending in NODE_ENDINGS {
        let whole = format!("{wanted}{ending}");
        for at in files.named(last_name(&whole)) {
            let path = &files.paths[*at];
            if *path == whole {
                return None;
            } else if path.to_lowercase() == whole.to_lowercase() {
                found = found.or(path.strip_suffix(ending));
            }
        }
    }
    found
}

pub fn last_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn folders(path: &str) -> Vec<&str> {
    let mut steps: Vec<_> = path.split('/').collect();
    steps.pop();
    steps
}

pub fn shared_folders(one: &str, other: &str) -> usize {
    let pairs = folders(one).into_iter().zip(folders(other));
    pairs.take_while(|(a, b)| a == b).count()
}

/// Where `name` leads from the folder of `file`.
fn joined(file: &str, name: &str) -> String {
    let mut steps = folders(file);
    for step in name.split('/') {
        match step {
            "" | "." => {}
            ".." if steps.last().is_some_and(|last| *last != "..") => drop(steps.pop()),
            _ => steps.push(step),
        }
    }
    steps.join("/")
}

/// The way from the folder of `file` to `target`.
fn relative(file: &str, target: &str) -> String {
    let shared = shared_folders(file, target);
    let rest: Vec<_> = target.split('/').skip(shared).collect();
    "../".repeat(folders(file).len() - shared) + &rest.join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_include_means_the_surest_file_and_never_replaces_a_standard_header() {
        let paths = [
            "src/a.h",
            "include/a.h",
            "include/lib/b.h",
            "String.h",
            "time.h",
            "x/c.h",
            "y/c.h",
        ];
        let files = Paths::new(paths.into_iter().map(String::from));
        for (written, is_quoted, expected) in [
            ("a.h", true, "src/a.h"),
            ("../include/a.h", true, "include/a.h"),
            ("Lib\\B.h", true, "include/lib/b.h"),
            ("lib/b.h", false, "include/lib/b.h"),
            ("C:/Users/ann/b.h", true, "include/lib/b.h"),
            ("boost/b.h", false, ""),
            ("string.h", true, ""),
            ("time.h", false, ""),
            ("sys/time.h", false, ""),
            ("time.h", true, "time.h"),
            ("c.h", true, "x/c.h y/c.h"),
            ("..", true, ""),
        ] {
            let include = Include {
                range: 0..0,
                written: written.to_owned(),
                is_quoted,
            };
            let found = include.find("src/main.c", &files).into_iter();
            let found: Vec<_> = found.map(|at| paths[at]).collect();
            assert_eq!(found.join(" "), expected, "{written}");
        }
    }
}
