use super::{BOUNDS, SUM, assert_says, sums};
use crate::support::Scene;

#[test]
#[ignore = "takes long"]
fn adopted_solutions_fail_when_an_answer_changes_or_they_are_gone() {
    needs!("python", "javascript");
    let (scene, question) = (Scene::new(), sums("", &BOUNDS).to_string());
    scene.file(
        "gavel.toml",
        "solutions = ['src/**/{number}-*']\nexclude = ['drafts', '*.bak']",
    );
    scene.file("src/9001-crates.py", SUM).file(
        "src/9001-crates.js",
        "const f = (a) => a.reduce((x, y) => x + y);",
    );
    scene
        .file("src/drafts/9001-old.py", "no code")
        .file("src/9001-crates.bak", "no code");
    scene
        .file("records/a.json", &question)
        .file("records/b.json", question.replace("9001", "9002"))
        .file("records/broken.json", "{");
    assert_says(
        &scene.run(&["check"]),
        2,
        &["no problem for 2 solutions, such as", "--missing"],
    );
    assert_says(
        &scene.run(&["import", "--missing", "records"]),
        2,
        &["9001-crates", "broken.json"],
    );
    assert!(!scene.path("problems/9002-crates").exists());
    assert_says(
        &scene.run(&["check", "--record", "--adopt"]),
        0,
        &[
            "a copy of src/9001-crates.py is now the reference",
            "2 solutions",
        ],
    );
    assert_says(&scene.run(&["check", "--strict"]), 0, &["Passed"]);

    scene.file("src/9001-crates.py", "def f(nums): return sum(set(nums))");
    assert_says(
        &scene.run(&["check"]),
        1,
        &["src/9001-crates.py gets WA", "nums = [", "expected", "got"],
    );
    scene.file("src/9001-crates.py", SUM);
    std::fs::remove_file(scene.path("src/9001-crates.js")).unwrap();
    assert_says(
        &scene.run(&["check"]),
        1,
        &["src/9001-crates.js was pinned, and is gone"],
    );
    assert_says(&scene.run(&["check", "--record"]), 0, &["pinned"]);
    assert_says(&scene.run(&["check"]), 0, &["1 solution"]);
}

#[test]
fn solutions_that_disagree_at_adoption_fail_with_the_input() {
    needs!("python");
    let scene = Scene::new();
    scene
        .file("gavel.toml", "solutions = ['src/{number}-*']")
        .file("q.json", sums("", &BOUNDS).to_string());
    scene
        .file("src/9001-a.py", "def f(nums): return sum(set(nums))")
        .file("src/9001-b.py", SUM);
    assert_says(
        &scene.run(&["import", "--missing", "q.json"]),
        0,
        &["Wrote"],
    );
    let adopt = || scene.run(&["check", "--record", "--adopt"]);
    assert_says(&adopt(), 1, &["src/9001-b.py gets WA", "nums = ["]);
    scene.file("src/9001-a.py", SUM);
    assert_says(&adopt(), 0, &["Passed"]);
}
