use super::{Work, imports, without_say};
use crate::{
    language::{
        Draft, Prelude, SourceFile, driver,
        syntax::{Kind, Syntax},
    },
    model::{Signature, Style},
};

/// Headers, and files that another includes, are not compiled by themselves.
fn draft(work: &Work, style: Style) -> Draft {
    let mut draft = work.draft(style);
    let is_compiled = |text: &&super::Text| {
        !text.is_header() && !work.texts.iter().any(|other| imports::imports(other, text))
    };
    draft.sources = work
        .texts
        .iter()
        .filter(is_compiled)
        .map(|text| text.file.path.clone())
        .collect();
    draft
}

fn includes(work: &Work) -> Vec<String> {
    let items = work.texts.iter().flat_map(|text| &text.outline.items);
    let header = |kind: &Kind| match kind {
        Kind::Import(header) if !header.ends_with("::") => Some(header.clone()),
        _ => None,
    };
    items.filter_map(|item| header(&item.kind)).collect()
}

pub fn program(mut work: Work) -> Vec<Draft> {
    let as_saved = draft(&work, Style::Program);
    let mut with_prelude = without_say(as_saved.clone());
    with_prelude.prelude = Prelude::Needed;
    let note = "supplied the headers that LeetCode supplies".to_owned();
    if work.syntax == Syntax::C {
        with_prelude.notes.push(note);
        return vec![as_saved, with_prelude];
    }

    // For C++ the prelude is a short cut, taken only where it cannot change the program.
    with_prelude.prelude = Prelude::ShortCut;
    let mut drafts = Vec::new();
    let includes = includes(&work);
    if !includes.iter().any(|header| header == "bits/stdc++.h") {
        let items = work.texts.iter().flat_map(|text| &text.outline.items);
        let functions = items.filter(|item| item.function().is_some());
        with_prelude.must_not_be_in_prelude =
            functions.map(|item| item.name().to_owned()).collect();
    }
    if !work
        .texts
        .iter()
        .any(|text| text.find(b"_GLIBCXX").count() > 0)
    {
        drafts.push(with_prelude);
    }
    drafts.push(as_saved);
    if includes.is_empty() {
        work.texts[0].edit_with_note(vec![(0..0, "using namespace std; ".to_owned())], note);
        drafts.push(Draft {
            prelude: Prelude::Needed,
            ..draft(&work, Style::Program)
        });
    }
    drafts
}

pub fn function(work: Work, signature: &Signature) -> Vec<Draft> {
    let call = work.call(signature);
    let solution = &work.texts[0].file.path;
    let with_driver = |prelude: Prelude| {
        let (name, code) = if work.syntax == Syntax::C {
            let types = work.texts.iter().flat_map(|text| &text.outline.items);
            let is_tagged = |name: &&str| {
                work.texts.iter().any(|text| {
                    !text
                        .find_in_code(format!("struct {name}").as_bytes())
                        .is_empty()
                })
            };
            let tagged: Vec<_> = types
                .filter(|item| item.kind == Kind::Type)
                .map(|item| item.name())
                .filter(is_tagged)
                .collect();
            (
                "gavel_driver.c",
                driver::c::driver(signature, &call, solution, &tagged),
            )
        } else {
            (
                "gavel_driver.cpp",
                driver::cpp::driver(signature, &call, solution, prelude != Prelude::Without),
            )
        };
        let mut draft = draft(&work, Style::Function);
        draft.sources.retain(|source| source != solution);
        draft.sources.push(name.to_owned());
        draft.files.push(SourceFile::generated(name, code));
        Draft { prelude, ..draft }
    };
    // A file that needs no prelude may use a name that the prelude has taken.
    let stands_alone = work.syntax == Syntax::C || !includes(&work).is_empty();
    std::iter::once(with_driver(Prelude::Needed))
        .chain(stands_alone.then(|| with_driver(Prelude::Without)))
        .collect()
}
