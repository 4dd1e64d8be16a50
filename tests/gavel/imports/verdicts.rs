use super::{BOUNDS, SUM, assert_says, imported, question, sums};
use crate::support::assert_verdict;

#[test]
fn with_only_the_examples_the_headline_is_not_accepted() {
    needs!("python");
    let outcome = imported(&sums("", &BOUNDS), None)
        .file("a.py", "def f(nums): return 13")
        .run(&["judge", "p", "a.py"]);
    assert_says(
        &outcome,
        0,
        &["It passes 1 example. Only examples were tried"],
    );
    assert!(!outcome.stdout.contains("accepted"));
}

#[test]
#[ignore = "takes long"]
fn a_reference_brings_cases_that_keep_to_the_constraints_and_find_slow_and_overflowing_code() {
    needs!("python", "c");
    let scene = imported(&sums("", &BOUNDS), Some(SUM));
    scene
        .file("positive.py", "def f(nums): return sum(map(abs, nums))")
        .file("three.py", "def f(nums): return sum(nums[:3])");
    scene.file(
        "short.c",
        "int f(int* a, int n) { short s = 0; while (n--) s += a[n]; return s; }",
    );
    scene.file(
        "slow.py",
        "def f(nums): return sum(sum(nums[:i + 1]) - sum(nums[:i]) for i in range(len(nums)))",
    );
    let results = scene.judge(&[
        "p",
        "positive.py",
        "three.py",
        "short.c",
        "slow.py",
        "--time-limit=500ms",
    ]);
    results
        .iter()
        .zip(["AC", "WA", "WA", "TLE"])
        .for_each(|(it, verdict)| assert_verdict(it, verdict));
    assert_says(
        &scene.run(&["stress", "p", "positive.py", "--budget=500ms"]),
        0,
        &["No failure"],
    );
}

#[test]
fn a_failure_on_a_drawn_input_is_unsure_until_it_is_validated() {
    needs!("python");
    let scene = imported(
        &sums("", &[BOUNDS[0], BOUNDS[1], "No crate weighs 1."]),
        Some(SUM),
    );
    scene
        .file(
            "a.py",
            "def f(nums): return sum(it for it in nums if it > 1)",
        )
        .file("zero.py", "def f(nums): return 0");
    let results = scene.judge(&["p", "a.py", "zero.py"]);
    assert_eq!(
        [&results[0]["verdict"], &results[1]["verdict"]],
        ["UNSURE", "WA"]
    );
    assert!(results.iter().all(|it| it["score"].is_null()));
    assert_says(
        &scene.run(&["judge", "p", "a.py"]),
        1,
        &["UNSURE", "- No crate weighs 1."],
    );
    assert_says(
        &scene.run(&["stress", "p", "a.py", "--save"]),
        1,
        &["UNSURE", "- No crate weighs 1.", "Nothing was saved"],
    );

    scene
        .file(
            "class/ann/a.py",
            "def f(nums): return sum(it for it in nums if it > 1)",
        )
        .file("class/bo/a.py", SUM);
    scene.run(&["grade", "p", "class", "--out", "o"]);
    let mut table = csv::Reader::from_path(scene.path("o/grades.csv")).unwrap();
    let column = table
        .headers()
        .unwrap()
        .iter()
        .position(|it| it == "final")
        .unwrap();
    assert_eq!(
        Vec::from_iter(table.records().map(|it| it.unwrap()[column].is_empty())),
        [true, false]
    );

    assert_says(&scene.run(&["check", "p", "--record"]), 0, &["pinned"]);
    assert_verdict(&scene.judge(&["p", "a.py"])[0], "UNSURE");
    let manifest = std::fs::read_to_string(scene.path("problems/p/problem.toml")).unwrap();
    scene
        .file(
            "problems/p/problem.toml",
            format!("validator = 'v.py'\n{manifest}"),
        )
        .file("problems/p/v.py", "input()");
    assert_says(
        &scene.run(&["stress", "p", "a.py"]),
        1,
        &["WA: wrong answer"],
    );
}

#[test]
fn another_answer_is_unsure_where_several_are_right_and_a_crash_is_not() {
    needs!("python");
    let open = question(
        &["nums integer[]"],
        "integer",
        "If there are multiple answers, return any of them.",
        ["nums = [1,4,1]", "0"],
        &BOUNDS,
    );
    let scene = imported(&open, None);
    scene
        .file("a.py", "def f(nums): return 2")
        .file("b.py", "def f(nums): return nums[9]");
    assert_says(
        &scene.run(&["judge", "p", "a.py"]),
        1,
        &["UNSURE", "add a checker"],
    );
    assert_verdict(&scene.judge(&["p", "b.py"])[0], "RE");
}

#[test]
fn rows_keep_their_order_unless_they_are_sets() {
    needs!("python");
    for (text, verdicts) in [
        ("List the cells. Return them in any order.", ["AC", "WA"]),
        ("List the subsets. Return them in any order.", ["AC", "AC"]),
        (
            "Return a list answer of size 2. Its lists may be returned in any order.",
            ["WA", "AC"],
        ),
    ] {
        let scene = imported(
            &question(
                &["n integer"],
                "integer[][]",
                text,
                ["n = 1", "[[0,1],[2,3]]"],
                &["1 <= n <= 2"],
            ),
            None,
        );
        scene
            .file("outer.py", "def f(n): return [[2, 3], [0, 1]]")
            .file("inner.py", "def f(n): return [[1, 0], [3, 2]]");
        scene
            .judge(&["p", "outer.py", "inner.py"])
            .iter()
            .zip(verdicts)
            .for_each(|(it, verdict)| assert_verdict(it, verdict));
    }
}

#[test]
fn a_slow_brute_force_does_not_block_a_case_whose_answer_is_written() {
    needs!("python");
    let scene = crate::support::Scene::new();
    scene.problem(
        "reference = 'r.py'\n[limits]\ntime = '200ms'",
        "case = [{ input = '99999999999', expected = '99999999999' }, { input = '5' }]",
    );
    scene
        .file("p/r.py", "print(sum(1 for _ in range(int(input()))))")
        .script("echo", "cat");
    assert_verdict(&scene.judge(&["p", "echo"])[0], "AC");
    assert_says(
        &scene.run(&["check", "p"]),
        0,
        &["the reference gets TLE", "unconfirmed"],
    );
}

#[test]
fn a_reference_that_fails_an_example_imports_nothing() {
    needs!("python");
    let scene = crate::support::Scene::new();
    scene
        .file("q.json", sums("", &BOUNDS).to_string())
        .file("ref.py", "def f(nums): return 0");
    let outcome = scene.run(&["import", "q.json", "--reference", "ref.py"]);
    assert_says(&outcome, 2, &["nothing was imported", "disagrees"]);
    assert!(!scene.path("problems/9001-crates").exists());
}
