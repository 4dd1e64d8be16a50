use super::*;
use std::fs;

#[test]
fn a_sound_problem_passes_from_above_from_within_and_by_name() {
    let scene = sound("");
    for arguments in [
        &["check", "--strict"][..],
        &["check", "p", "problems"],
        &["check", "."],
    ] {
        expect(
            scene.run(arguments),
            0,
            &["Passed: 1 problem, 2 solutions."],
        );
    }
    let within = Outcome::of(
        scene
            .command(&["check"])
            .current_dir(scene.path("problems/p")),
    );
    expect(within, 0, &["1 problem, 2 solutions"]);
}

#[test]
fn a_solution_that_loses_its_verdict_fails_and_is_shown() {
    let scene = sound("");
    scene
        .file("submissions/p/accepted/right", TRIPLES)
        .file("submissions/p/wrong_answer/wrong", DOUBLES);
    let phrases = [
        "accepted/right gets WA, not AC, on a/two",
        "wrong_answer/wrong gets AC, not WA",
        "2 wrong verdicts",
    ];
    expect(scene.run(&["check"]), 1, &phrases);
}

#[test]
fn one_faulty_problem_hides_no_other_in_any_report() {
    let scene = sound("");
    doubling(&scene, "a-unknown-key", "colour = 1");
    doubling(&scene, "b-wrong-reference", "");
    scene.file(
        "problems/b-wrong-reference/reference",
        "#!/bin/sh\necho 1\n",
    );
    let phrases = [
        "problem.toml:2",
        "disagrees with `expected` on a/zero",
        "ok problems/p",
        "2 faults",
    ];
    expect(scene.run(&["check", "--junit", "junit.xml"]), 2, &phrases);
    let junit = fs::read_to_string(scene.path("junit.xml")).unwrap();
    assert!(
        junit.contains("a-unknown-key") && junit.contains("accepted/right"),
        "{junit}"
    );

    let report = scene.run(&["check", "--json"]).json();
    assert_eq!(
        each(&report["problems"], "problem"),
        ["a-unknown-key", "b-wrong-reference", "p"]
    );
    assert_eq!(
        each(&report["problems"][1]["findings"], "severity"),
        ["fault"]
    );
    assert_eq!(
        each(&report["problems"][2]["submissions"], "verdict"),
        ["AC", "WA"]
    );
    assert_eq!(report["passed"], false);
}

#[test]
fn a_reference_must_agree_with_itself() {
    let scene = sound("");
    scene
        .file(
            "problems/p/reference",
            "#!/bin/sh\nod -An -N16 -tx1 /dev/urandom\n",
        )
        .file("problems/p/tests/a.toml", "[[case]]\ninput = '1'");
    for arguments in [&["check"][..], &["check", "--record"]] {
        expect(scene.run(arguments), 2, &["disagrees with itself"]);
    }
    assert!(!scene.path("problems/p/answers.toml").exists());
}

#[test]
fn the_validator_says_yes_with_0_or_42_and_anything_else_is_no() {
    let scene = sound("validator = 'validator'");
    for (body, code, phrase) in [
        ("exit 0", 0, "Passed"),
        ("exit 42", 0, "Passed"),
        (
            "read x; [ $x = 0 ] || { echo too large >&2; exit 43; }",
            2,
            "a.toml:5: the validator rejects a/two: too large",
        ),
        ("exit 1", 2, "rejects a/zero: it exited with code 1"),
    ] {
        scene.file("problems/p/validator", format!("#!/bin/sh\n{body}\n"));
        expect(scene.run(&["check"]), code, &[phrase]);
    }
}

