use super::*;
use crate::support::assert_verdict;

#[test]
fn the_default_validators_flags_are_set_for_each_group_or_case() {
    let cases = [("secret/a/1", "Yes 1"), ("secret/b/1", "Yes 1")];
    let legacy = package("validator_flags: float_tolerance 0.1", &cases);
    legacy.file(
        "p/data/secret/b/testdata.yaml",
        "output_validator_flags: case_sensitive",
    );
    let current = package(CURRENT, &cases);
    current
        .file(
            "p/data/secret/test_group.yaml",
            "output_validator_args: [float_tolerance, 1e-1]",
        )
        .file("p/data/secret/b/1.yaml", "output_validator_args: []");
    for scene in [legacy, current] {
        assert_eq!(verdicts(&judged(&scene, "echo YES 1.05")), "AC WA");
    }
}

#[test]
fn every_output_validator_gets_the_flags_and_must_accept() {
    let scene = two_cases("validation: custom\nvalidator_flags: a");
    scene
        .file("p/data/testdata.yaml", "output_validator_flags: b")
        .script(
            "p/output_validators/first/run",
            "[ \"$4$5\" = ab ] && exit 42",
        )
        .script(
            "p/output_validators/second/run",
            "grep -q good && exit 42; exit 43",
        );
    assert_verdict(&judged(&scene, "echo good"), "AC");
    assert_verdict(&judged(&scene, ECHOES), "WA");
}

#[test]
fn yes_and_no_are_words_in_arguments_and_constants() {
    let scene = two_cases(&format!("{CURRENT}constants: {{word: NO}}"));
    let script = "[ \"$4 $5 {{word}}\" = 'yes n NO' ] && exit 42; exit 43";
    scene
        .file("p/data/test_group.yaml", "output_validator_args: [yes, n]")
        .script("p/output_validator/run", script);
    assert_verdict(&judged(&scene, ECHOES), "AC");
}

#[test]
fn an_interactive_package_talks_to_the_solution() {
    let scene = two_cases(&format!("{CURRENT}type: interactive"));
    let script = "echo ping; read x; [ \"$x\" = ping ] && exit 42; exit 43";
    scene.script("p/output_validator/run", script);
    assert_verdict(&judged(&scene, "read x; echo $x"), "AC");
    assert_verdict(&judged(&scene, "read x; echo pong"), "WA");
    scene.file("p/data/sample/1.interaction", "<ping\n>ping\n");
    scene.file("p/statement/problem.en.md", "Repeat it.");
    assert_says(&scene.run(&["show", "p"]), 0, "<ping >ping");
}

#[test]
fn input_validators_get_their_arguments_and_must_exit_with_42() {
    let scene = two_cases(CURRENT);
    scene
        .script("p/submissions/accepted/s", ECHOES)
        .script(
            "p/input_validators/word/run",
            "grep -q ${1:-one} && exit 42; exit 0",
        )
        .file("p/input_validators/form.ctd", "EOF");
    let words = "p/input_validators/word rejects secret/1: it exited with code 0";
    assert_says(&scene.run(&["check", "p"]), 2, words);
    scene.file(
        "p/data/secret/test_group.yaml",
        "input_validator_args: {word: [two]}",
    );
    assert_says(&scene.run(&["check", "p"]), 0, "form.ctd is not run");
}

#[test]
fn included_files_replace_the_submissions_and_have_the_constants() {
    needs!("python");
    let yaml = format!("{CURRENT}constants:\n  n: 3\n  word: {{value: x, loud: two}}");
    let scene = package(&yaml, &[("secret/1", "3two")]);
    scene
        .file("p/include/default/main.py", "print('for other languages')")
        .file(
            "p/include/python3/main.py",
            "import work\nprint(work.join({{n}}, '{{word.loud}}'))",
        )
        .file("mine/work.py", "def join(a, b): return f'{a}{b}'")
        .file("mine/main.py", "print('my own test')")
        .file(
            "p/submissions/accepted/work.py",
            "def join(a, b): return '{{n}}' + b",
        );
    for arguments in [&["p", "mine"][..], &["p", "mine/work.py"], &["p"]] {
        assert_verdict(&scene.judge(arguments)[0], "AC");
    }
}

#[test]
fn a_package_may_limit_the_language_and_the_length() {
    needs!("python");
    for (yaml, verdict) in [
        ("languages: [cpp, python3]", "AC"),
        ("languages: cpp", "CE"),
        ("limits: {code: 1}", "CE"),
    ] {
        let scene = two_cases(&format!("{CURRENT}{yaml}"));
        scene.file("s.py", format!("print(input()) #{}", "-".repeat(1024)));
        assert_verdict(&scene.judge(&["p", "s.py"])[0], verdict);
    }
}

#[test]
fn a_large_input_stays_on_disk_and_reaches_every_program_whole() {
    let long = "line\n".repeat(2000) + "end";
    let scene = package(CURRENT, &[("secret/1", &long)]);
    scene
        .script("p/submissions/accepted/s", ECHOES)
        .script("p/input_validators/v/run", "grep -q end && exit 42")
        .script("p/output_validator/run", "cmp -s - $1 && exit 42; exit 43");
    assert_says(&scene.run(&["check", "p"]), 0, "Passed");
    let wrong = scene.script("s", "echo").run(&["judge", "p", "s"]);
    assert_says(&wrong, 1, "line … 9.8 KiB in all");
    scene.file("p/data/secret/1.in", long.replace("end", "other"));
    assert_says(&scene.run(&["check", "p"]), 2, "rejects secret/1");
}
