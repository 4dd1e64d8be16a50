//! Follows names from the problem's function to all that it relies on.

use super::{
    syntax::{Item, ItemKind, Syntax},
    text::Text,
};
use regex::bytes::Regex;
use std::{
    collections::{BTreeSet, HashMap, HashSet},
    sync::LazyLock,
};

/// A top-level statement that mentions one of these sets up the interpreter, or a supplied type.
const SETTINGS: [&str; 5] = [
    "getcontext",
    "set_int_max_str_digits",
    "stack_size",
    "setattr",
    "prototype",
];

/// A statement that is just such a call or assignment sets up a library. Variables have these names too.
static LIBRARY_SETTING: LazyLock<Regex> = LazyLock::new(|| {
    let calls = "seed|setstate|setcontext|setlocale|setfirstweekday|tzset|seterr|set_printoptions|field_size_limit|register_dialect|simplefilter|filterwarnings";
    Regex::new(&format!(r"^(\w+\.)*(({calls})\(|environ\[)")).unwrap()
});

/// Items by identity, since two may be written alike.
#[derive(Default)]
pub struct ItemSet(HashSet<*const Item>);

impl ItemSet {
    pub fn has(&self, item: &Item) -> bool {
        self.0.contains(&std::ptr::from_ref(item))
    }

    /// True if it is new.
    pub fn insert(&mut self, item: &Item) -> bool {
        self.0.insert(item)
    }
}

impl<'a> FromIterator<&'a Item> for ItemSet {
    fn from_iter<I: IntoIterator<Item = &'a Item>>(items: I) -> ItemSet {
        ItemSet(items.into_iter().map(std::ptr::from_ref).collect())
    }
}

/// Finds items by a name, so that following one costs no search.
#[derive(Default)]
pub struct NameIndex<'a> {
    defining: HashMap<&'a str, Vec<&'a Item>>,
    mentioning: HashMap<&'a str, Vec<&'a Item>>,
}

impl<'a> NameIndex<'a> {
    pub fn of(items: &[&'a Item]) -> NameIndex<'a> {
        let mut index = NameIndex::default();
        for item in items {
            let owner = item.function().and_then(|function| function.owner.as_ref());
            for name in item.names.iter().chain(owner) {
                index.defining.entry(name).or_default().push(item);
            }
            for name in &item.mentions {
                index.mentioning.entry(name).or_default().push(item);
            }
        }
        index
    }

    pub fn defining(&self, name: &str) -> impl Iterator<Item = &'a Item> + use<'_, 'a> {
        self.defining.get(name).into_iter().flatten().copied()
    }

    pub fn mentioning(&self, name: &str) -> impl Iterator<Item = &'a Item> + use<'_, 'a> {
        self.mentioning.get(name).into_iter().flatten().copied()
    }

    /// A loop's own variables are named like everybody's, so statements wait for `add_setup`.
    fn needed_for(&self, name: &str) -> impl Iterator<Item = &'a Item> + use<'_, 'a> {
        let is_entered = |item: &Item| item.name() == "main" && item.function().is_some();
        self.defining(name)
            .filter(move |item| item.kind != ItemKind::Statement && !is_entered(item))
    }
}

/// The items that the function needs, and the names that they mention.
#[derive(Default)]
pub struct Dependencies<'a> {
    items: Vec<&'a Item>,
    known: ItemSet,
    pub names: BTreeSet<&'a str>,
}

impl<'a> Dependencies<'a> {
    pub fn has(&self, item: &Item) -> bool {
        self.known.has(item)
    }

