//! Loads whole problems from temporary folders.

mod faulty;
mod kattis;
mod sound;

use super::{Package, error::LoadError, files::ProblemPath};
use gavel_model::Problem;
use std::{fs, path::Path};
use tempfile::TempDir;

pub fn folder_with(files: &[(impl AsRef<Path>, impl AsRef<[u8]>)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (path, contents) in files {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }
    folder
}

fn package(folder: impl AsRef<Path>) -> Package {
    Package::at(ProblemPath::Disk(folder.as_ref().to_owned())).unwrap()
}

/// The problem also has a file `r.py`, and its one group is `g`.
fn load(manifest: &str, cases: impl AsRef<[u8]>) -> Result<Problem, LoadError> {
    let folder = folder_with(&[
        ("problem.toml", manifest.as_bytes()),
        ("r.py", b""),
        ("tests/g.toml", cases.as_ref()),
    ]);
    package(&folder).load()
}

/// The manifest of `int f(ty x)`, with a reference.
fn typed(ty: &str, constraints: &str) -> String {
    format!(
        "reference = 'r.py'\n[function]\nname = 'f'\nreturns = 'int'\n\
         [[function.params]]\nname = 'x'\ntype = '{ty}'\n{constraints}\n"
    )
}

fn case_with(value: &str) -> String {
    format!("[[case]]\ninput = {{ x = {value} }}\n")
}

const TEXT_CASE: &str = "[[case]]\ninput = '1'\nexpected = '2'\n";
