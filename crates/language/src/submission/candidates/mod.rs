//! The ways to build a source, from the least changed to the most.

mod strip;

use super::{
    Source,
    entry::{self, EntryPoint},
    imports,
    text::Text,
    unused::{Repeats, StripLevel},
};
use crate::{
    BuildCandidate, BuildCandidates, Linking, RepairRules, SourceFile,
    driver::{self, FunctionCall},
    missing_header,
    syntax::Syntax,
};
use gavel_model::{Signature, Style};
use std::collections::BTreeSet;

/// How compilers say that a name is unknown.
const UNKNOWN_NAME: [&str; 8] = [
    "cannot find symbol",
    "undefined: ",
    "undeclared",
    "unknown type name",
    "was not declared",
    "has not been declared",
    "does not name a type",
    "is not a member of",
];

/// A source on its way to being a candidate.
#[derive(Clone)]
pub struct CandidateBuilder<'a> {
    pub syntax: Syntax,
    /// The leading file comes first.
    pub texts: Vec<Text>,
    pub extras: &'a [SourceFile],
    pub rules: RepairRules,
    /// Whether its candidates may have the imports that LeetCode supplies.
    pub supplies: bool,
}

impl BuildCandidates for Source {
    fn candidates(&self, missing_headers: &BTreeSet<String>) -> Vec<BuildCandidate> {
        let Some(syntax) = self.language.syntax else {
            return vec![assemble(&self.texts, &self.extras)];
        };
        let work = CandidateBuilder {
            syntax,
            texts: self.texts.clone(),
            extras: &self.extras,
            rules: self.rules,
            supplies: self.rules.may_supply(),
        };
        let Some(signature) = &self.signature else {
            return work.into_program(missing_headers);
        };
        let mut candidates = Vec::new();
        // Only a compiler can tell whether the code needs the imports, so it first goes without.
        if work.supplies && !self.rules.is_leetcode() && !syntax.is_script() {
            let without = CandidateBuilder {
                supplies: false,
                ..work.clone()
            };
            candidates = without.function_candidates(signature, false, missing_headers);
            // To javac, a class that is not imported looks like one that was not handed in.
            for candidate in candidates
                .iter_mut()
                .filter(|_| syntax.conventions().linking == Linking::Classes)
            {
                candidate.finds_missing = false;
            }
        }
        candidates.extend(work.function_candidates(
            signature,
            self.is_also_program,
            missing_headers,
        ));
        let mut distinct: Vec<BuildCandidate> = Vec::new();
        for candidate in candidates {
            let is_same = |known: &BuildCandidate| {
                known.files == candidate.files
                    && known.prelude == candidate.prelude
                    && known.may_be_undeclared == candidate.may_be_undeclared
            };
            if !distinct.iter().any(is_same) {
                distinct.push(candidate);
            }
        }
        distinct
    }

    fn advice(&self, errors: &str) -> Option<String> {
        let syntax = self.language.syntax.filter(|_| !self.rules.repairs)?;
        if let Some(header) = missing_header(errors).filter(|_| syntax.is_c_family()) {
            return Some(format!("Hand in {header}, or remove its #include."));
        }
        let is_unknown = UNKNOWN_NAME.iter().any(|words| errors.contains(words));
        let line = match syntax.is_c_family() {
            true => "#include",
            false => "import",
        };
        (is_unknown && !self.rules.is_leetcode())
            .then(|| format!("If the unknown name is a library's, add the {line} for it."))
    }