    pub fn grow(&mut self, items: &[&'a Item], is_root: impl Fn(&Item) -> bool) {
        let index = NameIndex::of(items);
        let named = self.names.iter().flat_map(|name| index.needed_for(name));
        let roots = items
            .iter()
            .copied()
            .filter(|item| is_root(item))
            .chain(named)
            .collect();
        self.add(&index, roots);
    }

    /// Gives the names that are new.
    fn add(&mut self, index: &NameIndex<'a>, mut pending: Vec<&'a Item>) -> Vec<&'a str> {
        let mut new_names = Vec::new();
        while let Some(item) = pending.pop() {
            if self.known.insert(item) {
                self.items.push(item);
                for name in item.mentions.iter().filter(|name| self.names.insert(name)) {
                    new_names.push(name.as_str());
                    pending.extend(index.needed_for(name));
                }
            }
        }
        new_names
    }

    /// Adds the statements that fill what the function uses, such as a table of factorials.
    pub fn add_setup(&mut self, text: &Text, items: &[&'a Item], function: &str, syntax: Syntax) {
        let index = NameIndex::of(items);
        let runs = |item: &&Item| match item.kind {
            // A script has no need of a variable to run code, so most of its own hold test data.
            ItemKind::Variable => !syntax.is_script() || item.name() == "_",
            ItemKind::Statement => true,
            // A decorator may enter what it decorates into a table.
            _ => syntax.is_script() && text.file.bytes.get(item.range.start) == Some(&b'@'),
        };
        let reads_input = |item: &Item| {
            crate::limits::step();
            ["input", "stdin", "argv"]
                .iter()
                .any(|it| item.mentions.contains(*it))
        };
        let settings = items.iter().copied().filter(|item| {
            let mut sources = item.mentions.iter().flat_map(|name| index.defining(name));
            syntax.is_script()
                && LIBRARY_SETTING.is_match(&text.file.bytes[item.range.clone()])
                && !reads_input(item)
                && !sources.any(reads_input)
        });
        self.add(&index, settings.collect());
        // The needed variables, and the functions that can change them, however indirectly.
        let mut state = HashSet::new();
        // It may create a variable that no line at the top level has.
        let creators = index
            .mentioning("global")
            .filter(|item| self.may_fill(item));
        let mut pending = Vec::from_iter(creators.map(Item::name).chain(SETTINGS));
        let (mut new_names, mut seen) = (Vec::from_iter(self.names.iter().copied()), 0);
        loop {
            pending.extend(
                self.items[seen..]
                    .iter()
                    .flat_map(|item| state_of(item, function)),
            );
            seen = self.items.len();
            let definitions = new_names.iter().flat_map(|name| index.defining(name));
            let mut setup = Vec::from_iter(
                definitions
                    .filter(|it| it.function().is_none())
                    .filter(runs),
            );
            while let Some(name) = pending.pop() {
                if state.insert(name) {
                    pending.extend(
                        index
                            .mentioning(name)
                            .filter(|it| self.may_fill(it))
                            .map(Item::name),
                    );
                    setup.extend(index.mentioning(name).filter(runs));
                }
            }
            setup.retain(|item| !self.has(item));
            if setup.is_empty() {
                return;
            }
            new_names = self.add(&index, setup);
        }
    }

    /// A needed function counts too, unless it takes arguments: then a call is likely a test.
    fn may_fill(&self, item: &Item) -> bool {
        item.function()
            .is_some_and(|it| !self.has(item) || it.params.is_empty())
    }
}

/// The variables that a needed item defines, or else its methods that fill its fields.
fn state_of<'a>(item: &'a Item, function: &str) -> Vec<&'a str> {
    if item.kind == ItemKind::Variable {
        return item.names.iter().map(String::as_str).collect();
    }
    let fields = item
        .children
        .iter()
        .filter(|it| it.kind == ItemKind::Variable);
    let fields: HashSet<_> = fields.map(Item::name).collect();
    // One that takes arguments is more likely another attempt, called by a test.
    let fills = |member: &&Item| {
        member.function().is_some_and(|it| it.params.is_empty())
            && member
                .mentions
                .iter()
                .any(|name| fields.contains(name.as_str()))
            && !member.mentions.contains(function)
    };
    item.children.iter().filter(fills).map(Item::name).collect()
}
