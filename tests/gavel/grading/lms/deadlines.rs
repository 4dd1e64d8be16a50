//! The deadlines that Moodle's worksheet gives.

use super::*;

/// Each row is a status, a due date and the time handed in. The ids count from 1.
fn class_with(rows: &[[&str; 3]]) -> Scene {
    let scene = course(&format!("roster = 'moodle.csv'\n{LATE_POLICY}"));
    let mut roster = "Identifier,Full name,Status,Due date,Last modified (submission)\n".to_owned();
    for (id, [status, due, submitted]) in (1..).zip(rows) {
        roster += &format!("Participant {id},S{id},\"{status}\",\"{due}\",\"{submitted}\"\n");
        if *submitted != "-" {
            let path = format!("class/S{id}_{id}_assignsubmission_file/a.py");
            scene.file(&path, RIGHT);
        }
    }
    scene.file("moodle.csv", roster);
    scene
}

#[test]
fn extensions_and_overrides_are_deadlines_and_what_contradicts_ours_holds_the_grade() {
    needs!("python");
    let usual = "Wednesday, 15 January 2020, 11:59 PM";
    let later = "Wednesday, 22 January 2020, 11:59 PM";
    let after = "Thursday, 23 January 2020, 12:30 AM";
    let extended = format!("Submitted - 31 mins late - Extension granted until: {later}");
    let scene = class_with(&[
        [&extended, usual, after],
        ["Submitted - 31 mins 5 secs late", later, after],
        ["Submitted", later, "Monday, 20 January 2020, 9:00 AM"],
        ["Submitted - 7 days late", usual, after],
        ["Submitted - 20 secs late", usual, usual],
        ["Submitted - 31 mins late", usual, after],
        [
            "Submitted - 2 days late",
            "13 January 2020, 11:59 PM",
            usual,
        ],
        ["No submission - Extension granted until: soon", usual, "-"],
        ["No submission", "1 January 2100, 9:00 AM", "-"],
        // Either way it is on the first day.
        ["Submitted - 5 mins late", usual, "16 January 2020, 9:00 AM"],
    ]);
    scene.graded(&["class"]);
    assert_eq!(
        scene.gradebook("final"),
        ["9", "9", "10", "2", "9", "-", "-", "-", "-", "9"]
    );
    scene.assert_noted("6", "`31 mins late`, which does not fit the deadline");
    scene.assert_noted("8", "cannot read, `soon`. Set this student's `due`");

    let refusal = scene.grade(&["class", "--reveal"]).stderr;
    assert!(refusal.contains("last deadline, 2100-01-01"), "{refusal}");

    let decided = "students.6.due = 2020-01-22T23:59:00\nstudents.1.due = 2020-01-24T00:00:00";
    scene.assign(&format!("roster = 'moodle.csv'\n{LATE_POLICY}{decided}"));
    scene.graded(&["class"]);
    let finals = scene.gradebook("final");
    assert_eq!([&finals[0], &finals[5]], ["10", "9"]);
}
