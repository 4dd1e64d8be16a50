//! Tells a file that runs as it is from source, and from what cannot run here.

use super::ReadError;
use gavel_model::{SavedFile, Style};

const ELF: &[u8] = b"\x7fELF";
const OWN_MACHINE: u16 = if cfg!(target_arch = "aarch64") {
    183
} else {
    62
};
const FOREIGN: &[(&[u8], &str)] = &[
    (b"MZ", "a program for Windows"),
    (b"\xcf\xfa\xed\xfe", "a program for macOS"),
    (b"\xce\xfa\xed\xfe", "a program for macOS"),
    (
        b"\xca\xfe\xba\xbe",
        "a compiled Java class or a program for macOS",
    ),
    (b"PK\x03\x04", "a zip archive or an office document"),
    (b"\x1f\x8b", "a compressed archive"),
    (b"%PDF-", "a PDF"),
    (b"{\\rtf", "a rich text document"),
];

pub struct Executable {
    pub bytes: Vec<u8>,
    /// The words of a script's `#!` line.
    pub interpreter: Vec<String>,
}

pub fn is_native(bytes: &[u8]) -> bool {
    bytes.starts_with(ELF)
}

impl Executable {
    /// `None` for what may be source. `is_source`: its extension or `--lang` says that it is.
    pub(super) fn recognise(
        file: &SavedFile,
        is_source: bool,
        style: Option<Style>,
    ) -> Result<Option<Executable>, ReadError> {
        let refuse = |message: &str| Err(ReadError::Unreadable(message.to_owned()));
        let bytes = &file.bytes[..];
        // Source may well begin with the letters MZ, but has no zero bytes after them.
        let is_it = |magic: &[u8]| {
            bytes.starts_with(magic) && (magic != b"MZ" || !is_source || bytes.contains(&0))
        };
        if let Some((_, what)) = FOREIGN.iter().find(|(magic, _)| is_it(magic)) {
            return refuse(&format!(
                "this is {what}, which cannot run here. Hand in the source file"
            ));
        }
        let is_wanted = style.map_or(!is_source, |style| style == Style::Binary);
        let script = super::text::without_byte_order_mark(bytes);
        if is_wanted && script.starts_with(b"#!") {
            let script = super::text::with_unix_line_ends(&script);
            let line = script[2..]
                .split(|byte| *byte == b'\n')
                .next()
                .unwrap_or_default();
            let interpreter = String::from_utf8_lossy(line)
                .split_whitespace()
                .map(String::from)
                .collect();
            return Ok(Some(Executable {
                bytes: script,
                interpreter,
            }));
        }
        if !is_native(bytes) {
            return match style {
                Some(Style::Binary) => refuse("this is neither an executable nor a script with #!"),
                _ => Ok(None),
            };
        }
        let half_word = |at: usize| {
            bytes
                .get(at..)?
                .first_chunk()
                .copied()
                .map(u16::from_le_bytes)
        };
        if bytes.get(4) != Some(&2) || half_word(18) != Some(OWN_MACHINE) {
            let own = std::env::consts::ARCH;
            refuse(&format!(
                "this program is for another processor. Build it for {own}, or hand in its source"
            ))
        } else if !matches!(half_word(16), Some(2 | 3)) {
            refuse("this is an object file, not yet a program. Link it, or hand in its source")
        } else if style.is_some_and(|style| style != Style::Binary) {
            refuse("this is an executable, and --style asks for source")
        } else if !file.executable {
            refuse("this program is not marked as executable. Mark it with chmod +x")
        } else {
            let (bytes, interpreter) = (bytes.to_vec(), Vec::new());
            Ok(Some(Executable { bytes, interpreter }))
        }
    }
}
