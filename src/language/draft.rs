use crate::model::Style;
use std::collections::BTreeSet;

/// One way of building a submission: its files, made ready for the compiler.
#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    pub style: Style,
    pub files: Vec<SourceFile>,
    /// The file that holds the entry point.
    pub main: String,
    /// The files that the compiler is given.
    pub sources: Vec<String>,
    /// Tells the language's launcher what to call.
    pub entry: Vec<String>,
    pub prelude: Prelude,
    /// Skip this draft if the prelude has a function by one of these names, since a call might
    /// reach that one instead.
    pub must_not_be_in_prelude: Vec<String>,
    /// If no draft builds, the last such one that was tried gives the message.
    pub explains_failure: bool,
    pub notes: Vec<String>,
}

/// Whether a draft is built with the headers that its language supplies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prelude {
    Without,
    /// Only for speed: a later draft does without.
    ShortCut,
    /// If the usual one is not enough, the full one is tried.
    Needed,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SourceFile {
    /// Within the build folder.
    pub path: String,
    /// What its author calls it.
    pub shown_as: String,
    pub bytes: Vec<u8>,
}

impl SourceFile {
    pub fn generated(path: &str, text: impl Into<Vec<u8>>) -> SourceFile {
        SourceFile {
            path: path.to_owned(),
            shown_as: path.to_owned(),
            bytes: text.into(),
        }
    }
}

/// A submission, as the compiler's caller needs to know it.
pub trait Drafts {
    /// In the order to try them, given the headers and supertypes that the compiler has not found.
    fn drafts(&self, missing_headers: &BTreeSet<String>) -> Vec<Draft>;

    /// What to say when the driver's call does not compile.
    fn wrong_signature(&self) -> String;
}

impl Draft {
    pub fn program(files: Vec<SourceFile>, main: &str) -> Draft {
        Draft {
            style: Style::Program,
            sources: files.iter().map(|file| file.path.clone()).collect(),
            files,
            main: main.to_owned(),
            entry: Vec::new(),
            prelude: Prelude::Without,
            must_not_be_in_prelude: Vec::new(),
            explains_failure: true,
            notes: Vec::new(),
        }
    }
}
