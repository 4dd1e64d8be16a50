//! Problems whose own programs decide the verdict.

mod checkers;
mod commands;
mod interactors;

use crate::support::{Scene, cases};
use serde_json::Value;

/// A shell script, which needs no build and starts at once.
fn script(body: &str) -> String {
    format!("#!/bin/sh\n{body}\n")
}

/// The problem `p`, whose `role` in `[compare]` is played by a script.
fn scene(role: &str, more: &str, program: &str, cases: &str) -> Scene {
    let scene = Scene::new();
    scene
        .problem(&format!("[compare]\n{role} = 'judge'\n{more}"), cases)
        .file("p/judge", script(program));
    scene
}

/// The result of each script, in their order.
fn judge_scripts(scene: &Scene, bodies: &[&str]) -> Vec<Value> {
    let names: Vec<_> = (0..bodies.len()).map(|at| format!("s{at}")).collect();
    for (name, body) in names.iter().zip(bodies) {
        scene.file(name, script(body));
    }
    let names = names.iter().map(String::as_str);
    scene.judge(&Vec::from_iter(["p", "--jobs=4"].into_iter().chain(names)))
}

fn verdicts(results: &[Value]) -> Vec<&str> {
    let verdicts = results.iter().map(|result| result["verdict"].as_str());
    verdicts.map(Option::unwrap).collect()
}

/// A field of its first case.
#[track_caller]
fn field<'a>(result: &'a Value, name: &str) -> &'a str {
    let case = &cases(result)[0];
    case[name].as_str().unwrap_or_else(|| panic!("{case:#}"))
}
