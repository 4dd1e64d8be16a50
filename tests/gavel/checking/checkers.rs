use super::*;
use crate::support::assert_verdict;

const ONE_CASE: &str = "points = 10\n[[case]]\ninput = '12'\nexpected = '3'";
/// Does whatever the solution printed.
const OBEYS: &str = "eval \"$(cat)\"";
const ANY_DIVISOR: &str = r#"read n < "$1"; read d
[ $((n % d)) = 0 ] && exit 42
echo "$d does not divide" > "$3teammessage.txt"; cat "$2" > "$3judgemessage.txt"; exit 43"#;

/// For each order to the checker, the result of a solution that gives it.
fn after_orders(scene: &Scene, orders: &[&str]) -> Vec<Value> {
    let solutions = orders.iter().map(|it| format!("cat <<'END'\n{it}\nEND"));
    let solutions: Vec<_> = solutions.collect();
    judge_scripts(scene, &Vec::from_iter(solutions.iter().map(String::as_str)))
}

#[test]
fn a_kattis_checker_decides_and_its_two_messages_stay_apart() {
    let scene = scene("checker", "", ANY_DIVISOR, ONE_CASE);
    let results = judge_scripts(&scene, &["echo 4", "echo 5", "echo 4; exit 1"]);
    assert_eq!(verdicts(&results), ["AC", "WA", "RE"]);
    assert_eq!(field(&results[1], "team_message"), "5 does not divide");
    assert_eq!(field(&results[1], "judge_message"), "3");
    let shown = scene.run(&["judge", "p", "s1"]).stdout;
    assert!(shown.contains("checker    5 does not divide"), "{shown}");
}

#[test]
fn a_checker_that_gives_no_verdict_is_a_judge_error() {
    let limits = "limits = { time = '100ms', memory = '16 MiB' }";
    let scene = scene("checker", limits, OBEYS, ONE_CASE);
    let (orders, causes): (Vec<_>, Vec<_>) = [
        ("exit 0", "exited with code 0"),
        ("exit 1", "42 accepts"),
        ("kill -SEGV $$", "SIGSEGV"),
        ("while :; do :; done", "CPU time"),
        ("sleep 60", "waiting"),
        ("echo nan > score.txt; exit 42", "not one number"),
        ("echo 11 > score.txt; exit 42", "11"),
        ("echo 1.5 > score_multiplier.txt; exit 42", "outside 0 to 1"),
        (
            "echo 1 | tee score.txt score_multiplier.txt; exit 42",
            "both",
        ),
        ("touch nextpass.in; exit 42", "multi-pass"),
    ]
    .into_iter()
    .unzip();
    for (result, cause) in after_orders(&scene, &orders).iter().zip(causes) {
        assert_verdict(result, "JE");
        assert!(result["score"].is_null());
        assert!(field(result, "message").contains(cause), "{result:#}");
    }
}

