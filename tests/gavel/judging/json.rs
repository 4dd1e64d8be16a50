use super::fixtures::{ADDS, assert_says, function, sums, text_case};
use crate::support::{Scene, cases};
use serde_json::{Value, json};

#[track_caller]
fn assert_has(found: &Value, fields: Value) {
    for (name, wanted) in fields.as_object().unwrap() {
        assert_eq!(found.get(name), Some(wanted), "{name} in {found:#}");
    }
}

#[test]
fn the_report_has_every_promised_field() {
    let scene = Scene::new();
    let manifest = format!("reference = 'two'\n{}", function("int[][]", "int"));
    scene.problem(
        &manifest,
        "[[case]]\nname = 'row'\ninput.x = [[-1, 1]]\nhint = 'Look.'",
    );
    scene
        .script("p/two", "echo 2")
        .script("wrong_answer/one", "echo 1; echo hm >&2");
    let report = scene.report(&["wrong_answer/one", "--json"]).json();
    assert_has(&report, json!({ "format": 1, "problem": "p" }));
    assert!(report["sandbox"].is_string());
    let submission = &report["submissions"][0];
    assert_has(
        submission,
        json!({
            "id": "wrong_answer/one", "name": "one", "language": null, "style": "binary",
            "verdict": "WA", "expected_verdict": "WA", "as_expected": true,
            "score": 0.0, "max_score": 1.0, "time_limit_ms": 1000.0, "message": null, "notes": [],
            "groups": [{ "name": "cases", "score": 0.0, "max_score": 1.0, "case_count": 1 }],
        }),
    );
    let case = &cases(submission)[0];
    assert_has(
        case,
        json!({
            "id": "cases/row", "hidden": false, "verdict": "WA", "cached": false, "warm": false,
            "input": { "x": [[-1, 1]] }, "expected": 2, "actual": 1, "hint": "Look.",
            "diff": "-2\n+1\n", "stdout": "1\n", "stderr": "hm\n", "truncated": false,
        }),
    );
    for measure in ["cpu_ms", "wall_ms", "memory_kib", "reference_cpu_ms"] {
        assert!(case[measure].is_number(), "{measure}");
    }
}

#[test]
fn large_values_are_left_out_and_said_to_be() {
    let scene = Scene::new();
    scene.problem(
        "",
        &text_case("long", &"1 ".repeat(5000), &"2 ".repeat(5000)),
    );
    let report = scene.script("echo", "cat").judge(&["p", "echo"]);
    let case = &cases(&report[0])[0];
    assert_eq!(case["truncated"], true);
    assert!(
        ["input", "expected", "actual"]
            .iter()
            .all(|field| case.get(field).is_none())
    );
}

#[test]
fn a_command_without_a_report_gives_the_error_form() {
    let scene = sums("");
    scene
        .script("q/adds", ADDS)
        .file("q/problem.toml", "titel = 'Q'");
    let table: [(&[&str], &str); 4] = [
        (&["judge", "nothing-like-it"], "no problem"),
        (&["judge", "q", "right"], "titel"),
        (&["judge", "p", "missing.py"], "no such file"),
        (&["judge", "p", "--jobs", "0"], "--jobs"),
    ];
    for (arguments, cause) in table {
        let outcome = scene.run(&[arguments, &["--json"]].concat());
        assert_eq!(
            (outcome.code, &outcome.json()["format"]),
            (Some(2), &json!(1))
        );
        assert_says(outcome.json()["error"].as_str().unwrap(), &[cause]);
    }
}
