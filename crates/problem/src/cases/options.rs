//! Reads what a case gives a program, and asks of it, beside its standard input and output.

use super::CaseContext;
use crate::{
    files::decode_side_file,
    manifest::read_own_compare,
    reader::{TomlItem, TomlTable},
    values::{inner_path, read_argument_word},
};
use encoding_rs::Encoding;
use gavel_model::{Answer, CaseOptions, ProblemKind, SavedFile};
use std::sync::Arc;

/// The keys of a case that only a program can use.
const KEYS: [&str; 7] = [
    "args",
    "files",
    "expected_files",
    "exit",
    "expected_stderr",
    "memcheck",
    "compare",
];

/// `base` with the keys of a group or a case in place.
pub fn read(table: TomlTable, base: &Arc<CaseOptions>, context: &CaseContext) -> Arc<CaseOptions> {
    let Some(first) = KEYS.iter().find_map(|key| table.get(key)) else {
        return base.clone();
    };
    if let Some(ProblemKind::Function(_)) = context.manifest.kind {
        first.fault(format!(
            "`{}` is for programs, and problem.toml has a [function]",
            first.key()
        ));
    }
    let args = table
        .get("args")
        .and_then(TomlItem::array)
        .unwrap_or_default();
    let files = |key| {
        table
            .get(key)
            .map(|item| read_files(item, context))
            .unwrap_or_default()
    };
    let compare =
        table
            .get("compare")
            .and_then(|item| match context.manifest.checking.is_custom() {
                true => {
                    item.reject("`compare` has no effect, since a program decides what is right")
                }
                false => read_own_compare(item, base.compare.unwrap_or(context.manifest.compare)),
            });
    let checks_more = ["expected_files", "exit", "expected_stderr"]
        .iter()
        .any(|key| table.get(key).is_some());
    Arc::new(CaseOptions {
        args: args.into_iter().filter_map(read_argument_word).collect(),
        files: files("files"),
        expected_files: files("expected_files"),
        exit: table.get("exit").and_then(read_exit).unwrap_or(0),
        expected_stderr: table
            .get("expected_stderr")
            .and_then(TomlItem::string)
            .map(String::from),
        ignores_stdout: checks_more
            && table
                .get("expected")
                .or(table.get("expected_file"))
                .is_none(),
        memcheck: table
            .get("memcheck")
            .and_then(TomlItem::boolean)
            .unwrap_or(base.memcheck),
        compare: compare.or(base.compare),
        ..CaseOptions::clone(base)
    })
}

fn read_exit(item: TomlItem) -> Option<u8> {
    let code = u8::try_from(item.integer()?).ok();
    code.or_else(|| item.reject("an exit code is from 0 to 255"))
}

fn read_files(table: TomlItem, context: &CaseContext) -> Vec<SavedFile> {
    let items = table.open_table().into_iter().flat_map(TomlTable::items);
    let file = |item: TomlItem| {
        Some(SavedFile::new(
            inner_path(item, item.key())?,
            read_contents(item, context)?,
        ))
    };
    items.filter_map(file).collect()
}

fn read_contents(item: TomlItem, context: &CaseContext) -> Option<Vec<u8>> {
    let Some(table) = item.raw().is_table().then(|| item.open_table()).flatten() else {
        return item.string().map(Vec::from);
    };
    let Some(name) = table.get("file") else {
        return item.reject("put a file's name in quotes, and give it text or { file = \"PATH\" }");
    };
    let file = name.existing_path(&[context.problem_folder, context.tests_folder])?;
    // A picture or a sound must keep every byte.
    let decoded = |bytes: Vec<u8>| match Encoding::for_bom(&bytes).is_none()
        && (bytes.contains(&0) || str::from_utf8(&bytes).is_err())
    {
        true => Ok(bytes),
        false => decode_side_file(bytes),
    };
    let bytes = file
        .read(super::entry::MAX_SIDE_FILE_SIZE)
        .and_then(decoded);
    bytes
        .map_err(|cause| name.fault(format!("cannot read {file}: {cause}")))
        .ok()
}

/// Reports what keeps a case from being compared by a regular expression.
pub fn check_patterns(case: TomlItem, expected: Option<&Answer>, options: &CaseOptions) {
    let printed = match expected {
        Some(Answer::Text(pattern)) => pattern,
        _ => return case.fault(
            "with mode = \"regex\" a case needs `expected`, since the reference prints no pattern",
        ),
    };
    for pattern in options
        .expected_files
        .iter()
        .map(|file| &file.bytes)
        .chain([printed])
    {
        if let Err(error) =
            regex::bytes::Regex::new(String::from_utf8_lossy(pattern).trim_end_matches('\n'))
        {
            let error = error.to_string();
            let cause = error
                .lines()
                .last()
                .unwrap_or_default()
                .trim_start_matches("error: ");
            case.fault(format!(
                "what this case expects is no regular expression: {cause}"
            ));
        }
    }
}
