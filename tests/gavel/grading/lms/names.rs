//! Whose work a file is, by the names that Canvas and Moodle give it.

use super::*;

#[test]
fn a_canvas_groups_name_may_end_in_a_number_and_the_test_student_is_nobody() {
    needs!("python");
    let scene = course("title = 'HW'\nroster = 'canvas.csv'");
    let roster = "Student,ID,SIS User ID,SIS Login ID,Section,HW (77),team
Points Possible,,,,,10,
Ada,11,,,A,,Team_1
Bo,12,,,A,,Team_1
Cy,1,,,A,,Lab 1.11
Di,14,,,A,,Lab 1.11
Ed,15,,,A,,Lab 11.1
Flo,16,,,A,,Lab_2_B
Gus,17,,,A,,Lab_2_B
\"Student, Test\",99,,abc,A,,
";
    scene
        .file("canvas.csv", roster)
        .file("class/team_1_11_501_a.py", RIGHT)
        .file("class/lab111_14_502_12_a.py", HALF)
        .file("class/lab2b_16_503_a.py", RIGHT)
        .file("class/studenttest_99_504_a.py", RIGHT);
    let report = scene.graded(&["class", "--export", "canvas"]);
    assert_eq!(
        scene.gradebook("id final"),
        ["11 10", "12 10", "1 5", "14 5", "15 0", "16 10", "17 10"]
    );
    assert!(!scene.text("out/canvas.csv").contains("Test"));
    assert!(report["files"].to_string().contains("test student"));

    fs::remove_dir_all(scene.path("out")).unwrap();
    scene.assign("").graded(&["class"]);
    assert_eq!(
        scene.gradebook("id name"),
        ["11 team_1", "14 lab111", "16 lab2b"]
    );
}

#[test]
fn a_team_that_the_roster_spells_otherwise_gives_no_member_a_zero() {
    needs!("python");
    let scene = course("roster = 'canvas.csv'");
    let roster = "Student,ID,Section,team\nAda,1,A,Team 1\nBo,2,A,team1\nCy,3,A,B\nDi,4,A,B\n";
    scene
        .file("canvas.csv", roster)
        .file("class/team1_1_501_a.py", RIGHT)
        .file("class/owls_3_502_a.py", RIGHT)
        .graded(&["class"]);
    assert_eq!(scene.gradebook("final"), ["10", "-", "10", "-"]);
    scene.assert_noted("4", "may be theirs");
}

#[test]
fn moodle_groups_with_like_names_stay_apart() {
    needs!("python");
    let scene = course("roster = 'moodle.csv'");
    let groups = ["Lab 1.11", "Lab 11.1", "C", "C++", "R&D_1", "A_B", "A B"];
    let mut roster = "Identifier,Full name,Group,Grade\n".to_owned();
    for (id, group) in (1..).zip(groups) {
        roster += &format!("Participant {id},Student{id},{group},\n");
    }
    scene
        .file("moodle.csv", roster)
        .file("class/Lab 1.11_2_assignsubmission_file/a.py", RIGHT)
        .file("class/C++_3_assignsubmission_file/a.py", HALF)
        .file("class/Ramp;D 1_8_assignsubmission_file/a.py", RIGHT)
        .file("class/A B_9_assignsubmission_file/a.py", RIGHT)
        .graded(&["class"]);
    assert_eq!(
        scene.gradebook("final")[..7],
        ["10", "0", "0", "5", "10", "-", "-"]
    );
}

#[test]
fn a_number_after_a_dash_may_be_the_students_or_canvass() {
    needs!("python");
    let scene = Scene::new();
    for (name, answer) in [("1-double", 8), ("2-triple", 12)] {
        scene.file(&format!("{name}/problem.toml"), "");
        let case = format!("points = 5\n[[case]]\ninput = '4'\nexpected = '{answer}'");
        scene.file(&format!("{name}/tests/all.toml"), case);
    }
    let times = |factor: u8| format!("print({factor} * int(input()))\n");
    let imports = "from helper import F\nprint(F * int(input()))\n";
    for (name, source) in [
        ("ada_1_501_problem-1.py", &*times(2)),
        ("ada_1_502_problem-2.py", &times(3)),
        ("bo_2_503_problem-1-1.py", &times(2)),
        ("bo_2_504_problem-2-3.py", &times(3)),
        ("cy_3_505_double-2.py", imports),
        ("cy_3_506_helper-1.py", "F = 2\n"),
        ("di_4_507_triple.py", &times(9)),
        ("di_4_508_triple-1.py", &times(3)),
        ("ed_5_509_problem-2.py", &times(3)),
    ] {
        scene.file(&format!("class/{name}"), source);
    }
    scene.assign("problems = ['1-double', '2-triple']");
    scene.graded(&["class"]);
    assert_eq!(
        scene.gradebook("name 1-double_score 2-triple_score"),
        ["ada 5 5", "bo 5 5", "cy 5 0", "di 0 5", "ed 0 5"]
    );
}

#[test]
fn a_header_keeps_the_number_by_which_it_is_included() {
    needs!("c");
    let scene = Scene::new();
    let main = "#include <stdio.h>\n#include \"list-2.h\"\n#include \"util.h\"\n\
        int main(void) { printf(\"%d\\n\", A + B); }\n";
    scene
        .file("three/problem.toml", "")
        .file(
            "three/tests/all.toml",
            "[[case]]\ninput = ''\nexpected = '3'",
        )
        .file("class/ada_1_501_main-1.c", main)
        .file("class/ada_1_502_list-2.h", "#define A 1\n")
        .file("class/ada_1_503_util-1.h", "#define B 2\n");
    scene.assign("problems = ['three']").graded(&["class"]);
    assert_eq!(scene.gradebook("verdict"), ["AC"]);
}