#[test]
fn a_hang_on_a_case_that_is_then_skipped_costs_no_other_group() {
    let case = |input: &str| format!("[[case]]\ninput = '{input}'\nexpected = ''\n");
    let first = ["sleep 1; echo exit 43", r#"echo "while :; do :; done""#];
    let first = format!("scoring = 'all'\n{}", first.map(case).concat());
    let scene = scene("checker", "limits.time = '100ms'", OBEYS, &first);
    scene.file("p/tests/then.toml", case("echo exit 42"));
    let result = &judge_scripts(&scene, &[OBEYS])[0];
    // Which of the two depends on whether the cases ran side by side.
    assert!(
        result["verdict"] == "JE" || result["score"] == 1.0,
        "{result:#}"
    );
}

#[test]
fn both_protocols_give_partial_scores() {
    let scores = |scene: Scene, orders: &[&str]| -> Vec<_> {
        let results = after_orders(&scene, orders);
        results
            .iter()
            .map(|it| it["score"].as_f64().unwrap())
            .collect()
    };
    let kattis = [
        "echo 2.5 > $3score.txt; exit 42",
        "echo 0.5 > $3score_multiplier.txt; exit 42",
        "echo 9 > $3score.txt; exit 43",
    ];
    assert_eq!(
        scores(scene("checker", "", OBEYS, ONE_CASE), &kattis),
        [2.5, 5.0, 0.0]
    );
    let testlib = [
        "[ $(cat $1) = 12 ] && [ $(cat $3) = 3 ]",
        "echo points 7.5 near >&2; exit 7",
        "echo 'partially correct (40) ' >&2; exit 40",
        "exit 1",
    ];
    let scene = scene("checker", "protocol = 'testlib'", ". \"$2\"", ONE_CASE);
    assert_eq!(scores(scene, &testlib), [10.0, 7.5, 4.0, 0.0]);
}

#[test]
fn a_testlib_checker_that_dies_with_code_1_has_not_rejected_anything() {
    needs!("python");
    let scene = Scene::new();
    scene
        .problem("[compare]\nchecker = 'checker'\nprotocol = 'testlib'", ONE_CASE)
        .file("p/checker/rules.py", "def divides(d, n):\n    return n % d == 0\n")
        .file("p/checker/main.py", "import sys, rules\nn, d = (int(open(it).read()) for it in sys.argv[1:3])\nsys.exit(0 if rules.divides(d, n) else 1)\n");
    let results = judge_scripts(&scene, &["echo 4", "echo 5", "echo 0"]);
    assert_eq!(verdicts(&results), ["AC", "WA", "JE"]);
    assert!(field(&results[2], "judge_message").contains("ZeroDivisionError"));
    assert_eq!(
        field(&results[2], "message"),
        "the checker crashed, with exit code 1"
    );
}

#[test]
fn quoting_the_solution_is_no_fault_of_the_checker() {
    let scene = scene(
        "checker",
        "limits.output = '1 KiB'",
        "cat >&2; exit 43",
        ONE_CASE,
    );
    let garbage = [
        "echo MemoryError",
        "yes | head -c 500000",
        "printf '\\377\\0'",
    ];
    assert_eq!(verdicts(&judge_scripts(&scene, &garbage)), ["WA"; 3]);
}

#[test]
fn nothing_is_left_from_the_case_before() {
    let checker = "[ -z \"$(ls $3)\" ] || exit 1; cp $1 $3$(cat $1); mkdir $(cat $2); exit 42";
    let case = |input| format!("[[case]]\ninput = '{input}'\nexpected = 'folder'\n");
    let scene = scene("checker", "", checker, &["a", "b", "c"].map(case).concat());
    scene.file("s", script("true"));
    assert_verdict(&scene.judge(&["p", "s", "--jobs=1"])[0], "AC");
}

#[test]
fn a_function_is_checked_by_its_answer_in_the_text_layout() {
    needs!("python");
    let function = "[function]\nname = 'f'\nreturns = 'int[]'\n[[function.params]]\nname = 'x'\ntype = 'int[]'";
    let checker = r#"[ "$(cat $1 $2 -)" = "$(printf '2\n1 2\n1 2\n2 1')" ] && exit 42; exit 1"#;
    let scene = scene(
        "checker",
        function,
        checker,
        "[[case]]\ninput.x = [1, 2]\nexpected = [1, 2]",
    );
    scene
        .file(
            "right.py",
            "def f(x):\n    print('noise')\n    return x[::-1]\n",
        )
        .file("text.py", "def f(x):\n    return 'no'\n")
        .file("loose", script("echo ' 2'; echo 1"))
        .file("words", script("echo two one"));
    let results = scene.judge(&["p", "right.py", "text.py", "loose", "words"]);
    assert_eq!(verdicts(&results), ["AC", "WA", "AC", "WA"]);
}

#[test]
fn a_folder_may_build_and_run_itself_at_every_level() {
    let build = "#!/bin/sh\r\nset -e\r\ncp source run\r\nchmod +x run\r\n";
    let scene = Scene::new();
    scene
        .problem("[compare]\nchecker = 'checker'\nargs = ['42']", ONE_CASE)
        .file("p/checker/build", build)
        .file("p/checker/source", script("exit $4"))
        .file("s", script("true"));
    for level in ["auto", "auto", "none"] {
        assert_verdict(&scene.judge(&["p", "s", "--sandbox", level])[0], "AC");
    }
    scene.file("p/checker/build", "echo no luck; exit 1");
    let outcome = scene.run(&["judge", "p", "s"]);
    assert_eq!(outcome.code, Some(2));
    assert!(
        outcome.stderr.contains("the checker does not compile"),
        "{outcome:?}"
    );
    assert!(outcome.stderr.contains("no luck"), "{outcome:?}");
}

#[test]
fn a_checker_finds_a_header_beside_it_and_a_change_there_is_noticed() {
    needs!("c");
    let scene = Scene::new();
    scene
        .problem("[compare]\nchecker = 'checker.c'", ONE_CASE)
        .file(
            "p/checker.c",
            "#include \"code.h\"\nint main(void) { return CODE; }",
        )
        .file("s", script("true"));
    for (code, verdict) in [(42, "AC"), (43, "WA")] {
        scene.file("p/code.h", format!("#define CODE {code}\n"));
        let results = scene.run(&["judge", "p", "s", "--json"]).submissions();
        assert_verdict(&results[0], verdict);
    }
}

#[test]
fn the_checker_judges_the_reference_and_its_pins() {
    let scene = Scene::new();
    let cases = format!("{ONE_CASE}\n[[case]]\ninput = '8'");
    scene
        .problem(
            "reference = 'reference'\n[compare]\nchecker = 'judge'",
            &cases,
        )
        .file("p/judge", script(ANY_DIVISOR))
        .file("p/reference", script("echo 2"));
    assert_eq!(scene.run(&["check", "p", "--record"]).code, Some(0));
    scene.file("p/reference", script("echo 4"));
    let outcome = scene.run(&["check", "p"]);
    assert!(
        outcome.code == Some(0) && !outcome.stdout.contains("--record"),
        "{outcome:?}"
    );

    scene.file("p/judge", script(&format!("# Changed.\n{ANY_DIVISOR}")));
    let said = scene.run(&["check", "p"]).stdout;
    assert!(said.contains("the checker has changed"), "{said}");

    scene.file("p/reference", script("echo 8"));
    let outcome = scene.run(&["judge", "p", "p/reference"]);
    assert_eq!(outcome.code, Some(2));
    assert!(outcome.stderr.contains("8 does not divide"), "{outcome:?}");
}
