//! Among the files for one problem, the one that leads, and those that it needs.

use super::{MOST_NAMED, Matcher};
use crate::submission::Role;
use heck::ToSnakeCase;

const PLAIN_TEXT: [&str; 5] = ["md", "markdown", "txt", "text", "rst"];
const TESTS: [&str; 4] = ["test", "tests", "tester", "spec"];
/// The rank of a script, which may leave the reading to a file that it imports.
const SCRIPT: u8 = 3;

impl Matcher<'_> {
    /// The lower, the more surely it is the solution. `None` if it cannot be.
    pub(super) fn rank(&self, problem: usize, file: usize, has_function: bool) -> Option<u8> {
        let is_prose = PLAIN_TEXT.contains(&&*self.extension(file));
        let stem = self
            .path(file)
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        let is_test = stem
            .to_snake_case()
            .split('_')
            .any(|word| TESTS.contains(&word));
        Some(match self.seen[file].roles[problem] {
            Role::Other(_) => return None,
            Role::Executable => return self.rules.allows_binaries.then_some(6),
            _ if is_prose => 5,
            Role::Function => 0,
            _ if is_test => 5,
            Role::Caller if has_function => 1,
            Role::Program | Role::Caller => 0,
            Role::Starter => 2,
            Role::Script => SCRIPT,
            Role::Part => 4,
        })
    }

    /// Those of `pool` that are equally likely to be the solution.
    pub(super) fn leaders(&self, problem: usize, pool: &[usize]) -> Vec<usize> {
        let role = |at: usize| &self.seen[at].roles[problem];
        let has_function = pool.iter().any(|at| *role(*at) == Role::Function);
        let rank = |at: &usize| self.rank(problem, *at, has_function);
        let modules = |one: usize, other: usize| {
            self.seen[one]
                .module
                .as_ref()
                .zip(self.seen[other].module.as_ref())
        };
        // What imports the function is its test, but what imports anything else leads it.
        let is_led = |at: &usize| {
            let leads = |other: &usize| {
                let may_lead = *role(*at) != Role::Function || *role(*other) == Role::Function;
                let can_start = rank(other) <= rank(at)
                    || rank(other) == Some(SCRIPT) && *role(*at) == Role::Program;
                other != at
                    && may_lead
                    && can_start
                    && modules(*other, *at).is_some_and(|(other, own)| {
                        other.imports(own)
                            || *role(*at) == Role::Part && other.may_need(own, &Role::Part)
                    })
            };
            pool.iter().any(leads)
        };
        let mut free: Vec<_> = pool.iter().copied().filter(|at| !is_led(at)).collect();
        if !free.iter().any(|at| self.seen[*at].module.is_some()) {
            free = pool.to_vec();
        }
        let best = free.iter().filter_map(rank).min();
        let mut leaders: Vec<usize> = Vec::new();
        for at in free
            .into_iter()
            .filter(|at| best.is_some() && rank(at) == best)
        {
            let contents = |at: usize| {
                let files = self.with_helpers(problem, at).into_iter();
                Vec::from_iter(files.map(|at| (self.extension(at), &self.files[at].saved.bytes)))
            };
            // Past those that a message names, a copy is not worth looking for.
            if leaders.len() > MOST_NAMED
                || !leaders.iter().any(|other| contents(*other) == contents(at))
            {
                leaders.push(at);
            }
        }
        leaders
    }

    /// Of two helpers with one name, the nearer to the leader is taken.
    pub(super) fn with_helpers(&self, problem: usize, leader: usize) -> Vec<usize> {
        let nearness = |at: &usize| {
            self.path(*at)
                .iter()
                .zip(self.path(leader))
                .take_while(|(a, b)| a == b)
                .count()
        };
        let mut others: Vec<_> = self
            .current()
            .filter(|at| self.path(*at) != self.path(leader))
            .collect();
        others.sort_by_key(|at| std::cmp::Reverse(nearness(at)));
        let (mut taken, mut next) = (vec![leader], 0);
        while let Some(&user) = taken.get(next) {
            next += 1;
            let Some(module) = &self.seen[user].module else {
                continue;
            };
            let text = String::from_utf8_lossy(&self.files[user].saved.bytes);
            for other in &others {
                let (name, role) = (
                    self.path(*other).file_name().unwrap_or_default(),
                    &self.seen[*other].roles[problem],
                );
                let is_needed = match &self.seen[*other].module {
                    Some(theirs) => module.may_need(theirs, role),
                    None => {
                        *role != Role::Executable && text.contains(&format!("{}\"", name.display()))
                    }
                };
                let stands_in = |at: &usize| {
                    self.path(*at) == self.path(*other)
                        || self.path(*at).ends_with(name) && nearness(at) > nearness(other)
                };
                if is_needed && !taken.iter().any(stands_in) {
                    taken.push(*other);
                }
            }
        }
        taken
    }
}
