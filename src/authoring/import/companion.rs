//! What the Competitive Companion browser extension posts.

use crate::{
    authoring::{Blueprint, blueprint::folder_for, notation},
    model::{Bytes, Limits},
};
use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value as Json;
use std::{fs, time::Duration};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Task {
    name: String,
    group: Option<String>,
    url: Option<String>,
    /// In milliseconds.
    time_limit: Option<f64>,
    /// In MiB, which judges call MB.
    memory_limit: Option<f64>,
    interactive: Option<bool>,
    tests: Vec<Test>,
}

#[derive(Deserialize)]
struct Test {
    input: String,
    output: String,
}

pub fn read(record: &Json) -> Result<Blueprint> {
    let task = Task::deserialize(record).context("it is not what Competitive Companion sends")?;
    let title = &task.name;
    ensure!(
        task.interactive != Some(true),
        "{title} is interactive, and Competitive Companion sends no interactor to judge it with"
    );
    ensure!(!task.tests.is_empty(), "{title} comes without tests");
    let (group, url) = (task.group.unwrap_or_default(), task.url.unwrap_or_default());
    let statement = format!("{group}\n\nThe statement is at <{url}>");

    // Every contest has its "A. Sum".
    let usual = folder_for(title);
    let is_this_one = fs::read_to_string(usual.join("statement.md"))
        .is_ok_and(|text| text.contains(statement.trim()));
    let mut blueprint = match usual.exists() && !is_this_one {
        true => Blueprint::new(&format!("{title} {group}"), title),
        false => Blueprint::new(title, title),
    };
    if !url.is_empty() {
        blueprint.add_statement(&statement);
    }
    if let Some(ms) = task.time_limit.filter(|ms| *ms >= 1.0) {
        blueprint.limits.time = Duration::from_millis(ms as u64);
    }
    if let Some(mib) = task.memory_limit.filter(|mib| *mib >= 1.0) {
        blueprint.limits.memory = Bytes::mib(u64::from(mib as u32)).max(Limits::LEAST_MEMORY);
    }
    let uses_file = |side: &str| {
        record[side]["type"]
            .as_str()
            .is_some_and(|it| !it.starts_with("std"))
    };
    if uses_file("input") || uses_file("output") {
        let note = "its own judge uses files; gavel uses standard input and output";
        blueprint.notes.push(note.to_owned());
    }
    let case = |(position, test): (usize, &Test)| {
        let keys = [("input", &test.input), ("expected", &test.output)];
        let keys = keys.map(|(key, text)| {
            (
                key.to_owned(),
                notation::string(&text.replace("\r\n", "\n")),
            )
        });
        notation::case(&format!("sample {}", position + 1), keys)
    };
    blueprint.add(
        "tests/samples.toml",
        String::from_iter(task.tests.iter().enumerate().map(case)),
    );
    Ok(blueprint)
}
