//! The built-in languages, with the user's changes and additions.

use super::syntax::Syntax;
use anyhow::{Context, Result, bail, ensure};
use gavel_model::{Bytes, Limits};
use serde::{Deserialize, Deserializer, de::Error};
use std::{collections::BTreeMap, num::NonZeroU8, path::Path, sync::Arc, time::Duration};
use toml::{Table, Value};

const BUILT_IN: &str = crate::frontends::DEFINITIONS;

pub type Template = Vec<String>;

/// `docs/reference/languages.md` explains each key.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    #[serde(skip)]
    pub name: String,
    /// Its table as JSON, for stored fingerprints.
    #[serde(skip)]
    pub definition: String,
    pub title: String,
    pub extensions: Vec<String>,
    pub aliases: Vec<String>,
    /// Without one, the language has programs only.
    pub syntax: Option<Syntax>,
    pub tool: String,
    pub locate: Option<String>,
    pub readable: Vec<String>,
    pub install: String,
    pub oldest: Option<String>,
    pub env: BTreeMap<String, String>,
    pub flags: Template,
    pub support: Vec<String>,
    pub prepare: Vec<Template>,
    pub precompile: Vec<Template>,
    pub prelude_header: Option<String>,
    pub prelude_names: Template,
    pub prelude: Template,
    pub full_prelude: Template,
    pub compile: Vec<Template>,
    #[serde(deserialize_with = "duration")]
    pub compile_time: Option<Duration>,
    pub warm_compiler: Option<Template>,
    pub keep: Vec<String>,
    pub launcher: Template,
    pub run: Template,
    pub warm: Option<Warm>,
    pub warm_flags: Template,
    pub memory_allowance_mib: u32,
    pub out_of_memory: Vec<String>,
    pub shared_memory_modules: Vec<String>,
    pub needs_namespaces: Vec<String>,
    pub libraries: BTreeMap<String, Library>,
    /// What came with later versions, by the version.
    pub newer: BTreeMap<String, Feature>,
    /// In a fallback: the errors that call for it.
    pub when: Option<Pattern>,
    pub example: Option<String>,
    pub time_factor: Option<NonZeroU8>,
    pub memory_factor: Option<NonZeroU8>,
    /// The same language as `--debug` builds it.
    #[serde(skip)]
    pub debug: Option<Arc<Language>>,
    /// The same language as a case with `memcheck` builds it. Only C and C++ have one.
    #[serde(skip)]
    pub memcheck: Option<Arc<Language>>,
    /// The same language as it is tried on code that does not compile.
    #[serde(skip)]
    pub fallback: Option<Arc<Language>>,
    #[serde(skip)]
    pub variant: Variant,
}

/// The ways in which one language is built.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Variant {
    #[default]
    Usual,
    Debug,
    Memcheck,
    /// The first is 1.
    Fallback(usize),
}

/// A language's fallback may have one of its own.
const MAX_FALLBACKS: usize = 2;

impl Language {
    /// The name for a file that gavel names.
    pub fn file_name(&self, stem: &str) -> String {
        let extension = self.extensions.first().unwrap_or(&self.name);
        format!("{stem}.{}", extension.trim_start_matches('.'))
    }

    /// The limits, with room for what its way of building costs.
    pub fn stretch(&self, limits: Limits) -> Limits {
        let times = |factor: Option<NonZeroU8>| factor.map_or(1, NonZeroU8::get);
        Limits {
            time: limits.time * times(self.time_factor).into(),
            memory: Bytes(limits.memory.0 * u64::from(times(self.memory_factor))),
            ..limits
        }
    }
}

fn duration<'de, D: Deserializer<'de>>(text: D) -> Result<Option<Duration>, D::Error> {
    let parsed = humantime::parse_duration(&String::deserialize(text)?);
    parsed.map(Some).map_err(D::Error::custom)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Warm {
    /// Each case gets a copy of one loaded interpreter.
    Fork,
    /// One process serves the cases in turn.
    Resident,
    Off,
}

/// Something that LeetCode supplies and this machine may lack.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Library {
    /// The modules and names by which code uses it. Without any, its own name stands in.
    #[serde(default)]
    pub uses: Vec<String>,
    /// Error messages that show that a solution which uses it failed for want of it.
    pub signs: Vec<String>,
    pub install: String,
}

/// Something that a toolchain has only from some version on.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Feature {
    /// The words by which code uses it.
    pub uses: Vec<String>,
    /// What an older toolchain says of it.
    pub error: Pattern,
}

/// A regular expression. It is compiled only when an error is there to be matched.
#[derive(Debug, Deserialize)]
pub struct Pattern(String);

impl Pattern {
    pub fn is_found_in(&self, text: &str) -> bool {
        regex::Regex::new(&self.0).is_ok_and(|it| it.is_match(text))
    }
}

