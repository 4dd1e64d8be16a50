//! What a source file defines and uses, for asking which others it needs.

use super::FileRole;
use crate::{
    Languages, Linking,
    submission::{
        entry, imports,
        includes::{Include, Paths},
        language_of,
        text::Text,
    },
    syntax::{Item, ItemKind, Syntax},
};
use gavel_model::{SavedFile, junk};
use std::{collections::HashSet, path::Path};

const IMPORTING: [&str; 5] = ["import", "from", "require", "mod", "use"];
/// With these, code loads a file whose name it builds at run time.
const LOADS_BY_NAME: [&str; 7] = [
    "importlib",
    "import_module",
    "__import__",
    "pkgutil",
    "runpy",
    "forName",
    "ServiceLoader",
];

pub struct Module {
    pub text: Text,
    language: String,
    /// For a language with no grammar: whether its compiler is given every file.
    is_built_whole: bool,
    /// The files that its `#include` lines may mean.
    pub included: Vec<usize>,
    /// What another include path would have it include, too.
    pub maybe_included: HashSet<usize>,
    /// What it defines for other files to use.
    pub exported: HashSet<String>,
    /// The names that it defines, including its private ones.
    pub defined: HashSet<String>,
    /// C's prototypes and `extern` variables.
    pub declared: HashSet<String>,
    mentioned: HashSet<String>,
    /// All its words, including those in its strings and comments.
    words: HashSet<String>,
    /// The words of its imports, in lower case.
    imported: HashSet<String>,
    loads_by_name: bool,
}

fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|letter: char| !letter.is_alphanumeric() && !"_-".contains(letter))
}

impl Module {
    /// `None` unless its extension is a language's. `paths` are those of all the files.
    pub fn of(file: &SavedFile, languages: &Languages, paths: &Paths) -> Option<Module> {
        let language = language_of(&file.path, languages)?;
        let text = Text::among_others(file, language).ok();
        let text = text.filter(|_| junk::by_contents(&file.bytes).is_none())?;
        let (code, path) = (
            String::from_utf8_lossy(&text.file.bytes),
            file.path.to_string_lossy(),
        );
        let includes = Include::all_in(&text);
        let mentions = text.outline.items.iter().flat_map(|item| &item.mentions);
        let mut arguments = language.compile.iter().flatten();
        let mut module = Module {
            language: language.name.clone(),
            is_built_whole: arguments.any(|it| it == "{sources}"),
            included: includes
                .iter()
                .flat_map(|it| it.find(&path, paths))
                .collect(),
            maybe_included: includes
                .iter()
                .flat_map(|it| it.candidates(&path, paths))
                .collect(),
            exported: HashSet::new(),
            defined: HashSet::new(),
            declared: HashSet::new(),
            mentioned: mentions.cloned().collect(),
            words: words(&code).map(String::from).collect(),
            imported: imported_words(&code),
            loads_by_name: LOADS_BY_NAME.iter().any(|name| text.outline.mentions(name))
                || ["require(", "import("].iter().any(|call| {
                    let mut arguments = code.split(call).skip(1);
                    arguments.any(|it| {
                        !it.starts_with(['"', '\''])
                            || it.split(')').next().is_some_and(|it| it.contains('+'))
                    })
                }),
            text: text.clone(),
        };
        for chain in text.outline.walk() {
            if let Some((item, around)) = chain.split_last()
                && around.iter().all(|outer| outer.kind == ItemKind::Scope)
                && !matches!(
                    item.kind,
                    ItemKind::Import(_) | ItemKind::Package | ItemKind::Scope
                )
            {
                module.add(item);
            }
        }
        Some(module)
    }

    fn add(&mut self, item: &Item) {
        let (is_c, code) = (self.is_c_family(), self.text.slice(&item.range));
        let head = code.split(['=', '{']).next().unwrap_or_default();
        let has = |keyword: &str| is_c && words(head).any(|word| word == keyword);
        let is_declaration =
            is_c && item.kind == ItemKind::Variable && (has("extern") || head.contains('('));
        let is_private =
            has("static") || item.name() == "main" || is_c && item.kind == ItemKind::Type;
        let names = item.names.iter().cloned();
        if is_declaration {
            self.declared.extend(names);
            return;
        } else if !is_private {
            self.exported.extend(names.clone());
        }
        // `A::size` in one file does not stand in for `B::size` in another.
        if item.function().is_none_or(|it| it.owner.is_none()) {
            self.defined.extend(names);
        }
    }

    pub fn is_c_family(&self) -> bool {
        self.text.syntax.is_some_and(Syntax::is_c_family)
    }

