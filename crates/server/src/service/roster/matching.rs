//! Finds the account of each row of a roster. An id alone does not prove whose it is: two systems
//! may give one number to two people.

use gavel_grading::{StudentIndex, names};
use gavel_model::Student;
use std::collections::{BTreeSet, HashMap, HashSet};

#[derive(Clone, Debug, PartialEq)]
pub enum Match {
    /// The row is the account at this position.
    Account(usize),
    Nobody,
    /// The row cannot be matched. This holds the cause and the remedy.
    Unsure(String),
    /// The row's id is the user name of this account, which seems to be another person's.
    Stranger(usize),
}

/// What a row and an account have in common, the strongest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    UserName,
    /// They share another id, such as the SIS id, or the id without its leading zeros.
    OtherId,
    NameAndEmail,
}

struct Accounts<'a> {
    all: &'a [Student],
    by_user_name: HashMap<String, usize>,
    by_any_id: StudentIndex,
    by_email: HashMap<String, Vec<usize>>,
    by_full_name: HashMap<Vec<String>, Vec<usize>>,
}

/// One for each of `rows`. A person's `name` is their id where the full name is not known.
pub fn of(
    rows: &[Student],
    accounts: &[Student],
    is_disabled: impl Fn(usize) -> bool,
) -> Vec<Match> {
    let accounts = Accounts::new(accounts);
    // A teacher who found two accounts of one student has disabled the spare one.
    let mut pairs = BTreeSet::new();
    for (row, student) in rows.iter().enumerate() {
        let candidates = accounts.candidates(student);
        pairs.extend(candidates.map(|(evidence, at)| (is_disabled(at), evidence, row, at)));
    }
    let pairs = Vec::from_iter(pairs);
    let (mut matches, mut taken) = (vec![Match::Nobody; rows.len()], HashSet::new());
    for equals in pairs.chunk_by(|a, b| (a.0, a.1, a.2) == (b.0, b.1, b.2)) {
        let (_, evidence, row, _) = equals[0];
        // The same name and email on two rows are one person, but `7` and `007` are two.
        let is_free = |at: &usize| evidence == Evidence::NameAndEmail || !taken.contains(at);
        let free = Vec::from_iter(equals.iter().map(|pair| pair.3).filter(is_free));
        matches[row] = match (&matches[row], &free[..]) {
            (Match::Nobody, &[only]) => {
                taken.insert(only);
                Match::Account(only)
            }
            (Match::Nobody, &[one, other, ..]) => Match::Unsure(format!(
                "It fits both the accounts {} and {}. Disable the one that is not used.",
                accounts.all[one].id, accounts.all[other].id
            )),
            _ => continue,
        };
    }
    for (row, found) in rows.iter().zip(&mut matches) {
        if *found == Match::Nobody {
            let stranger = || accounts.with_user_name(row).map(Match::Stranger);
            let doubt = accounts.doubt(row, &taken).map(Match::Unsure);
            *found = doubt.or_else(stranger).unwrap_or(Match::Nobody);
        }
    }
    matches
}

