//! Names and notes appear as they were written, and a program's output with nothing unseen.

use super::read;
use crate::{
    judging::fixtures::{assert_says, text_case},
    reports::browser,
    support::Scene,
};

const NAMES: [&str; 4] = [
    "علی\u{200c}رضا",
    "葛\u{e0100}城",
    "セ\u{309a}タ",
    "María de los Ángeles Fernández de Córdoba y Álvarez de Toledo Quiñones-Wolfeschlegelstein",
];
const NOTE: &str = "می\u{200c}شود 👩\u{200d}💻\u{3000}ok";

#[test]
fn names_and_notes_are_whole_and_unescaped_but_controls_and_output_are_spelled_out() {
    needs!("python");
    let scene = Scene::new();
    let roster = NAMES.iter().zip(1..).map(|(it, id)| format!("{id},{it}\n"));
    let roster = format!("id,name\n{}5,Eve\u{202e}\n", String::from_iter(roster));
    let hint = format!("hint = '{NOTE}'");
    let terms = format!(
        "format = 1\nproblems = ['p']\nroster = 'roster.csv'\n\
         students.1.note = '{NOTE}'\nstudents.5.note = \"\\u001b[2J\\u202e\""
    );
    scene
        .problem("", &(text_case("one", "x\u{a0}y", "ab") + &*hint))
        .file("roster.csv", roster)
        .file("a.toml", terms)
        .file("class/1.py", r"print('a\u200db')");
    let grade = || scene.run(&["grade", "a.toml", "class", "--out", "results"]);
    grade();
    let feedback = read(&scene, "results/feedback/1.html");
    assert_says(&feedback, &[NAMES[0], r"a\u{200d}b", r"x\u{a0}y"]);
    assert_eq!(feedback.matches(NOTE).count(), 2, "the note and the hint");
    let judged = scene.run(&["judge", "p", "class/1.py"]).stdout;
    assert_says(&judged, &[NOTE, r"a\u{200d}b", r"x\u{a0}y"]);

    // The terminal names each student whose grade moves.
    for id in 1..=5 {
        scene.file(&format!("class/{id}.py"), "print('ab')");
    }
    let terminal = grade().stdout;
    assert_says(&terminal, &NAMES[..3]);
    assert_says(&terminal, &["Quiñones-Wolfeschlegelstein", r"Eve\u{202e}"]);
    let report = read(&scene, "results/index.html");
    assert_says(&report, &NAMES);
    assert_says(&report, &[NOTE, r"Eve\u{202e}", r"\x1b[2J\u{202e}"]);
    let eves = read(&scene, "results/feedback/5.html");
    for text in [&terminal, &report, &eves] {
        assert!(!text.contains(['\x1b', '\u{202e}']), "{text}");
    }

    scene.file("page.html", report);
    let cut = "all('#students tbody th, #students tbody th *, .rates p > span')
        .filter(it => it.clientWidth && it.scrollWidth > it.clientWidth).length";
    for count in browser::ask(&scene, cut).into_iter().flatten() {
        assert_eq!(count, 0);
    }
}