#[test]
fn duplicates_and_unreached_bounds_fail_only_when_strict() {
    let scene = Scene::new();
    let manifest = "[function]\nname = 'f'\nreturns = 'int'\n\
        params = [{ name = 'x', type = 'int[][]', size = [[1, 2], [1, 3]], range = [-5, 5] }]";
    let case =
        |name, x| format!("[[case]]\nname = '{name}'\ninput = {{ x = {x} }}\nexpected = 0\n");
    let cases = case("a", "[[5]]") + &*case("b", "[[1, 2], [3, -4]]");
    scene
        .problem(manifest, &(cases.clone() + &*case("c", "'[[5]]'")))
        .file("p/submissions/accepted/zero", "#!/bin/sh\necho 0\n");
    let phrases = [
        "cases/c is a duplicate of cases/a",
        "no case reaches 3, the upper bound of the size of `x[i]`; the greatest is 2",
        "no case reaches -5, the lower bound of the range of `x`; the least is -4",
        "3 warnings",
    ];
    expect(scene.run(&["check"]), 0, &phrases);
    expect(
        scene.run(&["check", "--strict"]),
        1,
        &["Failed under --strict"],
    );
    scene.problem(manifest, &(cases + &*case("c", "[[-5, 0, 0]]")));
    expect(scene.run(&["check", "--strict"]), 0, &[]);
}

#[test]
fn a_missing_toolchain_is_a_skip_unless_toolchains_are_required() {
    let scene = sound("");
    scene.file("submissions/p/accepted/other.rs", "fn main() {}");
    expect(
        without("rust", &scene, &["check", "--strict"]),
        0,
        &["skipped: accepted/other.rs"],
    );
    expect(
        without("rust", &scene, &["check", "--require-toolchains"]),
        3,
        &["--require-toolchains"],
    );
}

#[test]
fn having_judged_nothing_is_no_pass() {
    let scene = Scene::new();
    expect(scene.run(&["check"]), 2, &["no problem.toml"]);
    scene.problem("", "[[case]]\ninput = '1'\nexpected = '2'");
    expect(scene.run(&["check"]), 2, &["no solution was judged"]);
    doubling(&scene, "q", "");
    expect(scene.run(&["check", "q"]), 0, &["Passed"]);
    scene.file("submissions/q/accepted/only.rs", "fn main() {}");
    expect(
        without("rust", &scene, &["check", "q"]),
        2,
        &["no solution was judged"],
    );
}

#[test]
fn the_matrix_and_the_baseline_work_across_problems() {
    let scene = sound("");
    scene.file("before.json", scene.run(&["check", "--json"]).stdout);
    expect(
        scene.run(&["check", "--baseline", "before.json", "--matrix"]),
        0,
        &["wrong_answer/wrong"],
    );
    scene.file("submissions/p/wrong_answer/wrong", "#!/bin/sh\necho 1\n");
    expect(
        scene.run(&["check", "--baseline", "before.json"]),
        1,
        &["a/zero", "Failed against the baseline"],
    );
}

#[test]
fn an_answer_that_only_the_reference_makes_jagged_is_never_a_wrong_answer() {
    needs!("python");
    let scene = Scene::new();
    let manifest = "reference = 'reference.py'\n[compare]\nmode = 'unordered'\n\
        [function]\nname = 'f'\nreturns = 'int[][]'\nparams = [{ name = 'x', type = 'int' }]";
    let case = "[[case]]\ninput = { x = 1 }\n";
    scene
        .problem(manifest, case)
        .file("p/reference.py", "def f(x):\n    return [[], [x]]\n")
        .file("text", "#!/bin/sh\necho; echo 1\n")
        .file("json", "#!/bin/sh\necho '[[1],[]]'\n");
    expect(
        scene.run(&["judge", "p", "text"]),
        2,
        &["an empty row", "`expected`"],
    );
    expect(scene.run(&["check"]), 2, &["an empty row"]);
    expect(scene.run(&["judge", "p", "p/reference.py"]), 0, &[]);
    scene.problem(manifest, &format!("{case}expected = [[], [1]]"));
    expect(scene.run(&["judge", "p", "json"]), 0, &[]);
}
