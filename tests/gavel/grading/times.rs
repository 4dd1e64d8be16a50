//! Each attempt has its own time.

use super::{HALF, LATE_POLICY, RIGHT, course};
use crate::support::Scene;

const CANVAS: &str = "Student,ID,Section,HW (1)\nPoints Possible,,,10\n\"Finch, Dara\",104,A,\n";

/// Two downloads from Canvas, which marks both attempts late.
fn late_twice(first: &str, second: &str) -> Scene {
    let scene = course("");
    scene.file("canvas.csv", CANVAS);
    scene.file("d1/finchdara_LATE_104_9000_a.py", first);
    scene.file("d2/finchdara_LATE_104_9100_a-1.py", second);
    scene
}

fn with_submitted(scene: &Scene, submitted: &str) {
    scene.assign(&format!(
        "roster = 'canvas.csv'\n{LATE_POLICY}students.104.submitted = {submitted}"
    ));
}

#[test]
fn a_single_time_dates_only_the_newest_attempt_and_a_table_dates_each() {
    needs!("python");
    let scene = late_twice(RIGHT, RIGHT);
    with_submitted(&scene, "2020-01-20T10:00:00");
    scene.graded(&["d1", "d2"]);
    assert_eq!(scene.gradebook("final"), ["-"]);
    scene.assert_noted(
        "104",
        "Set `submitted = { \"9000\" = TIME, \"9100\" = 2020-01-20T10:00:00+01:00 }`",
    );

    for first in ["9000", "d1"] {
        let table = format!("{{ {first} = 2020-01-18T10:00:00, 9100 = 2020-01-20T10:00:00 }}");
        with_submitted(&scene, &table);
        scene.graded(&["d1", "d2"]);
        assert_eq!(scene.gradebook("late_days final"), ["3 7"]);
    }
    with_submitted(&scene, "{ 9001 = 2020-01-18T10:00:00 }");
    let refused = scene.grade(&["d1", "d2"]);
    assert_eq!(refused.code, Some(2));
    assert!(
        refused.stderr.contains("which are `9000`, `9100`"),
        "{refused:?}"
    );
}

#[test]
fn a_time_stays_with_the_attempt_that_it_dated() {
    needs!("python");
    let scene = late_twice(HALF, RIGHT);
    with_submitted(&scene, "2020-01-16T10:00:00");
    scene.graded(&["d1"]);
    assert_eq!(scene.gradebook("final"), ["4.5"]);

    scene.graded(&["d1", "d2"]);
    assert_eq!(scene.gradebook("final"), ["-"]);
    scene.assert_noted("104", "`submitted` is the time of earlier work");

    with_submitted(&scene, "2020-01-23T10:00:00");
    scene.graded(&["d1", "d2"]);
    assert_eq!(scene.gradebook("late_days final"), ["1 4.5"]);
}

#[test]
fn late_work_does_not_replace_graded_work_whose_download_is_left_out() {
    needs!("python");
    let scene = course(&format!("roster = 'roster.csv'\n{LATE_POLICY}"));
    let roster =
        |time: &str| scene.file("roster.csv", format!("id,name,submitted\nada,Ada,{time}"));
    roster("2020-01-15 10:00")
        .file("d1/ada.py", RIGHT)
        .graded(&["d1"]);
    roster("2020-01-17 10:00")
        .file("d2/ada.py", HALF)
        .graded(&["d2"]);
    assert_eq!(scene.gradebook("final"), ["-"]);
    scene.assert_noted("ada", "`d1`, is in none of these downloads");
    scene.graded(&["d1", "d2"]);
    assert_eq!(scene.gradebook("late_days final"), ["0 10"]);
}

