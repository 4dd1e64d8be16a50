//! From Canvas's and Moodle's downloads to the files that they import.

mod deadlines;
mod exports;
mod names;

use super::*;

const CANVAS: &str =
    "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (11),Homework 3 (12),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,10.00,(read only)
\"Quill, Ada\",1042,S1,ada@example.edu,A,4.00,,80
\"Quill, Ada\",1043,S2,ada2@example.edu,A,3.00,,60
\"Lund, Bo\",1044,S3,bo@example.edu,A,,EX,
\"Moss, Lena\",1045,S4,lena@example.edu,A,,3.00,
\"Arden, Gus\",1046,S5,gus@example.edu,A,,,
\"Vane, Zoe\",1047,S6,zoe@example.edu,B,,8.50,
";
const MOODLE: &str = "\u{feff}Identifier,Full name,Group,Status,Grade,Maximum Grade,\
Last modified (submission),Last modified (grade),Feedback comments
Participant 51,Ada Quill,,Submitted - 9 hours late,,10.00,\"Thursday, 16 January 2020, 9:00 AM\",-,Neat. Automatic grading: 0 of 10.
Participant 52,Bo Lund,Owls,Submitted,,10.00,\"Wednesday, 15 January 2020, 11:59 PM\",-,
Participant 53,Lena Moss,Owls,Submitted,,10.00,\"Wednesday, 15 January 2020, 11:59 PM\",-,
Participant 54,Gus Arden,,No submission,,10.00,-,-,
";

/// The pages of `moodle-feedback.zip`, by the name and number of their folders.
fn feedback_pages(scene: &Scene) -> BTreeMap<String, String> {
    let file = fs::File::open(scene.path("out/moodle-feedback.zip")).unwrap();
    let mut zip = zip::ZipArchive::new(file).unwrap();
    let count = zip.len();
    let page = |at| {
        let page = zip.by_index(at).unwrap();
        let name = String::from_utf8_lossy(page.name_raw()).into_owned();
        let (owner, rest) = name.split_once("_assignsubmission_file").unwrap();
        assert_eq!(rest.trim_start_matches('_'), "/feedback.html");
        (owner.to_owned(), std::io::read_to_string(page).unwrap())
    };
    (0..count).map(page).collect()
}

#[test]
fn canvas_gets_its_own_export_back_with_one_column_filled_in() {
    needs!("python");
    let scene = course(&format!(
        "title = 'Homework 3'\nroster = 'canvas.csv'\n{LATE_POLICY}"
    ));
    let download = zip_of(&[
        ("quillada_1042_900_a-1.py", HALF.as_bytes()),
        ("quillada_1042_1000_a.py", RIGHT.as_bytes()),
        ("quillada_LATE_1043_70_a.py", RIGHT.as_bytes()),
        ("quillada_LATE_1043_71_a-1.py", HALF.as_bytes()),
        ("mosslena_1045_text.html", b"<p>See my mail</p>"),
    ]);
    scene.file("canvas.csv", CANVAS).file("new.zip", download);
    scene.file("old/quillada_1042_12_b.py", HALF);
    scene.graded(&["new.zip", "old", "--export", "canvas"]);
    assert_eq!(
        scene.text("out/canvas.csv"),
        "Student,ID,SIS User ID,SIS Login ID,Section,Homework 3 (12)
    Points Possible,,,,,10.00
\"Quill, Ada\",1042,S1,ada@example.edu,A,10
\"Arden, Gus\",1046,S5,gus@example.edu,A,0
"
    );
    scene.assert_noted("1043", "the LMS marks the work late");

    scene.graded(&["new.zip"]);
    assert!(
        !scene.path("out/canvas.csv").exists(),
        "it would hold old grades"
    );
}

