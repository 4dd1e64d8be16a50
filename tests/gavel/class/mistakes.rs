//! What the class report says of the class as a whole: common mistakes, teams and voided cases.

use super::{grade, text_of};
use crate::{
    judging::fixtures::{assert_says, text_case},
    support::Scene,
};

/// A problem that asks for twice its input.
fn doubling(manifest: &str) -> Scene {
    let scene = Scene::new();
    let cases = text_case("one", "1", "2") + &*text_case("two", "2", "4");
    scene.problem(manifest, &cases);
    scene
}

#[test]
fn identical_crashes_timeouts_and_compile_errors_are_common_mistakes() {
    needs!("python", "c");
    let scene = doubling("[limits.c]\ntime = '200ms'");
    let unfinished = "int main(void) { return 0 }";
    let endless = "int main(void) { for (volatile int i = 0; i >= 0; i = 1); }";
    for (name, code) in [
        ("a1.py", "print(int(input()) // 0)"),
        ("a2.py", "n = int(input())\nprint(n // 0)"),
        ("a3.py", "\n\nprint(1 // 0)"),
        ("b1.c", endless),
        ("b2.c", endless),
        ("c1.c", unfinished),
        ("c2.c", &format!("\n\n  {unfinished}")),
        ("d1.py", "print("),
        ("d2.py", "n = 1\nprint("),
        ("e1.py", "print([][1])"),
        ("e2.c", "int main(void) { return missing; }"),
    ] {
        scene.file(&format!("class/{name}"), code);
    }
    grade(&scene, "p", &[]);
    assert_says(
        &text_of(&scene, "results/index.html"),
        &[
            "3 students crash in the same way 2 cases RE a1 a2 a3 For example",
            "2 students run out of time on the same cases 2 cases TLE b1 b2 For example",
            "2 students get the same compile error CE c1 c2 c1.c",
            "2 students get the same compile error CE d1 d2 ",
            "2 students with other mistakes e1 e2 Similar",
        ],
    );
}

#[test]
fn a_teams_file_counts_once() {
    needs!("python");
    let scene = doubling("");
    let owls = String::from_iter((1..=5).map(|id| format!("{id},Owl{id},Owls\n")));
    let roster = format!("id,name,team\n{owls}6,Solo,\n");
    let terms = "format = 1\nproblems = ['p']\nroster = 'roster.csv'";
    scene
        .file("roster.csv", roster)
        .file("a.toml", terms)
        .file("class/owls/main.py", "print(2)")
        .file("class/owls/photo.png", b"\x89PNG\r\n\x1a\n\0")
        .file("class/6.py", "print(3)");
    let terminal = scene.run(&["grade", "a.toml", "class", "--out", "results"]);
    assert_says(&terminal.stdout, &["lists 1 file not graded"]);
    let report = text_of(&scene, "results/index.html");
    let wanted = [
        "Handed in 6 of 6",
        "1 file not graded",
        "Among the 2 solutions that ran",
        "one 50% two 0%",
        "1 student and 1 team with no mistake in common Owl1 & Owl2 & Owl3 & Owl4 & Owl5 Solo",
    ];
    assert_says(&report, &wanted);
    assert!(!report.contains("nobody passes"), "{report}");

    // A student who hands in the same text has made the same mistake, and is not in the team.
    scene.file("class/6.py", "print(2)");
    grade(&scene, "a.toml", &[]);
    let wanted = ["1 student and 1 team give the same wrong answers"];
    assert_says(&text_of(&scene, "results/index.html"), &wanted);
}

#[test]
fn a_voided_case_earns_its_points_and_keeps_its_verdict() {
    needs!("python", "c");
    let scene = doubling("");
    let unfair = text_case("unfair", "7", "15");
    let terms = "format = 1\nproblems = ['p']\nvoid = ['p/cases/two', 'p/secret/unfair']";
    scene
        .file("p/tests/secret.toml", unfair)
        .file("a.toml", terms)
        .file("class/broken.c", "int main(void) { return 0 }")
        .file("class/constant.py", "print(2)");
    for number in 1..=4 {
        scene.file(&format!("class/{number}.py"), "print(2 * int(input()))");
    }
    grade(&scene, "a.toml", &[]);
    let report = text_of(&scene, "results/index.html");
    let wanted = [
        "Among the 5 solutions that ran",
        "one 100% void two 80%",
        "void unfair 0%",
        "1 student with no mistake in common broken",
    ];
    assert_says(&report, &wanted);
    assert!(!report.contains("nobody passes"), "{report}");

    let feedback = text_of(&scene, "results/feedback/constant.html");
    let wanted = [
        "Your grade 3 of 3",
        "cases 2 / 2 1 of 1 passed; 1 voided secret 1 / 1 1 voided",
        "2 cases/two voided (wrong answer)",
        "3 hidden voided (wrong answer)",
    ];
    assert_says(&feedback, &wanted);
    for untrue in ["failing case", "hidden case", "unfair"] {
        assert!(!feedback.contains(untrue), "{untrue}: {feedback}");
    }
    let broken = text_of(&scene, "results/feedback/broken.html");
    assert_says(&broken, &["Your grade 2 of 3"]);
    assert!(!broken.contains("passed"), "{broken}");
}
