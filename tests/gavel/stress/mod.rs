//! `stress`, `run` and `mutate`.

mod batches;
mod mutate;
mod run;
mod saving;
mod search;

use crate::support::Scene;
use serde_json::Value;

/// The sum of a list, with a Python reference and one weak case.
const SUM: &str = "reference = 'reference.py'
[function]
name = 'f'
returns = 'long'
params = [{ name = 'a', type = 'int[]', size = [1, 50], range = [-100, 100] }]";

fn summing() -> Scene {
    let scene = Scene::new();
    scene
        .problem(SUM, "[[case]]\ninput = { a = [1] }")
        .file("p/reference.py", "def f(a): return sum(a)");
    scene
}

/// A search that is meant to end on a failure, however busy the machine is.
#[track_caller]
fn found(scene: &Scene, arguments: &[&str]) -> Value {
    let flags = ["stress", "--json", "--seed", "1", "--budget", "2m"];
    let outcome = scene.run(&[&flags, arguments].concat());
    assert_eq!(outcome.code, Some(1), "{outcome:#?}");
    outcome.json()["case"].clone()
}

/// How many cases agreed in a short search.
#[track_caller]
fn agreed(scene: &Scene, arguments: &[&str]) -> u64 {
    let flags = ["stress", "--json", "--seed", "1", "--budget", "300ms"];
    let outcome = scene.run(&[&flags, arguments].concat());
    assert_eq!(outcome.code, Some(0), "{outcome:#?}");
    assert!(outcome.json()["case"].is_null());
    outcome.json()["tried"].as_u64().unwrap()
}

#[track_caller]
fn assert_refused(scene: &Scene, arguments: &[&str], cause: &str) {
    let outcome = scene.run(arguments);
    assert_eq!(outcome.code, Some(2), "{outcome:#?}");
    assert!(outcome.stderr.contains(cause), "{outcome:#?}");
}

fn known(path: &str) -> String {
    format!("{}/submissions/{path}", env!("CARGO_MANIFEST_DIR"))
}
