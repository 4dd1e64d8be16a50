//! Work that is right only once it is repaired, and work in a language that is not allowed.

use super::*;

const NO_IMPORT: &str = "def double(n):\n    return reduce(lambda a, b: a + b, [n, n])\n";
const IN_C: &str =
    "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\", 2 * n); }\n";

fn with_key(scene: &Scene, key: &str) {
    let manifest = scene.text("double/problem.toml");
    scene.file("double/problem.toml", format!("{key}\n{manifest}"));
}

fn stored(scene: &Scene) -> Value {
    scene.text("out/results.json").parse().unwrap()
}

/// As a release that knew nothing of repairs wrote them.
fn forget_repairs(scene: &Scene) {
    let mut results = stored(scene);
    let problem = results["problems"][0].as_object_mut().unwrap();
    problem.remove("as_written");
    for kept in problem["submissions"].as_array_mut().unwrap() {
        for field in ["rules_key", "repairs", "compiler_stopped"] {
            kept.as_object_mut().unwrap().remove(field);
        }
    }
    scene.file("out/results.json", results.to_string());
}

#[test]
fn a_repair_raises_no_grade_until_the_teacher_agrees() {
    needs!("python");
    let scene = course("");
    let manifest = scene.text("double/problem.toml");
    scene.file(
        "double/problem.toml",
        manifest.replace("double", "double_it"),
    );
    let named = |name: &str, code: &str| code.replace("double", name);
    let stub = format!("{RIGHT}def double(n):\n    pass\n");
    for (student, code) in [
        ("camel", named("doubleIt", RIGHT)),
        ("clean", named("double_it", RIGHT)),
        ("helper", named("double_it_test", HALF)),
        ("noimport", named("double_it", NO_IMPORT)),
        ("pascal", named("DoubleIt", RIGHT)),
        ("stub", named("double_it", &stub)),
        ("wrong", named("double_it", &NO_IMPORT.replace("n, n", "n"))),
    ] {
        scene.file(&format!("class/{student}.py"), code);
    }
    scene.graded(&["class"]);
    assert_eq!(
        scene.gradebook("final"),
        ["-", "10", "-", "-", "-", "-", "0"]
    );
    scene.assert_noted(
        "noimport",
        "noimport.py scores 0 of 10 as written, and 10 once repaired (supplied `from functools \
         import reduce`). To decide, set `repairs = \"accept\"` or `\"refuse\"` under [students.noimport]",
    );
    scene.assert_noted("helper", "0 of 10 as written, and 5 once repaired");
    scene.assert_noted("stub", "the definition at line 3 replaces it");
    let twice = stored(&scene)["problems"][0]["as_written"].clone();
    let twice = twice.as_array().unwrap().iter().map(|it| &it["student"]);
    assert_eq!(
        Vec::from_iter(twice),
        ["camel", "helper", "noimport", "pascal", "stub", "wrong"]
    );

    scene.assign("repairs = 'refuse'\nstudents.camel.repairs = 'accept'");
    let report = scene.graded(&["class"]);
    assert_eq!(report["judged"], 0);
    let why = |student: usize| report["changes"][student]["why"].as_str().unwrap();
    assert_eq!(why(0), "its repairs are accepted, SKIP -> AC");
    assert_eq!(why(1), "a doubt is settled, SKIP -> CE");
    assert_eq!(
        scene.gradebook("final"),
        ["10", "10", "0", "0", "0", "0", "0"]
    );
    for (student, advice) in [
        ("noimport", "add `from functools import reduce`"),
        ("pascal", "Rename DoubleIt at line 1 to double_it."),
        ("stub", "Remove the one that you do not mean."),
    ] {
        let feedback = scene.text(&format!("out/feedback/{student}.html"));
        assert!(feedback.contains(advice), "{feedback}");
    }

    scene.assign("repairs = 'accept'\nstudents.stub.repairs = 'refuse'");
    scene.graded(&["class"]);
    assert_eq!(
        scene.gradebook("final"),
        ["10", "10", "5", "10", "10", "0", "0"]
    );
}

#[test]
fn a_repair_of_an_attempt_that_would_not_count_holds_nothing() {
    needs!("python");
    let scene = course("attempt = 'best'");
    scene.file("first/ada.py", HALF);
    scene.file("second/ada.py", NO_IMPORT.replace("a + b", "a * b"));
    scene.graded(&["first", "second"]);
    assert_eq!(scene.gradebook("final"), ["5"]);
}

#[test]
fn the_environment_supplies_imports_and_nothing_else() {
    needs!("python");
    let scene = course("");
    scene.file("class/ada.py", NO_IMPORT);
    scene.file("class/bo.py", RIGHT.replace("double", "Double"));
    scene.graded(&["class"]);
    assert_eq!(scene.gradebook("final"), ["-", "-"]);
    with_key(&scene, "environment = 'leetcode'");
    scene.graded(&["class"]);
    assert_eq!(scene.gradebook("final"), ["10", "-"]);
}

#[test]
fn results_that_name_no_repairs_stand_only_where_repairs_are_accepted() {
    needs!("python");
    let scene = course("repairs = 'accept'");
    scene.file("class/ada.py", NO_IMPORT).graded(&["class"]);
    forget_repairs(&scene);
    assert_eq!(scene.graded(&["class"])["judged"], 0);
    assert_eq!(scene.gradebook("final"), ["10"]);
    scene.assign("").graded(&["class"]);
    assert_eq!(scene.gradebook("final"), ["-"]);
}

