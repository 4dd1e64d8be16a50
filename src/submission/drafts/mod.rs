//! The ways to build a source, from the least changed to the most.

mod c_family;
mod go;
mod java;
mod paring;
mod rust;
mod scripts;

use super::{
    Source,
    entry::{self, Entry},
    imports,
    text::{Text, removal},
    unused::Cut,
};
use crate::{
    language::{
        Draft, Drafts, SourceFile,
        driver::{self, Call},
        syntax::Syntax,
    },
    model::{Signature, Style},
};
use std::collections::BTreeSet;

/// A source on its way to being a draft.
#[derive(Clone)]
struct Work<'a> {
    syntax: Syntax,
    /// The leading file comes first.
    texts: Vec<Text>,
    extras: &'a [SourceFile],
}

impl Drafts for Source {
    fn drafts(&self, missing_headers: &BTreeSet<String>) -> Vec<Draft> {
        let Some(syntax) = self.language.syntax else {
            return vec![assemble(&self.texts, &self.extras)];
        };
        let work = Work {
            syntax,
            texts: self.texts.clone(),
            extras: &self.extras,
        };
        let Some(signature) = &self.signature else {
            return work.into_program(missing_headers);
        };
        let mut drafts = work
            .clone()
            .into_function(signature, Cut::WhatRuns, missing_headers);
        let last_resorts = drafts.split_off(1);
        if let Some(region) = work.marked_region() {
            let region = region
                .into_function(signature, Cut::Tests, missing_headers)
                .into_iter()
                .take(1);
            drafts.extend(region.map(without_say));
        }
        drafts.extend(
            work.clone()
                .into_function(signature, Cut::Tests, missing_headers)
                .into_iter()
                .take(1),
        );
        drafts.extend(last_resorts.into_iter().map(without_say));
        if self.is_also_program && !syntax.is_script() {
            drafts.extend(
                work.into_program(missing_headers)
                    .into_iter()
                    .map(without_say),
            );
        }
        let mut distinct: Vec<Draft> = Vec::new();
        for draft in drafts {
            let is_same =
                |known: &Draft| known.files == draft.files && known.prelude == draft.prelude;
            if !distinct.iter().any(is_same) {
                distinct.push(draft);
            }
        }
        distinct
    }

    fn wrong_signature(&self) -> String {
        // The compiler reads on into the driver, and reports the error there.
        let leader = &self.texts[0];
        if leader.syntax.is_some_and(Syntax::is_c_family)
            && let Some(brace) = leader.unclosed_brace()
        {
            let (file, line) = (&leader.file.shown_as, leader.line_of(brace));
            return format!(
                "{file}:{line}: error: a '}}' is missing in the block that starts here"
            );
        }
        let what = "The function's parameters or return type are not what this problem uses.";
        self.signature
            .as_ref()
            .map_or(what.to_owned(), |signature| {
                self.with_signature(what, signature)
            })
    }
}

fn without_say(draft: Draft) -> Draft {
    Draft {
        explains_failure: false,
        ..draft
    }
}

fn assemble(texts: &[Text], extras: &[SourceFile]) -> Draft {
    let files = texts.iter().map(|text| text.file.clone()).collect();
    let mut draft = Draft::program(files, &texts[0].file.path);
    draft.files.extend_from_slice(extras);
    for text in texts {
        let place = if texts.len() > 1 {
            format!("{}: ", text.file.shown_as)
        } else {
            String::new()
        };
        draft
            .notes
            .extend(text.notes.iter().map(|note| format!("{place}{note}")));
    }
    draft
}

impl Work<'_> {
    fn draft(&self, style: Style) -> Draft {
        Draft {
            style,
            ..assemble(&self.texts, self.extras)
        }
    }

    fn into_program(mut self, missing_headers: &BTreeSet<String>) -> Vec<Draft> {
        if matches!(self.syntax, Syntax::C | Syntax::Cpp | Syntax::Java) {
            imports::drop_missing(&mut self.texts, self.syntax, missing_headers);
        }
        match self.syntax {
            Syntax::C | Syntax::Cpp => c_family::program(self),
            Syntax::Java => java::program(self),
            Syntax::Go => go::program(self),
            Syntax::Rust | Syntax::Python => vec![self.draft(Style::Program)],
            Syntax::JavaScript | Syntax::TypeScript => {
                vec![scripts::node_draft(&self, Style::Program)]
            }
        }
    }

    /// The first draft is the usual one; any others are last resorts.
    fn into_function(
        mut self,
        signature: &Signature,
        cut: Cut,
        missing_headers: &BTreeSet<String>,
    ) -> Vec<Draft> {
        self.drop_test_files(signature, cut);
        let lacks_import = imports::drop_missing(&mut self.texts, self.syntax, missing_headers);
        let lacks_something =
            self.drop_missing_supertypes(signature, missing_headers) || lacks_import;
        let cut = if lacks_something && cut == Cut::Tests {
            Cut::Unneeded
        } else {
            cut
        };
        self.leave_out_unused(signature, cut);
        match self.syntax {
            Syntax::C | Syntax::Cpp => c_family::function(self, signature),
            Syntax::Java => vec![java::function(self, signature, cut)],
            Syntax::Go => vec![go::function(self, signature)],
            Syntax::Rust => vec![rust::function(self, signature)],
            Syntax::Python => vec![scripts::python_function(self, signature)],
            Syntax::JavaScript | Syntax::TypeScript => {
                vec![scripts::node_function(self, signature)]
            }
        }
    }

    fn entry(&self, signature: &Signature) -> Option<Entry<'_>> {
        Entry::find(&self.texts[0].outline, self.syntax, signature)
    }

    /// Where a syntax error hides the function, this is where LeetCode would have it.
    fn call(&self, signature: &Signature) -> Call {
        let usual = || Call {
            owners: Vec::from_iter(
                self.texts[0]
                    .find(b"Solution")
                    .next()
                    .map(|_| "Solution".to_owned()),
            ),
            name: driver::function_name(self.syntax, signature),
            ..Call::default()
        };
        let mut call = self
            .entry(signature)
            .map_or_else(usual, |entry| entry.call());
        entry::find_own_nodes(&mut call, &self.texts);
        call
    }
}
