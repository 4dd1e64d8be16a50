//! The versions of one problem, and the rule for which of them is served.
//!
//! A new version waits until its reference has passed. If no worker can run the reference, the new
//! version is served unverified; should it fail later, the last verified version is served again.

use super::{ServedProblem, Verification};
use crate::store::problems::CopyNames;
use std::{collections::HashMap, sync::Arc};

#[derive(Clone)]
pub struct Versions {
    pub name: String,
    /// `None` if no version has ever loaded.
    pub served: Option<Arc<ServedProblem>>,
    pub(super) found: Found,
    pub(super) copies: CopyNames,
    /// The verifications that have ended since the folder was last read, by copy.
    outcomes: HashMap<String, Verification>,
    /// While an unverified version stands in for the verified one, that one's `changed_after`.
    earlier_change: Option<i64>,
}

/// What the folder held when it was last read.
#[derive(Clone)]
pub enum Found {
    Version(Arc<ServedProblem>),
    /// No version loads. This holds the fault.
    Unloadable(String),
    Nothing,
}

/// What there is to tell a teacher about the version in the folder.
pub enum Condition<'a> {
    Verified,
    /// The reference has not passed yet. This holds the cause, if a worker tried and could not run
    /// it.
    Unverified(&'a ServedProblem, Option<&'a str>),
    Failed(&'a str),
    Gone,
}

impl Versions {
    pub(super) fn new(name: &str, copies: CopyNames) -> Versions {
        Versions {
            name: name.to_owned(),
            served: None,
            found: Found::Nothing,
            copies,
            outcomes: HashMap::new(),
            earlier_change: None,
        }
    }

    pub(super) fn newest(&self) -> Option<&Arc<ServedProblem>> {
        match &self.found {
            Found::Version(entry) => Some(entry),
            _ => None,
        }
    }

    /// The newest first.
    pub(super) fn entries(&self) -> impl Iterator<Item = &Arc<ServedProblem>> {
        self.newest().into_iter().chain(&self.served)
    }

    fn is_verified(&self, entry: &ServedProblem) -> bool {
        self.copies.verified.as_ref() == Some(&entry.copy)
    }

    fn has_failed(&self, entry: &ServedProblem) -> bool {
        self.copies.failures.contains_key(&entry.copy)
    }

    fn is_served(&self, entry: &ServedProblem) -> bool {
        self.served.as_ref().is_some_and(|it| it.copy == entry.copy)
    }

    /// Whether students get an earlier version than the folder holds.
    pub fn serves_earlier(&self) -> bool {
        self.served.is_some() && !self.newest().is_some_and(|it| self.is_served(it))
    }

    /// A version that failed is run again at each reading, since the cause may have been the machine.
    pub fn to_verify(&self) -> Option<&Arc<ServedProblem>> {
        let is_open = |it: &&Arc<ServedProblem>| {
            !self.is_verified(it) && !self.outcomes.contains_key(&it.copy)
        };
        self.entries().find(is_open)
    }

    /// The version to verify, if the outcome is likely to change which one is served.
    pub fn deciding(&self) -> Option<&Arc<ServedProblem>> {
        let has_other = |entry| !self.is_served(entry) || self.copies.verified.is_some();
        (self.to_verify()).filter(|entry| !self.has_failed(entry) && has_other(entry))
    }

    pub fn condition(&self) -> Condition<'_> {
        let entry = match &self.found {
            Found::Version(entry) => entry,
            Found::Unloadable(fault) => return Condition::Failed(fault),
            Found::Nothing => return Condition::Gone,
        };
        match (
            self.copies.failures.get(&entry.copy),
            self.outcomes.get(&entry.copy),
        ) {
            (Some(cause), _) => Condition::Failed(cause),
            _ if self.is_verified(entry) => Condition::Verified,
            (_, Some(Verification::NotRun(why))) => Condition::Unverified(entry, Some(why)),
            _ => Condition::Unverified(entry, None),
        }
    }

    /// After the folder was read.
    pub(super) fn set_found(&mut self, found: Found) {
        self.outcomes.clear();
        self.found = found;
        if let Some(entry) = self
            .newest()
            .filter(|it| !Verification::is_needed(&it.problem))
        {
            self.copies.verified = Some(entry.copy.clone());
        }
    }

    pub(super) fn conclude(&mut self, entry: &ServedProblem, outcome: Verification) {
        if !self.entries().any(|it| it.copy == entry.copy) {
            return;
        }
        let copy = entry.copy.clone();
        match &outcome {
            Verification::Passed => {
                self.copies.failures.remove(&copy);
                // The served version may pass just after a newer one has.
                if !self.newest().is_some_and(|it| self.is_verified(it)) {
                    self.copies.verified = Some(copy.clone());
                }
            }
            Verification::Failed(cause) => {
                _ = self.copies.failures.insert(copy.clone(), cause.clone())
            }
            Verification::NotRun(_) => {}
        }
        self.outcomes.insert(copy, outcome);
    }

    /// Chooses the version to serve. `changed_after` is what the database has for the problem. The
    /// result is the value to put back there, if a change is undone before anything was judged by it.
    pub(super) fn choose(
        &mut self,
        changed_after: i64,
        can_verify: impl Fn(&ServedProblem) -> bool,
        load: impl Fn(&str) -> Option<Arc<ServedProblem>>,
    ) -> Option<i64> {
        let at_hand = |copy: &String| self.entries().find(|it| it.copy == *copy).cloned();
        let entry_of = |copy: &Option<String>| {
            let copy = copy.as_ref()?;
            at_hand(copy).or_else(|| load(copy))
        };
        let before = self
            .served
            .clone()
            .or_else(|| entry_of(&self.copies.served));
        let sound = before.clone().filter(|it| !self.has_failed(it));
        let sound = sound.or_else(|| entry_of(&self.copies.verified));
        let waits = |it: &ServedProblem| !self.outcomes.contains_key(&it.copy) && can_verify(it);
        let is_fit =
            |it: &&Arc<ServedProblem>| self.is_verified(it) || !self.has_failed(it) && !waits(it);
        let newest = self.newest();
        let served = newest.filter(is_fit).cloned().or(sound);
        // Submissions to a version that failed get JE, which holds their grades until it is mended.
        self.served = served.or(newest.cloned()).or(before.clone());

        let mut restored = None;
        if let Some((before, now)) = before.zip(self.served.clone())
            && before.copy != now.copy
        {
            let is_undone =
                self.has_failed(&before) && self.is_verified(&now) && !before.was_used();
            restored = self.earlier_change.filter(|_| is_undone);
            self.earlier_change = self.is_verified(&before).then_some(changed_after);
        }
        if let Some(served) = &self.served {
            self.copies.served = Some(served.copy.clone());
        }
        let in_use = Vec::from_iter(self.entries().map(|it| it.copy.clone()));
        self.copies.failures.retain(|copy, _| in_use.contains(copy));
        restored
    }
}
