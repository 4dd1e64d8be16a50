//! The data folder: who may open it, and copying it while it is in use.

use super::{Store, schema};
use anyhow::{Context, Result, bail, ensure};
use rusqlite::{Connection, OpenFlags};
use std::{
    fs::{DirBuilder, File, TryLockError},
    os::unix::fs::{DirBuilderExt, OpenOptionsExt},
    path::{Path, PathBuf},
    time::Duration,
};

const DATABASE: &str = "gavel.db";
/// Held by the server for as long as it runs.
const SERVER_LOCK: &str = "server.lock";
/// The longest wait for another process that is writing, such as `gavel user add`.
const TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Opener {
    Server,
    /// Works beside a running server.
    Command,
}

impl Store {
    /// Makes the folder and the database if they are missing, and brings that up to date.
    pub fn open(folder: &Path, opener: Opener) -> Result<Store> {
        let unusable = || format!("the data folder {} cannot be used", folder.display());
        open(folder, opener).with_context(unusable)
    }
}

fn open(folder: &Path, opener: Opener) -> Result<Store> {
    let mut private = DirBuilder::new();
    private.recursive(true).mode(0o700).create(folder)?;
    let folder = folder.canonicalize()?;
    let opening = File::open(&folder)?;
    opening.lock()?;

    let file = folder.join(DATABASE);
    // SQLite gives its log the mode of this file.
    private_file(&file)?;
    let mut db = connect(&file, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    let is_outdated = schema::is_outdated(&db).context(DATABASE)?;
    let needs_it_alone = opener == Opener::Server || is_outdated;
    let claim = needs_it_alone.then(|| claim(&folder)).transpose()?;
    db.execute_batch(
        "PRAGMA journal_mode = WAL;
         PRAGMA synchronous = FULL;
         PRAGMA journal_size_limit = 67108864;
         PRAGMA temp_store = MEMORY;
         PRAGMA foreign_keys = OFF",
    )?;
    schema::upgrade(&mut db).context(DATABASE)?;
    db.pragma_update(None, "foreign_keys", true)?;
    Store::start(db, &file, claim)
}

fn private_file(path: &Path) -> std::io::Result<File> {
    File::options()
        .append(true)
        .create(true)
        .mode(0o600)
        .open(path)
}

fn claim(folder: &Path) -> Result<File> {
    let lock = private_file(&folder.join(SERVER_LOCK))?;
    match lock.try_lock() {
        Ok(()) => Ok(lock),
        Err(TryLockError::WouldBlock) => bail!("another gavel is serving it; stop that one first"),
        Err(TryLockError::Error(error)) => Err(error.into()),
    }
}

pub(super) fn connect(file: &Path, access: OpenFlags) -> rusqlite::Result<Connection> {
    let db = Connection::open_with_flags(file, access | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    db.busy_timeout(TIMEOUT)?;
    db.set_prepared_statement_cache_capacity(64);
    Ok(db)
}

pub fn existing_database(folder: &Path) -> Result<PathBuf> {
    let file = folder.join(DATABASE);
    let shown = folder.display();
    let missing = || format!("{shown} is not a data folder: its {DATABASE} cannot be opened");
    file.canonicalize().with_context(missing)
}

/// Copies the database as it is at one moment, whatever its version, and gives the copy's size.
/// `target` appears whole or not at all.
pub fn backup(folder: &Path, target: &Path) -> Result<u64> {
    let file = existing_database(folder)?;
    let shown = target.display();
    ensure!(
        !target.exists(),
        "{shown} is already there, and was left as it is. Name a new file"
    );
    let copy = || -> Result<u64> {
        let target = std::path::absolute(target)?;
        let holder = target.parent().unwrap_or(&target);
        let copy = tempfile::NamedTempFile::new_in(holder)?;
        let name = copy.path().to_str().context("its path is not UTF-8")?;
        connect(&file, OpenFlags::SQLITE_OPEN_READ_WRITE)?.execute("VACUUM INTO ?", [name])?;
        copy.as_file().sync_all()?;
        let size = copy.persist_noclobber(&target)?.metadata()?.len();
        File::open(holder)?.sync_all()?;
        Ok(size)
    };
    copy().with_context(|| format!("no backup was written to {shown}"))
}
