//! `gavel check`, `gavel.toml`, pinned answers and the schemas.

mod pins;
mod repository;
mod schemas;
mod soundness;
mod timing;

use crate::support::{Outcome, Scene};
use serde_json::Value;

const DOUBLES: &str = "#!/bin/sh\nread x; echo $((x * 2))\n";
const TRIPLES: &str = "#!/bin/sh\nread x; echo $((x * 3))\n";
const CASES: &str =
    "[[case]]\nname = 'zero'\ninput = '0'\nexpected = '0'\n[[case]]\nname = 'two'\ninput = '2'\n";

/// A sound plain-text problem in `problems/`, which needs no toolchain.
fn doubling(scene: &Scene, name: &str, manifest: &str) {
    let file = |file| format!("problems/{name}/{file}");
    scene
        .file(
            &file("problem.toml"),
            format!("reference = 'reference'\n{manifest}"),
        )
        .file(&file("reference"), DOUBLES)
        .file(&file("tests/a.toml"), CASES);
}

/// `problems/p`, with a right and a wrong solution.
fn sound(manifest: &str) -> Scene {
    let scene = Scene::new();
    doubling(&scene, "p", manifest);
    scene
        .file("submissions/p/accepted/right", DOUBLES)
        .file("submissions/p/wrong_answer/wrong", TRIPLES);
    scene
}

/// Runs gavel as on a machine that has no toolchain for `language`.
fn without(language: &str, scene: &Scene, arguments: &[&str]) -> Outcome {
    scene.file(
        "lacking.toml",
        format!("[{language}]\ntool = 'not-installed'\n"),
    );
    Outcome::of(
        scene
            .command(arguments)
            .env("GAVEL_LANGUAGES", scene.path("lacking.toml")),
    )
}

/// Wherever its lines are broken.
#[track_caller]
fn expect(outcome: Outcome, code: i32, phrases: &[&str]) {
    let said = format!("{}{}", outcome.stdout, outcome.stderr);
    assert_eq!(outcome.code, Some(code), "{said}");
    let flat = Vec::from_iter(said.split_whitespace()).join(" ");
    for phrase in phrases {
        assert!(flat.contains(phrase), "no {phrase:?} in:\n{said}");
    }
}

fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    let items = list.as_array().unwrap().iter();
    items.map(|item| item[field].as_str().unwrap()).collect()
}
