//! Reads the files in `tests/`, each of which is a group of cases.

mod entry;
mod generate;
mod naming;
mod options;
mod quota;
mod steps;

use super::{
    error::Diagnostics,
    files::ProblemPath,
    manifest::Manifest,
    reader::{TomlItem, read_toml},
};
use crate::{
    reader::{Keys, keys_of},
    schema,
};
use gavel_model::{Group, Scoring};
use quota::Quota;

static KEYS: Keys = Keys::new(keys_of::<schema::CaseFile>);
const SCORINGS: [(&str, Scoring); 2] = [("each", Scoring::Each), ("all", Scoring::All)];
const MAX_POINTS: f64 = 1e9;

/// What every case of a problem is read against.
struct CaseContext<'a> {
    problem_folder: &'a ProblemPath,
    tests_folder: &'a ProblemPath,
    manifest: &'a Manifest,
    case_allowance: Quota,
    value_allowance: Quota,
}

/// Reads the groups, in report order.
pub fn read_groups(
    folder: &ProblemPath,
    manifest: &Manifest,
    diagnostics: &mut Diagnostics,
) -> Vec<Group> {
    let tests = folder.join("tests");
    let context = CaseContext {
        problem_folder: folder,
        tests_folder: &tests,
        manifest,
        case_allowance: Quota::new(100_000, "cases"),
        value_allowance: Quota::new(
            50_000_000,
            "generated values, counted at their largest size",
        ),
    };
    let files = match tests.children() {
        Ok(files) => files,
        Err(error) => {
            diagnostics.add_fault(|| format!("cannot read {tests}: {error}"));
            return Vec::new();
        }
    };
    let mut groups = Vec::new();
    let mut every_file_is_empty = true;
    for file in files.iter().filter(|file| !file.is_folder()) {
        let file_name = file.name();
        let Some(name) = file_name.strip_suffix(".toml") else {
            if file_name.to_lowercase().contains(".toml") {
                let warning = format!("{file} is left out: its name does not end in `.toml`");
                diagnostics.warnings.push(warning);
            }
            continue;
        };
        match read_toml(file, diagnostics, |root| read_group(root, name, &context)).flatten() {
            Some((group, _)) if group.cases.is_empty() => {
                diagnostics
                    .warn_of_missing_cases(format!("{file} is left out: it has no [[case]]"));
            }
            group => {
                every_file_is_empty = false;
                groups.extend(group);
            }
        }
    }
    if every_file_is_empty {
        diagnostics
            .add_fault(|| format!("there are no cases: no .toml file in {tests} has a [[case]]"));
    }
    // Stored fingerprints depend on this order, so a group that is hidden by name keeps its place.
    groups.sort_by_key(|(group, says_hidden)| (*says_hidden, group.name != "samples"));
    groups.into_iter().map(|(group, _)| group).collect()
}

/// The group, and whether its file says `hidden = true`. `None` where faults leave no case, which
/// is not the same as having none.
fn read_group(root: TomlItem, name: &str, context: &CaseContext) -> Option<(Group, bool)> {
    let table = root.table(&KEYS)?;
    let points = table.get("points").and_then(read_points);
    let scoring = table.get("scoring").and_then(|item| item.word(&SCORINGS));
    let hidden = table.get("hidden").and_then(TomlItem::boolean);
    let items = match table.get("case") {
        Some(item) => item.repeated("case")?,
        None if table.attempts("case") => return None,
        None => Vec::new(),
    };
    let options = options::read(table, &context.manifest.options, context);
    let entries = items
        .iter()
        .filter_map(|item| entry::read(*item, &options, context));
    let mut cases = naming::into_cases(name, entries.collect());
    if table.get("drawn").and_then(TomlItem::boolean) == Some(true) {
        cases.iter_mut().for_each(|it| it.is_drawn = true);
    }
    let group = (items.is_empty() || !cases.is_empty()).then(|| Group {
        name: name.to_owned(),
        points: points.unwrap_or(cases.len() as f64),
        scoring: scoring.unwrap_or(Scoring::Each),
        hidden: hidden.unwrap_or_else(|| Group::is_hidden_by_default(name)),
        cases,
    })?;
    Some((group, hidden == Some(true)))
}

fn read_points(item: TomlItem) -> Option<f64> {
    let points = Some(item.non_negative_number()?).filter(|points| *points <= MAX_POINTS);
    points.or_else(|| item.reject(format!("`points` can be at most {MAX_POINTS}")))
}
