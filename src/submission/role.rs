//! Says what one file among several is to a problem, for a caller that must not guess among them.

use super::{
    Context, Refusal, Submission,
    entry::{self, Entry},
    extension, imports, is_header,
    text::Text,
};
use crate::{
    language::{
        Languages, driver,
        syntax::{Kind, Syntax},
    },
    model::{Saved, SavedFile},
};
use std::path::Path;

const IMPORTING: [&str; 5] = ["import", "from", "require", "mod", "use"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    /// It defines the problem's function.
    Function,
    /// It reads the input.
    Program,
    /// A program that also names the function, and may be there only to call it.
    Caller,
    /// It defines the function, with nothing in it.
    Starter,
    /// It runs, and reads nothing that we know of.
    Script,
    /// Any other source.
    Part,
    Executable,
    /// Why it cannot be a solution.
    Other(String),
}

impl Role {
    pub fn of(file: &SavedFile, context: Context) -> Role {
        let saved = Saved {
            name: String::new(),
            files: vec![file.clone()],
        };
        let source = match Submission::new(&saved, context) {
            Ok(Submission::Source(source)) => source,
            Ok(Submission::Executable(_)) => return Role::Executable,
            Err(Refusal::NoSolution { language, .. }) if language.is_some() => return Role::Part,
            Err(Refusal::NoSolution { message, .. } | Refusal::Unreadable(message)) => {
                return Role::Other(message);
            }
        };
        let (Some(syntax), outline) = (source.language.syntax, &source.texts[0].outline) else {
            return Role::Program;
        };
        if let Some(signature) = &source.signature {
            return match Entry::find(outline, syntax, signature) {
                Some(entry) if entry.function.is_empty => Role::Starter,
                _ => Role::Function,
            };
        }
        let function = context
            .signature
            .map(|it| driver::function_name(syntax, it));
        match (
            entry::can_run_alone(outline, syntax),
            entry::reads_input(outline),
        ) {
            (true, true) if function.is_some_and(|name| outline.mentions(&name)) => Role::Caller,
            (true, true) => Role::Program,
            (true, false) => Role::Script,
            (false, _) => Role::Part,
        }
    }
}

/// A source file, for asking which others it needs.
pub struct Module(Text);

impl Module {
    /// `None` unless its extension is a language's.
    pub fn of(file: &SavedFile, languages: &Languages) -> Option<Module> {
        let as_header = || languages.named("cpp").filter(|_| is_header(&file.path));
        let language = languages
            .with_extension(&extension(&file.path))
            .or_else(as_header)?;
        Text::among_others(file, language).ok().map(Module)
    }

    pub fn imports(&self, other: &Module) -> bool {
        self.is_akin_to(other) && imports::imports(&self.0, &other.0)
    }

    /// It goes by names, and so says yes more often than it must. `role` is the other's.
    pub fn may_need(&self, other: &Module, role: &Role) -> bool {
        let (own, theirs) = (&self.0, &other.0);
        let uses_a_name = || {
            let defined = self.definitions();
            let names = other.definitions();
            // Then it is a solution of its own, to this problem or another.
            let clashes = defined.contains(&"Solution") && names.contains(&"Solution");
            !clashes
                && names
                    .into_iter()
                    .any(|name| own.outline.mentions(name) && !defined.contains(&name))
        };
        let could_help = match own.syntax {
            Some(Syntax::C | Syntax::Cpp | Syntax::Go) => *role == Role::Part,
            _ => matches!(role, Role::Part | Role::Script),
        };
        let is_named = || match own.syntax {
            Some(Syntax::C | Syntax::Cpp) => {
                own.is_header() && own.stem() == theirs.stem() || uses_a_name()
            }
            Some(Syntax::Go | Syntax::Java) => uses_a_name(),
            _ => self.has_import_line_with(other.name()),
        };
        self.imports(other) || self.is_akin_to(other) && could_help && is_named()
    }

    /// The outline has only the first of `import a, b`, and no import within a function.
    fn has_import_line_with(&self, name: &str) -> bool {
        let text = String::from_utf8_lossy(&self.0.file.bytes);
        text.lines().any(|line| {
            let mut words =
                line.split(|letter: char| !letter.is_alphanumeric() && !"_-".contains(letter));
            words.clone().any(|word| word == name) && words.any(|word| IMPORTING.contains(&word))
        })
    }

    fn is_akin_to(&self, other: &Module) -> bool {
        let is_c = |text: &Text| text.syntax.is_some_and(Syntax::is_c_family);
        self.0.syntax == other.0.syntax || is_c(&self.0) && is_c(&other.0)
    }

    fn definitions(&self) -> Vec<&str> {
        let items = self.0.outline.walk().into_iter().filter_map(|chain| {
            let (item, around) = chain.split_last()?;
            let is_outermost = around.iter().all(|outer| outer.kind == Kind::Scope);
            let defines = !matches!(item.kind, Kind::Import(_) | Kind::Package | Kind::Scope);
            (is_outermost && defines).then_some(*item)
        });
        items
            .flat_map(|item| &item.names)
            .map(String::as_str)
            .collect()
    }

    /// What it is imported as.
    fn name(&self) -> &str {
        let folder = Path::new(&self.0.file.path)
            .parent()
            .and_then(Path::file_name);
        let stands_for_folder = ["__init__", "mod", "index"].contains(&self.0.stem());
        let folder = folder
            .and_then(|name| name.to_str())
            .filter(|_| stands_for_folder);
        folder.unwrap_or(self.0.stem())
    }
}
