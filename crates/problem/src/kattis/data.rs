//! Finds the groups and cases under `data/`.

use super::{
    files::PackageFiles,
    group_settings::{CurrentSettings, LegacySettings, ProgramArguments},
    metadata::{Metadata, Version},
};
use crate::error::Diagnostics;
use gavel_model::{Diagnostic, ValidatorArgs};
use std::{collections::HashMap, path::PathBuf};
use walkdir::WalkDir;

const LEGACY_FILE: &str = "testdata.yaml";
const CURRENT_FILE: &str = "test_group.yaml";
const FOR_VALIDATORS: [&str; 4] = [
    "invalid_input",
    "invalid_inputs",
    "invalid_output",
    "valid_output",
];
const MAX_ENTRIES: usize = 500_000;

/// A group.
#[derive(Default)]
pub struct DataGroup {
    /// Its path under `data/`, which is empty for that folder itself.
    pub name: String,
    /// Its legacy settings, with what it inherits. `None` where the package has the current
    /// format's groups.
    pub legacy: Option<LegacySettings>,
    pub current: CurrentSettings,
    arguments: ProgramArguments,
    /// Its cases and groups, in judging order. No group among them is empty.
    pub items: Vec<DataItem>,
}

pub enum DataItem {
    Case(CaseFiles),
    Group(Box<DataGroup>),
}

pub struct CaseFiles {
    /// Its path under `data/`, without an extension.
    pub id: String,
    pub arguments: ProgramArguments,
    pub hint: Option<String>,
}

impl DataGroup {
    pub fn cases(&self) -> Vec<&CaseFiles> {
        let cases = self.items.iter().flat_map(|item| match item {
            DataItem::Case(case) => vec![case],
            DataItem::Group(group) => group.cases(),
        });
        cases.collect()
    }

    /// The names of the groups at every depth.
    pub fn group_names(&self) -> Vec<&str> {
        let groups = self.items.iter().flat_map(|item| match item {
            DataItem::Case(_) => Vec::new(),
            DataItem::Group(group) => [vec![&*group.name], group.group_names()].concat(),
        });
        groups.collect()
    }

    pub fn validator_args(&self) -> HashMap<String, ValidatorArgs> {
        let of_case = |case: &CaseFiles| (case.id.clone(), case.arguments.input_validators.clone());
        self.cases().into_iter().map(of_case).collect()
    }
}

struct Finder<'a> {
    files: &'a PackageFiles,
    diagnostics: &'a mut Diagnostics,
    /// The folders that are being read, by which a link to one of them is noticed.
    open: Vec<PathBuf>,
    entries: usize,
}

pub fn read(files: &PackageFiles, metadata: &Metadata, diagnostics: &mut Diagnostics) -> DataGroup {
    let mut entries = WalkDir::new(files.root.join("data")).into_iter().flatten();
    let is_legacy = match metadata.version {
        Version::Legacy => true,
        Version::Draft => entries.any(|entry| entry.file_name() == LEGACY_FILE),
        Version::Current => false,
    };
    let outside = DataGroup {
        legacy: is_legacy.then(LegacySettings::default),
        ..DataGroup::default()
    };
    let mut finder = Finder {
        files,
        diagnostics,
        open: Vec::new(),
        entries: 0,
    };
    let data = finder.group(String::new(), &outside);
    let data = diagnostics.note(data).unwrap_or_default();
    let shown = files.shown("data");
    let ungenerated = super::generators::missing_cases(files, &data);
    if let Some(warning) = ungenerated {
        match data.items.is_empty() {
            true => diagnostics.add_fault(|| warning),
            false => diagnostics.warn_of_missing_cases(warning),
        }
    } else if data.items.is_empty() && !diagnostics.has_faults() {
        diagnostics.add_fault(|| {
            format!("there are no cases: no .in file in {shown}/sample or {shown}/secret")
        });
    } else if !data.group_names().contains(&"secret") {
        diagnostics
            .warnings
            .push(format!("{shown} has only samples, and no secret cases"));
    }
    data
}

fn is_valid_name(name: &str) -> bool {
    name.chars()
        .all(|it| it.is_ascii_alphanumeric() || "_.-".contains(it))
}

fn beneath(folder: &str, name: &str) -> String {
    match folder {
        "" => name.to_owned(),
        _ => format!("{folder}/{name}"),
    }
}

fn in_data(folder: &str, name: &str) -> String {
    format!("data/{}", beneath(folder, name))
}

