use super::*;
use crate::support::assert_verdict;

#[track_caller]
fn assert_scores(result: &Value, case_verdicts: &str, scores: [f64; 2]) {
    assert_eq!(verdicts(result), case_verdicts);
    assert_eq!([&result["score"], &result["max_score"]], scores);
}

#[test]
fn a_pass_fail_problem_ends_at_its_first_failure_and_gives_all_or_nothing() {
    for yaml in ["", CURRENT] {
        let cases = [("sample/1", "x"), ("secret/1", "wa"), ("secret/2/1", "re")];
        let scene = package(yaml, &cases);
        assert_scores(&judged(&scene, ECHOES), "AC AC AC", [1.0, 1.0]);
        assert_scores(&judged(&scene, OBEYS), "AC WA SKIP", [0.0, 1.0]);
        assert_scores(
            &scene.judge(&["p", "s", "--all"])[0],
            "AC WA RE",
            [0.0, 1.0],
        );
    }
}

#[test]
fn legacy_groups_nest_and_inherit_key_by_key() {
    #[rustfmt::skip]
    let scene = package("type: scoring", &[
        ("sample/1", "wa"),
        ("secret/a/1", "x"), ("secret/a/2", "x"),
        ("secret/b/1", "wa"), ("secret/b/2", "x"),
        ("secret/c/i/1", "x"), ("secret/c/ii/1", "re"), ("secret/c/ii/2", "x"),
    ]);
    for (group, yaml) in [
        (
            "",
            "on_reject: continue\ngrader_flags: ignore_sample\naccept_score: 8",
        ),
        ("secret/a", "grader_flags: min\naccept_score: 30"),
        ("secret/b", "grader_flags: min\non_reject: break"),
        ("secret/c", "grader_flags: avg"),
        ("secret/c/ii", "reject_score: 2"),
    ] {
        scene.file(&format!("p/data/{group}/testdata.yaml"), yaml);
    }
    let scores = [30.0 + 0.0 + (8.0 + 5.0) / 2.0, 30.0 + 8.0 + 8.0];
    assert_scores(&judged(&scene, OBEYS), "WA AC AC WA SKIP AC RE AC", scores);
    let all = &scene.judge(&["p", "s", "--all"])[0];
    assert_scores(all, "WA AC AC WA AC AC RE AC", scores);
    let one = &scene.judge(&["p", "s", "--case", "secret/a"])[0];
    assert_scores(one, "AC AC", [30.0, 30.0]);
}

#[test]
fn current_groups_have_a_maximum_and_may_require_others() {
    #[rustfmt::skip]
    let scene = package(&format!("{CURRENT}type: scoring"), &[
        ("sample/1", "wa"),
        ("secret/a/1", "wa"), ("secret/a/2", "x"),
        ("secret/b/1", "re"), ("secret/b/more/1", "x"), ("secret/b/more/2", "x"),
        ("secret/c/1", "x"),
        ("secret/d/1", "x"),
    ]);
    for (group, yaml) in [
        ("a", "max_score: 10"),
        ("b", "max_score: 30\nscore_aggregation: sum"),
        ("c", "max_score: 55\nrequire_pass: secret/a"),
        ("d", "max_score: 5\nscore_aggregation: min"),
    ] {
        scene.file(&format!("p/data/secret/{group}/test_group.yaml"), yaml);
    }
    assert_eq!(judged(&scene, ECHOES)["score"], 100.0);
    let scores = [25.0, 100.0];
    assert_scores(
        &judged(&scene, OBEYS),
        "WA WA SKIP RE AC AC SKIP AC",
        scores,
    );
    let all = &scene.judge(&["p", "s", "--all"])[0];
    assert_scores(all, "WA WA AC RE AC AC AC AC", scores);
}

#[test]
fn a_validators_score_counts_only_as_the_format_allows() {
    let scored = |group: &str, script: &str| {
        let cases = [("sample/1", "x"), ("secret/1", "x"), ("secret/2", "x")];
        let scene = package(&format!("{CURRENT}type: scoring"), &cases);
        scene.file("p/data/secret/test_group.yaml", group);
        scene.script("p/output_validator/run", &format!("cd $3; {script}"));
        let result = judged(&scene, ECHOES);
        (result["verdict"].clone(), result["score"].as_f64())
    };
    let points = "echo 20 > score.txt; exit 42";
    let share = "echo 0.25 > score_multiplier.txt; exit 42";
    for (group, script, score) in [
        ("", points, Some(40.0)),
        ("", share, Some(25.0)),
        ("", "echo 50.0000009 > score.txt; exit 42", Some(100.0)),
        ("", "echo 49.9999991 > score.txt; exit 42", Some(100.0)),
        ("score_aggregation: min", points, Some(20.0)),
        ("max_score: unbounded", points, Some(40.0)),
        ("max_score: 30", points, None),
        ("max_score: unbounded", "exit 42", None),
        ("max_score: unbounded", share, None),
        ("score_aggregation: pass-fail", points, None),
        ("", "echo 1 > score.txt; exit 43", None),
    ] {
        let verdict = if score.is_some() { "AC" } else { "JE" };
        assert_eq!(
            scored(group, script),
            (verdict.into(), score),
            "{group}: {script}"
        );
    }
}

#[test]
fn a_legacy_validator_sets_the_score_within_the_range() {
    let scene = two_cases("type: scoring\nvalidation: custom score");
    scene
        .file(
            "p/data/testdata.yaml",
            "range: 0 50\ngrader_flags: ignore_sample",
        )
        .script("p/output_validators/v/run", "cat > $3/score.txt; exit 42");
    assert_scores(&judged(&scene, "echo 12.5"), "AC AC", [12.5, 50.0]);
    assert_verdict(&judged(&scene, "echo 51"), "JE");
}
