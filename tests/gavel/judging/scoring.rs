use super::fixtures::{text_case, verdicts};
use crate::support::{Scene, assert_verdict, cases};
use serde_json::{Value, json};

/// Its solution crashes on `crash`, is late on `late`, and is right only on `ok`.
fn three_groups() -> Scene {
    let group = |settings: &str, inputs: &[&str]| {
        let cases = inputs
            .iter()
            .enumerate()
            .map(|(number, input)| text_case(&number.to_string(), input, "ok"));
        format!("{settings}\n{}", cases.collect::<String>())
    };
    let scene = Scene::new();
    scene.problem("", &group("points = 9", &["ok", "late", "crash"]));
    scene.file("p/tests/samples.toml", group("", &["ok"]));
    scene.file(
        "p/tests/big.toml",
        group(
            "points = 20\nscoring = 'all'\nhidden = true",
            &["ok", "late", "crash", "ok"],
        ),
    );
    scene.script(
        "s",
        "read x; case $x in crash) exit 1;; late) sleep 0.1;; esac; echo $x",
    );
    scene
}

fn ids(submission: &Value) -> Vec<&Value> {
    cases(submission).iter().map(|case| &case["id"]).collect()
}

#[test]
fn order_verdict_and_score_do_not_depend_on_jobs() {
    let scene = three_groups();
    for jobs in ["1", "8"] {
        let result = &scene.judge(&["p", "s", "--jobs", jobs])[0];
        assert_eq!(
            ids(result),
            [
                "samples/0",
                "cases/0",
                "cases/1",
                "cases/2",
                "big/0",
                "big/1",
                "big/2",
                "big/3"
            ]
        );
        assert_eq!(
            verdicts(result),
            ["AC", "AC", "WA", "RE", "AC", "WA", "SKIP", "SKIP"]
        );
        assert_verdict(result, "WA");
        assert_eq!([&result["score"], &result["max_score"]], [4.0, 30.0]);
    }
}

#[test]
fn all_runs_what_would_be_skipped_and_changes_no_score() {
    let result = &three_groups().judge(&["p", "s", "--all"])[0];
    assert_eq!(verdicts(result)[4..], ["AC", "WA", "RE", "AC"]);
    assert_eq!(
        result["groups"][2],
        json!({ "name": "big", "score": 0.0, "max_score": 20.0, "case_count": 4 })
    );
}

#[test]
fn case_selects_by_group_id_or_glob() {
    let scene = three_groups();
    let result = &scene.judge(&[
        "p", "s", "--case", "samples", "--case", "cases/0", "--case", "b*/3",
    ])[0];
    assert_eq!(ids(result), ["samples/0", "cases/0", "big/3"]);
    assert_eq!([&result["score"], &result["max_score"]], [9.0, 9.0]);
    let mistyped = scene.report(&["s", "--case", "samples", "--case", "bgi"]);
    mistyped.assert_refused(&["no case matches bgi", "samples, cases, big"]);
}
