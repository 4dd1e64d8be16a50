use super::*;
use crate::support::assert_verdict;

/// The wall limit is then 1.4 s.
const QUICK: &str = "[limits]\ntime = '200ms'";
const ONE_CASE: &str = "[[case]]\ninput = '21'";
const WANTS_DOUBLE: &str = r#"read n < "$1"; echo $n; read got
[ "$got" = $((2 * n)) ] || exit 43
echo thanks; exit 42"#;
const DOUBLES: &str = "read n; echo $((2 * n))";

#[test]
fn whoever_fails_first_decides() {
    let scene = scene("interactor", QUICK, WANTS_DOUBLE, ONE_CASE);
    let (solutions, wanted): (Vec<_>, Vec<_>) = [
        (DOUBLES, "AC"),
        ("read n; echo 42; cat; echo more", "AC"),
        ("read n; printf 42", "AC"),
        ("true", "WA"),
        ("yes", "WA"),
        ("echo 1; cat; exit 1", "WA"),
        ("echo 1; exit 1", "WA"),
        ("echo 1; while :; do :; done", "WA"),
        ("exit 1", "RE"),
        ("printf 4; kill -SEGV $$", "RE"),
        ("exec >&-; sleep 0.1; exit 1", "RE"),
        ("echo 42; cat; exit 1", "RE"),
        ("while :; do :; done", "TLE"),
        ("echo 42; while :; do :; done", "TLE"),
        ("echo 42; yes", "OLE"),
    ]
    .into_iter()
    .unzip();
    let results = judge_scripts(&scene, &solutions);
    let by_solution = |verdicts| Vec::from_iter(solutions.iter().zip(verdicts));
    assert_eq!(by_solution(verdicts(&results)), by_solution(wanted));
}

#[test]
fn a_deadlock_is_too_slow_with_a_hint_and_the_dialogue() {
    let scene = scene("interactor", QUICK, WANTS_DOUBLE, ONE_CASE);
    let results = judge_scripts(&scene, &["read n; printf 42; read more"]);
    assert_verdict(&results[0], "TLE");
    assert!(field(&results[0], "message").contains("flush"));
    assert_eq!(field(&results[0], "dialogue"), "< 21\n> 42");
}

#[test]
fn the_interactors_time_is_not_the_solutions() {
    needs!("python");
    let works = "import time\nwhile time.process_time() < 1.6:\n    pass\nprint(21)\nexit(42 if input() == '42' else 43)\n";
    let scene = Scene::new();
    scene
        .problem(
            &format!("compare.interactor = 'works.py'\n{QUICK}"),
            ONE_CASE,
        )
        .file("p/works.py", works);
    assert_verdict(&judge_scripts(&scene, &[DOUBLES])[0], "AC");
}

#[test]
fn an_interactor_that_gives_no_verdict_is_a_judge_error() {
    let limits = format!("limits.time = '200ms'\n{QUICK}");
    let scene = scene(
        "interactor",
        &limits,
        "read order; eval \"$order\"",
        ONE_CASE,
    );
    let orders = ["exit 0", "kill -SEGV $$", "while :; do :; done", "sleep 60"];
    let solutions = orders.map(|order| format!("echo '{order}'; cat; exit 1"));
    let results = judge_scripts(&scene, &solutions.each_ref().map(String::as_str));
    assert_eq!(verdicts(&results), ["JE"; 4]);
}

#[test]
fn much_text_passes_both_ways_and_the_dialogue_keeps_its_ends() {
    let interactor =
        "seq 400000 & head -n 400000 | tail -n 1 > $3teammessage.txt; echo end; exit 43";
    let scene = scene("interactor", "", interactor, ONE_CASE);
    let result = &judge_scripts(&scene, &["cat"])[0];
    assert_eq!(field(result, "team_message"), "400000");
    let dialogue = field(result, "dialogue");
    assert!(dialogue.starts_with("< 1\n< 2\n") && dialogue.contains("> 400000\n< end"));
    assert!(dialogue.len() < 5000 && cases(result)[0]["truncated"] == true);
}

#[test]
fn the_solution_cannot_read_the_interactors_files() {
    if Scene::new().run(&["doctor", "--json"]).json()["sandbox"] == "none" {
        return crate::support::skip("no sandbox works here");
    }
    let interactor = "echo $0 $1 $2; read got; [ $got = nothing ] && exit 42; exit 43";
    let scene = scene(
        "interactor",
        "",
        interactor,
        "[[case]]\ninput = 'a'\nexpected = 'b'",
    );
    let results = judge_scripts(&scene, &["read paths; cat $paths; echo nothing"]);
    assert_verdict(&results[0], "AC");
}

#[test]
fn what_a_testlib_interactor_writes_is_judged_afterwards() {
    let interactor = "cat $1; read got || exit 2; echo $got > $2";
    let case = "[[case]]\ninput = \"21\\n\"\nexpected = '42'";
    let solutions = [DOUBLES, "echo 43", "echo 1", "true"];
    let compared = scene("interactor", "protocol = 'testlib'", interactor, case);
    assert_eq!(
        verdicts(&judge_scripts(&compared, &solutions)),
        ["AC", "WA", "WA", "WA"]
    );

    let checked = scene(
        "interactor",
        "protocol = 'testlib'\nchecker = 'at_least'",
        interactor,
        case,
    );
    checked.file("p/at_least", script("[ $(cat $2) -ge $(cat $3) ]"));
    assert_eq!(
        verdicts(&judge_scripts(&checked, &solutions)),
        ["AC", "AC", "WA", "WA"]
    );
}
