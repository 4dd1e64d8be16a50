//! The problems that are served, as they were when the folder was last read.

use super::{lock, nats::Shipment};
use crate::{
    cache::Key,
    grading,
    judge::Judge,
    model::Problem,
    problem::{self, Package},
};
use std::{
    path::PathBuf,
    sync::{Arc, Mutex},
};

pub struct Entry {
    pub package: Package,
    /// Ready to judge.
    pub problem: Arc<Problem>,
    /// Without its hidden cases.
    pub public: Arc<Problem>,
    pub statement: Option<String>,
    pub attachments: Vec<String>,
    /// Changes with whatever in it can change a score.
    pub fingerprint: Key,
    /// Which reading of the folder it is from.
    pub edition: u64,
    /// With `--queue`, what workers fetch.
    pub shipment: Option<Shipment>,
}

pub struct Fault {
    pub problem: String,
    pub message: String,
}

#[derive(Default)]
pub struct Shelf {
    pub entries: Vec<Arc<Entry>>,
    pub faults: Vec<Fault>,
}

pub struct Catalogue {
    /// `None` for the bundled problems.
    folder: Option<PathBuf>,
    has_remote_workers: bool,
    shelf: Mutex<Arc<Shelf>>,
    readings: Mutex<u64>,
}

impl Entry {
    pub fn name(&self) -> &str {
        &self.problem.name
    }

    fn load(package: Package, judge: &Judge, edition: u64) -> Result<Entry, String> {
        let mut problem = package.load().map_err(|fault| fault.to_string())?;
        let ready = judge.make_ready(&mut problem, &|_| {});
        ready.map_err(|setback| setback.to_string())?;
        for warning in &problem.warnings {
            tracing::warn!(problem = problem.name, "{warning}");
        }
        let unreadable = |why| format!("{}: the statement cannot be read: {why}", problem.name);
        Ok(Entry {
            statement: package.statement().map_err(unreadable)?,
            attachments: package.attachments(),
            fingerprint: grading::scoring_key(&problem),
            public: Arc::new(problem.without_hidden_cases()),
            problem: Arc::new(problem),
            package,
            edition,
            shipment: None,
        })
    }

    fn with_shipment(mut self, judge: &Judge) -> Result<Entry, String> {
        let packed = Shipment::pack(&self.package, &self.problem, judge);
        let unfit = |why| format!("{} cannot be sent to workers: {why}", self.name());
        self.shipment = Some(packed.map_err(unfit)?);
        Ok(self)
    }
}

impl Shelf {
    pub fn get(&self, name: &str) -> Option<&Arc<Entry>> {
        self.entries.iter().find(|entry| entry.name() == name)
    }
}

/// Those that a name or number means, as it does on the command line.
pub fn meant_by<'a>(typed: &str, entries: &'a [Arc<Entry>]) -> Vec<&'a Arc<Entry>> {
    problem::matching_by(typed, entries, |entry| entry.name())
}

impl Catalogue {
    pub fn load(folder: Option<PathBuf>, has_remote_workers: bool, judge: &Judge) -> Catalogue {
        let catalogue = Catalogue {
            folder,
            has_remote_workers,
            shelf: Mutex::default(),
            readings: Mutex::default(),
        };
        catalogue.reload(judge);
        catalogue
    }

    pub fn shelf(&self) -> Arc<Shelf> {
        lock(&self.shelf).clone()
    }

    /// A problem that no longer loads is served as it was, so that a slip takes nothing away.
    pub fn reload(&self, judge: &Judge) {
        let mut edition = lock(&self.readings);
        *edition += 1;
        let (old, mut new) = (self.shelf(), Shelf::default());
        let folder = self.folder.as_deref();
        for package in folder.map_or_else(problem::bundled, problem::in_folder) {
            let problem = package.name().to_owned();
            let mut entry = Entry::load(package, judge, *edition);
            if self.has_remote_workers {
                entry = entry.and_then(|entry| entry.with_shipment(judge));
            }
            match entry {
                Ok(entry) => new.entries.push(Arc::new(entry)),
                Err(message) => {
                    tracing::warn!(problem, fault = message, "a problem does not load");
                    new.entries.extend(old.get(&problem).cloned());
                    new.faults.push(Fault { problem, message });
                }
            }
        }
        *lock(&self.shelf) = Arc::new(new);
    }
}
