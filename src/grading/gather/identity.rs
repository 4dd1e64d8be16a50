//! Which students on the roster the owner of some files is.

use crate::{
    grading::{
        Doubt, Roster,
        directory::Directory,
        download::{Delivery, Owner},
        names,
        roster::{Member, Platform},
    },
    problem::quoted,
};
use std::collections::HashMap;

/// What the LMSs call everyone under blind marking, squashed.
const NOBODY: [&str; 3] = ["anon", "participant", "teilnehmerin"];
/// A shorter id within a longer name is more likely the number of the homework.
const SHORTEST_ID_IN_A_NAME: usize = 3;

pub enum Identity {
    /// Several only for a team.
    Members(Vec<usize>, Option<Doubt>),
    /// Canvas has filed it under this member, and does not say who the others are.
    Group(usize, Doubt),
    /// With those whom it might be.
    Unknown(Vec<usize>),
}

pub struct Register<'a> {
    pub members: &'a [Member],
    platform: Option<Platform>,
    directory: Directory,
    by_name: HashMap<String, Vec<usize>>,
    by_mailbox: HashMap<String, Vec<usize>>,
    by_team: HashMap<String, Vec<usize>>,
    /// The words of each member's name.
    words: Vec<Vec<String>>,
}

impl<'a> Register<'a> {
    pub fn of(roster: &'a Roster) -> Register<'a> {
        let members = &roster.members[..];
        let index = |keys: &dyn Fn(&Member) -> Vec<String>| {
            let mut table: HashMap<_, Vec<_>> = HashMap::new();
            for (at, member) in members.iter().enumerate() {
                for key in keys(member).into_iter().filter(|key| !key.is_empty()) {
                    let holders = table.entry(key).or_default();
                    holders.extend((holders.last() != Some(&at)).then_some(at));
                }
            }
            table
        };
        let mailbox = |member: &Member| {
            Some(
                member
                    .student
                    .email
                    .as_ref()?
                    .split_once('@')?
                    .0
                    .to_lowercase(),
            )
        };
        Register {
            members,
            platform: roster.platform(),
            directory: Directory::of(members.iter().map(|member| &member.student)),
            by_name: index(&|member| names::spellings(&member.student.name)),
            by_mailbox: index(&|member| Vec::from_iter(mailbox(member))),
            by_team: index(&|member| Vec::from_iter(member.team.as_deref().map(names::squashed))),
            words: members
                .iter()
                .map(|member| names::words(&member.student.name))
                .collect(),
        }
    }

    pub fn knows(&self, owner: &Owner) -> bool {
        !self.by_label(&owner.name).is_empty()
    }

    /// For each of one download's deliveries.
    pub fn identify_all(&self, deliveries: &[Delivery]) -> Vec<Identity> {
        let mut bearers: HashMap<_, usize> = HashMap::new();
        for owner in deliveries
            .iter()
            .map(|it| &it.owner)
            .filter(|it| it.platform.is_some())
        {
            *bearers.entry(names::squashed(&owner.name)).or_default() += 1;
        }
        let identify = |Delivery { owner, .. }: &Delivery| match owner.platform {
            Some(_) => self.of_lms(owner, bearers[&names::squashed(&owner.name)] == 1),
            None => self.of_label(owner),
        };
        deliveries.iter().map(identify).collect()
    }

    fn of_lms(&self, owner: &Owner, is_only_bearer: bool) -> Identity {
        let name = names::squashed(&owner.name);
        let is_own_export = self.platform == owner.platform;
        let by_id = match self.directory.find(&owner.id) {
            [only] => Some((*only, &self.members[*only].student)),
            _ => None,
        };
        // A group's number may be a participant's too.
        if let Some(team) = self.by_team.get(&name) {
            return Identity::Members(team.clone(), None);
        }
        if let Some((at, student)) = by_id {
            if student.name == student.id || names::could_be_one(&student.name, &owner.name) {
                return Identity::Members(vec![at], None);
            } else if NOBODY.contains(&&*name) {
                let doubt = "the work is anonymous, and taken as theirs by its number alone. \
                    Use the LMS's own list as the roster";
                let doubt = (!is_own_export).then(|| Doubt::passing(doubt.to_owned()));
                return Identity::Members(vec![at], doubt);
            }
        }
        let namesakes = self.by_name.get(&name).map_or(&[][..], Vec::as_slice);
        match (namesakes, by_id) {
            // The LMS's own list has its own ids, so there another id is another person.
            ([only], _) if is_only_bearer && !is_own_export => Identity::Members(vec![*only], None),
            ([], Some((at, _))) => {
                let doubt = Doubt {
                    // Canvas names a group's work after the group. Moodle numbers groups apart.
                    holds_grade: owner.platform == Some(Platform::Moodle),
                    message: format!(
                        "the download has this id under another name, {}. If the work is theirs, name it with `file`; if it is a group's, give the roster a `team` column",
                        quoted(&owner.name)
                    ),
                };
                match is_own_export && !doubt.holds_grade && self.by_team.is_empty() {
                    true => Identity::Group(at, doubt),
                    false => Identity::Members(vec![at], Some(doubt)),
                }
            }
            ([], None) if is_own_export => Identity::Unknown(Vec::new()),
            ([], None) => Identity::Unknown(self.alike(&owner.name)),
            _ => Identity::Unknown(namesakes.to_vec()),
        }
    }

    fn of_label(&self, owner: &Owner) -> Identity {
        let found = self.by_label(&owner.name);
        if let [only] = found {
            return Identity::Members(vec![*only], None);
        } else if !found.is_empty() {
            return Identity::Unknown(found.to_vec());
        } else if let Some(team) = self.by_team.get(&names::squashed(&owner.name)) {
            return Identity::Members(team.clone(), None);
        }
        let words = names::words(&owner.name);
        let ids = words
            .iter()
            .filter(|word| word.len() >= SHORTEST_ID_IN_A_NAME);
        let mut named: Vec<_> = ids
            .flat_map(|word| self.directory.find(word))
            .copied()
            .collect();
        let is_spelled_out = |at: &usize| {
            self.words[*at].len() > 1 && self.words[*at].iter().all(|it| words.contains(it))
        };
        let spelled_out: Vec<_> = (0..self.members.len()).filter(is_spelled_out).collect();
        let is_confirmed = matches!(named[..], [only] if spelled_out.contains(&only) || self.directory.find(&words[0]) == [only] && spelled_out.is_empty());
        if !is_confirmed {
            named.extend(spelled_out);
            named.sort_unstable();
            named.dedup();
        }
        let doubt = format!(
            "{} is taken as theirs by a part of its name",
            quoted(&owner.name)
        );
        match named[..] {
            [_] => Identity::Members(named, (!is_confirmed).then(|| Doubt::passing(doubt))),
            [] => Identity::Unknown(self.alike(&owner.name)),
            _ => Identity::Unknown(named),
        }
    }

    /// By an id, an email or its first part, or a whole name.
    fn by_label(&self, label: &str) -> &[usize] {
        let by_mailbox = || self.by_mailbox.get(&label.to_lowercase());
        let looser = || by_mailbox().or_else(|| self.by_name.get(&names::squashed(label)));
        match self.directory.find(label) {
            [] => looser().map_or(&[], Vec::as_slice),
            found => found,
        }
    }

    fn alike(&self, label: &str) -> Vec<usize> {
        let words = names::words(label);
        let by_word: Vec<_> = words.iter().flat_map(|it| self.by_label(it)).collect();
        let is_alike = |at: &usize| {
            by_word.contains(&at) || names::hints_at(label, &self.members[*at].student.name)
        };
        (0..self.members.len()).filter(is_alike).collect()
    }
}