    fn uses(&self) -> BTreeSet<String> {
        self.language.uses_in(self.files())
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

pub fn without_diagnostics(candidate: BuildCandidate) -> BuildCandidate {
    BuildCandidate {
        explains_failure: false,
        ..candidate
    }
}

fn assemble(texts: &[Text], extras: &[SourceFile]) -> BuildCandidate {
    let files = texts.iter().map(|text| text.file.clone()).collect();
    let mut candidate = BuildCandidate::program(files, &texts[0].file.path);
    candidate.files.extend_from_slice(extras);
    for text in texts {
        let place = if texts.len() > 1 {
            format!("{}: ", text.file.shown_as)
        } else {
            String::new()
        };
        let placed = |words: &String| format!("{place}{words}");
        candidate.notes.extend(text.notes.iter().map(placed));
        candidate.repairs.extend(text.repairs.iter().map(placed));
    }
    candidate
}

impl CandidateBuilder<'_> {
    pub fn candidate(&self, style: Style) -> BuildCandidate {
        BuildCandidate {
            style,
            ..assemble(&self.texts, self.extras)
        }
    }

    /// Says that `candidate` has some of LeetCode's imports, which is a repair in other environments.
    pub fn supplied(&self, mut candidate: BuildCandidate, words: &str) -> BuildCandidate {
        match self.rules.is_leetcode() {
            true if candidate.style == Style::Function => {}
            true => candidate.notes.push(words.to_owned()),
            false => candidate.repairs.push(words.to_owned()),
        }
        candidate
    }

    fn function_candidates(
        self,
        signature: &Signature,
        is_also_program: bool,
        missing: &BTreeSet<String>,
    ) -> Vec<BuildCandidate> {
        let (fewest, most) = match self.rules.repairs {
            true => (Repeats::Replacing, Repeats::All),
            false => (Repeats::None, Repeats::None),
        };
        let build = |work: &Self, cut, repeats| {
            work.clone().into_function(signature, cut, repeats, missing)
        };
        let usual = |work: &Self, repeats| build(work, StripLevel::Tests, repeats).swap_remove(0);
        let levels = if fewest == most { 1 } else { 2 };
        let levels = || [fewest, most].into_iter().take(levels);
        let mut candidates = build(&self, StripLevel::WhatRuns, fewest);
        let last_resorts = candidates.split_off(1);
        if let Some(region) = self.marked_region() {
            candidates.extend(levels().map(|repeats| without_diagnostics(usual(&region, repeats))));
        }
        candidates.extend(levels().map(|repeats| usual(&self, repeats)));
        candidates.extend(last_resorts.into_iter().map(without_diagnostics));
        if is_also_program && !self.syntax.is_script() {
            candidates.extend(
                self.into_program(missing)
                    .into_iter()
                    .map(without_diagnostics),
            );
        }
        candidates
    }

    pub fn drop_missing_imports(&mut self, missing_headers: &BTreeSet<String>) -> bool {
        let repairs = self.rules.repairs;
        imports::drop_missing(&mut self.texts, self.syntax, missing_headers, repairs)
    }

    fn into_program(self, missing_headers: &BTreeSet<String>) -> Vec<BuildCandidate> {
        self.syntax.frontend().program(self, missing_headers)
    }

    /// The first candidate is the usual one; any others are last resorts.
    fn into_function(
        self,
        signature: &Signature,
        cut: StripLevel,
        repeats: Repeats,
        missing_headers: &BTreeSet<String>,
    ) -> Vec<BuildCandidate> {
        let strip = |work: &mut CandidateBuilder| {
            work.drop_test_files(signature, cut);
            let lacks_import = work.drop_missing_imports(missing_headers);
            let lacks_supertype =
                work.rules.repairs && work.drop_missing_supertypes(signature, missing_headers);
            let cut = match cut {
                StripLevel::Tests if lacks_import || lacks_supertype => StripLevel::Unneeded,
                _ => cut,
            };
            work.leave_out_unused(signature, cut, repeats);
            cut
        };
        self.syntax.frontend().function(self, signature, &strip)
    }

    pub fn entry(&self, signature: &Signature) -> Option<EntryPoint<'_>> {
        let outline = &self.texts[0].outline;
        EntryPoint::allowed(outline, self.syntax, signature, self.rules.repairs)
    }

    /// Where a syntax error hides the function, this is where LeetCode would have it.
    pub fn call(&self, signature: &Signature) -> FunctionCall {
        let usual = || FunctionCall {
            owners: Vec::from_iter(
                self.texts[0]
                    .find(b"Solution")
                    .next()
                    .map(|_| "Solution".to_owned()),
            ),
            name: driver::function_name(self.syntax, signature),
            ..FunctionCall::default()
        };
        let mut call = self
            .entry(signature)
            .map_or_else(usual, |entry| entry.call());
        entry::find_own_nodes(&mut call, &self.texts);
        call
    }
}
