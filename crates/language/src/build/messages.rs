//! Reads what compilers and runtimes print, and words it for the author of the solution.

use crate::{BuildCandidate, frontends::JAVA_IMPORTS as IMPORTS};

/// Every file and name of ours that can appear in a message starts with this.
const OURS: &str = "gavel_";
const MAX_MESSAGE_LENGTH: usize = 8 << 10;

/// Build paths, each with what the author calls the file.
pub type DisplayNames = Vec<(String, String)>;

pub fn names_of(candidate: &BuildCandidate) -> DisplayNames {
    candidate
        .files
        .iter()
        .map(|file| (file.path.clone(), file.shown_as.clone()))
        .collect()
}

pub fn is_authors(file: &str, names: &DisplayNames) -> bool {
    !file.contains(OURS) && names.iter().any(|(path, _)| path == file)
}

/// A header that the compiler did not find or, for Java, a supertype.
pub fn missing_header(errors: &str) -> Option<&str> {
    let header = errors.lines().find_map(|line| {
        let (header, cause) = line.split_once("fatal error: ")?.1.rsplit_once(": ")?;
        ["No such file or directory", "Permission denied"]
            .contains(&cause)
            .then_some(header)
    });
    header.or_else(|| missing_supertype(errors))
}

fn missing_supertype(errors: &str) -> Option<&str> {
    // javac prints the code, a caret and then the symbol.
    let lines: Vec<_> = errors.lines().collect();
    lines.windows(3).find_map(|lines| {
        let before_caret = lines[0].get(..lines[1].find('^')?)?;
        let head = before_caret.rsplit(['{', ';']).next()?;
        let is_supertype = head.contains("extends") || head.contains("implements");
        let symbol = lines[2].trim().strip_prefix("symbol:")?.trim_start();
        symbol.strip_prefix("class ").filter(|_| is_supertype)
    })
}

/// The functions that GCC warns were called without a declaration.
pub fn undeclared_functions(warnings: &str) -> impl Iterator<Item = &str> {
    warnings.lines().filter_map(|line| {
        let (_, rest) = line.split_once("implicit declaration of function ")?;
        rest.split(['‘', '’', '\'']).nth(1)
    })
}

/// Whether the first error lies in the driver, so that the solution itself compiled.
pub fn blames_driver(errors: &str) -> bool {
    let is_place = |line: &&str| {
        let is_rust = line.trim_start().starts_with("-->");
        is_rust || line.contains(": error") || line.contains(".go:")
    };
    let first = errors.lines().find(is_place).unwrap_or_default();
    first
        .split(':')
        .next()
        .is_some_and(|file| file.contains(OURS))
}

/// A message with the author's file names, and without the lines about our files and the runtime's
/// own.
pub fn with_original_names(text: &str, names: &DisplayNames) -> String {
    let mut kept: Vec<&str> = Vec::new();
    let mut in_our_excerpt = false;
    for line in text.lines() {
        let is_excerpt = line
            .trim_start_matches([' ', '0', '1', '2', '3', '4', '5', '6', '7', '8', '9'])
            .starts_with('|');
        let is_go_frame = line.starts_with('\t') && line.contains(".go:");
        let is_ours = line.contains(OURS)
            || (line.trim_start().starts_with("at ") && line.contains("node:"))
            || (is_go_frame && line.contains("reflect/"));
        in_our_excerpt = is_ours || (in_our_excerpt && is_excerpt);
        if !in_our_excerpt {
            kept.push(line);
        } else if is_go_frame {
            // The line above names the function of this frame.
            kept.pop_if(|above| !above.starts_with('\t'));
        }
    }
    let text = names
        .iter()
        .fold(without_supplied_imports(&kept), |text, (path, shown)| {
            text.replace(path, shown)
        });
    shortened(text.trim_end())
}

/// They share a line with the author's code, and push the caret beneath it to the right.
fn without_supplied_imports(lines: &[&str]) -> String {
    let padding = " ".repeat(IMPORTS.len());
    let above = std::iter::once(&"").chain(lines);
    let shown = lines
        .iter()
        .zip(above)
        .map(|(line, above)| match above.contains(IMPORTS) {
            true => line.replacen(&padding, "", 1),
            false => line.replacen(IMPORTS, "", 1),
        });
    shown.collect::<Vec<_>>().join("\n")
}

pub fn shortened(text: &str) -> String {
    match text.char_indices().nth(MAX_MESSAGE_LENGTH) {
        Some((end, _)) => format!("{}\n[cut]", &text[..end]),
        None => text.to_owned(),
    }
}
