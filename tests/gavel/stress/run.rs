use super::{assert_refused, known};
use crate::support::{Outcome, Scene};
use serde_json::json;
use std::fs::File;

const REPEAT: &str = "reference = 'reference.py'
[function]
name = 'f'
returns = 'string'
params = [{ name = 'n', type = 'int', range = [-5, 5] }, { name = 's', type = 'string' }]";

fn repeating() -> Scene {
    let scene = Scene::new();
    scene
        .problem(REPEAT, "[[case]]\ninput = { n = 1, s = 'a' }")
        .file("p/reference.py", "def f(n, s): return s * (6 // n)")
        .file(
            "mine.py",
            "def f(n, s):\n  print('thinking')\n  return s * 3",
        );
    scene
}

#[test]
fn the_answer_is_shown_beside_the_reference_s() {
    needs!("python", "rust");
    let file = known("174-dungeon-game/wrong_answer/stops_at_last_row.py");
    let outcome = Scene::new().run(&["run", "174", &file, "--input", "[[0,-1]]"]);
    assert_eq!(outcome.code, Some(1), "{outcome:#?}");
    assert!(
        outcome.stdout.contains("  expected   2\n  got        1\n"),
        "{outcome:#?}"
    );

    let outcome = repeating().run(&["run", "p", "mine.py", "--input", "2, \"a\""]);
    assert_eq!(outcome.code, Some(0), "{outcome:#?}");
    let shown = "  expected   \"aaa\"\n  got        \"aaa\"\n  it printed thinking\n";
    assert!(outcome.stdout.ends_with(shown), "{outcome:#?}");
}

#[test]
fn an_input_may_be_written_in_several_ways() {
    needs!("python");
    let scene = repeating();
    scene.file("in.txt", "\u{feff}-2\r\n\"n = 1, \"\r\n");
    let run = |flags: &[&str]| {
        let mut command = scene.command(&[&["run", "--json", "p", "mine.py"], flags].concat());
        let outcome = Outcome::of(command.stdin(File::open(scene.path("in.txt")).unwrap()));
        assert_eq!(
            outcome.json()["case"]["input"],
            json!({ "n": -2, "s": "n = 1, " }),
            "{flags:?}"
        );
    };
    run(&["--input", "-2\n\"n = 1, \""]);
    run(&["--input", "Input: s = \"n = 1, \", n = -2"]);
    run(&["--input", "in.txt"]);
    run(&["--input-file", "in.txt"]);
    run(&["--input", "-"]);
    run(&[]);
}

#[test]
fn a_bad_input_is_refused_with_the_cause() {
    needs!("python");
    let scene = repeating();
    for (input, cause) in [
        ("1", "one value for each parameter (n, s), but has 1"),
        ("1, abc", "value 2 is not in LeetCode's notation"),
        ("9, \"a\"", "its range is from -5 to 5"),
        ("n = 1, t = \"a\"", "no parameter `t`"),
        ("n = 1, n = 2", "`n` is given twice"),
        ("0, \"a\"", "the reference gets RE on it"),
    ] {
        assert_refused(&scene, &["run", "p", "mine.py", "--input", input], cause);
    }
    assert_refused(
        &scene,
        &["run", "p", "mine.py", "--input-file", "gone"],
        "cannot read gone",
    );
}

#[test]
fn without_a_reference_only_a_case_s_own_input_gets_a_verdict() {
    needs!("python");
    let scene = Scene::new();
    scene
        .problem("", "[[case]]\ninput = \"a\\n\"\nexpected = 'b'")
        .file("echo.py", "print(input())");
    let run = |input| scene.run(&["run", "--json", "p", "echo.py", "--input", input]);
    let (unknown, known) = (run("x"), run("a"));
    assert_eq!((unknown.code, known.code), (Some(0), Some(1)));
    assert_eq!(unknown.json()["case"]["actual"], "x\n");
    assert!(unknown.json()["case"]["verdict"].is_null());
    assert_eq!(known.json()["case"]["verdict"], "WA");
}
