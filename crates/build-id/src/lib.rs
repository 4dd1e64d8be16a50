//! For build scripts: identifies the source that decides a result, so that no cached result outlives
//! a change to it, and so that a change to anything else keeps the cache.

use std::{
    env, fs,
    hash::{DefaultHasher, Hash, Hasher},
    io,
    path::Path,
};

/// Sets `GAVEL_BUILD` to the version and a hash of `folders`. In a published crate the folders of
/// other crates are absent, and the version alone identifies those.
pub fn emit(folders: &[&str]) -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for folder in folders.iter().map(Path::new).filter(|it| it.is_dir()) {
        println!("cargo::rerun-if-changed={}", folder.display());
        hash_folder(folder, &mut hasher)?;
    }
    let version = env::var("CARGO_PKG_VERSION").map_err(io::Error::other)?;
    println!(
        "cargo::rustc-env=GAVEL_BUILD={version}+{:016x}",
        hasher.finish()
    );
    Ok(())
}

fn hash_folder(folder: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    let entries = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    for path in paths {
        if path.is_dir() {
            hash_folder(&path, hasher)?;
        } else {
            fs::read(path)?.hash(hasher);
        }
    }
    Ok(())
}