#[test]
fn work_in_another_language_is_not_run_and_says_so() {
    needs!("python", "c");
    let scene = course("");
    scene.file("class/ada.py", RIGHT).file("class/bo.c", IN_C);
    scene.graded(&["class"]);
    assert_eq!(scene.gradebook("final"), ["10", "10"]);

    scene.assign("languages = ['Python']").graded(&["class"]);
    assert_eq!(scene.gradebook("final"), ["10", "0"]);
    let words = "takes solutions only in: python. This one is in C, so it was not run.";
    assert!(scene.text("out/feedback/bo.html").contains(words));

    // The reference may be in any language.
    scene.file("double/reference.py", RIGHT).assign("");
    with_key(&scene, "languages = ['c']\nreference = 'reference.py'");
    scene.graded(&["class"]);
    assert_eq!(scene.gradebook("final"), ["0", "10"]);

    let outcome = scene.run(&["start", "double", "--lang", "python"]);
    assert!(outcome.stderr.contains("only in: c."), "{outcome:?}");

    for (list, fault) in [
        (
            "'pyton'",
            "a.toml:2: `languages` has `pyton`, which names no language",
        ),
        (
            "'python'",
            "allows none of those that double takes, which are: c",
        ),
    ] {
        let outcome = scene
            .assign(&format!("languages = [{list}]"))
            .grade(&["class"]);
        assert_eq!(outcome.code, Some(2));
        assert!(outcome.stderr.contains(fault), "{}", outcome.stderr);
    }
}

#[test]
fn of_work_in_two_languages_that_in_the_allowed_one_is_graded() {
    needs!("python");
    let scene = course("languages = ['python']");
    scene
        .file("class/ada/a.py", HALF)
        .file("class/ada/a.c", IN_C);
    scene.graded(&["class"]);
    assert_eq!(scene.gradebook("verdict final"), ["WA 5"]);
}

#[test]
fn a_handout_keeps_the_environment_and_the_languages() {
    let scene = course("");
    with_key(&scene, "environment = 'leetcode'\nlanguages = ['c']");
    let outcome = scene.run(&["handout", "double", "--out", "handout"]);
    assert_eq!(outcome.code, Some(0), "{outcome:?}");
    let manifest: toml::Table = scene.text("handout/problem.toml").parse().unwrap();
    assert_eq!(manifest["environment"].as_str(), Some("leetcode"));
    assert_eq!(manifest["languages"][0].as_str(), Some("c"));
}

#[test]
fn a_compiler_that_timed_out_gives_no_zero_and_is_tried_again() {
    let scene = course("");
    // The flag stands for the machine's load, which no key covers.
    let language = format!(
        "[slow]\nextensions = ['slow']\ntool = 'sh'\ncompile_time = '500ms'\nreadable = [{load:?}]\n\
         compile = [['{{tool}}', '-c', 'if [ -s $0/busy ]; then sleep 9; fi', {load:?}]]\n\
         run = ['{{tool}}', '{{build}}/{{main}}']",
        load = scene.path("load")
    );
    scene.file("config/gavel/languages.toml", language);
    scene.file("class/ada.slow", "read n; echo $((2 * n))");
    scene.file("load/busy", "yes").graded(&["class"]);
    assert_eq!(scene.gradebook("final"), ["-"]);
    scene.assert_noted("ada", "passed its limit of 0.5 s of time. Grade again");

    scene.assign("repairs = 'accept'");
    forget_repairs(&scene);
    assert_eq!(scene.graded(&["class"])["judged"], 1);
    scene.file("load/busy", "").graded(&["class"]);
    assert_eq!(scene.gradebook("final"), ["10"]);
}

#[test]
fn a_missing_self_and_a_replaced_name_are_repairs() {
    needs!("python");
    let scene = course("");
    let sums = "def double(n):\n    return sum([n, n])\n";
    let method = "def double(n):\n        return 2 * n\n";
    let local = "def double(n):\n    real = n.real\n    return 2 * real\n";
    for (student, code) in [
        (
            "guarded",
            format!("{sums}if __name__ == '__main__':\n    sum = double(1)\n"),
        ),
        (
            "local",
            format!("{local}n, real = input().split()\nprint(double(n))\n"),
        ),
        ("noself", format!("class Solution:\n    {method}")),
        ("shadow", format!("sum = int(input())\n{sums}")),
        (
            "static",
            format!("class Solution:\n    @staticmethod\n    {method}"),
        ),
    ] {
        scene.file(&format!("class/{student}.py"), code);
    }
    scene.graded(&["class"]);
    assert_eq!(scene.gradebook("final"), ["10", "10", "-", "-", "10"]);
    scene.assert_noted("noself", "since it has no `self`");
    scene.assert_noted("shadow", "line 1, which replaces the `sum`");
    scene.assign("repairs = 'refuse'").graded(&["class"]);
    assert_eq!(scene.gradebook("final"), ["10", "10", "0", "0", "10"]);
    scene.assign("repairs = 'accept'").graded(&["class"]);
    assert_eq!(scene.gradebook("final"), ["10"; 5]);
}
