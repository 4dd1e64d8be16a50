//! Lists the files that another machine needs in order to load a problem as this one does.

use super::{
    Package, cases,
    error::Findings,
    files::{Place, without_dots},
    manifest,
};
use crate::model::{Bytes, Problem};
use std::{
    collections::{BTreeMap, BTreeSet},
    fs::File,
    io::{self, Read},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};
use walkdir::{DirEntry, WalkDir};

const LEFT_BY_TOOLS: [&str; 4] = ["__pycache__", "node_modules", "target", "venv"];

/// All paths are relative to the nearest folder that holds everything, so `..` leads where it did.
pub struct Export {
    pub folder: PathBuf,
    /// The folders of shared headers.
    pub include: Vec<PathBuf>,
    pub files: Vec<(PathBuf, ExportedFile)>,
}

pub struct ExportedFile(Place);

impl ExportedFile {
    /// With whether it is executable.
    pub fn open(&self) -> io::Result<(Box<dyn Read>, bool)> {
        let Place::Disk(path) = &self.0 else {
            let bytes = self.0.read(Bytes(u64::MAX))?;
            let is_script = bytes.starts_with(b"#!");
            return Ok((Box::new(io::Cursor::new(bytes)), is_script));
        };
        let file = File::open(path)?;
        let is_executable = file.metadata()?.permissions().mode() & 0o111 != 0;
        Ok((Box::new(file), is_executable))
    }
}

/// By absolute path.
struct Listing {
    files: BTreeMap<PathBuf, Place>,
    /// In a Kattis package, `target` may be the name of a group.
    skips_builds: bool,
}

impl Package {
    /// `problem` is what it loaded as.
    pub fn export(&self, problem: &Problem, is_header: fn(&Path) -> bool) -> io::Result<Export> {
        let (place, home) = match self.folder() {
            // A zip is unpacked under a random name, and nothing leads out of a package.
            Some(folder) if self.is_kattis() => (
                Place::Disk(folder.to_owned()),
                Path::new("/").join(self.name()),
            ),
            Some(folder) => {
                let real = folder.canonicalize()?;
                (Place::Disk(real.clone()), real)
            }
            None => {
                let bundled = Path::new("problems").join(self.name());
                let home = Path::new("/").join(&bundled);
                (Place::Bundled(bundled), home)
            }
        };
        let mut listing = Listing {
            files: BTreeMap::new(),
            skips_builds: !self.is_kattis(),
        };
        listing.add(&place, &home, |_| true)?;
        if !self.is_kattis() {
            listing.add(&place.join("tests"), &home.join("tests"), |_| true)?;
            let mut searched = BTreeSet::new();
            for (written, named) in named_in(&place) {
                if Path::new(&written).is_absolute() {
                    return Err(io::Error::other(format!(
                        "it names {written}, which other machines lack; write a relative path"
                    )));
                }
                let Place::Disk(path) = &named else { continue };
                let path = without_dots(path);
                listing.add(&named, &path, |_| true)?;
                // A program may include the headers beside it.
                let beside = path.parent().filter(|it| !it.starts_with(&home));
                if let Some(beside) = beside.filter(|it| searched.insert(it.to_path_buf())) {
                    listing.add(&named.parent(), beside, is_header)?;
                }
            }
        }
        for folder in &problem.include {
            listing.add(&Place::Disk(folder.clone()), folder, is_header)?;
        }

        let paths = || listing.files.keys().chain(&problem.include);
        let mut roots = home.ancestors().skip(1);
        let root = roots.find(|root| paths().all(|path| path.starts_with(root)));
        let root = root.unwrap_or(Path::new("/"));
        let within = |path: &Path| path.strip_prefix(root).unwrap_or(path).to_owned();
        let files = listing.files.iter();
        Ok(Export {
            folder: within(&home),
            include: problem.include.iter().map(|it| within(it)).collect(),
            files: Vec::from_iter(
                files.map(|(it, place)| (within(it), ExportedFile(place.clone()))),
            ),
        })
    }
}

impl Listing {
    /// `place` and all beneath it, as if it lay at `path`.
    fn add(&mut self, place: &Place, path: &Path, wants: fn(&Path) -> bool) -> io::Result<()> {
        if place.is_file() {
            self.files.insert(path.to_owned(), place.clone());
            return Ok(());
        }
        let Place::Disk(start) = place else {
            let mut children = place.children()?.into_iter();
            return children.try_for_each(|it| self.add(&it, &path.join(it.name()), wants));
        };
        let (real, skips_builds) = (start.canonicalize()?, self.skips_builds);
        let is_entered = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let is_clutter =
                name.starts_with('.') || skips_builds && LEFT_BY_TOOLS.contains(&&*name);
            let stays = || (entry.path().canonicalize()).is_ok_and(|it| it.starts_with(&real));
            entry.depth() == 0 || !entry.file_type().is_dir() || !is_clutter && stays()
        };
        let entries = WalkDir::new(&real).follow_links(true).into_iter();
        // What cannot be listed, such as a link to nothing, was not needed for loading either.
        for entry in entries.filter_entry(is_entered).flatten() {
            if entry.file_type().is_file() && wants(entry.path()) {
                let within = entry.path().strip_prefix(&real).map_err(io::Error::other)?;
                let place = Place::Disk(entry.path().to_owned());
                self.files.insert(path.join(within), place);
            }
        }
        Ok(())
    }
}

/// The files and folders that its TOML files name, each with the path as it is written there.
fn named_in(folder: &Place) -> Vec<(String, Place)> {
    let mut findings = Findings::default();
    if let Some(manifest) = manifest::read(folder, &mut findings) {
        cases::read_groups(folder, &manifest, &mut findings);
    }
    findings.named
}
