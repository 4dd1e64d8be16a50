//! The problems that are built into the binary, judged from a folder that holds none.
//!
//! `gavel check problems` judges every known solution on every case, and CI runs that.

use crate::support::{Scene, assert_verdict, cases, has, skip, verdicts};
use serde_json::Value;

/// Judges the known solutions on `groups`, and asserts that a fresh runtime gives each case the same verdict.
fn warm_and_fresh(name: &str, groups: &[&str], takes: impl Fn(&str) -> bool) -> Vec<Value> {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("submissions")
        .join(name);
    let entries = walkdir::WalkDir::new(folder)
        .min_depth(2)
        .max_depth(2)
        .sort_by_file_name();
    let paths = entries
        .into_iter()
        .map(|it| it.unwrap().path().display().to_string());
    let paths = Vec::from_iter(paths.filter(|it| takes(it)));
    let judge = |flags: &[&str], paths: Vec<&String>| {
        let groups = groups.iter().flat_map(|it| ["--case", it]);
        let words = [name]
            .into_iter()
            .chain(flags.iter().copied())
            .chain(groups);
        Scene::new().judge(&Vec::from_iter(
            words.chain(paths.into_iter().map(String::as_str)),
        ))
    };
    let mut all = judge(&[], paths.iter().collect());
    // A solution that never ran warm has just run fresh.
    let ran_warm = |it: &Value| cases(it).iter().any(|case| case["warm"] == true);
    let (paths, warm): (Vec<_>, Vec<_>) =
        paths.iter().zip(&all).filter(|it| ran_warm(it.1)).unzip();
    if !paths.is_empty() {
        let fresh = judge(&["--fresh"], paths);
        assert_eq!(fresh.len(), warm.len(), "{name}");
        for (warm, fresh) in warm.iter().zip(&fresh) {
            assert_eq!(verdicts(warm), verdicts(fresh), "{}", fresh["id"]);
            assert!(!ran_warm(fresh), "{}", fresh["id"]);
        }
    }
    all.retain(|it| {
        let lacks = it["verdict"] == "SKIP" || it["verdict"] == "JE";
        if lacks {
            skip(&format!("{}: {}", it["id"], it["message"]));
        }
        !lacks
    });
    all
}

#[test]
#[ignore = "takes long"]
fn every_problems_right_solutions_pass_its_first_group_both_warm_and_fresh() {
    let scene = Scene::new();
    let listing = scene.run(&["list", "--json"]).json();
    let problems = listing["problems"].as_array().unwrap();
    assert!(problems.len() >= 8);
    for problem in problems {
        let name = problem["name"].as_str().unwrap();
        let (needed, group): (&[&str], _) = match name {
            "river-ferry" | "average-mark" => (&["python"], "sample*"),
            "bank-account" => (&["pytest"], "*"),
            "shopping-cart" => (&["java", "JUnit 5"], "*"),
            "word-count" => (&["javascript"], "*"),
            "reverse-lines" => (&["c", "valgrind"], "*"),
            _ => (&[], "sample*"),
        };
        if needed.iter().all(|it| has(it)) {
            for result in warm_and_fresh(name, &[group], |path| path.contains("/accepted/")) {
                assert_verdict(&result, "AC");
            }
        }
    }
}

#[test]
fn the_dungeon_games_wrong_solutions_fail_both_warm_and_fresh() {
    let is_wrong = |path: &str| path.contains("/wrong_answer/");
    let results = warm_and_fresh("174-dungeon-game", &["samples", "traps"], is_wrong);
    assert!(results.iter().filter(|it| it["verdict"] == "WA").count() >= 10);
}
