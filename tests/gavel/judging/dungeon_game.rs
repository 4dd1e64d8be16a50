//! What problem 174 promises. `bundled` checks the verdicts of all known solutions.

use crate::support::{Scene, cases};
use std::collections::BTreeSet;

#[test]
fn it_has_sixty_cases_worth_a_hundred_points_and_a_hint_for_each_trap() {
    needs!("rust");
    let scene = Scene::new();
    let result = &scene
        .script("zero", "echo 0")
        .judge(&["174", "zero", "--all"])[0];
    assert!(cases(result).len() >= 60);
    assert_eq!([&result["score"], &result["max_score"]], [0.0, 100.0]);
    for case in cases(result) {
        let id = case["id"].as_str().unwrap();
        assert!(
            !id.starts_with("traps/") || case["hint"].is_string(),
            "{id}"
        );
        assert_eq!(case["hidden"], id.starts_with("large/"), "{id}");
    }
}

#[test]
#[ignore = "takes long"]
fn rust_alone_shows_every_verdict() {
    needs!("rust");
    let outcome = Scene::new().run(&["judge", "174", "--lang", "rust", "--json"]);
    let report = outcome.submissions();
    let verdicts: BTreeSet<_> = report
        .iter()
        .map(|result| result["expected_verdict"].as_str().unwrap())
        .collect();
    assert_eq!(
        Vec::from_iter(verdicts),
        ["AC", "CE", "MLE", "OLE", "RE", "TLE", "WA"]
    );
    assert_eq!(outcome.code, Some(0));
}
