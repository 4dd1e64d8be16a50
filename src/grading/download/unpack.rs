//! Reads one student's files, and those in their zips, within limits.

use super::{
    listing::{Item, Listing},
    naming::Upload,
};
use crate::{
    model::{Bytes, SavedFile},
    submission::is_clutter,
};

const MOST_FILES: usize = 1000;
const MOST_BYTES: Bytes = Bytes::mib(64);
const MOST_NESTED_ZIPS: usize = 3;
const BUILD_FOLDERS: [&str; 6] = ["build", "out", "dist", "obj", "Debug", "Release"];
const SYSTEM_FILES: [&str; 2] = ["Thumbs.db", "desktop.ini"];
pub const LEFT_BY_TOOLS: &str = "an editor, a build or the system left it";

/// What one student has in one download.
#[derive(Default)]
pub struct Bundle {
    pub files: Vec<HandedFile>,
    /// Each with the reason why it is not among `files`.
    pub others: Vec<(String, String)>,
    /// Why the whole cannot be trusted to be the student's work.
    pub fault: Option<String>,
    /// Files and bytes, those of refused zips too.
    used: (usize, u64),
}

pub struct HandedFile {
    /// The download, and the path within it.
    pub listed: String,
    /// Its path as the student has it.
    pub shown: String,
    /// Under its name before Canvas changed that.
    pub saved: SavedFile,
    pub upload: Option<Upload>,
}

/// The three names of a file, as in [`HandedFile`].
pub struct Names {
    pub listed: String,
    pub shown: String,
    pub path: String,
}

impl Bundle {
    pub fn add(
        &mut self,
        listing: &mut Listing,
        item: &Item,
        names: Names,
        upload: Option<&Upload>,
    ) {
        let (listed, kept) = (names.listed.clone(), self.files.len());
        if let Err(cause) = self.take(listing, item, names, upload, 0) {
            self.files.truncate(kept);
            self.others.push((listed, cause.clone()));
            self.fault.get_or_insert(cause);
        }
    }

    fn take(
        &mut self,
        listing: &mut Listing,
        item: &Item,
        names: Names,
        upload: Option<&Upload>,
        depth: usize,
    ) -> Result<(), String> {
        let refuse = |cause: String| format!("{} is refused: {cause}", names.shown);
        item.escape().map_or(Ok(()), |cause| Err(refuse(cause)))?;
        if let Some(rest) = after_junk(&names.path) {
            let junk = names.listed.strip_suffix(rest).unwrap_or(&names.listed);
            if self.others.last().is_none_or(|(last, _)| last != junk) {
                self.others
                    .push((junk.to_owned(), LEFT_BY_TOOLS.to_owned()));
            }
            return Ok(());
        } else if item.name.ends_with('/') {
            return Ok(());
        }
        self.count(1, 0).map_err(refuse)?;
        let bytes = listing.read(item).map_err(refuse)?;
        self.count(0, bytes.len() as u64).map_err(refuse)?;
        if !names.path.to_ascii_lowercase().ends_with(".zip") {
            self.files.push(HandedFile {
                listed: names.listed,
                shown: names.shown,
                saved: SavedFile {
                    path: names.path.into(),
                    bytes,
                    // An LMS keeps no permissions.
                    executable: true,
                },
                upload: upload.cloned(),
            });
            return Ok(());
        } else if depth == MOST_NESTED_ZIPS {
            return Err(refuse(format!(
                "it lies within {MOST_NESTED_ZIPS} other zips"
            )));
        }
        let mut inner = Listing::of_students_zip(bytes).map_err(refuse)?;
        if inner.items.is_empty() {
            self.others
                .push((names.listed.clone(), "it is an empty zip".to_owned()));
        }
        for item in std::mem::take(&mut inner.items) {
            let within = |outer: &str| format!("{outer}/{}", item.name);
            let names = Names {
                listed: within(&names.listed),
                shown: within(&names.shown),
                path: within(&names.path),
            };
            self.take(&mut inner, &item, names, upload, depth + 1)?;
        }
        Ok(())
    }

    fn count(&mut self, files: usize, bytes: u64) -> Result<(), String> {
        self.used = (self.used.0 + files, self.used.1 + bytes);
        match self.used.0 > MOST_FILES || self.used.1 > MOST_BYTES.0 {
            true => Err(format!(
                "one student's limit is {MOST_FILES} files and {MOST_BYTES}"
            )),
            false => Ok(()),
        }
    }
}

/// What follows the first part of `path` that a tool has left, if there is such a part.
fn after_junk(path: &str) -> Option<&str> {
    let mut rest = path;
    while let Some((folder, inner)) = rest.split_once('/') {
        if is_clutter(folder, true) || BUILD_FOLDERS.contains(&folder) {
            return Some(inner);
        }
        rest = inner;
    }
    is_junk_file(rest).then_some("")
}

pub fn is_junk_file(name: &str) -> bool {
    is_clutter(name, false) || SYSTEM_FILES.contains(&name)
}
