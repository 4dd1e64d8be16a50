//! A file that a report is written to: tried before judging, and replaced only by a whole one.

use crate::cli::CliError;
use std::{
    fs::{self, File, OpenOptions, Permissions},
    io::{self, Read, Write},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};
use tempfile::NamedTempFile;

pub struct Destination {
    flag: &'static str,
    given: PathBuf,
    target: DestinationKind,
}

enum DestinationKind {
    /// A file's path, with links followed, so that they stay links.
    File(PathBuf),
    /// A pipe or a device, such as `/dev/stdout`.
    Stream(File),
}

impl Destination {
    pub fn open(flag: &'static str, given: &Path) -> Result<Destination, CliError> {
        let target = DestinationKind::at(given);
        Ok(Destination {
            flag,
            given: given.to_owned(),
            target: target.map_err(|error| CliError::refused(complaint(flag, given, &error)))?,
        })
    }

    pub fn is_same_file_as(&self, other: &Destination) -> bool {
        matches!((&self.target, &other.target), (DestinationKind::File(a), DestinationKind::File(b)) if a == b)
    }

    pub fn write(&self, text: &str) -> Result<(), CliError> {
        let outcome = match &self.target {
            DestinationKind::File(path) => replace(path, text),
            DestinationKind::Stream(stream) => { stream }.write_all(text.as_bytes()),
        };
        outcome.map_err(|error| CliError::failed(complaint(self.flag, &self.given, &error)))
    }
}

fn complaint(flag: &str, path: &Path, error: &io::Error) -> String {
    let cause = error.to_string();
    // tempfile adds the name of its own file, which would only confuse.
    let cause = cause.split(" at path ").next().unwrap_or_default();
    format!("{flag} {} cannot be written: {cause}", path.display())
}

impl DestinationKind {
    fn at(given: &Path) -> io::Result<DestinationKind> {
        let path = match OpenOptions::new().append(true).open(given) {
            Ok(file) if !file.metadata()?.is_file() => return Ok(DestinationKind::Stream(file)),
            Ok(_) if !holds_a_report(given)? => {
                return Err(io::Error::other(
                    "it holds something other than a report; name another file",
                ));
            }
            Ok(_) => given.canonicalize()?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                let names_a_folder = given.as_os_str().as_encoded_bytes().ends_with(b"/");
                let path = std::path::absolute(given)?;
                let parts = path.parent().zip(path.file_name());
                let (folder, name) = parts.filter(|_| !names_a_folder).ok_or(error)?;
                folder.canonicalize()?.join(name)
            }
            Err(error) => return Err(error),
        };
        draft_beside(&path)?;
        Ok(DestinationKind::File(path))
    }
}

/// `gavel judge 174 --html my.py` must not cost anybody their solution.
fn holds_a_report(path: &Path) -> io::Result<bool> {
    let extension = path.extension().unwrap_or_default();
    let mut first = [b'<'];
    let is_empty = File::open(path)?.read(&mut first)? == 0;
    Ok(is_empty || first == [b'<'] || ["html", "htm", "xml"].iter().any(|own| extension == *own))
}

fn draft_beside(path: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new()
        .prefix(".gavel-")
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(path.parent().unwrap_or(path))
}

fn replace(path: &Path, text: &str) -> io::Result<()> {
    let mut draft = draft_beside(path)?;
    if let Ok(old) = fs::metadata(path) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(text.as_bytes())?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}