impl Finder<'_> {
    fn group(&mut self, name: String, parent: &DataGroup) -> Result<DataGroup, Diagnostic> {
        let (files, mut group) = (self.files, DataGroup::default());
        let (own, other) = match parent.legacy {
            Some(_) => (in_data(&name, LEGACY_FILE), in_data(&name, CURRENT_FILE)),
            None => (in_data(&name, CURRENT_FILE), in_data(&name, LEGACY_FILE)),
        };
        if files.is_file(&other) {
            let (other, own) = (files.shown(&other), files.shown(&own));
            return Err(Diagnostic::new(format!(
                "{other} belongs to another problem_format_version; this package's is {own}"
            )));
        }
        let arguments = match &parent.legacy {
            Some(inherited) => {
                let legacy = files.yaml::<LegacySettings>(&own)?.beneath(inherited);
                group.legacy.insert(legacy).arguments()
            }
            None => {
                group.current = files.yaml(&own)?;
                parent.arguments.with(&group.current)
            }
        };
        group.arguments = arguments.map_err(|cause| cause.at(files.shown(&own)))?;
        group.items = self.items(&name, &group)?;
        Ok(DataGroup { name, ..group })
    }

    /// `folder` is the group's own, or a plain one within it.
    fn items(&mut self, folder: &str, group: &DataGroup) -> Result<Vec<DataItem>, Diagnostic> {
        let (files, path) = (self.files, in_data(folder, ""));
        let mut names = files.names_in(&path)?;
        if names.is_empty() {
            return Ok(Vec::new());
        }
        let real = files.real(&path)?;
        self.entries += names.len();
        if self.open.contains(&real) {
            return Err(Diagnostic::new(format!(
                "{} is a link to a folder that holds it",
                files.shown(&path)
            )));
        } else if self.entries > MAX_ENTRIES {
            return Err(Diagnostic::new(format!(
                "{} has over {MAX_ENTRIES} files",
                files.shown("data")
            )));
        }
        self.open.push(real);
        names.sort_by_cached_key(|name| name.strip_suffix(".in").unwrap_or(name).to_owned());
        let mut items = Vec::new();
        for name in names {
            let found = self.item(folder, &name, group);
            items.extend(self.diagnostics.note(found).into_iter().flatten());
        }
        self.open.pop();
        Ok(items)
    }

    fn item(
        &mut self,
        folder: &str,
        name: &str,
        group: &DataGroup,
    ) -> Result<Vec<DataItem>, Diagnostic> {
        let (files, id, path) = (self.files, beneath(folder, name), in_data(folder, name));
        let (shown, is_folder) = (files.shown(&path), files.is_folder(&path));
        if folder.is_empty() && !(is_folder && matches!(name, "sample" | "secret")) {
            if name.ends_with(".in") || is_folder && !FOR_VALIDATORS.contains(&name) {
                let warning = format!("{shown} is left out: cases lie in sample and secret");
                self.diagnostics.warnings.push(warning);
            }
            return Ok(Vec::new());
        }
        // DOMjudge takes any name.
        if !is_valid_name(name) && !files.is_file(super::metadata::DOMJUDGE_FILE_NAME) {
            if is_folder || name.ends_with(".in") {
                self.diagnostics.warnings.push(format!("{shown} is left out: the format allows only a-z, A-Z, 0-9, `_`, `.` and `-` in a name"));
            }
            return Ok(Vec::new());
        }
        if !is_folder {
            let lacks_input = |stem| !files.is_file(&format!("{stem}.in"));
            if path.strip_suffix(".ans").is_some_and(lacks_input) {
                return Err(Diagnostic::new(format!("{shown} has no .in file")));
            }
            let case = id.strip_suffix(".in").map(|id| self.case(id, group));
            return Ok(Vec::from_iter(case.transpose()?.map(DataItem::Case)));
        }
        let is_group = group.legacy.is_some() || folder.is_empty();
        if name.ends_with(".files") && group.legacy.is_none() {
            // The case of that name reads them.
            Ok(Vec::new())
        } else if !is_group && !files.is_file(&in_data(&id, CURRENT_FILE)) {
            self.items(&id, group)
        } else if !is_group && folder != "secret" {
            Err(Diagnostic::new(format!(
                "{shown} has a {CURRENT_FILE}, but only a folder directly in secret can be a group"
            )))
        } else {
            let group = Some(self.group(id, group)?).filter(|group| !group.items.is_empty());
            Ok(Vec::from_iter(
                group.map(|group| DataItem::Group(group.into())),
            ))
        }
    }

    fn case(&self, id: &str, group: &DataGroup) -> Result<CaseFiles, Diagnostic> {
        let (files, yaml) = (self.files, format!("data/{id}.yaml"));
        let own: CurrentSettings = match group.legacy {
            Some(_) => CurrentSettings::default(),
            None => files.yaml(&yaml)?,
        };
        let arguments = group.arguments.with(&own);
        let hint = own.hint.or(files.text(&format!("data/{id}.hint"))?);
        Ok(CaseFiles {
            id: id.to_owned(),
            arguments: arguments.map_err(|cause| cause.at(files.shown(&yaml)))?,
            hint: hint.map(|hint| hint.trim().to_owned()),
        })
    }
}

/// A line for each folder of tests for the validators.
pub fn unchecked(files: &PackageFiles) -> Vec<String> {
    let folders = FOR_VALIDATORS.iter().map(|name| in_data("", name));
    let folders = folders.filter(|folder| files.is_folder(folder));
    let line = |folder: String| {
        format!(
            "{}: gavel does not test the validators",
            files.shown(&folder)
        )
    };
    folders.map(line).collect()
}
