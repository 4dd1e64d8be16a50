//! Faults of the assignment and of the arguments.

use super::*;

#[test]
fn a_faulty_assignment_is_refused_with_its_line() {
    let scene = course("");
    scene
        .file("class/ada.py", RIGHT)
        .file("twice.csv", "id,name\n1,A\n1,B\n");
    for (text, cause) in [
        ("atempt = 'best'", "did you mean `attempt`?"),
        (
            "problems = ['doubel']",
            "a.toml:1: there is no problem `doubel`",
        ),
        (
            "problems = ['double', './double']",
            "a.toml:1: double is listed twice",
        ),
        ("format = 2", "newer gavel"),
        ("due = 2027-01-15T23:59:00", "is in no time zone"),
        ("timezone = 'EST'", "name a place"),
        ("timezone = 'UTC'\ndue = 2027-01-15", "has no time of day"),
        (
            "timezone = 'Europe/Berlin'\ndue = 2027-03-28T02:30:00",
            "when the clocks change",
        ),
        ("late.percent_per_day = 10", "needs a `due` time"),
        (
            "due = 2027-01-15T23:59:00Z\nlate.grace = '15M'",
            "write `grace` like",
        ),
        (
            "void = ['double/open/onyl']",
            "a.toml:2: double has no case `open/onyl`; did you mean",
        ),
        (
            "void = ['open/only']",
            "must start with one of the problems",
        ),
        (
            "[students.adda]\nadjust = 1",
            "a.toml:2: no student has the id or email `adda`",
        ),
        (
            "students.ada = { score = 1, adjust = 1 }",
            "give one of the two",
        ),
        (
            "students.ada.file = 'b.py'",
            "The student's files: `ada.py`",
        ),
        (
            "roster = 'twice.csv'",
            "twice.csv: lines 2 and 3 have the same id",
        ),
    ] {
        let outcome = scene.assign(text).grade(&["class"]);
        assert!(outcome.stderr.contains(cause), "{text}: {}", outcome.stderr);
        assert_eq!(outcome.code, Some(2));
        assert!(!scene.path("out").exists());
    }
}

#[test]
fn only_our_own_folder_for_the_same_assignment_is_written_to() {
    needs!("python");
    let scene = course("");
    scene
        .file("class/ada.py", RIGHT)
        .file("out/grades.csv", "mine");
    assert!(scene.grade(&["class"]).stderr.contains("did not write"));
    assert_eq!(fs::read_dir(scene.path("out")).unwrap().count(), 1);

    let into_class =
        |problem| scene.run(&["grade", problem, "class", "--out", "class/out", "--json"]);
    for _ in 0..2 {
        assert_eq!(
            into_class("double").json()["students"]
                .as_array()
                .unwrap()
                .len(),
            1
        );
    }
    assert!(into_class("negate").stderr.contains("another assignment"));
}
