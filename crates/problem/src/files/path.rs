use gavel_model::junk;
use gavel_model::{Bytes, FileSet, Location, SavedFile};
use include_dir::{Dir, DirEntry};
use std::{
    fmt, fs, io,
    path::{Component, Path, PathBuf},
    sync::OnceLock,
};

/// The folders `problems` and `submissions` of the binary.
static BUNDLED: OnceLock<[&Dir; 2]> = OnceLock::new();

/// Makes these the bundled problems and their known solutions. Until then there are none.
pub fn set_bundled(problems: &'static Dir, submissions: &'static Dir) {
    BUNDLED.get_or_init(|| [problems, submissions]);
}

/// The path of a file or folder, which need not exist.
#[derive(Clone, Debug, PartialEq)]
pub enum ProblemPath {
    Disk(PathBuf),
    /// Built into the binary. The path starts with `problems` or `submissions`.
    Bundled(PathBuf),
}

impl ProblemPath {
    pub fn join(&self, relative: impl AsRef<Path>) -> ProblemPath {
        match self {
            ProblemPath::Disk(path) => ProblemPath::Disk(path.join(relative)),
            ProblemPath::Bundled(path) => ProblemPath::Bundled(without_dots(&path.join(relative))),
        }
    }

    /// The folder that holds this, also where the path is a bare name, `.` or `..`.
    pub fn parent(&self) -> ProblemPath {
        match self {
            ProblemPath::Disk(path) => match (path.parent(), path.file_name()) {
                (Some(parent), Some(_)) => ProblemPath::Disk(parent.to_owned()),
                _ => self.join(".."),
            },
            ProblemPath::Bundled(_) => self.join(".."),
        }
    }

    pub fn name(&self) -> String {
        let name = self.path().file_name().unwrap_or_default();
        name.to_string_lossy().into_owned()
    }

    pub fn is_file(&self) -> bool {
        match self {
            ProblemPath::Disk(path) => path.is_file(),
            ProblemPath::Bundled(path) => bundled_file(path).is_some(),
        }
    }

    pub fn is_folder(&self) -> bool {
        match self {
            ProblemPath::Disk(path) => path.is_dir(),
            ProblemPath::Bundled(path) => bundled_folder(path).is_some(),
        }
    }

    pub fn exists(&self) -> bool {
        self.is_file() || self.is_folder()
    }

    /// What a folder holds, by name and without junk. Nothing, if there is no such folder.
    pub fn children(&self) -> io::Result<Vec<ProblemPath>> {
        let mut children: Vec<ProblemPath> = match self {
            ProblemPath::Disk(path) if path.is_dir() => fs::read_dir(path)?
                .map(|entry| Ok(ProblemPath::Disk(entry?.path())))
                .collect::<io::Result<_>>()?,
            ProblemPath::Disk(_) => Vec::new(),
            ProblemPath::Bundled(path) => {
                let entries = bundled_folder(path).map_or(&[][..], Dir::entries);
                let name = |entry: &'static DirEntry| entry.path().file_name();
                let names = entries.iter().filter_map(name);
                names.map(|name| self.join(name)).collect()
            }
        };
        children.retain(|child| !child.is_junk());
        children.sort_by(|a, b| a.path().cmp(b.path()));
        Ok(children)
    }

    fn is_junk(&self) -> bool {
        junk::is_backup(&self.name())
            || match self {
                ProblemPath::Disk(path) => junk::is_junk(path, self.is_folder(), Path::exists),
                ProblemPath::Bundled(_) => junk::has_junk_name(&self.name(), self.is_folder()),
            }
    }

    /// Refuses a file above `limit` without reading it.
    pub fn read(&self, limit: Bytes) -> io::Result<Vec<u8>> {
        match self {
            ProblemPath::Disk(path) => {
                let metadata = fs::metadata(path)?;
                if !metadata.is_file() {
                    return Err(io::Error::other("it is not a regular file"));
                }
                if metadata.len() > limit.0 {
                    let size = Bytes(metadata.len());
                    let cause = format!("its size of {size} is above the limit of {limit}");
                    return Err(io::Error::other(cause));
                }
                fs::read(path)
            }
            ProblemPath::Bundled(path) => {
                let contents = bundled_file(path).ok_or(io::ErrorKind::NotFound)?;
                Ok(contents.to_vec())
            }
        }
    }

    /// This path as a program for the judge to build.
    pub fn to_location(&self) -> Location {
        let path = match self {
            ProblemPath::Disk(path) => return Location::Disk(path.clone()),
            ProblemPath::Bundled(path) => path,
        };
        let name = self.name();
        let mut files = Vec::new();
        let is_file = bundled_file(path).is_some();
        self.collect_bundled(if is_file { &name } else { "" }.into(), &mut files);
        Location::Memory(FileSet { name, files })
    }

    fn collect_bundled(&self, path: PathBuf, files: &mut Vec<SavedFile>) {
        if let Some(bytes) = bundled_file(self.path()) {
            files.push(SavedFile {
                path,
                bytes: bytes.to_vec(),
                // Bundling loses permissions.
                executable: bytes.starts_with(b"#!"),
            });
            return;
        }
        for child in self.children().unwrap_or_default() {
            child.collect_bundled(path.join(child.name()), files);
        }
    }

    fn path(&self) -> &Path {
        let (ProblemPath::Disk(path) | ProblemPath::Bundled(path)) = self;
        path
    }
}

impl fmt::Display for ProblemPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ProblemPath::Disk(path) => write!(f, "{}", path.display()),
            ProblemPath::Bundled(path) => write!(f, "<bundled>/{}", path.display()),
        }
    }
}

pub fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = plain.pop(),
            other => plain.push(other),
        }
    }
    plain
}

fn bundle_holding(path: &Path) -> Option<(&'static Dir<'static>, &Path)> {
    let mut bundles = ["problems", "submissions"].into_iter().zip(*BUNDLED.get()?);
    let split = |(root, bundle)| Some((bundle, path.strip_prefix::<&str>(root).ok()?));
    bundles.find_map(split)
}

fn bundled_file(path: &Path) -> Option<&'static [u8]> {
    let (bundle, within) = bundle_holding(path)?;
    Some(bundle.get_file(within)?.contents())
}

fn bundled_folder(path: &Path) -> Option<&'static Dir<'static>> {
    let (bundle, within) = bundle_holding(path)?;
    if within.as_os_str().is_empty() {
        return Some(bundle);
    }
    bundle.get_dir(within)
}