#[test]
fn an_extension_that_is_still_running_is_no_zero_and_one_that_shortens_is_refused() {
    needs!("python");
    let extended =
        |due: &str| format!("roster = 'roster.csv'\n{LATE_POLICY}students.bo.due = {due}");
    let scene = course(&extended("2999-01-01T00:00:00"));
    scene.file(
        "roster.csv",
        "id,name,submitted\nada,Ada,2020-01-15 10:00\nbo,Bo,\ncy,Cy,",
    );
    scene.file("d/ada.py", RIGHT).graded(&["d"]);
    assert_eq!(scene.gradebook("id final"), ["ada 10", "bo -", "cy 0"]);
    scene.assert_noted("bo", "their deadline is 2999-01-01");

    let refused = scene.assign(&extended("2019-01-20T00:00:00")).grade(&["d"]);
    assert_eq!(refused.code, Some(2));
    assert!(
        refused.stderr.contains("is before the deadline"),
        "{refused:?}"
    );
}

#[test]
fn a_problem_that_is_still_to_come_is_no_zero() {
    needs!("python");
    let scene = course("problems = ['double', 'negate']\ndue = 2999-01-01T00:00:00Z");
    scene.file("d/ada/double.py", RIGHT).graded(&["d"]);
    assert_eq!(scene.gradebook("score final"), ["10 -"]);
    scene.assert_noted("ada", "nothing is handed in for negate yet");
}

fn with_roster<'a>(scene: &'a Scene, time: &str) -> &'a Scene {
    scene.file("roster.csv", format!("id,name,submitted\nada,Ada,{time}"))
}

#[test]
fn an_old_time_does_not_pass_to_work_that_replaces_the_download() {
    needs!("python");
    let policy = format!("roster = 'roster.csv'\n{LATE_POLICY}");
    let scene = course(&format!(
        "{policy}students.ada.submitted = 2020-01-15T10:00:00"
    ));
    with_roster(&scene, "")
        .file("d/ada.py", HALF)
        .graded(&["d"]);
    scene.file("d/ada.py", RIGHT).graded(&["d"]);
    assert_eq!(scene.gradebook("final"), ["-"]);
    let remedy = "submitted = { \"d\" = 2020-01-15T10:00:00+01:00 }";
    scene.assert_noted("ada", remedy);

    with_roster(&scene, "2020-01-18 10:00")
        .file("old/ada.py", HALF)
        .graded(&["old", "d"]);
    assert_eq!(scene.gradebook("late_days final"), ["3 7"]);
    scene
        .assign(&format!("{policy}students.ada.{remedy}"))
        .graded(&["d"]);
    assert_eq!(scene.gradebook("late_days final"), ["0 10"]);
}

#[test]
fn a_newer_roster_does_not_make_graded_work_late() {
    needs!("python");
    for second in [HALF, RIGHT] {
        let scene = course(&format!("roster = 'roster.csv'\n{LATE_POLICY}"));
        with_roster(&scene, "2020-01-15 10:00")
            .file("d1/ada.py", RIGHT)
            .graded(&["d1"]);
        with_roster(&scene, "2020-01-18 10:00").graded(&["d1"]);
        assert_eq!(scene.gradebook("final"), ["-"]);
        scene.assert_noted("ada", "name that download too");
        for _ in 0..2 {
            scene.file("d2/ada.py", second).graded(&["d1", "d2"]);
            assert_eq!(scene.gradebook("late_days final"), ["0 10"]);
        }
        let is_told = scene
            .text("out/feedback/ada.html")
            .contains("1 other attempt");
        assert_eq!(is_told, second == HALF);
    }
}

#[test]
fn one_members_time_dates_the_work_of_the_team() {
    needs!("python");
    let scene = course(&format!("roster = 'roster.csv'\n{LATE_POLICY}"));
    let rows = "ada,Ada,Owls,2020-01-16 10:00\nbo,Bo,Owls,\ncy,Cy,,";
    scene.file("roster.csv", format!("id,name,team,submitted\n{rows}"));
    scene
        .file("d/Owls/a.py", RIGHT)
        .file("d/cy/a.py", RIGHT)
        .graded(&["d"]);
    assert_eq!(scene.gradebook("id final"), ["ada 9", "bo 9", "cy -"]);
}
