//! One student's code, reduced to fingerprints that survive renaming and reordering.

use gavel_language::{
    submission::{ReadContext, Submission},
    syntax::{Syntax, Token, TokenKind},
};
use gavel_model::{FileSet, MarkedFile};
use std::{
    collections::HashSet,
    hash::{DefaultHasher, Hash, Hasher},
    ops::Range,
};

/// Tokens in a fingerprint. None crosses the end of a statement, so order does not matter.
const WINDOW: usize = 9;
/// The limit is in bytes, of all files together.
const MAX_SIZE: usize = 256 << 10;

pub type Fingerprint = u64;

pub struct FingerprintedCode {
    /// Code is compared within its dialect: C with C++, JavaScript with TypeScript.
    pub dialect: Syntax,
    /// The fingerprints are sorted, and each stands once.
    pub prints: Vec<Fingerprint>,
    files: Vec<FingerprintedFile>,
}

struct FingerprintedFile {
    name: String,
    text: String,
    /// Each print with the bytes that it covers, in order.
    places: Vec<(Fingerprint, Range<usize>)>,
}

impl FingerprintedCode {
    /// What the judge would build. Where it would build nothing, the files of the first language.
    pub fn of(saved: &FileSet, context: ReadContext) -> Option<FingerprintedCode> {
        if let Ok(Submission::Source(source)) = Submission::new(saved, context) {
            let files = source.files();
            let texts = files.map(|file| (file.shown_as.clone(), &file.bytes[..]));
            return FingerprintedCode::parse(source.language.syntax?, texts);
        }
        let sources = saved.files.iter().filter_map(|file| {
            let extension = file.path.extension()?.to_str()?;
            Some((context.languages.with_extension(extension)?.syntax?, file))
        });
        let (syntax, _) = sources.clone().next()?;
        let alike = sources.filter(|(own, _)| *own == syntax);
        let texts = alike.map(|(_, file)| (file.path.display().to_string(), &file.bytes[..]));
        FingerprintedCode::parse(syntax, texts)
    }

    fn parse<'a>(
        syntax: Syntax,
        files: impl Iterator<Item = (String, &'a [u8])>,
    ) -> Option<FingerprintedCode> {
        let (mut parsed, mut size) = (Vec::new(), 0);
        for (name, bytes) in files {
            size += bytes.len();
            if size > MAX_SIZE {
                return None;
            }
            let text = encoding_rs::UTF_8.decode(bytes).0.into_owned();
            parsed.push((name, syntax.statements(text.as_bytes())?, text));
        }
        let own_names = parsed.iter().flat_map(|(_, statements, text)| {
            let tokens = statements.iter().flatten();
            let names = tokens.filter(|token| token.kind == TokenKind::Name);
            names.map(|token| &text.as_bytes()[token.range.clone()])
        });
        let own_names = own_names.collect();
        let files = parsed.iter().map(|(name, statements, text)| {
            let windows = statements
                .iter()
                .flat_map(|tokens| tokens.windows(WINDOW.min(tokens.len())));
            let place = |window: &[Token]| {
                let range = window[0].range.start..window[window.len() - 1].range.end;
                (print(window, text.as_bytes(), &own_names), range)
            };
            FingerprintedFile {
                name: name.clone(),
                text: text.clone(),
                places: windows.map(place).collect(),
            }
        });
        let files: Vec<_> = files.collect();
        let places = files.iter().flat_map(|file| &file.places);
        let mut prints: Vec<_> = places.map(|(print, _)| *print).collect();
        prints.sort_unstable();
        prints.dedup();
        let dialect = syntax.conventions().superset.unwrap_or(syntax);
        Some(FingerprintedCode {
            dialect,
            prints,
            files,
        })
    }

    pub fn has(&self, print: Fingerprint) -> bool {
        self.prints.binary_search(&print).is_ok()
    }

    pub fn marked(&self, is_marked: impl Fn(Fingerprint) -> bool) -> Vec<MarkedFile> {
        let mark = |file: &FingerprintedFile| {
            let mut marks: Vec<Range<usize>> = Vec::new();
            for (_, range) in file.places.iter().filter(|(print, _)| is_marked(*print)) {
                match marks.last_mut() {
                    Some(last) if range.start <= last.end => last.end = last.end.max(range.end),
                    _ => marks.push(range.clone()),
                }
            }
            MarkedFile {
                name: file.name.clone(),
                text: file.text.clone(),
                marks,
            }
        };
        self.files.iter().map(mark).collect()
    }
}

/// A name counts only by where it first stands in the window, which tells `a[i] = a[j]` from
/// `a[i] = b[i]`. One that is only ever called is a library's and cannot be renamed, so it counts
/// as written.
fn print(window: &[Token], text: &[u8], own_names: &HashSet<&[u8]>) -> Fingerprint {
    let spelling = |token: &Token| &text[token.range.clone()];
    let mut hasher = DefaultHasher::new();
    for token in window {
        let word = spelling(token);
        match token.kind {
            TokenKind::String => "\"".hash(&mut hasher),
            TokenKind::Name | TokenKind::Call if own_names.contains(word) => {
                let first = window.iter().position(|other| spelling(other) == word);
                first.hash(&mut hasher);
            }
            _ => word.hash(&mut hasher),
        }
    }
    hasher.finish()
}