#[test]
fn moodle_gets_grades_comments_and_feedback_pages() {
    needs!("python");
    let decided = "students.53 = { adjust = 8, note = 'a < b' }";
    let scene = course(&format!("roster = 'moodle.csv'\n{LATE_POLICY}{decided}"));
    scene
        .file("moodle.csv", MOODLE)
        .file("class/Ada Quill_51_assignsubmission_file_/a.py", RIGHT)
        .file("class/Owls_54_assignsubmission_file/a.py", HALF);
    let report = scene.graded(&["class", "--export", "moodle"]);
    assert_eq!(
        scene.gradebook("id late_days final"),
        ["51 1 9", "52 0 5", "53 0 13", "54 0 0"]
    );
    let mut filled = csv::Reader::from_path(scene.path("out/moodle.csv")).unwrap();
    let rows: Vec<_> = filled.records().map(Result::unwrap).collect();
    assert_eq!(
        Vec::from_iter(rows.iter().map(|row| &row[4])),
        ["9", "5", "10", "0"]
    );
    assert_eq!(
        &rows[0][8],
        "Neat. Automatic grading: 9 of 10. double: 10 of 10, accepted. 1 day late: -1."
    );
    assert!(rows[2][8].ends_with("Adjusted: +8. [Note: a &lt; b]"));
    assert!(
        report["warnings"][0]
            .as_str()
            .unwrap()
            .contains("would skip 13")
    );

    let pages = feedback_pages(&scene);
    assert_eq!(Vec::from_iter(pages.keys()), ["Ada Quill_51", "Owls_54"]);
    assert_eq!(pages["Ada Quill_51"], scene.text("out/feedback/51.html"));
}

#[test]
fn an_export_that_does_not_fit_is_refused_before_anything_is_written() {
    let scene = course("problems = [{ problem = 'double', points = 100 }]");
    scene
        .file("class/ada.py", RIGHT)
        .file("canvas.csv", CANVAS)
        .file("moodle.csv", MOODLE);
    for (flags, cause) in [
        ("--export canvas", "--gradebook"),
        ("--export canvas --roster moodle.csv", "not Canvas's"),
        (
            "--export canvas --roster canvas.csv",
            "`Quiz (11)`, `Homework 3 (12)`",
        ),
        (
            "--export canvas --roster canvas.csv --column 12",
            "is 10.00 and ours is 100",
        ),
        (
            "--export moodle --gradebook moodle.csv",
            "is 10.00 and ours is 100",
        ),
    ] {
        let outcome = scene.grade(&Vec::from_iter(flags.split(' ').chain(["class"])));
        assert!(
            outcome.stderr.contains(cause),
            "{flags}: {}",
            outcome.stderr
        );
        assert_eq!(outcome.code, Some(2));
        assert!(!scene.path("out").exists());
    }
}

#[test]
fn a_download_with_nobody_from_the_roster_gives_nobody_a_zero() {
    needs!("python");
    let scene = course("roster = 'canvas.csv'");
    scene
        .file("canvas.csv", CANVAS)
        .file("class/anon_x9Qz_5_a.py", RIGHT);
    scene.graded(&["class"]);
    assert_eq!(
        scene.gradebook("final"),
        ["-", "-", "-", "-", "-", "-", "10"]
    );
}

#[test]
fn a_canvas_group_gives_no_member_a_zero_and_added_columns_stay_out_of_the_export() {
    needs!("python");
    let scene = course("title = 'Homework'\nroster = 'canvas.csv'");
    let export = "Student,ID,Section,Homework (12)\nPoints Possible,,,10\n\
                  \"Quill, Ada\",1,A,\n\"Lund, Bo\",2,A,\n";
    scene.file("class/owls_1_70_a.py", RIGHT);
    scene.file("canvas.csv", export).graded(&["class"]);
    assert_eq!(scene.gradebook("final"), ["10", "-"]);

    let with_teams = "Student,team,ID,Section,Homework (12)\nPoints Possible,,,,10\n\
                      \"Quill, Ada\",Owls,1,A,\n\"Lund, Bo\",Owls,2,A,\n";
    scene.file("canvas.csv", with_teams);
    scene.graded(&["class", "--export", "canvas"]);
    assert_eq!(
        scene.text("out/canvas.csv"),
        export.replace("A,\n", "A,10\n")
    );
}
