use super::{excerpt, item::TomlItem};
use crate::{
    error::{Diagnostics, LoadError},
    files::{ProblemPath, decode_toml},
};
use gavel_model::Bytes;
use std::{cell::RefCell, ops::Range};
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

pub const MAX_FILE_SIZE: Bytes = Bytes::mib(64);
/// A larger file reports only its first syntax error, since it could have millions.
const MAX_FILE_TO_RECOVER_SIZE: usize = 1 << 20;
/// Later ones mostly follow from the first few.
const MAX_SYNTAX_ERRORS: usize = 5;
const NOT_UTF8: &str = "this is not valid UTF-8; save the file as UTF-8";

/// The text of one TOML file, and what has been found wrong with it so far.
pub struct Document {
    path: String,
    text: String,
    /// Whether some bytes could not be decoded.
    damaged: bool,
    newlines: Vec<usize>,
    faults: RefCell<Vec<(Range<usize>, String)>>,
    warnings: RefCell<Vec<String>>,
    pub(super) named: RefCell<Vec<(String, ProblemPath)>>,
    pub(super) root: Option<std::path::PathBuf>,
}

/// Gives the file's top level to `interpret`. `None` where it cannot be read or is not TOML.
pub fn read_toml<T>(
    place: &ProblemPath,
    diagnostics: &mut Diagnostics,
    interpret: impl FnOnce(TomlItem) -> T,
) -> Option<T> {
    let bytes = place.read(MAX_FILE_SIZE);
    let report = |error| diagnostics.add_fault(|| format!("cannot read {place}: {error}"));
    Document::new(place.to_string(), bytes.map_err(report).ok()?).read(diagnostics, interpret)
}

/// Reads a file that stands alone. The error shows all its faults, and calls the file `name`.
pub fn read_toml_bytes<T>(
    name: &str,
    bytes: Vec<u8>,
    interpret: impl FnOnce(TomlItem) -> Option<T>,
) -> Result<T, LoadError> {
    let mut diagnostics = Diagnostics::default();
    let result = Document::new(name.to_owned(), bytes).read(&mut diagnostics, interpret);
    let result = result.flatten().filter(|_| !diagnostics.has_faults());
    result.ok_or_else(|| diagnostics.into_error_of(name))
}

impl Document {
    fn read<T>(
        mut self,
        diagnostics: &mut Diagnostics,
        interpret: impl FnOnce(TomlItem) -> T,
    ) -> Option<T> {
        self.root.clone_from(&diagnostics.root);
        let result = self
            .parse()
            .map(|root| interpret(TomlItem::root(&self, &root)));
        self.hand_over(diagnostics);
        diagnostics.named.append(&mut self.named.take());
        result
    }

    fn new(path: String, bytes: Vec<u8>) -> Self {
        let (text, damaged) = decode_toml(bytes);
        Document {
            path,
            newlines: text.match_indices('\n').map(|(offset, _)| offset).collect(),
            text,
            damaged,
            faults: RefCell::default(),
            warnings: RefCell::default(),
            named: RefCell::default(),
            root: None,
        }
    }

    pub fn fault(&self, span: Range<usize>, message: String) {
        self.faults.borrow_mut().push((span, message));
    }

    pub fn warn(&self, offset: usize, message: &str) {
        let warning = format!("{}: {message}", self.origin(offset));
        self.warnings.borrow_mut().push(warning);
    }

    /// `file:line`
    pub fn origin(&self, offset: usize) -> String {
        format!("{}:{}", self.path, self.line_index(offset) + 1)
    }

    fn line_index(&self, offset: usize) -> usize {
        self.newlines.partition_point(|&newline| newline < offset)
    }

    fn parse(&self) -> Option<Spanned<DeValue<'_>>> {
        match DeTable::parse(&self.text) {
            Ok(table) => {
                let root = Spanned::new(0..0, DeValue::Table(table.into_inner()));
                if self.damaged {
                    self.report_damaged_strings(&root);
                }
                self.faults.borrow().is_empty().then_some(root)
            }
            Err(first) => {
                self.report_syntax_errors(first);
                None
            }
        }
    }

    fn report_syntax_errors(&self, first: toml::de::Error) {
        let mut errors = if self.text.len() <= MAX_FILE_TO_RECOVER_SIZE {
            DeTable::parse_recoverable(&self.text).1
        } else {
            vec![first]
        };
        let span_of = |error: &toml::de::Error| error.span().unwrap_or_default();
        errors.sort_by_key(|error| self.line_index(span_of(error).start));
        errors.dedup_by_key(|error| self.line_index(span_of(error).start));
        for error in errors.iter().take(MAX_SYNTAX_ERRORS) {
            let span = span_of(error);
            let message = if self.damage_in(span.clone()).is_some() {
                NOT_UTF8
            } else if self.text.get(span.clone()) == Some("null") {
                "TOML has no null; write the whole value as a JSON string, as in \"[1,null,2]\""
            } else if error.message() == "duplicate key" {
                "duplicate key: the file has it already, so change or add to the earlier one"
            } else {
                error.message()
            };
            self.fault(span, message.to_owned());
            // After an unclosed bracket, every later line looks wrong.
            if message.contains("array") || message.contains("inline table") {
                break;
            }
        }
    }

    /// Damage in a comment is harmless, so only values are searched.
    fn report_damaged_strings(&self, value: &Spanned<DeValue>) {
        let search = |inner| self.report_damaged_strings(inner);
        match value.get_ref() {
            DeValue::Array(items) => items.iter().for_each(search),
            DeValue::Table(table) => table.values().for_each(search),
            _ => {
                if let Some(span) = self.damage_in(value.span()) {
                    self.fault(span, NOT_UTF8.to_owned());
                }
            }
        }
    }

    fn damage_in(&self, span: Range<usize>) -> Option<Range<usize>> {
        let mark = char::REPLACEMENT_CHARACTER;
        let start = span.start + self.text.get(span)?.find(mark)?;
        self.damaged.then(|| start..start + mark.len_utf8())
    }

    fn hand_over(&self, diagnostics: &mut Diagnostics) {
        let mut faults = self.faults.take();
        faults.sort_by_key(|(span, _)| span.start);
        for (span, message) in faults {
            diagnostics.add_fault(|| self.describe(span, &message));
        }
        diagnostics.warnings.append(&mut self.warnings.take());
    }

    fn describe(&self, span: Range<usize>, message: &str) -> String {
        let index = self.line_index(span.start);
        let start = index.checked_sub(1).map_or(0, |i| self.newlines[i] + 1);
        let end = *self.newlines.get(index).unwrap_or(&self.text.len());
        let line = excerpt::Line {
            path: &self.path,
            number: index + 1,
            text: &self.text[start..end],
        };
        line.render(span.start - start..span.end.saturating_sub(start), message)
    }
}
