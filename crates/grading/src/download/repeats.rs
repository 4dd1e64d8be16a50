//! Undoes how Canvas renames a file whose name the student has used before in the course.
//!
//! Canvas adds one suffix before the extension: the first free number from `-1`, and from the
//! eighth time a UUID, where older releases count on. A student's own `problem-1.py` looks the
//! same.

use super::{
    SubmittedFile,
    naming::{CanvasFile, is_number},
};
use std::{
    collections::{BTreeSet, HashMap},
    path::Path,
};

/// `uploads` are one student's in one download, under the names that they have there.
pub fn restore_names(uploads: Vec<&mut CanvasFile>) {
    let names: BTreeSet<_> = uploads.iter().map(|it| it.name.clone()).collect();
    let mut numbers: HashMap<_, BTreeSet<_>> = HashMap::new();
    for (plain, number) in names.iter().filter_map(|name| without_mark(name)) {
        numbers.entry(plain).or_default().extend(number);
    }
    for upload in uploads {
        // `a-1-1.py` shows that the student called a file `a-1.py`.
        let marked = without_mark(&upload.name).filter(|_| !numbers.contains_key(&upload.name));
        let Some((plain, number)) = marked else {
            continue;
        };
        let taken = &numbers[&plain];
        match number {
            None => {}
            // The name came again within this download, and Canvas leaves no number out.
            Some(number) if names.contains(&plain) && (1..number).all(|it| taken.contains(&it)) => {
            }
            // The name may be from an earlier attempt, which the download does not have.
            Some(_) if !names.contains(&plain) && taken.len() == 1 => upload.may_be_numbered = true,
            Some(_) => continue,
        }
        upload.name = plain;
    }
}

/// A number is the student's own if their other files use it, as in `#include "list-2.h"`.
pub fn keep_names_in_use(files: &mut [SubmittedFile]) {
    for at in 0..files.len() {
        let file = &files[at];
        let is_unsure =
            |it: &CanvasFile| it.may_be_numbered && file.saved.path == Path::new(&it.name);
        let uses_it = |other: &SubmittedFile| {
            other.listed != file.listed
                && String::from_utf8_lossy(&other.saved.bytes).contains(&file.shown)
        };
        if file.upload.as_ref().is_some_and(is_unsure) && files.iter().any(uses_it) {
            files[at].saved.path = files[at].shown.clone().into();
        }
    }
}

/// The name without what could be Canvas's suffix, and the suffix's number unless it is a UUID.
fn without_mark(name: &str) -> Option<(String, Option<u8>)> {
    let (stem, extension) = name.split_at(extension_start(name));
    let at_uuid = stem.len().checked_sub(37);
    let at_uuid = at_uuid.and_then(|at| stem.split_at_checked(at));
    let is_uuid = |end: &str| {
        end.split('-').map(str::len).eq([0, 8, 4, 4, 4, 12])
            && end.chars().all(|it| it == '-' || it.is_ascii_hexdigit())
    };
    let (start, number) = match at_uuid.filter(|(_, end)| is_uuid(end)) {
        Some((start, _)) => (start, None),
        None => {
            let is_count = |it: &str| is_number(it) && it.len() <= 2 && !it.starts_with('0');
            let (start, count) = stem.rsplit_once('-').filter(|(_, it)| is_count(it))?;
            (start, count.parse().ok())
        }
    };
    (!start.is_empty()).then(|| (format!("{start}{extension}"), number))
}

/// To Canvas, all of `.tar.gz` or `.test.js` is the extension.
fn extension_start(name: &str) -> usize {
    let mut start = name.len();
    while let Some((stem, part)) = name[..start].rsplit_once('.')
        && part.chars().all(|it| it.is_ascii_alphanumeric())
        && (start == name.len() || part.starts_with(char::is_alphabetic))
    {
        start = stem.len();
    }
    start
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_canvas_can_have_added_is_taken_off() {
        // A question mark shows that the number may also be the student's.
        for (names, wanted) in [
            ("Main-1.java Util-3.java", "Main.java? Util.java?"),
            ("a.py a-1.py a-2.py", "a.py a.py a.py"),
            ("problem-1.py problem-2.py", "problem-1.py problem-2.py"),
            ("sum.py sum-2.py", "sum.py sum-2.py"),
            ("p-1-1.py p-2-1.py", "p-1.py? p-2.py?"),
            ("p-1.py p-1-1.py", "p-1.py p-1.py"),
            ("a-0b1c2d3e-0000-4000-8000-123456789abc.c", "a.c"),
            ("a-1.test.js b.test-1.js", "a.test.js? b.test.js?"),
            ("Makefile-2 v1.2-1.c", "Makefile? v1.2.c?"),
            ("s-174.py s-01.c s-0.h -1.py", "s-174.py s-01.c s-0.h -1.py"),
        ] {
            let upload = |(name, id): (&str, u64)| CanvasFile {
                name: name.to_owned(),
                may_be_numbered: false,
                id,
            };
            let mut uploads = Vec::from_iter(names.split(' ').zip(1..).map(upload));
            restore_names(uploads.iter_mut().collect());
            let shown = |it: CanvasFile| it.name + if it.may_be_numbered { "?" } else { "" };
            let restored = Vec::from_iter(uploads.into_iter().map(shown));
            assert_eq!(restored.join(" "), wanted);
        }
    }
}