#[derive(Clone, Debug)]
pub struct Languages(Vec<Arc<Language>>);

impl Languages {
    /// The keys in `user_file` replace the built-in ones, one by one.
    pub fn load(user_file: Option<&Path>) -> Result<Languages> {
        let Some(path) = user_file else {
            return Languages::merged(Table::new());
        };
        let read = || {
            let bytes = std::fs::read(path)?;
            Languages::merged(encoding_rs::UTF_8.decode(&bytes).0.parse()?)
        };
        read().with_context(|| format!("in the language file {}", path.display()))
    }

    fn merged(changes: Table) -> Result<Languages> {
        let mut tables: BTreeMap<String, Table> = toml::from_str(BUILT_IN)?;
        for (name, change) in changes {
            let Value::Table(change) = change else {
                bail!("`{name}` must stand under a language's name, such as [cpp]");
            };
            tables.entry(name).or_default().extend(change);
        }
        let define =
            |name: &String| define(name, &tables).with_context(|| format!("the language `{name}`"));
        Ok(Languages(tables.keys().map(define).collect::<Result<_>>()?))
    }

    pub fn all(&self) -> &[Arc<Language>] {
        &self.0
    }

    /// Finds a language by its name, an alias or an extension, in any letter case.
    pub fn named(&self, word: &str) -> Option<&Arc<Language>> {
        let word = word.to_lowercase();
        let mut all = self.0.iter();
        all.find(|language| language.name == word || language.aliases.contains(&word))
            .or_else(|| self.with_extension(&word))
    }

    pub fn with_extension(&self, extension: &str) -> Option<&Arc<Language>> {
        let is_it = |known: &String| {
            known
                .trim_start_matches('.')
                .eq_ignore_ascii_case(extension)
        };
        let mut all = self.0.iter();
        all.find(|language| language.extensions.iter().any(is_it))
    }

    pub fn names(&self) -> String {
        let names = self.0.iter().map(|language| language.name.as_str());
        names.collect::<Vec<_>>().join(", ")
    }
}

fn define(name: &str, tables: &BTreeMap<String, Table>) -> Result<Arc<Language>> {
    let mut table = Table::new();
    if let Some(like) = tables[name].get("like") {
        let base = like.as_str().and_then(|like| tables.get(like));
        table = base.context("`like` must name another language")?.clone();
        for own in ["title", "extensions", "aliases"] {
            table.remove(own);
        }
    }
    table.extend(tables[name].clone());
    table.remove("like");
    let (changes, fallback) = (table.remove("debug"), table.remove("fallback"));
    let mut language = complete(name, table.clone())?;
    language.fallback = fallback
        .map(|it| fallback_of(name, &table, it.try_into()?, 1))
        .transpose()?;

    if language.syntax.is_some_and(Syntax::is_c_family) {
        let mut checked = Language {
            variant: Variant::Memcheck,
            ..complete(name, table.clone())?
        };
        for command in &mut checked.compile {
            command.retain(|word| word != "-s");
            // An optimiser would remove a block that is only leaked.
            command.extend(["-O0", "-gdwarf-4"].map(String::from));
        }
        language.memcheck = Some(Arc::new(checked));
    }
    if let Some(changes) = changes {
        table.extend(changes.try_into::<Table>()?);
        language.debug = Some(Arc::new(Language {
            variant: Variant::Debug,
            ..complete(name, table).context("its `debug` table")?
        }));
    }
    Ok(Arc::new(language))
}

fn fallback_of(
    name: &str,
    usual: &Table,
    mut changes: Table,
    depth: usize,
) -> Result<Arc<Language>> {
    ensure!(
        depth <= MAX_FALLBACKS,
        "it has more than {MAX_FALLBACKS} `fallback` tables"
    );
    let (next, mut table) = (changes.remove("fallback"), usual.clone());
    table.extend(changes);
    Ok(Arc::new(Language {
        variant: Variant::Fallback(depth),
        fallback: next
            .map(|it| fallback_of(name, usual, it.try_into()?, depth + 1))
            .transpose()?,
        ..complete(name, table).context("its `fallback` table")?
    }))
}

fn complete(name: &str, table: Table) -> Result<Language> {
    let definition = serde_json::to_string(&BTreeMap::from_iter(&table))?;
    let mut language: Language = table.try_into()?;
    language.definition = definition;
    ensure!(
        !language.tool.is_empty(),
        "it needs `tool`, the program to find on PATH"
    );
    ensure!(
        !language.run.is_empty(),
        "it needs `run`, the command that runs a solution"
    );
    ensure!(
        language.needs_namespaces.is_empty() || !language.shared_memory_modules.is_empty(),
        "with `needs_namespaces` it needs `shared_memory_modules`, the modules that give those errors"
    );
    language.name = name.to_lowercase();
    if language.title.is_empty() {
        language.title = name.to_owned();
    }
    Ok(language)
}
