//! One folder for each family of languages, with all that is particular to it.
//!
//! Shared code never asks which language it has. It calls a [`Frontend`], or reads its
//! [`Conventions`].

mod c_family;
mod conventions;
mod go;
mod java;
mod javascript;
mod python;
mod rust;

pub use conventions::{Conventions, Linking, Starter};
pub(crate) use java::driver::IMPORTS as JAVA_IMPORTS;
pub(crate) use python::outline::NameUse;

use crate::{
    BuildCandidate,
    submission::{
        candidates::CandidateBuilder,
        imports::KnownNames,
        text::{Edit, Text},
        unused::StripLevel,
    },
    syntax::{NodeRole, SourceNode, Syntax},
};
use gavel_model::{Signature, Type};
use include_dir::{Dir, include_dir};
use std::{collections::BTreeSet, ops::Range};

/// How each built-in language is compiled and run. `docs/reference/languages.md` explains the keys.
pub(crate) const DEFINITIONS: &str = concat!(
    include_str!("c_family/language.toml"),
    include_str!("java/language.toml"),
    include_str!("python/language.toml"),
    include_str!("rust/language.toml"),
    include_str!("javascript/language.toml"),
    include_str!("go/language.toml"),
);

/// The files that a definition can name in `support`.
pub(crate) static SUPPORT: [Dir; 5] = [
    include_dir!("$CARGO_MANIFEST_DIR/src/frontends/c_family/support"),
    include_dir!("$CARGO_MANIFEST_DIR/src/frontends/java/support"),
    include_dir!("$CARGO_MANIFEST_DIR/src/frontends/python/support"),
    include_dir!("$CARGO_MANIFEST_DIR/src/frontends/javascript/support"),
    include_dir!("$CARGO_MANIFEST_DIR/src/frontends/go/support"),
];

impl Syntax {
    pub(crate) fn frontend(self) -> &'static dyn Frontend {
        match self {
            Syntax::C => &c_family::C,
            Syntax::Cpp => &c_family::CPP,
            Syntax::Java => &java::Java,
            Syntax::Python => &python::Python,
            Syntax::Rust => &rust::Rust,
            Syntax::JavaScript => &javascript::Node { has_types: false },
            Syntax::TypeScript => &javascript::Node { has_types: true },
            Syntax::Go => &go::Go,
        }
    }
}

/// What gavel must know of a language to judge a function in it.
pub(crate) trait Frontend: Sync {
    fn conventions(&self) -> Conventions;

    // Reading source.

    fn grammar(&self) -> tree_sitter::Language;

    fn classify<'t>(&self, node: SourceNode<'t>) -> NodeRole<'t>;

    /// The clause in `node` that names a type's bases or interfaces.
    fn supertypes(&self, _node: SourceNode) -> Option<Range<usize>> {
        None
    }

    /// The nodes that name what `node` imports.
    fn imported_by<'t>(&self, _node: SourceNode<'t>) -> Vec<SourceNode<'t>> {
        Vec::new()
    }

    /// Whether a name at this place can be a library's.
    fn can_be_external(&self, _name: SourceNode) -> bool {
        true
    }

    /// Splits a parameter into its name and its type. `repeats` counts the earlier parameters that
    /// are written with the same text.
    fn split_parameter<'a>(&self, text: &'a str, _repeats: usize) -> (&'a str, String) {
        let (name, ty) = text.split_once(':').unwrap_or((text, ""));
        (name.trim_start_matches("mut "), ty.to_owned())
    }

    /// Finds the return type in the text `before` a function's name and `after` its parameters.
    fn return_type<'a>(&self, before: &'a str, after: &'a str) -> &'a str;

    // Writing source.

    fn type_name(&self, ty: &Type) -> String;

    fn parameter_count(&self, signature: &Signature) -> usize {
        signature.params.len()
    }

    /// The function as LeetCode's starter code declares it.
    fn declaration(&self, signature: &Signature) -> String;

    fn starter(&self) -> Starter;

    /// The imports that a starter with this function needs.
    fn starter_imports(&self, signature: &Signature) -> String;

    /// A statement that returns some value of this type.
    fn empty_answer(&self, ty: &Type) -> String;

    // Building a submission.

    /// Whether an import names something that was not handed in.
    fn is_missing(&self, target: &str, is_nested: bool, known: &KnownNames) -> bool;

    /// The further edits that `text` needs once it no longer imports `name`.
    fn without_import(&self, _name: &str, _text: &Text) -> Vec<Edit> {
        Vec::new()
    }

    /// Whether a clause with these `words` names a supertype that was not handed in.
    fn lacks_supertype(
        &self,
        words: &[&str],
        missing: &BTreeSet<String>,
        is_defined: &dyn Fn(&str) -> bool,
    ) -> bool {
        words
            .iter()
            .any(|it| missing.contains(*it) && !is_defined(it))
    }

    /// The ways to build a program, in the order to try them.
    fn program(&self, work: CandidateBuilder, missing: &BTreeSet<String>) -> Vec<BuildCandidate>;

    /// The ways to build a function with its driver. Any after the first are last resorts.
    /// `strip` leaves out the code that the function does not need, and says how much that was.
    fn function(
        &self,
        work: CandidateBuilder,
        signature: &Signature,
        strip: Strip,
    ) -> Vec<BuildCandidate>;
}

pub(crate) type Strip<'a> = &'a dyn Fn(&mut CandidateBuilder) -> StripLevel;

/// `text` up to the first `end`.
fn until<'a>(text: &'a str, end: &str) -> &'a str {
    text.split(end).next().unwrap_or_default().trim()
}

/// Splits a parameter such as `int grid[][]` into its name, its type and its brackets.
fn split_type_first(text: &str) -> (&str, &str, &str) {
    let (head, brackets) = text.split_at(text.trim_end_matches(['[', ']', ' ']).len());
    let ty = head.trim_end_matches(is_in_name);
    (&head[ty.len()..], ty, brackets)
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// An empty value of a scalar type, as most languages write it.
fn empty_scalar(ty: &Type) -> Option<&'static str> {
    match ty {
        Type::Int | Type::Long | Type::Double => Some("0"),
        Type::Bool => Some("false"),
        Type::Char => Some("'?'"),
        Type::String => Some("\"\""),
        _ => None,
    }
}
