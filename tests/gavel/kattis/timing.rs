use super::*;

fn without_limit(yaml: &str) -> Scene {
    let scene = two_cases(yaml);
    std::fs::remove_file(scene.path("p/.timelimit")).unwrap();
    scene.script("s", ECHOES);
    scene
}

#[test]
fn a_derived_limit_is_shown_and_does_not_move() {
    // Every microsecond of a new measurement would show in this limit.
    let limits = "limits: {time_resolution: 0.001, time_multipliers: {ac_to_time_limit: 1000}}";
    let scene = without_limit(&format!("{CURRENT}{limits}"));
    let unseen = format!("cat # {}", scene.path("").display());
    scene.script("p/submissions/accepted/a", &unseen);
    let shown = || scene.run(&["show", "p", "--json"]).json()["limits"]["time_ms"].as_f64();
    assert_eq!(shown(), None);

    let first = scene.run(&["judge", "p", "s", "--json"]);
    assert_says(&first, 0, "is derived: 1000 times the");
    let limit = &first.submissions()[0]["time_limit_ms"];
    assert_eq!(
        scene.judge(&["p", "s", "--case", "sample"])[0]["time_limit_ms"],
        *limit
    );
    assert_eq!(shown(), limit.as_f64());
}

#[test]
fn a_derived_limit_is_rounded_up_to_the_resolution() {
    let current = format!("{CURRENT}limits: {{time_resolution: 2.5}}");
    for (yaml, limit) in [("", 1000.0), (&current, 2500.0)] {
        let scene = without_limit(yaml);
        scene.script("p/submissions/accepted/a", ECHOES);
        assert_eq!(scene.judge(&["p", "s"])[0]["time_limit_ms"], limit);
    }
}

#[test]
fn with_no_solution_to_time_the_limit_must_be_given() {
    let scene = without_limit("");
    scene.script("p/submissions/accepted/a", "echo wrong");
    let words = "file .timelimit beside problem.yaml accepted/a: WA";
    assert_says(&scene.run(&["judge", "p", "s"]), 2, words);
    let given = scene.judge(&["p", "s", "--time-limit", "1500ms"]);
    assert_eq!(given[0]["time_limit_ms"], 1500.0);
}

#[test]
fn a_wrong_solution_sets_the_pace_unless_it_opts_out() {
    let scene = without_limit(CURRENT);
    scene.script("p/submissions/wrong_answer/a", "echo wrong");
    assert_says(&scene.run(&["judge", "p", "s"]), 0, "s of wrong_answer/a");
    scene.file(
        "p/submissions/submissions.yaml",
        "wrong_answer: {use_for_time_limit: false}",
    );
    assert_says(&scene.run(&["judge", "p", "s"]), 2, "states no time limit");
}
