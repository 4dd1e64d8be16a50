//! The reports that `judge` and `check` share: the page, JUnit, the matrix and baselines.

mod baseline;
pub mod browser;
mod diffs;
mod files;
mod html;
mod junit;
mod matrix;

use crate::{
    judging::fixtures::{ADDS, text_case},
    support::Scene,
};

/// Right unless its first number is 0.
const FORGETS_ZERO: &str = "read a b; [ $a = 0 ] && echo 0 || echo $((a + b))";

/// The problem `p`, with the groups `cases` and `edges`, and a right and a wrong known solution.
fn two_groups() -> Scene {
    let scene = Scene::new();
    let edges = text_case("zero", "0 5", "5") + "hint = 'Zero is a number.'\n";
    scene
        .problem("", &text_case("one", "1 2", "3"))
        .file(
            "p/tests/edges.toml",
            edges + &*text_case("big", "9 9", "18"),
        )
        .script("p/submissions/accepted/adds", ADDS)
        .script("p/submissions/wrong_answer/forgets", FORGETS_ZERO);
    scene
}

fn read(scene: &Scene, name: &str) -> String {
    std::fs::read_to_string(scene.path(name)).unwrap()
}