    pub fn has_word(&self, word: &str) -> bool {
        self.words.contains(word)
    }

    pub fn is_akin_to(&self, other: &Module) -> bool {
        let is_same = match self.text.syntax {
            None => self.language == other.language,
            syntax => syntax == other.text.syntax,
        };
        is_same || self.is_c_family() && other.is_c_family()
    }

    /// `at` is the other's place among the files.
    pub fn imports(&self, other: &Module, at: usize) -> bool {
        match self.text.syntax {
            _ if !self.is_akin_to(other) => false,
            Some(syntax) if syntax.is_c_family() => self.included.contains(&at),
            Some(_) => imports::imports(&self.text, &other.text),
            None => self.has_word(other.text.stem()),
        }
    }

    /// It goes by names, and so says yes more often than it must. `role` is the other's.
    pub fn may_need(&self, other: &Module, role: &FileRole) -> bool {
        let (own, theirs) = (&self.text, &other.text);
        let is_passive = matches!(role, FileRole::Part | FileRole::Script);
        match own
            .syntax
            .map(|syntax| (syntax, syntax.conventions().linking))
        {
            _ if !self.is_akin_to(other) => false,
            None => self.is_built_whole,
            Some((syntax, Linking::Headers)) => {
                let mains = entry::mains(&theirs.outline, syntax);
                let is_main_disabled =
                    !mains.is_empty() && mains.iter().all(|it| it[0].is_disabled);
                let implements = own.is_header() && own.stem().eq_ignore_ascii_case(theirs.stem());
                (*role == FileRole::Part || is_main_disabled)
                    && !theirs.is_header()
                    && (implements || self.uses_a_name_of(other) || other.adds_to_a_type_of(self))
            }
            Some((_, Linking::Package)) => {
                *role == FileRole::Part
                    && (self.uses_a_name_of(other)
                        || other.adds_to_a_type_of(self)
                        || other.defined.contains("init"))
            }
            Some((_, Linking::Classes)) => {
                is_passive && (self.loads_by_name || self.uses_a_name_of(other))
            }
            Some((_, Linking::Imports)) => {
                self.imported.contains(&other.name().to_lowercase())
                    && !matches!(role, FileRole::Function | FileRole::Starter)
                    || is_passive && self.loads_by_name
            }
        }
    }

    pub fn uses_a_name_of(&self, other: &Module) -> bool {
        // Then it is a solution of its own, to this problem or another.
        let clashes = self.defined.contains("Solution") && other.defined.contains("Solution");
        let mut names = other.exported.iter();
        // C++ tells functions of one name apart by their parameters.
        let is_own = |name: &String| self.defined.contains(name) && !self.declared.contains(name);
        !clashes && names.any(|name| self.mentioned.contains(name) && !is_own(name))
    }

    /// Constructors, operators and Go's `String` are called without being named.
    fn adds_to_a_type_of(&self, other: &Module) -> bool {
        let is_its_type = |name: &str| other.defined.contains(name) && !self.defined.contains(name);
        self.text
            .outline
            .walk()
            .iter()
            .flat_map(|it| it.last())
            .any(|item| {
                let owner = item.function().and_then(|it| it.owner.as_deref());
                let code = self.text.slice(&item.range);
                let head = code.split('{').next().unwrap_or_default();
                let is_member = || {
                    head.split("::")
                        .filter_map(|it| words(it).last())
                        .any(is_its_type)
                };
                owner.is_some_and(is_its_type)
                    || item.kind == ItemKind::Fixture
                        && (head.contains("::") && is_member()
                            || head.contains("operator") && words(head).any(is_its_type))
            })
    }

    /// What it is imported as.
    fn name(&self) -> &str {
        let stem = self.text.stem();
        let folder = Path::new(&self.text.file.path).parent();
        let folder = folder.and_then(|it| it.file_name()?.to_str());
        let stands_for_folder = ["__init__", "mod", "index"].contains(&stem);
        folder.filter(|_| stands_for_folder).unwrap_or(stem)
    }
}

/// The outline has only the first of `import a, b`, and no import within a function.
fn imported_words(code: &str) -> HashSet<String> {
    let (mut found, mut continues) = (HashSet::new(), false);
    for line in code.lines().map(str::trim) {
        let is_comment = line.starts_with("# ") || line.starts_with("//");
        if continues || !is_comment && words(line).any(|word| IMPORTING.contains(&word)) {
            found.extend(words(line).map(str::to_lowercase));
            let is_open = continues || line.contains("import (");
            continues = is_open && !line.contains(')') || line.ends_with('\\');
        }
    }
    found
}
