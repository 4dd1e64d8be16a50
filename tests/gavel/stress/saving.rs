use super::{assert_refused, found, summing};
use crate::support::{Scene, assert_verdict};
use std::fs;

const FOUND: &str = "p/tests/found.toml";
const WRONG: &str = "def f(a): return abs(sum(a))";

#[test]
fn a_saved_case_fails_the_solution_and_is_worth_nothing() {
    needs!("python");
    let scene = summing();
    scene.file("wrong.py", WRONG);
    assert_verdict(&scene.judge(&["p", "wrong.py"])[0], "AC");
    found(&scene, &["p", "wrong.py", "--save"]);
    let judged = &scene.judge(&["p", "wrong.py"])[0];
    assert_verdict(judged, "WA");
    assert_eq!(judged["score"], judged["max_score"]);

    let saved = fs::read_to_string(scene.path(FOUND)).unwrap();
    assert!(
        saved.ends_with("input = { a = [-1] }\nexpected = -1\n"),
        "{saved}"
    );
    found(&scene, &["p", "wrong.py", "--save"]);
    assert_eq!(fs::read_to_string(scene.path(FOUND)).unwrap(), saved);
}

#[test]
fn the_file_keeps_what_it_had_however_it_was_saved() {
    needs!("python");
    let scene = summing();
    scene.file("wrong.py", WRONG);
    let text = "# mine, é\r\npoints = 0 # none\r\n[[case]]\r\ninput = { a = [5] } # no line break";
    let marked = format!("\u{feff}{text}");
    let utf16: Vec<_> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for before in [
        text.as_bytes(),
        marked.as_bytes(),
        &utf16,
        b"# only a comment",
        b"",
    ] {
        found(scene.file(FOUND, before), &["p", "wrong.py", "--save"]);
        assert!(fs::read(scene.path(FOUND)).unwrap().starts_with(before));
        let judged = &scene.judge(&["p", "wrong.py"])[0];
        assert_verdict(judged, "WA");
        assert_eq!(judged["max_score"], 1.0);
    }
}

#[test]
fn a_file_that_cannot_be_added_to_is_left_as_it_was() {
    needs!("python");
    let scene = summing();
    let inline = "case = [{ input = { a = [5] } }]\n";
    scene.file("wrong.py", WRONG).file(FOUND, inline);
    assert_refused(
        &scene,
        &["stress", "p", "wrong.py", "--save"],
        "cannot save to",
    );
    assert_eq!(fs::read_to_string(scene.path(FOUND)).unwrap(), inline);
}

#[test]
fn nulls_and_odd_letters_are_read_back() {
    needs!("python");
    let scene = Scene::new();
    let manifest = r#"reference = 'reference.py'
        [function]
        name = 'f'
        returns = 'string'
        params = [{ name = 't', type = 'TreeNode' }, { name = 's', type = 'string', alphabet = "\"\\\n\u007f" }]"#;
    scene
        .problem(manifest, "[[case]]\ninput = { t = [1], s = '\"' }")
        .file("p/reference.py", "def f(t, s): return s")
        .file(
            "wrong.py",
            "def f(t, s): return '' if t.right and len(set(s)) == 4 else s",
        );
    let case = found(&scene, &["p", "wrong.py", "--save"]);
    let judged = &scene.judge(&["p", "wrong.py", "--case", "found"])[0];
    assert_eq!(judged["cases"][0]["input"], case["input"]);
}

#[test]
fn a_bundled_problem_has_nowhere_to_save() {
    let scene = Scene::new();
    assert_refused(
        &scene,
        &["stress", "174", "any.py", "--save"],
        "is built into gavel",
    );
    assert_refused(&scene, &["mutate", "174", "--save"], "is built into gavel");
}