impl<'a> Accounts<'a> {
    fn new(all: &'a [Student]) -> Accounts<'a> {
        let mut accounts = Accounts {
            all,
            by_user_name: HashMap::new(),
            by_any_id: StudentIndex::of(all),
            by_email: HashMap::new(),
            by_full_name: HashMap::new(),
        };
        for (at, account) in all.iter().enumerate() {
            accounts
                .by_user_name
                .insert(account.id.to_ascii_lowercase(), at);
            if let Some(email) = email_of(account) {
                accounts.by_email.entry(email).or_default().push(at);
            }
            if let Some(words) = words_of(account) {
                accounts.by_full_name.entry(words).or_default().push(at);
            }
        }
        accounts
    }

    fn with_user_name(&self, row: &Student) -> Option<usize> {
        self.by_user_name.get(&row.id.to_ascii_lowercase()).copied()
    }

    fn with_email(&self, row: &Student) -> impl Iterator<Item = usize> {
        let found = email_of(row).and_then(|email| self.by_email.get(&email));
        found.into_iter().flatten().copied()
    }

    fn candidates(&self, row: &Student) -> impl Iterator<Item = (Evidence, usize)> {
        let by_user_name = self.with_user_name(row).map(|at| (Evidence::UserName, at));
        // A login that is an address counts as the email that it is.
        let ids = [&row.id]
            .into_iter()
            .chain(row.aliases.iter().filter(|it| !it.contains('@')));
        let by_other_id = ids.flat_map(|id| self.by_any_id.find(id));
        let by_id = by_user_name
            .into_iter()
            .chain(by_other_id.map(|at| (Evidence::OtherId, *at)));
        let by_email = self.with_email(row);
        let by_email = by_email.filter(|at| names_agree(row, &self.all[*at]) != Some(false));
        (by_id.filter(|(_, at)| could_be_one(row, &self.all[*at])))
            .chain(by_email.map(|at| (Evidence::NameAndEmail, at)))
    }

    /// Why a row that has no account must not get one either.
    fn doubt(&self, row: &Student, taken: &HashSet<usize>) -> Option<String> {
        let namesakes = words_of(row).and_then(|words| self.by_full_name.get(&words));
        let namesakes = namesakes.into_iter().flatten().copied();
        let namesakes = namesakes.filter(|at| emails_agree(row, &self.all[*at]) != Some(false));
        let by_email = self.with_email(row).map(|at| (at, "email"));
        let mut alike = namesakes.map(|at| (at, "name")).chain(by_email);
        let (at, shared) = alike.find(|(at, _)| !taken.contains(at))?;
        Some(format!(
            "The account {} has the same {shared}, so it may be theirs. If this is another \
             person, add them with \"Add one person\".",
            self.all[at].id
        ))
    }
}

fn email_of(person: &Student) -> Option<String> {
    let email = person.email.as_ref().filter(|email| !email.is_empty());
    email.map(|email| email.to_lowercase())
}

/// The words of the full name, sorted, since rosters differ in whether the surname comes first.
fn words_of(person: &Student) -> Option<Vec<String>> {
    let mut words = names::words(&person.name);
    words.sort();
    (person.name != person.id && !words.is_empty()).then_some(words)
}

/// `None` if either is not known.
fn emails_agree(one: &Student, other: &Student) -> Option<bool> {
    Some(email_of(one)? == email_of(other)?)
}

/// `None` if either is not known.
fn names_agree(one: &Student, other: &Student) -> Option<bool> {
    words_of(one).and(words_of(other))?;
    Some(names::could_be_one(&one.name, &other.name))
}

/// Whether a row and an account that share an id are one person. A person may change their name or
/// their email, but hardly both.
fn could_be_one(row: &Student, account: &Student) -> bool {
    match emails_agree(row, account) {
        Some(true) => true,
        Some(false) => words_of(row).is_some_and(|words| Some(words) == words_of(account)),
        None => names_agree(row, account) != Some(false),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each is `id|name|email|alias`, of which the end may be left out.
    fn people(all: &[&str]) -> Vec<Student> {
        let person = |text: &&str| {
            let part = |at| {
                text.split('|')
                    .nth(at)
                    .filter(|it: &&str| !it.is_empty())
                    .map(String::from)
            };
            Student {
                id: part(0).unwrap(),
                name: part(1).or(part(0)).unwrap(),
                email: part(2),
                aliases: Vec::from_iter(part(3)),
            }
        };
        all.iter().map(person).collect()
    }

    #[track_caller]
    fn assert_found(accounts: &[&str], rows: &[&str], expected: &[&str]) {
        let accounts = people(accounts);
        let is_disabled = |at: usize| accounts[at].id.starts_with("off");
        let found = of(&people(rows), &accounts, is_disabled).into_iter();
        let found = found.map(|found| match found {
            Match::Account(at) => &*accounts[at].id,
            Match::Nobody => "new",
            Match::Unsure(_) => "unsure",
            Match::Stranger(_) => "stranger",
        });
        assert_eq!(Vec::from_iter(found), expected);
    }

    #[test]
    fn a_student_is_found_under_any_of_their_ids() {
        assert_found(&["s1|Ada Quill"], &["55|Quill, Ada||s1"], &["s1"]);
        assert_found(&["55|Quill, Ada||s1"], &["S1|Ada M. Quill"], &["55"]);
        assert_found(&["007|Ada Quill"], &["7|Ada Quill"], &["007"]);
        assert_found(&["7"], &["007|Ada Quill"], &["7"]);
        assert_found(&["1|Ada Quill|a@x"], &["9|Quill, Ada|A@x"], &["1"]);
        assert_found(&["1|Ada Quill|a@x"], &["1|Ada Vane|a@x"], &["1"]);
        assert_found(&["1|Ada Quill|a@x"], &["1|Ada Quill|b@x"], &["1"]);
        assert_found(
            &["off|Ada Quill", "s1|Ada Quill"],
            &["off|Ada Quill||s1"],
            &["s1"],
        );
    }

    #[test]
    fn an_id_never_gives_a_row_the_account_of_a_stranger() {
        assert_found(&["1|Ada Quill"], &["1|Bo Chen"], &["stranger"]);
        assert_found(&["1|Ada Quill|a@x"], &["1|Ada|b@x"], &["stranger"]);
        assert_found(&["007|Ada Quill"], &["7|Bo Chen"], &["new"]);
        assert_found(&["1|Ada Quill"], &["55|Bo Chen||1"], &["new"]);
        assert_found(&["007"], &["7|Bo Chen", "007|Ada Quill"], &["new", "007"]);
        let swapped = ["2|Ada Quill|a@x", "1|Bo Chen|b@x"];
        assert_found(&["1|Ada Quill|a@x", "2|Bo Chen|b@x"], &swapped, &["1", "2"]);
    }

    #[test]
    fn a_namesake_gets_an_account_only_if_shown_to_be_another_person() {
        assert_found(&["1|Ada Quill"], &["9|Quill, Ada"], &["unsure"]);
        assert_found(&["1|Ada Quill|a@x"], &["9|Bo Chen|a@x"], &["unsure"]);
        assert_found(
            &["07|Ada Quill", "007|Ada Quill"],
            &["7|Ada Quill"],
            &["unsure"],
        );
        assert_found(
            &["1|Ada Quill"],
            &["9|Ada Quill", "1|Ada Quill"],
            &["new", "1"],
        );
        assert_found(&["1|Ada Quill|a@x"], &["9|Ada Quill|b@x"], &["new"]);
    }
}
