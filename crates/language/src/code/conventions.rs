//! The facts in which languages differ, as far as shared code depends on them.

use crate::syntax::Syntax;

#[derive(Clone, Copy, Default)]
pub struct Conventions {
    /// A file's top level runs, so it needs no `main`.
    pub is_script: bool,
    pub linking: Linking,
    /// The language that accepts all code in this one, as C++ does for C.
    pub superset: Option<Syntax>,
    /// The extension that a file must have to be imported.
    pub required_extension: Option<&'static str>,
    /// Indentation makes the blocks, and a function is documented within its body.
    pub has_indented_blocks: bool,
    /// A file may name its own encoding in a comment.
    pub declares_encoding: bool,
    pub reads_no_break_spaces: bool,
    /// A line may be read as the rest of the statement above it.
    pub infers_semicolons: bool,
    /// Its numbers hold an integer exactly only up to 2^53.
    pub has_only_doubles: bool,
    /// Its runtime waits for input by polling, and not in a read.
    pub polls_for_input: bool,
    pub names_in_snake_case: bool,
    pub names_in_pascal_case: bool,
    /// A class is a struct, and functions that take a pointer to it.
    pub has_no_classes: bool,
    /// A node has one owner, so there are no graphs or cycles.
    pub has_owned_nodes: bool,
    /// How a program's `main` is declared, where it is a method of a class.
    pub main_declaration: &'static str,
    /// A method lists `self` among its parameters.
    pub has_explicit_self: bool,
    pub has_overloads: bool,
    /// Several blocks may add to one namespace.
    pub has_open_namespaces: bool,
    /// `main` is a method of a class.
    pub has_main_in_class: bool,
    /// A list is another type than an array.
    pub has_list_type: bool,
    /// Each array parameter is followed by its length.
    pub passes_array_sizes: bool,
    /// The driver learns a function's types only when it runs.
    pub checks_types_late: bool,
    /// Top-level code can replace a name or a type's method that a function uses.
    pub can_rebind_names: bool,
    /// An import may be there for its side effects alone.
    pub imports_for_effect: bool,
    /// An import names a file by its relative path.
    pub imports_by_path: bool,
    /// A package is loaded, and must be installed, even if nothing of it is used.
    pub loads_unused_packages: bool,
    /// Libraries are named apart from variables, so only a module can hide one.
    pub has_module_namespace: bool,
    /// The words that start the definition of a supertype.
    pub supertype_keywords: &'static [&'static str],
}

/// How a file gets at what another file defines.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Linking {
    /// It imports that file.
    #[default]
    Imports,
    /// It includes a header, and all source files are compiled together.
    Headers,
    /// All files of a folder are compiled together.
    Package,
    /// It names a class, and the compiler finds that class's file.
    Classes,
}

/// The parts of the file that a solution starts from. `@` marks where the solution goes.
pub struct Starter {
    pub comment: &'static str,
    /// The indentation of a function's body.
    pub indent: &'static str,
    /// The body of a function that returns nothing.
    pub empty_body: &'static str,
    pub has_capitalised_fields: bool,
    /// A program that starts to read its input.
    pub program: &'static str,
    /// The same for an interactive problem, where reading all of the input would wait for ever.
    pub interactive_program: &'static str,
}

impl Starter {
    pub(crate) const fn new(indent: &'static str, program: &'static str) -> Starter {
        Starter {
            comment: "//",
            indent,
            empty_body: "",
            has_capitalised_fields: false,
            program,
            interactive_program: program,
        }
    }
}
